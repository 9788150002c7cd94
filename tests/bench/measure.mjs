// Taking figures and printing them. Times are in milliseconds.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";

export const BYTES_PER_MB = 1e6;

const RIPGREP_RUNS = 5;
const MS_PER_TICK = 10;

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}

/** `action` gets the number of its run, from 0. */
export async function medianTime(runs, action) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    times.push(await timed(() => action(run)));
  }
  return median(times);
}

/** A yardstick: the time of one pass by ripgrep over every note. */
export async function ripgrep(scene) {
  const words = ["--no-ignore", "-t", "md", "-il", "canvas", scene.vault];

  const value = await medianTime(RIPGREP_RUNS, () => {
    const { error } = spawnSync("rg", words, { maxBuffer: Infinity });
    assert.ifError(error);
  });
  return { name: "ripgrep", value };
}

/** A yardstick: the plainest way to replace files that survives a power cut. */
export function rewriteDurably(files) {
  for (const file of files) {
    fs.writeFileSync(`${file}.new`, fs.readFileSync(file), { flush: true });
    fs.renameSync(`${file}.new`, file);
  }
}

/**
 * The CPU time that a process has used, to the nearest 10 ms. Not a number except on Linux.
 * @param {number} pid
 */
export function cpuTime(pid) {
  if (process.platform !== "linux") {
    return NaN;
  }

  const afterName = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const [user, system] = afterName.slice(11, 13).map(Number);
  return (user + system) * MS_PER_TICK;
}

export function peakMemory(pid) {
  return memory(pid, "VmHWM");
}

export function currentMemory(pid) {
  return memory(pid, "VmRSS");
}

/** In MB. Not a number except on Linux. */
function memory(pid, field) {
  if (process.platform !== "linux") {
    return NaN;
  }

  const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
  const [, kibibytes] = new RegExp(`${field}:\\s+(\\d+)`).exec(status);
  return (Number(kibibytes) * 1024) / BYTES_PER_MB;
}

/** Prints a figure, and its ratio to a yardstick, `{ name, value }`, if there is one. */
export function report(label, value, unit, yardstick) {
  let line = `  ${label.padEnd(38)}${value.toFixed(1).padStart(9)} ${unit.padEnd(3)}`;

  if (yardstick) {
    const ratio = value / yardstick.value;
    line += `${ratio.toFixed(3).padStart(9)} × ${yardstick.name}`;
  }
  console.log(line);
}
