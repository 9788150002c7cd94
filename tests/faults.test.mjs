// Failures midway. crates/vault/src/plan/tests.rs injects them at every step on disk.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { BINARY, Scene, onLinux } from "./support/scene.mjs";

const FILES = { "T.md": "[[T]]", "A.md": "[[T]]\n", "B.md": "\ufeff![[T]]", "Gone.md": "g" };
const WHOLE = { "T.md": "again", "new/U.md": "[[U]]", "A.md": "[[U]]\nmore", "B.md": "\ufeff![[U]]", "Gone.md": null };
const operations = [
  { tool: "rename_note", from: "T", to: "new/U" },
  { tool: "delete_note", path: "Gone" },
  { tool: "create_note", path: "T", content: "again" },
  { tool: "append_note", path: "A", content: "more" },
];
const STEPS = 7;

test("when Obsidian fails at any step, the plan is rolled back", async (t) => {
  const scene = await Scene.of(t, FILES, "app");
  const agent = await scene.server();
  for (let step = 1; step <= STEPS; step++) {
    await scene.app.tell({ failAtChange: step });
    await agent.fails(/^internal: .*ENOSPC/, "transaction", { operations });
    scene.changed({});
  }
  await scene.app.tell({ failAtChange: STEPS + 1 });
  await agent.ok("transaction", { operations });
  scene.changed(WHOLE);
});

for (let step = 1; step <= STEPS; step++) {
  test(`when Obsidian quits at step ${step}, the plan is applied once, on disk`, async (t) => {
    const scene = await Scene.of(t, FILES, "auto");
    await scene.app.tell({ quitAtChange: step });
    await (await scene.server()).ok("transaction", { operations });
    scene.changed(WHOLE);
  });
}

test("with --backend app, it is rolled back once Obsidian is back", async (t) => {
  const scene = await Scene.of(t, FILES, "app");
  const agent = await scene.server();
  await scene.app.tell({ quitAtChange: 6 });
  await agent.fails(/^app_closed: .*Part of the change stands/, "transaction", { operations });
  await scene.openApp();
  await agent.ok("list_notes");
  scene.changed({});
});

test("after kill -9, only a server that may write clears up, and no temporary file is left", async (t) => {
  const linkers = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`n/${index}.md`, "[[T]]"]));
  const scene = await Scene.of(t, { "T.md": "", ...linkers });
  const agent = await scene.server();
  const watcher = fs.watch(scene.file("n"), () => (watcher.close(), process.kill(agent.pid, "SIGKILL")));
  await assert.rejects(agent.call("rename_note", { from: "T", to: "U" }));
  const halfway = scene.files();
  assert.notDeepEqual(halfway, scene.before);
  await (await scene.server("--read-only")).ok("list_notes");
  assert.deepEqual(scene.files(), halfway);
  await (await scene.server()).ok("list_notes");
  scene.changed({});
});

test("a file that the disk has no room for rolls the plan back", onLinux, async (t) => {
  const scene = await Scene.of(t, { ...FILES, "Large.md": `[[T]]\n${"line\n".repeat(100_000)}` });
  const limited = ["-c", 'trap "" XFSZ; ulimit -f 100; exec "$0"', BINARY];
  const agent = await scene.connect(new StdioClientTransport({ command: "bash", args: limited, env: scene.env }));
  await agent.fails(/^internal: Large.md/, "transaction", { operations });
  scene.changed({});
});
