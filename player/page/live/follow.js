// The page's side of `becalm serve`: waits for a build, shows its errors, and reloads for the next.

import { Curtain } from "../curtain.js";

/** @import { Built, HostEvent, Variant } from "../protocol.d.ts" */

/**
 * @typedef {object} News
 * @property {number} version
 * @property {{ state: "building" | "failed", text: string } | { state: "ready", built: Built }} build
 * @property {string[]} changed Assets.
 */

const RETRY_MS = 1000;

/**
 * Resolves to the first build of `variant`, and follows the server from then on.
 * @param {Variant} variant
 * @param {HTMLElement} container
 * @param {(event: HostEvent) => void} send
 * @param {AbortSignal} signal
 * @returns {Promise<Built>}
 */
export async function followServer(variant, container, send, signal) {
  const curtain = new Curtain(container);
  const stream = news(variant, signal);

  /** @param {boolean} isPlaying */
  const nextBuild = async (isPlaying) => {
    for (;;) {
      const { build, changed } = (await stream.next()).value;
      for (const path of changed) send({ file_changed: path });
      if (build.state === "ready") {
        curtain.lift();
        return build.built;
      }
      if (build.state === "failed") curtain.tell("The build failed", build.text);
      else if (!isPlaying) curtain.wait("Building", build.text);
      else curtain.lift();
    }
  };

  const first = await nextBuild(false);
  (async () => {
    while ((await nextBuild(true)).folder === first.folder);
    location.reload();
  })().catch((error) => {
    if (!signal.aborted) throw error;
  });
  return first;
}

/**
 * The server's answers, each when it has something new to say.
 * @param {Variant} variant
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<News, never>}
 */
async function* news(variant, signal) {
  const url = new URL(`../../../live?variant=${variant}`, import.meta.url);
  for (;;) {
    /** @type {News | undefined} */
    const answer = await fetch(url, { signal }).then((response) => response.json()).catch(() => {});
    signal.throwIfAborted();
    if (!answer) {
      // The server has stopped, and may be started again.
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    url.searchParams.set("seen", String(answer.version));
    yield answer;
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true, signal }));
    }
  }
}
