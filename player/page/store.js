// Saves in localStorage, whose writes are whole or not at all, and finish even as the page closes.

/**
 * Exactly one is present.
 * @typedef {object} StoreCommand
 * @property {{ name: string, text: string }} [write]
 * @property {{ name: string }} [remove]
 * @property {{ name: string, to: string }} [move]
 */

/**
 * @typedef {{ opened: { Ok: [string, string][] } | { Err: string } }
 *   | { changed: [string, string | null] }
 *   | { moved: string }
 *   | { failed: { name: string, full: boolean, reason: string } }} StoreReply
 */

// Rust's JSON parser would refuse the whole reply for half a surrogate pair in one damaged save.
const read = (/** @type {string} */ text) => (/\p{Surrogate}/u.test(text) ? "" : text);

/**
 * @param {string} namespace Games that differ in it never see each other's saves.
 * @param {(reply: StoreReply) => void} reply
 */
export function createStore(namespace, reply) {
  const prefix = `becalm/${encodeURIComponent(namespace)}/`;

  /**
   * @param {string} name
   * @param {(key: string) => void} change
   */
  function attempt(name, change) {
    try {
      change(prefix + name);
    } catch (error) {
      const full = error instanceof DOMException && error.name === "QuotaExceededError";
      reply({ failed: { name, full, reason: String(error) } });
    }
  }

  /** @param {StorageEvent} event Another tab's write. */
  function follow({ key }) {
    if (!key?.startsWith(prefix)) return;
    // The event's own value is stale if this tab has written since.
    const text = localStorage.getItem(key);
    reply({ changed: [key.slice(prefix.length), text && read(text)] });
  }
  addEventListener("storage", follow);

  return {
    /** @returns {StoreReply} */
    open() {
      try {
        const own = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
        return { opened: { Ok: own.map(([key, text]) => [key.slice(prefix.length), read(text)]) } };
      } catch (error) {
        return { opened: { Err: String(error) } };
      }
    },

    /** @param {StoreCommand} command */
    apply({ write, remove, move }) {
      if (write) attempt(write.name, (key) => localStorage.setItem(key, write.text));
      if (remove) attempt(remove.name, (key) => localStorage.removeItem(key));
      if (move) {
        attempt(move.name, (key) => {
          const text = localStorage.getItem(key);
          if (text !== null) localStorage.setItem(prefix + move.to, text);
          localStorage.removeItem(key);
          reply({ moved: move.name });
        });
      }
    },

    destroy: () => removeEventListener("storage", follow),
  };
}
