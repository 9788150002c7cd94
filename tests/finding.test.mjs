// How the server tells its vault's Obsidian from a closed one, a stranger and a copy.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { json, text } from "node:stream/consumers";
import { test } from "node:test";

import { serve } from "./support/network.mjs";
import { BINARY, DATA_JSON, Scene, eventually, freePort, onLinux } from "./support/scene.mjs";

const TOKEN = "ab".repeat(24);
const APPEND = { path: "A", content: "b" };
const IN_FLATPAK = { HOST_BASE_PATH: "/run/user/1000/doc/4caf2b8a/my vault 庫" };

/** Runs `body` while Obsidian is stopped, as App Nap or a long task stops it. */
async function whileAsleep(app, body) {
  app.kill("SIGSTOP");
  try {
    await body();
  } finally {
    app.kill("SIGCONT");
  }
}

async function listenInSilence(t, port) {
  const stranger = net.createServer((socket) => socket.on("error", () => {}).resume());
  t.after(() => stranger.close());
  await once(stranger.listen(port, "127.0.0.1"), "listening");
}

test(
  "a server that never reached a sleeping Obsidian does not write behind it",
  onLinux,
  async (t) => {
    const scene = await Scene.of(t, { "A.md": "a\n" }, "auto");
    const agent = await scene.server();

    await whileAsleep(scene.app, async () => {
      await agent.fails(/^conflict: Obsidian is running but not answering/, "append_note", APPEND);
      assert.equal(await agent.text("A"), "a\n");

      const info = await agent.ok("vault_info");
      assert.equal(info.app, "connected");
      assert.match(String(info.remarks), /not answering/);
      assert.match(scene.cli("doctor").output, /port: Obsidian is running but not answering/);
    });
    scene.changed({});

    await agent.ok("append_note", APPEND);
  },
);

test("nor does one that was given the plugin's address", onLinux, async (t) => {
  const scene = await Scene.of(t, { "A.md": "a\n" }, "auto");
  const agent = await scene.server("--plugin-url", `http://127.0.0.1:${scene.app.port}`);

  await whileAsleep(scene.app, () => agent.fails(/^conflict/, "append_note", APPEND));

  scene.changed({});
});

test("a silent stranger on the port of a killed Obsidian blocks no write", async (t) => {
  const port = await freePort();
  const scene = await Scene.of(t, { "A.md": "a\n", [DATA_JSON]: { port } }, "auto");
  await scene.app.stop();
  await listenInSilence(t, port);
  const agent = await scene.server();

  await agent.ok("append_note", APPEND);

  scene.changed({ "A.md": "a\nb" });
});

test("nor for good that of a server which had reached Obsidian there", async (t) => {
  const port = await freePort();
  const scene = await Scene.of(t, { "A.md": "a\n", [DATA_JSON]: { port } }, "auto");
  const agent = await scene.server();
  await agent.text("A");
  await scene.app.stop();
  await listenInSilence(t, port);

  await eventually(() => agent.ok("append_note", APPEND), 60);

  scene.changed({ "A.md": "a\nb" });
});

test("under Flatpak the vault is found, and a copy of it is not", onLinux, async (t) => {
  const original = await Scene.of(t, { "A.md": "a\n" });
  await original.openApp(IN_FLATPAK);
  const copy = await Scene.of(t);
  fs.cpSync(original.vault, copy.vault, { recursive: true, preserveTimestamps: true });

  const agent = await original.server("--backend", "app");
  assert.equal(await agent.text("A"), "a\n");

  const agentOfCopy = await copy.server("--backend", "app");
  await agentOfCopy.fails(/^app_closed/, "read_note", { path: "A" });
});

test("a newer plugin makes calls and doctor ask for a newer server", async (t) => {
  const scene = await Scene.of(t, { "A.md": "a\n", [DATA_JSON]: { token: TOKEN } });
  const url = await serve(t, (_, response) => response.end('{"protocol":3,"vault":["later"]}'));
  const flags = ["--backend", "auto", "--plugin-url", url];
  const advice = /plugin is newer than this server; update the server/;

  const agent = await scene.server(...flags);
  await agent.fails(advice, "append_note", APPEND);

  const doctor = scene.spawn(BINARY, ["doctor", ...flags]);
  assert.match(await text(doctor.stdout), advice);

  scene.put(".obsidian/plugins/my-bridge/main.js", "");
  scene.put(".obsidian/plugins/my-bridge/manifest.json", { version: "99.0.0" });
  assert.match(scene.cli("doctor").output, /99\.0\.0, newer .*; update the server/);
});

test("a plugin of protocol 1, which may open a script, is not asked to open anything", async (t) => {
  const scene = await Scene.of(t, { "run.bat": "", [DATA_JSON]: { token: TOKEN } });
  const opened = [];
  const url = await serve(t, async (request, response) => {
    if (request.url === "/open") {
      opened.push((await json(request)).path);
    }
    response.end('{"protocol":1}');
  });
  const agent = await scene.server("--backend", "auto", "--plugin-url", url);

  await agent.fails(/plugin is too old/, "open_note", { path: "run.bat" });

  assert.deepEqual(opened, []);
});
