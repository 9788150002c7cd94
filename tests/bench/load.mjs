// Many HTTP clients that read and write at once. An error or a lost line fails the run.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { memory, report } from "./measure.mjs";

const [CLIENTS, SECONDS, SHARED_NOTES] = [32, 60, 4];

export async function load(scene, { note }) {
  const server = await scene.listen();
  const [deadline, written] = [Date.now() + SECONDS * 1000, []];
  const client = async (_, id) => {
    const agent = await server.agent();
    for (let round = 0; Date.now() < deadline; round++) {
      await agent.ok("search_notes", { query: "plugin" });
      await agent.text(note);
      await agent.ok("append_note", { path: `Load/${round % SHARED_NOTES}.md`, content: `${id}-${round}\n` });
      written.push(`${id}-${round}`);
    }
  };
  const watch = async () => {
    for (let quarter = 1; quarter <= 4; quarter++) {
      await sleep(SECONDS * 250);
      report(`memory after ${(SECONDS * quarter) / 4} s`, memory(server.pid, "VmRSS"), "MB");
    }
  };
  await Promise.all([watch(), ...Array.from({ length: CLIENTS }, client)]);
  await server.stop();
  const lines = Array.from({ length: SHARED_NOTES }, (_, index) => scene.text(`Load/${index}.md`).trim().split("\n"));
  assert.deepEqual(lines.flat().sort(), written.sort());
  report(`calls by ${CLIENTS} clients, no write lost`, (written.length * 3) / SECONDS, "/s");
}
