// Deleting lines from the list of tools, in a copy of the source.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { ROOT, Scene } from "./support/scene.mjs";

test("deleting a tool's line builds without warnings, and removes the tool by every road", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  const edit = (file, change) => fs.writeFileSync(`${scene.root}/${file}`, change(fs.readFileSync(`${ROOT}/${file}`, "utf8")));
  for (const part of ["crates", "mcp-server", "plugin", "Cargo.lock", "manifest.json"]) fs.cpSync(`${ROOT}/${part}`, `${scene.root}/${part}`, { recursive: true });
  // Under another version the copy shares the built dependencies, and none of our own crates.
  edit("Cargo.toml", (text) => text.replace(/^version = .*/m, 'version = "0.0.0"').replace("[profile.dev]", "$&\nincremental = false"));
  const cargo = (cwd, ...words) => execFileSync("cargo", [...words, "--offline", "--quiet"], { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  const target = JSON.parse(cargo(ROOT, "metadata", "--no-deps", "--format-version=1")).target_directory;
  const without = (lines) => {
    edit("mcp-server/src/tools/mod.rs", (text) => text.replace(lines, ""));
    const messages = cargo(scene.root, "build", "--target-dir", target, "--message-format=json").trim().split("\n").map(JSON.parse);
    assert.deepEqual(messages.filter(({ message }) => message).map(({ message }) => message.rendered), []);
    return scene.connect(new StdioClientTransport({ command: messages.findLast(({ executable }) => executable).executable, env: scene.env }));
  };
  const all = await (await scene.server()).tools();

  const careful = await without("    delete_note,\n");
  assert.deepEqual(await careful.tools(), all.filter((tool) => tool.name !== "delete_note"));
  await careful.fails(/^invalid/, "transaction", { operations: [{ tool: "delete_note", path: "A" }] });
  await careful.ok("create_note", { path: "B" });
  await careful.fails(/^forbidden/, "undo");
  await careful.client.close();

  const reader = await without(/ {4}create_note,[^}]*/);
  assert.deepEqual(await reader.tools(), all.filter((tool) => tool.annotations.readOnlyHint));
});
