// The subcommands.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { BINARY, ROOT, Scene, onLinux } from "./support/scene.mjs";

const PLUGIN = ".obsidian/plugins/my-bridge";

test("install writes the plugin, keeps the token and prints no secret", async (t) => {
  const scene = await Scene.of(t, {});
  scene.settings({ token: "an earlier token" });
  const { status, output } = scene.cli("install", scene.vault);
  assert.equal(status, 0);
  assert.ok(scene.text(`${PLUGIN}/main.js`) === fs.readFileSync(path.join(ROOT, "dist/plugin/main.js"), "utf8"));
  assert.deepEqual(scene.settings(), { token: "an earlier token" });
  for (const client of ["Claude Code", "Claude Desktop", "Cursor", "Codex", "VS Code", "Gemini CLI", "IBM Bob"]) assert.ok(output.includes(client), client);
  assert.doesNotMatch(output, /earlier token/);
});

test("a shell reads the printed registration as the same words", onLinux, async (t) => {
  const scene = new Scene({}, "it's $HOME `庫`");
  t.after(() => scene.close());
  const [, words] = /^ {2}bob (.*)$/m.exec(scene.cli("install", scene.vault).stdout);
  const read = execFileSync("sh", ["-c", `printf '%s\\n' ${words}`], { encoding: "utf8" }).trimEnd().split("\n");
  assert.deepEqual(read, ["mcp", "add", "my-obsidian", "-s", "global", "--", fs.realpathSync(BINARY), scene.vault]);
});

test("install without a path lists the vaults that Obsidian knows", onLinux, async (t) => {
  const scene = await Scene.of(t, { "obsidian/obsidian.json": { vaults: { a1: { path: "/notes/Work" } } } });
  scene.env.XDG_CONFIG_HOME = scene.vault;
  assert.match(scene.cli("install").stdout, /install \/notes\/Work$/m);
});

test("doctor passes a closed Obsidian, and stops at the first layer that fails", async (t) => {
  const scene = await Scene.of(t, { "A.md": "" });
  scene.env.MY_BRIDGE_BACKEND = "auto";
  const doctor = (status, pattern) => {
    const result = scene.cli("doctor");
    assert.match(result.output, pattern);
    assert.equal(result.status, status);
  };
  scene.cli("install", scene.vault);
  doctor(0, /notice +token.*\nok +limits.*\nnotice +port.*\nok +MCP.*\nok +boundary/);
  await scene.openApp();
  doctor(0, /^(ok .*\n){7}$/);
  assert.match(scene.cli("doctor", "--hide", "Diray", "--hide", "A").output, /notice +limits.*\["Diray"\]/);
  scene.put(`${PLUGIN}/manifest.json`, { version: "0.1.0" });
  doctor(1, /FAILED +plugin.*0\.1\.0.*my-bridge install.*\n$/);
  scene.env.VAULT_PATH = path.join(scene.root, "none");
  doctor(1, /^FAILED +vault/);
});

test("call changes a note, log shows it, and undo reverses it", async (t) => {
  const scene = await Scene.of(t, { "A.md": "old\n" });
  assert.equal(scene.cli("call", "str_replace_note", "path=A", "old=old", "new=a=\x1b[2Jb").status, 0);
  assert.match(scene.cli("log").stdout, /str_replace_note {2}by command line\n[^]*^-old\n\+a=\ufffd\[2Jb$/m);
  scene.env.CLICOLOR_FORCE = "1";
  scene.env.NO_COLOR = "";
  assert.ok(scene.cli("log").stdout.includes("\x1b[31m-old"));
  assert.equal(scene.cli("undo").status, 0);
  scene.changed({});
  const failed = scene.cli("call", "read_note", "path=None");
  assert.deepEqual([failed.status, failed.stdout, failed.output.split(":")[0]], [1, "", "not_found"]);
});

test("no way of writing a limit lifts it", async (t) => {
  const scene = await Scene.of(t, { "Diary/Z.md": "", "Work/W.md": "", "A.md": "" });
  const visible = (before, after) => JSON.parse(scene.cli(...before, "call", "list_notes", "sort=path", ...after).stdout).items.map((item) => item.path);
  assert.deepEqual(visible(["--hide", "Diary"], ["--hide", "Work"]), ["A.md"]);
  assert.deepEqual(visible(["--hide", scene.file("Work"), "--hide", "**/Z"], []), ["A.md"]);
  for (const words of [["--only", "", "call", "list_notes"], ["--config-dir", ".obsidain", "call", "list_notes"], ["install", scene.vault, "--read-only"]]) {
    assert.equal(scene.cli(...words).status, 1, words.join(" "));
  }
  scene.env.MY_BRIDGE_ONLY = "read_note";
  assert.match(scene.cli("--only", "list_notes", "call", "list_notes").output, /^forbidden/);
});

test("subcommands run in a container's environment", async (t) => {
  const scene = await Scene.of(t, {});
  scene.env.MY_BRIDGE_PUBLIC_URL = "https://home.example";
  assert.match(scene.cli("token").output, /^[0-9a-f]{48}\n$/);
  assert.match(scene.cli().output, /add --http/);
});

test("completions know the subcommands", async (t) => {
  const scene = await Scene.of(t, {});
  for (const shell of ["bash", "zsh", "fish", "powershell"]) assert.match(scene.cli("completions", shell).stdout, /doctor/);
});
