// What a still page costs, beside a page with only an empty 100 ms timer: `npm run bench`. Linux only.
//
// The cost is the time on a core of every thread of the page's process, over its whole second minute. A median of
// shorter stretches would leave out the bursts in which Chromium compiles and collects garbage.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { closeBrowsers } from "./rig/browser.js";
import { GAME, becalm, open, root, threadTimes } from "./rig/index.js";

const MINUTE_MS = 60_000;

const site = join(root, "target/browser/optimised");
execFileSync(becalm(), ["build", ...GAME.args, "--variant", "webgpu-threads", "--out", site], { stdio: "inherit" });

const TIMER = "<script>(function tick() { setTimeout(tick, 100); })()</script>";
const timerPage = (_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(TIMER);
const PAGES = {
  "an empty 100 ms timer": { answer: timerPage, wait: false },
  "a still scene": { site, spy: false },
  "a still scene that ticks only for deadlines": { site, spy: false, flags: { scene: "deadlines" } },
};

/** Per cent of one core. */
async function cost(visit) {
  const endings = [];
  const tab = await open({ after: (ending) => endings.push(ending) }, visit);
  await sleep(MINUTE_MS);
  const [before, start] = [await threadTimes(tab), performance.now()];
  await sleep(MINUTE_MS);
  const ns = [...(await threadTimes(tab))].reduce((sum, [id, { ns }]) => sum + ns - (before.get(id)?.ns ?? 0), 0);
  const share = ns / 1e4 / (performance.now() - start);
  for (const ending of endings) await ending();
  await closeBrowsers();
  return share;
}

let timer;
for (const [name, visit] of Object.entries(PAGES)) {
  const share = await cost(visit);
  timer ??= share;
  console.log(`${share.toFixed(3)}% of a core, ${(share / timer).toFixed(2)}× the timer: ${name}`);
}
