// Runs the `becalm` command. BECALM names one that is already built.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../../../../");

const tests = join(root, "player/tests/browser");
const UNOPTIMISED = ["--", "--config", join(tests, "unoptimised.toml")];

/** The game that nearly every test plays: how the tool finds it, and where `npm test` puts its page. */
export const GAME = {
  args: [join(root, "player"), "--example", "browser-game"],
  assets: join(tests, "game/assets"),
  site: join(root, "target/browser/game"),
};

/** A game outside the workspace shares its compiled dependencies. */
const env = { CARGO_TARGET_DIR: join(root, "target"), ...process.env };

let tool = process.env.BECALM;

/** The path of the command, which is built the first time. */
export function becalm() {
  if (!tool) {
    const args = ["build", "--package", "becalm-cli", "--bins", "--examples", "--message-format", "json-render-diagnostics"];
    const lines = execFileSync("cargo", args, { cwd: root, stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 26 });
    tool = String(lines).trim().split("\n").map(JSON.parse).find(({ target }) => target?.kind[0] === "bin").executable;
  }
  return tool;
}

/**
 * Builds a game's page as quickly as it can be built, and returns its folder.
 * @param {string} site The folder to write.
 * @param {string[]} args For `becalm build`, such as `["crown_quest", "--variant", "webgpu-threads"]`.
 * @param {boolean} optimised Whether to build it as for publishing instead.
 */
export function buildGame(site, args, optimised = false) {
  const how = optimised ? [] : ["--dev", ...UNOPTIMISED];
  execFileSync(becalm(), ["build", ...args, "--out", site, ...how], { cwd: root, env, stdio: "inherit" });
  return site;
}

/**
 * Runs `becalm serve` on a free port until the test ends, building as quickly as it can.
 * @param {Pick<import("node:test").TestContext, "after">} t
 * @param {string[]} args
 */
export function serve(t, args) {
  return startServer(t, ["serve", ...args, "--port", "0", ...UNOPTIMISED]);
}

/**
 * Runs any command of the tool that serves a page, until the test ends.
 * @param {Pick<import("node:test").TestContext, "after">} t
 * @param {string[]} args
 * @param {Record<string, string>} variables More for its environment.
 * @returns {Promise<{ url: string, output: () => string }>}
 */
export function startServer(t, args, variables = {}) {
  const server = spawn(becalm(), args, { cwd: root, env: { ...env, ...variables } });
  const exited = once(server, "exit");
  t.after(() => (server.kill(), exited));
  let output = "";
  return new Promise((resolve, reject) => {
    exited.then(() => reject(new Error(`becalm serve ended:\n${output}`)));
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => {
        const url = /Serving .* at (\S+)\n/.exec((output += text))?.[1];
        if (url) resolve({ url, output: () => output });
      });
    }
  });
}
