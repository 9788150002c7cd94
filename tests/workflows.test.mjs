// Daily notes, tasks, tags, Bases, canvases, attachments, resources, and what needs the app.
import assert from "node:assert/strict";
import { test } from "node:test";

import { pdf } from "./support/pdf.mjs";
import { blackPng } from "./support/pictures.mjs";
import { PNG, Scene, onBothStores } from "./support/scene.mjs";

const PERIODIC_NOTES = ".obsidian/plugins/periodic-notes/data.json";

/** The file that a write to `path` would change. */
function targetOf(scene, path) {
  const { stdout } = scene.cli("call", "append_note", `path=${path}`, "content=x", "dry_run=true");
  return JSON.parse(stdout).changed[0];
}

async function taskLines(agent, filter) {
  const tasks = await agent.items("list_tasks", filter);
  return tasks.map((task) => task.line).sort();
}

onBothStores("a write makes a daily note from its template, and a read does not", async (start) => {
  const scene = await start({
    ".obsidian/daily-notes.json": {
      folder: "日記",
      format: "YYYY/MM-DD",
      template: "Templates/Day",
    },
    "Templates/Day.md": "\ufeff# {{date:M月D日}} {{title}}\r\n",
  });
  const agent = await scene.server();

  await agent.fails(/^not_found/, "read_note", { path: "daily:2026-08-03" });
  scene.changed({});

  await agent.ok("append_note", { path: "daily:2026-08-03", content: "- tea\n" });
  scene.changed({ "日記/2026/08-03.md": "# 8月3日 08-03\r\n- tea\r\n" });

  await agent.ok("undo");
  scene.changed({});
});

onBothStores("moving the daily template is remarked on, and then reported", async (start) => {
  const scene = await start({
    ".obsidian/daily-notes.json": { template: "Templates/Day" },
    "Templates/Day.md": "# Day\n",
  });
  const agent = await scene.server();

  const { remarks } = await agent.ok("rename_note", { from: "Templates", to: "Old" });

  assert.match(remarks.join(), /settings for Daily notes/);
  const entry = { path: "daily:today", content: "x" };
  await agent.fails(/the template.*Old\/Day.md/, "append_note", entry);
});

test("the template is the one that the active settings name", async (t) => {
  const calendarSet = (id) => ({ id, day: { enabled: true, folder: id, templatePath: "Day.md" } });
  const scene = await Scene.of(t, {
    [PERIODIC_NOTES]: {
      activeCalendarSet: "Work",
      calendarSets: [calendarSet("Home"), calendarSet("Work")],
    },
    ".obsidian/templates.json": { folder: "Templates" },
    "Day.md": "right\n",
    "Templates/Day.md": "wrong\n",
  });
  const agent = await scene.server();

  await agent.ok("append_note", { path: "daily:2026-08-03", content: "x" });

  scene.changed({ "Work/2026-08-03.md": "right\nx" });
});

test("weekly and monthly notes follow Periodic Notes", async (t) => {
  const scene = await Scene.of(t, {
    [PERIODIC_NOTES]: {
      weekly: { enabled: true, folder: "W", format: "GGGG-[W]WW" },
      monthly: { enabled: true, folder: "M" },
    },
  });

  assert.equal(targetOf(scene, "weekly:2027-01-03"), "W/2026-W53.md");
  assert.equal(targetOf(scene, "weekly:2026-W53"), "W/2026-W53.md");
  assert.equal(targetOf(scene, "monthly:2026-08-31"), "M/2026-08.md");
});

test("today follows TZ", async (t) => {
  const scene = await Scene.of(t);

  // These two zones are 25 hours apart, so they never share a date.
  scene.env.TZ = "Pacific/Kiritimati";
  const ahead = targetOf(scene, "daily:today");
  scene.env.TZ = "Pacific/Pago_Pago";
  const behind = targetOf(scene, "daily:today");

  assert.ok(ahead > behind, `${ahead} ${behind}`);
});

onBothStores("tasks are listed by due date and changed in place", async (start) => {
  const text = [
    "- [ ] milk 📅 2026-08-01",
    "- [/] tax [due:: 2026-09-01]",
    "- [x] old",
    "- [ ] water 🔁 every day",
    "```",
    "- [ ] code",
    "```",
  ].join("\r\n");
  const scene = await start({ "T.md": text });
  const agent = await scene.server();

  assert.deepEqual(await taskLines(agent), [1, 4]);
  assert.deepEqual(await taskLines(agent, { status: "done" }), [2, 3]);
  assert.deepEqual(await taskLines(agent, { due_before: "2026-08-15" }), [1]);

  await agent.ok("update_task", { path: "T", text: "tax", due: "2026-10-01" });
  const recurring = await agent.ok("update_task", { path: "T", line: 4, status: "done" });
  assert.match(JSON.stringify(recurring), /next occurrence was not created/);
  await agent.fails(/^not_found/, "update_task", { path: "T", text: "code", status: "done" });

  scene.changed({ "T.md": text.replace("09-01", "10-01").replace("[ ] water", "[x] water") });
});

onBothStores("a tag is renamed in bodies and properties, with its children", async (start) => {
  const scene = await start({
    "A.md": "---\ntags: [Tea, teapot]\n---\n#tea/green #teapot `#tea`\n",
  });
  const agent = await scene.server();

  await agent.ok("rename_tag", { from: "tea", to: "茶" });

  scene.changed({ "A.md": "---\ntags: [茶, teapot]\n---\n#茶/green #teapot `#tea`\n" });
});

test("renaming a tag says where the old name still stands", async (t) => {
  const scene = await Scene.of(t, {
    "A.md": "---\nkind: &k tea\ntags: [*k]\n---\n",
    "B.base": 'filters: file.hasTag("#Tea/green")',
    "C.canvas": { nodes: [{ id: "a", type: "text", text: "#tea" }] },
    "Other.base": 'filters: file.hasTag("teapot")\nviews: [{name: "tea"}]',
  });
  const agent = await scene.server();

  const { remarks } = await agent.ok("rename_tag", { from: "tea", to: "茶" });

  assert.deepEqual(remarks, ["#tea is still named in A.md; edit those by hand"]);
  assert.match(scene.text("C.canvas"), /"text":"#茶"/);
  assert.equal(scene.text("B.base"), 'filters: file.hasTag("#茶/green")');
});

const FILMS_BASE = `filters: rating >= 4
views:
  - name: Best
    order: [file.name, rating]
    sort: [{property: rating, direction: DESC}]
  - name: One
    limit: 1
`;

test("a base gives its view's rows, and hidden notes are not among them", async (t) => {
  const rated = (rating) => `---\nrating: ${rating}\n---\n`;
  const scene = await Scene.of(t, {
    "In/Films.base": FILMS_BASE,
    "A.md": rated(4),
    "B.md": rated(10),
    "C.md": rated(1),
    "Secret/D.md": rated(5),
  });
  const agent = await scene.server("--hide", "Secret");

  const firstView = await agent.items("query_base", { path: "Films.base" });
  const ratings = firstView.map(({ path, rating }) => ({ path, rating }));
  assert.deepEqual(ratings, [
    { path: "B.md", rating: 10 },
    { path: "A.md", rating: 4 },
  ]);

  const namedView = await agent.items("query_base", { path: "![[Films.base#One]]" });
  assert.equal(namedView.length, 1);
});

test("a base with a misspelled key or a filter that YAML misreads is refused", async (t) => {
  const scene = await Scene.of(t, { "A.md": "---\nrating: 4\n---\n" });
  const agent = await scene.server();

  await agent.fails(/^invalid/, "query_base", { yaml: "filter: rating > 4" });
  await agent.fails(/^invalid/, "query_base", { yaml: "filters:\n  and:\n    - ! rating" });
});

const CARD = {
  id: "a",
  type: "text",
  text: "灯台 [[A]]",
  x: 0,
  y: 0,
  width: 400,
  height: 300,
  custom: [1],
};
const CANVAS = { nodes: [CARD], edges: [], theme: "x" };
const WITH_CANVAS = { "A.md": "", "Map.canvas": JSON.stringify(CANVAS, null, "\t") };

onBothStores("a canvas is searched and linked", async (start) => {
  const scene = await start(WITH_CANVAS);
  const agent = await scene.server();

  const found = await agent.paths("search_notes", { query: "灯台", match: "all" });
  assert.deepEqual(found, ["Map.canvas"]);

  const backlinks = await agent.paths("get_links", { path: "A", direction: "in" });
  assert.deepEqual(backlinks, ["Map.canvas"]);

  const [hit] = await agent.items("search_content", { query: "灯台" });
  assert.equal(hit.line, 6);
});

onBothStores("a canvas is edited with its unknown fields kept", async (start) => {
  const scene = await start(WITH_CANVAS);
  const agent = await scene.server();
  const path = "Map.canvas";

  await agent.ok("edit_canvas", { path, action: "add_node", id: "b", file: "[[A#H]]" });
  await agent.ok("edit_canvas", {
    path,
    action: "add_edge",
    id: "e",
    from_node: "a",
    to_node: "b",
  });
  await agent.fails(/^not_found/, "edit_canvas", {
    path,
    action: "add_edge",
    from_node: "a",
    to_node: "none",
  });

  const { nodes, edges, theme } = JSON.parse(await agent.text(path));
  const [card, added] = nodes;
  assert.deepEqual(card, CARD);
  assert.equal(theme, CANVAS.theme);
  assert.equal(added.file, "A.md");
  assert.equal(added.subpath, "#H");
  assert.ok(added.x >= CARD.width || added.y >= CARD.height, "the nodes overlap");
  assert.equal(edges[0].toNode, "b");

  await agent.ok("edit_canvas", { path, action: "remove_node", id: "b" });
  assert.deepEqual(JSON.parse(scene.text(path)), CANVAS);
});

test("images come as images, and large ones scaled down", async (t) => {
  const scene = await Scene.of(t, {
    "small.png": PNG,
    "wide.png": blackPng(4000, 1000),
    "broken.png": "no",
  });
  const agent = await scene.server();

  const small = await agent.call("read_note", { path: "small.png" });
  assert.deepEqual(small.content[0], {
    type: "image",
    mimeType: "image/png",
    data: PNG.toString("base64"),
  });

  const wide = await agent.call("read_note", { path: "wide.png" });
  const [scaled, about] = wide.content;
  assert.equal(scaled.type, "image");
  assert.match(about.text, /scaled_from.*4000/);

  await agent.fails(/^invalid/, "read_note", { path: "broken.png" });
});

/** The second page's codes are mapped to radicals that look like 長 and 日. */
const TWO_PAGES = pdf({
  pages: ["0001", "00020003"],
  encoding: "Identity-H",
  toUnicode: "3 beginbfchar\n<0001> <0054>\n<0002> <2ed1>\n<0003> <2f47>\nendbfchar",
});

test("a PDF is read by page", async (t) => {
  const scene = await Scene.of(t, { "茶.pdf": TWO_PAGES });
  const agent = await scene.server();

  assert.equal(await agent.text("茶.pdf"), "[page 1]\nT\n\n[page 2]\n長日\n\n");
  assert.equal(await agent.text("茶.pdf", { page: 2 }), "長日");
  await agent.fails(/1 to 2/, "read_note", { path: "茶.pdf", page: 3 });
});

test("a broken PDF is an error, and a broken page leaves the others readable", async (t) => {
  const scene = await Scene.of(t, {
    "cut.pdf": TWO_PAGES.slice(0, 90),
    "bent.pdf": TWO_PAGES.replace("/F 12", "/G 12"),
  });
  const agent = await scene.server();

  await agent.fails(/^invalid/, "read_note", { path: "cut.pdf", page: 1 });
  await agent.fails(/^invalid/, "read_note", { path: "bent.pdf", page: 1 });
  assert.equal(await agent.text("bent.pdf"), "[page 1 could not be read]\n\n\n[page 2]\n長日\n\n");
});

test("a Japanese PDF is read when its font only names a standard map", async (t) => {
  const files = {
    "unicode.pdf": pdf({ encoding: "UniJIS-UCS2-H", pages: ["004130424e9c"] }),
    "shift-jis.pdf": pdf({ encoding: "90ms-RKSJ-H", pages: ["4182a0889f"] }),
    "glyph-ids.pdf": pdf({ encoding: "Identity-H", pages: ["0022034b0465"] }),
  };
  const scene = await Scene.of(t, files);
  const agent = await scene.server();

  for (const name of Object.keys(files)) {
    assert.equal(await agent.text(name), "Aあ亜", name);
  }
});

test("notes are resources, with completion", async (t) => {
  const scene = await Scene.of(t, { "茶/緑茶 1.md": "green", "Secret/緑.md": "" });
  const { client } = await scene.server("--hide", "Secret");

  const { resources } = await client.listResources();
  const names = resources.map(({ name }) => name);
  assert.deepEqual(names, ["茶/緑茶 1.md"]);

  const { contents } = await client.readResource({ uri: resources[0].uri });
  assert.equal(contents[0].text, "green");

  const { resourceTemplates } = await client.listResourceTemplates();
  const [{ uriTemplate }] = resourceTemplates;
  const { completion } = await client.complete({
    ref: { type: "ref/resource", uri: uriTemplate },
    argument: { name: "path", value: "緑" },
  });
  assert.deepEqual(completion.values, ["茶/緑茶 1.md"]);

  const hidden = uriTemplate.replace("{+path}", "Secret/緑.md");
  await assert.rejects(client.readResource({ uri: hidden }));
});

test("the active note and selection come from the app", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a", "B.md": "# H\n" }, "auto");
  const agent = await scene.server();

  await scene.app.tell({ type: "A.md", text: " typed", selection: "typed" });
  const whileTyping = await agent.ok("vault_info");
  assert.equal(whileTyping.active, "A.md");
  assert.equal(whileTyping.selection, "typed");
  assert.equal(await agent.text("active:"), "a typed");

  await agent.ok("open_note", { path: "B", heading: "H" });
  const afterOpening = await agent.ok("vault_info");
  assert.equal(afterOpening.active, "B.md");
  await agent.fails(/^not_found/, "open_note", { path: "None" });

  await scene.app.stop();
  await agent.fails(/^app_closed/, "read_note", { path: "active:" });
});

test("Dataview and Templater run only within the owner's limits", async (t) => {
  const template = "# <% tp.file.title.trim() %>";
  const files = {
    ".obsidian/community-plugins.json": ["dataview", "templater-obsidian"],
    "T.md": template,
  };
  const scene = await Scene.of(t, files, "auto");

  const free = await scene.server("--backend", "app");
  const { markdown } = await free.ok("query_dataview", { query: "LIST" });
  assert.equal(markdown, "- [[T.md]]\n");
  await free.ok("create_note", { path: "Run", template: "T" });

  const limited = await scene.server("--backend", "app", "--hide", "Secret");
  await limited.fails(/^forbidden/, "query_dataview", { query: "LIST" });
  const plain = await limited.ok("create_note", { path: "Plain", template: "T" });
  assert.match(JSON.stringify(plain), /left as text/);

  const allowed = await scene.server("--hide", "Secret", "--allow-command", "templater");
  await allowed.ok("create_note", { path: "Allowed", template: "T" });

  scene.changed({ "Run.md": "# Run", "Plain.md": template, "Allowed.md": "# Allowed" });
});

test("one server holds several vaults, each with its own plugin", async (t) => {
  const first = await Scene.of(t, { "A.md": "first" }, "app");
  const second = new Scene({ "A.md": "second" }, "Work");
  t.after(() => second.close());
  await second.openApp();
  const agent = await first.server(first.vault, second.vault);

  await agent.fails(/Work/, "read_note", { path: "A" });
  await agent.ok("append_note", { vault: "Work", path: "A", content: "more" });

  first.changed({});
  second.changed({ "A.md": "second\nmore" });
});
