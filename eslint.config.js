import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "**/dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { files: ["player/page/**"], languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  // Tests and benchmarks run in Node, and hand functions to a page.
  { ignores: ["player/page/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
