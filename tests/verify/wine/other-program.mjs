// Drives other-program.c.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

import { BINARY } from "../../support/paths.mjs";
import { asServerSees } from "../../support/platform.mjs";

const PROGRAM = path.join(path.dirname(BINARY), "other-program.exe");

/**
 * The name in the manner of `PRIVAT~1` that Windows also knows the file by.
 * @param {string} file
 */
export function shortName(file) {
  return execFileSync("wine", [PROGRAM, "short", asServerSees(file)], { encoding: "utf8" });
}

/**
 * Holds a file open. Gives a function that appends its argument, if any, and lets go.
 * @param {import("../../support/scene.mjs").Scene} scene
 * @param {"allow" | "share" | "seize"} manner Whether others may do anything meanwhile, read, or nothing.
 * @param {string} file
 * @returns {Promise<(text?: string) => Promise<void>>}
 */
export async function hold(scene, manner, file) {
  const holder = scene.spawn("wine", [PROGRAM, manner, asServerSees(file)]);
  const [greeting] = await Promise.race([once(holder.stdout, "data"), holder.ended]);
  assert.match(String(greeting), /^held/, holder.log);

  return async (text) => {
    holder.stdin.end(text);
    const [code] = await holder.ended;
    assert.equal(code, 0, holder.log);
  };
}
