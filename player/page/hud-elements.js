// The element for each kind of node. A game's words only ever become text nodes and attribute values.

/** @import { HudNode, HudReply, Item } from "./hud-types.js" */
/** @import { createMedia } from "./hud-media.js" */

import { cssOf, pictureCss } from "./hud-style.js";

const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, string | undefined>} */
const TAGS = { heading: "h2", text: "p", button: "button", toggle: "button", image: "img", field: "input" };
/** @type {Record<string, string | undefined>} */
const ROLES = { toggle: "switch", progress: "progressbar" };

/**
 * Makes the element of a new node, with its listeners.
 * @param {HudNode} node
 * @param {(reply: HudReply) => void} reply
 * @returns {Item}
 */
export function createItem(node, reply) {
  const { id } = node;
  const [name, kind] = typeof node.kind === "string" ? [node.kind, {}] : [Object.keys(node.kind)[0], node.kind];
  const element = document.createElement(isArea(node) ? "textarea" : (TAGS[name] ?? "div"));
  element.className = `node ${name}`;
  setAttribute(element, "role", ROLES[name]);
  /** @type {Item} */
  const item = { node, kind, style: {}, element, edits: 0 };

  if (name === "text" || name === "heading") {
    element.append("");
  } else if (name === "icon") {
    const svg = element.appendChild(document.createElementNS(SVG, "svg"));
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.setAttribute("aria-hidden", "true");
    svg.append(document.createElementNS(SVG, "path"));
  } else if (element instanceof HTMLImageElement) {
    element.draggable = false;
  } else if (element instanceof HTMLButtonElement) {
    item.control = Object.assign(element, { type: "button" });
    element.onclick = (event) => {
      event.stopPropagation();
      if (element.ariaDisabled !== "true") reply({ press: id });
    };
  } else if (name === "slider") {
    const input = Object.assign(document.createElement("input"), { type: "range" });
    item.control = element.appendChild(input);
    input.oninput = () => reply({ slide: [id, input.valueAsNumber, ++item.edits] });
  } else if (isField(element)) {
    item.control = Object.assign(element, { spellcheck: false, autocomplete: "off", autocapitalize: "off" });
    element.oninput = () => reply({ type: [id, element.value, ++item.edits] });
    element.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing && !isArea(node)) reply({ press: id });
    };
  }
  return item;
}

/**
 * Whether a node has gone from one line to several or back, which takes another element.
 * @param {Item} item
 * @param {HudNode} node
 */
export const needsNewElement = (item, node) => isArea(item.node) !== isArea(node);

/**
 * Brings an element into line with its node.
 * @param {Item} item
 * @param {ReturnType<typeof createMedia>} media
 */
export function updateElement(item, media) {
  const { node, kind, style, element, control } = item;
  const caughtUp = node.edit >= item.edits;
  let css = cssOf(style, media.family);
  setAttribute(control ?? element, "aria-label", node.label || undefined);
  setAttribute(element, "aria-live", style.announce ? "polite" : undefined);
  element.toggleAttribute("data-disabled", node.disabled);

  if (element.firstChild instanceof Text) {
    if (element.firstChild.data !== node.text) element.firstChild.data = node.text;
  } else if (node.kind === "box") {
    setAttribute(element, "role", node.label ? "group" : undefined);
  } else if (kind.layer) {
    element.inert = node.disabled;
  } else if (kind.icon) {
    const path = /** @type {Element} */ (element.querySelector("path"));
    setAttribute(path, "d", node.text);
    setAttribute(path, "fill", kind.icon.filled ? "currentcolor" : "none");
    setAttribute(element, "role", node.label ? "img" : undefined);
    css += pictureCss(style, [1.375, 1.375], "em");
  } else if (kind.image) {
    const picture = media.image(kind.image);
    setAttribute(element, "alt", node.label);
    if (picture?.url) setAttribute(element, "src", picture.url);
    if (picture) css += pictureCss(style, picture.size, "px");
  } else if (kind.toggle !== undefined) {
    element.ariaChecked = String(kind.toggle);
  } else if (kind.progress !== undefined) {
    element.ariaValueNow = String(Math.round(kind.progress * 100));
  } else if (kind.slider && control instanceof HTMLInputElement) {
    const { value, min, max, step } = kind.slider;
    Object.assign(control, { min, max, step: step || "any" }, caughtUp && { value });
  } else if (kind.field && isField(element)) {
    setAttribute(element, "placeholder", node.placeholder || undefined);
    if (caughtUp && element.value !== node.text) element.value = node.text;
    // Left to itself, a field would be twenty letters wide whatever room there is.
    setAttribute(element, isArea(node) ? "cols" : "size", "1");
    if (isArea(node)) setAttribute(element, "rows", String(kind.field.lines));
  }
  element.style.cssText = css;
}

/**
 * Enables or disables every control in an element, as it and its ancestors say.
 * @param {HTMLElement} element
 */
export function updateEnabled(element) {
  for (const control of [element, ...element.querySelectorAll("button, input, textarea")]) {
    const disabled = control.closest("[data-disabled]") !== null;
    // A button stays focusable, so that a player who presses Undo until it runs out keeps their place.
    if (control instanceof HTMLButtonElement) setAttribute(control, "aria-disabled", disabled ? "true" : undefined);
    else if (isField(control)) control.disabled = disabled;
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | undefined} value
 */
export function setAttribute(element, name, value) {
  if (value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** @param {HudNode} node */
const isArea = ({ kind }) => typeof kind !== "string" && (kind.field?.lines ?? 1) > 1;

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
const isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
