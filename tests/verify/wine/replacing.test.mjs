// Windows cannot exchange two names, so an edit there keeps a note's identity through a hard link.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { asServerSees } from "../../support/platform.mjs";
import { Scene, eventually, range } from "../../support/scene.mjs";
import { hold } from "./other-program.mjs";

const LINKERS = range(12).map((index) => `n/${index}.md`);
/** An edit of one note causes about this many events in its folder. */
const EVENTS_OF_AN_EDIT = 12;

/** As Linux sees the files, since Wine has no creation time or attributes of its own. */
function identities(scene, names) {
  return names.map((name) => {
    const { ino, birthtimeNs, nlink } = fs.statSync(scene.file(name), { bigint: true });
    return { ino, birthtimeNs, nlink };
  });
}

test("an edit, a delete and their undo leave the same file", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  const before = identities(scene, ["A.md"]);
  const agent = await scene.server();

  await agent.ok("append_note", { path: "A", content: "b" });
  scene.changed({ "A.md": "a\nb" });
  assert.deepEqual(identities(scene, ["A.md"]), before);

  await agent.ok("delete_note", { path: "A" });
  await agent.ok("undo");
  await agent.ok("undo");
  scene.changed({});
  assert.deepEqual(identities(scene, ["A.md"]), before);
});

test("an edit outlasts a program that has the note open and allows everything", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  const before = identities(scene, ["A.md"]);
  const agent = await scene.server();
  const release = await hold(scene, "allow", scene.file("A.md"));

  const call = agent.ok("append_note", { path: "A", content: "b" });
  await eventually(() => assert.match(fs.readdirSync(scene.vault).join(), /\.my-bridge-tmp-/));
  await Promise.all([call, sleep(500).then(() => release())]);

  scene.changed({ "A.md": "a\nb" });
  assert.deepEqual(identities(scene, ["A.md"]), before);
});

test("both names of a hard-linked note follow a rename", async (t) => {
  const scene = await Scene.of(t, { "T.md": "", "A.md": "[[T]]" });
  fs.linkSync(scene.file("A.md"), scene.file("B.md"));
  const agent = await scene.server();

  await agent.ok("rename_note", { from: "T", to: "U" });

  assert.deepEqual(scene.files(), { "U.md": "", "A.md": "[[U]]", "B.md": "[[U]]" });
});

test("a kill anywhere in an edit leaves whole notes, and the same files", async (t) => {
  for (const fatal of range(EVENTS_OF_AN_EDIT)) {
    const linkers = Object.fromEntries(LINKERS.map((name) => [name, "[[T]]"]));
    const scene = await Scene.of(t, { "T.md": "", ...linkers });
    const before = identities(scene, LINKERS);
    const doomed = await scene.server();

    let events = 0;
    const watcher = fs.watch(scene.file("n"), () => {
      if (events === fatal) {
        process.kill(doomed.pid, "SIGKILL");
      }
      events += 1;
    });
    await assert.rejects(doomed.call("rename_note", { from: "T", to: "Longer" }));
    watcher.close();
    for (const name of LINKERS) {
      assert.match(scene.text(name), /^\[\[(T|Longer)\]\]$/);
    }

    const next = await scene.server();
    await next.ok("list_notes");
    scene.changed({});
    assert.deepEqual(identities(scene, LINKERS), before);
  }
});

test("the lock file cannot be removed in mid-write", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  const lock = scene.file(".my-bridge.lock");
  const remove = () => spawnSync("wine", ["cmd", "/c", "del", "/a", asServerSees(lock)]);
  const agent = await scene.server();
  const release = await hold(scene, "share", scene.file("A.md"));

  const call = agent.call("append_note", { path: "A", content: "b" });
  await eventually(() => assert.match(fs.readdirSync(scene.vault).join(), /\.my-bridge-tmp-/));
  remove();
  assert.ok(fs.existsSync(lock));

  await release();
  await call;
  remove();
  assert.ok(!fs.existsSync(lock));
});

test("history follows a renamed vault, and its empty place is refused", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  assert.equal(scene.cli("call", "append_note", "path=A", "content=b").status, 0);

  const renamed = `${scene.vault} renamed`;
  fs.renameSync(scene.vault, renamed);
  fs.mkdirSync(scene.vault);
  assert.match(scene.cli("call", "append_note", "path=A", "content=c").output, /mount its disk/);

  scene.env.VAULT_PATH = renamed;
  assert.match(scene.cli("log").stdout, /append_note/);
});
