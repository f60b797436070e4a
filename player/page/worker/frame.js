// The frame's worker. It loads the game, is its `becalmHost`, and keeps it on a canvas.

import game from "../game.js";
import { Driver } from "./driver.js";
import { instantiate, startPool } from "./load.js";
import { probe } from "./probe.js";

/** @import { Backend, Command, FromWorker, Load, ToWorker } from "../protocol.d.ts" */
/** @import { Player } from "./wasm.d.ts" */

/** How long to wait before each try at a new device. A driver that is being reset refuses the first. */
const RECOVERY_MS = [0, 250, 1000, 4000, 10_000];

/** @type {(message: FromWorker, transfer?: Transferable[]) => void} */
const post = (message, transfer = []) => postMessage(message, transfer);

/** @type {Host | undefined} */
let host;

addEventListener("message", async (/** @type {MessageEvent<ToWorker>} */ { data: message }) => {
  switch (message.type) {
    case "probe":
      return post({ type: "probed", backend: await probe(message.backends) });
    case "load":
      return load(message).catch((error) => {
        // A trap is reported with the panic that caused it.
        if (error instanceof WebAssembly.RuntimeError) throw error;
        post({ type: "failed", text: error.message });
      });
    case "canvas":
      return host?.attach(message.canvas);
    case "events":
      for (const { json, bytes } of message.events) host?.player.handle(json, bytes);
      return host?.driver.catchUp();
    case "report":
      return host && post({ type: "report", json: host.player.report() });
  }
});

/** @param {Load} how */
async function load(how) {
  const { bindings, main } = await instantiate(how, (fraction) => post({ type: "progress", fraction }));
  bindings.prepare(how.faults, how.threads);
  const reason = how.threads > 1 && (await startPool(bindings, how.threads - 1, how.poolTimeout));
  if (reason) return post({ type: "no_pool", reason });

  const becalmHost = {
    flags: () => JSON.stringify([...how.flags, ["threads", String(how.threads)]]),
    address: () => how.address,
    /** @type {(player: Player, name: string) => void} */
    run(player, name) {
      host = new Host(player, how.backend);
      post({ type: "loaded", name });
    },
    /** @type {(json: string, bytes?: Command["bytes"]) => void} */
    command: (json, bytes) => host?.commands.push({ json, bytes }),
    flush: () => host?.flush(),
    wake: () => host?.driver.wake(),
    bookJobs: () => setTimeout(() => host?.player.runJobs()),
    lost: () => host?.recover(),
    /** @param {string} text */
    fail: (text) => (host?.driver.stop(), post({ type: "failed", text })),
    readFile,
    relay: () => host && relay(host.player),
  };
  Object.assign(globalThis, { becalmHost });
  if (main(0, 0) !== 0 || !host) {
    throw new Error(bindings.take_output().trim() || "The game's `main` returned without calling `App::run`.");
  }
}

class Host {
  /** @type {Command[]} This frame's. */
  commands = [];
  #backend;
  /** @type {WebGL2RenderingContext | null} */
  #context = null;
  /** Tries at a device since the last one was lost, or `null` before the first device. @type {number | null} */
  #tries = null;

  /**
   * @param {Player} player
   * @param {Backend} backend
   */
  constructor(player, backend) {
    this.player = player;
    this.#backend = backend;
    // WebGL loses its context before it says so, and every call in between fails.
    this.driver = new Driver(player, () => !this.#context?.isContextLost());
  }

  /** @param {OffscreenCanvas} canvas */
  async attach(canvas) {
    if (this.#backend === "webgl") {
      // Firefox throws if a transferred canvas is asked for its context twice, so keep the one that wgpu gets.
      const own = canvas.getContext.bind(canvas);
      /** @type {(kind: "webgl2", options?: object) => unknown} */
      const getContext = (kind, options) => (this.#context = own(kind, options));
      Object.assign(canvas, { getContext });
    }
    try {
      await this.player.attach(canvas);
    } catch (text) {
      if (this.#tries !== null && this.#tries < RECOVERY_MS.length) return this.#askForCanvas();
      return post({ type: "failed", text: String(text) });
    }
    canvas.addEventListener("webglcontextlost", () => this.recover());
    this.#tries = 0;
    this.driver.start();
    post({ type: "running" });
  }

  /** A canvas keeps its first context for ever, so a new device comes with a new canvas. */
  recover() {
    if (this.#tries !== 0) return;
    console.warn("becalm: the GPU device was lost; opening another");
    this.driver.stop();
    this.#askForCanvas();
  }

  #askForCanvas() {
    const tries = this.#tries ?? 0;
    this.#tries = tries + 1;
    setTimeout(post, RECOVERY_MS[tries], { type: "lost" });
  }

  flush() {
    const commands = this.commands.splice(0);
    const buffers = commands.flatMap(({ bytes }) => (bytes ? [bytes.buffer] : []));
    post({ type: "commands", commands }, buffers);
  }
}

/**
 * An asset's bytes, or `null` if there is no such file.
 * @param {string} path
 */
async function readFile(path) {
  let name = `assets/${path.split("/").map(encodeURIComponent).join("/")}`;
  if (game.kind === "published") {
    if (!Object.hasOwn(game.assets, path)) return null;
    name = game.assets[path];
  }
  const response = await fetch(new URL(`../../${name}`, import.meta.url));
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

let isRelaying = false;

/**
 * Posts profiled frames to `becalm serve --profile`, one request at a time, so that they arrive in order.
 * @param {Player} player
 */
async function relay(player) {
  if (isRelaying || game.kind !== "served" || !game.profile) return;
  isRelaying = true;
  for (let body; (body = player.takeCapture()); ) {
    // With the server gone, there is nobody to tell.
    await fetch(new URL("../../../profile", import.meta.url), { method: "POST", body }).catch(() => {});
  }
  isRelaying = false;
}
