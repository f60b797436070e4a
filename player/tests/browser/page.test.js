// What crosses between a page and its game: input, size, flags, files and text.

import assert from "node:assert/strict";
import { browserTest, open, until } from "./rig/index.js";

/** The input events that the game sees from `act`, up to the one called `last`. */
async function seen(frames, last, act) {
  frames.length = 0;
  await act();
  await until(last, () => frames.flat().includes(last));
  return frames.flat();
}

browserTest("keys, buttons and the wheel reach systems in order", async (t) => {
  const tab = await open(t);
  const { mouse, keyboard } = tab.page;
  const frames = await tab.collect("input");

  const keys = await seen(frames, "KeyUp(ShiftLeft)", () => keyboard.press("Shift+KeyA"));
  assert.deepEqual(keys, ["KeyDown(ShiftLeft)", "KeyDown(A)", 'Text("A")', "KeyUp(A)", "KeyUp(ShiftLeft)"]);

  const chord = await seen(frames, "Mouse Up(Right) 30 40", async () => {
    await mouse.move(30, 40);
    for (const button of ["left", "right"]) await mouse.down({ button });
    for (const button of ["left", "right"]) await mouse.up({ button });
  });
  const buttons = chord.filter((event) => !event.includes("Move")).map((event) => event.split(" ")[1]);
  assert.deepEqual(buttons, ["Down(Left)", "Down(Right)", "Up(Left)", "Up(Right)"]);

  await seen(frames, "Wheel(Vec2(0.0, 120.0))", () => mouse.wheel(0, 120));
  await seen(frames, "FocusLost", () => tab.page.evaluate(() => dispatchEvent(new FocusEvent("blur"))));
});

browserTest("a swipe over 20 cells within one frame keeps every position, and scrolls nothing", async (t) => {
  const tab = await open(t, { context: { hasTouch: true } });
  const frames = await tab.collect("input");
  await tab.page.evaluate(() => {
    window.moves = 0;
    addEventListener("pointermove", () => window.moves++);
    window.lifted = new Promise((resolve) => addEventListener("pointerup", () => resolve()));
  });
  await tab.advance(0);

  // Sent without waiting, so that the browser coalesces them as it does a real finger's.
  const session = await tab.page.context().newCDPSession(tab.page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const cells = Array.from({ length: 20 }, (_, cell) => 30 + 6 * cell);
  await touch("touchStart", { x: 4, y: 60 });
  await Promise.all(cells.map((x) => touch("touchMove", { x, y: 60 })));
  await touch("touchEnd");
  await tab.page.evaluate(() => window.lifted);
  t.diagnostic(`the browser made ${await tab.page.evaluate(() => window.moves)} events of 20 moves`);

  await tab.advance(1 / 60);
  await until("the frame's input", () => frames.length > 0);
  const moves = cells.map((x) => `Touch Move ${x} 60`);
  assert.deepEqual(frames, [["Touch Down(Left) 4 60", ...moves, "Touch Up(Left) 144 60"]]);
  assert.deepEqual(await tab.page.evaluate(() => [scrollX, scrollY, visualViewport.scale]), [0, 0, 1]);
});

browserTest("the picture follows the page's size and pixel ratio, up to 2", async (t) => {
  const tab = await open(t);
  const backs = (size) => until(`a backing of ${size}`, async () => `${(await tab.report()).backing}` === `${size}`);
  await backs([160, 120]);
  await tab.page.setViewportSize({ width: 90, height: 130 });
  await backs([90, 130]);
  await until("the canvas to follow", () => tab.page.evaluate(() => document.querySelector("canvas").height === 130));

  const session = await tab.page.context().newCDPSession(tab.page);
  for (const [deviceScaleFactor, size] of [[1.5, [135, 195]], [3, [180, 260]]]) {
    await session.send("Emulation.setDeviceMetricsOverride", { width: 90, height: 130, deviceScaleFactor, mobile: false });
    // A real screen's change makes the browser evaluate its media queries again. An emulated one's does not.
    await tab.page.emulateMedia({ colorScheme: deviceScaleFactor > 2 ? "light" : "dark" });
    await backs(size);
  }
});

browserTest("the hash holds the flags and launch parameters, and a new one starts the game again", async (t) => {
  const tab = await open(t, { flags: { board: "a b&c" } });
  assert.deepEqual(await tab.ask("options"), { params: { board: "a b&c" }, always_draw: false });
  assert.equal(await tab.ask("address"), `${tab.server.origin}/games/one/`);
  assert.equal(await tab.page.title(), "Test game");
  await Promise.all([tab.page.waitForEvent("load"), tab.page.evaluate(() => void (location.hash += "&always-draw"))]);
  await tab.ready();
  assert.equal((await tab.ask("options")).always_draw, true);
});

browserTest("an asset loads by its path under any sub-path, and a missing one is an error", async (t) => {
  const tab = await open(t, { flags: { scene: "deadlines" } });
  assert.equal(await tab.ask("load", "notes/é #1.txt"), "Fair winds");
  assert.match(await tab.ask("load", "constructor"), /cannot read `constructor`: there is no such file/);
  assert.deepEqual(tab.server.requests.filter((path) => !path.startsWith("/games/one/")), []);
});

browserTest("println! reaches the console", async (t) => {
  const tab = await open(t);
  await tab.ask("print");
  await until("the line", () => tab.logs.some(({ text }) => text === "land ahoy"));
});
