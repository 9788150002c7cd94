// Daily notes, tasks, tags, Bases, canvases, attachments, resources, and what needs the app.
import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";

import { PNG, Scene, onBothStores } from "./support/scene.mjs";

onBothStores("a write makes a daily note from its template, and a read does not", async (start) => {
  const scene = await start({
    ".obsidian/daily-notes.json": { folder: "日記", format: "YYYY/MM-DD", template: "Templates/Day" },
    "Templates/Day.md": "\ufeff# {{date:M月D日}} {{title}}\r\n",
  });
  const agent = await scene.server();
  await agent.fails(/^not_found/, "read_note", { path: "daily:2026-08-03" });
  scene.changed({});
  await agent.ok("append_note", { path: "daily:2026-08-03", content: "- tea\n" });
  scene.changed({ "日記/2026/08-03.md": "# 8月3日 08-03\r\n- tea\r\n" });
  await agent.ok("undo");
  scene.changed({});
  assert.match((await agent.ok("rename_note", { from: "Templates", to: "Old" })).remarks.join(), /settings for Daily notes/);
  await agent.fails(/the template.*Old\/Day.md/, "append_note", { path: "daily:today", content: "x" });
});

test("the template is the one that the active settings name", async (t) => {
  const set = (id) => ({ id, day: { enabled: true, folder: id, templatePath: "Day.md" } });
  const scene = await Scene.of(t, {
    ".obsidian/plugins/periodic-notes/data.json": { activeCalendarSet: "Work", calendarSets: [set("Home"), set("Work")] },
    ".obsidian/templates.json": { folder: "Templates" },
    "Day.md": "right\n",
    "Templates/Day.md": "wrong\n",
  });
  await (await scene.server()).ok("append_note", { path: "daily:2026-08-03", content: "x" });
  scene.changed({ "Work/2026-08-03.md": "right\nx" });
});

test("weekly and monthly notes follow Periodic Notes, and today follows TZ", async (t) => {
  const periodic = { weekly: { enabled: true, folder: "W", format: "GGGG-[W]WW" }, monthly: { enabled: true, folder: "M" } };
  const scene = await Scene.of(t, { ".obsidian/plugins/periodic-notes/data.json": periodic });
  const target = (path) => JSON.parse(scene.cli("call", "append_note", `path=${path}`, "content=x", "dry_run=true").stdout).changed[0];
  assert.deepEqual(["weekly:2027-01-03", "weekly:2026-W53", "monthly:2026-08-31"].map(target), ["W/2026-W53.md", "W/2026-W53.md", "M/2026-08.md"]);
  // These two zones are 25 hours apart, so they never share a date.
  const [ahead, behind] = ["Pacific/Kiritimati", "Pacific/Pago_Pago"].map((zone) => ((scene.env.TZ = zone), target("daily:today")));
  assert.ok(ahead > behind, `${ahead} ${behind}`);
});

onBothStores("tasks are listed by due date and changed in place", async (start) => {
  const text = "- [ ] milk 📅 2026-08-01\r\n- [/] tax [due:: 2026-09-01]\r\n- [x] old\r\n- [ ] water 🔁 every day\r\n```\r\n- [ ] code\r\n```";
  const scene = await start({ "T.md": text });
  const agent = await scene.server();
  const lines = async (values) => (await agent.items("list_tasks", values)).map((task) => task.line).sort();
  assert.deepEqual([await lines(), await lines({ status: "done" }), await lines({ due_before: "2026-08-15" })], [[1, 4], [2, 3], [1]]);
  await agent.ok("update_task", { path: "T", text: "tax", due: "2026-10-01" });
  assert.match(JSON.stringify(await agent.ok("update_task", { path: "T", line: 4, status: "done" })), /next occurrence was not created/);
  await agent.fails(/^not_found/, "update_task", { path: "T", text: "code", status: "done" });
  scene.changed({ "T.md": text.replace("09-01", "10-01").replace("[ ] water", "[x] water") });
});

onBothStores("a tag is renamed in bodies and properties, with its children", async (start) => {
  const scene = await start({ "A.md": "---\ntags: [Tea, teapot]\n---\n#tea/green #teapot `#tea`\n" });
  await (await scene.server()).ok("rename_tag", { from: "tea", to: "茶" });
  scene.changed({ "A.md": "---\ntags: [茶, teapot]\n---\n#茶/green #teapot `#tea`\n" });
});

test("renaming a tag says where the old name still stands", async (t) => {
  const scene = await Scene.of(t, {
    "A.md": "---\nkind: &k tea\ntags: [*k]\n---\n",
    "B.base": 'filters: file.hasTag("#Tea/green")',
    "C.canvas": { nodes: [{ id: "a", type: "text", text: "#tea" }] },
    "Other.base": 'filters: file.hasTag("teapot")\nviews: [{name: "tea"}]',
  });
  const { remarks } = await (await scene.server()).ok("rename_tag", { from: "tea", to: "茶" });
  assert.deepEqual(remarks, ["#tea is still named in B.base, C.canvas, A.md; edit those by hand"]);
});

test("a base gives its view's rows, and hidden notes are not among them", async (t) => {
  const base = "filters: rating >= 4\nviews:\n  - name: Best\n    order: [file.name, rating]\n    sort: [{property: rating, direction: DESC}]\n  - name: One\n    limit: 1\n";
  const rated = (rating) => `---\nrating: ${rating}\n---\n`;
  const scene = await Scene.of(t, { "In/Films.base": base, "A.md": rated(4), "B.md": rated(10), "C.md": rated(1), "Secret/D.md": rated(5) });
  const agent = await scene.server("--hide", "Secret");
  const rows = await agent.items("query_base", { path: "Films.base" });
  assert.equal((await agent.items("query_base", { path: "![[Films.base#One]]" })).length, 1);
  assert.deepEqual(rows.map((row) => [row.path, row.rating]), [["B.md", 10], ["A.md", 4]]);
  for (const yaml of ["filter: rating > 4", "filters:\n  and:\n    - ! rating"]) await agent.fails(/^invalid/, "query_base", { yaml });
});

onBothStores("a canvas is searched, linked and edited with its unknown fields kept", async (start) => {
  const card = { id: "a", type: "text", text: "灯台 [[A]]", x: 0, y: 0, width: 400, height: 300, custom: [1] };
  const scene = await start({ "A.md": "", "Map.canvas": JSON.stringify({ nodes: [card], edges: [], theme: "x" }, null, "\t") });
  const agent = await scene.server();
  assert.deepEqual(await agent.paths("search_notes", { query: "灯台", match: "all" }), ["Map.canvas"]);
  assert.deepEqual(await agent.paths("get_links", { path: "A", direction: "in" }), ["Map.canvas"]);
  assert.equal((await agent.items("search_content", { query: "灯台" }))[0].line, 6);
  await agent.ok("edit_canvas", { path: "Map.canvas", action: "add_node", id: "b", file: "[[A#H]]" });
  await agent.ok("edit_canvas", { path: "Map.canvas", action: "add_edge", id: "e", from_node: "a", to_node: "b" });
  await agent.fails(/^not_found/, "edit_canvas", { path: "Map.canvas", action: "add_edge", from_node: "a", to_node: "none" });
  const { nodes, edges, theme } = JSON.parse(await agent.text("Map.canvas"));
  assert.deepEqual([nodes[0], nodes[1].file, nodes[1].subpath, edges[0].toNode, theme], [card, "A.md", "#H", "b", "x"]);
  assert.ok(nodes[1].x >= 400 || nodes[1].y >= 300);
  await agent.ok("edit_canvas", { path: "Map.canvas", action: "remove_node", id: "b" });
  assert.deepEqual(JSON.parse(scene.text("Map.canvas")), JSON.parse(scene.before["Map.canvas"]));
});

function blackPng(width, height) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name, data, body = Buffer.concat([Buffer.from(name), data])) => [number(data.length), body, number(crc32(body))];
  const header = Buffer.concat([number(width), number(height), Buffer.from([8, 0, 0, 0, 0])]);
  return Buffer.concat([PNG.subarray(0, 8), ...chunk("IHDR", header), ...chunk("IDAT", deflateSync(Buffer.alloc((width + 1) * height))), ...chunk("IEND", Buffer.alloc(0))]);
}

test("images come as images, and large ones scaled down", async (t) => {
  const agent = await (await Scene.of(t, { "small.png": PNG, "wide.png": blackPng(4000, 1000), "broken.png": "no" })).server();
  const [small] = (await agent.call("read_note", { path: "small.png" })).content;
  assert.deepEqual(small, { type: "image", mimeType: "image/png", data: PNG.toString("base64") });
  const [scaled, about] = (await agent.call("read_note", { path: "wide.png" })).content;
  assert.equal(scaled.type, "image");
  assert.match(about.text, /scaled_from.*4000/);
  await agent.fails(/^invalid/, "read_note", { path: "broken.png" });
});

const stream = (body) => `<< /Length ${body.length} >>\nstream\n${body}\nendstream`;

/** A page for each string of hex codes. `encoding` is how the font says what they mean, and may use `map`. */
function pdf(encoding, texts, map = "") {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${texts.length} /Kids [${texts.map((_, index) => `${6 + 2 * index} 0 R`).join(" ")}] >>`,
    `<< /Type /Font /Subtype /Type0 /BaseFont /F /DescendantFonts [4 0 R] /Encoding /${encoding} >>`,
    "<< /Type /Font /Subtype /CIDFontType0 /BaseFont /F /FontDescriptor << /FontName /F >> /CIDSystemInfo << /Ordering (Japan1) >> >>",
    stream(map),
    ...texts.flatMap((text, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >> /Contents ${7 + 2 * index} 0 R >>`,
      stream(`BT /F 12 Tf 50 700 Td <${text}> Tj ET`),
    ]),
  ];
  let [file, table] = ["%PDF-1.4\n", ""];
  objects.forEach((object, index) => {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const size = objects.length + 1;
  return `${file}xref\n0 ${size}\n0000000000 65535 f \n${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}

test("a PDF is read by page, and a broken one is an error", async (t) => {
  const whole = pdf("Identity-H /ToUnicode 5 0 R", ["0001", "00020003"], "3 beginbfchar\n<0001> <0054>\n<0002> <2ed1>\n<0003> <2f47>\nendbfchar");
  const agent = await (await Scene.of(t, { "茶.pdf": whole, "cut.pdf": whole.slice(0, 90), "bent.pdf": whole.replace("/F 12", "/G 12") })).server();
  assert.equal(await agent.text("茶.pdf"), "[page 1]\nT\n\n[page 2]\n長日\n\n");
  assert.equal(await agent.text("茶.pdf", { page: 2 }), "長日");
  await agent.fails(/1 to 2/, "read_note", { path: "茶.pdf", page: 3 });
  for (const path of ["cut.pdf", "bent.pdf"]) await agent.fails(/^invalid/, "read_note", { path, page: 1 });
  assert.equal(await agent.text("bent.pdf"), "[page 1 could not be read]\n\n\n[page 2]\n長日\n\n");
});

test("a Japanese PDF is read when its font only names a standard map", async (t) => {
  const codes = { "UniJIS-UCS2-H": "004130424e9c", "90ms-RKSJ-H": "4182a0889f", "Identity-H": "0022034b0465" };
  const agent = await (await Scene.of(t, Object.fromEntries(Object.entries(codes).map(([name, text]) => [`${name}.pdf`, pdf(name, [text])])))).server();
  for (const name of Object.keys(codes)) assert.equal(await agent.text(`${name}.pdf`), "Aあ亜", name);
});

test("notes are resources, with completion", async (t) => {
  const { client } = await (await Scene.of(t, { "茶/緑茶 1.md": "green", "Secret/緑.md": "" })).server("--hide", "Secret");
  const { resources } = await client.listResources();
  assert.deepEqual(resources.map(({ name }) => name), ["茶/緑茶 1.md"]);
  assert.equal((await client.readResource({ uri: resources[0].uri })).contents[0].text, "green");
  const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
  const { completion } = await client.complete({ ref: { type: "ref/resource", uri: uriTemplate }, argument: { name: "path", value: "緑" } });
  assert.deepEqual(completion.values, ["茶/緑茶 1.md"]);
  await assert.rejects(client.readResource({ uri: uriTemplate.replace("{+path}", "Secret/緑.md") }));
});

test("the active note and selection come from the app", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a", "B.md": "# H\n" }, "auto");
  const agent = await scene.server();
  await scene.app.tell({ type: "A.md", text: " typed", selection: "typed" });
  const { active, selection } = await agent.ok("vault_info");
  assert.deepEqual([active, selection, await agent.text("active:")], ["A.md", "typed", "a typed"]);
  await agent.ok("open_note", { path: "B", heading: "H" });
  assert.equal((await agent.ok("vault_info")).active, "B.md");
  await agent.fails(/^not_found/, "open_note", { path: "None" });
  await scene.app.stop();
  await agent.fails(/^app_closed/, "read_note", { path: "active:" });
});

test("Dataview and Templater run only within the owner's limits", async (t) => {
  const files = { ".obsidian/community-plugins.json": ["dataview", "templater-obsidian"], "T.md": "# <% tp.file.title %>" };
  const scene = await Scene.of(t, files, "auto");
  const [free, limited] = [await scene.server(), await scene.server("--hide", "Secret")];
  assert.match((await free.ok("query_dataview", { query: "LIST" })).markdown, /T/);
  await limited.fails(/^forbidden/, "query_dataview", { query: "LIST" });
  await free.ok("create_note", { path: "Run", template: "T" });
  assert.match(JSON.stringify(await limited.ok("create_note", { path: "Plain", template: "T" })), /left as text/);
  await (await scene.server("--hide", "Secret", "--allow-command", "templater")).ok("create_note", { path: "Allowed", template: "T" });
  scene.changed({ "Run.md": "# Run", "Plain.md": files["T.md"], "Allowed.md": "# Allowed" });
});

test("one server holds several vaults, each with its own plugin", async (t) => {
  const [first, second] = [await Scene.of(t, { "A.md": "first" }, "app"), new Scene({ "A.md": "second" }, "Work")];
  t.after(() => second.close());
  await second.openApp();
  const agent = await first.server(first.vault, second.vault);
  await agent.fails(/Work/, "read_note", { path: "A" });
  await agent.ok("append_note", { vault: "Work", path: "A", content: "more" });
  first.changed({});
  second.changed({ "A.md": "second\nmore" });
});
