// Entries, exits and pulses. The browser plays them by itself, with no animation-frame callback.

/** @import { Item, Motion, Style } from "./hud-types.js" */

import { EASE_OUT } from "./hud-style.js";

const EASE_IN_OUT = "cubic-bezier(0.37,0,0.63,1)";

const isReduced = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Starts whatever a change of style calls for. A new node has no `old` one.
 * @param {Item} item
 * @param {Style | undefined} old
 */
export function retarget(item, old) {
  const { style, element } = item;
  if (!old && style.enter && !isReduced()) {
    element.animate([{ ...farEnd(style.enter, style), offset: 0 }], { ...timing(style.enter), fill: "backwards" });
  }
  if (JSON.stringify(old?.pulse) === JSON.stringify(style.pulse)) return;
  item.pulse?.cancel();
  if (style.pulse && !isReduced()) {
    const [motion, beats] = style.pulse;
    const [right, down] = style.offset ?? [0, 0];
    // It leaves `transform` to an entry that plays at the same time.
    const peak = {
      translate: `${right + motion.offset[0]}px ${down + motion.offset[1]}px`,
      scale: (style.scale ?? 1) * motion.scale,
      ...fade(motion, style),
    };
    const half = { duration: Math.max(motion.seconds, 0) * 500, easing: EASE_IN_OUT, iterations: beats * 2 };
    item.pulse = element.animate([peak], { ...timing(motion), ...half, direction: "alternate" });
  }
}

/**
 * Reads where a node that is about to be removed lies, and returns the step that removes it after its exit.
 * @param {Item} item
 * @param {Item | undefined} panel What it anchors, if it is a layer.
 */
export function prepareExit(item, panel) {
  const { element } = item;
  const movers = (panel ? [item, panel] : [item]).flatMap(({ element, style }) =>
    style.exit ? { element, keyframe: farEnd(style.exit, style), options: timing(style.exit) } : [],
  );
  if (movers.length === 0 || isReduced()) return () => element.remove();

  const { offsetLeft, offsetTop } = element;
  // Whole pixels could wrap its text anew.
  const { width, height } = getComputedStyle(element);
  return () => {
    if (!item.kind.layer) {
      const place = { left: `${offsetLeft}px`, top: `${offsetTop}px`, width, height };
      Object.assign(element.style, { position: "absolute", margin: 0, ...place });
    }
    element.inert = true;
    element.ariaHidden = "true";
    const ends = movers.map((it) => it.element.animate([it.keyframe], { ...it.options, fill: "forwards" }).finished);
    void Promise.allSettled(ends).then(() => element.remove());
  };
}

/** @param {Motion} motion */
function timing({ seconds, delay }) {
  return { duration: Math.max(seconds, 0) * 1000, delay: delay * 1000, easing: EASE_OUT };
}

/**
 * @param {Motion} motion
 * @param {Style} style
 */
function farEnd(motion, style) {
  const [right, down] = motion.offset;
  return { transform: `translate(${right}px,${down}px) scale(${motion.scale})`, ...fade(motion, style) };
}

/**
 * @param {Motion} motion
 * @param {Style} style
 */
function fade(motion, style) {
  return motion.opacity === 1 ? {} : { opacity: (style.opacity ?? 1) * motion.opacity };
}
