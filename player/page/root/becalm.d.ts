/** A game's flags. In a page of its own, the same names go in the URL's hash. */
export interface MountOptions {
  /** Show the readout. */
  perf?: boolean;
  /** Turn off frame skipping and the pacer. */
  alwaysDraw?: boolean;
  /** Compare every frame with one drawn from scratch. */
  audit?: boolean;
  /** How many workers run systems, the frame's own among them. By default, one a core. */
  threads?: number;
  /** Use this back end or none. By default, WebGPU if there is one. */
  backend?: "webgpu" | "webgl";
  /** The most memory that a threaded game may grow to, in MiB. By default 2,048, and 256 on iOS. */
  memory?: number;
  /** Seconds to wait for the pool before running on one thread. By default, 10. */
  poolTimeout?: number;
  /** Games mounted with different names here keep different saves. None shares those of the game's own page. */
  saves?: string;
  /** The game's own launch parameters. */
  params?: Record<string, string | number | boolean>;
}

/** The readout's figures, as `--report` writes them. What was not measured is `null`. */
export interface Report {
  frames: { drawn: number; skipped: number };
  skinned: { drawn: number; skipped: number; held: number };
  draws: Record<"shadow" | "main" | "post" | "overlay", number | null>;
  upload_bytes: number | null;
  pipelines: number | null;
  backing: [number, number] | null;
  cpu_ms: Record<"schedule" | "render", number | null>;
  gpu_ms: Record<"shadow" | "main" | "post", number | null>;
  systems_ms: Record<string, number | null>;
  [figure: string]: unknown;
}

/** A running game. */
export interface Game {
  /** Sends JSON data to its systems, as a `Message` event. What is sent while it loads waits for it. */
  send(name: string, data?: unknown): void;
  /** Listens for the game's messages of this name. Returns the function that stops listening. */
  on<Data = unknown>(name: string, listener: (data: Data) => void): () => void;
  /** Stops its clock and its drawing. `pause(false)` starts them again. */
  pause(paused?: boolean): void;
  /** Ends it, and removes its elements, listeners, workers and GPU context. */
  destroy(): void;
  /** The readout's figures. Asking wakes nothing. Rejects once the game has ended. */
  report(): Promise<Report>;
  /** Settles once the game has started, or rejects with the reason that it cannot. */
  readonly ready: Promise<void>;
  /** Settles when it has ended: with the error if it failed, and with `null` if it exited or was destroyed. */
  readonly ended: Promise<Error | null>;
}

/** Starts the game in `element`, which it fills. An element with no height of its own gets a 16:9 game. */
export function mount(element: HTMLElement, options?: MountOptions): Game;
