// The official clients, through the real binary and the real wasm.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { Agent, BINARY, DATA_JSON, ROOT, SAMPLE, Scene } from "./support/scene.mjs";

async function useTheTwelve(scene, agent, { note, word }) {
  assert.ok((await agent.paths("list_notes")).includes(note));
  assert.equal(await agent.text(note), scene.text(note));
  assert.ok((await agent.paths("search_notes", { query: word })).includes(note));
  assert.ok(scene.text(note).includes((await agent.items("get_headings", { path: note }))[0].heading));
  await agent.ok("create_note", { path: "新規/メモ", content: "#印" });
  assert.deepEqual((await agent.items("list_tags")).find(({ tag }) => tag === "#印"), { tag: "#印", count: 1 });
  await agent.ok("append_note", { path: "メモ", content: "追記\n" });
  await agent.ok("set_frontmatter", { path: "メモ", key: "済", value: true });
  assert.equal(scene.text("新規/メモ.md"), "---\n済: true\n---\n#印\n追記\n");
  await agent.ok("delete_note", { path: "メモ" });
  const [{ id }] = await agent.items("list_commands", { query: "ribbon" });
  await agent.ok("run_command", { id });
  assert.ok((await agent.ok("rename_note", { from: note, to: "改名" })).links_rewritten > 0);
  assert.equal((await agent.items("history"))[0].client, "tests");
  await agent.ok("undo");
  scene.changed({});
}

const inSample = { note: "Projects/Balcony garden.md", word: "shiso" };

test("client v1 uses the twelve tools", async (t) => {
  const scene = await Scene.of(t, SAMPLE, "app");
  await useTheTwelve(scene, await scene.server(), inSample);
});

for (const [era, mode] of [["legacy", "legacy"], ["modern", { pin: "2026-07-28" }]]) {
  for (const transport of ["stdio", "HTTP"]) {
    test(`client v2 uses them in the ${era} era over ${transport}`, async (t) => {
      const scene = await Scene.of(t, SAMPLE, "app");
      const server = transport === "HTTP" && (await scene.listen());
      const client = new Client({ name: "tests", version: "1" }, { versionNegotiation: { mode } });
      const headers = { authorization: `Bearer ${server.token}`, "user-agent": era === "legacy" ? "tests" : "other" };
      await client.connect(
        server
          ? new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit: { headers } })
          : new StdioClientTransport({ command: BINARY, env: scene.env }),
      );
      try {
        assert.equal(client.getNegotiatedProtocolVersion() === "2026-07-28", era === "modern");
        assert.equal((await client.listTools()).tools[0].name, "list_notes");
        assert.equal((await client.listResources()).resources.length, 7);
        await useTheTwelve(scene, new Agent(client), inSample);
      } finally {
        await client.close();
      }
    });
  }
}

const unpacker = `${ROOT}/../shared/acceptance/run`;
test("the twelve tools work on Obsidian's Japanese help", { skip: !fs.existsSync(unpacker) && "there is no ../shared" }, async (t) => {
  const scene = await Scene.of(t);
  spawnSync(unpacker, ["--unpack", "help/ja", scene.vault]);
  scene.before = scene.files();
  await scene.openApp();
  await useTheTwelve(scene, await scene.server("--backend", "app"), { note: "ユーザーインターフェイス/設定.md", word: "設定" });
});

test("the tool list is small, and every tool is described", async (t) => {
  const scene = await Scene.of(t);
  const [all, core] = [await (await scene.server()).tools(), await (await scene.server("--only", "core")).tools()];
  assert.ok(Buffer.byteLength(JSON.stringify(all)) <= 26_000 && Buffer.byteLength(JSON.stringify(core)) <= 9_000);
  assert.equal(core.length, 12);
  assert.deepEqual(all.filter((tool) => !tool.description || !("readOnlyHint" in tool.annotations)), []);
  const firstWriter = all.findIndex((tool) => tool.name === "create_note");
  assert.deepEqual(all.map((tool) => tool.annotations.readOnlyHint), all.map((_, index) => index < firstWriter));
});

test("each reason for not reaching the plugin has its own message", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  assert.match(scene.cli(scene.file("nowhere")).output, /nowhere is not a folder; set VAULT_PATH/);
  const agent = await scene.server("--backend", "app");
  await agent.fails(/^app_closed: .*never been enabled/, "read_note", { path: "A" });
  scene.settings({ token: "ab".repeat(24) });
  await agent.fails(/^app_closed: Obsidian is closed/, "read_note", { path: "A" });
  const old = http.createServer((_, response) => response.end('{"protocol":0}')).listen(0, "127.0.0.1");
  t.after(() => old.close());
  await once(old, "listening");
  const hopeful = await scene.server("--backend", "app", "--plugin-url", `http://127.0.0.1:${old.address().port}`);
  await hopeful.fails(/too old/, "read_note", { path: "A" });
});

test("a copy of a vault does not take the original's plugin for its own", async (t) => {
  const original = await Scene.of(t, { "A.md": "original" }, "app");
  const copy = await Scene.of(t, { "A.md": "copy", [DATA_JSON]: original.settings() });
  await (await copy.server("--backend", "auto")).ok("append_note", { path: "A", content: "x" });
  original.changed({});
  copy.changed({ "A.md": "copy\nx" });
});

test("the server follows Obsidian starting, stopping and changing its token", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  const agent = await scene.server("--backend", "auto");
  for (const token of ["ab".repeat(24), "cd".repeat(24)]) {
    assert.equal((await agent.ok("vault_info")).app, "closed");
    scene.settings({ token });
    await scene.openApp();
    assert.equal((await agent.ok("vault_info")).app, "connected");
    await scene.app.stop();
  }
});
