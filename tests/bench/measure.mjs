import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function medianTime(runs, action) {
  const times = [];
  while (times.length < runs) times.push(await timed(() => action(times.length)));
  return median(times);
}

export function ripgrep(scene) {
  const words = ["--no-ignore", "-t", "md", "-il", "canvas", scene.vault];
  return medianTime(5, () => assert.ifError(spawnSync("rg", words, { maxBuffer: 1 << 30 }).error));
}

/** `VmHWM` (the peak) or `VmRSS`, in MB. Not a number except on Linux. */
export function memory(pid, field) {
  if (process.platform !== "linux") return NaN;
  return (new RegExp(`${field}:\\s+(\\d+)`).exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024) / 1e6;
}

/** Prints a figure and, if there is one, its ratio to `[name, value]`. */
export function report(label, value, unit, yardstick) {
  const ratio = yardstick ? `${(value / yardstick[1]).toFixed(3).padStart(9)} × ${yardstick[0]}` : "";
  console.log(`  ${label.padEnd(38)}${value.toFixed(1).padStart(9)} ${unit.padEnd(3)}${ratio}`);
}
