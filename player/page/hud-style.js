// A node's properties as inline CSS. Only numbers and this file's own words go into it.

/** @import { Color, Length, Shadow, Style } from "./hud-types.js" */

const ACROSS = { start: "flex-start", center: "center", end: "flex-end", fill: "stretch" };
const ALONG = { ...ACROSS, fill: "space-between" };
const LINES = { start: "left", center: "center", end: "right", fill: "left" };
const OVERFLOW = {
  show: "visible",
  clip: "hidden",
  scroll: "hidden auto;touch-action:pan-y;overscroll-behavior:contain",
};

/** The curve of every transition, entry and exit: a cubic ease-out. */
export const EASE_OUT = "cubic-bezier(0.33,1,0.68,1)";

const color = (/** @type {Color} */ rgba) => `#${rgba.toString(16).padStart(8, "0")}`;
const px = (/** @type {number} */ pixels) => `${pixels}px`;
const length = (/** @type {Length} */ it) => ("px" in it ? px(Math.max(it.px, 0)) : `${Math.max(it.percent, 0)}%`);
const shadow = (/** @type {Shadow} */ it) => `0 ${px(it.drop)} ${px(it.blur)} ${color(it.color)}`;

/** @type {{ [Name in keyof Style]: (value: Required<Style>[Name]) => string }} */
const RULES = {
  flow: (flow) =>
    typeof flow === "string"
      ? `flex-direction:${flow}`
      : `display:grid;grid-template-columns:repeat(${flow.grid},minmax(0,1fr));align-content:start`,
  wrap: (wrap) => `flex-wrap:${wrap ? "wrap" : "nowrap"}`,
  gap: (gap) => `gap:${px(gap)}`,
  padding: (edges) => `padding:${edges.map(px).join(" ")}`,
  margin: (edges) => `margin:${edges.map(px).join(" ")}`,
  align: (align) => `align-items:${ACROSS[align]}`,
  // With `safe`, what does not fit sticks out at the end only, where it can be scrolled to.
  justify: (align) => `justify-content:${ALONG[align]};justify-content:safe ${ALONG[align]}`,
  alignSelf: (align) => `align-self:${ACROSS[align]}`,
  grow: (grow) => `flex-grow:${grow}`,
  shrink: (shrink) => `flex-shrink:${shrink}`,
  basis: (it) => `flex-basis:${length(it)}`,
  width: (it) => `width:${length(it)}`,
  height: (it) => `height:${length(it)}`,
  minWidth: (it) => `min-width:${length(it)}`,
  minHeight: (it) => `min-height:${length(it)}`,
  maxWidth: (it) => `max-width:${length(it)}`,
  maxHeight: (it) => `max-height:${length(it)}`,
  aspect: (ratio) => `aspect-ratio:${ratio}`,
  overflow: (overflow) => `overflow:${OVERFLOW[overflow]}`,
  background: ([top, bottom]) =>
    top === bottom ? `background-color:${color(top)}` : `background:linear-gradient(${color(top)},${color(bottom)})`,
  radius: (radius) => `border-radius:${px(radius)}`,
  solid: (solid) => `pointer-events:${solid ? "auto" : "inherit"}`,
  color: (it) => `color:${color(it)}`,
  accent: (it) => `--accent:${color(it)}`,
  textSize: (size) => `font-size:${px(size)}`,
  bold: (bold) => `font-weight:${bold ? 700 : 400}`,
  textAlign: (align) => `text-align:${LINES[align]}`,
  textShadow: (it) => `text-shadow:${shadow(it)}`,
  oneLine: (oneLine) => `white-space:${oneLine ? "pre" : "pre-wrap"}`,
  opacity: (opacity) => `opacity:${opacity}`,
  offset: (offset) => `translate:${offset.map(px).join(" ")}`,
  scale: (scale) => `scale:${scale}`,
  transition: (seconds) => `transition:${seconds}s ${EASE_OUT};transition-property:opacity,translate,scale,background-color`,
};

/**
 * @param {Style} style
 * @param {(font: number) => string} family The CSS name of one of the game's fonts.
 */
export function cssOf(style, family) {
  const rules = /** @type {Record<string, ((value: unknown) => string) | undefined>} */ (RULES);
  const css = Object.entries(style).flatMap(([name, value]) => rules[name]?.(value) ?? []);
  const shadows = [];
  if (style.border) shadows.push(`inset 0 0 0 ${px(style.border[0])} ${color(style.border[1])}`);
  if (style.shadow) shadows.push(shadow(style.shadow));
  if (shadows.length > 0) css.push(`box-shadow:${shadows.join()}`);
  if (style.font) css.push(`font-family:${family(style.font)},var(--system)`);
  return css.join(";");
}

/**
 * Gives a picture its own size if it was given none, and its own proportions if it was given one side.
 * @param {Style} style
 * @param {number[]} natural
 * @param {string} unit
 */
export function pictureCss({ width, height }, [across, down], unit) {
  if (!width && !height) return `;width:${across}${unit};height:${down}${unit}`;
  return width && height ? "" : `;aspect-ratio:${across / down};${width ? "height" : "width"}:fit-content`;
}
