// The page's HUD and service modules on their own, with no game, and a spy on Web Audio.

import { join } from "node:path";

import { open, root } from "./rig/index.js";

export const HOSTILE = `<b>x</b><img src=x onerror="ran=1">"'&lt;`;

const PAGE = `<!doctype html><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width, viewport-fit=cover">
<body style="margin:0"><div id="game" tabindex="0" style="position:relative;height:100vh;background:#000"></div>`;

/**
 * Opens a page with `window.service` made from one module, whose replies gather in `window.replies`.
 * @param {"Hud" | "Audio" | "Http" | "Store"} name
 */
export async function openModule(t, name, { answer, ...visit } = {}) {
  const servePage = (request, response) =>
    request.url === "/" ? response.setHeader("Content-Type", "text/html").end(PAGE) : answer?.(request, response);
  const tab = await open(t, { ...visit, site: join(root, "player/page"), url: "/", wait: false, answer: servePage });
  await tab.page.evaluate(async (name) => {
    window.create = (await import(`/games/one/${name.toLowerCase()}.js`))[`create${name}`];
    window.replies = [];
    const first = { Hud: [window.game], Audio: [window.game], Http: [], Store: ["one"] }[name];
    const reply = (value, bytes) => window.replies.push(bytes ? { ...value, bytes: [...bytes] } : value);
    window.service = window.create(...first, reply);
  }, name);
  const apply = ([command, bytes]) => void window.service.apply(command, bytes && new Uint8Array(bytes));
  return Object.assign(tab, {
    apply: (command, bytes) => tab.page.evaluate(apply, [command, bytes]),
    replies: () => tab.page.evaluate(() => window.replies),
  });
}

/**
 * Runs in the page. `window.audio` then tells what was played.
 *
 * Whatever a test evaluates counts as a gesture, so Chromium never refuses by itself. After `block` it does as
 * Safari does: a context starts only from within a trusted event.
 */
export function watchAudio() {
  const contexts = [];
  const started = [];
  let [blocked, ended] = [false, 0];
  const isRefused = () => blocked && !(window.event instanceof UIEvent && window.event.isTrusted);
  window.audio = {
    block: () => (blocked = true),
    summary: () => ({ states: contexts.map(({ state }) => state), started }),
  };
  window.AudioContext = class extends AudioContext {
    #held = isRefused();
    constructor() {
      super();
      contexts.push(this);
      if (this.#held) super.suspend();
    }
    get state() {
      return this.#held ? "suspended" : super.state;
    }
    resume() {
      if (isRefused()) return new Promise(() => {});
      this.#held = false;
      return super.resume();
    }
    suspend() {
      window.audio.silence = performance.now() - ended;
      return super.suspend();
    }
  };
  window.AudioBufferSourceNode = class extends AudioBufferSourceNode {
    constructor(...settings) {
      super(...settings);
      this.addEventListener("ended", () => (ended = performance.now()));
    }
    start() {
      started.push(this.loop ? "loop" : "once");
      window.audio.samples = [...this.buffer.getChannelData(this.buffer.numberOfChannels - 1).slice(0, 2)];
      super.start();
    }
  };
}
