import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { DATA_JSON, Scene, onBothStores, onLinux } from "./support/scene.mjs";

const VISIBLE = {
  "Open.md": "# H\n- [ ] kiwi #fruit [[Zebra]] [[Twin]] ^b\n",
  "far/away/Twin.md": "kiwi",
  "All.base": "views:\n  - order: [file.name, file.backlinks, file.links, stripes]\n",
  "Board.canvas": "{}",
  "idle.png": "",
};
const HIDDEN = {
  "Diary/Zebra.md": "---\naliases: [Horse]\nstripes: okapi\n---\n# H\n- [ ] kiwi okapi #fruit #okapi [[Twin]] ![[idle.png]] [[Lost]]\n",
  "Diary/Twin.md": "okapi",
  "Diary/Broken.md": "---\n'\n---\n",
  "Diary/Okapi.base": "",
};
const NAMES = ["Open", "Zebra", "Zebr", "Horse", "Twin", "diary/zebra.md", "Diary", "All.base", "Board.canvas"];

/** Calls that cover a tool's arguments, made from its schema alone, so that a new tool is covered too. */
function probes({ inputSchema: { properties, required = [] } }) {
  const usual = { query: "kiwi", content: "x", key: "stripes", value: "okapi", old: "kiwi", new: "x", heading: "H", text: "kiwi", status: "done", tag: "fruit", to: "Moved" };
  const guess = (name, target) => (name === "paths" ? [target] : name === "operations" ? [{ tool: "append_note", path: target, content: "x" }] : target);
  const value = (name, target) => properties[name].enum?.[0] ?? usual[name] ?? guess(name, target);
  return NAMES.flatMap((target) => {
    const base = Object.fromEntries(Object.keys(properties).filter((name) => required.includes(name) || name === "path").map((name) => [name, value(name, target)]));
    const choices = ([name, { type, enum: all }]) => all ?? (type === "boolean" ? [true] : type === "integer" ? [2] : [value(name, target), target]);
    const varied = Object.entries(properties).flatMap((property) => choices(property).map((choice) => ({ ...base, [property[0]]: choice })));
    return [base, ...varied].map((values) => ({ ...values, ...("dry_run" in properties && { dry_run: true }), ...("id" in properties && { id: "x" }) }));
  });
}

onBothStores("every tool answers as if the hidden notes did not exist", async (start) => {
  const [full, bare] = [await start({ ...VISIBLE, ...HIDDEN }), await start(VISIBLE)];
  await (await full.server()).ok("append_note", { path: "Zebra", content: "okapi" });
  const agents = [await full.server("--hide", "diary"), await bare.server("--hide", "diary")];
  const answer = async (agent, name, values) => JSON.stringify(await agent.call(name, { ...values, ...(name === "list_notes" && { sort: "path" }) })).replace(/\d{4}-[\d-]+T[\d:]+Z/g, "");
  let compared = 0;
  for (const tool of await agents[0].tools()) {
    for (const values of new Map(probes(tool).map((values) => [JSON.stringify(values), values])).values()) {
      const [seen, expected] = await Promise.all(agents.map((agent) => answer(agent, tool.name, values)));
      // A move or a delete must not break a link from a hidden note, nor take over a link to one.
      const movesNamesake = /^(rename|delete)_note$/.test(tool.name) && (values.from ?? values.path) === "Twin";
      if (movesNamesake || /a note that is off limits/.test(seen)) assert.doesNotMatch(seen, /diary|zebra|okapi/i);
      else assert.equal(seen, expected, `${tool.name} ${JSON.stringify(values)}`);
      compared++;
    }
  }
  assert.ok(compared > 500);
  assert.doesNotMatch(JSON.stringify(await agents[0].client.listResources()), /Diary/);
  await assert.rejects(agents[0].client.readResource({ uri: "note:///my vault 庫/Diary/Zebra.md" }));
});

onBothStores("a protected note is safe by every road", async (start) => {
  const scene = await start({ "in/か\u3099/T.md": "# H\n[[A#H]] #x", "A.md": "# H\n" });
  const { op } = await (await scene.server()).ok("append_note", { path: "T", content: "earlier" });
  scene.before = scene.files();
  const agent = await scene.server("--protect", "IN/が");
  for (const [tool, values] of [
    ["append_note", { path: "T", content: "x" }],
    ["create_note", { path: "in/か\u3099/New" }],
    ["rename_note", { from: "in", to: "out" }],
    ["rename_note", { from: "A", to: "B" }],
    ["edit_section", { path: "A", heading: "H", action: "rename", content: "I" }],
    ["rename_tag", { from: "x", to: "y" }],
    ["transaction", { operations: [{ tool: "append_note", path: "A", content: "x" }, { tool: "delete_note", path: "T" }] }],
    ["undo", { op }],
  ]) {
    await agent.fails(/^forbidden/, tool, values);
  }
  assert.equal((await agent.ok("rename_note", { from: "A", to: "B", force: true })).links_broken, 1);
  scene.changed({ "A.md": null, "B.md": "# H\n" });
});

test("a symlink is no way around a limit", onLinux, async (t) => {
  const scene = await Scene.of(t, { "Kept/K.md": "k", "Diary/D.md": "d" });
  ["Kept", "Diary", ".obsidian"].forEach((target, index) => fs.symlinkSync(scene.file(target), scene.file(`link${index}`)));
  scene.before = scene.files();
  const agent = await scene.server("--protect", "Kept", "--hide", "Di*");
  for (const path of ["link0/K", "link1/D", "link2/X"]) await agent.fails(/^forbidden/, "append_note", { path, content: "x" });
  await agent.fails(/^not_found/, "read_note", { path: "link1/D" });
  scene.changed({});
});

onBothStores("what a dropped tool did cannot be done another way", async (start) => {
  const scene = await start({ "A.md": "a" });
  const free = await scene.server();
  const ops = [await free.ok("rename_note", { from: "A", to: "B" }), await free.ok("create_note", { path: "C" })];
  const agent = await scene.server("--disable", "delete_note,rename_note,append_note");
  for (const { op } of ops) await agent.fails(/^forbidden/, "undo", { op });
  await agent.fails(/^forbidden/, "transaction", { operations: [{ tool: "append_note", path: "B", content: "x" }] });
  scene.changed({ "A.md": null, "B.md": "a", "C.md": "" });
});

test("under any limit, a command runs only if it is allowed by name", async (t) => {
  const scene = await Scene.of(t, {}, "app");
  for (const limit of [["--disable", "rename_note"], ["--protect", "A"], ["--hide", "A"]]) {
    const agent = await scene.server(...limit, "--allow-command", "app:toggle-*");
    await agent.fails(/^forbidden: .*--allow-command app:delete-file/, "run_command", { id: "app:delete-file" });
    await agent.ok("run_command", { id: "app:toggle-ribbon" });
  }
});

test("the plugin's settings hold with Obsidian closed, without a restart, and when they are broken", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a", "Diary/D.md": "d", "Kept/K.md": "k" });
  const agent = await scene.server("--hide", "A.md");
  assert.deepEqual(await agent.paths("list_notes"), ["Diary/D.md", "Kept/K.md"]);
  scene.settings({ hidden: ["Diary"], protected: ["Kept"], disabled: ["create"] });
  assert.deepEqual(await agent.paths("list_notes"), ["Kept/K.md"]);
  for (const path of ["K", "New"]) await agent.fails(/^forbidden/, "append_note", { path, content: "x" });
  scene.put(DATA_JSON, '{"hidden": ["Diary"');
  await agent.fails(/^forbidden: .*data.json cannot be parsed/, "list_notes");
  scene.changed({});
});
