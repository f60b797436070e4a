// One page with a game in it, seen from outside.

import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";

/** Only a failing test waits this long. */
export const PATIENCE_MS = 120_000;

/**
 * Asks again and again, and returns the first truthy answer.
 * @template T
 * @param {string} what What is waited for, for the message if it never comes.
 * @param {() => T | Promise<T>} ask
 */
export async function until(what, ask, patience = PATIENCE_MS, pause = 50) {
  for (const end = Date.now() + patience; Date.now() < end; await sleep(pause)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`waited in vain for ${what}`);
}

export class Tab {
  /** @type {{ type: string, text: string }[]} What the page and its workers have logged or thrown. */
  logs = [];

  /**
   * @param {import("playwright-core").Page} page
   * @param {{ origin: string, requests: string[] }} server
   */
  constructor(page, server) {
    this.page = page;
    this.server = server;
    page.on("console", (message) => this.logs.push({ type: message.type(), text: message.text() }));
    page.on("pageerror", (error) => this.logs.push({ type: "error", text: String(error) }));
  }

  /** Waits for the game to start, also after a reload. Fails with the game's own message. */
  async ready() {
    await this.page.waitForFunction(() => window.becalm, null, { polling: 50 });
    await this.page.evaluate(() => window.becalm.ready);
  }

  /** The warnings and errors so far, but for what the browser says about drawing in software. */
  complaints() {
    const isNoise = (text) => /GPU stall|No available adapters|WebGPU is experimental|loseContext|by Playwright/.test(text);
    return this.logs.filter(({ type, text }) => /warning|error/.test(type) && !isNoise(text)).map(({ text }) => text);
  }

  /** @returns {Promise<import("../../../page/root/becalm.d.ts").Report>} */
  report() {
    return this.page.evaluate(() => window.becalm.report());
  }

  /** Sends the game a message. */
  send(name, data) {
    return this.page.evaluate(([name, data]) => window.becalm.send(name, data), [name, data]);
  }

  /** Sends the game a message, and returns the data of its next one called `reply`. */
  ask(name, data, reply = name) {
    const ask = ([name, data, reply, patience]) =>
      new Promise((resolve, reject) => {
        const stop = window.becalm.on(reply, (answer) => (stop(), resolve(answer)));
        window.becalm.ended.then((error) => reject(error ?? new Error("the game has ended")));
        setTimeout(reject, patience, new Error(`no \`${reply}\` came`));
        window.becalm.send(name, data);
      });
    return this.page.evaluate(ask, [name, data, reply, PATIENCE_MS]);
  }

  /** Gathers the data of the game's messages of this name from now on, in the array that it returns. */
  async collect(name) {
    const heard = [];
    await this.page.exposeFunction(`heard_${name}`, (data) => void heard.push(data));
    await this.page.evaluate((name) => void window.becalm.on(name, window[`heard_${name}`]), name);
    return heard;
  }

  /** Calls a function of the spy in the frame's worker. */
  spy(name, argument) {
    const worker = this.page.workers().findLast((worker) => worker.url().endsWith("/frame.js"));
    return worker.evaluate(([name, argument]) => self.spy[name](argument), [name, argument]);
  }

  /**
   * What the engine asked of the browser, and the frames that it reports, while `wait` ran.
   * @param {() => Promise<unknown>} wait
   * @returns {Promise<Record<"animationFrames" | "timers" | "submits" | "uploads" | "seconds" | "drawn" | "skipped", number>>}
   */
  async during(wait) {
    const read = async () => ({ ...(await this.report()).frames, ...(await this.spy("counts")) });
    const before = await read();
    await wait();
    return Object.fromEntries(Object.entries(await read()).map(([name, count]) => [name, count - before[name]]));
  }

  /** Stops the game's clock for good, moves it on by `seconds` of a 60 Hz display, and says what happened. */
  async advance(seconds) {
    await this.spy("advance", 0);
    return this.during(() => this.spy("advance", seconds));
  }

  /** Waits, on the real clock, until the game has stopped drawing and asking for animation frames. */
  rested() {
    return until("the game to rest", async () => {
      const { animationFrames, drawn } = await this.during(() => sleep(250));
      return animationFrames + drawn === 0 && !(await this.spy("wantsFrame"));
    });
  }

  /**
   * A screenshot. `at` gives the colour at a fraction of its width and height.
   * @param {import("playwright-core").Locator | import("playwright-core").Page} of
   */
  async picture(of = this.page) {
    const { width, height, data } = PNG.sync.read(await of.screenshot());
    const at = (x, y) => [...data.subarray(4 * (Math.floor(y * height) * width + Math.floor(x * width))).subarray(0, 3)];
    const colors = new Set(new Uint32Array(new Uint8Array(data).buffer)).size;
    return { width, height, data, at, colors };
  }

  /** Waits until the page shows a scene and not a flat colour, and returns that picture. */
  scene(of = this.page) {
    return until("a picture", async () => {
      const picture = await this.picture(of);
      return picture.colors > 100 && picture;
    });
  }
}
