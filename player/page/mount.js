// A game in a corner of someone's site.

import { launch } from "./launch.js";

/** @type {typeof import("./root/becalm.d.ts").mount} */
export function mount(element, { params = {}, saves = "", ...options } = {}) {
  if (!element?.append) throw new TypeError(`mount needs an element to fill, not ${element}`);
  /** @param {string} name */
  const dashed = (name) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const named = Object.entries(options).map(([name, value]) => /** @type {const} */ ([dashed(name), value]));
  const given = [...Object.entries(params), ...named].filter(([, value]) => value !== undefined);
  const flags = new Map(given.map(([name, value]) => [name, String(value)]));
  return launch(element, { flags, saves: `@${saves}`, ownsPage: false });
}
