// An append to a very long note, and the undo of many edits in one, at two sizes.
import assert from "node:assert/strict";
import fs from "node:fs";

import { range } from "../support/scene.mjs";
import { BYTES_PER_MB, peakMemory, report, timed } from "./measure.mjs";

const SIZES_IN_MB = [4, 40];
const NOTE = "A very long log.md";
const TARGET = "Linked from the log";

/** Adds notes of its own to the vault, and takes them away again. */
export async function longNote(scene) {
  let shorter;
  for (const size of SIZES_IN_MB) {
    const line = (number) => `- [ ] task ${number} for [[${TARGET}]]\n- [ ] rest #log\n`;
    const count = Math.floor((size * BYTES_PER_MB) / line(500_000).length);
    scene.put(NOTE, range(count).map(line).join(""));
    scene.put(`${TARGET}.md`, "");

    const agent = await scene.server();
    const append = await timed(() => agent.ok("append_note", { path: NOTE, content: "- more\n" }));
    report(`append to a ${size} MB note`, append, "ms");
    report("  peak memory", peakMemory(agent.pid), "MB", { name: "the note", value: size });

    await agent.ok("rename_note", { from: TARGET, to: "Renamed for the log" });
    scene.put(NOTE, scene.text(NOTE).replace("#log\n", "#log\n- typed since\n"));
    const undo = await timed(() => agent.ok("undo"));
    assert.doesNotMatch(scene.text(NOTE), /Renamed/);
    report("  undo, with half its lines changed", undo, "ms", shorter);
    shorter = { name: `${size} MB`, value: undo };

    await agent.client.close();
    fs.rmSync(scene.file(NOTE));
    fs.rmSync(scene.file(`${TARGET}.md`));
  }
}
