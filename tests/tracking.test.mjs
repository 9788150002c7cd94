// A tracked vault, across processes: several at once, kills, full disks and both stores.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";

import { BINARY, Scene, needs, onBothStores, onLinux, range } from "./support/scene.mjs";
import { GO, KILL, runInSteps } from "./support/stepper.mjs";

const BEFORE = { "A.md": "\ufeffa\r\n", "B.md": "bees\n", "C.md": "猫" };

async function run(scene, ...words) {
  const child = scene.spawn(BINARY, words);
  const chunks = [];
  child.stdout.on("data", (chunk) => chunks.push(chunk));

  const [status] = await once(child, "close");
  assert.equal(status, 0, child.log);
  return Buffer.concat(chunks).toString();
}

async function history(scene) {
  return JSON.parse(await run(scene, "call", "history")).items;
}

function changeOutside(scene) {
  fs.writeFileSync(scene.file("A.md"), "edited\n");
  // A note that has only just been saved would be waited for.
  fs.utimesSync(scene.file("A.md"), 0, 0);
  fs.renameSync(scene.file("B.md"), scene.file("Hive.md"));
  fs.rmSync(scene.file("C.md"));
}

onBothStores("an outside change is recorded before a write, and undone alone", async (start) => {
  const scene = await start(BEFORE);
  assert.match(await run(scene, "snapshot"), /Copied 3 files/);
  const agent = await scene.server();

  changeOutside(scene);
  await agent.ok("create_note", { path: "N", content: "n" });
  const [own, outside, ...rest] = (await agent.ok("history")).items;
  assert.deepEqual([own.changed, outside.client, rest], [["N.md"], "outside", []]);

  await run(scene, "undo", outside.op);
  assert.deepEqual(scene.files(), { ...BEFORE, "N.md": "n" });
});

test("several processes at once record each change once", async (t) => {
  const scene = await Scene.of(t, BEFORE);
  await Promise.all(range(3).map(() => run(scene, "snapshot")));

  changeOutside(scene);
  const create = (number) => run(scene, "call", "create_note", `path=N${number}`, "content=n");
  await Promise.all(range(4).flatMap((number) => [run(scene, "snapshot"), create(number)]));

  const tools = (await history(scene)).map(({ tool }) => tool);
  assert.deepEqual(tools, [...Array(4).fill("create_note"), "snapshot"]);
});

const FAULTS = {
  "a kill": () => KILL,
  "a full disk": (call) => (["create", "write"].includes(call) ? os.constants.errno.ENOSPC : GO),
};

for (const [fault, decide] of Object.entries(FAULTS)) {
  const options = { skip: onLinux.skip || needs("cc").skip };

  test(`${fault} at any step of a snapshot loses and repeats nothing`, options, async (t) => {
    let step = 0;
    for (let wasReached = true; wasReached; step++) {
      const scene = await Scene.of(t, BEFORE);
      const snapshotWithFault = async () => {
        let calls = 0;
        await runInSteps(scene, ["snapshot"], (call) => {
          calls += 1;
          return calls > step ? decide(call) : GO;
        });
        return calls > step;
      };

      wasReached = await snapshotWithFault();
      await run(scene, "snapshot");
      changeOutside(scene);
      wasReached = (await snapshotWithFault()) || wasReached;

      const items = await history(scene);
      assert.equal(items.length, 1, `at step ${step}`);
      await run(scene, "undo", items[0].op);
      assert.deepEqual(scene.files(), BEFORE, `at step ${step}`);
    }
    assert.ok(step > 10, "the system calls were not seen");
  });
}
