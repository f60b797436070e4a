// A game from `becalm new`, and edits to it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { becalm, root } from "./tool.js";

export const NEW_GAME = join(root, "target/browser/first game");

/** Writes the game afresh. */
export function newGame() {
  rmSync(NEW_GAME, { recursive: true, force: true });
  execFileSync(becalm(), ["new", NEW_GAME, "--engine", root]);
}

/**
 * Replaces the first `from` in one of its files.
 * @param {string} file
 * @param {string} from
 * @param {string} to
 */
export function edit(file, from, to) {
  const text = readFileSync(join(NEW_GAME, file), "utf8");
  assert.ok(text.includes(from), `${file} lacks ${from}`);
  writeFileSync(join(NEW_GAME, file), text.replace(from, to));
}
