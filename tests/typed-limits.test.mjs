// The owner's lists as people type them, in the plugin and in the server alike.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { DATA_JSON, Scene, eventually } from "./support/scene.mjs";

function notes(...paths) {
  return Object.fromEntries(paths.map((path) => [path, "kiwi\n"]));
}

async function listedByPlugin(scene) {
  const { json } = await scene.http("/notes");
  return json;
}

test("the plugin and the server read entries alike", async (t) => {
  const hidden = notes("Diary/a.md", "Straße/b.md", "x/c.secret.md", "[Old]/d.md", "A.md", "B.md");
  const scene = await Scene.of(t, { ...hidden, ...notes("Open.md") });
  scene.settings({
    hidden: [`"${scene.file("Diary")}"`, "STRASSE\\", "**/*.secret.md", "[Old]", "A, B", "a{b"],
  });
  await scene.openApp();
  const agent = await scene.server();

  assert.deepEqual(await listedByPlugin(scene), ["Open.md"]);
  assert.deepEqual(await agent.paths("list_notes"), ["Open.md"]);

  const { status } = await scene.http("/create", { path: "ſtraße/New.md", content: "" });
  assert.equal(status, 403);
});

test("a folder's move takes nothing out of a glob's reach, or into it", async (t) => {
  const files = { ...notes("In/Pay/a.md", "Deep/Er/Pay/b.md"), [DATA_JSON]: { hidden: ["*/Pay"] } };
  const scene = await Scene.of(t, files, "app");

  for (const move of [
    { from: "In", to: "Deep/In" },
    { from: "Deep/Er", to: "Er" },
  ]) {
    const { status } = await scene.http("/rename", move);
    assert.equal(status, 403, move.from);
  }
  scene.changed({});
});

test("the lists follow a rename in Obsidian", async (t) => {
  const scene = await Scene.of(
    t,
    {
      ...notes("Diary/a.md", "Work/Pay.md", "Work/Open.md"),
      [DATA_JSON]: { hidden: ["diary/", "Work/Pay"], protected: ["Work"] },
    },
    "app",
  );
  const agent = await scene.server("--backend", "disk");

  await scene.app.tell({ move: "Diary", to: "日記" });
  await scene.app.tell({ move: "Work", to: "Job" });
  await scene.app.tell({ move: "Job/Pay.md", to: "Salary.md" });

  await eventually(() => assert.deepEqual(scene.settings().hidden, ["日記", "Salary.md"]));
  assert.deepEqual(scene.settings().protected, ["Job"]);
  assert.deepEqual(await listedByPlugin(scene), ["Job/Open.md"]);
  assert.deepEqual(await agent.paths("list_notes"), ["Job/Open.md"]);
  assert.match(await scene.app.tell({ notices: true }), /Diary → 日記/);
});

test("doctor gives each limit that covers no file a line, with near names", async (t) => {
  const scene = await Scene.of(t, {
    ...notes("Private/a.md", "Daily/b.md", "Work/Pay/c.md"),
    [DATA_JSON]: { hidden: ["Privte", "Work"], protected: ["Private, Dialy"] },
  });

  const { output } = scene.cli("doctor", "--hide", "Pay");

  const lines = output.split("\n").filter((line) => line.includes("covers no file"));
  assert.equal(lines.length, 3, output);
  assert.match(lines[0], /"Private, Dialy", protected in the .* with "Dialy"; near names: Daily/);
  assert.match(lines[1], /"Pay", hidden by a flag, .*near names: Work\/Pay/);
  assert.match(lines[2], /"Privte", hidden in the .*near names: Private/);
});

test("the plugin brings the limits back when data.json is gone, open or closed", async (t) => {
  const scene = await Scene.of(t, { "Diary/a.md": "", [DATA_JSON]: { hidden: ["Diary"] } }, "app");

  fs.rmSync(scene.file(DATA_JSON));
  await eventually(() => assert.deepEqual(scene.settings().hidden, ["Diary"]));

  await scene.app.stop();
  fs.rmSync(scene.file(".obsidian/plugins"), { recursive: true });
  await scene.openApp();
  assert.deepEqual(scene.settings().hidden, ["Diary"]);
});

test("nothing is told of an active file that is outside the vault", async (t) => {
  const scene = await Scene.of(t, { "A.md": "" }, "app");
  await scene.app.tell({ openExternal: "/home/me/Taxes.md", selection: "okapi" });
  const agent = await scene.server();

  assert.deepEqual((await scene.http("/active")).json, { path: null, selection: null });
  assert.doesNotMatch(JSON.stringify(await agent.ok("vault_info")), /Taxes|okapi/);
  await agent.fails(/no note is active/, "read_note", { path: "active:" });
});
