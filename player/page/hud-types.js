// The HUD's messages, as serde writes the types of `becalm::hud`.

/** @typedef {number} Color `0xRRGGBBAA` */
/** @typedef {{ px: number } | { percent: number }} Length */
/** @typedef {"start" | "center" | "end" | "fill"} Align */
/** @typedef {{ drop: number, blur: number, color: Color }} Shadow */
/** @typedef {{ offset: [number, number], scale: number, opacity: number, seconds: number, delay: number }} Motion */

/**
 * A node's properties, merged.
 * @typedef {object} Style
 * @property {"row" | "column" | { grid: number }} [flow]
 * @property {boolean} [wrap]
 * @property {number} [gap]
 * @property {number[]} [padding]
 * @property {number[]} [margin]
 * @property {Align} [align]
 * @property {Align} [justify]
 * @property {Align} [alignSelf]
 * @property {number} [grow]
 * @property {number} [shrink]
 * @property {Length} [basis]
 * @property {Length} [width]
 * @property {Length} [height]
 * @property {Length} [minWidth]
 * @property {Length} [minHeight]
 * @property {Length} [maxWidth]
 * @property {Length} [maxHeight]
 * @property {number} [aspect]
 * @property {"show" | "clip" | "scroll"} [overflow]
 * @property {[Color, Color]} [background]
 * @property {[number, Color]} [border]
 * @property {number} [radius]
 * @property {Shadow} [shadow]
 * @property {boolean} [solid]
 * @property {Color} [color]
 * @property {Color} [accent]
 * @property {number} [textSize]
 * @property {boolean} [bold]
 * @property {number} [font]
 * @property {Align} [textAlign]
 * @property {Shadow} [textShadow]
 * @property {boolean} [oneLine]
 * @property {number} [opacity]
 * @property {[number, number]} [offset]
 * @property {number} [scale]
 * @property {number} [transition]
 * @property {Motion} [enter]
 * @property {Motion} [exit]
 * @property {[Motion, number]} [pulse]
 * @property {boolean} [announce]
 * @property {boolean} [focus]
 */

/**
 * A kind that carries values. Exactly one is present.
 * @typedef {object} Kind
 * @property {{ modal: boolean }} [layer]
 * @property {{ filled: boolean }} [icon]
 * @property {number} [image]
 * @property {boolean} [toggle]
 * @property {{ value: number, min: number, max: number, step: number }} [slider]
 * @property {{ lines: number }} [field]
 * @property {number} [progress]
 */

/**
 * @typedef {object} HudNode
 * @property {number} id
 * @property {Kind | "box" | "text" | "heading" | "button"} kind
 * @property {string} text
 * @property {string} label
 * @property {string} placeholder
 * @property {Style[]} style
 * @property {number[]} children
 * @property {boolean} disabled
 * @property {boolean} measured
 * @property {number} edit
 */

/**
 * Exactly one is present.
 * @typedef {object} HudCommand
 * @property {{ set: HudNode[], remove: number[] }} [patch]
 * @property {{ id: number, size: [number, number] }} [image]
 * @property {{ id: number, bold: boolean }} [font]
 * @property {number} [release]
 */

/**
 * @typedef {{ press: number }
 *   | { slide: [number, number, number] }
 *   | { type: [number, string, number] }
 *   | { placed: [number, { min: number[], max: number[] }] }} HudReply
 */

/**
 * A node, and all that the page remembers of it.
 * @typedef {object} Item
 * @property {HudNode} node
 * @property {Kind} kind
 * @property {Style} style
 * @property {HTMLElement} element
 * @property {HTMLElement} [control] What takes the focus.
 * @property {number} edits How many the player has made. While the game is behind, the page's value stands.
 * @property {Animation} [pulse]
 */

export {};
