// The subcommands.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { BINARY, MAIN_JS, Scene, onLinux } from "./support/scene.mjs";

const PLUGIN = ".obsidian/plugins/my-bridge";
const CLIENTS = [
  "Claude Code",
  "Claude Desktop",
  "Cursor",
  "Codex",
  "VS Code",
  "Gemini CLI",
  "IBM Bob",
];
const CLEAR_SCREEN = "\x1b[2J";
const RED = "\x1b[31m";

test("install writes the plugin, keeps the token and prints no secret", async (t) => {
  const scene = await Scene.of(t, {});
  scene.settings({ token: "an earlier token" });

  const { status, output } = scene.cli("install", scene.vault);

  assert.equal(status, 0);
  // Not `equal`, which would print megabytes if they differed.
  assert.ok(scene.text(`${PLUGIN}/main.js`) === fs.readFileSync(MAIN_JS, "utf8"));
  assert.deepEqual(scene.settings(), { token: "an earlier token" });
  assert.doesNotMatch(output, /earlier token/);
  for (const client of CLIENTS) {
    assert.ok(output.includes(client), client);
  }
});

test("a shell reads the printed registration as the same words", onLinux, async (t) => {
  const scene = new Scene({}, "it's $HOME `庫`");
  t.after(() => scene.close());

  const { stdout } = scene.cli("install", scene.vault);
  const [, printed] = /^ {2}bob (.*)$/m.exec(stdout);
  const lines = execFileSync("sh", ["-c", `printf '%s\\n' ${printed}`], { encoding: "utf8" });

  const words = lines.trimEnd().split("\n");
  const command = [fs.realpathSync(BINARY), scene.vault];
  assert.deepEqual(words, ["mcp", "add", "my-obsidian", "-s", "global", "--", ...command]);
});

test("install without a path lists the vaults that Obsidian knows", onLinux, async (t) => {
  const scene = await Scene.of(t, {
    "obsidian/obsidian.json": { vaults: { a1: { path: "/notes/Work" } } },
  });
  scene.env.XDG_CONFIG_HOME = scene.vault;

  assert.match(scene.cli("install").stdout, /install \/notes\/Work$/m);
});

test("doctor passes a closed Obsidian, and stops at the first layer that fails", async (t) => {
  const scene = await Scene.of(t, { "A.md": "" });
  scene.env.MY_BRIDGE_BACKEND = "auto";
  scene.cli("install", scene.vault);

  const closed = scene.cli("doctor");
  assert.match(
    closed.output,
    /notice +token.*\nok +limits.*\nnotice +port.*\nok +MCP.*\nok +boundary/,
  );
  assert.equal(closed.status, 0);

  await scene.openApp();
  const open = scene.cli("doctor");
  assert.match(open.output, /^(ok .*\n){8}$/);
  assert.equal(open.status, 0);

  const misspelled = scene.cli("doctor", "--hide", "Diray", "--hide", "A");
  assert.match(misspelled.output, /notice +limits.*\n +"Diray"/);

  scene.put(`${PLUGIN}/manifest.json`, { version: "0.1.0" });
  const oldPlugin = scene.cli("doctor");
  assert.match(oldPlugin.output, /FAILED +plugin.*0\.1\.0.*my-bridge install.*\n$/);
  assert.equal(oldPlugin.status, 1);

  scene.env.VAULT_PATH = path.join(scene.root, "none");
  const noVault = scene.cli("doctor");
  assert.match(noVault.output, /^FAILED +vault/);
  assert.equal(noVault.status, 1);
});

test("doctor fails a state folder that cannot be written, unless nothing writes", async (t) => {
  const scene = await Scene.of(t, { "A.md": "" });
  // Permissions would not stop root.
  fs.writeFileSync(scene.state, "");

  const writing = scene.cli("doctor");
  assert.match(writing.output, /FAILED +state: .* cannot be written .*--state-dir\n$/);
  assert.equal(writing.status, 1);

  const reading = scene.cli("doctor", "--read-only");
  assert.match(reading.output, /notice +state/);
  assert.equal(reading.status, 0);
});

test("doctor says that limits outlast data.json", async (t) => {
  const scene = await Scene.of(t, { "A.md": "", [`${PLUGIN}/data.json`]: { hidden: ["A"] } });
  scene.cli("call", "list_notes");
  fs.rmSync(scene.file(PLUGIN), { recursive: true });

  assert.match(scene.cli("doctor").output, /notice +limits: .*data.json is gone/);
});

test("call changes a note, log shows it, and undo reverses it", async (t) => {
  const scene = await Scene.of(t, { "A.md": "old\n" });

  const call = scene.cli("call", "str_replace_note", "path=A", "old=old", `new=a=${CLEAR_SCREEN}b`);
  assert.equal(call.status, 0);

  const plainLog = scene.cli("log").stdout;
  assert.match(plainLog, /str_replace_note {2}by command line\n[^]*^-old\n\+a=\ufffd\[2Jb$/m);

  scene.env.CLICOLOR_FORCE = "1";
  scene.env.NO_COLOR = "";
  const colouredLog = scene.cli("log").stdout;
  assert.ok(colouredLog.includes(`${RED}-old`));

  const undone = scene.cli("undo");
  assert.equal(undone.status, 0);
  assert.match(undone.stdout, / undo /);
  assert.doesNotMatch(undone.stdout, / -n /);
  scene.changed({});
});

test("log goes on past a note that was later moved out of sight", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a\n" });
  scene.cli("call", "append_note", "path=A", "content=more");
  scene.cli("call", "create_note", "path=N", "content=okapi");
  scene.cli("call", "rename_note", "from=N", "to=Secret/N");

  const { status, stdout } = scene.cli("log", "--hide", "Secret");

  assert.equal(status, 0);
  assert.match(stdout, /append_note[^]*^\+more$/m);
  assert.doesNotMatch(stdout, /create_note|okapi|Secret/);
});

test("history narrows an operation's diff to a path", async (t) => {
  const scene = await Scene.of(t, { "A.md": "tea\n", "B.md": "tea\n", "C.md": "" });
  const agent = await scene.server();
  const { op } = await agent.ok("str_replace_note", { where: "*", old: "tea", new: "milk" });

  const narrowed = await agent.ok("history", { op, path: "B" });
  assert.equal(narrowed.diff, "--- B.md\n+++ B.md\n@@ line 1 @@\n-tea\n+milk\n");

  const untouched = await agent.ok("history", { op, path: "C" });
  assert.equal(untouched.diff, "");
  assert.match(untouched.remarks[0], /did not change that `path`/);
});

test("a call that fails says why on stderr alone", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a" });

  const { status, stdout, output } = scene.cli("call", "read_note", "path=None");

  assert.equal(status, 1);
  assert.equal(stdout, "");
  assert.match(output, /^not_found:/);
});

test("a limit holds wherever and however it is written", async (t) => {
  const scene = await Scene.of(t, { "Diary/Z.md": "", "Work/W.md": "", "A.md": "" });
  const list = ["call", "list_notes", "sort=path"];

  for (const words of [
    ["--hide", "Diary", ...list, "--hide", "Work"],
    ["--hide", scene.file("Work"), "--hide", "**/Z", ...list],
  ]) {
    const { items } = JSON.parse(scene.cli(...words).stdout);
    const paths = items.map((item) => item.path);
    assert.deepEqual(paths, ["A.md"], words.join(" "));
  }
});

test("a limit that would have no effect is refused", async (t) => {
  const scene = await Scene.of(t, { "A.md": "" });

  for (const words of [
    ["--only", "", "call", "list_notes"],
    ["--config-dir", ".obsidain", "call", "list_notes"],
    ["install", scene.vault, "--read-only"],
  ]) {
    assert.equal(scene.cli(...words).status, 1, words.join(" "));
  }
});

test("a flag does not lift a limit that the environment sets", async (t) => {
  const scene = await Scene.of(t, { "A.md": "" });
  scene.env.MY_BRIDGE_ONLY = "read_note";

  assert.match(scene.cli("--only", "list_notes", "call", "list_notes").output, /^forbidden/);
});

test("subcommands run in a container's environment", async (t) => {
  const scene = await Scene.of(t, {});
  scene.env.MY_BRIDGE_PUBLIC_URL = "https://home.example";

  assert.match(scene.cli("token").output, /^[0-9a-f]{48}\n$/);
  assert.match(scene.cli().output, /add --http/);
});

test("a subcommand's help lists only the flags that it uses, and it accepts the rest", async (t) => {
  const scene = await Scene.of(t, {});
  const flags = (...words) => scene.cli(...words, "--help").stdout.match(/(?<=^ {6})--[a-z-]+/gm);

  assert.equal(flags("completions"), null);
  assert.deepEqual(flags("token"), ["--state-dir"]);
  assert.deepEqual(flags("grants"), ["--revoke", "--state-dir"]);
  assert.deepEqual(flags("install"), ["--config-dir"]);
  assert.ok(!flags("log").includes("--protect"));
  assert.ok(flags("call").includes("--protect"));

  assert.equal(scene.cli("token", "--read-only", "--hide", "A", "--cache-mb", "1").status, 0);
});

test("completions know the subcommands", async (t) => {
  const scene = await Scene.of(t, {});

  for (const shell of ["bash", "zsh", "fish", "powershell"]) {
    assert.match(scene.cli("completions", shell).stdout, /doctor/);
  }
});
