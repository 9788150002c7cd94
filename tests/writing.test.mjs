import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { PNG, SAMPLE, Scene, onBothStores, onLinux, random } from "./support/scene.mjs";

onBothStores("a property takes the vault's type, else its present one", async (start) => {
  const scene = await start({ "A.md": "---\nzip: '001'\nn: 1\n---\n", ".obsidian/types.json": { types: { done: "checkbox", day: "date" } } });
  const agent = await scene.server();
  for (const [key, value] of [["zip", 2], ["n", "5"], ["done", "true"], ["tags", "a"], ["other", "007"]]) await agent.ok("set_frontmatter", { path: "A", key, value });
  await agent.fails(/^invalid: .*date/, "set_frontmatter", { path: "A", key: "day", value: "2026-02-30" });
  scene.changed({ "A.md": "---\nzip: '2'\nn: 5\ndone: true\ntags:\n  - a\nother: \"007\"\n---\n" });
});

onBothStores("a dry run counts links and writes nothing", async (start) => {
  const scene = await start(SAMPLE);
  const agent = await scene.server();
  const { diff, links_rewritten } = await agent.ok("rename_note", { from: "Balcony garden", to: "Plot", dry_run: true });
  assert.match(diff, /^\+- \[\[Plot\]\]/m);
  assert.deepEqual([links_rewritten, (await agent.ok("delete_note", { path: "Miso soup", force: true, dry_run: true })).links_broken], [4, 2]);
  assert.deepEqual(await agent.items("history"), []);
  scene.changed({});
});

onBothStores("a failed match shows the nearest text", async (start) => {
  await (await (await start(SAMPLE)).server()).fails(/^not_found: .*Measure the railing/, "str_replace_note", { path: "Balcony garden", old: "- [x] Measure a railing", new: "" });
});

onBothStores("undo restores an attachment, and never discards a later edit", async (start) => {
  const scene = await start({ "p.png": PNG, "A.md": "a" });
  const agent = await scene.server();
  const [deleted, edited] = [await agent.ok("delete_note", { path: "p.png" }), await agent.ok("append_note", { path: "A", content: "b" })];
  await agent.ok("append_note", { path: "A", content: "c" });
  await agent.fails(/^conflict/, "undo", { op: edited.op });
  await (await scene.server()).ok("undo", { op: deleted.op });
  scene.changed({ "A.md": "a\nb\nc" });
});

test("names that Windows rejects cannot be made, and stay editable", onLinux, async (t) => {
  const scene = await Scene.of(t, { "Why?.md": "a" });
  const agent = await scene.server();
  for (const to of ["How?", "aux", "dot./A", "a#b"]) await agent.fails(/^invalid/, "rename_note", { from: "Why?", to });
  await agent.ok("append_note", { path: "Why?", content: "b" });
  scene.changed({ "Why?.md": "a\nb" });
});

test("a write keeps the file's mode and owner", onLinux, async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  fs.chmodSync(scene.file("A.md"), 0o640);
  if (process.getuid() === 0) fs.chownSync(scene.file("A.md"), 1000, 1000);
  const look = () => ["mode", "uid", "gid"].map((field) => fs.statSync(scene.file("A.md"))[field]);
  const before = look();
  const agent = await scene.server();
  await agent.ok("append_note", { path: "A", content: "b" });
  assert.deepEqual([look(), fs.statSync(scene.state).mode & 0o777], [before, 0o700]);
  await agent.ok("delete_note", { path: "A" });
  await agent.ok("undo");
  assert.equal(look()[0], before[0]);
});

test("namesakes that are deleted together each get a place in the trash", async (t) => {
  const paths = Array.from({ length: 300 }, (_, index) => `${index}/Same.md`);
  const scene = await Scene.of(t, Object.fromEntries(paths.map((path) => [path, path])));
  await (await scene.server()).ok("transaction", { operations: paths.map((path) => ({ tool: "delete_note", path })) });
  assert.deepEqual(fs.readdirSync(scene.file(".trash")).map((name) => scene.text(`.trash/${name}`)).sort(), paths.sort());
});

test("undo says which newer links it breaks", async (t) => {
  const scene = await Scene.of(t, { "Old.md": "", "In.md": "[[Old]]" });
  const agent = await scene.server("--hide", "Secret");
  const { op } = await agent.ok("rename_note", { from: "Old", to: "New" });
  for (const name of ["Later.md", "Secret/S.md"]) scene.put(name, "[[New]] [[Nowhere]]");
  const { links_broken, remarks } = await agent.ok("undo", { op });
  assert.deepEqual([links_broken, remarks], [1, ["links in Later.md lead nowhere once this is undone"]]);
});

test("a folder has no version to check", async (t) => {
  await (await (await Scene.of(t, { "In/A.md": "" })).server()).fails(/^invalid: .*if_version/, "rename_note", { from: "In", to: "Out", if_version: "0" });
});

onBothStores("four servers append 250 lines each, and history holds no copies of the note", async (start) => {
  const scene = await start({ "Log.md": `${"語".repeat(30_000)}\n` });
  const lines = (server) => Array.from({ length: 250 }, (_, line) => `${server}-${line}`);
  await Promise.all(
    [0, 1, 2, 3].map(async (server) => {
      const agent = await scene.server();
      for (const content of lines(server)) await agent.ok("append_note", { path: "Log.md", content });
    }),
  );
  assert.deepEqual(scene.text("Log.md").split("\n").slice(1).sort(), [0, 1, 2, 3].flatMap(lines).sort());
  const stored = fs.readdirSync(scene.state, { recursive: true }).reduce((sum, name) => sum + fs.statSync(`${scene.state}/${name}`).size, 0);
  assert.ok(stored < 1_000_000, `${stored} bytes`);
});

onBothStores("links to a heading follow when a link or a tag in it is renamed", async (start) => {
  const scene = await start({ "Old.md": "", "N.md": "# Call [[Old]]\n# Log #job\n", "L.md": "[[N#Call Old]] [[N#Log job]]" });
  const agent = await scene.server();
  await agent.ok("rename_note", { from: "Old", to: "New" });
  await agent.ok("rename_tag", { from: "job", to: "work" });
  assert.equal(scene.text("L.md"), "[[N#Call New]] [[N#Log work]]");
});

onBothStores("undo restores a name in NFD, and a name that Windows rejects can move", async (start) => {
  const scene = await start({ "か\u3099/は\u309a.md": "a", ...(process.platform !== "win32" && { "Why?.md": "", "a:b.md": "c" }) });
  const agent = await scene.server();
  for (const [tool, values] of [["rename_note", { from: "ぱ", to: "B" }], ["rename_note", { from: "が", to: "C" }], ["delete_note", { path: "ぱ" }]]) {
    await agent.ok(tool, values);
    await agent.ok("undo");
    scene.changed({});
  }
  if (process.platform === "win32") return;
  for (const [tool, values] of [["delete_note", { path: "a:b" }], ["rename_note", { from: "a:b", to: "ab" }]]) {
    await agent.ok(tool, values);
    await agent.ok("undo");
    scene.changed({});
  }
  await agent.ok("rename_note", { from: "Why?", to: "In/" });
});

const FOLDERS = ["", "a/", "a/b/", "語/", "My Notes/"];
const NAMES = ["One", "Two", "Same", "same", "メモ", "It's (x)"];

/** Notes that each have an id and link to the others in every style. */
function tangledVault({ pick }) {
  const paths = ["One", "a/Two", "a/b/Same", "語/メモ", "My Notes/Three"];
  const link = (from) => {
    const to = pick(paths);
    const [name, up] = [to.split("/").at(-1), "../".repeat(from.split("/").length - 1) || "./"];
    return pick([`[[${name}]]`, `![[${to}#H|x]]`, `[m](${encodeURI(up + to)}.md)`, `[m](<${to}.md>)`, "![[p.png]]", `[[${name}.md#^b]]`]);
  };
  const note = (path, id) => `---\nid: 00${id}\nup: "[[${pick(paths)}]]"\n---\n# H\n${[1, 2, 3, 4].map(() => link(path)).join(" ")} #t ^b\n`;
  const saved = (text, id) => (id % 2 ? `\ufeff${text.replaceAll("\n", "\r\n")}` : text);
  return { ...Object.fromEntries(paths.map((path, id) => [`${path}.md`, saved(note(path, id), id)])), "a/p.png": PNG };
}

function randomOperation({ pick }, files) {
  const [path, fresh] = [pick(files.filter((file) => /^(?!New).*\.md$/.test(file))), pick(FOLDERS) + pick(NAMES)];
  return pick([
    ["rename_note", { from: path, to: fresh }],
    ["rename_note", { from: path, to: fresh }],
    ["rename_note", { from: pick(FOLDERS.slice(1)), to: pick(FOLDERS) + pick(["b", "c", "A"]) }],
    ["rename_note", { from: "[[p.png]]", to: `${pick(FOLDERS)}p.png` }],
    ["append_note", { path, content: "- 行" }],
    ["prepend_note", { path, content: "top" }],
    ["set_frontmatter", { path, key: "tags", value: pick(NAMES), action: "add" }],
    ["edit_section", { path, heading: "H", action: "rename", content: "H 2" }],
    ["rename_tag", { from: "t", to: "t/u" }],
    ["transaction", { operations: [{ tool: "create_note", path: "New/N", content: "n" }, { tool: "delete_note", path: "New/N" }] }],
  ]);
}

/** For each note's id, the ids of what its links reach. */
async function linkTargets(scene, agent) {
  const id = (path) => path && (/id: (\d+)/.exec(scene.text(path))?.[1] ?? "picture");
  const targets = async (path) => [id(path), (await agent.items("get_links", { path })).map((link) => id(link.path))];
  return Object.fromEntries(await Promise.all((await agent.paths("list_notes")).map(targets)));
}

for (const seed of [1, 2, 3, 4, 5, 6]) {
  test(`random operations give equal bytes on both stores, keep every link and undo (seed ${seed})`, async (t) => {
    const dice = random(seed);
    const files = tangledVault(dice);
    const [disk, app] = [await Scene.of(t, files, "disk"), await Scene.of(t, files, "app")];
    const agents = [await disk.server(), await app.server()];
    const [targets, states] = [await linkTargets(disk, agents[0]), []];
    for (let step = 0; step < 40; step++) {
      const [before, [tool, values]] = [disk.files(), randomOperation(dice, Object.keys(disk.files()))];
      const [first, second] = await Promise.all(agents.map(async (agent) => (await agent.call(tool, values)).content[0].text));
      const what = `${tool} ${JSON.stringify(values)}: ${first} / ${second}`;
      assert.doesNotMatch(first + second, /internal|conflict/, what);
      assert.equal(second.replace(/"op":"\w+"/, ""), first.replace(/"op":"\w+"/, ""), what);
      assert.deepEqual(app.files(), disk.files(), what);
      assert.deepEqual(await linkTargets(disk, agents[0]), targets, what);
      if (first.startsWith('{"op"')) states.push(before);
    }
    assert.ok(states.length >= 15);
    for (const state of states.reverse()) {
      await Promise.all(agents.map((agent) => agent.ok("undo")));
      assert.deepEqual([disk.files(), app.files()], [state, state]);
    }
  });
}
