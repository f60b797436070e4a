// A plain static host, on loopback.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const SPY = new URL("./spy.js", import.meta.url);
/** Only the pacing gets the spy's clock. The one that measures work stays real. */
const PRELUDES = { "frame.js": 'import "./spy.js";', "driver.js": "const performance = self.spy;" };

/**
 * @typedef {object} Hosting
 * @property {Record<string, string>} folders By the path that each is served under, such as `/games/one/`.
 * @property {boolean} [isolated] Whether it sends the isolation headers. By default it does.
 * @property {boolean} [spy] Whether the frame's worker runs spy.js before its own code. By default it does.
 * @property {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => unknown} [answer]
 *   Sees each request first, and returns something truthy if it has taken it.
 */

/**
 * Serves folders until the test ends.
 * @param {Pick<import("node:test").TestContext, "after">} t
 * @param {Hosting} hosting
 */
export async function staticServer(t, { folders, isolated = true, spy = true, answer }) {
  /** @type {string[]} Every path that was asked for. */
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    requests.push(path);
    if (isolated) response.setHeaders(new Map(Object.entries(ISOLATION)));
    if (await answer?.(request, response)) return;
    const prefix = Object.keys(folders).find((prefix) => path.startsWith(prefix));
    const file = path.endsWith("/worker/spy.js") ? SPY : prefix && join(folders[prefix], path.slice(prefix.length));
    const content = file && (await readFile(file).catch(() => null));
    if (!content) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
    const prelude = spy && PRELUDES[path.split("/worker/")[1]];
    response.end(prelude ? `${prelude}\n${content}` : content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.close(), server.closeAllConnections()));
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}
