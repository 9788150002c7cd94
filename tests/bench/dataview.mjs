// Dataview tables over the whole vault, beside ripgrep. Times include the MCP round trip.
//
// Dataview's own engine is no yardstick here: its npm package holds only the parser.
import { setTimeout as sleep } from "node:timers/promises";

import { currentMemory, medianTime, report, ripgrep, timed } from "./measure.mjs";

const RUNS = 5;
const SETTLE_MS = 2000;
const TABLE = "TABLE file.size, file.etags, rating SORT file.mtime DESC";
const CALLS = {
  "a table of all notes, as Markdown": { query: TABLE },
  "a table of all notes, as JSON": { query: TABLE, format: "json" },
  "a table of notes by folder": { query: "TABLE length(rows) GROUP BY file.folder" },
  "open tasks": { query: "TASK WHERE !completed", format: "json" },
};

export async function dataview(scene) {
  const yardstick = await ripgrep(scene);
  report("ripgrep, one pass", yardstick.value, "ms");

  // Waits for the index, so that the first query pays only for what Dataview adds.
  const agent = await scene.server();
  await agent.ok("list_tags");
  await sleep(SETTLE_MS);

  const memoryBefore = currentMemory(agent.pid);
  const first = await timed(() => agent.ok("query_dataview", { query: TABLE }));
  report("the first Dataview query", first, "ms", yardstick);
  report("memory that it adds", currentMemory(agent.pid) - memoryBefore, "MB");

  for (const [label, values] of Object.entries(CALLS)) {
    const time = await medianTime(RUNS, () => agent.ok("query_dataview", values));
    report(label, time, "ms", yardstick);
  }

  const tasks = { query: "not done\nsort by description\ngroup by folder" };
  const tasksTime = await medianTime(RUNS, () => agent.ok("list_tasks", tasks));
  report("a query of the Tasks plugin", tasksTime, "ms", yardstick);

  await agent.client.close();
}
