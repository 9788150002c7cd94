// A kill, a full disk and another program's save at every system call of a write, in the real
// binary, on each kind of disk.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Scene, needs, onLinux } from "./support/scene.mjs";
import { GO, KILL, runInSteps } from "./support/stepper.mjs";

const { EINVAL, ENOSPC, EPERM } = os.constants.errno;
const OPTIONS = { skip: onLinux.skip || needs("cc").skip };

/** The calls that each kind of disk refuses. */
const DISKS = {
  "a local disk": {},
  "a disk like NFS": { exchange: EINVAL, "rename if free": EINVAL },
  "a disk like exFAT": { exchange: EINVAL, link: EPERM },
};
const TAKES_ROOM = ["create", "write", "mkdir", "link"];

const BEFORE = { "T.md": "t", "In.md": "[[T]] 一\n" };
const AFTER = { "Longer.md": "t", "In.md": "[[Longer]] 一\n" };
const RENAME = ["call", "rename_note", "from=T", "to=Longer"];

function identity(scene) {
  const { ino, birthtimeNs, mode } = fs.statSync(scene.file("In.md"), { bigint: true });
  return { ino, birthtimeNs, mode };
}

/**
 * Runs `attempt` on a fresh vault for each step in turn. It gets a function that runs the binary
 * and has `atStep` decide on each call from that step on.
 */
async function atEveryStep(t, refused, attempt) {
  let step = 0;
  for (let wasReached = true; wasReached; step++) {
    const scene = new Scene(BEFORE);
    scene.env.MY_BRIDGE_BACKEND = "disk";
    // A note that has only just been saved would be waited for.
    for (const name of Object.keys(BEFORE)) {
      fs.utimesSync(scene.file(name), 0, 0);
    }

    let calls = 0;
    const run = (words, atStep) =>
      runInSteps(scene, words, (call) => {
        if (call in refused || !atStep) {
          return refused[call] ?? GO;
        }
        calls += 1;
        return calls > step ? atStep(call, calls - 1 - step) : GO;
      });

    try {
      await attempt(scene, run);
    } catch (error) {
      throw new Error(`at step ${step}`, { cause: error });
    } finally {
      await scene.close();
    }
    wasReached = calls > step;
  }

  t.diagnostic(`${step - 1} steps`);
  assert.ok(step > 20, "the system calls were not seen");
}

/** Has a new server clear up, and asserts that the rename is whole or absent. Tells which. */
async function isWholeAfterRestart(scene, run, before) {
  const { status, log } = await run(["call", "list_notes"]);
  assert.equal(status, 0, log);

  const files = scene.files();
  const isWhole = "Longer.md" in files;
  assert.deepEqual(files, isWhole ? AFTER : BEFORE);
  assert.deepEqual(identity(scene), before);
  return isWhole;
}

const SAVES = {
  "in place": (file, text) => fs.promises.writeFile(file, text),
  "by a rename": async (file, text) => {
    await fs.promises.writeFile(`${file}~`, text);
    await fs.promises.rename(`${file}~`, file);
  },
};

for (const [disk, refused] of Object.entries(DISKS)) {
  test(`a kill at any step leaves whole notes, on ${disk}`, OPTIONS, async (t) => {
    await atEveryStep(t, refused, async (scene, run) => {
      const before = identity(scene);
      await run(RENAME, () => KILL);

      // Without hard links the name is free between two renames.
      const whole = [BEFORE["In.md"], AFTER["In.md"], ...(refused.link ? [undefined] : [])];
      assert.ok(whole.includes(scene.files()["In.md"]), scene.files()["In.md"]);
      await isWholeAfterRestart(scene, run, before);
    });
  });

  for (const [fullness, isFull] of [
    ["stays full", () => true],
    ["is full for one call", (callsSince) => callsSince === 0],
  ]) {
    test(
      `the reply is true when the disk ${fullness} at any step, on ${disk}`,
      OPTIONS,
      async (t) => {
        await atEveryStep(t, refused, async (scene, run) => {
          const before = identity(scene);
          const { status, log } = await run(RENAME, (call, callsSince) => {
            return TAKES_ROOM.includes(call) && isFull(callsSince) ? ENOSPC : GO;
          });

          assert.match(log, status === 0 ? /^$/ : /free some space/);
          assert.equal(await isWholeAfterRestart(scene, run, before), status === 0, log);
        });
      },
    );
  }

  for (const [manner, save] of Object.entries(SAVES)) {
    test(`a save ${manner} at any step is kept, on ${disk}`, OPTIONS, async (t) => {
      await atEveryStep(t, refused, async (scene, run) => {
        const before = identity(scene);
        let saving;
        let call;

        const { status, log } = await run(
          ["call", "append_note", "path=In", "content=ours"],
          (next) => {
            if (saving) {
              return GO;
            }
            call = next;
            saving = save(scene.file("In.md"), "theirs\n");
            // The save may have to wait for the server, which waits for us.
            return Promise.race([saving, sleep(50)]).then(() => GO);
          },
        );
        await saving;

        assert.equal(status, 0, log);
        assert.deepEqual(Object.keys(scene.files()), ["In.md", "T.md"]);
        // Nothing shows a file that takes the name in the instant before a plain rename does.
        const canBeSeen = manner === "in place" || call !== "rename" || !refused["rename if free"];
        if (saving && canBeSeen) {
          assert.match(scene.text("In.md"), /^theirs\n(ours)?$/);
        }
        if (manner === "in place" && !refused.link) {
          assert.deepEqual(identity(scene), before);
        }
      });
    });
  }
}
