// A scratch vault, with the real binary and the test host started on it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = path.join(ROOT, "dist", process.platform === "win32" ? "my-bridge.exe" : "my-bridge");
export const SAMPLE = path.join(ROOT, "tests/sample-vault");
export const DATA_JSON = ".obsidian/plugins/my-bridge/data.json";
export const PNG = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==", "base64");

/** Options for a test that needs these programs. */
export function needs(...programs) {
  const missing = programs.find((program) => !which(program));
  return { skip: missing && `${missing} is not installed` };
}
export const onLinux = { skip: process.platform !== "linux" && "this runs on Linux only" };

export function which(program) {
  return [...process.env.PATH.split(path.delimiter), "/usr/sbin"].map((folder) => path.join(folder, program)).find(fs.existsSync);
}

/** Declares a test twice: with Obsidian closed, and through the plugin. */
export function onBothStores(name, body) {
  for (const backend of ["disk", "app"]) test(`${name} (${backend})`, (t) => body((files) => Scene.of(t, files, backend)));
}

export async function eventually(check, seconds = 15) {
  for (const deadline = Date.now() + seconds * 1000; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Seeded, so that a failure can be repeated. */
export function random(seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}

export class Scene {
  #cleanUps = [];

  /** `files` is a folder to copy, or texts by path. */
  constructor(files = {}, name = "my vault 庫") {
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "my-bridge-")));
    [this.vault, this.state] = [path.join(this.root, name), path.join(this.root, "state")];
    this.env = { VAULT_PATH: this.vault, MY_BRIDGE_STATE_DIR: this.state };
    fs.mkdirSync(this.file(".obsidian"), { recursive: true });
    if (typeof files === "string") fs.cpSync(files, this.vault, { recursive: true });
    else Object.entries(files).forEach(([name, text]) => this.put(name, text));
    this.before = this.files();
  }

  static async of(t, files, backend = "disk") {
    const scene = new Scene(files);
    t.after(() => scene.close());
    scene.env.MY_BRIDGE_BACKEND = backend;
    if (backend !== "disk") await scene.openApp();
    return scene;
  }

  async close() {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  file(name) {
    return path.join(this.vault, name);
  }

  put(name, content) {
    fs.mkdirSync(path.dirname(this.file(name)), { recursive: true });
    fs.writeFileSync(this.file(name), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }

  text(name) {
    return fs.readFileSync(this.file(name), "utf8");
  }

  settings(change) {
    const settings = { ...(fs.existsSync(this.file(DATA_JSON)) && JSON.parse(this.text(DATA_JSON))), ...change };
    if (change) this.put(DATA_JSON, settings);
    return settings;
  }

  /** Every file outside the settings and the trash, temporary ones included. Those that are not UTF-8 are in hex. */
  files() {
    const names = fs.readdirSync(this.vault, { recursive: true }).map((name) => name.replaceAll(path.sep, "/"));
    const kept = names.filter((name) => !/^\.(obsidian|(system-)?trash|my-bridge\.lock)/.test(name) && fs.lstatSync(this.file(name)).isFile());
    return Object.fromEntries(kept.map((name) => [name, fs.readFileSync(this.file(name), this.text(name).includes("\ufffd") ? "hex" : "utf8")]));
  }

  /** Asserts that exactly these files differ from the start. `null` means gone. */
  changed(expected) {
    const now = this.files();
    const names = Object.keys({ ...now, ...this.before }).filter((name) => now[name] !== this.before[name]);
    assert.deepEqual(Object.fromEntries(names.map((name) => [name, now[name] ?? null])), expected);
  }

  spawn(command, words, options = {}) {
    const child = spawn(command, words, { ...options, env: { ...process.env, ...this.env, ...options.env } });
    child.log = "";
    child.stderr.on("data", (text) => (child.log += text));
    child.ended = once(child, "exit");
    child.stop = () => (child.kill(), child.ended);
    this.#cleanUps.push(child.stop);
    return child;
  }

  async openApp(env) {
    const app = this.spawn(process.execPath, [path.join(ROOT, "tests/host/run.mjs"), this.vault], { env });
    const lines = readline.createInterface({ input: app.stdout })[Symbol.asyncIterator]();
    const first = (await lines.next()).value;
    assert.match(first ?? app.log, /^listening \d+$/);
    app.port = Number(first.split(" ")[1]);
    app.tell = async (request) => (app.stdin.write(`${JSON.stringify(request)}\n`), (await lines.next()).value);
    return (this.app = app);
  }

  /** Calls the plugin. */
  http(route, body, token = this.settings().token) {
    return request(this.app.port, token, route, body);
  }

  cli(...words) {
    const { status, stdout, stderr } = spawnSync(BINARY, words, { env: { ...process.env, ...this.env }, input: "", encoding: "utf8" });
    return { status, stdout, output: stdout + stderr };
  }

  server(...flags) {
    return this.connect(new StdioClientTransport({ command: BINARY, args: flags, env: { ...process.env, ...this.env } }));
  }

  async connect(transport) {
    const client = new Client({ name: "tests", version: "1" });
    await client.connect(transport);
    this.#cleanUps.push(() => client.close());
    return new Agent(client, transport.pid);
  }

  /** Starts `--http` on a free port, unless `flags` give an address. */
  async listen(...flags) {
    const server = this.spawn(BINARY, flags.includes("--http") ? flags : ["--http", "127.0.0.1:0", ...flags]);
    server.url = await eventually(() => /listening on (\S+)\/mcp/.exec(server.log)?.[1] ?? assert.fail(server.log));
    server.token = this.cli("token").stdout.trim();
    server.agent = (token = server.token) => {
      const requestInit = { headers: { authorization: `Bearer ${token}` } };
      return this.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }));
    };
    return server;
  }
}

export async function request(port, token, route, body) {
  const sent = body === undefined ? {} : { method: "POST", body: body.constructor === Object ? JSON.stringify(body) : body };
  const headers = { authorization: `Bearer ${token}`, connection: "close" };
  const response = await fetch(`http://127.0.0.1:${port}${route}`, { headers, duplex: "half", ...sent });
  return { status: response.status, headers: response.headers, json: await response.json() };
}

export class Agent {
  constructor(client, pid) {
    [this.client, this.pid] = [client, pid];
  }

  call(name, values = {}) {
    return this.client.callTool({ name, arguments: values });
  }

  async ok(name, values) {
    const { isError, content } = await this.call(name, values);
    assert.ok(!isError, `${name}: ${content[0].text}`);
    return JSON.parse(content.at(-1).text);
  }

  async fails(pattern, name, values) {
    const { isError, content } = await this.call(name, values);
    assert.ok(isError, `${name} ${JSON.stringify(values)} gave ${content[0].text}`);
    assert.match(content[0].text, pattern);
    return content[0].text;
  }

  async text(file, values) {
    const { isError, content } = await this.call("read_note", { path: file, ...values });
    assert.ok(!isError, content[0].text);
    return content[0].text;
  }

  async items(name, values) {
    const items = [];
    for (let page = { next_offset: 0 }; "next_offset" in page; items.push(...page.items)) {
      page = await this.ok(name, { ...values, offset: page.next_offset });
    }
    return items;
  }

  async paths(name, values) {
    return (await this.items(name, values)).map((item) => item.path).sort();
  }

  async tools() {
    return (await this.client.listTools()).tools;
  }
}
