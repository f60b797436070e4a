// What the `web` module of the Rust crate offers to the worker.

/** The game's frame loop. */
export interface Player {
  /** Takes a `HostEvent`. */
  handle(json: string, bytes?: Uint8Array): void;
  /** Draws to this canvas from now on, with a new device. */
  attach(canvas: OffscreenCanvas): Promise<void>;
  /** Runs a frame at `now` seconds, and returns what `next` would. */
  step(now: number): number;
  /** When to step, in seconds: `ANIMATION_FRAME`, a time, or `Infinity`. */
  next(): number;
  /** With no pool, runs the jobs that fit between two frames. */
  runJobs(): void;
  report(): string;
  /** The profiled frames since the last call, as a `.puffin` file. */
  takeCapture(): Uint8Array<ArrayBuffer> | undefined;
}

/** The module that wasm-bindgen wrote for a game. */
export interface Bindings {
  default(from: {
    module_or_path: WebAssembly.Module;
    memory?: WebAssembly.Memory;
  }): Promise<{ main(argc: number, argv: number): number }>;
  prepare(faults: string, threads: number): void;
  /** Only in a variant with threads. */
  initThreadPool(workers: number): Promise<void>;
  /** What has been printed since the last frame. */
  take_output(): string;
}
