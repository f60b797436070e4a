// Plays the test game for a moment, and posts what it found.

import { mount } from "/games/one/becalm.js";

const findings = { browser: navigator.userAgent, isolated: crossOriginIsolated };
const game = mount(document.querySelector("div"), { threads: 2, poolTimeout: 60, params: { scene: "crowd" } });
const ask = (name, data) => new Promise((resolve) => (game.on(name, resolve), game.send(name, data)));

/** How many different pictures the canvas shows in a few seconds. */
async function countPictures() {
  const pictures = new Set();
  for (let look = 0; look < 20; look++) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    const copy = Object.assign(document.createElement("canvas"), { width: 160, height: 90 });
    copy.getContext("2d").drawImage(document.querySelector("canvas"), 0, 0, 160, 90);
    pictures.add(copy.toDataURL());
  }
  return pictures.size;
}

try {
  await game.ready;
  await ask("toil", 5000);
  findings.pictures = await countPictures();
  const { backend, frames } = await game.report();
  Object.assign(findings, { backend, frames, threadsThatRanSystems: await ask("threads") });
  findings.file = await ask("load", "notes/é #1.txt");
  game.send("panic");
  findings.panic = (await game.ended).message;
} catch (error) {
  findings.error = error.message;
}
await fetch("/", { method: "POST", body: JSON.stringify(findings, null, 2) });
