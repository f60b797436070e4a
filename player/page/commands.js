// Carries out Rust's `HostCommand`s.

import { createAudio } from "./audio.js";
import { createHttp } from "./http.js";
import { createHud } from "./hud.js";
import { createStore } from "./store.js";
import { isFullscreen } from "./surroundings.js";

/** @import { Command, HostEvent } from "./protocol.d.ts" */

/** Long enough for a browser to start saving a file. */
const DOWNLOAD_MS = 60_000;

/**
 * @param {object} game
 * @param {import("./stage.js").Stage} game.stage
 * @param {string} game.name
 * @param {string} game.saves
 * @param {EventTarget} game.messages
 * @param {(event: HostEvent, bytes?: Uint8Array) => void} game.send
 * @param {() => void} game.exit
 * @param {AbortSignal} game.signal
 */
export function createCommands({ stage: { container, surface }, name, saves, messages, send, exit, signal }) {
  /** @type {(service: string) => (reply: unknown, bytes?: Uint8Array) => void} */
  const replyAs = (service) => (reply, bytes) => send({ [service]: reply }, bytes);
  const hud = createHud(container, replyAs("hud"));
  const audio = createAudio(container, replyAs("audio"));
  const http = createHttp(replyAs("http"));
  const store = createStore(name + saves, replyAs("save"));
  signal.addEventListener("abort", () => [hud, audio, http, store].forEach((service) => service.destroy()));

  /** @type {(command: string, attempt: () => Promise<unknown>) => Promise<void>} */
  const ask = async (command, attempt) => {
    try {
      await attempt();
    } catch (error) {
      send({ refused: { command, reason: String(error) } });
    }
  };

  /** @type {Record<string, (value: any, bytes?: Command["bytes"]) => void>} */
  const handlers = {
    hud: hud.apply,
    audio: audio.apply,
    http: http.apply,
    save: store.apply,
    exit,
    copy: (text) => ask("copy", () => navigator.clipboard.writeText(text)),
    paste: () => ask("paste", async () => send({ pasted: await navigator.clipboard.readText() })),
    fullscreen(wanted) {
      if (wanted === isFullscreen(container)) return;
      ask("fullscreen", () => {
        if (!document.fullscreenEnabled) throw new Error("this browser or frame does not offer fullscreen");
        return wanted ? container.requestFullscreen() : document.exitFullscreen();
      });
    },
    cursor: (cursor) => (surface.style.cursor = cursor),
    message: ({ name, json }) => messages.dispatchEvent(new CustomEvent(name, { detail: JSON.parse(json) })),
    save_capture(_, bytes) {
      const href = URL.createObjectURL(new Blob(bytes && [bytes]));
      Object.assign(document.createElement("a"), { href, download: `${name}.puffin` }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    },
  };

  return {
    openSaves: () => store.open(),
    /** @param {Command} command */
    apply({ json, bytes }) {
      const command = JSON.parse(json);
      const [[kind, value]] = typeof command === "string" ? [[command]] : Object.entries(command);
      if (!signal.aborted) handlers[kind](value, bytes);
    },
  };
}
