// Steps the game when its pacer says: on an animation frame, on a timer, or not at all.

/** @import { Player } from "./wasm.d.ts" */

/** What `Player.next` gives in place of a time. */
const ANIMATION_FRAME = -Infinity;
/** A longer timer would overflow, and fire at once. */
const LONGEST_MS = 2 ** 31 - 1;

export class Driver {
  #player;
  #canStep;
  /** What is booked: one animation frame, or one timer, or nothing. */
  #booked = Infinity;
  #handle = 0;
  #now = 0;
  #runs = false;

  /**
   * @param {Player} player
   * @param {() => boolean} canStep
   */
  constructor(player, canStep) {
    this.#player = player;
    this.#canStep = canStep;
  }

  /** Runs a frame if one is due, and goes on from there. */
  start() {
    this.#runs = true;
    this.catchUp();
  }

  stop() {
    this.#runs = false;
    this.#book(Infinity);
  }

  /** Asks the pacer again, after it has heard news. A frame that is due runs now: a closing tab has no later. */
  catchUp() {
    if (!this.#runs) return;
    const next = this.#player.next();
    if (next === ANIMATION_FRAME || next * 1000 > performance.now()) return this.#book(next);
    this.#book(Infinity);
    this.#step();
  }

  /** As `catchUp`, but through the event loop, so that a game that wakes itself starves nothing. */
  wake() {
    if (this.#runs) this.#book(this.#player.next());
  }

  #step = (milliseconds = performance.now()) => {
    this.#booked = Infinity;
    if (!this.#canStep()) return;
    // An animation frame's time may lie before that of the timer that preceded it.
    this.#now = Math.max(this.#now, milliseconds / 1000);
    const next = this.#player.step(this.#now);
    if (this.#runs) this.#book(next);
  };

  /** A timer may fire a little before its time, which would cost a frame that finds nothing due. */
  #ring = () => this.#step(Math.max(performance.now(), this.#booked * 1000));

  /** @param {number} next */
  #book(next) {
    if (next === this.#booked) return;
    if (this.#booked === ANIMATION_FRAME) cancelAnimationFrame(this.#handle);
    else if (this.#booked !== Infinity) clearTimeout(this.#handle);

    const wait = Math.ceil(next * 1000 - performance.now());
    this.#booked = next !== Infinity && wait > LONGEST_MS ? (performance.now() + LONGEST_MS) / 1000 : next;
    if (next === ANIMATION_FRAME) this.#handle = requestAnimationFrame(this.#step);
    else if (next !== Infinity) this.#handle = setTimeout(this.#ring, Math.min(wait, LONGEST_MS));
  }
}
