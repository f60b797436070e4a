// Every pass and kind of material draws, and draws alike, on both back ends.

import assert from "node:assert/strict";
import { browserTest, open } from "./rig/index.js";

browserTest("the gallery looks the same on WebGPU and WebGL2, and a wrong shader names its line", async (t) => {
  const pictures = [];
  for (const gpu of ["webgpu", "webgl"]) {
    const tab = await open(t, { gpu, flags: { scene: "gallery" } });
    await tab.scene();
    await tab.rested();
    const picture = await tab.scene();
    pictures.push(picture.data);

    const [left, right] = [0.02, 0.98].map((x) => picture.at(x, 0.01));
    assert.ok(left[2] > left[0] && right[0] > right[2], `the backdrop is ${left} and ${right} on ${gpu}`);
    const complaints = tab.complaints();
    assert.match(complaints.join("\n"), /wrong\.wgsl:6: .*rest_positoin/);
    assert.deepEqual(complaints.filter((text) => !text.includes("rest_positoin")), []);
  }
  const apart = pictures[0].filter((value, index) => Math.abs(value - pictures[1][index]) > 16).length;
  assert.ok(apart < pictures[0].length / 200, `${apart} of ${pictures[0].length} channels differ`);
});
