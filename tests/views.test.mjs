// What the owner sees in a note: Dataview's answers, inline fields and embeds.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene, onBothStores, range } from "./support/scene.mjs";

const SMALL_REPLIES = ["--max-reply", "2000"];
const BOOKS = {
  "Books/Fern.md": "---\npages: 120\n---\nmood:: calm\n",
  "Books/Moss.md": "---\npages: few\n---\nIt was [mood:: grim].\n",
};

test("a query is answered with Obsidian closed, and says what it dropped", async (t) => {
  const scene = await Scene.of(t, BOOKS);
  const agent = await scene.server();

  const query = "```dataview\nTABLE pages - this.pages AS more\n```";
  const { dropped, ...table } = await agent.ok("query_dataview", {
    query,
    this: "Fern",
    format: "json",
  });
  assert.deepEqual(table, {
    type: "table",
    headers: ["File", "more"],
    total: 1,
    items: [["[[Books/Fern.md]]", 0]],
  });
  assert.equal(dropped.rows, 1);
  assert.match(dropped.cause, /Moss/);

  await agent.fails(/^invalid: .*line 2/, "query_dataview", { query: "LIST\nWHERE (" });
  await agent.fails(/^invalid: .*JavaScript/, "query_dataview", { query: "`$= 1`" });
});

test("an answer follows an edit", async (t) => {
  const scene = await Scene.of(t, BOOKS);
  const agent = await scene.server();
  const values = { query: "LIST WITHOUT ID mood", format: "json" };
  assert.deepEqual(await agent.items("query_dataview", values), [["calm"], ["grim"]]);

  await agent.ok("append_note", { path: "Fern", content: "mood:: glad" });
  assert.deepEqual(await agent.items("query_dataview", values), [[["calm", "glad"]], ["grim"]]);
});

test("the pages of an answer and of an expanded note join up", async (t) => {
  const names = range(150).map((index) => `本 ${100 + index}`);
  const notes = Object.fromEntries(names.map((name) => [`N/${name}.md`, ""]));
  const query = 'LIST FROM "N"';
  const scene = await Scene.of(t, { ...notes, "Home.md": `~~~dataview\n${query}\n~~~` });
  const agent = await scene.server(...SMALL_REPLIES);
  const list = names.map((name) => `- [[N/${name}.md|${name}]]\n`).join("");

  const rows = await agent.items("query_dataview", { query, format: "json", limit: 1000 });
  assert.equal(new Set(rows.flat()).size, names.length);

  const answer = await pages(agent, "query_dataview", { query });
  assert.equal(answer.map((page) => JSON.parse(page).markdown).join(""), list);

  const note = await pages(agent, "read_note", { path: "Home", expand: true });
  assert.equal(note.join(""), `<!-- dataview: Home.md line 1 -->\n${list}<!-- /dataview -->`);
});

/** The first block of each page, of which there must be several. */
async function pages(agent, tool, values) {
  const texts = [];
  for (let offset = 0; offset !== undefined;) {
    const { content } = await agent.call(tool, { ...values, offset });
    texts.push(content[0].text);
    offset = JSON.parse(content.at(-1).text).next_offset;
  }

  assert.ok(texts.length > 1);
  return texts;
}

onBothStores("a part of a note is expanded, and has no version", async (start) => {
  const scene = await start({
    "Home.md": "# A\n![[Quote]] ^q\n\n# B\n`$= 1`\n",
    "Quote.md": "kiwi\n",
    "All.base": "filters: file.name == 'Quote'\nviews: [{name: V, order: [file.path]}]",
  });
  const agent = await scene.server();
  const quote = "<!-- embed: Quote.md -->\nkiwi\n<!-- /embed -->";

  for (const part of [{ heading: "A" }, { start_line: 2, end_line: 2 }]) {
    const plain = await agent.text("Home", part);
    const expanded = await agent.text("Home", { ...part, expand: true });
    assert.equal(expanded, plain.replace("![[Quote]]", quote));
  }
  assert.equal(await agent.text("Home#^q", { expand: true }), quote);
  assert.match(await agent.text("All.base#V", { expand: true }), /\| Quote.md \|/);

  const about = await agent.ok("read_note", { path: "Home", expand: true });
  assert.deepEqual(Object.keys(about), ["path", "url", "remarks"]);
});

test("an inline field is found on request", async (t) => {
  const scene = await Scene.of(t, BOOKS);
  const agent = await scene.server();

  assert.deepEqual(await agent.items("search_meta", { value: "grim" }), []);
  assert.deepEqual(await agent.items("search_meta", { value: "grim", inline: true }), [
    { path: "Books/Moss.md", key: "mood", value: "grim", inline: true },
  ]);
});

onBothStores("inline fields are changed where they stand", async (start) => {
  const scene = await start(BOOKS);
  const agent = await scene.server();
  const mood = { key: "mood", inline: true };

  await agent.ok("set_frontmatter", { ...mood, where: "path:Books", value: "glad" });
  assert.equal(scene.text("Books/Moss.md"), "---\npages: few\n---\nIt was [mood:: glad].\n");

  await agent.ok("set_frontmatter", { ...mood, path: "Fern", action: "delete" });
  assert.equal(scene.text("Books/Fern.md"), "---\npages: 120\n---\n");

  const renaming = { ...mood, path: "Moss", action: "rename", value: "feeling" };
  await agent.fails(/^invalid/, "set_frontmatter", renaming);
});
