// A real game's HUD, sound, requests and saves, from end to end.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

import { browserTest, open, until } from "./rig/index.js";
import { HOSTILE, watchAudio } from "./services-rig.js";

/** A game that only news can wake, with a panel over the top half of its scene. */
const play = (t, { context, draws, ...visit } = {}) =>
  open(t, {
    flags: { scene: "deadlines", services: 1, ...(!draws && { "no-gpu": "" }) },
    context: { viewport: { width: 320, height: 260 }, ...context },
    ...visit,
  });

const button = (tab, name) => tab.page.getByRole("button", { name });

browserTest("a tap on a button neither reaches the scene nor draws it", async (t) => {
  const tab = await play(t, { context: { hasTouch: true }, draws: true });
  await button(tab, "Score").waitFor();
  await tab.rested();
  const input = await tab.collect("input");
  const { drawn, uploads } = await tab.during(async () => {
    await button(tab, "Score").tap();
    await tab.page.getByText("1 points").waitFor();
  });
  assert.deepEqual({ drawn, uploads }, { drawn: 0, uploads: 0 });

  await tab.page.touchscreen.tap(100, 240);
  await until("the tap on the scene", () => input.flat().some((event) => event.startsWith("Touch Up")));
  assert.ok(input.flat().every((event) => event.endsWith(" 100 240")), input.join());
  assert.deepEqual((await tab.picture(tab.page.getByRole("img", { name: "Gem" }))).at(0.5, 0.5), [255, 128, 0]);
  assert.deepEqual(tab.complaints(), []);
});

browserTest("hostile text goes through the game and stays text, and typing is not the scene's", async (t) => {
  const tab = await play(t);
  const input = await tab.collect("input");
  const field = tab.page.getByRole("textbox", { name: "Words" });
  await field.pressSequentially(HOSTILE);
  await tab.page.getByText(HOSTILE, { exact: true }).waitFor({ state: "attached" });
  assert.equal(await field.inputValue(), HOSTILE);
  assert.equal(await tab.page.locator("b, img[src=x]").count(), 0);
  assert.equal(await tab.page.evaluate(() => window.ran), undefined);
  assert.deepEqual(input.flat().filter((event) => /Key|Text/.test(event)), []);
});

browserTest("audio starts on the first sound and not the first tap, then suspends in silence", async (t) => {
  const tab = await play(t, { init: watchAudio });
  const heard = () => tab.page.evaluate(() => window.audio.summary());
  await button(tab, "Score").click();
  await tab.page.getByText("1 points").waitFor();
  assert.deepEqual(await heard(), { states: [], started: [] });

  await button(tab, "Beep").click();
  await until("the sound", async () => (await heard()).started.length > 0);
  await until("the context to be suspended", async () => (await heard()).states[0] === "suspended");
  assert.ok((await tab.page.evaluate(() => window.audio.silence)) >= 4999);

  await button(tab, "Beep").click();
  await until("the second sound", async () => (await heard()).started.length > 1);
  assert.equal((await heard()).states.length, 1);
});

browserTest("a game learns that audio is blocked, and its loop starts with the next gesture", async (t) => {
  const tab = await play(t, { init: watchAudio });
  await tab.page.evaluate(() => window.audio.block());
  await tab.send("loop");
  await until("the refusal", async () => (await tab.ask("audio status")) === "Blocked");
  await tab.page.mouse.click(100, 240);
  await until("the retry", async () => (await tab.ask("audio status")) === "Ready");
  assert.deepEqual(await tab.page.evaluate(() => window.audio.summary()), { states: ["running"], started: ["loop"] });
});

browserTest("an answer from a local server wakes a resting game", async (t) => {
  let release;
  const answer = async (request, response) => {
    if (request.url !== "/scores") return false;
    const body = await text(request);
    release = () => response.end(`${request.method} ${body} ✓`);
    return true;
  };
  const tab = await play(t, { answer });
  const responses = await tab.collect("response");
  await tab.send("post", "/scores");
  await until("the request", () => release);
  await tab.rested();
  await until("the game to sleep", async () => {
    const { skipped } = await tab.during(() => tab.page.waitForTimeout(300));
    return skipped === 0;
  });
  release();
  await until("the response", () => responses.length);
  assert.deepEqual(responses, [{ Ok: "POST 0 ✓" }]);
});

browserTest("a save survives a reload, and a damaged one is kept aside and reported", async (t) => {
  const tab = await play(t);
  const reload = async () => (await tab.page.reload(), tab.ready());
  await button(tab, "Score").dblclick();
  await tab.page.getByText("2 points").waitFor();
  await reload();
  await tab.page.getByText("2 points").waitFor();

  const key = "becalm/Test%20game/score";
  await tab.page.evaluate((key) => localStorage.setItem(key, "{half"), key);
  await reload();
  await tab.page.getByText('kept aside as "score.damaged-1"').waitFor();
  await button(tab, "Score").click();
  await until("the new save", () => tab.page.evaluate((key) => localStorage.getItem(key)?.includes(":1}"), key));
  assert.equal(await tab.page.evaluate((key) => localStorage.getItem(`${key}.damaged-1`), key), "{half");
});

browserTest("mounted games keep their saves apart from each other and from the game's own page", async (t) => {
  const site = `<!doctype html><div id="left" style="height:240px"></div><div id="right" style="height:240px"></div>
    <script type="module">
      import { mount } from "/games/one/becalm.js";
      for (const saves of ["left", "right"]) {
        mount(window[saves], { saves, threads: 1, noGpu: true, params: { services: "1" } });
      }
    </script>`;
  const answer = (request, response) => request.url === "/" && response.setHeader("Content-Type", "text/html").end(site);
  const tab = await play(t, { url: "/", answer, wait: false, context: { viewport: { width: 320, height: 500 } } });
  await tab.page.locator("#left").getByRole("button", { name: "Score" }).click();
  await tab.page.locator("#left").getByText("1 points").waitFor();
  await tab.page.reload();
  await tab.page.locator("#left").getByText("1 points").waitFor();
  await tab.page.locator("#right").getByText("0 points").waitFor();
  await tab.page.goto(`${tab.server.origin}/games/one/#services=1&no-gpu&threads=1`);
  await tab.page.getByText("0 points").waitFor();
});
