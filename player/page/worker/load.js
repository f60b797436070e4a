// Fetches a variant, and starts its pool.

/** @import { Load } from "../protocol.d.ts" */
/** @import { Bindings } from "./wasm.d.ts" */

const PAGES_A_MIB = 16;

/**
 * Downloads, compiles and instantiates the game, without running its `main`.
 * @param {Load} load
 * @param {(fraction: number) => void} progress
 */
export async function instantiate({ url, built, memory }, progress) {
  progress(0);
  const [bindings, module] = await Promise.all([
    /** @type {Promise<Bindings>} */ (import(`${url}game.js`)),
    compile(`${url}game_bg.wasm`, built.bytes, progress),
  ]);
  const shared = memory === null ? undefined : shareMemory(built.pages, memory * PAGES_A_MIB);
  const { main } = await bindings.default({ module_or_path: module, memory: shared });
  return { bindings, main };
}

/** @type {(url: string, size: number, progress: (fraction: number) => void) => Promise<WebAssembly.Module>} */
async function compile(url, size, progress) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot download ${url}: the server answered ${response.status}.`);
  // The count reads a copy: a browser keeps the machine code only of a response that it fetched itself.
  const count = async (reader = response.clone().body?.getReader()) => {
    for (let read = 0, chunk; (chunk = (await reader?.read())?.value); ) progress((read += chunk.length) / size);
  };
  const streams = response.headers.get("content-type") === "application/wasm";
  const [, module] = await Promise.all([
    count(),
    streams ? WebAssembly.compileStreaming(response) : response.arrayBuffer().then(WebAssembly.compile),
  ]);
  return module;
}

/**
 * A shared memory reserves its maximum at once, so a device that refuses is asked for half.
 * @type {(initial: number, maximum: number) => WebAssembly.Memory}
 */
function shareMemory(initial, maximum) {
  try {
    return new WebAssembly.Memory({ initial, maximum, shared: true });
  } catch (cause) {
    if (maximum >> 1 < initial) throw new Error(`There is not enough memory: ${cause}`, { cause });
    return shareMemory(initial, maximum >> 1);
  }
}

/**
 * Starts `workers` pool workers. Resolves to the reason if they did not start.
 * @param {Bindings} bindings
 * @param {number} workers
 * @param {number} seconds
 * @returns {Promise<string | undefined>}
 */
export function startPool(bindings, workers, seconds) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, seconds * 1000, `the pool's workers did not start within ${seconds} s`);
    bindings
      .initThreadPool(workers)
      .then(
        () => resolve(undefined),
        (error) => resolve(`the pool's workers could not start: ${error}`),
      )
      .finally(() => clearTimeout(timer));
  });
}
