// Drives stepper.c.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

import { BINARY, ROOT } from "./paths.mjs";

export const GO = 0;
export const KILL = -1;

/** @type {string | undefined} */
let program;

function compiled() {
  if (!program) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "my-bridge-stepper-"));
    process.on("exit", () => fs.rmSync(folder, { recursive: true }));

    program = path.join(folder, "stepper");
    execFileSync("cc", ["-o", program, path.join(ROOT, "tests/support/stepper.c")]);
  }
  return program;
}

/**
 * Runs the binary to its end, and asks `decide` before each system call that changes a disk.
 * @param {import("./scene.mjs").Scene} scene
 * @param {string[]} words
 * @param {(call: string) => number | Promise<number>} decide Gives `GO`, `KILL` or an error's number.
 * @returns {Promise<{ status: number, log: string }>}
 */
export async function runInSteps(scene, words, decide) {
  // With one worker the calls come in the same order each time.
  const env = { RAYON_NUM_THREADS: "1" };
  const stdio = ["ignore", "ignore", "pipe", "pipe"];
  const child = scene.spawn(compiled(), [BINARY, ...words], { env, stdio });
  const closed = once(child, "close");

  const channel = child.stdio[3];
  for await (const call of readline.createInterface({ input: channel })) {
    channel.write(`${await decide(call)}\n`);
  }

  const [status] = await closed;
  return { status, log: child.log };
}
