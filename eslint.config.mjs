import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "dist/"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  // These run in a page, or send functions to one.
  { files: ["tests/host/page.mjs", "tests/settings-tab.test.mjs"], languageOptions: { globals: globals.browser } },
  {
    files: ["plugin/shim.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, WASM_BASE64: "readonly", bindings: "readonly" } },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^nodeHttp$" }] },
  },
];
