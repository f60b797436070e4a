// One game, from an empty element to its end.
//
//   probe ─▶ fetch one variant ─▶ start the pool ─▶ main() ─▶ canvas and saves ─▶ frames
//
// The page's thread keeps only input, the HUD and sound. All else is in the frame's worker.

import { createCommands } from "./commands.js";
import { Curtain } from "./curtain.js";
import game from "./game.js";
import { listenToKeys } from "./keys.js";
import { Link } from "./link.js";
import { listenToPointers } from "./pointers.js";
import { chooseVariant, takeSettings, whyOneThread } from "./settings.js";
import { Stage } from "./stage.js";
import { followSurroundings } from "./surroundings.js";

/** @import { Backend, Delivery, FromWorker, HostEvent, Load } from "./protocol.d.ts" */
/** @import { Game, Report } from "./root/becalm.d.ts" */

/**
 * @typedef {object} Launch
 * @property {Map<string, string>} flags
 * @property {string} saves What follows the game's name in the keys of its saves.
 * @property {boolean} ownsPage Whether the page's keys, wheel and title are the game's.
 */

/**
 * @param {HTMLElement} element
 * @param {Launch} how
 * @returns {Game}
 */
export function launch(element, how) {
  const session = new Session(element, how);
  return {
    send: (name, data = null) => session.send({ message: { name, json: JSON.stringify(data) } }),
    on(name, listener) {
      const relay = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
      session.messages.addEventListener(name, relay, { signal: session.signal });
      return () => session.messages.removeEventListener(name, relay);
    },
    pause: (paused = true) => session.pause(paused),
    destroy: () => session.destroy(),
    report: () => session.report(),
    ready: session.ready.promise,
    ended: session.ended.promise,
  };
}

/** @template T */
class Deferred {
  /** @type {(value: T) => void} */
  resolve = () => {};
  /** @type {(error: Error) => void} */
  reject = () => {};
  /** @type {Promise<T>} */
  promise = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
}

class Session {
  messages = new EventTarget();
  /** @type {Deferred<void>} */
  ready = new Deferred();
  /** @type {Deferred<Error | null>} */
  ended = new Deferred();

  /** Ends the game. */
  #running = new AbortController();
  signal = this.#running.signal;
  /** Ends what outlasts a failed game: its message, and the wait for a rebuild. */
  #mounted = new AbortController();

  #how;
  #stage;
  #curtain;
  #surroundings;
  /** @type {Link | undefined} */
  #link;
  /** @type {ReturnType<typeof takeSettings> | undefined} */
  #settings;
  /** @type {Omit<Load, "faults"> | undefined} */
  #load;
  /** @type {ReturnType<typeof createCommands> | undefined} */
  #commands;
  /** @type {Delivery[]} Events that the worker has not been sent. */
  #waiting = [];
  /** @type {Deferred<Report>[]} */
  #reports = [];
  /** Seconds that the page's thread has spent on this game. */
  #busy = 0;

  /**
   * @param {HTMLElement} element
   * @param {Launch} how
   */
  constructor(element, how) {
    this.#how = how;
    this.#stage = new Stage(element, how.ownsPage);
    this.#curtain = new Curtain(this.#stage.container);
    this.#surroundings = followSurroundings(this.#stage.container, this.send, this.signal);
    // A failure is already on the curtain and in the console, whether or not anyone waits here.
    this.ready.promise.catch(() => {});
    this.#start().catch(this.#fail);
  }

  /** @type {(event: HostEvent, bytes?: Uint8Array) => void} */
  send = (event, bytes) => {
    if (this.signal.aborted) return;
    // Events of one moment travel together, so that one frame sees them all.
    if (this.#waiting.push({ json: JSON.stringify(event), bytes }) === 1) queueMicrotask(this.#flush);
  };

  #flush = () => {
    if (!this.#commands || this.#waiting.length === 0) return;
    this.#link?.post({ type: "events", events: this.#waiting.splice(0) });
  };

  /** @param {boolean} paused */
  pause(paused) {
    this.#surroundings.pause(paused);
  }

  async report() {
    await this.ready.promise;
    this.signal.throwIfAborted();
    /** @type {Deferred<Report>} */
    const report = new Deferred();
    this.#reports.push(report);
    this.#flush();
    this.#link?.post({ type: "report" });
    return report.promise;
  }

  destroy() {
    this.#end(null);
    this.#mounted.abort();
    this.#stage.container.remove();
  }

  async #start() {
    // React's StrictMode destroys its first mount at once: that one starts no worker.
    await Promise.resolve();
    this.signal.throwIfAborted();
    this.#settings = takeSettings(this.#how.flags);
    const { backends, threads } = this.#settings;
    const built = backends.filter((backend) => chooseVariant(backend, threads));
    if (built.length === 0) {
      const why = crossOriginIsolated ? "" : `, as ${whyOneThread()}`;
      throw new Error(`This game was built without a variant that can run here${why}.`);
    }
    if (typeof OffscreenCanvas === "undefined") throw new Error(NO_BACKEND);
    this.#connect().post({ type: "probe", backends: built });
  }

  #connect() {
    this.#link?.close();
    this.#link = new Link((message) => this.#receive(message).catch(this.#fail), this.signal);
    return this.#link;
  }

  /** @param {FromWorker} message */
  async #receive(message) {
    switch (message.type) {
      case "probed":
        if (!message.backend) throw new Error(NO_BACKEND);
        return this.#fetch(message.backend);
      case "progress":
        return this.#curtain.wait("Loading", message.fraction);
      case "no_pool":
        return this.#restartOnOneThread(message.reason);
      case "loaded":
        return this.#open(message.name);
      case "running":
        this.#curtain.lift();
        return this.ready.resolve();
      case "lost":
        return this.#handOverCanvas();
      case "commands":
        return this.#timed(() => message.commands.forEach((command) => this.#commands?.apply(command)));
      case "report":
        return this.#reports.shift()?.resolve(JSON.parse(message.json));
      case "failed":
        throw new Error(message.text);
    }
  }

  /** @param {Backend} backend */
  async #fetch(backend) {
    const settings = /** @type {ReturnType<typeof takeSettings>} */ (this.#settings);
    const variant = chooseVariant(backend, settings.threads) ?? backend;
    const shares = variant !== backend;
    if (!shares && settings.threads > 1) warnOfOneThread(whyOneThread());

    let built, folder;
    if (game.kind === "served") {
      const { followServer } = await import("./live/follow.js");
      built = await followServer(variant, this.#stage.container, this.send, this.#mounted.signal);
      folder = `../built/${built.folder}/`;
      if (game.profile) this.#how.flags.set("profile", "");
    } else {
      built = /** @type {import("./protocol.d.ts").Built} */ (game.variants[variant]);
      folder = `../${built.folder}/`;
    }
    this.#load = {
      type: "load",
      url: new URL(folder, import.meta.url).href,
      built,
      backend,
      memory: shares ? settings.memory : null,
      threads: shares ? settings.threads : 1,
      poolTimeout: settings.poolTimeout,
      flags: [...this.#how.flags],
      address: this.#how.ownsPage ? location.href.split("#")[0] : undefined,
    };
    this.#link?.post({ ...this.#load, faults: this.#link.faults });
  }

  /**
   * Workers that come late would still join the pool, so the instance that waited for them is dropped.
   * @param {string} reason
   */
  #restartOnOneThread(reason) {
    warnOfOneThread(reason);
    const link = this.#connect();
    if (this.#load) link.post({ ...this.#load, threads: 1, faults: link.faults });
  }

  /** @param {string} name */
  async #open(name) {
    const { ownsPage, saves } = this.#how;
    const { container, surface } = this.#stage;
    if (ownsPage) document.title = name;
    const { messages, send, signal } = this;
    const commands = createCommands({ stage: this.#stage, name, saves, messages, send, signal, exit: this.#exit });
    send({ save: await commands.openSaves() });
    signal.throwIfAborted();

    /** @type {import("./pointers.js").Listen} */
    const listen = (target, type, listener) => {
      const timed = (/** @type {any} */ event) => this.#timed(() => listener(event));
      target.addEventListener(type, timed, { signal, passive: false });
    };
    const input = (/** @type {HostEvent} */ event) => send({ input: event });
    listenToPointers(surface, container, ownsPage, listen, input);
    listenToKeys(ownsPage ? window : container, listen, input, (text) => send({ pasted: text }));

    this.#surroundings.measure();
    this.#commands = commands;
    this.#flush();
    this.#handOverCanvas();
  }

  #handOverCanvas() {
    const canvas = this.#stage.newCanvas();
    this.#link?.post({ type: "canvas", canvas }, [canvas]);
  }

  /** @param {() => void} work */
  #timed(work) {
    const start = performance.now();
    work();
    this.#busy += (performance.now() - start) / 1000;
    this.send({ page_busy: this.#busy });
  }

  #exit = () => {
    this.#end(null);
    this.#curtain.tell("The game has ended", "");
  };

  #fail = (/** @type {Error} */ error) => {
    if (this.signal.aborted) return;
    console.error(`becalm: ${error.message}`);
    this.#end(error);
    this.#curtain.tell(this.#commands ? "The game has stopped" : "The game cannot start", error.message);
  };

  /** @param {Error | null} error */
  #end(error) {
    const reason = error ?? new Error("the game has ended");
    this.#running.abort(reason);
    for (const waiter of [this.ready, ...this.#reports.splice(0)]) waiter.reject(reason);
    this.ended.resolve(error);
  }
}

const NO_BACKEND =
  "It needs WebGPU or WebGL2, and this browser offers neither to a worker. " +
  "Update the browser, or turn on its hardware acceleration.";

/** @param {string} reason */
function warnOfOneThread(reason) {
  console.warn(`becalm: running on one thread, as ${reason}`);
}
