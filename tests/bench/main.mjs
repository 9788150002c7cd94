// Usage: ./build.sh bench [VAULT] [--only PART,PART] [--note PATH]
//
// Each figure stands beside a yardstick from the same run. A given vault is copied and never changed.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

import { Scene } from "../support/scene.mjs";
import { HUB, generate } from "./generate.mjs";
import { load } from "./load.mjs";
import { plugin } from "./plugin.mjs";
import { rename } from "./rename.mjs";
import { search } from "./search.mjs";
import { vectors } from "./vectors.mjs";

const PARTS = { search, plugin, rename, vectors, load };
const options = { only: { type: "string", default: Object.keys(PARTS).join() }, note: { type: "string" } };
const { values, positionals: [given] } = parseArgs({ options, allowPositionals: true });
const wanted = values.only.split(",");
if (wanted.some((name) => !PARTS[name])) throw new Error(`--only takes ${Object.keys(PARTS).join(", ")}`);

/** The note whose name most wikilinks use. */
function mostLinked(scene, notes) {
  const counts = new Map();
  for (const note of notes) for (const [, name] of scene.text(note).matchAll(/\[\[([^\]|#]+)/g)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const count = (note) => counts.get(path.basename(note, ".md")) ?? 0;
  return notes.reduce((best, note) => (count(note) > count(best) ? note : best));
}

async function measure(title, fill, parts) {
  const scene = new Scene();
  try {
    fill(scene);
    // Or the system would be writing the vault out during the measurements.
    spawnSync("sync");
    scene.env.MY_BRIDGE_BACKEND = "disk";
    const notes = fs.readdirSync(scene.vault, { recursive: true }).filter((name) => name.endsWith(".md") && !name.startsWith("."));
    const bytes = notes.reduce((sum, name) => sum + fs.statSync(scene.file(name)).size, 0);
    const note = values.note ?? (given ? mostLinked(scene, notes) : HUB);
    console.log(`\n${title}: ${notes.length} notes, ${(bytes / 1e6).toFixed(1)} MB`);
    for (const name of parts.filter((name) => wanted.includes(name))) await PARTS[name](scene, { bytes, note });
  } finally {
    await scene.close();
  }
}

if (given) {
  // Without its plugins' data, so that the copy has no token, port or limits of the original.
  const copy = (scene) => fs.cpSync(given, scene.vault, { recursive: true, dereference: true, filter: (name) => !/\.obsidian.plugins$/.test(name) });
  await measure(given, copy, Object.keys(PARTS));
} else {
  await measure("Generated", (scene) => generate(scene, 5000), ["search", "plugin", "rename", "load"]);
  await measure("Generated, ten times the size", (scene) => generate(scene, 50_000), ["search", "rename", "vectors"]);
}
