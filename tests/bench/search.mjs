// Reading, beside ripgrep. Times include the MCP round trip.
import { setTimeout as sleep } from "node:timers/promises";

import { median, medianTime, memory, report, ripgrep, timed } from "./measure.mjs";

const QUERIES = ["graph view", "同期", "zzqxjkv", "plugin", "暗号化", "daily note template", "encryption", "検索"];
const BASE = 'filters:\n  or:\n    - rating > 7\n    - file.hasTag("topic/3")\n    - file.name.contains("Settings")';

async function start(scene) {
  const spawned = performance.now();
  const agent = await scene.server();
  await agent.tools();
  const listed = performance.now() - spawned;
  await agent.ok("search_notes", { query: "canvas" });
  return { agent, listed, searched: performance.now() - spawned };
}

export async function search(scene, { bytes, note }) {
  const grep = ["ripgrep", await ripgrep(scene)];
  report("ripgrep, one pass", grep[1], "ms");
  const starts = [];
  while (starts.length < 5) {
    await starts.at(-1)?.agent.client.close();
    starts.push(await start(scene));
  }
  const { agent } = starts.at(-1);
  report("spawn to tool list", median(starts.map(({ listed }) => listed)), "ms", grep);
  report("spawn to first search", median(starts.map(({ searched }) => searched)), "ms", grep);
  await agent.ok("list_tags");
  await sleep(2000);
  const times = [];
  for (const query of QUERIES) times.push(await timed(() => agent.ok("search_notes", { query })));
  report("median search", median(times), "ms", grep);
  report("slowest search", Math.max(...times), "ms", grep);
  report("backlinks", await timed(() => agent.ok("get_links", { path: note, direction: "in" })), "ms", grep);
  report("tags", await timed(() => agent.ok("list_tags")), "ms", grep);
  report("peak memory", memory(agent.pid, "VmHWM"), "MB", ["the Markdown", bytes / 1e6]);
  report("a base's filter, first", await timed(() => agent.ok("query_base", { yaml: BASE })), "ms", grep);
  report("a base's filter, again", await medianTime(3, () => agent.ok("query_base", { yaml: BASE })), "ms", grep);
  await agent.client.close();
}
