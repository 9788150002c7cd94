// A new user of each real client, whose model is a script.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";

import { ANTHROPIC, GOOGLE, OPENAI } from "./apis.mjs";

const NO_KEY = "the-scripted-model-needs-none";

/**
 * For each client: the variables and the settings that point it at the model and keep it from
 * calling home, and a command that holds one conversation with our tools allowed.
 */
export const CLIENTS = [
  {
    program: "claude",
    api: ANTHROPIC,
    variables: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: NO_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      ENABLE_TOOL_SEARCH: "false",
    }),
    settings: () => ({}),
    conversation: "claude --print Begin --permission-mode default --allowedTools mcp__my-obsidian",
  },
  {
    program: "codex",
    api: OPENAI,
    variables: () => ({}),
    settings: (url) => ({
      ".codex/config.toml": `
        model = "script"
        model_provider = "script"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        model_providers.script = { name = "script", base_url = "${url}/v1" }
      `,
    }),
    conversation:
      "codex exec --skip-git-repo-check " +
      "-c mcp_servers.my-obsidian.required=true " +
      "-c mcp_servers.my-obsidian.default_tools_approval_mode=approve Begin",
  },
  {
    program: "gemini",
    api: GOOGLE,
    variables: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: NO_KEY,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    }),
    settings: () => ({
      ".gemini/settings.json": JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    }),
    conversation: "gemini --model script --approval-mode yolo --prompt Begin",
  },
];

/** A shell in a new home folder, which sees none of this user's settings or keys. */
export function newUser(scene, client, url) {
  const home = path.join(scene.root, "home");
  const cwd = path.join(home, "project");
  fs.mkdirSync(cwd, { recursive: true });

  for (const [name, content] of Object.entries(client.settings(url))) {
    const file = path.join(home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }

  const variables = { PATH: process.env.PATH, HOME: home, ...client.variables(url) };
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);

  return async (line, { folder = cwd, status = 0 } = {}) => {
    const words = ["-i", ...assignments, "sh", "-c", `exec ${line}`];
    const shell = scene.spawn("env", words, { cwd: folder });
    shell.stdin.end();

    const output = await text(shell.stdout);
    const [code] = await shell.ended;
    assert.equal(code, status, `${line}\n${output}${shell.log}`);
    return status === 0 ? output : output + shell.log;
  };
}

/** The line that `install` prints for registering the server alone. */
export function pastedLine(scene, program, ...flags) {
  const { stdout, output } = scene.cli("install", scene.vault, ...flags);
  const line = stdout.split("\n").find((printed) => printed.startsWith(`  ${program} mcp add `));

  assert.ok(line, output);
  return line;
}
