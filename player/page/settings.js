// Chooses how a game runs on this device, from its flags.

import game from "./game.js";

/** @import { Backend, Variant } from "./protocol.d.ts" */

/** More workers than this cost start-up time and memory, and rarely have work. */
const MOST_THREADS = 16;
const CAN_SHARE = crossOriginIsolated && typeof SharedArrayBuffer !== "undefined";

/**
 * Takes the flags that the page itself acts on out of `flags`. One that does not fit is an error.
 * @param {Map<string, string>} flags
 */
export function takeSettings(flags) {
  /** @param {string} name */
  const take = (name) => {
    const value = flags.get(name);
    flags.delete(name);
    return value;
  };
  /** @type {(name: string, most: number) => number | undefined} */
  const count = (name, most) => {
    const value = take(name);
    if (value === undefined) return undefined;
    if (/^\s*\d+\s*$/.test(value) && +value >= 1 && +value <= most) return +value;
    throw new Error(`\`${value}\` does not fit \`${name}\`: expected a whole number from 1 to ${most}`);
  };

  const backend = take("backend");
  if (backend !== undefined && backend !== "webgpu" && backend !== "webgl") {
    throw new Error(`\`${backend}\` does not fit \`backend\`: expected \`webgpu\` or \`webgl\``);
  }
  // An iPad calls itself a Mac. Either may kill a page that so much as reserves more.
  const isIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;
  return {
    backends: /** @type {Backend[]} */ (backend ? [backend] : ["webgpu", "webgl"]),
    threads: count("threads", 256) ?? Math.min(navigator.hardwareConcurrency || 1, MOST_THREADS),
    memory: count("memory", 4096) ?? (isIos ? 256 : 2048),
    poolTimeout: count("pool-timeout", 3600) ?? 10,
  };
}

/**
 * The variant to fetch, or `undefined` if none that was built can run here.
 * @param {Backend} backend
 * @param {number} threads
 */
export function chooseVariant(backend, threads) {
  /** @type {Variant[]} */
  const usable = CAN_SHARE ? [`${backend}-threads`, backend] : [backend];
  if (threads === 1) usable.reverse();
  return usable.find((variant) => game.kind === "served" || game.variants[variant]);
}

/** Why a game that wanted threads has none. */
export function whyOneThread() {
  if (CAN_SHARE) return "it was built without a threaded variant for this browser";
  if (crossOriginIsolated) return "this browser has no shared memory";
  if (!isSecureContext) return "the page is not cross-origin isolated, which needs HTTPS or localhost";
  return (
    "the page is not cross-origin isolated; serve it with `Cross-Origin-Opener-Policy: same-origin` " +
    "and `Cross-Origin-Embedder-Policy: require-corp`"
  );
}
