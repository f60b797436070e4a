// Finds a back end that works here. A browser may offer a worker less than it offers the page.

/** @import { Backend } from "../protocol.d.ts" */

/** @type {Record<Backend, () => Promise<unknown>>} */
const PROBES = {
  webgpu: async () => /** @type {any} */ (navigator).gpu?.requestAdapter(),
  async webgl() {
    const context = new OffscreenCanvas(1, 1).getContext("webgl2");
    // A page may hold only a few.
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    return context;
  },
};

/**
 * The first of `backends` that works.
 * @param {Backend[]} backends
 */
export async function probe(backends) {
  for (const backend of backends) {
    if (await PROBES[backend]().catch(() => null)) return backend;
  }
  return null;
}
