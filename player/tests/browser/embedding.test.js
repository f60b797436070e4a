// Games mounted in a React page, under StrictMode.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { browserTest, open, root, until } from "./rig/index.js";

const folders = { "/site/": join(import.meta.dirname, "site"), "/bundle/": join(root, "target/browser/bundle") };
const entryPoints = [join(folders["/site/"], "app.js")];
await build({ entryPoints, bundle: true, format: "esm", external: ["/games/*"], outdir: folders["/bundle/"] });

async function site(t, games, visit = {}) {
  const context = { viewport: { width: 300, height: 200 }, serviceWorkers: "allow" };
  const tab = await open(t, { url: "/site/", folders, context, wait: false, ...visit });
  await show(tab, games);
  return tab;
}

const show = (tab, games) => tab.page.evaluate((games) => window.show(games), games);
/** Points the tab's `ask`, `report` and the rest at one of the games. */
const choose = (tab, id) => tab.page.evaluate((id) => void (window.becalm = window.games[id]), id);

browserTest("two games run at once, each with its own options, state and picture", async (t) => {
  const tab = await site(t, { left: { params: { level: 3 } }, right: { alwaysDraw: true, threads: 1 } });
  await choose(tab, "left");
  assert.deepEqual(await tab.ask("options"), { params: { level: "3" }, always_draw: false });
  assert.deepEqual(await tab.ask("echo", { list: [1, "é", null] }), { list: [1, "é", null] });
  assert.deepEqual([await tab.ask("count"), await tab.ask("count"), (await tab.report()).threads], [1, 2, 2]);
  await tab.ask("paint", 0xff0000);
  await choose(tab, "right");
  assert.deepEqual(await tab.ask("options"), { params: {}, always_draw: true });
  assert.deepEqual([await tab.ask("count"), (await tab.report()).threads], [1, 1]);

  const isRed = async (id) => {
    const picture = await tab.scene(tab.page.locator(id));
    assert.deepEqual([picture.width, picture.height], [128, 72]);
    const [red, green] = picture.at(0.1, 0.9);
    return red > green;
  };
  await until("the left floor to turn red", () => isRed("#left"));
  assert.equal(await isRed("#right"), false);
  assert.deepEqual(tab.complaints(), []);
});

browserTest("20 remounts leave no worker, listener, element or GPU context behind", async (t) => {
  const tab = await site(t, {});
  const session = await tab.page.context().newCDPSession(tab.page);
  const census = async () => {
    await session.send("HeapProfiler.collectGarbage");
    return { workers: tab.page.workers().length, ...(await session.send("Memory.getDOMCounters")) };
  };
  const both = { left: { backend: "webgl" }, right: { backend: "webgpu" } };
  // React keeps a few things from its first render, and Playwright from its first look.
  await show(tab, both);
  await tab.scene(tab.page.locator("#left"));
  await show(tab, {});
  await until("the first workers to end", () => tab.page.workers().length === 0);
  const before = await census();

  for (let round = 0; round < 10; round++) await show(tab, both);
  await tab.scene(tab.page.locator("#left"));
  assert.ok((await census()).jsEventListeners > before.jsEventListeners, "the census sees no listeners");
  await show(tab, {});
  // Every GPU context belongs to a worker, and ends with it.
  let after;
  const isClean = async () => Object.entries((after = await census())).every(([name, count]) => count <= before[name]);
  await until("the page to be as it was", isClean, 30_000).catch(() => assert.deepEqual(after, before));
  assert.deepEqual(tab.complaints(), []);
});

browserTest("a mounted game installs no service worker or global style, and ignores the hash", async (t) => {
  const tab = await site(t, { game: {} }, { isolated: false, flags: { "always-draw": "" } });
  await choose(tab, "game");
  assert.equal((await tab.ask("options")).always_draw, false);
  const traces = async () => [
    (await navigator.serviceWorker.getRegistrations()).length,
    document.styleSheets.length + document.adoptedStyleSheets.length,
    document.title,
  ];
  assert.deepEqual(await tab.page.evaluate(traces), [0, 0, "A site"]);
});

browserTest("a mounted game takes keys and the wheel only while it has the focus", async (t) => {
  const tab = await site(t, { game: {} });
  const { keyboard, mouse } = tab.page;
  await choose(tab, "game");
  const input = await tab.collect("input");
  await tab.page.getByLabel("Search").click();
  await keyboard.press("KeyX");
  await tab.page.locator("#game").hover();
  await mouse.wheel(0, 10);
  await tab.page.waitForFunction(() => scrollY === 10);

  await tab.page.locator("#game").click();
  await keyboard.down("ArrowDown");
  await tab.page.getByLabel("Search").evaluate((field) => field.focus({ preventScroll: true }));
  await until("the focus to go", () => input.flat().includes("FocusLost"));
  assert.deepEqual(input.flat().filter((event) => !event.startsWith("Mouse")), ["KeyDown(ArrowDown)", "FocusLost"]);
  assert.equal(await tab.page.evaluate(() => scrollY), 10);
});

browserTest("a game draws nothing while it is paused or scrolled out of view", async (t) => {
  const tab = await site(t, { game: { params: { scene: "crowd" } } });
  await choose(tab, "game");
  const ways = [(hides) => window.becalm.pause(hides), (hides) => scrollTo(0, hides ? 1000 : 0)];
  for (const hide of ways) {
    await tab.page.evaluate(hide, true);
    await tab.rested();
    const { submits, timers, animationFrames } = await tab.during(() => sleep(500));
    assert.deepEqual([submits, timers, animationFrames], [0, 0, 0]);
    await tab.page.evaluate(hide, false);
    await until("drawing to go on", async () => (await tab.during(() => sleep(100))).drawn > 0);
  }
});

browserTest("a game fills the screen and gives it back, and hears when a browser cannot", async (t) => {
  const tab = await site(t, { game: {} });
  await choose(tab, "game");
  await tab.page.locator("#game").click();
  for (const wanted of [true, false]) {
    await tab.ask("fullscreen", wanted);
    await until(`fullscreen to be ${wanted}`, async () => (await tab.ask("is fullscreen")) === wanted);
    const size = () => (wanted ? tab.page.evaluate(() => [innerWidth, innerHeight]) : [128, 72]);
    await until("the picture to follow", async () => `${(await tab.report()).backing}` === `${await size()}`);
  }

  // As on an iPhone.
  await tab.page.evaluate(() => delete Document.prototype.fullscreenEnabled);
  assert.match(String(await tab.ask("fullscreen", true, "refused")), /^fullscreen,.*does not offer fullscreen/);
});
