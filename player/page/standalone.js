// A game that has the page to itself. Its flags are in the URL's hash, and `window.becalm` is its handle.

import game from "./game.js";
import { launch } from "./launch.js";

/** Marks a tab that has reloaded for the service worker, so that it never does so twice in a row. */
const RELOADED = "becalm:isolating";
const ISOLATE_TIMEOUT_MS = 5000;

/** Installs the service worker that adds the isolation headers, and says whether a reload should now find them. */
async function isolate() {
  if (game.kind !== "published" || !game.isolate || !navigator.serviceWorker || top !== self) return false;
  if (!Object.keys(game.variants).some((variant) => variant.endsWith("-threads"))) return false;
  const tried = sessionStorage.getItem(RELOADED);
  sessionStorage.removeItem(RELOADED);
  if (crossOriginIsolated || tried) return false;

  const script = new URL("../../isolate.js", import.meta.url);
  const active = navigator.serviceWorker.register(script).then(() => navigator.serviceWorker.ready);
  if (!(await Promise.race([active, new Promise((resolve) => setTimeout(resolve, ISOLATE_TIMEOUT_MS))]))) {
    throw new Error("it did not start in time");
  }
  sessionStorage.setItem(RELOADED, "1");
  return true;
}

const mustReload = await isolate().catch((error) => {
  console.warn(`becalm: cannot isolate the page with a service worker: ${error.message}`);
  return false;
});
if (mustReload) {
  location.reload();
} else {
  const flags = new Map(new URLSearchParams(location.hash.slice(1)));
  Object.assign(window, { becalm: launch(document.body, { flags, saves: "", ownsPage: true }) });
  addEventListener("hashchange", () => location.reload());
}
