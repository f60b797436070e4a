// The page probes, fetches one build, and runs on whatever the browser and the host allow.

import assert from "node:assert/strict";
import { browserTest, open, until } from "./rig/index.js";

const wasmFetched = (tab) => tab.server.requests.filter((path) => path.endsWith(".wasm"));
const variantsFetched = (tab) => wasmFetched(tab).map((path) => /static\/(.*)-[0-9a-f]{16}\//.exec(path)[1]);
const isIsolated = (tab) => tab.page.evaluate(() => crossOriginIsolated);

async function assertPixelsMove(tab) {
  const first = await tab.scene();
  await until("the picture to move", async () => !first.data.equals((await tab.scene()).data));
}

for (const [gpu, backend] of Object.entries({ webgpu: "WebGPU", webgl: "WebGL2" })) {
  browserTest(`an isolated page runs systems on two workers, and pixels move, on ${backend}`, async (t) => {
    const tab = await open(t, { gpu, flags: { scene: "crowd" } });
    assert.equal(await isIsolated(tab), true);
    await assertPixelsMove(tab);
    await tab.ask("toil", 5000);
    await until("a second worker to run a system", async () => (await tab.ask("threads")) === 2);
    assert.equal((await tab.report()).backend, backend);
    assert.deepEqual(variantsFetched(tab), [`${gpu}-threads`]);
    assert.deepEqual(tab.complaints(), []);
  });

  browserTest(`a page that is not isolated runs on one thread and says why, on ${backend}`, async (t) => {
    const tab = await open(t, { gpu, isolated: false, flags: { scene: "crowd" }, init: withoutServiceWorkers });
    await assertPixelsMove(tab);
    const { threads, backend: used } = await tab.report();
    assert.deepEqual([threads, used, variantsFetched(tab)], [1, backend, [gpu]]);
    assert.match(tab.complaints().join("\n"), /^becalm: running on one thread, as the page is not cross-origin.*$/);
    await tab.ask("job", null, "job ended");
  });

  browserTest(`a lost device is replaced, with the game's state and picture, on ${backend}`, async (t) => {
    const tab = await open(t, { gpu, flags: { scene: "deadlines" } });
    await tab.ask("paint", 0xc03030);
    await tab.rested();
    const before = await tab.scene();
    for (const count of [1, 2]) {
      const canvas = await tab.page.locator("canvas").elementHandle();
      await tab.spy("loseDevice");
      await canvas.waitForElementState("hidden");
      await until("the same picture", async () => before.data.equals((await tab.picture()).data));
      assert.equal(await tab.ask("count"), count);
    }
  });
}

function withoutServiceWorkers() {
  delete Navigator.prototype.serviceWorker;
}

browserTest("WebGPU and WebGL2 show the same colours", async (t) => {
  const pictures = [];
  for (const gpu of ["webgpu", "webgl"]) {
    const tab = await open(t, { gpu });
    await tab.rested();
    pictures.push((await tab.scene()).data);
  }
  const apart = pictures[0].filter((value, index) => Math.abs(value - pictures[1][index]) > 8).length;
  assert.ok(apart < pictures[0].length / 50, `${apart} of ${pictures[0].length} channels differ`);
});

browserTest("a host that sends no headers gets threads from the service worker", async (t) => {
  const tab = await open(t, { isolated: false, context: { serviceWorkers: "allow" } });
  assert.equal(await isIsolated(tab), true);
  assert.equal((await tab.report()).threads, 2);
  assert.deepEqual(variantsFetched(tab), ["webgpu-threads"]);
  await tab.scene();
});

browserTest("a pool that does not start in time leaves one thread, and says why", async (t) => {
  // The pool's script is imported once, and then fetched again for each worker.
  const answer = ({ url, headers }) => url.includes("workerHelpers") && headers["sec-fetch-dest"] === "empty";
  const tab = await open(t, { answer, flags: { "pool-timeout": 1 } });
  assert.equal((await tab.report()).threads, 1);
  assert.match(tab.complaints().join(), /one thread, as the pool's workers did not start within 1 s/);
  await tab.ask("job", null, "job ended");
  await tab.scene();
});

browserTest("a browser with neither back end is told so, and downloads no game", async (t) => {
  const tab = await open(t, { gpu: "none", wait: false });
  assert.match(await tab.page.getByRole("alert").textContent(), /needs WebGPU or WebGL2/);
  assert.deepEqual(wasmFetched(tab), []);
});

browserTest("an iPhone is asked for 256 MiB, and a device that refuses for less", async (t) => {
  const userAgent = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)";
  const init = () => Object.defineProperty(navigator, "maxTouchPoints", { value: 5 });
  const phone = await open(t, { context: { userAgent }, init });
  assert.deepEqual(await phone.spy("memories"), [256]);

  const answer = ({ url }, response) => url.endsWith("/worker/probe.js") && refuseAbove512(response);
  function refuseAbove512(response) {
    response.writeHead(200, { "Content-Type": "text/javascript" });
    return response.end(`spy.refuseMemoryAbove(512); export const probe = async () => "webgpu";`);
  }
  assert.deepEqual(await (await open(t, { answer })).spy("memories"), [2048, 1024, 512]);
});
