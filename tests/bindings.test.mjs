// Each member of Obsidian that the wasm binds must exist in Obsidian's published types.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import ts from "typescript";

import { ROOT } from "./support/scene.mjs";

/** Compiles a use of each `Type.member`, and gives the compiler's complaints. */
function complaints(prelude, members) {
  const uses = members.map(([type, member], index) => {
    const owner = { obsidian: "typeof O", moment: "typeof O.moment", Element: "HTMLElement", AbstractTextComponent: "O.TextComponent" }[type];
    return `type Use${index} = (${owner ?? `Types.${type}`})["${member}"];`;
  });
  const [name, text] = [`${ROOT.replaceAll("\\", "/")}tests/uses.mts`, [prelude, ...uses].join("\n")];
  const options = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler, target: ts.ScriptTarget.ES2022, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => (file === name ? text : ts.sys.readFile(file));
  const program = ts.createProgram([name], options, host);
  return program.getSemanticDiagnostics(program.getSourceFile(name)).map((found) => ts.flattenDiagnosticMessageText(found.messageText, " "));
}

const source = (name) => fs.readFileSync(`${ROOT}/plugin/src/obsidian/${name}`, "utf8");

test("public members are in the package obsidian", () => {
  const bindings = [...source("mod.rs").matchAll(/#\[wasm_bindgen\(([^\n]*)\)\]\s*pub (?:fn|type) (\w+)(?:\(this: &(\w+))?/g)];
  const members = bindings
    .filter(([, attributes]) => !attributes.includes("constructor"))
    .map(([, attributes, name, owner]) => [owner ?? (attributes.includes("moment") ? "moment" : "obsidian"), /js_name = (\w+)/.exec(attributes)?.[1] ?? name]);
  assert.ok(members.length >= source("mod.rs").match(/pub fn (?!new)/g).length);
  const found = complaints('import type * as O from "obsidian"; import type * as Types from "obsidian";', [...members, ["Vault", "getConfig"]]);
  assert.deepEqual(found, ["Property 'getConfig' does not exist on type 'Vault'."]);
});

test("private members are in the package obsidian-typings", () => {
  const members = [...source("private.rs").matchAll(/"([A-Z]\w+)\.(\w+)"/g)].map((found) => found.slice(1));
  assert.ok(members.length >= 10);
  const prelude = `import type * as O from "obsidian"; import type * as P from "obsidian-typings";
    namespace Types { ${["App", "Vault", "MetadataCache", "TextFileView"].map((type) => `export type ${type} = O.${type};`).join("")}
    export type Commands = App["commands"]; export type Plugins = App["plugins"]; }`;
  assert.deepEqual(complaints(prelude, [...members, ["Commands", "madeUp"]]), ["Property 'madeUp' does not exist on type 'Commands'."]);
});
