// Usage: ./build.sh bench [VAULT] [--only PART,PART] [--note PATH] [--seconds N]
//
// Each figure stands beside a yardstick from the same run. A given vault is copied and never
// changed.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

import { Scene } from "../support/scene.mjs";
import { dataview } from "./dataview.mjs";
import { HUB, generate } from "./generate.mjs";
import { hooks } from "./hooks.mjs";
import { load } from "./load.mjs";
import { longNote } from "./long-note.mjs";
import { many } from "./many.mjs";
import { BYTES_PER_MB } from "./measure.mjs";
import { pdfs } from "./pdfs.mjs";
import { plugin } from "./plugin.mjs";
import { rename } from "./rename.mjs";
import { search } from "./search.mjs";
import { snapshot } from "./snapshot.mjs";
import { vectors } from "./vectors.mjs";

const PARTS = {
  search,
  pdfs,
  plugin,
  rename,
  many,
  longNote,
  vectors,
  dataview,
  snapshot,
  hooks,
  load,
};
const PART_NAMES = Object.keys(PARTS);
const LOAD_SECONDS = 60;

const options = parseOptions();
if (options.vault) {
  await measure(options.vault, copyGivenVault, PART_NAMES);
} else {
  await measure("Generated", (scene) => generate(scene, 5000), [
    "search",
    "pdfs",
    "plugin",
    "rename",
    "load",
  ]);
  await measure("Generated, ten times the size", (scene) => generate(scene, 50_000), [
    "search",
    "rename",
    "many",
    "longNote",
    "vectors",
    "dataview",
    "snapshot",
    "hooks",
  ]);
}

function parseOptions() {
  const { values, positionals } = parseArgs({
    options: { only: { type: "string" }, note: { type: "string" }, seconds: { type: "string" } },
    allowPositionals: true,
  });

  const parts = values.only?.split(",") ?? PART_NAMES;
  if (!parts.every((name) => PART_NAMES.includes(name))) {
    throw new Error(`--only takes ${PART_NAMES.join(", ")}`);
  }

  const seconds = Number(values.seconds ?? LOAD_SECONDS);
  if (!(seconds > 0)) {
    throw new Error("--seconds takes the length of the load test");
  }
  return { vault: positionals[0], note: values.note, seconds, parts };
}

/** Without its plugins' data, so that the copy has no token, port or limits of the original. */
function copyGivenVault(scene) {
  fs.cpSync(options.vault, scene.vault, {
    recursive: true,
    dereference: true,
    filter: (name) => !/\.obsidian.plugins$/.test(name),
  });
}

/** Runs those of `parts` that were asked for, on a vault that `fill` makes. */
async function measure(title, fill, parts) {
  const scene = new Scene();
  scene.env.MY_BRIDGE_BACKEND = "disk";

  try {
    fill(scene);
    // Or the system would be writing the vault out during the measurements.
    spawnSync("sync");

    const notes = listNotes(scene);
    const bytes = notes.reduce((sum, name) => sum + fs.statSync(scene.file(name)).size, 0);
    const note = options.note ?? (options.vault ? mostLinked(scene, notes) : HUB);
    console.log(`\n${title}: ${notes.length} notes, ${(bytes / BYTES_PER_MB).toFixed(1)} MB`);

    for (const name of parts) {
      if (options.parts.includes(name)) {
        await PARTS[name](scene, { bytes, note, seconds: options.seconds });
      }
    }
  } finally {
    await scene.close();
  }
}

function listNotes(scene) {
  const names = fs.readdirSync(scene.vault, { recursive: true });
  return names.filter((name) => name.endsWith(".md") && !name.startsWith("."));
}

/** The note whose name most wikilinks use. */
function mostLinked(scene, notes) {
  const counts = new Map();
  for (const note of notes) {
    for (const [, name] of scene.text(note).matchAll(/\[\[([^\]|#]+)/g)) {
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }

  const linksTo = (note) => counts.get(path.basename(note, ".md")) ?? 0;
  return notes.reduce((best, note) => (linksTo(note) > linksTo(best) ? note : best));
}
