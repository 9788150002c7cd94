// The plugin's part in review: the notice, and the command that opens the owner's page.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Scene, eventually, onLinux } from "./support/scene.mjs";

const COMMAND = "My Bridge: Review agents' changes";
const COMMAND_ID = "my-bridge:review";
const SETTLE_MS = 500;

async function noticesOf(scene) {
  const all = JSON.parse(await scene.app.tell({ notices: true }));
  // Other tests may hold the usual port.
  return all.filter((notice) => !notice.endsWith(String(scene.app.port)));
}

function onlyNotice(scene) {
  return eventually(async () => {
    const notices = await noticesOf(scene);
    assert.equal(notices.length, 1);
    return notices[0];
  });
}

/** An open vault whose home folder and PATH are empty, and both in `scene.root`. */
async function openVault(t, env = {}) {
  const scene = await Scene.of(t, { "A.md": "a\n" });
  scene.env.MY_BRIDGE_BACKEND = "auto";

  await scene.openApp({
    HOME: scene.root,
    LOCALAPPDATA: path.join(scene.root, "Local"),
    XDG_BIN_HOME: "",
    PATH: path.join(scene.root, "on path"),
    ...env,
  });
  return scene;
}

function putScript(scene, name, body, mode = 0o755) {
  const file = path.join(scene.root, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode });
  return file;
}

/** Puts a stand-in for the binary there, which records how it was started. */
function putRecorder(scene, name) {
  const session = "read -r _ _ _ _ _ session _ < /proc/$$/stat";
  const record = `printf '%s\\n' "$(($$ == session))" "$0" "$@" > "$HOME/started"`;
  return putScript(scene, name, `${session}\n${record}`);
}

function recordedStart(scene) {
  return eventually(() => {
    const lines = fs.readFileSync(path.join(scene.root, "started"), "utf8").trimEnd().split("\n");
    const [leadsSession, program, ...words] = lines;
    assert.ok(program);
    return { isDetached: leadsSession === "1", program, words };
  });
}

test("a run of waiting writes shows one notice, and other writes none", async (t) => {
  const scene = await openVault(t);
  scene.settings({ reviewed: ["Work"] });
  const agent = await scene.server();

  await agent.ok("append_note", { path: "A", content: "b" });
  await agent.ok("create_note", { path: "Work/Dry", content: "x", dry_run: true });
  await sleep(SETTLE_MS);
  assert.deepEqual(await noticesOf(scene), []);

  for (const name of ["One", "Two", "Three"]) {
    const reply = await agent.ok("create_note", { path: `Work/${name}`, content: "x" });
    assert.equal(reply.state, "waiting");
  }
  await sleep(SETTLE_MS);
  assert.match(await onlyNotice(scene), /waits for your approval.*"Review agents' changes"/);
});

test("the notice needs the token, and speaks Japanese as the command does", async (t) => {
  const scene = await openVault(t, { HOST_LANGUAGE: "ja" });

  const refused = await scene.http("/waiting", {}, "wrong");
  assert.equal(refused.status, 401);
  assert.deepEqual(await noticesOf(scene), []);

  await scene.http("/waiting", {});
  assert.match(await onlyNotice(scene), /承認待ち.*エージェントの変更を確認/);
  assert.equal(await scene.app.tell({ palette: "My Bridge: エージェントの変更を確認" }), "done");
});

for (const [platform, name] of [
  ["linux", ".local/bin/my-bridge"],
  ["darwin", "Library/Application Support/my-bridge/bin/my-bridge"],
  ["win32", "Local/my-bridge/bin/my-bridge.exe"],
]) {
  test(
    `the command starts the installed binary before any on PATH (${platform})`,
    onLinux,
    async (t) => {
      const scene = await openVault(t, { HOST_PLATFORM: platform });
      const program = putRecorder(scene, name);
      putRecorder(scene, `on path/${path.basename(name)}`);

      await scene.app.tell({ palette: COMMAND });

      const words = ["review", scene.vault, "--config-dir=.obsidian"];
      assert.deepEqual(await recordedStart(scene), { isDetached: true, program, words });
      await sleep(SETTLE_MS);
      assert.deepEqual(await noticesOf(scene), []);
    },
  );
}

test("under Flatpak the command names the state folder outside the sandbox", onLinux, async (t) => {
  for (const outside of ["", "/elsewhere"]) {
    const env = { FLATPAK_ID: "md.obsidian.Obsidian", HOST_XDG_STATE_HOME: outside };
    const scene = await openVault(t, { ...env, MY_BRIDGE_STATE_DIR: undefined });
    putRecorder(scene, ".local/bin/my-bridge");

    await scene.app.tell({ palette: COMMAND });

    const { words } = await recordedStart(scene);
    assert.equal(words.at(-1), `--state-dir=${outside || `${scene.root}/.local/state`}/my-bridge`);
  }
});

test("the command falls back on PATH", onLinux, async (t) => {
  const scene = await openVault(t);
  const onPath = putRecorder(scene, "on path/my-bridge");

  await scene.app.tell({ palette: COMMAND });

  const { program } = await recordedStart(scene);
  assert.equal(program, onPath);
});

test("a binary that is only in a relative folder counts as missing", onLinux, async (t) => {
  const other = await Scene.of(t, {});
  const folder = path.dirname(putRecorder(other, "bin/my-bridge"));
  const relative = path.relative(process.cwd(), folder);
  const scene = await openVault(t, { PATH: relative, XDG_BIN_HOME: relative });

  await scene.app.tell({ palette: COMMAND });

  assert.match(await onlyNotice(scene), /not found; run `\.\/build\.sh install`/);
});

for (const { name, body, mode, why } of [
  { name: "complains", body: "echo '庫 is gone' >&2; exit 1", why: /\(庫 is gone\)/ },
  { name: "fails in silence", body: "exit 3", why: /\(exit code 3\)/ },
  { name: "cannot be run", body: "", mode: 0o644, why: /EACCES/ },
]) {
  test(`a notice says why if the binary ${name}`, onLinux, async (t) => {
    const scene = await openVault(t);
    putScript(scene, ".local/bin/my-bridge", body, mode);

    await scene.app.tell({ palette: COMMAND });

    const notice = await onlyNotice(scene);
    assert.match(notice, why);
    assert.match(notice, /run `my-bridge review`/);
  });
}

test("an agent can neither list nor run the command", onLinux, async (t) => {
  const scene = await openVault(t);
  putRecorder(scene, ".local/bin/my-bridge");
  const agent = await scene.server("--allow-command", COMMAND_ID);

  const { json: commands } = await scene.http("/commands");
  const ids = commands.map((command) => command.id);
  assert.ok(ids.includes("app:toggle-ribbon") && !ids.includes(COMMAND_ID));

  const { status } = await scene.http("/command", { id: COMMAND_ID });
  assert.equal(status, 403);
  await agent.fails(/^forbidden.*for the owner alone/, "run_command", { id: COMMAND_ID });

  await sleep(SETTLE_MS);
  assert.ok(!fs.existsSync(path.join(scene.root, "started")));
});
