// Runs in the frame's worker, before the engine. It counts what the engine asks of the browser, and can take over
// the clock.

const counts = { animationFrames: 0, timers: 0, submits: 0, uploads: 0 };
const real = {
  now: performance.now.bind(performance),
  timers: [setTimeout.bind(self), clearTimeout.bind(self)],
  animationFrames: [requestAnimationFrame.bind(self), cancelAnimationFrame.bind(self)],
};
const REFRESH_MS = 1000 / 60;

/** Callbacks that have not yet run, by handle. */
const booked = new Map();
let handles = 0;
/** The time on the fake clock, or `null` while the real one runs. */
let frozen = null;

const now = () => frozen ?? real.now();

function book(kind, due, callback, period, handle = ++handles) {
  const run = (time) => {
    booked.delete(handle);
    if (period !== undefined) book(kind, Math.max(due + period, now()), callback, period, handle);
    counts[kind]++;
    callback(time);
  };
  const [start, stop] = real[kind];
  const own = frozen === null && start(run, due - now());
  booked.set(handle, { kind, due, run, stop: () => stop(own) });
  return handle;
}

function cancel(handle) {
  booked.get(handle)?.stop();
  booked.delete(handle);
}

const nextRefresh = () => (Math.floor(now() / REFRESH_MS + 1e-6) + 1) * REFRESH_MS;
self.setTimeout = (callback, wait = 0, ...args) => book("timers", now() + Math.max(wait, 0), () => callback(...args));
self.setInterval = (callback, wait, ...args) => book("timers", now() + wait, () => callback(...args), wait);
self.requestAnimationFrame = (callback) => book("animationFrames", nextRefresh(), callback);
self.clearTimeout = self.clearInterval = self.cancelAnimationFrame = cancel;

function watch(type, names, see) {
  for (const name of type ? names : []) {
    const own = type.prototype[name];
    type.prototype[name] = function (...args) {
      const result = own.apply(this, args);
      see(result);
      return result;
    };
  }
}

let loseDevice;
watch(self.GPUQueue, ["submit"], () => counts.submits++);
watch(self.GPUQueue, ["writeBuffer", "writeTexture"], () => counts.uploads++);
watch(self.WebGL2RenderingContext, ["drawArrays", "drawArraysInstanced", "drawElementsInstanced"], () => counts.submits++);
watch(self.WebGL2RenderingContext, ["bufferData", "bufferSubData", "texSubImage2D"], () => counts.uploads++);
/** When WebGPU was first given a picture for the canvas, since `forgetPicture`, in milliseconds of the epoch. */
let pictureAt = null;
let hasTarget = false;
watch(self.GPUCanvasContext, ["getCurrentTexture"], () => (hasTarget = true));
watch(self.GPUQueue, ["submit"], () => {
  if (hasTarget) pictureAt ??= performance.timeOrigin + real.now();
  hasTarget = false;
});
watch(self.GPUAdapter, ["requestDevice"], (device) => (loseDevice = async () => (await device).destroy()));
watch(OffscreenCanvas, ["getContext"], (context) => {
  const extension = context?.getExtension?.("WEBGL_lose_context");
  if (extension) loseDevice = () => extension.loseContext();
});

const memories = [];
let memory;
let mostMiB = Infinity;
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [limits]) {
    memories.push(limits.maximum / 16);
    if (limits.maximum / 16 > mostMiB) throw new RangeError("out of memory");
    return (memory = new Memory(limits));
  },
});

/** Lets messages, fetches and the browser's own work through. */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

self.spy = {
  now,
  counts: () => ({ ...counts, seconds: now() / 1000 }),
  wantsFrame: () => [...booked.values()].some(({ kind }) => kind === "animationFrames"),
  /** The maximum of each shared memory that was asked for, in MiB. */
  memories: () => memories,
  memoryBytes: () => memory.buffer.byteLength,
  refuseMemoryAbove: (mebibytes) => (mostMiB = mebibytes),
  pictureAt: () => pictureAt,
  forgetPicture: () => (pictureAt = null),
  loseDevice: () => loseDevice(),

  /** Stops the clock, and moves it on by `seconds` on a 60 Hz display. It stays stopped. */
  async advance(seconds) {
    frozen ??= real.now();
    for (const { stop } of booked.values()) stop();
    const end = frozen + seconds * 1000;
    for (;;) {
      const [first] = [...booked.values()].sort((a, b) => a.due - b.due);
      if (!first || first.due > end) break;
      frozen = Math.max(frozen, first.due);
      first.run(frozen);
      await breathe();
    }
    frozen = end;
  },
};
