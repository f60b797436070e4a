// A still page does nothing. Every count here is taken from outside the engine.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { browserTest, open, threadTimes, until } from "./rig/index.js";

for (const gpu of ["webgpu", "webgl"]) {
  browserTest(`a still scene has no draw, upload or animation frame, and ten ticks a second, on ${gpu}`, async (t) => {
    const tab = await open(t, { gpu });
    await tab.rested();
    const { submits, uploads } = await tab.spy("counts");
    assert.ok(submits > 0 && uploads > 0, "the spy sees nothing");
    const still = await tab.during(() => sleep(1500));
    assert.deepEqual([still.drawn, still.submits, still.uploads, still.animationFrames], [0, 0, 0, 0]);
    assert.ok(still.timers > 0 && still.timers <= still.seconds * 10 + 1, JSON.stringify(still));
    await tab.scene();
  });
}

browserTest("a still scene wakes no pool worker", async (t) => {
  if (process.platform !== "linux") return t.skip("threads are watched through /proc");
  const tab = await open(t, { flags: { threads: 3 } });
  const workersWoken = async () => {
    const before = await threadTimes(tab);
    await sleep(1000);
    const workers = [...(await threadTimes(tab))].filter(([, { name }]) => name.startsWith("DedicatedWorker"));
    return workers.filter(([id, { runs }]) => runs > before.get(id)?.runs).length;
  };
  await tab.ask("toil", 5000);
  await until("the pool to work", async () => (await workersWoken()) > 1);
  await tab.ask("toil", 0);
  await tab.rested();
  await until("a second in which only the frame's worker runs", async () => (await workersWoken()) === 1, 15_000);
});

browserTest("a game that ticks only for deadlines books no timer, and a job's end wakes it", async (t) => {
  const tab = await open(t, { flags: { scene: "deadlines" } });
  const ended = await tab.collect("job ended");
  await tab.ask("hold jobs", true);
  await tab.ask("job");
  // The pool's one worker is now held, and frames must not wait for it.
  await tab.ask("toil", 5000);
  for (const count of [1, 2, 3]) assert.equal(await tab.ask("count"), count);
  await tab.ask("toil", 0);
  assert.equal(ended.length, 0);
  await tab.ask("hold jobs", false);
  await until("the job's event", () => ended.length === 1);

  await tab.rested();
  const { timers, skipped } = await tab.advance(60);
  assert.deepEqual([timers, skipped], [0, 0]);
});

browserTest("a pointer that moves over nothing draws nothing, and a change draws once", async (t) => {
  const tab = await open(t);
  await tab.rested();
  const input = await tab.collect("input");
  const moved = await tab.during(async () => {
    await tab.page.mouse.move(100, 100, { steps: 10 });
    await until("the last move", () => input.flat().includes("Mouse Move 100 100"));
    await tab.rested();
  });
  assert.deepEqual([moved.drawn, moved.submits], [0, 0]);
  assert.ok(moved.animationFrames > 0, "input brings back the display's rate");

  assert.equal((await tab.during(() => tab.ask("paint", 0xff0000).then(() => tab.rested()))).drawn, 1);
  const [red, green] = (await tab.scene()).at(0.1, 0.9);
  assert.ok(red > 2 * green);
});

browserTest("#always-draw draws every animation frame of a still scene", async (t) => {
  const tab = await open(t, { flags: { "always-draw": "" } });
  await tab.scene();
  const { drawn, skipped, animationFrames } = await tab.advance(1);
  assert.deepEqual([drawn, skipped, animationFrames], [60, 0, 60]);
});

browserTest("a hidden tab draws nothing, and its picture is there when it comes back", async (t) => {
  const tab = await open(t, { flags: { scene: "crowd" } });
  const hide = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  await tab.scene();
  await tab.page.evaluate(hide, true);
  await tab.rested();
  const { submits, timers, animationFrames } = await tab.advance(5);
  assert.deepEqual([submits, timers, animationFrames], [0, 0, 0]);
  await tab.page.evaluate(hide, false);
  assert.ok((await tab.advance(0.1)).drawn >= 5);
  await tab.scene();
});
