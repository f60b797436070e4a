// Who has the keyboard: a control of the HUD, or the scene.

const SLIDER_KEYS = /^(Arrow|Page|Home$|End$)/;

/**
 * @param {HTMLElement} container
 * @param {HTMLElement} host
 * @param {ShadowRoot} shadow
 */
export function createFocus(container, host, shadow) {
  // With the focus here, keys bubble to the container and are the scene's, and Tab goes to the first control.
  const rest = shadow.appendChild(Object.assign(document.createElement("div"), { tabIndex: -1, className: "node" }));
  const focus = (/** @type {HTMLElement} */ element) => element.focus({ preventScroll: element === rest });
  /** Keys that went down on the HUD, whose repeats and release are its too. @type {Map<string, Element | null>} */
  const taken = new Map();
  /** The open modal panels, each with what had the focus before it. @type {Map<HTMLElement, Element | null>} */
  const openers = new Map();

  host.addEventListener("keydown", (event) => {
    const control = shadow.activeElement;
    const takes = takesKey(control, event.key);
    if (!event.repeat) {
      if (takes) taken.set(event.code, control);
      else taken.delete(event.code);
    }
    if (taken.has(event.code)) event.stopPropagation();
    // A held key works only the control that it went down on.
    if (takes && event.key !== "Tab" && taken.get(event.code) !== control) event.preventDefault();
    if (event.key === "Escape" && control) focus(rest);
    if (event.key.startsWith("Arrow") && control?.matches("button:not([role=dialog] *)")) {
      event.preventDefault();
      focus(rest);
    }
  });
  host.addEventListener("keyup", (event) => {
    if (taken.delete(event.code)) event.stopPropagation();
  });
  host.addEventListener("paste", (event) => {
    if (shadow.activeElement?.matches(".field")) event.stopPropagation();
  });
  // A button that is clicked must not keep Space and Enter from the game.
  shadow.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && !event.target.matches("input, textarea")) {
      event.preventDefault();
      focus(rest);
    }
  });

  /**
   * Call it before a patch, and what it returns after, with the topmost modal layer and any control that asks
   * for the focus. It never takes the focus from the page around the game.
   */
  return () => {
    const before = shadow.activeElement;
    const outer = /** @type {Document | ShadowRoot} */ (container.getRootNode()).activeElement;
    // A game that owns its page has a container that takes no focus, and hears keys sent to the body.
    const hadKeyboard = container.contains(outer) || (outer === document.body && container.tabIndex < 0);
    return (/** @type {HTMLElement | undefined} */ modal, /** @type {HTMLElement | undefined} */ asking) => {
      let wanted = before;
      for (const [layer, opener] of openers) {
        if (!layer.isConnected || layer.ariaHidden) {
          openers.delete(layer);
          wanted = opener ?? wanted;
        }
      }
      if (modal && !openers.has(modal)) {
        openers.set(modal, wanted);
        wanted = modal;
      }
      if (!hadKeyboard || !(asking ?? wanted)) return;
      const target = [asking, wanted, modal].find(canFocus) ?? rest;
      if (target !== shadow.activeElement) focus(target);
    };
  };
}

/**
 * @param {Element | null} control
 * @param {string} key
 */
function takesKey(control, key) {
  if (!control || key === "Escape") return false;
  if (key === "Tab" || control.matches(".field")) return true;
  return control.matches("input") ? SLIDER_KEYS.test(key) : control.matches("button") && /^(Enter| )$/.test(key);
}

/**
 * @param {Element | null | undefined} element
 * @returns {element is HTMLElement}
 */
function canFocus(element) {
  return element instanceof HTMLElement && element.isConnected && !element.closest("[inert], :disabled");
}
