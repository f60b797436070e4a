// Times Becalm beside its peers, and prints the ratios. See docs/performance.md.
//
// Usage: node profiling/peers/run.js [cpu] [gpu] [page] [--built FOLDER] [--models FOLDER] [--pictures FOLDER]

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const here = import.meta.dirname;
const text = { type: "string" };
const { values, positionals } = parseArgs({
  options: { built: text, pictures: text, models: { ...text, default: join(here, "../../../shared/models") } },
  allowPositionals: true,
});

/** Each engine takes this many turns at each piece of work, and its middle result counts. */
const TURNS = 3;

/** @typedef {{ name: string, file: string, clip: string, scale: number }} Model */
/** @type {Model} */
const KNIGHTS = { name: "Knights", file: resolve(values.models, "Knight/Knight.glb"), clip: "Running_A", scale: 1 };
/** @type {Model} */
const FOXES = { name: "Foxes", file: resolve(values.models, "Fox/Fox.glb"), clip: "Run", scale: 0.012 };

/** @type {Record<string, string>} */
const programs = {};

/**
 * An engine's program, built with its default release profile the first time.
 * @param {string} engine
 */
function program(engine) {
  if (values.built) return join(values.built, `${engine}-peer`);
  if (!programs[engine]) execFileSync("cargo", ["build", "--release"], { cwd: join(here, engine), stdio: "inherit" });
  return (programs[engine] ??= join(here, engine, `target/release/${engine}-peer`));
}

/**
 * Runs each job in turn, again and again, so that all meet the same machine.
 * @param {[engine: string, ...args: (string | number)[]][]} jobs
 * @returns {{ ms: number, kb: number }[]}
 */
function measure(...jobs) {
  const run = ([engine, ...args]) => JSON.parse(execFileSync(program(engine), args.map(String), { stdio: "pipe" }).toString());
  const turns = Array.from({ length: TURNS }, () => jobs.map(run));
  return jobs.map((_, job) => turns.map((turn) => turn[job]).sort((a, b) => a.ms - b.ms)[TURNS >> 1]);
}

/** @type {(mode: string, threads: number, model: Model, count: number, frames: number) => (string | number)[]} */
const crowd = (mode, threads, { file, clip, scale }, count, frames) => [mode, threads, file, clip, scale, count, frames];

/** @type {(work: string, ours: number, peer: string, theirs: number, unit?: string) => void} */
function row(work, ours, peer, theirs, unit = "ms") {
  const figure = (value) => `${Number(value.toPrecision(3))} ${unit}`;
  console.log(`| ${work} | ${figure(ours)} | ${peer} | ${figure(theirs)} | ${Number((theirs / ours).toPrecision(3))}× |`);
}

function cpu() {
  /** @type {(work: string, ...args: (string | number)[]) => { ms: number, kb: number }[]} */
  const race = (work, ...args) => {
    const results = measure(["becalm", ...args], ["bevy", ...args]);
    row(work, results[0].ms, "Bevy", results[1].ms);
    return results;
  };
  const thousand = race("schedule, 1,000 Knights, 2 threads", ...crowd("cpu", 2, KNIGHTS, 1000, 200));
  race("schedule, 1,000 Foxes, 2 threads", ...crowd("cpu", 2, FOXES, 1000, 200));
  const more = race("schedule, 10,000 Knights, 2 threads", ...crowd("cpu", 2, KNIGHTS, 10_000, 12));
  const [ours, theirs] = more.map(({ kb }, engine) => (kb - thousand[engine].kb) / 9000);
  row("memory for each added Knight", ours, "Bevy", theirs, "KB");
  race("100 one-entity systems, 2 threads", "systems", 2);

  const ownCrowd = (threads, count) => ["becalm", ...crowd("cpu", threads, KNIGHTS, count, Math.min(2000, 4e6 / count))];
  const [large, huge] = measure(ownCrowd(2, 10_000), ownCrowd(2, 100_000));
  row("schedule, 10,000 Knights, 2 threads", large.ms, "itself with 100,000", huge.ms);
  const cores = availableParallelism();
  for (const count of [10, 1000, 100_000]) {
    const [many, one] = measure(ownCrowd(cores, count), ownCrowd(1, count));
    row(`schedule, ${count.toLocaleString("en")} Knights, ${cores} threads`, many.ms, "itself on one thread", one.ms);
  }
}

function gpu() {
  for (const [model, count] of [[KNIGHTS, 80], [FOXES, 1000], [KNIGHTS, 1000]]) {
    const picture = (engine) => (values.pictures ? [join(values.pictures, `${engine}-${count}-${model.name}.png`)] : []);
    const job = (engine) => [engine, ...crowd("gpu", availableParallelism(), model, count, 40), ...picture(engine)];
    const [ours, theirs] = measure(job("becalm"), job("bevy"));
    row(`whole frame at 1080p, ${count.toLocaleString("en")} ${model.name}`, ours.ms, "Bevy", theirs.ms);
  }
}

async function page() {
  const { inPage } = await import("./page.js");
  const { ours, paced, three } = await inPage(KNIGHTS, 1000);
  row("schedule in Chromium, 1,000 Knights, 2 threads", ours, "three.js", three);
  row("the same, at 60 Hz", paced, "three.js", three);
  const native = measure(...["cpu", "paced"].map((mode) => ["becalm", ...crowd(mode, 2, KNIGHTS, 1000, 600)]));
  row("the page against native", ours, "itself natively", native[0].ms);
  row("the same, both at 60 Hz", paced, "itself natively", native[1].ms);
}

const parts = { cpu, gpu, page };
const chosen = positionals.length > 0 ? positionals : ["cpu", "page"];
const problem = chosen.some((name) => !Object.hasOwn(parts, name))
  ? "the parts are cpu, gpu and page"
  : !existsSync(KNIGHTS.file) && `${KNIGHTS.file} is missing: name the models' folder with --models`;
if (problem) {
  console.error(`error: ${problem}`);
  process.exit(2);
}
console.log("| work | Becalm | peer | peer's figure | ratio |\n|---|---|---|---|---|");
for (const name of chosen) await parts[name]();
