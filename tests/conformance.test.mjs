// The official conformance suite. It sends no token, so a proxy adds one.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";

import { ROOT, Scene } from "./support/scene.mjs";

const SUITE = path.join(ROOT, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const APPLICABLE = [
  ...["server-initialize", "server-stateless", "ping", "tools-list", "resources-list", "sep-2164-resource-not-found"],
  ...["completion-complete", "caching", "dns-rebinding-protection", "http-header-validation"],
];
/** Why each other scenario does not apply. A new one fails the test until it is placed. */
const OTHERS = [
  [/^(tools-call-|json-schema-|http-custom-header-|resources-(read|templates)-)/, "it calls tools or resources that only the suite's own server has"],
  [/^(prompts-|logging-|elicitation-|input-required-|tasks-|sep-2640-|resources-(un)?subscribe)/, "the server does not declare that capability"],
  [/^server-(session-|sse-)/, "the server keeps no sessions and opens no streams"],
];
/** Checks inside applicable scenarios that need prompts, or tools that only the suite's own server has. */
const UNTESTABLE = [
  "sep-2549-prompts-list-caching-hints",
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
];

test("the scenarios that apply to a real server pass", { skip: parseInt(process.versions.node) < 22 && "the suite needs Node 22" }, async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  const server = await scene.listen();
  const proxy = http.createServer((request, response) => {
    const options = { method: request.method, headers: { ...request.headers, authorization: `Bearer ${server.token}` }, agent: false };
    request.pipe(http.request(server.url + request.url, options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const [url, results] = [`http://127.0.0.1:${proxy.address().port}/mcp`, path.join(scene.root, "results")];
  await scene.spawn(process.execPath, [SUITE, "server", "--url", url, "--suite", "all", "--output-dir", results], { stdio: ["ignore", "ignore", "pipe"] }).ended;

  const read = (folder) => [/^server-(.*)-\d{4}-\d\d-\d\dT/.exec(folder)[1], JSON.parse(fs.readFileSync(path.join(results, folder, "checks.json")))];
  const checks = Object.fromEntries(fs.readdirSync(results).map(read));
  assert.deepEqual(Object.keys(checks).filter((name) => !OTHERS.some(([pattern]) => pattern.test(name))).sort(), APPLICABLE.toSorted());
  for (const name of APPLICABLE) {
    assert.ok(checks[name].some((check) => check.status === "SUCCESS"), name);
    assert.deepEqual(checks[name].filter((check) => /FAILURE|WARNING/.test(check.status) && !UNTESTABLE.includes(check.id)), []);
  }
});
