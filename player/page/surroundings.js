// Follows what surrounds a game: its size, whether it can be seen, and the player's settings.

/** @import { HostEvent } from "./protocol.d.ts" */

/** A denser canvas costs far more than it shows. */
const MOST_PIXEL_RATIO = 2;

/**
 * A browser with no fullscreen, such as an iPhone's, lacks the property, and may throw at the `:fullscreen` selector.
 * @param {HTMLElement} element
 */
export function isFullscreen(element) {
  return /** @type {Document | ShadowRoot} */ (element.getRootNode()).fullscreenElement === element;
}

/**
 * @param {HTMLElement} container
 * @param {(event: HostEvent) => void} send
 * @param {AbortSignal} signal
 */
export function followSurroundings(container, send, signal) {
  /** The reasons that the game is hidden. */
  const hidden = new Set();
  /** @type {(reason: string, holds: boolean) => void} */
  const hide = (reason, holds) => {
    const was = hidden.size > 0;
    if (holds) hidden.add(reason);
    else hidden.delete(reason);
    if (was === hidden.size > 0) return;
    send(was ? "shown" : "hidden");
    // A browser may drop the picture of a canvas that nobody can see.
    if (was) send("exposed");
  };

  const measure = () => {
    const size = [container.clientWidth, container.clientHeight];
    hide("empty", size.includes(0));
    const pixel_ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    send({ resized: { size: size.map((side) => Math.max(side, 1)), pixel_ratio } });
  };
  const followPixelRatio = () => {
    const changed = () => (measure(), followPixelRatio());
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { signal, once: true });
  };
  followPixelRatio();

  const resizes = new ResizeObserver(measure);
  const scrolls = new IntersectionObserver((entries) => hide("scrolled", !entries.at(-1)?.isIntersecting));
  for (const observer of [resizes, scrolls]) {
    observer.observe(container);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @type {(target: EventTarget, type: string, listener: () => void) => void} */
  const follow = (target, type, listener) => {
    target.addEventListener(type, listener, { signal });
    listener();
  };
  follow(document, "visibilitychange", () => hide("tab", document.hidden));
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  follow(stillness, "change", () => send({ reduced_motion: stillness.matches }));
  follow(container, "fullscreenchange", () => send({ fullscreen: isFullscreen(container) }));

  return { measure, pause: (/** @type {boolean} */ paused) => hide("paused", paused) };
}
