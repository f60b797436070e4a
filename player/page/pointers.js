// Mice, fingers, pens and the wheel.

/** @import { HostEvent } from "./protocol.d.ts" */
/** @typedef {(target: EventTarget, type: string, listener: (event: any) => void) => void} Listen */

/** By their bits in `PointerEvent.buttons`. */
const BUTTONS = ["left", "right", "middle", "back", "forward"];
const LINE_PIXELS = 16;

/**
 * @param {HTMLElement} surface
 * @param {HTMLElement} container What takes the keyboard when the surface is pressed.
 * @param {boolean} ownsPage
 * @param {Listen} listen
 * @param {(event: HostEvent) => void} input
 */
export function listenToPointers(surface, container, ownsPage, listen, input) {
  /** @type {Map<number, number>} The buttons of each pointer whose press began here. */
  const pressed = new Map();

  /** @type {(event: PointerEvent, action: unknown, samples?: PointerEvent[]) => void} */
  const report = (event, action, samples = [event]) => {
    // The site may have scaled the game with a transform.
    const box = surface.getBoundingClientRect();
    const scale = box.width > 0 ? surface.offsetWidth / box.width : 1;
    const kind = event.pointerType === "touch" || event.pointerType === "pen" ? event.pointerType : "mouse";
    for (const { clientX, clientY } of samples) {
      const position = [(clientX - box.left) * scale, (clientY - box.top) * scale];
      input({ pointer: { id: event.pointerId, kind, action, position } });
    }
  };

  /** A second button makes no `pointerdown`, so every event is compared with the last. */
  const reportButtons = (/** @type {PointerEvent} */ event) => {
    const before = pressed.get(event.pointerId);
    if (before === undefined) return;
    BUTTONS.forEach((button, index) => {
      const bit = 1 << index;
      if ((before ^ event.buttons) & bit) report(event, event.buttons & bit ? { down: button } : { up: button });
    });
    if (event.buttons) pressed.set(event.pointerId, event.buttons);
    else pressed.delete(event.pointerId);
  };

  listen(surface, "pointerdown", (/** @type {PointerEvent} */ event) => {
    container.focus({ preventScroll: true });
    // A script's own event has no pointer to capture.
    if (event.isTrusted) surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, 0);
    reportButtons(event);
  });
  listen(surface, "pointermove", (/** @type {PointerEvent} */ event) => {
    // Only a secure page has the moves that fell between two events.
    const moves = event.getCoalescedEvents?.() ?? [];
    report(event, "move", moves.length > 0 ? moves : [event]);
    reportButtons(event);
  });
  listen(surface, "pointerup", reportButtons);
  listen(surface, "pointercancel", (/** @type {PointerEvent} */ event) => {
    if (pressed.delete(event.pointerId)) report(event, "cancel");
  });
  listen(surface, "pointerleave", (/** @type {PointerEvent} */ event) => {
    if (event.pointerType !== "touch" && !pressed.has(event.pointerId)) report(event, "leave");
  });

  listen(surface, "wheel", (/** @type {WheelEvent} */ event) => {
    // Someone who scrolls past a mounted game must not be caught by it.
    if (!ownsPage && !container.matches(":focus-within")) return;
    event.preventDefault();
    const unit = [1, LINE_PIXELS, surface.offsetHeight][event.deltaMode] ?? 1;
    // Browsers report a trackpad's pinch as a wheel with Control held.
    if (event.ctrlKey) input({ magnify: Math.exp((-event.deltaY * unit) / 100) });
    else input({ wheel: [event.deltaX * unit, event.deltaY * unit] });
  });
  // `gesturestart` is Safari's own pinch, which `touch-action` does not stop.
  for (const type of ["contextmenu", "gesturestart"]) listen(surface, type, (event) => event.preventDefault());
}
