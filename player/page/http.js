// A game's HTTP requests, through fetch.

/**
 * @typedef {object} HttpCommand
 * @property {number} id
 * @property {{ method: string, url: string, headers: [string, string][], seconds: number }} request
 * @property {number} maxBytes
 */

/** @typedef {{ Ok: { status: number, headers: [string, string][] } } | { Err: string }} Answer */

/** @param {(reply: { request: number, url: string, answer: Answer }, bytes?: Uint8Array) => void} reply */
export function createHttp(reply) {
  /** @type {Set<AbortController>} */
  const running = new Set();

  return {
    /**
     * @param {HttpCommand} command
     * @param {Uint8Array<ArrayBuffer>} [body]
     */
    async apply({ id, request: { method, url, headers, seconds }, maxBytes }, body) {
      const control = new AbortController();
      running.add(control);
      const timer = setTimeout(() => control.abort(new Error(`timeout: ${seconds} s have passed`)), seconds * 1000);
      /** @type {Answer} */
      let answer;
      let content;
      try {
        const response = await fetch(url, { method, headers, body, signal: control.signal });
        content = await readUpTo(response, maxBytes);
        answer = { Ok: { status: response.status, headers: [...response.headers] } };
      } catch (error) {
        control.abort();
        answer = { Err: error instanceof Error ? error.message : String(error) };
      }
      clearTimeout(timer);
      if (running.delete(control)) reply({ request: id, url, answer }, content);
    },

    destroy() {
      running.forEach((control) => control.abort());
      running.clear();
    },
  };
}

/**
 * @param {Response} response
 * @param {number} maxBytes
 */
async function readUpTo(response, maxBytes) {
  const reader = response.body?.getReader();
  const chunks = [];
  let length = 0;
  for (let chunk; (chunk = (await reader?.read())?.value); ) {
    length += chunk.length;
    if (length > maxBytes) throw new Error(`the answer is over the limit of ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
