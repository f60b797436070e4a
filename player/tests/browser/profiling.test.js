// Puffin in a threaded page.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { GAME, becalm, browserTest, open, serve, until } from "./rig/index.js";

const run = promisify(execFile);

function captureFile(t) {
  const folder = mkdtempSync(join(tmpdir(), "becalm-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return join(folder, "page.puffin");
}

/** Whether puffin's own reader finds the engine's systems in `file`, and the game's scope on two workers. */
async function hasBothWorkers(file) {
  const { scopes } = JSON.parse((await run(becalm(), ["profile", file, "--json"])).stdout);
  const threadsOf = (wanted) => scopes.find(({ name }) => name === wanted)?.threads ?? [];
  for (const system of ["visibility", "pose_sampling", "dirty_aggregation"]) assert.notDeepEqual(threadsOf(system), []);
  return threadsOf("game's own scope").length >= 2;
}

browserTest("the readout's button saves a capture of every worker", async (t) => {
  const context = { viewport: { width: 360, height: 480 } };
  const tab = await open(t, { flags: { perf: "", scene: "crowd", "no-gpu": "" }, context });
  const file = captureFile(t);
  await tab.ask("toil", 3000);
  await until("a second worker to run a system", async () => (await tab.ask("threads")) === 2);
  const button = tab.page.getByRole("button", { name: /save/i });
  const [download] = await Promise.all([tab.page.waitForEvent("download"), button.click()]);
  assert.equal(download.suggestedFilename(), "Test game.puffin");
  await download.saveAs(file);
  assert.equal(await hasBothWorkers(file), true);
});

browserTest("serve --profile relays its own page's frames, and no other's, to puffin's client", async (t) => {
  const free = createServer().listen(0, "127.0.0.1");
  await once(free, "listening");
  const port = String(free.address().port);
  await once(free.close(), "close");

  const options = ["--profile", "--profile-port", port, "--prebuild", "webgpu-threads"];
  const { url } = await serve(t, [...GAME.args, ...options]);
  const tab = await open(t, { url, flags: { scene: "crowd", "no-gpu": "" } });
  await tab.ask("toil", 3000);
  const file = captureFile(t);
  await until("frames from both workers", async () => {
    await run(join(dirname(becalm()), "examples/puffin_client"), [`127.0.0.1:${port}`, "30", file]);
    return hasBothWorkers(file);
  });

  const post = (headers) => fetch(`${url}profile`, { method: "POST", headers, body: "not a capture" });
  assert.equal((await post({ Origin: "http://elsewhere.test" })).status, 403);
  assert.equal((await post({})).status, 403);
  assert.equal((await post({ Origin: new URL(url).origin })).status, 400);
});

browserTest("10,000 profiled frames on a busy pool neither trap nor grow in memory", async (t) => {
  const tab = await open(t, { flags: { profile: "", threads: 3, "no-gpu": "" } });
  await tab.ask("toil", 200);
  await until("a second worker to run a system", async () => (await tab.ask("threads")) >= 2);
  const heard = await tab.collect("capture");
  /** Plays so many thousand frames, with a capture after each. */
  const play = async (thousands) => {
    let frames = 0;
    while (frames < thousands * 1000) {
      const { drawn, skipped } = await tab.advance(1000 / 60);
      frames += drawn + skipped;
      const captures = heard.length;
      await tab.send("capture");
      await until("a capture", async () => (await tab.advance(0.1), heard.length > captures));
      const bytes = heard.at(-1);
      assert.ok(bytes > 100_000, `${bytes} bytes were captured`);
    }
  };
  // The history and the report's samples are full by then.
  await play(3);
  const bytes = await tab.spy("memoryBytes");
  await play(10);
  // A frame that leaked only its scopes would add over 10 MiB.
  assert.ok((await tab.spy("memoryBytes")) - bytes <= 1 << 20);
  assert.deepEqual(tab.complaints(), []);
});
