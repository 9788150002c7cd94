// What a hook adds to a client's call, as whole processes, in a tracked vault with a hidden folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";

import { BINARY } from "../support/paths.mjs";
import { median, report, ripgrep, timed } from "./measure.mjs";

const RUNS = 9;
const NOTE = "Edited by a client.md";

export async function hooks(scene) {
  const env = { ...process.env, ...scene.env, MY_BRIDGE_HIDE: "Diary" };
  const run = (words, input) => {
    const { status, stdout, stderr } = spawnSync(BINARY, words, { env, input, encoding: "utf8" });
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stdout, /"block"|has not recorded/);
  };

  /** Prints the time of the hook before a call, and of the one after it. */
  async function measure(label, message, effect, yardstick) {
    const hook = (event) => () =>
      run(["hook", "claude"], JSON.stringify({ ...message, hook_event_name: event }));

    const before = [];
    const after = [];
    for (let round = 0; round < RUNS; round++) {
      before.push(await timed(hook("PreToolUse")));
      effect();
      after.push(await timed(hook("PostToolUse")));
    }
    report(`hook before ${label}`, median(before), "ms", yardstick);
    report(`hook after ${label}`, median(after), "ms", yardstick);
  }

  const shell = (cwd, command) => ({ cwd, tool_name: "Bash", tool_input: { command } });
  const edit = { cwd: scene.vault, tool_name: "Edit", tool_input: { file_path: scene.file(NOTE) } };
  const append = () => fs.appendFileSync(scene.file(NOTE), "more\n");

  scene.put(NOTE, "");
  run(["snapshot"]);
  const pass = await ripgrep(scene);

  await measure("a call elsewhere", shell(scene.root, "cargo test"), () => {});
  await measure("a file edit", edit, append);
  await measure("a shell command", shell(scene.vault, `echo more >> '${NOTE}'`), append, pass);

  run(["snapshot", "--forget"]);
  fs.rmSync(scene.file(NOTE));
}
