// What a player and an author wait for: `node player/tests/browser/waits.bench.js [--dev]`.
//
// Each figure is a median, on loopback. A picture counts from when the GPU is given it, as that draws in software here.
// Set BECALM to an optimised tool, as `cargo install` gives: a debug one is slow to bind each Rust edit.
// With `--dev` nothing is optimised, which only shows that the script works.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { closeBrowsers } from "./rig/browser.js";
import { NEW_GAME, buildGame, edit, newGame, open, root, serve, startServer, until } from "./rig/index.js";

const OPTIMISED = !process.argv.includes("--dev");
const ROUNDS = OPTIMISED ? 7 : 3;
const BUILD_MS = 1_800_000;
/** How often to look for the outcome of an edit. */
const LOOK_MS = 5;

/** @param {number[]} values */
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
/** @type {(ms: number, what: string) => void} */
const print = (ms, what) => console.log(`${ms.toFixed(ms < 10 ? 2 : 0).padStart(7)} ms  ${what}`);

/**
 * Prints the median of what `round` gives.
 * @param {string} what
 * @param {(round: number) => Promise<number>} round
 */
async function measure(what, round) {
  const times = [];
  while (times.length < ROUNDS) times.push(await round(times.length));
  print(median(times), what);
}

/**
 * Runs `body` as a test would be run, then closes what it opened.
 * @template T
 * @param {(t: Pick<import("node:test").TestContext, "after">) => Promise<T>} body
 */
async function scoped(body) {
  const endings = [];
  try {
    return await body({ after: (ending) => endings.push(ending) });
  } finally {
    for (const ending of endings.reverse()) await ending();
  }
}

/** @param {import("./rig/index.js").Tab} tab */
const pictureAt = (tab) => until("a picture", () => tab.spy("pictureAt"));

async function publishedPage() {
  newGame();
  const site = buildGame(join(root, "target/browser/waits/new"), [NEW_GAME, "--variant", "webgpu-threads"], OPTIMISED);
  await measure("from opening a new game's page to its first picture, with nothing cached", () =>
    scoped(async (t) => {
      const tab = await open(t, { site });
      return (await pictureAt(tab)) - (await tab.page.evaluate(() => performance.timeOrigin));
    }),
  );

  await scoped(async (t) => {
    const init = () => addEventListener("keydown", ({ timeStamp }) => (window.keyAt = performance.timeOrigin + timeStamp));
    const tab = await open(t, { site, init });
    await measure("from a key to its picture, after a rest", async (round) => {
      await tab.rested();
      await tab.spy("forgetPicture");
      const key = round % 2 ? "ArrowLeft" : "ArrowRight";
      await tab.page.keyboard.down(key);
      const shown = await pictureAt(tab);
      await tab.page.keyboard.up(key);
      return shown - (await tab.page.evaluate(() => window.keyAt));
    });
  });
}

/** @param {Pick<import("node:test").TestContext, "after">} t */
async function edits(t) {
  newGame();
  /** @param {string} color */
  const paintSky = (color) =>
    writeFileSync(join(NEW_GAME, "assets/sky.wgsl"), `fn backdrop(at: Backdrop) -> vec3f { return vec3f(${color}); }`);
  paintSky("0, 0, 1");
  const sky = 'commands.insert_resource(Sky::Backdrop(Shader::load(&mut assets, "sky.wgsl")));';
  edit("src/main.rs", "let lawn", `${sky}\nlet lawn`);
  edit("src/main.rs", "{} gems", "{} gems, take 0");

  const server = await (OPTIMISED ? startServer(t, ["serve", NEW_GAME, "--port", "0"]) : serve(t, [NEW_GAME]));
  const tab = await open(t, { url: server.url, wait: false });
  const shows = (text) => tab.page.getByText(text).count().catch(() => 0);
  await until("the first build", () => shows("of 5 gems"), BUILD_MS);

  /** @type {(change: () => void, isShown: () => Promise<unknown>) => Promise<number>} */
  const time = async (change, isShown) => {
    // The last edit's work must not count towards this one.
    await sleep(3000);
    const start = performance.now();
    change();
    await until("the edit to show", isShown, BUILD_MS, LOOK_MS);
    return performance.now() - start;
  };
  await measure("from a Rust edit to the reloaded game's HUD", (round) =>
    time(() => edit("src/main.rs", `take ${round}`, `take ${round + 1}`), () => shows(`take ${round + 1}`)),
  );
  await measure("from an asset edit to the HUD", (round) =>
    time(() => edit("assets/level.json", "[[", `[[${round}, 6], [`), () => shows(`of ${6 + round} gems`)),
  );
  await measure("from a WGSL edit to a screenshot that shows it", (round) => {
    const isShown = async () => (await tab.picture()).at(0, 0)[round % 2] > 200;
    return time(() => paintSky(round % 2 ? "0, 1, 0" : "1, 0, 0"), isShown);
  });
}

/** @param {Pick<import("node:test").TestContext, "after">} t */
async function battle(t) {
  const args = [join(root, "player"), "--example", "battle", "--variant", "webgl"];
  const site = buildGame(join(root, "target/browser/waits/battle"), args, OPTIMISED);
  const tab = await open(t, { site, gpu: "webgl", flags: { threads: 1 } });
  await until("the enemies", async () => (await tab.report()).skinned.drawn > 0);
  // The report holds the last 120 frames, and the first 120 warm the code up.
  await tab.advance(240 / 60);
  const { frame_ms, cpu_ms, draws, skinned } = await tab.report();
  print(median(frame_ms), `a frame of battle on WebGL2 and one thread, with ${skinned.drawn} posed: ${JSON.stringify(draws)}`);
  print(cpu_ms.schedule, "  its schedule");
  print(cpu_ms.render, "  its renderer");
}

try {
  for (const part of [publishedPage, edits, battle]) await scoped(part);
} finally {
  await closeBrowsers();
}
