// Tries the test game in any browser, and prints what it found: `node visit.js firefox --headless`.
// Build the game first, with build.js.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { GAME, staticServer, until } from "./rig/index.js";

const [command, ...args] = process.argv.slice(2);
const folders = { "/games/one/": GAME.site, "/site/": join(import.meta.dirname, "site") };

for (const isolated of [true, false]) {
  let findings;
  const answer = async (request, response) => request.method === "POST" && response.end((findings = await text(request)));
  const endings = [];
  const { origin } = await staticServer({ after: (end) => endings.push(end) }, { folders, isolated, answer, spy: false });
  const browser = spawn(command, [...args, `${origin}/site/visit.html`], { stdio: "inherit" });
  try {
    console.log(await until("the browser's findings", () => findings, 300_000));
  } finally {
    await new Promise((resolve) => browser.on("exit", resolve).kill() || resolve());
    endings.forEach((end) => end());
  }
}
