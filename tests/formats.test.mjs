// What a release stored must open in every later one. Never change a fixture; add a folder for a new version.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { DATA_JSON, PNG, ROOT, Scene, onLinux } from "./support/scene.mjs";

const V1 = path.join(ROOT, "tests/formats/v1");

test("data.json, version 1", async (t) => {
  const stored = fs.readFileSync(path.join(V1, "data.json"), "utf8");
  const scene = await Scene.of(t, { [DATA_JSON]: stored, "A.md": "", "Templates/T.md": "", "日記/D.md": "" });
  await scene.openApp({ HOST_LANGUAGE: "ja" });
  assert.deepEqual((await scene.http("/notes")).json.sort(), ["A.md", "Templates/T.md"]);
  const agent = await scene.server();
  await agent.fails(/^forbidden/, "delete_note", { path: "A" });
  await agent.fails(/^forbidden/, "append_note", { path: "T", content: "x" });
  assert.deepEqual(scene.settings(), JSON.parse(stored));
});

test("history, version 1", onLinux, async (t) => {
  const scene = await Scene.of(t, { "In/New.md": "\ufeff# 茶\r\none\r\ntwo", "Link.md": "[[New]]\n", "Made.md": "m" });
  const id = createHash("sha256").update(scene.vault).digest("hex").slice(0, 16);
  fs.cpSync(path.join(V1, "history"), path.join(scene.state, "vaults", id, "history"), { recursive: true });
  const agent = await scene.server();
  assert.deepEqual((await agent.items("history")).map(({ tool }) => tool), ["undo", "append_note", "transaction"]);
  await agent.ok("undo");
  assert.deepEqual(scene.files(), { "Old.md": "\ufeff# 茶\r\none\r\n", "Link.md": "[[Old]]\n", "p.png": PNG.toString("hex") });
});

test("oauth.json, version 1", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  fs.cpSync(path.join(V1, "oauth.json"), path.join(scene.state, "oauth.json"));
  const server = await scene.listen("--public-url", "https://home.example");
  assert.equal(await (await server.agent("access")).text("A"), "a");
  const body = new URLSearchParams({ grant_type: "refresh_token", client_id: "phone", refresh_token: "refresh" });
  assert.equal((await (await fetch(`${server.url}/token`, { method: "POST", body })).json()).scope, "read");
});
