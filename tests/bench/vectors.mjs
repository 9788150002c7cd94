// Search by meaning over 100,000 generated vectors. Set MY_BRIDGE_MODEL to a model's folder to embed the query with it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { Scene } from "../support/scene.mjs";
import { modelFiles } from "../support/tiny-model.mjs";
import { medianTime, report, ripgrep } from "./measure.mjs";

const [NOTES, PASSAGES] = [10_000, 10];
const QUERIES = ["how do I keep my notes safe", "端末の間でノートを同期する", "a picture of how pages connect", "毎日の記録", "word 7"];

export async function vectors(yardstick) {
  const scene = new Scene();
  try {
    const embed = (model) => assert.equal(scene.cli("embed", "--model", model).status, 0);
    const folder = path.join(scene.state, "meaning/vectors");
    const real = process.env.MY_BRIDGE_MODEL;
    if (real) embed(real);
    const [realFile] = real ? fs.readdirSync(folder) : [];
    const width = real ? JSON.parse(fs.readFileSync(path.join(real, "config.json"))).hidden_size : 384;
    for (const [name, bytes] of Object.entries(modelFiles([["word"]], width, 0))) scene.put(`.model/${name}`, bytes);
    for (let note = 0; note < NOTES; note++) scene.put(`${note}.md`, Array.from({ length: PASSAGES - 1 }, (_, index) => `# ${index}\nword ${note}\n`).join(""));
    embed(scene.file(".model"));
    if (real) {
      fs.renameSync(path.join(folder, fs.readdirSync(folder).find((name) => name !== realFile)), path.join(folder, realFile));
      embed(real);
    }
    const agent = await scene.server("--backend", "disk");
    const search = (query) => agent.ok("search_notes", { query, match: "meaning" });
    await search("warm up");
    const time = await medianTime(QUERIES.length, (index) => search(QUERIES[index]));
    report(`100,000 vectors, ${real ? "real" : "stand-in"} model`, time, "ms", ["ripgrep", await ripgrep(yardstick)]);
  } finally {
    await scene.close();
  }
}
