// Searches that are mistyped, or that name a note in place of words.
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

onBothStores("a mistyped word is corrected from what the agent may see", async (start) => {
  const scene = await start(NOTES);
  const agent = await scene.server("--hide", "Diary");

  const reply = await agent.ok("search_notes", { query: "feed sourdouhg" });
  assert.equal(reply.corrected, "feed sourdough");
  assert.equal(reply.total, 1);

  assert.deepEqual(await agent.ok("search_notes", { query: "okapiz" }), { total: 0, items: [] });

  scene.put("New.md", "quince");
  await eventually(async () => {
    assert.equal((await agent.ok("search_notes", { query: "qiunce" })).corrected, "quince");
  });
});

onBothStores("`where` forgives neither a slip nor a missing accent", async (start) => {
  const scene = await start(NOTES);
  const agent = await scene.server();

  await agent.fails(/^not_found/, "str_replace_note", { where: "brulle", old: "me", new: "x" });

  await agent.fails(/^not_found/, "str_replace_note", { where: "creme", old: "me", new: "x" });

  await agent.ok("str_replace_note", { where: "crème", old: "brûlée", new: "caramel" });
  assert.equal(scene.text("Dessert.md"), "Cre\u0300me caramel\n");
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
