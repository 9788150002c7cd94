// Reading, beside ripgrep. Times include the MCP round trip.
import { setTimeout as sleep } from "node:timers/promises";

import {
  BYTES_PER_MB,
  cpuTime,
  median,
  medianTime,
  peakMemory,
  report,
  ripgrep,
  timed,
} from "./measure.mjs";

const STARTS = 5;
const SETTLE_MS = 5000;
const QUERIES = [
  "graph view",
  "同期",
  "zzqxjkv",
  "plugin",
  "暗号化",
  "daily note template",
  "encryption",
  "検索",
];
const OTHER_SEARCHES = {
  "a mistyped search": { query: "encrytpion" },
  "a whole question": { query: "How do I sync my notes between two devices?" },
  "a phrase of common words": { query: '"of the"' },
};
/** These need the notes' text, or every link. */
const SCANS = {
  "lines with punctuation": ["search_content", { query: "- [ ]" }],
  "lines with a common word": ["search_content", { query: "plugin" }],
  "lines by regex": ["search_content", { query: String.raw`\d{4}-\d\d-\d\d`, regex: true }],
  "broken links": ["check_vault", { kind: "broken_links" }],
  orphans: ["check_vault", { kind: "orphans" }],
};
const COMMANDS = {
  "one call, with a typo": ["search_notes", "query=encrytpion"],
  "one call, for a missing note": ["read_note", "path=Nope"],
};
const BASE = `filters:
  or:
    - rating > 7
    - file.hasTag("topic/3")
    - file.name.contains("Settings")`;

export async function search(scene, { bytes, note }) {
  const yardstick = await ripgrep(scene);
  const reportTime = (label, time) => report(label, time, "ms", yardstick);
  report("ripgrep, one pass", yardstick.value, "ms");

  const markdown = { name: "the Markdown", value: bytes / BYTES_PER_MB };
  const unasked = await leaveUnasked(scene);
  reportTime("unasked, CPU", unasked.cpu);
  report("unasked, memory", unasked.memory, "MB", markdown);

  const { agent, toToolList, toFirstSearch } = await startRepeatedly(scene);
  reportTime("spawn to tool list", toToolList);
  reportTime("spawn to first search", toFirstSearch);

  // Waits for the rest of the index.
  await agent.ok("list_tags");
  await sleep(SETTLE_MS);

  const timeCall = (tool, values) => timed(() => agent.ok(tool, values));
  const searches = [];
  for (const query of QUERIES) {
    searches.push(await timeCall("search_notes", { query }));
  }
  reportTime("median search", median(searches));
  reportTime("slowest search", Math.max(...searches));
  reportTime("backlinks", await timeCall("get_links", { path: note, direction: "in" }));
  reportTime("tags", await timeCall("list_tags"));

  for (const [label, values] of Object.entries(OTHER_SEARCHES)) {
    reportTime(label, await timeCall("search_notes", values));
  }
  for (const [label, [tool, values]] of Object.entries(SCANS)) {
    reportTime(label, await timeCall(tool, values));
  }
  report("peak memory", peakMemory(agent.pid), "MB", markdown);

  reportTime("related notes", await timeCall("search_notes", { like: note }));

  const queryBase = () => agent.ok("query_base", { yaml: BASE });
  reportTime("a base's filter, first", await timed(queryBase));
  reportTime("a base's filter, again", await medianTime(3, queryBase));

  await agent.client.close();

  for (const [label, words] of Object.entries(COMMANDS)) {
    reportTime(label, await medianTime(3, () => scene.cli("call", ...words)));
  }
}

/** What a server has cost some seconds after a client listed its tools. */
async function leaveUnasked(scene) {
  const agent = await scene.server();
  await agent.tools();
  await sleep(SETTLE_MS);

  const cost = { cpu: cpuTime(agent.pid), memory: peakMemory(agent.pid) };
  await agent.client.close();
  return cost;
}

/** The median times from spawning a server, and an agent on the last one, which still runs. */
async function startRepeatedly(scene) {
  const toToolList = [];
  const toFirstSearch = [];
  let agent;

  for (let start = 0; start < STARTS; start++) {
    await agent?.client.close();

    const spawned = performance.now();
    agent = await scene.server();
    await agent.tools();
    toToolList.push(performance.now() - spawned);

    await agent.ok("search_notes", { query: "canvas" });
    toFirstSearch.push(performance.now() - spawned);
  }
  return { agent, toToolList: median(toToolList), toFirstSearch: median(toFirstSearch) };
}
