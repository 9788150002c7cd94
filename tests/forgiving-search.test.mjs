// Searches that are mistyped, that name a note in place of words, or that cannot read every note.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene, eventually, onBothStores } from "./support/scene.mjs";

const NOTES = {
  "Bread.md": "Sourdough needs a starter. See [[Flour]].\n",
  "Starter.md": "Feed the sourdough daily.\n",
  "Flour.md": "Rye\n",
  "Dessert.md": "Cre\u0300me brûlée\n",
  "Diary/Zoo.md": "Okapis eat sourdough.\n",
};

onBothStores("a mistyped word is mended from what the agent may see", async (start) => {
  const scene = await start(NOTES);
  const agent = await scene.server("--hide", "Diary");

  const mended = await agent.ok("search_notes", { query: "feed sourdouhg" });
  assert.equal(mended.corrected, "feed sourdough");
  assert.equal(mended.total, 1);

  assert.deepEqual(await agent.ok("search_notes", { query: "okapiz" }), { total: 0, items: [] });

  scene.put("New.md", "quince");
  await eventually(async () => {
    assert.equal((await agent.ok("search_notes", { query: "qiunce" })).corrected, "quince");
  });
});

onBothStores(
  "`where` forgives a decomposed accent, but not a missing one or a slip",
  async (start) => {
    const scene = await start(NOTES);
    const agent = await scene.server();

    for (const where of ["brulle", "creme", "crè"]) {
      await agent.fails(/^not_found: no note/, "str_replace_note", { where, old: "me", new: "x" });
    }

    await agent.ok("str_replace_note", { where: "crème", old: "brûlée", new: "caramel" });
    assert.equal(scene.text("Dessert.md"), "Cre\u0300me caramel\n");
  },
);

onBothStores("every answer about the whole vault counts what it could not read", async (start) => {
  const scene = await start({ ...NOTES, "Torn.canvas": "{", "Diary/Torn.canvas": "{" });
  const agent = await scene.server("--hide", "Diary");

  for (const [tool, args, unreadable] of [
    ["search_notes", { query: "rye" }, 1],
    ["search_notes", { like: "Bread" }, 1],
    ["search_content", { query: "rye" }, 1],
    ["search_meta", { counts: true }, 1],
    ["get_links", { path: "Flour", direction: "in" }, 1],
    ["get_links", { path: "Flour", direction: "unlinked" }, 1],
    ["check_vault", { kind: "broken_links" }, 1],
    ["check_vault", { kind: "orphans", folder: "Other" }, 1],
    ["list_tasks", {}, 1],
    ["list_tags", {}, 1],
    ["query_base", { yaml: "views: []" }, 1],
    ["query_dataview", { query: "LIST", format: "json" }, 1],
    ["vault_info", {}, 1],
    ["search_notes", { query: "rye", folder: "Other" }, undefined],
    ["get_links", { path: "Bread" }, undefined],
  ]) {
    assert.equal((await agent.ok(tool, args)).unreadable, unreadable, tool);
  }
});

test("`like` gives the notes that share words or links", async (t) => {
  const scene = await Scene.of(t, NOTES);
  const agent = await scene.server("--hide", "Diary");

  const related = await agent.paths("search_notes", { like: "bread" });
  assert.deepEqual(related.toSorted(), ["Flour.md", "Starter.md"]);

  await agent.fails(/^not_found/, "search_notes", { like: "Diary/Zoo" });
  await agent.fails(/^invalid: both/, "search_notes", { like: "Bread", query: "rye" });
  await agent.fails(/^invalid: `query` is missing/, "search_notes", {});
  await agent.fails(/^invalid: `like`/, "search_notes", { like: "Bread", regex: true });
});
