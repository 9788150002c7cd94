// The twelve endpoints, as any Obsidian must serve them. With MY_BRIDGE_TEST_VAULT set to a scratch
// vault that is open in the real app, these run against that app and leave one folder behind.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { DATA_JSON, Scene, request } from "./support/scene.mjs";

const id = Date.now().toString(36);
const at = (name) => `contract ${id}/${name}`;
let scene, vault, port, token;

before(async () => {
  scene = process.env.MY_BRIDGE_TEST_VAULT ? undefined : new Scene();
  vault = scene?.vault ?? process.env.MY_BRIDGE_TEST_VAULT;
  port = scene ? (await scene.openApp()).port : Number(process.env.MY_BRIDGE_TEST_PORT ?? 27200);
  token = JSON.parse(fs.readFileSync(path.join(vault, DATA_JSON), "utf8")).token;
});
after(() => scene?.close());

const send = (route, body) => request(port, token, route, body);
const get = async (route, query) => (await send(`${route}?${new URLSearchParams(query)}`)).json;
const post = async (route, body) => assert.deepEqual((await send(route, body)).json, { ok: true });
const create = (name, content) => post("/create", { path: at(name), content });
const onDisk = (name) => fs.readFileSync(path.join(vault, at(name)), "utf8");

test("without the token, every route is 401", async () => {
  for (const route of ["/notes", "/delete", "/nowhere"]) {
    for (const wrong of ["", token.slice(1), `${token}0`]) assert.equal((await request(port, wrong, route)).status, 401);
  }
});

test("create makes folders, and append adds exactly its content", async () => {
  await create("深い/folder/A.md", "a");
  await post("/append", { path: at("深い/FOLDER/a"), content: "b" });
  await post("/append", { path: at("深い/Folder/New.md"), content: "c" });
  assert.deepEqual([onDisk("深い/folder/A.md"), onDisk("深い/folder/New.md")], ["ab", "c"]);
  assert.ok((await get("/notes")).includes(at("深い/folder/New.md")));
});

test("a property is spliced, and the BOM stays", async () => {
  await create("P.md", "\ufeff---\r\n# why\r\nid: 007\r\n---\r\nx");
  const { version } = await get("/note", { path: at("P.md") });
  await post("/frontmatter", { path: at("P.md"), key: "n", value: 2, ifVersion: version });
  assert.equal(onDisk("P.md"), "\ufeff---\r\n# why\r\nid: 007\r\nn: 2\r\n---\r\nx");
  assert.equal((await get("/note", { path: at("P.md") })).content, onDisk("P.md"));
  assert.equal((await send("/append", { path: at("P.md"), content: "y", ifVersion: version })).status, 409);
});

test("headings and tags show a write at once", async () => {
  await create("H.md", "# 一\n");
  await post("/append", { path: at("H.md"), content: `## Two\n#t${id}/a\n` });
  const headings = await get("/headings", { path: at("H.md") });
  assert.deepEqual(headings.map(({ heading, level, position }) => [heading, level, position.start.line]), [["一", 1, 0], ["Two", 2, 1]]);
  assert.equal((await get("/tags"))[`#t${id}`], 1);
});

test("search folds width and case, and keeps to its folder", async () => {
  await create("Diary/S.md", `${"前".repeat(200)}デイリー PDF${"後".repeat(200)}`);
  await create("Diary2/S.md", "デイリー pdf");
  assert.deepEqual(await get("/search", { query: "ﾃﾞｲﾘｰ ｐｄｆ", folder: at("Diary") }), [
    { path: at("Diary/S.md"), matchedIn: "content", excerpt: `${"前".repeat(80)}デイリー PDF${"後".repeat(112)}` },
  ]);
});

test("search finds text in any spelling that folds to the query", async () => {
  await create("Spelling/S.md", "Großstadt İZMİR ΟΔΟΣ J\u030c ｶﾞｽ か\u3099 ﬁn ㍿ 𝐁old (a+b)? \u1112\u1161\u11ab");
  for (const query of ["GROSSSTADT", "ros", "sstadt", "İzmİr", "zmi", "οδος", "ǰ", "ガス", "が", "fin", "式会", "bold", "(a+b)?", "한"]) {
    assert.equal((await get("/search", { query, folder: at("Spelling") })).length, 1, query);
  }
});

test("links follow a rename, without the dialog or a changed setting", async () => {
  const settings = () => fs.existsSync(`${vault}/.obsidian/app.json`) && fs.readFileSync(`${vault}/.obsidian/app.json`, "utf8");
  const original = settings();
  await create(`Old${id}.md`, "");
  await create("In.md", `[[Old${id}|label]]`);
  await post("/rename", { from: at(`Old${id}.md`), to: at(`moved/New${id}.md`) });
  await post("/rename", { from: at("In.md"), to: at("IN.md") });
  assert.deepEqual([onDisk("IN.md"), settings()], [`[[New${id}|label]]`, original]);
});

test("a move keeps the extension, and takes a folder as its target", async () => {
  await create("M.canvas", "{}");
  await post("/rename", { from: at("M.canvas"), to: at("Map") });
  await post("/rename", { from: at("Map.canvas"), to: at("Maps/") });
  assert.equal(onDisk("Maps/Map.canvas"), "{}");
  await create("Maps.md", "");
  assert.match((await send("/rename", { from: at("Maps"), to: at("Other") })).json.error, /both a folder and a note/);
});

test("delete takes the note away", async () => {
  await create("D.md", "d");
  await post("/delete", { path: at("D.md") });
  assert.equal((await send(`/note?path=${at("D.md")}`)).status, 404);
});

test("commands are listed", async () => {
  assert.equal(typeof (await get("/commands")).find((command) => command.id === "app:delete-file").available, "boolean");
});

test("a character that is split across two chunks survives", async () => {
  const bytes = Buffer.from(JSON.stringify({ path: at("Split.md"), content: "語" }));
  async function* chunks() {
    yield bytes.subarray(0, -3);
    await sleep(50);
    yield bytes.subarray(-3);
  }
  await post("/create", chunks());
  assert.equal(onDisk("Split.md"), "語");
});

test("each mistake has its status and its own message", async () => {
  await create("E.md", "e");
  for (const [status, message, route, body] of [
    [400, /not a JSON object/, "/create", "{oops"],
    [400, /missing field `content`/, "/create", { path: at("F.md") }],
    [400, /content: invalid type/, "/create", { path: at("F.md"), content: 1 }],
    [400, /dot name/, "/create", { path: "../F.md", content: "" }],
    [400, /dot name/, `/note?path=${DATA_JSON}`],
    [400, /device name/, "/create", { path: at("CON.md"), content: "" }],
    [400, /no dry run/, "/delete", { path: at("E.md"), dry_run: true }],
    [400, /only text/, "/append", { path: at("E.md"), content: "eA==", base64: true }],
    [404, /no such endpoint/, "/nowhere"],
    [404, /no command/, "/command", { id: "no:such" }],
    [405, /use POST/, "/delete"],
    [409, /already exists/, "/create", { path: at("e.MD"), content: "" }],
    [409, /deadline/, "/append", { path: at("E.md"), content: "late", deadline: 1 }],
    [413, /64 MB/, "/create", Buffer.alloc(65 << 20)],
  ]) {
    const reply = await send(route, body);
    assert.deepEqual([route, reply.status, reply.headers.get("access-control-allow-origin")], [route, status, null]);
    assert.match(reply.json.error, message);
  }
  assert.equal(onDisk("E.md"), "e");
});
