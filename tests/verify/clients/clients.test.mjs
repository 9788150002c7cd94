// Real clients, each registered by the line that `install` prints.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene } from "../../support/scene.mjs";
import { LAST_WORD, scriptedModel } from "./model.mjs";
import { CLIENTS, newUser, pastedLine } from "./users.mjs";

const VAULT_NAME = "my vault 庫 a=b";
const CONFIG_DIR = ".settings";
const NOTE = "日記/今日.md";
const BEFORE = "\ufeff# 今日\r\n味噌汁を作った。\r\n";
const SCRIPT = [
  { tool: "read_note", values: { path: NOTE } },
  { tool: "append_note", values: { path: NOTE, content: "豆腐を買う。" } },
  { tool: "read_note", values: { path: "Secret.md" } },
];
const AFTER = `${BEFORE}豆腐を買う。`;

const PATIENCE = { timeout: 300_000 };

for (const client of CLIENTS) {
  test(`${client.program} reads a note and appends to it`, PATIENCE, async (t) => {
    const scene = new Scene({ [NOTE]: BEFORE, "Secret.md": "" }, VAULT_NAME);
    t.after(() => scene.close());
    // A limit that holds only if the client passes on the second half of the line too.
    scene.put(`${CONFIG_DIR}/plugins/my-bridge/data.json`, { hidden: ["Secret.md"] });
    const model = await scriptedModel(t, client.api, SCRIPT);
    const shell = newUser(scene, client, model.url);

    await shell(pastedLine(scene, client.program, "--config-dir", CONFIG_DIR));
    scene.before = scene.files();
    const output = await shell(client.conversation);

    assert.ok(output.includes(LAST_WORD), output);
    const [read, appended, hidden] = model.results;
    assert.match(read, /# 今日\r?\n味噌汁を作った。/);
    assert.match(appended, /"op":"\w+"/);
    assert.match(hidden, /not_found/);
    scene.changed({ [NOTE]: AFTER });

    t.diagnostic((await shell(`${client.program} --version`)).trim());
  });
}
