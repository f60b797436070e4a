// A game's sounds, through Web Audio. The context runs only while there is something to hear.

/** @typedef {{ voice: number, sound: number, volume: number, speed: number, looped: boolean }} Play */
/** @typedef {{ file: { path: string } } | { samples: { rate: number, channels: number } }} Sound */
/** @typedef {"ready" | "blocked" | { noDevice: string }} Status */

/**
 * Exactly one is present.
 * @typedef {object} AudioCommand
 * @property {[number, Sound]} [load]
 * @property {number} [release]
 * @property {Play} [play]
 * @property {[number, number]} [volume]
 * @property {number} [stop]
 * @property {number} [master]
 */

/**
 * @typedef {object} Voice
 * @property {Play} play
 * @property {number} asked When, in milliseconds.
 * @property {AudioBuffer} [buffer] Once it is decoded.
 * @property {{ source: AudioBufferSourceNode, gain: GainNode }} [nodes] Once it has started.
 */

/** How long the context runs on in silence, in milliseconds. */
const LINGER = 5000;
/** How long a context may take to start before it counts as blocked. */
const PATIENCE = 2000;
/** A sound this old does not belong to the gesture that lets it play. */
const STALE = 300;
/** The time constant of a change of volume, in seconds. A jump would click. */
const RAMP = 0.003;
/** The most voices at once. One more ends the oldest that is not a loop. */
const MAX_VOICES = 64;
/** What browsers count as a gesture. */
const GESTURES = ["pointerdown", "pointerup", "touchend", "click", "keydown"];

/**
 * @param {HTMLElement} container
 * @param {(reply: { status: Status } | { undecodable: { path: string, reason: string } }) => void} reply
 */
export function createAudio(container, reply) {
  /** @type {Map<number, Promise<AudioBuffer | undefined>>} */
  const sounds = new Map();
  /** @type {Map<number, Voice>} */
  const voices = new Map();
  const listening = new AbortController();
  /** @type {{ context: AudioContext, master: GainNode } | undefined} */
  let output;
  let masterVolume = 1;
  let said = JSON.stringify("ready");
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let silence;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let starting;

  /** @param {Status} status */
  function report(status) {
    if (said !== JSON.stringify(status)) reply({ status });
    said = JSON.stringify(status);
  }

  function open() {
    const context = new AudioContext();
    const master = new GainNode(context, { gain: masterVolume });
    master.connect(context.destination);
    context.onstatechange = advance;
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const type of GESTURES) container.ownerDocument.addEventListener(type, retry, options);
    return { context, master };
  }

  /** Starts the context if any voice waits for it, then the voices that are ready, and times the silence. */
  function advance() {
    if (listening.signal.aborted) return;
    if (voices.size === 0) {
      silence ??= setTimeout(() => void output?.context.suspend(), LINGER);
    } else {
      clearTimeout(silence);
      silence = undefined;
    }
    if (output?.context.state === "running") {
      clearTimeout(starting);
      starting = undefined;
      report("ready");
      for (const voice of voices.values()) start(voice, output);
    } else if (voices.size > 0) {
      wake();
    }
  }

  function wake() {
    const fail = (/** @type {unknown} */ error) => {
      if (!listening.signal.aborted) report({ noDevice: String(error) });
      clearTimeout(starting);
      starting = undefined;
      dropOlderThan(0);
    };
    try {
      output ??= open();
      // A browser that refuses says nothing: the promise just stays pending.
      output.context.resume().catch(fail);
      starting ??= setTimeout(() => {
        starting = undefined;
        dropOlderThan(0);
        report("blocked");
      }, PATIENCE);
    } catch (error) {
      fail(error);
    }
  }

  function retry() {
    if (output?.context.state === "running" || (voices.size === 0 && said !== JSON.stringify("blocked"))) return;
    dropOlderThan(STALE);
    // After a spell of being blocked, a context that starts for nothing must be suspended again.
    clearTimeout(silence);
    silence = undefined;
    wake();
  }

  /** @param {number} age */
  function dropOlderThan(age) {
    for (const [id, { play, asked }] of voices) if (!play.looped && performance.now() - asked >= age) stop(id);
  }

  /**
   * @param {Voice} voice
   * @param {{ context: AudioContext, master: GainNode }} output
   */
  function start(voice, { context, master }) {
    const { buffer, nodes, play } = voice;
    if (!buffer || nodes) return;
    const source = new AudioBufferSourceNode(context, { buffer, loop: play.looped, playbackRate: play.speed });
    const gain = new GainNode(context, { gain: play.volume });
    source.connect(gain).connect(master);
    source.onended = () => {
      gain.disconnect();
      // A loop that was turned down and up again has a new voice of the same number.
      if (voices.get(play.voice) === voice) voices.delete(play.voice);
      advance();
    };
    source.start();
    voice.nodes = { source, gain };
  }

  /** @param {Play} play */
  async function begin(play) {
    const oldest = voices.size >= MAX_VOICES && [...voices.values()].find((voice) => !voice.play.looped);
    if (oldest) stop(oldest.play.voice);
    /** @type {Voice} */
    const voice = { play, asked: performance.now() };
    voices.set(play.voice, voice);
    voice.buffer = await sounds.get(play.sound);
    if (!voice.buffer) voices.delete(play.voice);
    advance();
  }

  /** @param {number} id */
  function stop(id) {
    const nodes = voices.get(id)?.nodes;
    voices.delete(id);
    if (!nodes) return;
    glide(nodes.gain, 0);
    nodes.source.stop(nodes.source.context.currentTime + RAMP * 5);
  }

  /**
   * @param {Sound} sound
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  async function decode(sound, bytes) {
    const { buffer } = bytes.slice();
    try {
      // An offline context decodes without opening the device.
      if ("file" in sound) return await new OfflineAudioContext(1, 1, 48000).decodeAudioData(buffer);
      return deinterleave(new Float32Array(buffer), sound.samples);
    } catch (error) {
      reply({ undecodable: { path: "file" in sound ? sound.file.path : "samples", reason: String(error) } });
      return undefined;
    }
  }

  return {
    /**
     * @param {AudioCommand | "stopAll"} command
     * @param {Uint8Array<ArrayBuffer>} [bytes]
     */
    apply(command, bytes) {
      if (command === "stopAll" || command.stop !== undefined) {
        const ids = command === "stopAll" ? [...voices.keys()] : [Number(command.stop)];
        ids.forEach(stop);
        if (output) advance();
      } else if (command.load && bytes) {
        sounds.set(command.load[0], decode(command.load[1], bytes));
      } else if (command.release !== undefined) {
        sounds.delete(command.release);
      } else if (command.play) {
        void begin(command.play);
      } else if (command.volume) {
        const [id, volume] = command.volume;
        const voice = voices.get(id);
        if (voice) voice.play.volume = volume;
        if (voice?.nodes) glide(voice.nodes.gain, volume);
      } else if (command.master !== undefined) {
        masterVolume = command.master;
        if (output) glide(output.master, masterVolume);
      }
    },

    destroy() {
      listening.abort();
      clearTimeout(silence);
      clearTimeout(starting);
      void output?.context.close();
    },
  };
}

/**
 * @param {GainNode} node
 * @param {number} volume
 */
function glide(node, volume) {
  node.gain.setTargetAtTime(volume, node.context.currentTime, RAMP);
}

/**
 * @param {Float32Array} samples
 * @param {{ rate: number, channels: number }} format
 */
function deinterleave(samples, { rate, channels }) {
  const buffer = new AudioBuffer({ sampleRate: rate, numberOfChannels: channels, length: samples.length / channels });
  for (let channel = 0; channel < channels; channel++) {
    const data = buffer.getChannelData(channel);
    for (let frame = 0; frame < data.length; frame++) data[frame] = samples[frame * channels + channel];
  }
  return buffer;
}
