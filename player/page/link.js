// The page's end of the frame's worker.

/** @import { FromWorker, ToWorker } from "./protocol.d.ts" */

/** Talks to one worker, until it fails or `signal` ends it. Ending it ends its pool too. */
export class Link {
  /** The `BroadcastChannel` on which the worker and its pool report a panic or a trap. */
  faults = `becalm-faults-${Math.random()}`;
  #worker = new Worker(new URL("./worker/frame.js", import.meta.url), { type: "module", name: "becalm frame" });
  #channel = new BroadcastChannel(this.faults);

  /**
   * @param {(message: FromWorker) => void} receive
   * @param {AbortSignal} signal
   */
  constructor(receive, signal) {
    this.#worker.onmessage = ({ data }) => receive(data);
    this.#worker.onerror = ({ message }) => {
      const isolation = crossOriginIsolated ? ", or lack the isolation headers that the page has" : "";
      receive({ type: "failed", text: message ?? `The game's scripts are missing or blocked${isolation}.` });
    };
    this.#channel.onmessage = ({ data }) => receive({ type: "failed", text: data });
    signal.addEventListener("abort", () => this.close());
  }

  /**
   * @param {ToWorker} message
   * @param {Transferable[]} transfer
   */
  post(message, transfer = []) {
    this.#worker.postMessage(message, transfer);
  }

  close() {
    this.#worker.onmessage = this.#worker.onerror = this.#channel.onmessage = null;
    this.#worker.terminate();
    this.#channel.close();
  }
}
