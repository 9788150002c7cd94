// Changes that wait, and the owner's subcommands, through the real binary.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { BINARY, Scene, eventually, onBothStores, onLinux, range } from "./support/scene.mjs";

const LINES = range(20)
  .map((number) => `line ${number}\n`)
  .join("");

/** Runs a subcommand that must work, and gives its output. */
function owner(scene, ...words) {
  const { status, output } = scene.cli(...words);
  assert.equal(status, 0, output);
  return output;
}

function refusal(scene, ...words) {
  const { status, output } = scene.cli(...words);
  assert.notEqual(status, 0, output);
  return output;
}

onBothStores("a change waits, outlives its server, and lands when approved", async (start) => {
  const scene = await start({ "Work/N.md": LINES });
  const agent = await scene.server("--review", "Work");
  const edit = { path: "N", old: "line 2\n", new: "agent\n" };
  const { op, state } = await agent.ok("str_replace_note", edit);

  assert.equal(state, "waiting");
  scene.changed({});
  process.kill(agent.pid, "SIGKILL");
  assert.match(owner(scene, "review", "--list"), /by tests {2}\(waiting\)[^]*-line 2\n\+agent\n/);

  assert.match(owner(scene, "approve", op), /changed Work\/N.md/);
  scene.changed({ "Work/N.md": LINES.replace(edit.old, edit.new) });
  assert.match(owner(scene, "review", "--list"), /No change is waiting/);
  assert.match(refusal(scene, "approve", op), /applied already/);

  owner(scene, "undo", op);
  scene.changed({});
  assert.match(owner(scene, "log"), new RegExp(`^${op} .*\\(undone\\)`, "m"));
});

test("typing that an approval has Obsidian save is recorded apart from it", async (t) => {
  const scene = await Scene.of(t, { "N.md": LINES }, "app");
  owner(scene, "snapshot");
  const agent = await scene.server("--review", "**");
  const { op } = await agent.ok("str_replace_note", { path: "N", old: "line 2\n", new: "agent\n" });

  await scene.app.tell({ type: "N.md", text: "typed\n" });
  owner(scene, "approve", op);

  const [typing, ...others] = await agent.items("history", { client: "outside" });
  assert.deepEqual(others, []);
  owner(scene, "undo", typing.op);
  scene.changed({ "N.md": LINES.replace("line 2\n", "agent\n") });
});

test("the agent and the log both learn why a change was rejected", async (t) => {
  const scene = await Scene.of(t, { "N.md": "a\n" });
  scene.env.MY_BRIDGE_REVIEW = "**";
  const agent = await scene.server();
  const { op } = await agent.ok("delete_note", { path: "N" });

  owner(scene, "reject", op, "--why", "まだ使う");

  const [item] = await agent.items("history");
  assert.deepEqual([item.op, item.state, item.why], [op, "rejected", "まだ使う"]);
  assert.match(owner(scene, "log"), /\(rejected\)\nwhy: まだ使う\n/);
  assert.match(refusal(scene, "approve", op), /rejected already/);
  scene.changed({});
});

test("an approval keeps what another server wrote, and refuses an overlap", async (t) => {
  const scene = await Scene.of(t, { "A.md": LINES, "B.md": LINES });
  const reviewed = await scene.server("--review", "**");
  const edit = { old: "line 2\n", new: "waited\n" };
  const apart = await reviewed.ok("str_replace_note", { path: "A", ...edit });
  const overlapping = await reviewed.ok("str_replace_note", { path: "B", ...edit });

  owner(scene, "call", "str_replace_note", "path=A", "old=line 15", "new=free");
  owner(scene, "call", "str_replace_note", "path=B", "old=line 2", "new=free");

  owner(scene, "approve", apart.op);
  assert.match(refusal(scene, "approve", overlapping.op), /conflict: .*B\.md/);
  scene.changed({
    "A.md": LINES.replace("line 2", "waited").replace("line 15", "free"),
    "B.md": LINES.replace("line 2", "free"),
  });
});

test("a client's run is undone as one operation, and other work stays", async (t) => {
  const scene = await Scene.of(t, { "A.md": LINES, "In.md": "[[A]]\n" });
  const agent = await scene.server();
  await agent.ok("str_replace_note", { path: "A", old: "line 2", new: "agent" });
  owner(scene, "call", "str_replace_note", "path=A", "old=line 15", "new=mine");
  await agent.ok("rename_note", { from: "A", to: "B" });
  await agent.ok("create_note", { path: "New", content: "x" });

  assert.match(refusal(scene, "undo", "--client", "tests"), /--since/);
  owner(scene, "undo", "--client", "tests", "--since", "1h");

  scene.changed({ "A.md": LINES.replace("line 15", "mine") });
  const states = (await agent.items("history")).map((item) => item.state);
  assert.deepEqual(states, ["done", "undone", "undone", "done", "undone"]);
});

test("a waiting note cannot steer the terminal", async (t) => {
  const scene = await Scene.of(t, {});
  const agent = await scene.server("--review", "**");
  await agent.ok("create_note", { path: "N", content: "a\u001b[2Jb\rc\u009bd\u202ee\n" });

  assert.match(owner(scene, "review", "--list"), /\+a�\[2Jb�c�d�e/);
});

test("doctor names what is under review, and install does not drop the flag", async (t) => {
  const scene = await Scene.of(t, { "Work/N.md": "" });

  assert.match(scene.cli("doctor", "--review", "Work").output, /review: .*"Work"/);
  assert.match(refusal(scene, "install", scene.vault, "--review", "Work"), /saves no limits/);
});

test("review hands its address to the system's opener", onLinux, async (t) => {
  const scene = await Scene.of(t, {});
  const opener = path.join(scene.root, "xdg-open");
  fs.writeFileSync(opener, `#!/bin/sh\nprintf %s "$1" > "$0.got"\n`, { mode: 0o755 });

  scene.spawn(BINARY, ["review", scene.vault], { env: { PATH: scene.root, VAULT_PATH: "" } });

  await eventually(() => {
    const address = fs.readFileSync(`${opener}.got`, "utf8");
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/\?key=\w+$/);
  });
});

test("a waiting move says that a --review flag cannot follow it", async (t) => {
  const scene = await Scene.of(t, { "Health/N.md": "n" });
  const agent = await scene.server("--review", "Health");

  await agent.ok("rename_note", { from: "Health", to: "Body" });

  assert.match(scene.cli("review", "--list").stdout, /flag cannot follow this move\. Add Body /);
});
