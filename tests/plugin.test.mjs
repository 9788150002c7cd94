// What the plugin does in states that only the test host can be put in.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { test } from "node:test";

import { DATA_JSON, ROOT, Scene, eventually, freePort } from "./support/scene.mjs";

const open = (t, files = { "A.md": "a\n" }) => Scene.of(t, files, "app");

test("main.js is under 2 MB", () => {
  assert.ok(fs.statSync(`${ROOT}/dist/plugin/main.js`).size < 2_000_000);
});

test("a second vault has its own token, takes the next port and says so", async (t) => {
  const [first, second] = [await open(t), await open(t)];
  assert.match(first.settings().token, /^[0-9a-f]{48}$/);
  assert.notEqual(first.settings().token, second.settings().token);
  assert.equal(second.app.port, first.app.port + 1);
  assert.match(await second.app.tell({ notices: true }), new RegExp(String(second.app.port)));
});

test("the 401 proves who is there", async (t) => {
  const scene = await open(t);
  const { status, headers } = await fetch(`http://127.0.0.1:${scene.app.port}/status`, { headers: { "x-my-bridge-nonce": "n" } });
  const proof = createHmac("sha256", scene.settings().token).update(`n:${scene.app.port}`).digest("hex");
  assert.deepEqual([status, headers.get("x-my-bridge-proof")], [401, proof]);
});

test("unloading frees the port and drops idle connections", async (t) => {
  const { app } = await open(t);
  const idle = net.connect(app.port, "127.0.0.1").on("error", () => {});
  await once(idle, "connect");
  await Promise.all([app.tell({ unload: true }), new Promise((resolve) => idle.resume().on("close", resolve))]);
  const successor = net.createServer().listen(app.port, "127.0.0.1");
  await assert.doesNotReject(once(successor, "listening"));
  successor.close();
});

test("a changed data.json takes effect without a reload", async (t) => {
  const scene = await open(t, { "A.md": "a", "Diary/D.md": "#secret", "Kept/K.md": "[[A]]" });
  const old = scene.settings().token;
  scene.app.port = await freePort();
  scene.settings({ token: "ab".repeat(24), port: scene.app.port, disabled: ["delete"], hidden: ["diary"], protected: ["kept"] });
  await eventually(async () => assert.deepEqual((await scene.http("/notes")).json, ["A.md", "Kept/K.md"]));
  assert.equal((await scene.http("/notes", undefined, old)).status, 401);
  assert.deepEqual([(await scene.http("/tags")).json, (await scene.http("/search?query=secret")).json], [{}, []]);
  assert.equal((await scene.http("/note?path=Diary/D.md")).status, 404);
  for (const [route, body] of [["/delete", { path: "A.md" }], ["/append", { path: "KEPT/K", content: "x" }], ["/rename", { from: "A.md", to: "B.md" }]]) {
    assert.equal((await scene.http(route, body)).status, 403);
  }
  scene.changed({});
});

test("with editing switched off, a move cannot rewrite links", async (t) => {
  const scene = await open(t, { "A.md": "", "In.md": "[[A]]", [DATA_JSON]: { disabled: ["rewrite"] } });
  assert.equal((await scene.http("/rename", { from: "A.md", to: "B.md" })).status, 403);
  assert.equal((await scene.http("/rename", { from: "In.md", to: "Out.md" })).status, 200);
  scene.changed({ "In.md": null, "Out.md": "[[A]]" });
});

test("a broken data.json is reported, lets nobody in, and is left alone", async (t) => {
  const scene = await open(t, { [DATA_JSON]: '{"token": "abc' });
  assert.match(await scene.app.tell({ notices: true }), /cannot be parsed/);
  assert.deepEqual([(await scene.http("/notes", undefined, "")).status, scene.text(DATA_JSON)], [401, '{"token": "abc']);
});

test("a panic answers 500, and the next request works", async (t) => {
  const scene = await open(t);
  const waiting = net.connect(scene.app.port, "127.0.0.1");
  t.after(() => waiting.destroy());
  waiting.write(`POST /create HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${scene.settings().token}\r\nContent-Length: 9\r\n\r\n`);
  await scene.http("/notes");
  const [[answer]] = await Promise.all([once(waiting, "data"), scene.app.tell({ crash: true })]);
  assert.match(String(answer), /^HTTP\/1.1 500/);
  assert.equal((await scene.http("/append", { path: "A.md", content: "b" })).status, 200);
  scene.changed({ "A.md": "a\nb" });
});

test("a file that Obsidian has not noticed is never overwritten", async (t) => {
  const scene = await open(t);
  await scene.app.tell({ blind: true });
  scene.put("Synced.md", "theirs");
  for (const [route, body] of [["/append", { path: "Synced.md", content: "x" }], ["/rename", { from: "A.md", to: "Synced.md" }]]) {
    assert.equal((await scene.http(route, body)).status, 409);
  }
  scene.changed({ "Synced.md": "theirs" });
  assert.equal(await (await scene.server("--backend", "auto")).text("Synced"), "theirs");
});

test("unsaved typing survives a write, and goes to the trash with its note", async (t) => {
  const scene = await open(t, { "A.md": "a\n", ".obsidian/app.json": { trashOption: "none" } });
  await scene.app.tell({ type: "A.md", text: "typed\n" });
  await scene.http("/append", { path: "A.md", content: "added\n" });
  await scene.app.tell({ type: "A.md", text: "more\n" });
  await scene.http("/delete", { path: "A.md" });
  assert.equal(scene.text(".trash/A.md"), "a\ntyped\nadded\nmore\n");
});

test("a command runs only when it can, and a missing private API is named", async (t) => {
  const scene = await open(t);
  const run = async (id) => (await scene.http("/command", { id })).status;
  assert.deepEqual([await run("app:toggle-ribbon"), await run("editor:toggle-bold"), await run("host:fail")], [200, 409, 409]);
  await scene.http("/open", { path: "A" });
  assert.equal(await run("editor:toggle-bold"), 200);
  await scene.app.tell({ removePrivate: "commands" });
  assert.match((await scene.http("/commands")).json.error, /has no App\.commands/);
});
