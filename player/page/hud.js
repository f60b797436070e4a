// The HUD as DOM, in a shadow tree over the canvas, patched in place.

/** @import { HudCommand, HudNode, HudReply, Item } from "./hud-types.js" */

import { createItem, needsNewElement, setAttribute, updateElement, updateEnabled } from "./hud-elements.js";
import { createFocus } from "./hud-focus.js";
import { createMedia } from "./hud-media.js";
import { prepareExit, retarget } from "./hud-motion.js";

const ROOT = 0;

/**
 * @param {HTMLElement} container Positioned, and as large as the canvas.
 * @param {(reply: HudReply) => void} reply
 */
export function createHud(container, reply) {
  const host = container.appendChild(document.createElement("div"));
  host.style.cssText = "position:absolute;inset:0;visibility:hidden";
  const shadow = host.attachShadow({ mode: "open" });
  const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet" });
  sheet.href = new URL("./hud.css", import.meta.url).href;
  sheet.crossOrigin = "anonymous";
  shadow.append(sheet);

  /** @type {Map<number, Item>} */
  const items = new Map();
  /** The elements of nodes that are still described. @type {WeakSet<Node>} */
  const live = new WeakSet();
  /** Where each measured node was last said to lie. @type {Map<Item, string>} */
  const measured = new Map();
  /** What arrives before the style sheet does. @type {(() => void)[] | undefined} */
  let early = [];
  const keepFocus = createFocus(container, host, shadow);
  const resizes = new ResizeObserver(reportPlaces);
  resizes.observe(host);
  const media = createMedia((id) => {
    for (const item of items.values()) if (item.kind.image === id) updateElement(item, media);
    reportPlaces();
  });

  sheet.onload = () => {
    host.style.visibility = "";
    const steps = early;
    early = undefined;
    steps?.forEach((step) => step());
  };
  sheet.onerror = () => console.error(`The HUD cannot be shown, because ${sheet.href} did not load.`);

  /** @param {{ set: HudNode[], remove: number[] }} patch */
  function patch({ set, remove }) {
    const restoreFocus = keepFocus();
    const replaced = set.filter((node) => items.has(node.id) && needsNewElement(item(node.id), node));
    forget([...remove, ...replaced.map(({ id }) => id)]);

    /** @type {HTMLElement | undefined} */
    let asking;
    /** @type {HTMLElement[]} */
    const toEnable = [];
    for (const node of set) {
      const old = items.get(node.id);
      const oldStyle = old?.style;
      const current = old ?? createItem(node, reply);
      if (old ? old.node.disabled !== node.disabled : current.control) toEnable.push(current.element);
      current.node = node;
      current.kind = typeof node.kind === "string" ? {} : node.kind;
      current.style = Object.assign({}, ...node.style);
      items.set(node.id, current);
      live.add(current.element);
      updateElement(current, media);
      retarget(current, oldStyle);
      if (current.style.focus && !oldStyle?.focus) asking = current.control;
      if (!node.measured) measured.delete(current);
      else if (!measured.has(current)) measured.set(current, "");
      if (node.id === ROOT && !old) shadow.appendChild(current.element).classList.add("root");
    }
    set.forEach(arrangeChildren);
    if (replaced.length > 0) items.forEach(({ node }) => arrangeChildren(node));
    toEnable.forEach(updateEnabled);
    restoreFocus(markDialogs(), asking);
    reportPlaces();
  }

  /** @param {number} id */
  function item(id) {
    const found = items.get(id);
    if (!found) throw new Error(`The HUD has no node ${id}.`);
    return found;
  }

  /** @param {number[]} ids Each after its parent. */
  function forget(ids) {
    const gone = ids.map(item);
    gone.forEach(({ element }) => live.delete(element));
    const tops = gone.filter(({ element }) => element.parentNode && live.has(element.parentNode));
    // Every place is read before anything moves.
    const exits = tops.map((top) => prepareExit(top, top.kind.layer && items.get(top.node.children[0])));
    exits.forEach((exit) => exit());
    gone.forEach((it) => measured.delete(it));
    ids.forEach((id) => items.delete(id));
  }

  /**
   * Moves only the elements that are out of order, as a move loses an element's focus and scrolling.
   * @param {HudNode} node
   */
  function arrangeChildren({ id, children }) {
    const parent = item(id).element;
    let next = parent.firstChild;
    for (const child of children) {
      const { element } = item(child);
      while (next && !live.has(next)) next = next.nextSibling;
      if (next === element) next = element.nextSibling;
      else parent.insertBefore(element, next);
    }
  }

  /** Tells screen readers which layers are dialogs, and returns the topmost. */
  function markDialogs() {
    let topmost;
    for (const { element, kind, node } of item(ROOT).node.children.map(item)) {
      const modal = kind.layer?.modal;
      setAttribute(element, "role", modal ? "dialog" : undefined);
      setAttribute(element, "tabindex", modal ? "-1" : undefined);
      setAttribute(element, "aria-label", modal ? item(node.children[0]).node.label : undefined);
      if (modal) topmost = element;
    }
    return topmost;
  }

  function reportPlaces() {
    for (const [it, said] of measured) {
      const rect = placeOf(it.element);
      measured.set(it, JSON.stringify(rect));
      if (measured.get(it) !== said) reply({ placed: [it.node.id, rect] });
    }
  }

  /**
   * Offsets, unlike client rectangles, leave motion and scrolling aside.
   * @param {HTMLElement} element
   */
  function placeOf(element) {
    let [x, y] = [0, 0];
    for (let at = element; at.parentElement; at = at.parentElement) {
      x += at.offsetLeft + at.parentElement.clientLeft;
      y += at.offsetTop + at.parentElement.clientTop;
    }
    return { min: [x, y], max: [x + element.offsetWidth, y + element.offsetHeight] };
  }

  /**
   * @param {HudCommand} command
   * @param {Uint8Array<ArrayBuffer>} [bytes]
   */
  function apply(command, bytes) {
    if (early) early.push(() => apply(command, bytes));
    else if (command.patch) patch(command.patch);
    else if (command.image && bytes) void media.addImage(command.image, bytes);
    else if (command.font && bytes) void media.addFont(command.font, bytes);
    else if (command.release) media.release(command.release);
  }

  return {
    apply,
    destroy() {
      sheet.onload = sheet.onerror = null;
      resizes.disconnect();
      measured.clear();
      media.destroy();
      host.remove();
    },
  };
}
