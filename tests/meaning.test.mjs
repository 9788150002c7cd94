// Search by meaning, with a tiny model that knows a few words and a stand-in for the hub.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";

import { BINARY, Scene, eventually } from "./support/scene.mjs";
import { modelFiles } from "./support/tiny-model.mjs";

const MODEL = modelFiles([["tea", "緑茶", "brew"], ["train", "電車"], ["cat", "猫"]], 8);
const NOTES = { "A.md": "# Kitchen\nbrew\n# Other\nnothing", "B.md": "train", "Secret/C.md": "tea" };
const first = async (agent, query) => (await agent.ok("search_notes", { query, match: "meaning" })).items[0];

test("without a model, the tool says how to get one", async (t) => {
  await (await (await Scene.of(t, NOTES)).server()).fails(/my-bridge embed/, "search_notes", { query: "tea", match: "meaning" });
});

test("a download resumes, and search finds other words, new notes and nothing hidden", async (t) => {
  const ranges = [];
  const hub = http.createServer((request, response) => {
    const file = MODEL[request.url.replace("/owner/tiny/resolve/main/", "")];
    if (!file) return response.writeHead(404).end();
    const start = parseInt(request.headers.range.slice("bytes=".length));
    response.writeHead(206, { "content-length": file.length - start });
    if (request.url.endsWith(".safetensors") && ranges.push(start) === 1) response.write(file.subarray(0, 1000), () => response.socket.end());
    else response.end(file.subarray(start));
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  t.after(() => hub.close());
  const scene = await Scene.of(t, NOTES);
  const env = { HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`, NO_PROXY: "127.0.0.1" };
  const embed = async () => (await scene.spawn(BINARY, ["embed", "--model", "owner/tiny"], { env }).ended)[0];
  assert.deepEqual([await embed(), await embed(), ranges], [1, 0, [0, 999]]);
  assert.match(scene.cli("embed").output, /3 notes are ready.*\(0 new passages/);
  scene.changed({});

  const agent = await scene.server("--hide", "Secret");
  assert.deepEqual(await first(agent, "緑茶"), { path: "A.md", matchedIn: "content", excerpt: "brew" });
  assert.equal((await first(agent, "電車")).path, "B.md");
  assert.deepEqual(await agent.paths("search_notes", { query: "tea", match: "meaning" }), ["A.md", "B.md"]);
  assert.deepEqual(await agent.paths("search_notes", { query: "緑茶 -file:A", match: "meaning" }), ["B.md"]);
  scene.put("D.md", "cat");
  await eventually(async () => assert.equal((await first(agent, "猫")).path, "D.md"));
});
