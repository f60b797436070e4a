// The keyboard, and what is pasted with it.

/** @import { HostEvent } from "./protocol.d.ts" */

/** Keys with which a browser scrolls or searches. */
const SCROLLS = /^(Arrow.*|Page.*|Home|End|Space|Backspace|Slash|Quote)$/;

/**
 * @param {EventTarget} target The window, or the container that must have the focus.
 * @param {import("./pointers.js").Listen} listen
 * @param {(event: HostEvent) => void} input
 * @param {(text: string) => void} paste
 */
export function listenToKeys(target, listen, input, paste) {
  /** @type {Set<string>} Keys pressed with Command, whose release macOS never reports. */
  const chorded = new Set();

  listen(target, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (SCROLLS.test(event.code) && !isShortcut && !event.altKey && !isOnControl(event)) event.preventDefault();
    if (event.metaKey && event.key !== "Meta") chorded.add(event.code);
    input({ key_down: event.code });
    if ([...event.key].length === 1) input(isShortcut ? { shortcut: event.key } : { text: event.key });
  });
  listen(target, "keyup", (/** @type {KeyboardEvent} */ event) => {
    chorded.delete(event.code);
    input({ key_up: event.code });
    if (event.key !== "Meta") return;
    for (const code of chorded) input({ key_up: code });
    chorded.clear();
  });
  listen(target, target === window ? "blur" : "focusout", (/** @type {FocusEvent} */ { relatedTarget }) => {
    const staysInside = target instanceof Node && relatedTarget instanceof Node && target.contains(relatedTarget);
    if (!staysInside) input("focus_lost");
  });
  listen(target, "paste", (/** @type {ClipboardEvent} */ event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (text) paste(text);
  });
}

/** Whether a control of the HUD has the focus, and may have its own use for the key. */
function isOnControl(/** @type {Event} */ event) {
  const [first] = event.composedPath();
  return first instanceof Element && first.matches("button, input, textarea, select");
}
