// The last step of scripts/test-install: plays the new game that was built into the folder SITE.

import assert from "node:assert/strict";
import { browserTest, open } from "./rig/index.js";

browserTest("the new game runs on two threads, and can be played", async (t) => {
  const tab = await open(t, { site: process.env.SITE, context: { viewport: { width: 240, height: 200 } } });
  await tab.page.getByText("0 of 5 gems").waitFor();
  await tab.scene();
  await tab.page.keyboard.down("ArrowUp");
  await tab.page.getByText("1 of 5 gems").waitFor();
  assert.equal((await tab.report()).threads, 2);
  assert.deepEqual(tab.complaints(), []);
});
