// The crowd in Chromium: Becalm's optimised page, then three.js's in the same browser.

import { execFileSync } from "node:child_process";
import { basename, dirname, join } from "node:path";

import { becalm, open, root } from "../../player/tests/browser/rig/index.js";

/** In the frame's worker: makes each animation frame follow the last at once, 1/60 s later on the game's clock. */
function runFlatOut() {
  const { port1, port2 } = new MessageChannel();
  let now = performance.now();
  self.requestAnimationFrame = (step) => {
    port1.onmessage = () => step((now += 1000 / 60));
    port2.postMessage(null);
    return 0;
  };
}

/**
 * The median milliseconds of each engine's schedule, run flat out, and of Becalm's at the display's rate.
 * @param {import("./run.js").Model} model
 * @param {number} count
 * @returns {Promise<{ ours: number, paced: number, three: number }>}
 */
export async function inPage({ file, clip }, count) {
  const [site, peers] = [join(root, "target/browser/peers"), join(root, "profiling/peers")];
  const game = ["player", "--example", "crowd", "--assets", dirname(file)];
  execFileSync(becalm(), ["build", ...game, "--variant", "webgpu-threads", "--out", site, "--", "--features", "viewer"], { cwd: root, stdio: ["ignore", 2, 2] });
  execFileSync("npm", ["ci", "--silent"], { cwd: peers, stdio: "inherit" });

  const endings = [];
  const run = { after: (ending) => endings.unshift(ending) };
  try {
    const flags = { "no-gpu": "", model: basename(file), clip, count };
    const tab = await open(run, { site, flags, spy: false, context: { viewport: { width: 1920, height: 1080 } } });
    // The report's median is of the last 1,024 frames.
    const medianAt = async (frames) => {
      let report;
      while (((report = await tab.report()), report.frames.drawn < frames)) await tab.page.waitForTimeout(2000);
      if (report.skinned.drawn !== count) throw new Error(`only ${report.skinned.drawn} characters were posed`);
      return report.cpu_ms.schedule;
    };
    const paced = await medianAt(1300);
    await tab.page.workers().findLast((worker) => worker.url().endsWith("/frame.js")).evaluate(runFlatOut);
    const ours = await medianAt(4000);
    await tab.page.close();

    const folders = { "/three/": join(peers, "node_modules/three"), "/models/": dirname(file) };
    const { page } = await open(run, { site: join(peers, "three"), folders, wait: false });
    const work = { url: `/models/${basename(file)}`, clip, count, frames: 80 };
    const three = await page.evaluate((work) => window.measure(work), work);
    await page.context().browser().close();
    return { ours, paced, three };
  } finally {
    for (const ending of endings) await ending();
  }
}
