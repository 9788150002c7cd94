import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { SAMPLE, Scene, eventually, onBothStores, onLinux } from "./support/scene.mjs";

onBothStores("a note is found as people name it", async (start) => {
  const agent = await (await start({ "in/Plan v1.2.md": "---\naliases: [Scheme]\n---\n", "か\u3099/は\u309a.md": "nfd", "a/T.md": "", "b/T.md": "" })).server();
  for (const path of ["in\\plan V1.2", "Plan v1.2", "[[Plan v1.2|x]]", "scheme"]) {
    assert.equal((await agent.ok("read_note", { path })).path, "in/Plan v1.2.md");
  }
  assert.equal(await agent.text("が/ぱ"), "nfd");
  await agent.fails(/^ambiguous: .*a\/T.md, b\/T.md/, "read_note", { path: "T" });
  await agent.fails(/^not_found: .*in\/Plan v1.2.md/, "read_note", { path: "Plna v1.2" });
});

test("search ranks, relaxes and understands Obsidian's syntax, with or without a cache", async (t) => {
  const scene = await Scene.of(t, SAMPLE);
  for (const agent of [await scene.server(), await scene.server("--cache-mb", "0")]) {
    assert.equal((await agent.items("search_notes", { query: "miso" }))[0].path, "Recipes/Miso soup.md");
    const { relaxed, items } = await agent.ok("search_notes", { query: "古い土はどうやって使いますか" });
    assert.deepEqual([relaxed, items[0].path], [true, "読書/土づくり.md"]);
    for (const [query, expected] of [
      ["ﾌﾗｲﾊﾟﾝ", ["Recipes/ほうじ茶.md"]],
      ["種", ["日記/2026-03-28.md"]],
      ["tag:recipe [minutes:<10]", ["Recipes/ほうじ茶.md"]],
      ["task-todo:soil OR task-done:種", ["Projects/Balcony garden.md"]],
      ['"spring onions" -path:Recipes section:(onions miso)', ["Projects/Balcony garden.md"]],
      ["match-case:Warm /d.shi/", ["Recipes/Miso soup.md"]],
      ["file:.base", ["Recipes/Recipes.base"]],
      ["first", ["Projects/Layout.canvas"]],
    ]) {
      assert.deepEqual([query, await agent.paths("search_notes", { query })], [query, expected]);
    }
    await agent.fails(/^too_large/, "search_notes", { query: "a".repeat(2001) });
  }
});

test("pages are stable, bounded and complete", async (t) => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`${index}.md`, `tea ${"語".repeat(index)}`]));
  const agent = await (await Scene.of(t, files)).server("--max-reply", "2000");
  for (const [tool, values] of [["search_notes", { query: "tea" }], ["search_content", { query: "tea" }], ["list_notes", {}]]) {
    assert.ok((await agent.call(tool, { ...values, limit: 1000 })).content[0].text.length <= 2000);
    assert.deepEqual(await agent.paths(tool, values), Object.keys(files).sort());
  }
});

test("links have neighbourhoods, and broken ones are told apart", async (t) => {
  const files = { "A.md": "[[B#There]] [[B#Not]] [[B#^no]] [[Lost]]", "B.md": "# There\n[[C]]", "C.md": "![[used.png]]", "used.png": "", "idle.png": "" };
  const agent = await (await Scene.of(t, files)).server();
  assert.deepEqual((await agent.items("check_vault", { kind: "broken_links" })).map((link) => link.missing).sort(), ["block", "file", "heading"]);
  assert.deepEqual([await agent.paths("check_vault", { kind: "orphans" }), await agent.paths("check_vault", { kind: "unused_attachments" })], [["A.md"], ["idle.png"]]);
  assert.deepEqual((await agent.items("get_links", { path: "C", direction: "in", depth: 2 })).slice(0, 2), [{ path: "B.md", line: 2 }, { path: "A.md", line: 1, via: "B.md", depth: 2 }]);
});

onBothStores("excluded files leave searches and tag counts, and can still be read", async (start) => {
  const scene = await start({ "Old/A.md": "tea #t", "B.md": "tea #t", "C draft.md": "tea #t", ".obsidian/app.json": { userIgnoreFilters: ["old/", "/draft/"] } });
  const agent = await scene.server();
  assert.deepEqual([await agent.paths("search_notes", { query: "tea", match: "all" }), await agent.items("list_tags")], [["B.md"], [{ tag: "#t", count: 1 }]]);
  assert.equal(await agent.text("A"), "tea #t");
});

test("outside changes show, in moved folders too", async (t) => {
  const scene = await Scene.of(t, { "a/b/N.md": "tea" });
  const agent = await scene.server();
  const finds = (expected) => eventually(async () => assert.deepEqual(await agent.paths("search_notes", { query: "tea" }), expected));
  await finds(["a/b/N.md"]);
  fs.renameSync(scene.file("a"), scene.file("c"));
  await finds(["c/b/N.md"]);
  scene.put("c/b/N.md", "pot");
  await finds([]);
});

test("a linked folder is refused until allowed, and its unreported changes are found", onLinux, async (t) => {
  const scene = await Scene.of(t);
  const outside = `${scene.root}/outside`;
  fs.mkdirSync(outside);
  fs.writeFileSync(`${outside}/S.md`, "tea");
  fs.symlinkSync(outside, scene.file("link"));
  const [confined, allowed] = [await scene.server(), await scene.server("--allow-link", outside)];
  await confined.fails(/^forbidden: .*--allow-link/, "read_note", { path: "link/S" });
  await confined.fails(/^forbidden/, "create_note", { path: "link/New" });
  assert.deepEqual([await confined.paths("list_notes"), await allowed.paths("search_notes", { query: "tea" })], [[], ["link/S.md"]]);
  fs.writeFileSync(`${outside}/S.md`, "pot");
  await eventually(async () => assert.deepEqual(await allowed.paths("search_notes", { query: "pot" }), ["link/S.md"]));
});

test("tags behind a refused link stay unknown with Obsidian open", onLinux, async (t) => {
  const scene = await Scene.of(t, { "A.md": "#ours" });
  scene.put("../outside/S.md", "#theirs");
  fs.symlinkSync(`${scene.root}/outside`, scene.file("link"));
  await scene.openApp();
  assert.ok("#theirs" in (await scene.http("/tags")).json);
  assert.deepEqual((await (await scene.server("--backend", "app")).items("list_tags")).map(({ tag }) => tag), ["#ours"]);
});

test("bad files are named and block nothing, and a 20 MB note is searched and paged", async (t) => {
  const long = `${"A line of a very long note.\n".repeat(750_000)}needle`;
  const files = { "Sjis.md": Buffer.from([0x82, 0xa0]), "Yaml.md": "---\na: 'x\n---\nneedle", ".Cloud.md.icloud": "", "Long.md": long };
  const agent = await (await Scene.of(t, files)).server();
  assert.deepEqual(await agent.paths("search_notes", { query: "needle" }), ["Long.md", "Yaml.md"]);
  assert.deepEqual((await agent.ok("vault_info")).skipped.map((file) => file.path), ["Cloud.md", "Sjis.md", "Yaml.md"]);
  assert.equal(await agent.text("Long", { offset: long.length - 6 }), "needle");
});

test("reading writes nothing, in a folder that Obsidian has never opened", async (t) => {
  const scene = await Scene.of(t, { "A.md": "tea" });
  fs.rmdirSync(scene.file(".obsidian"));
  const agent = await scene.server(`${scene.vault}/`, "--backend", "auto");
  assert.deepEqual([await agent.paths("search_notes", { query: "tea" }), fs.readdirSync(scene.vault)], [["A.md"], ["A.md"]]);
});

test("conditions hold when words are relaxed, and a question's punctuation is none", async (t) => {
  const files = { "A.md": "---\nDue Date: soon\n---\n- [ ] call Bob\n- [ ] report #work\ngreen tea --force", "B.md": "tea green force" };
  const agent = await (await Scene.of(t, files)).server();
  for (const [query, expected] of [
    ['"green tea" tea absent', ["A.md"]],
    ['"black tea"', []],
    ['"black tea" green', []],
    ["tag:work absent", []],
    ['What is "black tea" [really] like?', ["A.md", "B.md"]],
    ["--force", ["A.md"]],
    ["[due date:soon]", ["A.md"]],
    ["task-todo:(Bob tag:work)", []],
    ["task-todo:(Bob -tag:work)", ["A.md"]],
  ]) {
    assert.deepEqual(await agent.paths("search_notes", { query }), expected, query);
  }
});
