import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import obsidianmd from "eslint-plugin-obsidianmd";
import globals from "globals";
import typescriptEslint from "typescript-eslint";

/** One idea to a statement, and `for` and `if` for effects. */
const plainStatements = {
  curly: "error",
  "max-depth": ["error", 3],
  "no-multi-assign": "error",
  "no-nested-ternary": "error",
  "no-param-reassign": "error",
  "no-sequences": ["error", { allowInParentheses: false }],
  "no-unused-expressions": "error",
  "no-void": "error",
  "one-var": ["error", "never"],
  "prefer-const": "error",
  "no-restricted-syntax": [
    "error",
    {
      selector: "CallExpression[callee.property.name='forEach']",
      message: "Use a for loop for effects.",
    },
    {
      selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
      message: "Declare each variable in its own statement.",
    },
    {
      selector: "AssignmentExpression[left.type='ArrayPattern'][right.type='ArrayExpression']",
      message: "Assign each variable in its own statement.",
    },
    {
      selector:
        ":not(ExpressionStatement, ForStatement) > :matches(AssignmentExpression, UpdateExpression)",
      message: "Make this assignment a statement of its own.",
    },
  ],
};

export default defineConfig([
  { ignores: ["**/target/", "dist/", "main.js"] },
  js.configs.recommended,
  { rules: plainStatements },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    // These run in a page, or send functions to one.
    files: ["tests/host/page.mjs", "tests/host/setting.mjs", "tests/settings-tab.test.mjs"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["mcp-server/src/owner/*.js"], languageOptions: { globals: globals.browser } },
  {
    // The rules of Obsidian's community store.
    files: ["plugin/shim.js"],
    extends: [obsidianmd.configs.recommended],
    languageOptions: {
      sourceType: "commonjs",
      globals: { ...globals.node, WASM_BASE64: "readonly", bindings: "readonly" },
    },
    // Here `void` marks a promise that Obsidian gives no way to wait for.
    rules: { "no-void": "off" },
  },
  {
    files: ["manifest.json"],
    plugins: { obsidianmd },
    languageOptions: { parser: typescriptEslint.parser },
    rules: { "obsidianmd/validate-manifest": "error", "no-unused-expressions": "off" },
  },
]);
