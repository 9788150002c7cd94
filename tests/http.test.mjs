// `--http` with a bearer token.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { test } from "node:test";

import { Scene, eventually, onLinux } from "./support/scene.mjs";

const HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const rpc = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });

/** Unlike `fetch`, this can send any Host. */
async function send(url, headers = {}, body = rpc("ping")) {
  const [response] = await once(http.request(url, { method: "POST", agent: false, headers: { ...HEADERS, ...headers } }).end(body), "response");
  return { status: response.statusCode, headers: response.headers, text: (await response.toArray()).join("") };
}

async function connection(t, server) {
  const socket = net.connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  await once(socket, "connect");
  return socket;
}

test("nothing but health answers without the token, and the log keeps secrets and notes out", async (t) => {
  const server = await (await Scene.of(t, { "A.md": "private words" })).listen();
  for (const authorization of [undefined, "Bearer", "Bearer ", `Bearer ${server.token}x`, `Basic ${server.token}`]) {
    const reply = await send(`${server.url}/mcp`, authorization ? { authorization } : {});
    assert.deepEqual([reply.status, reply.headers["www-authenticate"].split(" ")[0]], [401, "Bearer"]);
  }
  assert.equal(await (await fetch(`${server.url}/health`)).text(), "ok\n");
  assert.equal((await send(`${server.url}/register`)).status, 404);
  assert.equal(await (await server.agent()).text("A"), "private words");
  assert.doesNotMatch(server.log, new RegExp(`${server.token}|private words`));
});

test("other hosts and origins are refused unless the owner allows the name", async (t) => {
  const server = await (await Scene.of(t, {})).listen("--allow-host", "nas.example");
  const status = async (headers) => (await send(`${server.url}/mcp`, { authorization: `Bearer ${server.token}`, ...headers })).status;
  assert.equal(await status({ host: "NAS.example:8751" }), 200);
  assert.equal(await status({ origin: server.url }), 200);
  for (const headers of [{ host: "other.example" }, { host: "nas.example.other.example" }, { origin: "https://other.example" }, { origin: "null" }]) {
    assert.equal(await status(headers), 403, JSON.stringify(headers));
  }
});

test("the owner's limits hold over HTTP", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a", "Secret/B.md": "b" });
  const agent = await (await scene.listen("--hide", "Secret", "--disable", "delete_note")).agent();
  assert.deepEqual(await agent.paths("list_notes"), ["A.md"]);
  await agent.fails(/delete_note/, "transaction", { operations: [{ tool: "delete_note", path: "A.md" }] });
  scene.changed({});
});

test("a guessable secret stops a server that others can reach", async (t) => {
  const scene = await Scene.of(t, {});
  scene.env.MY_BRIDGE_HTTP_TOKEN = "short";
  const { status, output } = scene.cli("--http", "127.0.0.1:0", "--public-url", "https://home.example");
  assert.notEqual(status, 0);
  assert.match(output, /16 characters/);
});

test("start-up prints the Funnel mounts of a sub-path", async (t) => {
  const server = await (await Scene.of(t, {})).listen("--public-url", "https://home.example/obsidian");
  const mounts = await eventually(() => [...server.log.matchAll(/--set-path (\S+) '(\S+)'/g)].map(([, mount, target]) => [mount, target.slice(server.url.length)]));
  const documents = ["oauth-protected-resource", "oauth-authorization-server"].map((name) => `/.well-known/${name}/obsidian`);
  assert.deepEqual(mounts, [["/obsidian", ""], ...documents.map((path) => [path, path])]);
});

test("large bodies, slow headers and too many connections are turned away", async (t) => {
  const server = await (await Scene.of(t, {})).listen();
  const large = await connection(t, server);
  large.write(`POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${server.token}\r\nContent-Length: 20000000\r\n\r\n`);
  assert.match(String(await once(large, "data")), /^HTTP\/1.1 413/);
  large.destroy();

  const slow = [];
  while (slow.length < 256) slow.push((await connection(t, server)).resume());
  slow.forEach((socket) => socket.write("GET /health HTTP/1.1\r\n"));
  assert.match(String(await once(await connection(t, server), "data")), /^HTTP\/1.1 503/);
  await eventually(() => assert.ok(slow.every((socket) => socket.destroyed)), 30);
  assert.equal((await fetch(`${server.url}/health`)).status, 200);
});

test("SIGTERM lets the write in progress finish", onLinux, async (t) => {
  const links = Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`${index}.md`, "[[Old]]"]));
  const scene = await Scene.of(t, { ...links, "Old.md": "" });
  const server = await scene.listen();
  const call = rpc("tools/call", { name: "rename_note", arguments: { from: "Old.md", to: "New.md" } });
  const reply = send(`${server.url}/mcp`, { authorization: `Bearer ${server.token}` }, call);
  while (scene.text("0.md") === "[[Old]]") await new Promise(setImmediate);
  assert.deepEqual(await server.stop(), [0, null]);
  assert.ok(!JSON.parse((await reply).text).result.isError);
  scene.changed({ ...Object.fromEntries(Object.keys(links).map((name) => [name, "[[New]]"])), "Old.md": null, "New.md": "" });
});
