// The page's audio, store and requests, each on its own.

import assert from "node:assert/strict";

import { browserTest, until } from "./rig/index.js";
import { openModule, watchAudio } from "./services-rig.js";

const bytesOf = (array) => [...new Uint8Array(array.buffer)];
const play = (voice, looped, sound = 1) => ({ play: { voice, sound, volume: 1, speed: 1, looped } });

async function openAudio(t, init = watchAudio) {
  const tab = await openModule(t, "Audio", { init });
  await tab.apply({ load: [1, { samples: { rate: 8000, channels: 2 } }] }, bytesOf(Float32Array.of(0, 0.5, 0, 0.25)));
  return Object.assign(tab, { heard: () => tab.page.evaluate(() => window.audio.summary()) });
}

browserTest("blocked audio keeps loops and drops stale one-shots, and suspends once they stop", async (t) => {
  const tab = await openAudio(t);
  await tab.page.evaluate(() => window.audio.block());
  for (const command of [play(1, false), play(2, true), play(3, true), { stop: 3 }]) await tab.apply(command);
  await until("the refusal", async () => (await tab.replies()).length);
  await tab.apply(play(4, false));
  await tab.page.waitForTimeout(350);
  assert.deepEqual((await tab.heard()).started, []);

  await tab.page.keyboard.press("a");
  await until("the retry", async () => (await tab.replies()).length > 1);
  assert.deepEqual(await tab.replies(), [{ status: "blocked" }, { status: "ready" }]);
  assert.deepEqual(await tab.heard(), { states: ["running"], started: ["loop"] });
  assert.deepEqual(await tab.page.evaluate(() => window.audio.samples), [0.5, 0.25]);
  await tab.apply("stopAll");
  await until("the context to be suspended", async () => (await tab.heard()).states[0] === "suspended");
  await tab.page.evaluate(() => window.service.destroy());
  await until("the context to close", async () => (await tab.heard()).states[0] === "closed");
});

browserTest("a file is decoded without starting the device, and a bad one is named", async (t) => {
  const tab = await openAudio(t);
  const header = "RIFF\x24\x01\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xbb\0\0\0\x77\x01\0\x02\0\x10\0data\0\x01\0\0";
  const wav = [...Buffer.from(header, "latin1"), ...bytesOf(new Int16Array(128).fill(-16384))];
  await tab.apply({ load: [2, { file: { path: "good.wav" } }] }, wav);
  await tab.apply({ load: [3, { file: { path: "bad.wav" } }] }, [1, 2, 3]);
  await tab.apply(play(1, false, 3));
  const [{ undecodable }] = await until("the error", async () => (await tab.replies()).length && tab.replies());
  assert.deepEqual([undecodable.path, (await tab.heard()).states], ["bad.wav", []]);

  await tab.apply(play(2, true, 2));
  await until("the sound", async () => (await tab.heard()).started.length);
  assert.deepEqual(await tab.page.evaluate(() => window.audio.samples), [-0.5, -0.5]);
});

browserTest("with no audio at all, it says so once and throws nothing", async (t) => {
  const tab = await openAudio(t, () => delete window.AudioContext);
  for (const command of [play(1, false), play(2, true), { master: 0.5 }, "stopAll"]) await tab.apply(command);
  assert.deepEqual((await tab.replies()).map(({ status }) => Object.keys(status)), [["noDevice"]]);
  assert.deepEqual(tab.complaints(), []);
});

browserTest("a full store fails the write or the move and keeps the old text", async (t) => {
  const tab = await openModule(t, "Store");
  const old = "old ".repeat(1000);
  await tab.apply({ write: { name: "slot", text: old } });
  await tab.page.evaluate(() => {
    for (let [size, key] = [1 << 23, 0]; size > 0; size >>= 1) {
      try {
        localStorage.setItem(key++, "x".repeat(size));
      } catch {
        // Half as much may still fit.
      }
    }
  });
  await tab.apply({ write: { name: "slot", text: old + old } });
  await tab.apply({ move: { name: "slot", to: "slot.damaged-1" } });
  assert.deepEqual((await tab.replies()).map(({ failed }) => [failed.name, failed.full]), [["slot", true], ["slot", true]]);
  assert.deepEqual(await tab.page.evaluate(() => window.service.open()), { opened: { Ok: [["slot", old]] } });
});

browserTest("stores of different names are apart, and a blocked one says why", async (t) => {
  const tab = await openModule(t, "Store");
  const seen = await tab.page.evaluate(() => {
    window.create("one/two", () => {}).apply({ write: { name: "slot", text: "theirs" } });
    const apart = window.service.open();
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
    return [apart, window.service.open()];
  });
  assert.deepEqual(seen[0], { opened: { Ok: [] } });
  assert.match(seen[1].opened.Err, /denied/);
  await tab.apply({ write: { name: "slot", text: "mine" } });
  assert.equal((await tab.replies())[0].failed.full, false);
});

browserTest("a store tells of what another tab writes and removes", async (t) => {
  const tab = await openModule(t, "Store");
  const other = await tab.page.context().newPage();
  await other.goto(tab.page.url());
  await other.evaluate(() => ["two", "one"].forEach((game) => localStorage.setItem(`becalm/${game}/slot`, game)));
  await until("the write", async () => (await tab.replies()).length);
  await other.evaluate(() => localStorage.removeItem("becalm/one/slot"));
  await until("the removal", async () => (await tab.replies()).length > 1);
  assert.deepEqual(await tab.replies(), [{ changed: ["slot", "one"] }, { changed: ["slot", null] }]);
});

browserTest("every request ends in one reply, whatever goes wrong", async (t) => {
  const answer = (request, response) => {
    if (request.url === "/large") return response.end("x".repeat(101));
    if (request.url === "/missing") return response.writeHead(404, { "X-Rank": 3 }).end("no");
    return request.url === "/silent";
  };
  const tab = await openModule(t, "Http", { answer });
  const requests = [
    { url: "/missing" },
    { url: "/large" },
    { url: "/silent", seconds: 0.1 },
    { url: "/missing", headers: [["X-Name", "Zoe\r\nX-Rank: 1"]] },
  ];
  for (const [id, request] of requests.entries()) {
    await tab.apply({ id, maxBytes: 100, request: { method: "GET", headers: [], seconds: 100, ...request } });
  }
  await until("the replies", async () => (await tab.replies()).length === requests.length);
  const [missing, ...failures] = (await tab.replies()).sort((a, b) => a.request - b.request);
  const { status, headers } = missing.answer.Ok;
  assert.deepEqual([status, new Map(headers).get("x-rank"), missing.bytes], [404, "3", [110, 111]]);
  [/over the limit/, /timeout/, /Invalid value/].forEach((cause, at) => assert.match(failures[at].answer.Err, cause));
});
