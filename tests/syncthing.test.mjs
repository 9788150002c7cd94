// A home server's copy of the vault and a laptop's, joined by Syncthing on loopback alone.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Scene, eventually, freePort, needs } from "./support/scene.mjs";

const OFF = ["globalAnnounceEnabled", "localAnnounceEnabled", "relaysEnabled", "natEnabled", "crashReportingEnabled", "startBrowser"];

async function device(scene) {
  const home = path.join(scene.root, "syncthing");
  const made = spawnSync("syncthing", ["generate", "--home", home, "--skip-port-probing"], { env: { ...process.env, HOME: scene.root } }).output.join();
  return { scene, home, id: /(?:[A-Z0-9]{7}-){7}[A-Z0-9]{7}/.exec(made)[0], address: `tcp://127.0.0.1:${await freePort()}` };
}

function start({ scene, home, address }, devices) {
  const config = `<configuration version="36">
    <folder id="vault" path="${scene.vault}" rescanIntervalS="1">${devices.map(({ id }) => `<device id="${id}"/>`).join("")}</folder>
    ${devices.map((peer) => `<device id="${peer.id}"><address>${peer.address}</address></device>`).join("")}
    <gui enabled="false"/>
    <options>
      <listenAddress>${address}</listenAddress>${OFF.map((name) => `<${name}>false</${name}>`).join("")}
      <urAccepted>-1</urAccepted><autoUpgradeIntervalH>0</autoUpgradeIntervalH>
      <stunKeepaliveStartS>0</stunKeepaliveStartS><reconnectionIntervalS>5</reconnectionIntervalS>
    </options>
  </configuration>`;
  fs.writeFileSync(path.join(home, "config.xml"), config);
  scene.spawn("syncthing", ["serve", "--home", home, "--no-restart"], { env: { STNOUPGRADE: "1", HOME: scene.root } }).stdout.resume();
}

test("an edit over HTTP reaches the laptop, and one made there shows in search", needs("syncthing"), async (t) => {
  const [home, laptop] = [await Scene.of(t, { "日記.md": "朝\r\n" }), await Scene.of(t, {})];
  const devices = [await device(home), await device(laptop)];
  devices.forEach((own) => start(own, devices));
  const agent = await (await home.listen()).agent();
  await agent.ok("append_note", { path: "日記", content: "昼\n" });
  await eventually(() => assert.equal(laptop.text("日記.md"), "朝\r\n昼\r\n"), 90);
  laptop.put("旅/計画.md", "灯台を見に行く");
  await eventually(async () => assert.deepEqual(await agent.paths("search_notes", { query: "灯台" }), ["旅/計画.md"]), 90);
});
