// A service worker that adds the isolation headers on a host that cannot send them. It caches nothing.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (event) => {
  // Other pages may share this folder, and isolation would break what they embed.
  const { scope } = worker.registration;
  const { url } = event.request;
  if (url.startsWith(scope) && /^(|index\.html|static\/.*\.js)([?#]|$)/.test(url.slice(scope.length))) {
    event.respondWith(fetch(event.request).then(isolated));
  }
});

/** @param {Response} response */
function isolated(response) {
  if (response.type === "opaqueredirect") return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
}
