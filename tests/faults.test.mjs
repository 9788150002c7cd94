// Failures midway. The tests of the crate `vault` inject them at every step on disk.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { BINARY, Scene, UNDER_WINE, onLinux, range } from "./support/scene.mjs";

const FILES = { "T.md": "[[T]]", "A.md": "[[T]]\n", "B.md": "\ufeff![[T]]", "Gone.md": "g" };
const PLAN = {
  operations: [
    { tool: "rename_note", from: "T", to: "new/U" },
    { tool: "delete_note", path: "Gone" },
    { tool: "create_note", path: "T", content: "again" },
    { tool: "append_note", path: "A", content: "more" },
  ],
};
/** How many changes to the disk the plan takes. */
const STEPS = 7;
const WHOLE_CHANGE = {
  "T.md": "again",
  "new/U.md": "[[U]]",
  "A.md": "[[U]]\nmore",
  "B.md": "\ufeff![[U]]",
  "Gone.md": null,
};

/** Enough that a kill lands midway. Wine reads a whole folder to find a name in another case. */
const LINKERS = UNDER_WINE ? 200 : 2000;

function killAtFirstChange(folder, pid) {
  const watcher = fs.watch(folder, () => {
    watcher.close();
    process.kill(pid, "SIGKILL");
  });
}

/** A server whose writes fail beyond 100 KiB of a file. */
function serverWithLittleRoom(scene) {
  const args = ["-c", 'trap "" XFSZ; ulimit -f 100; exec "$0"', BINARY];
  return scene.connect(new StdioClientTransport({ command: "bash", args, env: scene.env }));
}

test("when Obsidian fails at any step, the plan is rolled back", async (t) => {
  const scene = await Scene.of(t, FILES, "app");
  const agent = await scene.server();

  for (let step = 1; step <= STEPS; step++) {
    await scene.app.tell({ failAtChange: step });
    await agent.fails(/^internal: .*ENOSPC/, "transaction", PLAN);
    scene.changed({});
  }

  // No step was left out above.
  await scene.app.tell({ failAtChange: STEPS + 1 });
  await agent.ok("transaction", PLAN);
  scene.changed(WHOLE_CHANGE);
});

for (let step = 1; step <= STEPS; step++) {
  test(`when Obsidian quits at step ${step}, the plan is applied once, on disk`, async (t) => {
    const scene = await Scene.of(t, FILES, "auto");
    await scene.app.tell({ quitAtChange: step });
    const agent = await scene.server();

    await agent.ok("transaction", PLAN);

    scene.changed(WHOLE_CHANGE);
  });
}

test("with --backend app, it is rolled back once Obsidian is back", async (t) => {
  const scene = await Scene.of(t, FILES, "app");
  const agent = await scene.server();
  await scene.app.tell({ quitAtChange: STEPS - 1 });
  await agent.fails(/^app_closed: .*Part of the change stands/, "transaction", PLAN);

  await scene.openApp();
  await agent.ok("list_notes");

  scene.changed({});
});

test("after kill -9, only a server that may write clears up, and no temporary file is left", async (t) => {
  const linkers = Object.fromEntries(range(LINKERS).map((index) => [`n/${index}.md`, "[[T]]"]));
  const scene = await Scene.of(t, { "T.md": "", ...linkers });

  const doomed = await scene.server();
  killAtFirstChange(scene.file("n"), doomed.pid);
  await assert.rejects(doomed.call("rename_note", { from: "T", to: "U" }));
  const halfway = scene.files();
  assert.notDeepEqual(halfway, scene.before);

  const reader = await scene.server("--read-only");
  await reader.ok("list_notes");
  assert.deepEqual(scene.files(), halfway);

  const writer = await scene.server();
  await writer.ok("list_notes");
  scene.changed({});
});

test("a file that the disk has no room for rolls the plan back", onLinux, async (t) => {
  const scene = await Scene.of(t, { ...FILES, "Large.md": `[[T]]\n${"line\n".repeat(100_000)}` });
  const agent = await serverWithLittleRoom(scene);

  await agent.fails(/^internal: Large.md/, "transaction", PLAN);

  scene.changed({});
});

test("a request that is too large is told so, and the next one is answered", async (t) => {
  const scene = await Scene.of(t, FILES);
  const agent = await scene.server();

  const huge = agent.call("append_note", { path: "A", content: "x".repeat(17 << 20) });

  await assert.rejects(huge, /too_large: the request is over 16 MB/);
  await agent.ok("list_notes");
  scene.changed({});
});

test("a move that another plugin has just made counts as done", async (t) => {
  const plugins = { ".obsidian/community-plugins.json": ["folder-notes"] };
  const scene = await Scene.of(t, { ...plugins, "Old/Old.md": "o" }, "app");
  await scene.app.tell({ followWith: "New/Old.md", to: "New/New.md", after: "Old" });
  const agent = await scene.server();

  await agent.ok("rename_note", { from: "Old/", to: "New" });

  scene.changed({ "Old/Old.md": null, "New/New.md": "o" });
});
