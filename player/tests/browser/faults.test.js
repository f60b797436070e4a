// A game that cannot go on says why, and leaves no frozen page.

import assert from "node:assert/strict";
import { browserTest, open, until } from "./rig/index.js";

/** The curtain's text, once the game has ended and its workers have gone. */
async function lastWords(tab) {
  const text = await tab.page.getByRole("alert").textContent();
  await until("the workers to end", () => tab.page.workers().length === 0);
  await assert.rejects(tab.report());
  return text;
}

browserTest("a panic on the frame's worker shows its message and system, as text", async (t) => {
  const tab = await open(t);
  await tab.send("panic");
  assert.match(await lastWords(tab), /system `obey` panicked at .*orders\.rs:\d+:\d+:\nthe <b>keel<\/b> broke/);
});

browserTest("a panic on a pool worker shows its message and system", async (t) => {
  const tab = await open(t);
  await tab.send("fault on pool", "panic");
  await tab.send("toil", 5000);
  assert.match(await lastWords(tab), /system `toil_(left|right)` panicked.*\nthe <b>mast<\/b> broke/);
});

browserTest("a trap on a pool worker, which no panic hook sees, is shown too", async (t) => {
  const tab = await open(t);
  await tab.send("fault on pool", "trap");
  await tab.send("toil", 5000);
  assert.match(await lastWords(tab), /RuntimeError: unreachable/);
});

browserTest("a system's error ends the game, and names the system", async (t) => {
  const tab = await open(t);
  await tab.send("fail");
  assert.match(await lastWords(tab), /obey.*the rudder broke/s);
});

browserTest("a flag that does not fit is named, whether the page or the game reads it", async (t) => {
  for (const flags of [{ threads: "many" }, { backend: "many" }, { audit: "many" }]) {
    const tab = await open(t, { flags, wait: false });
    assert.match(await lastWords(tab), new RegExp(`cannot start.*\`many\` does not fit \`${Object.keys(flags)}\``, "s"));
  }
});

browserTest("a missing wasm file is named", async (t) => {
  const answer = ({ url }, response) => url.endsWith(".wasm") && response.writeHead(404).end();
  assert.match(await lastWords(await open(t, { answer, wait: false })), /Cannot download .*\.wasm.* 404/);
});

browserTest("a game that exits says so, and ends its workers", async (t) => {
  const tab = await open(t);
  await tab.send("exit");
  assert.match(await lastWords(tab), /The game has ended/);
  assert.equal(await tab.page.evaluate(() => window.becalm.ended), null);
});
