// The system's Chromium, drawing in software. CHROMIUM names another.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

import { staticServer } from "./server.js";
import { PATIENCE_MS, Tab } from "./tab.js";
import { GAME } from "./tool.js";

const WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"];
/** Chromium's flags, by the best that the browser then offers. */
export const GPUS = {
  webgpu: [...WEBGL, ...WEBGPU, "--use-webgpu-adapter=swiftshader"],
  webgl: WEBGL,
  none: ["--disable-gpu", "--disable-software-rasterizer", "--disable-3d-apis"],
};

const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
const places = ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath);
export const executablePath =
  process.env.CHROMIUM ?? [...places, "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"].find(existsSync);

/** @type {Map<string, Promise<import("playwright-core").Browser>>} */
const browsers = new Map();

/** @param {keyof typeof GPUS} gpu */
export function browser(gpu = "webgpu") {
  if (!browsers.has(gpu)) browsers.set(gpu, chromium.launch({ executablePath, args: GPUS[gpu] }));
  return browsers.get(gpu);
}

export async function closeBrowsers() {
  for (const launched of browsers.values()) await (await launched).close();
  browsers.clear();
}

let closesAtEnd = false;

/**
 * A test that is skipped where there is no browser, and fails instead under CI.
 * @param {string} name
 * @param {(t: import("node:test").TestContext) => Promise<void>} body
 */
export function browserTest(name, body) {
  if (!closesAtEnd) after(closeBrowsers);
  closesAtEnd = true;
  test(name, (t) => {
    if (executablePath) return body(t);
    if (process.env.CI) throw new Error("there is no Chromium on the PATH, and CI may skip nothing");
    return t.skip("there is no Chromium on the PATH");
  });
}

/**
 * @typedef {object} Visit
 * @property {string} [site] The folder to serve, under a sub-path. By default, the test game's.
 * @property {Record<string, string>} [folders] More to serve.
 * @property {string} [url] What to open in place of the site's own page: a path on its server, or a whole URL.
 * @property {Record<string, string | number>} [flags] For the hash.
 * @property {keyof typeof GPUS} [gpu]
 * @property {boolean} [isolated]
 * @property {boolean} [spy]
 * @property {import("./server.js").Hosting["answer"]} [answer]
 * @property {import("playwright-core").BrowserContextOptions} [context]
 * @property {() => void} [init] Runs in the page before its own scripts.
 * @property {boolean} [wait] Whether to wait for the game to start. By default it does.
 */

/**
 * Opens a game in a tab with its own storage, until the test ends. Unless the flags differ, it has two threads.
 * @param {Pick<import("node:test").TestContext, "after">} t
 * @param {Visit} visit
 */
export async function open(t, { site = GAME.site, url = "/games/one/", wait = true, ...visit } = {}) {
  const server = await staticServer(t, { ...visit, folders: { "/games/one/": site, ...visit.folders } });
  const settings = { viewport: { width: 160, height: 120 }, serviceWorkers: "block", ...visit.context };
  const context = await (await browser(visit.gpu)).newContext(settings);
  t.after(() => context.close());
  context.setDefaultTimeout(PATIENCE_MS);
  const tab = new Tab(await context.newPage(), server);
  if (visit.init) await tab.page.addInitScript(visit.init);
  const flags = new URLSearchParams({ threads: 2, "pool-timeout": PATIENCE_MS / 1000, ...visit.flags });
  await tab.page.goto(new URL(`${url}#${flags}`, server.origin).href);
  if (wait) await tab.ready();
  return tab;
}

/**
 * For each thread of each page's renderer: its name, its time on a core, and how often it was put on one. Linux only.
 * @param {Tab} tab
 * @returns {Promise<Map<string, { name: string, ns: number, runs: number }>>}
 */
export async function threadTimes(tab) {
  const session = await tab.page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const threads = new Map();
  // A process or thread may end while it is being read.
  const unlessEnded = (read) => {
    try {
      read();
    } catch (error) {
      if (error.code !== "ENOENT" && error.code !== "ESRCH") throw error;
    }
  };
  const readThread = (folder) => {
    const [ns, , runs] = readFileSync(`${folder}/schedstat`, "utf8").split(" ").map(Number);
    threads.set(folder, { name: readFileSync(`${folder}/comm`, "utf8").trim(), ns, runs });
  };
  for (const { id } of processInfo.filter(({ type }) => type === "renderer")) {
    const tasks = `/proc/${id}/task`;
    unlessEnded(() => {
      // Chromium draws parts of its own window in a renderer too, which is busy for minutes after it opens.
      if (readFileSync(`/proc/${id}/cmdline`, "utf8").includes("--top-chrome-webui")) return;
      readdirSync(tasks).forEach((task) => unlessEnded(() => readThread(`${tasks}/${task}`)));
    });
  }
  return threads;
}
