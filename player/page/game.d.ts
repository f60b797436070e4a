// The tool writes game.js for each game.

import type { Built, Variant } from "./protocol.d.ts";

/** Under `becalm serve`, which builds a variant when the page asks. */
interface Served {
  kind: "served";
  /** Whether the server relays frames to puffin's viewer. */
  profile: boolean;
}

/** From `becalm build`. Paths start at the `static` folder. */
interface Published {
  kind: "published";
  variants: Partial<Record<Variant, Built>>;
  /** Where each asset lies, by the path that loads it. */
  assets: Record<string, string>;
  /** Whether the game's own page may install the service worker. */
  isolate: boolean;
}

declare const game: Served | Published;
export default game;
