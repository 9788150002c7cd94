// What PDFs cost a search of the notes, beside the same vault without them.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { pdfOf } from "../support/pdf.mjs";
import { range } from "../support/range.mjs";
import { median, medianTime, peakMemory, report, timed } from "./measure.mjs";

const PDFS = 1000;
const PAGES = 10;
const STARTS = 9;
const POLL_MS = 500;
const LINE = "A page on soil and seed. 畑の土づくりと種まきについて。".repeat(40);

export async function pdfs(scene) {
  const papers = range(PDFS).map((paper) =>
    range(PAGES).map((page) => `p${paper}x${page} ${LINE}`),
  );
  for (const [index, pages] of papers.entries()) {
    scene.put(`Papers/${index}.pdf`, pdfOf(...pages));
  }
  await compareStarts(scene, "first search, 1,000 new PDFs");

  const agent = await scene.server();
  const search = (query) => agent.ok("search_notes", { query });
  const reading = await timed(async () => {
    while ((await search("canvas")).pdfs_pending) {
      await sleep(POLL_MS);
    }
  });
  report("reading them all", reading / 1000, "s");
  report("a word in one of them", await medianTime(STARTS, () => search("p500x5")), "ms");
  report("a word in all of them", await medianTime(STARTS, () => search("seed")), "ms");
  report("peak memory", peakMemory(agent.pid), "MB");
  await agent.client.close();

  await compareStarts(scene, "first search, 1,000 cached PDFs");
  fs.rmSync(scene.file("Papers"), { recursive: true });
}

/** Starts with and without the PDFs by turns, so that both meet the same load. */
async function compareStarts(scene, label) {
  // A dot folder is not part of the vault. The other state folder keeps the cache from being tidied.
  const shown = scene.file("Papers");
  const aside = scene.file(".papers");
  const withPdfs = [];
  const without = [];

  for (let start = 0; start < STARTS; start++) {
    withPdfs.push(await timeFirstSearch(scene));

    fs.renameSync(shown, aside);
    without.push(await timeFirstSearch(scene, "--state-dir", `${scene.state}-other`));
    fs.renameSync(aside, shown);
  }
  report(label, median(withPdfs), "ms", { name: "without them", value: median(without) });
}

async function timeFirstSearch(scene, ...flags) {
  let agent;
  const time = await timed(async () => {
    agent = await scene.server(...flags);
    await agent.ok("search_notes", { query: "canvas" });
  });

  await agent.client.close();
  return time;
}
