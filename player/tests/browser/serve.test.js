// A newcomer's first minutes: `becalm new`, `becalm serve`, and edits.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { delimiter, join } from "node:path";
import { NEW_GAME as game, becalm, browserTest, edit, newGame, open, serve, startServer, until } from "./rig/index.js";

const BUILD_MS = 900_000;

browserTest("a new game plays, follows edits to its assets and source, and shows compiler errors", async (t) => {
  newGame();
  const server = await serve(t, [game]);
  const tab = await open(t, { url: server.url, wait: false, context: { viewport: { width: 240, height: 200 } } });
  const { page } = tab;
  const shows = (text) => page.getByText(text).waitFor({ timeout: BUILD_MS });
  await shows(/0 of 5 gems|does not compile/);
  assert.doesNotMatch(server.output(), /does not compile/);
  assert.equal((await tab.report()).threads, 2);
  await page.keyboard.down("ArrowUp");
  await shows("1 of 5 gems");
  await page.keyboard.up("ArrowUp");

  await page.evaluate(() => (window.isFirstLoad = true));
  edit("assets/level.json", "[0, -3], ", "");
  await shows("0 of 4 gems");
  assert.equal(await page.evaluate(() => window.isFirstLoad), true);

  edit("src/main.rs", "score.0 += 1;", 'score.0 += "<i>one</i>";');
  await shows(/cannot add-assign.*src.main\.rs:\d+.*"<i>one<\/i>"/s);
  await until("the error in the terminal", () => server.output().includes("cannot add-assign"));

  edit("src/main.rs", 'score.0 += "<i>one</i>";', "score.0 += 1;");
  edit("src/main.rs", "{} of {} gems", "{} of {} jewels");
  await shows("0 of 4 jewels");
  assert.deepEqual([...new Set(server.output().match(/\(web[a-z-]*\)/g))], ["(webgpu-threads)"]);
});

browserTest("the server isolates its page, and serves nothing outside the game's assets", async (t) => {
  newGame();
  writeFileSync(join(game, "assets/.env"), "secret");
  symlinkSync("../Cargo.toml", join(game, "assets/link.toml"));
  const { port } = new URL((await serve(t, [game, "--allow-host", "phone.test"])).url);
  // Unlike `fetch`, this leaves a path as it is written.
  const ask = (path, headers) =>
    new Promise((resolve) => get({ host: "127.0.0.1", port, path, headers }, (answer) => resolve(answer.resume())));

  const { headers } = await ask("/");
  assert.equal(headers["cross-origin-opener-policy"], "same-origin");
  assert.equal(headers["cross-origin-embedder-policy"], "require-corp");
  assert.equal((await ask("/static/assets/level.json")).statusCode, 200);
  const outside = ["../Cargo.toml", "%2e%2e/Cargo.toml", "..%2fCargo.toml", encodeURIComponent(join(game, "Cargo.toml"))];
  for (const path of [...outside, ".env", "link.toml"].map((name) => `/static/assets/${name}`).concat("/Cargo.toml")) {
    assert.equal((await ask(path)).statusCode, 404, path);
  }
  assert.equal((await ask("/", { Host: "elsewhere.test" })).statusCode, 403);
  assert.equal((await ask("/live?variant=webgl", { "Sec-Fetch-Site": "cross-site" })).statusCode, 403);
  // A phone's requests come through adb, or a proxy that keeps their host.
  for (const Host of ["localhost:8080", "phone.test"]) {
    const answer = await ask("/", { Host });
    assert.deepEqual([answer.statusCode, answer.headers["cross-origin-embedder-policy"]], [200, "require-corp"]);
  }

  const second = spawnSync(becalm(), ["serve", game, "--port", port], { encoding: "utf8" });
  assert.equal(second.status, 1);
  assert.match(second.stderr, new RegExp(`port ${port} is in use`));
});

browserTest("build names a mistake in the game's WGSL by file and line, and spares another site's folder", async () => {
  newGame();
  const failure = (...args) => {
    const { status, stderr } = spawnSync(becalm(), ["build", game, ...args], { encoding: "utf8" });
    assert.equal(status, 1);
    return stderr;
  };
  writeFileSync(join(game, "assets/sky.wgsl"), "fn backdrop(at: Backdrop) -> vec3f {\n  return oops;\n}\n");
  assert.match(failure(), /sky\.wgsl:2: .*oops/);
  assert.match(failure("--example", "nope"), /no example `nope`; it has:\n {2}--bin first-game/);

  mkdirSync(join(game, "blog/static"), { recursive: true });
  assert.match(failure("--out", join(game, "blog")), /holds another site/);
});

browserTest("a missing part of the toolchain is named with its fix", async () => {
  newGame();
  const bin = join(game, "bin");
  mkdirSync(bin);
  const failure = (command, PATH) => {
    const { status, stderr } = spawnSync(becalm(), [command, game], { encoding: "utf8", env: { ...process.env, PATH } });
    assert.equal(status, 1);
    return stderr;
  };
  assert.match(failure("build", bin), /cannot run `cargo`; install Rust from https:..rustup\.rs/);

  // The real compiler, but for its claim to live in a folder that has no source.
  const rustc = join(String(execFileSync("rustc", ["--print", "sysroot"])).trim(), "bin/rustc");
  const script = `#!/bin/sh\nif [ "$*" = "--print sysroot" ]; then echo "${bin}"; else exec "${rustc}" "$@"; fi\n`;
  writeFileSync(join(bin, "rustc"), script, { mode: 0o755 });
  for (const command of ["build", "serve"]) {
    assert.match(failure(command, bin + delimiter + process.env.PATH), /run `rustup component add rust-src`/);
  }
});

browserTest("view --web serves a model's folder, with its flags in the address", async (t) => {
  newGame();
  const [model, gltf] = [join(game, "assets/old oak.gltf"), '{ "asset": { "version": "2.0" }, "scenes": [{}] }'];
  writeFileSync(model, gltf);
  const { url } = await startServer(t, ["view", model, "--web", "--count", "9", "--perf"], { XDG_CACHE_HOME: game });
  assert.equal(new URL(url).hash, "#model=old+oak.gltf&count=9&perf=");
  assert.match(await (await fetch(url)).text(), /<title>viewer<.title>/);
  assert.equal(await (await fetch(new URL("static/assets/old%20oak.gltf", url))).text(), gltf);
});
