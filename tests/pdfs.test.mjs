// Searching PDFs, which a server reads in the background and in processes of their own.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { pdfOf, pdfOfForms } from "./support/pdf.mjs";
import { BINARY, DATA_JSON, Scene, eventually, onLinux } from "./support/scene.mjs";

const SECONDS_FOR_LIMITS = 60;

/** The reply once no PDF is left to read. */
function settled(agent, tool, values) {
  const ask = async () => {
    const reply = await agent.ok(tool, values);
    assert.equal(reply.pdfs_pending, undefined);
    return reply;
  };
  return eventually(ask, SECONDS_FOR_LIMITS);
}

async function places(agent, tool, query) {
  const { items } = await settled(agent, tool, { query });
  return items.map((item) => `${item.path} ${item.page}`).sort();
}

function cachedWith(scene, word) {
  const entries = fs.readdirSync(scene.state, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && entry.name !== "turn");
  const paths = files.map((file) => path.join(file.parentPath, file.name));
  return paths.find((file) => fs.readFileSync(file).includes(word));
}

test("both searches find a page, and follow a change", async (t) => {
  const scene = await Scene.of(t, { "茶.pdf": pdfOf("土づくり", "京都の緑茶") });
  const agent = await scene.server();

  assert.deepEqual(await places(agent, "search_notes", "緑茶"), ["茶.pdf 2"]);
  assert.deepEqual(await places(agent, "search_content", "緑茶"), ["茶.pdf 2"]);

  scene.put("茶.pdf", pdfOf("麦茶"));
  await eventually(async () => {
    assert.deepEqual(await places(agent, "search_notes", "麦茶"), ["茶.pdf 1"]);
    assert.ok(!cachedWith(scene, "緑茶"));
  });
});

test("a server's first search finds the PDFs that an earlier one has read", async (t) => {
  const names = [..."ABCDEFG"].map((letter) => `${letter}.pdf`);
  const scene = await Scene.of(t, Object.fromEntries(names.map((name) => [name, pdfOf("kiwi")])));
  await places(await scene.server(), "search_notes", "kiwi");

  const agent = await scene.server();
  const { total, pdfs_pending } = await agent.ok("search_notes", { query: "kiwi" });
  assert.deepEqual([total, pdfs_pending], [names.length, undefined]);
});

test("a hang or a crash loses only the rest of that PDF", async (t) => {
  const scene = await Scene.of(t, {
    "endless.pdf": pdfOfForms("kiwi", { depth: 12, repeats: 20 }),
    "deep.pdf": pdfOfForms("kiwi"),
    "good.pdf": pdfOf("fig", "kiwi"),
    "scan.pdf": pdfOf(""),
    "torn.pdf": "%PDF-1.4 torn",
  });
  const agent = await scene.server();

  const found = await places(agent, "search_notes", "kiwi");
  assert.deepEqual(found, ["deep.pdf 1", "endless.pdf 1", "good.pdf 2"]);

  const check = await settled(agent, "check_vault", { kind: "pdfs_without_text" });
  assert.equal(check.pdfs_without_text, 2);
  assert.deepEqual(check.items, [
    { path: "deep.pdf", reason: "1 of its 2 pages could be read" },
    { path: "endless.pdf", reason: "1 of its 2 pages could be read" },
    { path: "scan.pdf", reason: "no text was found; it may be a scan" },
    { path: "torn.pdf", reason: "it is broken" },
  ]);

  const remarks = async (file) => (await agent.ok("read_note", { path: file })).remarks[0];
  assert.match(await remarks("endless.pdf"), /stopped at page 2/);
  assert.match(await remarks("scan.pdf"), /no text/);
});

test("a running server drops the text of a PDF that the owner hides", async (t) => {
  const scene = await Scene.of(t, { "Diary/D.pdf": pdfOf("okapi"), [DATA_JSON]: "{}" });
  const agent = await scene.server();
  await places(agent, "search_notes", "okapi");
  assert.ok(cachedWith(scene, "okapi"));

  scene.put(DATA_JSON, JSON.stringify({ hidden: ["Diary"] }));
  assert.deepEqual(await agent.ok("search_notes", { query: "okapi" }), { total: 0, items: [] });
  await eventually(() => assert.ok(!cachedWith(scene, "okapi")));
});

test("a PDF whose text could not be kept is tried again", async (t) => {
  const scene = await Scene.of(t, { "P.pdf": pdfOf("kiwi") });
  const obstacle = path.join(scene.state, "vaults");
  fs.mkdirSync(scene.state);
  fs.writeFileSync(obstacle, "");

  const agent = await scene.server();
  const { items } = await settled(agent, "check_vault", { kind: "pdfs_without_text" });
  assert.match(items[0].reason, /check the state folder/);

  fs.rmSync(obstacle);
  await eventually(async () => {
    assert.deepEqual(await places(agent, "search_notes", "kiwi"), ["P.pdf 1"]);
  });
});

test("a running server reads a PDF again that timed out on a busy machine", async (t) => {
  const scene = await Scene.of(t, { "P.pdf": pdfOf("kiwi") });
  scene.cli("call", "search_notes", "query=kiwi");

  const record = cachedWith(scene, "kiwi");
  const failure = "it timed out on a busy machine";
  const retry = { later: { last_try: new Date().toISOString(), earlier_tries: 0 } };
  const ofNoText = { version: 1, checksum: "e3b0c44298fc1c14" };
  fs.writeFileSync(record, `${JSON.stringify({ ...ofNoText, failure, retry })}\n`);

  const agent = await scene.server();
  const { items } = await settled(agent, "check_vault", { kind: "pdfs_without_text" });
  assert.deepEqual(items, [{ path: "P.pdf", reason: failure }]);

  await eventually(() => assert.match(fs.readFileSync(record, "utf8"), /kiwi/), SECONDS_FOR_LIMITS);
  await eventually(async () => {
    assert.deepEqual(await places(agent, "search_notes", "kiwi"), ["P.pdf 1"]);
  });
});

test("a call from a shell searches PDFs", async (t) => {
  const scene = await Scene.of(t, { "P.pdf": pdfOf("fig", "kiwi") });

  const { items } = JSON.parse(scene.cli("call", "search_notes", "query=kiwi").stdout);
  assert.deepEqual(items, [{ path: "P.pdf", matchedIn: "content", excerpt: "kiwi", page: 2 }]);
});

test("a server whose program was replaced still reads PDFs", onLinux, async (t) => {
  const scene = await Scene.of(t, { "P.pdf": pdfOf("kiwi") });
  const command = path.join(scene.root, "my-bridge");
  fs.copyFileSync(BINARY, command);
  const agent = await scene.connect(new StdioClientTransport({ command, env: scene.env }));

  fs.rmSync(command);
  scene.put("New.pdf", pdfOf("plum"));
  assert.equal(await agent.text("New.pdf"), "plum");
});
