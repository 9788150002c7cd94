// Changing notes, and undoing it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import {
  PLATFORM,
  PNG,
  SAMPLE,
  Scene,
  UNDER_WINE,
  onBothStores,
  onLinux,
  random,
  range,
} from "./support/scene.mjs";
import { linkTargets, randomCall, tangledVault } from "./support/tangled-vault.mjs";

const PERMISSION_BITS = 0o777;
const SEEDS = [1, 2, 3, 4, 5, 6];
const RANDOM_CALLS = 40;
const MIN_RANDOM_WRITES = 15;

// Wine is many times slower at each look at a file.
const NAMESAKES = UNDER_WINE ? 60 : 300;
const LINES_PER_SERVER = UNDER_WINE ? 25 : 250;

function modeAndOwner(file) {
  const { mode, uid, gid } = fs.statSync(file);
  return { mode, uid, gid };
}

function bytesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true });
  return names.reduce((sum, name) => sum + fs.statSync(`${folder}/${name}`).size, 0);
}

async function appendFromNewServer(scene, path, lines) {
  const agent = await scene.server();
  for (const content of lines) {
    await agent.ok("append_note", { path, content });
  }
}

/** The text of a call's result, whether or not it failed. */
async function replyTo(agent, tool, values) {
  const { content } = await agent.call(tool, values);
  return content[0].text;
}

function withoutOpId(reply) {
  return reply.replace(/"op":"\w+"/, "");
}

onBothStores("a property takes the vault's type, else its present one", async (start) => {
  const scene = await start({
    "A.md": "---\nzip: '001'\nn: 1\n---\n",
    ".obsidian/types.json": { types: { done: "checkbox", day: "date" } },
  });
  const agent = await scene.server();

  const properties = { zip: 2, n: "5", done: "true", tags: "a", other: "007" };
  for (const [key, value] of Object.entries(properties)) {
    await agent.ok("set_frontmatter", { path: "A", key, value });
  }
  await agent.fails(/^invalid: .*date/, "set_frontmatter", {
    path: "A",
    key: "day",
    value: "2026-02-30",
  });

  scene.changed({ "A.md": "---\nzip: '2'\nn: 5\ndone: true\ntags:\n  - a\nother: \"007\"\n---\n" });
});

onBothStores("a dry run counts links and writes nothing", async (start) => {
  const scene = await start(SAMPLE);
  const agent = await scene.server();

  const rename = await agent.ok("rename_note", {
    from: "Balcony garden",
    to: "Plot",
    dry_run: true,
  });
  assert.match(rename.diff, /^\+- \[\[Plot\]\]/m);
  assert.equal(rename.links_rewritten, 4);

  const deletion = await agent.ok("delete_note", { path: "Miso soup", force: true, dry_run: true });
  assert.equal(deletion.links_broken, 2);

  assert.deepEqual(await agent.items("history"), []);
  scene.changed({});
});

onBothStores("a failed match shows the nearest text", async (start) => {
  const scene = await start(SAMPLE);
  const agent = await scene.server();
  const nearMiss = { path: "Balcony garden", old: "- [x] Measure a railing", new: "" };

  await agent.fails(/^not_found: .*Measure the railing/, "str_replace_note", nearMiss);
});

onBothStores("undo restores an attachment, and never discards a later edit", async (start) => {
  const scene = await start({ "p.png": PNG, "A.md": "a" });
  const agent = await scene.server();
  const deleted = await agent.ok("delete_note", { path: "p.png" });
  const edited = await agent.ok("append_note", { path: "A", content: "b" });
  await agent.ok("str_replace_note", { path: "A", old: "b", new: "b, c" });

  await agent.fails(/^conflict/, "undo", { op: edited.op });
  const laterAgent = await scene.server();
  await laterAgent.ok("undo", { op: deleted.op });

  scene.changed({ "A.md": "a\nb, c" });
});

test("names that Windows rejects cannot be made, and stay editable", onLinux, async (t) => {
  const scene = await Scene.of(t, { "Why?.md": "a" });
  const agent = await scene.server();

  for (const to of ["How?", "aux", "dot./A", "a#b"]) {
    await agent.fails(/^invalid/, "rename_note", { from: "Why?", to });
  }
  await agent.ok("append_note", { path: "Why?", content: "b" });

  scene.changed({ "Why?.md": "a\nb" });
});

test("a write keeps the file's mode and owner, and the history is private", onLinux, async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });
  const file = scene.file("A.md");
  fs.chmodSync(file, 0o640);
  if (process.getuid() === 0) {
    fs.chownSync(file, 1000, 1000);
  }
  const before = modeAndOwner(file);
  const agent = await scene.server();

  await agent.ok("append_note", { path: "A", content: "b" });
  assert.deepEqual(modeAndOwner(file), before);
  assert.equal(fs.statSync(scene.state).mode & PERMISSION_BITS, 0o700);

  await agent.ok("delete_note", { path: "A" });
  await agent.ok("undo");
  assert.equal(fs.statSync(file).mode, before.mode);
});

test("namesakes that are deleted together each get a place in the trash", async (t) => {
  const paths = range(NAMESAKES).map((index) => `${index}/Same.md`);
  // Each note holds its own path, to be known by in the trash.
  const scene = await Scene.of(t, Object.fromEntries(paths.map((path) => [path, path])));
  const agent = await scene.server();

  const operations = paths.map((path) => ({ tool: "delete_note", path }));
  await agent.ok("transaction", { operations });

  const trashed = fs.readdirSync(scene.file(".trash")).map((name) => scene.text(`.trash/${name}`));
  assert.deepEqual(trashed.sort(), paths.sort());
});

test("undo says which newer links it breaks", async (t) => {
  const scene = await Scene.of(t, { "Old.md": "", "In.md": "[[Old]]" });
  const agent = await scene.server("--hide", "Secret");
  const { op } = await agent.ok("rename_note", { from: "Old", to: "New" });
  scene.put("Later.md", "[[New]] [[Nowhere]]");
  scene.put("Secret/S.md", "[[New]] [[Nowhere]]");
  await agent.fails(/^(?:forbidden|linked): .*off limits/, "undo", { op });

  scene.put("Secret/S.md", "[[Nowhere]]");
  const { links_broken, broken } = await agent.ok("undo", { op });

  assert.equal(links_broken, 1);
  assert.deepEqual(broken, [{ path: "Later.md", line: 1, target: "New" }]);
});

test("a folder has no version to check", async (t) => {
  const scene = await Scene.of(t, { "In/A.md": "" });
  const agent = await scene.server();

  await agent.fails(/^invalid: .*if_version/, "rename_note", {
    from: "In",
    to: "Out",
    if_version: "0",
  });
});

onBothStores(
  `four servers append ${LINES_PER_SERVER} lines each, and history holds no copies of the note`,
  async (start) => {
    const scene = await start({ "Log.md": `${"語".repeat(30_000)}\n` });
    const linesOf = (server) => range(LINES_PER_SERVER).map((line) => `${server}-${line}`);
    const linesByServer = range(4).map(linesOf);

    await Promise.all(linesByServer.map((lines) => appendFromNewServer(scene, "Log.md", lines)));

    const appended = scene.text("Log.md").split("\n").slice(1);
    assert.deepEqual(appended.sort(), linesByServer.flat().sort());

    const stored = bytesIn(scene.state);
    assert.ok(stored < 1_000_000, `${stored} bytes`);
  },
);

onBothStores("links to a heading follow when a link or a tag in it is renamed", async (start) => {
  const scene = await start({
    "Old.md": "",
    "N.md": "# Call [[Old]]\n# Log #job\n",
    "L.md": "[[N#Call Old]] [[N#Log job]]",
  });
  const agent = await scene.server();

  await agent.ok("rename_note", { from: "Old", to: "New" });
  await agent.ok("rename_tag", { from: "job", to: "work" });

  assert.equal(scene.text("L.md"), "[[N#Call New]] [[N#Log work]]");
});

onBothStores(
  "undo restores a name in NFD, and a name that Windows rejects can move",
  async (start) => {
    const isWindows = PLATFORM === "win32";
    const rejectedByWindows = isWindows ? {} : { "Why?.md": "", "a:b.md": "c" };
    const scene = await start({ "か\u3099/は\u309a.md": "a", ...rejectedByWindows });
    const agent = await scene.server();

    async function assertUndoes(tool, values) {
      await agent.ok(tool, values);
      await agent.ok("undo");
      scene.changed({});
    }

    await assertUndoes("rename_note", { from: "ぱ", to: "B" });
    await assertUndoes("rename_note", { from: "が", to: "C" });
    await assertUndoes("delete_note", { path: "ぱ" });

    if (!isWindows) {
      await assertUndoes("delete_note", { path: "a:b" });
      await assertUndoes("rename_note", { from: "a:b", to: "ab" });
      await agent.ok("rename_note", { from: "Why?", to: "In/" });
    }
  },
);

for (const seed of SEEDS) {
  test(`random operations give equal bytes on both stores, keep every link and undo (seed ${seed})`, async (t) => {
    const dice = random(seed);
    const files = tangledVault(dice);
    const disk = await Scene.of(t, files, "disk");
    const app = await Scene.of(t, files, "app");
    const diskAgent = await disk.server();
    const appAgent = await app.server();
    const targets = await linkTargets(disk, diskAgent);

    const statesBeforeWrites = [];
    for (let call = 0; call < RANDOM_CALLS; call++) {
      const before = disk.files();
      const [tool, values] = randomCall(dice, Object.keys(before));

      const [diskReply, appReply] = await Promise.all([
        replyTo(diskAgent, tool, values),
        replyTo(appAgent, tool, values),
      ]);

      const context = `${tool} ${JSON.stringify(values)}: ${diskReply} / ${appReply}`;
      assert.doesNotMatch(diskReply + appReply, /internal|conflict/, context);
      assert.equal(withoutOpId(appReply), withoutOpId(diskReply), context);
      assert.deepEqual(app.files(), disk.files(), context);
      assert.deepEqual(await linkTargets(disk, diskAgent), targets, context);

      const wrote = diskReply.startsWith('{"op"');
      if (wrote) {
        statesBeforeWrites.push(before);
      }
    }
    assert.ok(statesBeforeWrites.length >= MIN_RANDOM_WRITES);

    for (const state of statesBeforeWrites.reverse()) {
      await Promise.all([diskAgent.ok("undo"), appAgent.ok("undo")]);

      assert.deepEqual(disk.files(), state);
      assert.deepEqual(app.files(), state);
    }
  });
}

test("lines that end in CR alone are counted, and their properties changed", async (t) => {
  const scene = await Scene.of(t, { "N.md": "---\ra: 1\r---\rone\rtwo\r" });
  const agent = await scene.server();

  const { items } = await agent.ok("search_content", { query: "two" });
  assert.deepEqual(items, [{ path: "N.md", line: 5, text: "two" }]);
  assert.equal(await agent.text("N", { start_line: 4, end_line: 4 }), "one\r");

  await agent.ok("set_frontmatter", { path: "N", key: "b", value: 2 });
  await agent.ok("set_frontmatter", { path: "N", key: "a", action: "rename", value: "z" });
  scene.changed({ "N.md": "---\rz: 1\rb: 2\r---\rone\rtwo\r" });
});
