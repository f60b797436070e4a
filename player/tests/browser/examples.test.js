// The examples run in a page as they are.

import assert from "node:assert/strict";
import { join } from "node:path";
import { browserTest, buildGame, open, root, until } from "./rig/index.js";

function openExample(t, name) {
  const args = [join(root, "player"), "--example", name, "--variant", "webgl"];
  const site = buildGame(join(root, "target/browser", name), args);
  return open(t, { site, gpu: "webgl", flags: { threads: 1 } });
}

/** Steps the game until a frame is drawn with shadows, and returns its draws. */
function nextDraws(tab) {
  return until("a drawn frame", async () => {
    await tab.advance(1 / 60);
    const { draws } = await tab.report();
    return draws.shadow > 0 && draws;
  });
}

browserTest("on WebGL2 the towers' 75 pieces share their draws, and come to rest", async (t) => {
  const tab = await openExample(t, "towers");
  await tab.scene();
  await tab.rested();
  assert.equal((await tab.advance(5)).drawn, 0);

  await tab.page.mouse.click(80, 60);
  const draws = await nextDraws(tab);
  assert.ok(draws.main <= 5 && draws.shadow <= 5, JSON.stringify(draws));
  assert.equal((await tab.report()).backend, "WebGL2");
  assert.deepEqual(tab.complaints(), []);
});

browserTest("on WebGL2 the battle loads its level, and takes at most 60 draws", async (t) => {
  const tab = await openExample(t, "battle");
  await until("the enemies", async () => {
    const { drawn, held, skipped } = (await tab.report()).skinned;
    return drawn + held + skipped >= 80;
  });
  const { shadow, main, post, overlay } = await nextDraws(tab);
  assert.ok(shadow + main + post + overlay <= 60, JSON.stringify({ shadow, main, post, overlay }));
  assert.deepEqual(tab.complaints(), []);
});
