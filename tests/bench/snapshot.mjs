// Tracking, as whole processes: the first snapshot with the room that it takes, and a later one.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { BINARY } from "../support/scene.mjs";
import { BYTES_PER_MB, median, medianTime, report, ripgrep, timed } from "./measure.mjs";

const RUNS = 3;

export async function snapshot(scene, { bytes }) {
  const yardstick = await ripgrep(scene);

  const firsts = [];
  for (let count = 0; count < RUNS; count++) {
    await run(scene, "--forget");
    firsts.push(await timed(() => run(scene)));
  }
  const size = sizeOfCopies(scene);
  const unchanged = await medianTime(RUNS, () => run(scene));
  // The other parts measure a vault that is not tracked.
  await run(scene, "--forget");

  const notes = { name: "the notes", value: bytes / BYTES_PER_MB };
  report("first snapshot", median(firsts), "ms", yardstick);
  report("its copies", size / BYTES_PER_MB, "MB", notes);
  report("snapshot with nothing changed", unchanged, "ms", yardstick);
}

async function run(scene, ...flags) {
  const child = scene.spawn(BINARY, ["snapshot", ...flags]);
  const [status] = await once(child, "close");
  assert.equal(status, 0, child.log);
}

function sizeOfCopies(scene) {
  const names = fs.readdirSync(scene.state, { recursive: true });
  const copies = names.filter((name) => path.basename(path.dirname(name)) === "tracked");

  assert.ok(copies.length > 0, "the copies were not found");
  return copies.reduce((sum, name) => sum + fs.statSync(path.join(scene.state, name)).size, 0);
}
