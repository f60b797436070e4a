// Crown Quest in Chromium, played with a real pointer on a fake clock.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { browserTest, buildGame, open, root, until } from "../../player/tests/browser/rig/index.js";

let built;
const site = () => (built ??= buildGame(join(root, "target/browser/crown-quest"), ["crown_quest", "--variant", "webgpu-threads"]));

/** The column of each row's crown, found without the game's solver. */
function solve(level) {
  const campaign = readFileSync(new URL("../src/puzzle/campaign.txt", import.meta.url), "utf8");
  const rows = campaign.split("\n\n")[level - 1].trim().split("\n").slice(1);
  const extend = (columns) => {
    const row = columns.length;
    if (row === rows.length) return columns;
    const fits = (column) =>
      Math.abs(column - (columns.at(-1) ?? -2)) > 1 &&
      columns.every((other, above) => other !== column && rows[above][other] !== rows[row][column]);
    return [...rows.keys()].filter(fits).map((column) => extend([...columns, column])).find(Boolean);
  };
  return extend([]);
}

class Player {
  constructor(tab) {
    this.tab = tab;
    this.page = tab.page;
  }

  /** Lets the game's clock run until the page shows this text. */
  sees(text) {
    return until(text, async () => (await this.tab.advance(0.1), this.page.getByText(text).first().isVisible()));
  }

  /** Lets the clock run until the page has laid the HUD out and the game has fitted its scene. */
  async settle() {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await this.tab.advance(1.5);
  }

  async choose(name, next) {
    await this.page.getByRole("button", { name, exact: true }).click({ force: true });
    await this.sees(next);
    await this.settle();
  }

  /** Taps twice on a cell of a 5×5 board, which the camera sees from 1.12 radians above. */
  async crown(row, column) {
    const { x, y, width, height } = await this.page.locator('[aria-label="Board"]').boundingBox();
    const cell = Math.min(width / 5.8, height / (5.8 * Math.sin(1.12) + 0.4));
    await this.page.mouse.dblclick(x + width / 2 + (column - 2) * cell, y + height / 2 + (row - 2) * cell * Math.sin(1.12));
  }

  async win(level, from = 0) {
    for (const [row, column] of [...solve(level).entries()].slice(from)) await this.crown(row, column);
    await this.sees("Crowned!");
    await this.settle();
  }

  /** How many characters are on screen, and how many are skipped. */
  async court() {
    const { drawn, held, skipped } = (await this.tab.report()).skinned;
    return [drawn + held, skipped];
  }

  async arrive() {
    await until("the court", async () => (await this.tab.advance(0.02), String(await this.court()) === "1,19"));
  }
}

browserTest("two levels, a defeat and a reload, resting wherever it can", async (t) => {
  const tab = await open(t, { site: site(), flags: { "no-gpu": "" }, context: { viewport: { width: 390, height: 760 } } });
  const player = new Player(tab);
  await player.arrive();
  await player.choose("Levels", "5 × 5");
  await player.choose("Back", "Presenting the King");

  await tab.advance(4.8);
  const title = await tab.advance(1);
  assert.deepEqual([title.drawn, title.skipped, await player.court()], [30, 30, [1, 19]]);
  assert.ok(await tab.page.getByText("Presenting the King").isVisible());
  await tab.advance(44);
  assert.equal((await tab.advance(5)).drawn, 0);

  await player.choose("Level 1", "0 / 5");
  const idle = await tab.advance(7);
  assert.deepEqual([idle.drawn, idle.animationFrames, await player.court()], [0, 0, [0, 20]]);
  assert.ok(idle.timers >= 7 && idle.timers <= 20, `${idle.timers} ticks in 7 s`);
  await tab.page.getByText("Crowns may not touch").waitFor();

  await player.crown(0, solve(1)[0]);
  await player.sees("1 / 5");
  assert.ok((await tab.advance(0.25)).drawn >= 14);
  await tab.advance(2);
  assert.equal((await tab.advance(3)).drawn, 0);
  await player.win(1, 1);
  assert.deepEqual((await tab.report()).skinned, { drawn: 1, skipped: 19, held: 0 });

  await player.choose("Level 2", "0 / 5");
  for (const row of [0, 1, 2]) await player.crown(row, (solve(2)[row] + 1) % 5);
  await player.sees("Out of hearts");
  await player.choose("Retry", "0 / 5");
  await tab.page.getByText("Out of hearts").waitFor({ state: "detached" });
  await player.crown(0, solve(2)[0]);
  await player.sees("1 / 5");

  await tab.page.reload();
  await tab.ready();
  await player.sees("1 of 120 levels solved");
  await player.choose("Level 2", "1 / 5");
  await player.win(2, 1);
  assert.deepEqual(tab.complaints(), []);
});

browserTest("a shared board is drawn at a capped size, under a sharp HUD, and its link can be copied", async (t) => {
  const board = "AABB-ACBB-CCDB-CCDD";
  const screen = { viewport: { width: 1080, height: 810 }, deviceScaleFactor: 2, reducedMotion: "reduce" };
  const context = { ...screen, permissions: ["clipboard-read", "clipboard-write"] };
  const tab = await open(t, { site: site(), flags: { board }, context });
  await tab.page.getByText("Your board").waitFor();
  await until("the board", async () => (await tab.picture()).at(0.2, 0.3)[1] > 140);
  const { backing, pipelines } = await tab.report();
  assert.deepEqual(backing, [1632, 1224]);
  assert.ok(pipelines <= 10);

  // Text that was scaled up with the scene would never go from dark to light within one device pixel.
  const { data } = await tab.picture(tab.page.getByText("Your board"));
  assert.ok(data.some((green, at) => at % 4 === 1 && green - data[at - 4] > 150));

  await tab.page.getByRole("button", { name: "Share this board" }).click();
  const link = await until("the link", () => tab.page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(link, `${tab.server.origin}/games/one/#board=${board}`);
  assert.deepEqual(tab.complaints(), []);
});
