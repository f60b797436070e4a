// What crosses between the page's thread and the frame's worker.

export type Backend = "webgpu" | "webgl";
export type Variant = Backend | `${Backend}-threads`;

/** One variant's files. */
export interface Built {
  folder: string;
  /** The size of its wasm file. */
  bytes: number;
  /** The least memory that it starts with, in wasm pages. */
  pages: number;
}

/** Rust's `HostEvent`, in the form that serde reads. */
export type HostEvent = string | Record<string, unknown>;

/** Rust's `HostCommand` as JSON, and the bulk that the JSON leaves out. */
export interface Command {
  json: string;
  bytes?: Uint8Array<ArrayBuffer>;
}

/** A `HostEvent` as JSON, and the bulk that the JSON leaves out. */
export interface Delivery {
  json: string;
  bytes?: Uint8Array;
}

/** All that the worker needs to run a game's `main`. */
export interface Load {
  type: "load";
  /** The URL of the variant's folder. */
  url: string;
  built: Built;
  backend: Backend;
  /** The most memory to share, in MiB, or `null` for a variant without threads. */
  memory: number | null;
  threads: number;
  poolTimeout: number;
  flags: [string, string][];
  /** The URL of the page without its hash, unless the game is mounted. */
  address?: string;
  /** The `BroadcastChannel` on which any worker reports a fault. */
  faults: string;
}

export type ToWorker =
  | { type: "probe"; backends: Backend[] }
  | Load
  | { type: "canvas"; canvas: OffscreenCanvas }
  | { type: "events"; events: Delivery[] }
  | { type: "report" };

export type FromWorker =
  | { type: "probed"; backend: Backend | null }
  | { type: "progress"; fraction: number }
  | { type: "no_pool"; reason: string }
  | { type: "loaded"; name: string }
  | { type: "running" }
  | { type: "lost" }
  | { type: "commands"; commands: Command[] }
  | { type: "report"; json: string }
  | { type: "failed"; text: string };
