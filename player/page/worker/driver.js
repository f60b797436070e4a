// Steps the game when its pacer says: on an animation frame, on a timer, or not at all.

/** @import { Player } from "./wasm.d.ts" */

/** What `Player.next` gives in place of a time. */
const ANIMATION_FRAME = -Infinity;
/** A longer timer would overflow, and fire at once. */
const LONGEST_MS = 2 ** 31 - 1;
/** How far from a frame's time a timer may ring, and still serve for it. */
const SLACK_MS = 2;

export class Driver {
  #player;
  #canStep;
  /** When the next frame is booked for, as `Player.next` gave it. */
  #booked = Infinity;
  #cancel = () => {};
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
    const [next, now] = [this.#player.next(), performance.now()];
    if (this.#runs && next !== ANIMATION_FRAME && next * 1000 <= now) this.#book(this.#step(now));
    else this.wake();
  }

  /** As `catchUp`, but through the event loop, so that a game that wakes itself starves nothing. */
  wake() {
    const next = this.#player.next();
    if (this.#runs && next !== this.#booked) this.#book(next);
  }

  /**
   * Runs a frame, and returns when the next is due.
   * @param {number} milliseconds
   */
  #step(milliseconds) {
    // If the frame traps, the timer finds nothing booked, and stops.
    this.#booked = Infinity;
    if (!this.#canStep()) return Infinity;
    // An animation frame's time may lie before that of the timer that preceded it.
    this.#now = Math.max(this.#now, milliseconds / 1000);
    const next = this.#player.step(this.#now);
    return this.#runs ? next : Infinity;
  }

  /** @param {number} milliseconds */
  #refresh = (milliseconds) => this.#book(this.#step(milliseconds));

  /**
   * The timer repeats for as long as the frames keep to its period, since a new one costs as much as an idle tick.
   * @param {number} period
   */
  #ring = (period) => {
    const now = performance.now();
    const due = this.#booked * 1000;
    // A frame that ran before its time would find nothing due.
    const next = now < due - SLACK_MS ? this.#booked : this.#step(Math.max(now, due));
    if (Math.abs(next * 1000 - (now + period)) <= SLACK_MS) this.#booked = next;
    else this.#book(next);
  };

  /** @param {number} next */
  #book(next) {
    this.#cancel();
    this.#booked = next;
    if (next === ANIMATION_FRAME) {
      const handle = requestAnimationFrame(this.#refresh);
      this.#cancel = () => cancelAnimationFrame(handle);
    } else if (next !== Infinity) {
      const wait = Math.min(Math.max(Math.ceil(next * 1000 - performance.now()), 0), LONGEST_MS);
      const handle = setInterval(this.#ring, wait, wait);
      this.#cancel = () => clearInterval(handle);
    }
  }
}
