// A scratch vault, with the real binary and the test host started on it. What most tests need
// besides is exported from here too.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { Agent } from "./agent.mjs";
import { eventually } from "./eventually.mjs";
import { request } from "./network.mjs";
import { ROOT } from "./paths.mjs";
import { launch } from "./platform.mjs";
import { attachToHost, startProcess } from "./processes.mjs";
import { ScratchVault } from "./scratch-vault.mjs";

export { Agent } from "./agent.mjs";
export { eventually } from "./eventually.mjs";
export { freePort, request } from "./network.mjs";
export { BINARY, DATA_JSON, MAIN_JS, ROOT, SAMPLE } from "./paths.mjs";
export { PNG } from "./pictures.mjs";
export { PLATFORM, UNDER_WINE } from "./platform.mjs";
export { random } from "./random.mjs";
export { range } from "./range.mjs";
export { needs, onLinux, which } from "./requirements.mjs";

const HOST = path.join(ROOT, "tests/host/run.mjs");

/**
 * Declares a test twice: with Obsidian closed, and through the plugin. `body` gets a function that
 * starts a scene from its files.
 */
export function onBothStores(name, body) {
  for (const backend of ["disk", "app"]) {
    test(`${name} (${backend})`, async (t) => {
      const start = (files) => Scene.of(t, files, backend);
      await body(start);
    });
  }
}

export class Scene extends ScratchVault {
  #cleanUps = [];

  constructor(files, name) {
    super(files, name);
    this.state = path.join(this.root, "state");
    this.env = { VAULT_PATH: this.vault, MY_BRIDGE_STATE_DIR: this.state };
  }

  /** A scene that closes with the test. Obsidian is open unless the backend is `disk`. */
  static async of(t, files, backend = "disk") {
    const scene = new Scene(files);
    t.after(() => scene.close());

    scene.env.MY_BRIDGE_BACKEND = backend;
    if (backend !== "disk") {
      await scene.openApp();
    }
    return scene;
  }

  async close() {
    for (const cleanUp of this.#cleanUps.toReversed()) {
      await cleanUp();
    }
    await super.close();
  }

  #environment(more) {
    return { ...process.env, ...this.env, ...more };
  }

  /** Starts a process that ends with the scene. */
  spawn(command, words, options = {}) {
    const child = startProcess(command, words, { ...options, env: this.#environment(options.env) });
    this.#cleanUps.push(child.stop);
    return child;
  }

  /** Starts the stand-in for Obsidian, and keeps it as `app`. */
  async openApp(env) {
    const app = this.spawn(process.execPath, [HOST, this.vault], { env });
    await attachToHost(app);

    this.app = app;
    return app;
  }

  /** Calls the plugin. */
  http(route, body, token = this.settings().token) {
    return request(this.app.port, token, route, body);
  }

  /** Runs the binary to its end. `output` is its stdout and then its stderr. */
  cli(...words) {
    const { command, args, env } = launch(words, this.#environment());
    const options = { env, input: "", encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(command, args, options);
    return { status, stdout, output: stdout + stderr };
  }

  /** Starts a server on stdio, and gives an agent that is connected to it. */
  server(...flags) {
    return this.connect(new StdioClientTransport(launch(flags, this.#environment())));
  }

  /** The same for a client of another name. */
  serverFor(name, ...flags) {
    return this.connect(new StdioClientTransport(launch(flags, this.#environment())), name);
  }

  async connect(transport, name = "tests") {
    const client = new Client({ name, version: "1" });
    await client.connect(transport);

    this.#cleanUps.push(() => client.close());
    return new Agent(client, transport.pid);
  }

  /**
   * Starts `--http` on a free port, unless `flags` give an address. The process gains its `url`,
   * its `token`, and `agent()`, which connects to it.
   */
  async listen(...flags) {
    const address = flags.includes("--http") ? [] : ["--http", "127.0.0.1:0"];
    const { command, args, env } = launch([...address, ...flags], this.#environment());
    const server = this.spawn(command, args, { env });

    server.url = await eventually(() => announcedUrl(server.log));
    server.token = this.cli("token").stdout.trim();
    server.agent = (token = server.token, headers = {}) =>
      this.connect(httpTransport(server.url, token, headers));
    return server;
  }
}

function announcedUrl(log) {
  const announcement = /listening on (?<url>\S+)\/mcp/.exec(log);
  assert.ok(announcement, log);
  return announcement.groups.url;
}

function httpTransport(url, token, headers) {
  const requestInit = { headers: { ...headers, authorization: `Bearer ${token}` } };
  return new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit });
}
