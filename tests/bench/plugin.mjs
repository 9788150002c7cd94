// The plugin's /search over every note, in the test host, beside the loop that a JavaScript plugin would use.
import assert from "node:assert/strict";
import { once } from "node:events";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";

import { Host } from "../host/app.mjs";
import { request } from "../support/scene.mjs";
import { medianTime, report } from "./measure.mjs";

const ABSENT = "zzqxjkv";

export async function plugin(scene) {
  scene.settings({ token: "bench" });
  // The host never closes its watchers, so it gets a thread that can be ended.
  const worker = new Worker(new URL(import.meta.url), { workerData: scene.vault });
  const [{ loop, endpoint, stall }] = await once(worker, "message");
  await worker.terminate();
  report("JavaScript loop over every note", loop, "ms");
  report("plugin /search", endpoint, "ms", ["the loop", loop]);
  report("longest stall of the app", stall, "ms");
}

if (!isMainThread) {
  const host = new Host(workerData);
  const [port, { vault }] = [await host.load(), host.app];
  const loop = async () => {
    for (const file of vault.getMarkdownFiles()) assert.ok(!(await vault.cachedRead(file)).toLowerCase().includes(ABSENT));
  };
  await loop();
  await request(port, "bench", "/tags");
  const [times, delay] = [{ loop: await medianTime(9, loop) }, monitorEventLoopDelay({ resolution: 1 })];
  await sleep(100);
  delay.enable();
  times.endpoint = await medianTime(9, async () => assert.deepEqual((await request(port, "bench", `/search?query=${ABSENT}`)).json, []));
  parentPort.postMessage({ ...times, stall: delay.max / 1e6 });
}
