// `connect`, with a stand-in for the client's program. `./build.sh verify clients` runs the real ones.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { BINARY, ROOT, Scene, onLinux } from "./support/scene.mjs";

const ORIGINAL = '{"model": "mine", "permissions": {"allow": []}}';

/** A vault, and a home folder with Claude Code's settings and a `claude` that does nothing. */
function newUser(t) {
  const scene = new Scene({ "Tea.md": "", "Diary/Day.md": "", "Work/Plan.md": "" }, "it's [庫]");
  t.after(() => scene.close());

  const home = path.join(scene.root, "home");
  fs.mkdirSync(path.join(home, ".claude"), { recursive: true });
  fs.writeFileSync(path.join(home, "claude"), "#!/bin/sh\n", { mode: 0o755 });
  const settings = path.join(home, ".claude/settings.json");
  fs.writeFileSync(settings, ORIGINAL);

  Object.assign(scene.env, { HOME: home, CLAUDE_CONFIG_DIR: "", PATH: home });
  return { scene, home, settings };
}

/** The installed hook for the time before a call. */
function installedHook(scene) {
  const file = path.join(scene.state, "clients/claude/plugin/hooks/hooks.json");
  return JSON.parse(fs.readFileSync(file, "utf8")).hooks.PreToolUse[0].hooks[0].command;
}

function runHook(hook, home, cwd, command) {
  const message = {
    hook_event_name: "PreToolUse",
    cwd,
    tool_name: "Bash",
    tool_input: { command },
  };
  const env = { PATH: process.env.PATH, HOME: home };
  const options = { cwd, env, input: JSON.stringify(message), encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync("sh", ["-c", hook], options);
  return `${status} ${stdout}${stderr}`.trim();
}

test("connect merges its rules, and disconnect restores the settings", onLinux, async (t) => {
  const { scene, settings } = newUser(t);
  const text = () => fs.readFileSync(settings, "utf8");
  assert.match(scene.cli("install", scene.vault).stdout, /^ {2}\S+ '.*' connect claude$/m);

  assert.match(scene.cli("connect", "claude", "--hide=Diary", "--dry-run").stdout, /Diary\/\*\*/);
  assert.equal(text(), ORIGINAL);
  assert.ok(!fs.existsSync(path.join(scene.state, "clients")));

  assert.equal(scene.cli("connect", "claude", "--hide=Diary", "--strict").status, 0);
  assert.equal(scene.cli("connect", "claude", "--hide=Work").status, 0);
  assert.match(text(), /"mine".*Read\(.*Work/s);
  assert.doesNotMatch(text(), /Diary|failIfUnavailable/);

  assert.equal(scene.cli("disconnect", "claude").status, 0);
  assert.equal(text(), ORIGINAL);
});

test(
  "the hook has the limits, and without its binary blocks only in the vault",
  onLinux,
  async (t) => {
    const { scene, home } = newUser(t);
    scene.env.MY_BRIDGE_HIDE = "Diary";
    scene.cli("connect", "claude");

    const hook = installedHook(scene);
    assert.match(runHook(hook, home, scene.vault, "cat Diary/Day.md"), /^0 .*"block".*read_note/);
    assert.equal(runHook(hook, home, scene.vault, "cat Tea.md"), "0");

    const orphan = hook.replace(fs.realpathSync(BINARY), "/nowhere/my-bridge");
    assert.equal(runHook(orphan, home, home, "ls"), "0");
    assert.match(runHook(orphan, home, scene.vault, "ls"), /^2 My Bridge cannot run/);
    assert.match(runHook(orphan, home, home, `ls "${scene.vault}"`), /^2 /);
  },
);

test(
  "a note hidden since connect ends the sandbox's exemption, and doctor says so",
  onLinux,
  async (t) => {
    const { scene, home, settings } = newUser(t);
    scene.cli("install", scene.vault);
    fs.writeFileSync(settings, '{"enabledPlugins": {"my-bridge@my-bridge": true}}');
    scene.cli("connect", "claude", "--hide=Diary", "--strict");
    const run = (command) => runHook(installedHook(scene), home, scene.vault, command);

    assert.equal(run("python3 count.py"), "0");
    assert.match(run("echo a > Tea.md"), /go through My Bridge/);
    assert.match(scene.cli("doctor").output, /ok +claude/);

    scene.settings({ token: "t", hidden: ["Work"] });
    assert.match(run("python3 count.py"), /could read them/);
    assert.match(scene.cli("doctor").output, /FAILED +claude.*out of step.*Work.*connect claude/);
  },
);

test("connection.json, version 1", onLinux, async (t) => {
  const { scene, settings } = newUser(t);
  const stored = path.join(ROOT, "tests/formats/v1/connection.json");
  fs.cpSync(stored, path.join(scene.state, "clients/claude/connection.json"));
  const sandbox = { enabled: true, allowUnsandboxedCommands: false, failIfUnavailable: true };
  const permissions = { deny: ["Read(//home/me/Notes/日記/**)"] };
  fs.writeFileSync(settings, JSON.stringify({ sandbox, permissions }));

  scene.cli("disconnect", "claude");
  assert.equal(fs.readFileSync(settings, "utf8"), '{"sandbox": {"enabled": false}}');
});

test("--as names the client, and the tools to prefer are named early and always loaded", async (t) => {
  const scene = await Scene.of(t, { "Tea.md": "" });
  const agent = await scene.server("--as", "claude");
  await agent.ok("append_note", { path: "Tea", content: "a" });
  assert.match(scene.cli("log").stdout, /by claude$/m);

  const { tools } = await agent.client.listTools();
  const loaded = tools.filter((tool) => tool._meta?.["anthropic/alwaysLoad"]);
  assert.equal(loaded.length, 4);
  for (const { name } of loaded) {
    assert.ok(agent.client.getInstructions().slice(0, 250).includes(name), name);
  }
});
