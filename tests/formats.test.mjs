// What a release stored must open in every later one. Never change a fixture; add a folder for a
// new version.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { DATA_JSON, PNG, ROOT, Scene, onLinux } from "./support/scene.mjs";

const V1 = path.join(ROOT, "tests/formats/v1");
const V2 = path.join(ROOT, "tests/formats/v2");

/** Where a server on Linux keeps its records of the scene's vault. */
function vaultState(scene) {
  const id = createHash("sha256").update(scene.vault).digest("hex").slice(0, 16);
  return path.join(scene.state, "vaults", id);
}

function copyFixture(name, folder) {
  fs.cpSync(path.join(V1, name), path.join(folder, name), { recursive: true });
}

test("data.json, version 1", async (t) => {
  const stored = fs.readFileSync(path.join(V1, "data.json"), "utf8");
  const scene = await Scene.of(t, {
    [DATA_JSON]: stored,
    "A.md": "",
    "Templates/T.md": "",
    "日記/D.md": "",
  });

  await scene.openApp({ HOST_LANGUAGE: "ja" });
  const notes = await scene.http("/notes");
  assert.deepEqual(notes.json.sort(), ["A.md", "Templates/T.md"]);

  const agent = await scene.server();
  await agent.fails(/^forbidden/, "delete_note", { path: "A" });
  await agent.fails(/^forbidden/, "append_note", { path: "T", content: "x" });

  assert.deepEqual(scene.settings(), JSON.parse(stored));
});

test("data.json, version 2", async (t) => {
  const stored = fs.readFileSync(path.join(V2, "data.json"), "utf8");
  const scene = await Scene.of(t, {
    [DATA_JSON]: stored,
    "A.md": "",
    "Templates/T.md": "",
    "仕事/W.md": "",
    "日記/D.md": "",
  });

  await scene.openApp({ HOST_LANGUAGE: "ja" });
  const notes = await scene.http("/notes");
  assert.deepEqual(notes.json.sort(), ["A.md", "Templates/T.md", "仕事/W.md"]);

  const agent = await scene.server();
  await agent.fails(/^forbidden/, "delete_note", { path: "A" });
  await agent.fails(/^forbidden/, "append_note", { path: "T", content: "x" });

  const { state } = await agent.ok("append_note", { path: "W", content: "x" });
  assert.equal(state, "waiting");

  scene.changed({});
  assert.deepEqual(scene.settings(), JSON.parse(stored));
});

test("history, version 1", onLinux, async (t) => {
  const scene = await Scene.of(t, {
    "In/New.md": "\ufeff# 茶\r\none\r\ntwo",
    "Link.md": "[[New]]\n",
    "Made.md": "m",
  });
  copyFixture("history", vaultState(scene));
  const agent = await scene.server();

  const history = await agent.items("history");
  const tools = history.map(({ tool }) => tool);
  assert.deepEqual(tools, ["undo", "append_note", "transaction"]);

  await agent.ok("undo");
  assert.deepEqual(scene.files(), {
    "Old.md": "\ufeff# 茶\r\none\r\n",
    "Link.md": "[[Old]]\n",
    "p.png": PNG.toString("hex"),
  });
});

// The plan in `pending` has four batches: edit Old.md; move it to In/New.md; edit A.md and B.md,
// create Made.md, trash p.png and edit Log.md; move Log.md to Diary.md. Two are marked as finished.
// The server was killed just before the edit of Log.md.
const AT_THE_CRASH = {
  "In/New.md": "\ufeff# 茶\r\none\r\ntwo",
  "A.md": "[[New]]\n",
  "B.md": "![[New]]\n",
  "Made.md": "m",
  "Log.md": "- tea\n",
};
const ROLLING_BACK = {
  "In/New.md": null,
  "Old.md": "\ufeff# 茶\r\none\r\n",
  "A.md": "[[Old]]\n",
  "B.md": "![[Old]]\n",
  "Made.md": null,
  "p.png": PNG.toString("hex"),
};

async function crashedScene(t) {
  const scene = await Scene.of(t, AT_THE_CRASH);

  fs.mkdirSync(path.join(vaultState(scene), "history"), { recursive: true });
  copyFixture("pending", vaultState(scene));
  return scene;
}

test("pending, version 1, is rolled back", onLinux, async (t) => {
  const scene = await crashedScene(t);

  const agent = await scene.server();
  await agent.ok("list_notes");

  scene.changed(ROLLING_BACK);
  assert.ok(!fs.existsSync(scene.file("In")));
  assert.ok(!fs.existsSync(path.join(vaultState(scene), "pending")));
  assert.deepEqual(await agent.items("history"), []);
});

test("pending, version 1, keeps a later move by the user", onLinux, async (t) => {
  const scene = await crashedScene(t);
  fs.renameSync(scene.file("Log.md"), scene.file("Diary.md"));

  const agent = await scene.server();
  await agent.ok("list_notes");

  scene.changed({ ...ROLLING_BACK, "Log.md": null, "Diary.md": "- tea\n" });
});

test("vault.json, version 1, and the last known limits", onLinux, async (t) => {
  const scene = await Scene.of(t, { "A.md": "a", "日記/D.md": "" });
  const folder = path.join(scene.state, "vaults/elsewhere");
  const stored = fs.readFileSync(path.join(V1, "vault.json"), "utf8");
  fs.cpSync(path.join(V2, "limits.json"), path.join(folder, "limits.json"));
  // The vault was at this path, and has been restored from a backup without its settings.
  fs.writeFileSync(path.join(folder, "vault.json"), stored.replace("/home/me/Notes", scene.vault));

  const agent = await scene.server();

  assert.deepEqual(await agent.paths("list_notes"), ["A.md"]);
  await agent.fails(/^forbidden: .*switched off/, "delete_note", { path: "A" });
});

test("oauth.json, version 1", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  copyFixture("oauth.json", scene.state);
  const server = await scene.listen("--public-url", "https://home.example");

  const agent = await server.agent("access");
  assert.equal(await agent.text("A"), "a");

  const body = new URLSearchParams({
    grant_type: "refresh_token",
    client_id: "phone",
    refresh_token: "refresh",
  });
  const reply = await fetch(`${server.url}/token`, { method: "POST", body });
  const refreshed = await reply.json();
  assert.equal(refreshed.scope, "read");
});

test("the text of PDFs, version 1", onLinux, async (t) => {
  // Neither is a PDF, so all that is known of them comes from the cache.
  const scene = await Scene.of(t, { "Paper.pdf": "a paper", "Locked.pdf": "a locked one" });
  copyFixture("pdfs-1", vaultState(scene));
  const items = (...words) => JSON.parse(scene.cli("call", ...words).stdout).items;

  assert.deepEqual(items("search_content", "query=tea"), [
    { path: "Paper.pdf", page: 3, line: 1, text: "green tea" },
  ]);
  assert.deepEqual(items("check_vault", "kind=pdfs_without_text"), [
    { path: "Locked.pdf", reason: "it needs a password" },
    { path: "Paper.pdf", reason: "2 of its 4 pages could be read" },
  ]);
});
