// A move must find a link that another program wrote a moment ago, however it was written.
//
// Dry runs plan just as a move does, and leave the vault ready for the next round.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Scene, onLinux, range } from "./support/scene.mjs";

const ROUNDS = 50;
const LINK = "[[Target]]\n";

/** Dated back, as a sync tool leaves it, so that the server has no cause to wait for it. */
function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  fs.utimesSync(file, 1000, 1000);
}

/** Each writes a link into the note at the path that it gives. */
const WAYS = {
  "in a new note"(scene, round) {
    write(scene.file(`New ${round}.md`), LINK);
    return `New ${round}.md`;
  },

  "in a note that the server knows"(scene, round) {
    write(scene.file(`Known/${round}.md`), LINK);
    return `Known/${round}.md`;
  },

  "in folders made a moment ago"(scene, round) {
    write(scene.file(`Made ${round}/a/b/N.md`), LINK);
    return `Made ${round}/a/b/N.md`;
  },

  "in a folder moved in a moment ago"(scene, round) {
    const outside = path.join(scene.root, "outside");
    write(path.join(outside, "a/N.md"), "plain\n");
    fs.renameSync(outside, scene.file(`Moved ${round}`));

    write(scene.file(`Moved ${round}/a/N.md`), LINK);
    return `Moved ${round}/a/N.md`;
  },
};

async function start(t, files) {
  const scene = await Scene.of(t, { "Target.md": "# Target\n", ...files });
  const agent = await scene.server();
  await changedByMove(agent);
  return { scene, agent };
}

async function changedByMove(agent) {
  const { changed } = await agent.ok("rename_note", { from: "Target", to: "Goal", dry_run: true });
  return changed;
}

for (const [way, writeLink] of Object.entries(WAYS)) {
  test(`a move finds a link ${way}`, async (t) => {
    const known = range(ROUNDS).map((round) => [`Known/${round}.md`, "plain\n"]);
    const { scene, agent } = await start(t, Object.fromEntries(known));

    for (const round of range(ROUNDS)) {
      const note = writeLink(scene, round);

      assert.deepEqual(await changedByMove(agent), ["Goal.md", note, "Target.md"].sort());
      fs.rmSync(scene.file(note));
    }
  });
}

test("a move finds a link in a vault that has been put back from a copy", onLinux, async (t) => {
  const { scene, agent } = await start(t);

  fs.renameSync(scene.vault, `${scene.vault} before`);
  fs.cpSync(`${scene.vault} before`, scene.vault, { recursive: true });
  await changedByMove(agent);
  write(scene.file("In.md"), LINK);

  assert.ok((await changedByMove(agent)).includes("In.md"));
});

test("a move finds a link written under a note's other name", onLinux, async (t) => {
  const { scene, agent } = await start(t);
  const outside = path.join(scene.root, "In.md");
  write(outside, "plain\n");
  fs.linkSync(outside, scene.file("In.md"));
  await changedByMove(agent);

  write(outside, LINK);
  assert.ok((await changedByMove(agent)).includes("In.md"));
});

test("a move finds a link behind a symlink that may be followed", onLinux, async (t) => {
  const scene = await Scene.of(t, { "Target.md": "# Target\n" });
  const outside = path.join(scene.root, "outside");
  fs.mkdirSync(outside);
  fs.symlinkSync(outside, scene.file("Linked"));
  const agent = await scene.server("--allow-link", outside);
  await changedByMove(agent);

  write(path.join(outside, "In.md"), LINK);
  assert.ok((await changedByMove(agent)).includes("Linked/In.md"));
});

test("a move finds links after more events than the system keeps", onLinux, async (t) => {
  const { scene, agent } = await start(t);
  const queued = Number(fs.readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
  const noise = ["a", "b"].map((name) => fs.openSync(scene.file(`.noise-${name}`), "w"));

  // The folder's event is dropped, so only a sweep can give it a watch.
  process.kill(agent.pid, "SIGSTOP");
  for (const index of range(queued + 1000)) {
    fs.writeSync(noise[index % noise.length], "x");
  }
  fs.mkdirSync(scene.file("Unwatched"));
  process.kill(agent.pid, "SIGCONT");
  for (const file of noise) {
    fs.closeSync(file);
  }
  await changedByMove(agent);

  write(scene.file("Unwatched/In.md"), LINK);
  assert.ok((await changedByMove(agent)).includes("Unwatched/In.md"));
});
