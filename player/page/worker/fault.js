// Tells the page that a worker has died. Rust imports this, on every worker.
//
// A pool worker has no line to the page, and the frame's worker may be waiting for it for ever.

/** Whether this worker has reported: the trap that follows a panic says less than the panic did. */
let reported = false;

/**
 * @param {string} channel
 * @param {string} text
 */
export function reportFault(channel, text) {
  if (!reported) new BroadcastChannel(channel).postMessage(text);
  reported = true;
}

/**
 * Reports what no panic hook sees, such as a full stack or memory.
 * @param {string} channel
 */
export function reportTraps(channel) {
  /** @type {(event: Event, error: any) => void} */
  const report = (event, error) => {
    event.preventDefault();
    const hint = error instanceof WebAssembly.RuntimeError ? " (the game may have run out of memory or stack)" : "";
    // Only some browsers start a stack with its error's message.
    const stack = String(error?.stack ?? "").replace(String(error), "");
    reportFault(channel, `${error}${hint}${stack.replace(/^\n?/, "\n")}`.trimEnd());
  };
  addEventListener("error", (event) => report(event, event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => report(event, event.reason));
}
