// A game's elements. They carry their own style, so that nothing is added to the site's.

/** A container that fills an element. In it, in order: the canvas's surface, the HUD, and any curtain. */
export class Stage {
  container = document.createElement("div");
  /** Takes the pointers that the HUD lets through. It outlives its canvas, which a lost device takes with it. */
  surface = document.createElement("div");

  /**
   * @param {HTMLElement} element
   * @param {boolean} ownsPage
   */
  constructor(element, ownsPage) {
    const fill = { width: "100%", height: "100%" };
    Object.assign(this.container.style, fill, { position: "relative", overflow: "hidden", aspectRatio: "16 / 9" });
    Object.assign(this.surface.style, fill, { position: "absolute", touchAction: "none", userSelect: "none" });
    this.surface.style.setProperty("-webkit-user-select", "none");
    this.surface.style.setProperty("-webkit-touch-callout", "none");
    this.container.tabIndex = ownsPage ? -1 : 0;
    this.container.append(this.surface);
    element.append(this.container);
    if (ownsPage) {
      this.container.style.outline = "none";
      this.container.focus({ preventScroll: true });
    }
  }

  /** Replaces the canvas, and returns the new one's end for the worker. */
  newCanvas() {
    const canvas = document.createElement("canvas");
    Object.assign(canvas.style, { display: "block", width: "100%", height: "100%", pointerEvents: "none" });
    this.surface.replaceChildren(canvas);
    return canvas.transferControlToOffscreen();
  }
}
