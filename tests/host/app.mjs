// The stand-in for Obsidian, put together over a real folder, with the built plugin loaded into it.
import { spawn } from "node:child_process";
import dgram from "node:dgram";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";

import { commands, communityPlugins } from "./commands.mjs";
import { Disk } from "./disk.mjs";
import { FileManager } from "./file-manager.mjs";
import { evaluate } from "./load.mjs";
import { getAllTags } from "./markdown.mjs";
import { MetadataCache } from "./metadata.mjs";
import { Strict, strict } from "./strict.mjs";
import { Templater } from "./templater.mjs";
import { TFile, TFolder, Tree } from "./tree.mjs";
import { Vault } from "./vault.mjs";
import { TextFileView, Workspace, viewRegistry } from "./workspace.mjs";

const MAIN_JS = new URL("../../dist/plugin/main.js", import.meta.url);
const PLUGIN_ID = "my-bridge";
const PLUGIN_DIR = `.obsidian/plugins/${PLUGIN_ID}`;
const DATA_JSON = `${PLUGIN_DIR}/data.json`;
/** Obsidian keeps this outside the vault, where the host has no folder of its own. */
const LOCAL_STORAGE = ".obsidian/host-local-storage.json";
const SETTINGS_LAG_MS = 10;

export class Host {
  /** @type {string[]} */
  notices = [];
  /** What plugins keep on this device alone. @type {Record<string, unknown>} */
  localStorage = {};
  /** @type {any} */
  plugin;
  /** What data.json held when the app last read or wrote it. */
  #data = "";

  /** @param {string} folder */
  constructor(folder) {
    this.disk = new Disk(fs.realpathSync(folder));
    this.tree = new Tree(this.disk);

    const vault = new Vault(this.tree);
    const workspace = new Workspace(this.tree);
    const metadataCache = new MetadataCache(this.tree, vault);
    const enabledPlugins = JSON.parse(this.#read(".obsidian/community-plugins.json") || "[]");
    this.localStorage = JSON.parse(this.#read(LOCAL_STORAGE) || "{}");
    /** @param {string} key */
    const loadLocalStorage = (key) => this.localStorage[key] ?? null;
    this.templater = new Templater(vault, loadLocalStorage);

    this.app = strict("App", {
      loadLocalStorage,
      saveLocalStorage: this.#saveLocalStorage,
      viewRegistry,
      vault,
      workspace,
      metadataCache,
      fileManager: new FileManager(vault, metadataCache),
      commands: commands(vault, workspace),
      plugins: communityPlugins(vault, this.templater, enabledPlugins),
    });

    this.#watchSettings();
  }

  /** @param {string} file */
  #read(file) {
    return this.disk.exists(file) ? this.disk.text(file) : "";
  }

  /** @type {import("obsidian").App["saveLocalStorage"]} */
  #saveLocalStorage = (key, value) => {
    if (value !== (this.localStorage[key] ?? null)) {
      this.localStorage[key] = value;
      fs.writeFileSync(this.disk.real(LOCAL_STORAGE), JSON.stringify(this.localStorage));
    }
  };

  #watchSettings() {
    const folder = this.disk.real(PLUGIN_DIR);
    fs.mkdirSync(folder, { recursive: true });
    this.#data = this.#read(DATA_JSON);

    const watcher = fs.watch(folder, () => {
      setTimeout(() => this.#noticeSettings(), SETTINGS_LAG_MS);
    });
    watcher.on("error", () => {});
  }

  #noticeSettings() {
    const data = this.#read(DATA_JSON);
    if (data === this.#data) {
      return;
    }

    this.#data = data;
    this.plugin?.onExternalSettingsChange();
  }

  /** @returns {Promise<number>} The port, once the plugin listens. */
  load() {
    return new Promise((resolve, reject) => {
      const modules = {
        obsidian: this.#obsidianModule(),
        "node:child_process": strict("child_process", { spawn }),
        "node:dgram": strict("dgram", { createSocket: dgram.createSocket }),
        "node:fs": fsModule(this.disk),
        "node:http": httpModule(resolve),
        "node:os": strict("os", { homedir: os.homedir, platform }),
        "node:path": strict("path", { isAbsolute: path.isAbsolute, join: path.join }),
      };
      const Plugin = evaluate(fs.readFileSync(MAIN_JS, "utf8"), modules);

      this.plugin = new Plugin();
      this.plugin.onload().catch(reject);
    });
  }

  #obsidianModule() {
    const { app, notices } = this;

    /** @type {import("obsidian").Plugin["saveData"]} */
    const saveData = async (data) => {
      this.#data = JSON.stringify(data, null, 2);
      fs.writeFileSync(this.disk.real(DATA_JSON), this.#data);
    };

    class Plugin extends Strict {
      app = app;
      manifest = strict("PluginManifest", { id: PLUGIN_ID, dir: PLUGIN_DIR });
      saveData = saveData;
      addSettingTab() {}
      registerEvent() {}

      /** @param {import("obsidian").Command} command */
      addCommand(command) {
        const id = `${PLUGIN_ID}:${command.id}`;
        app.commands.commands[id] = { ...command, id, name: `My Bridge: ${command.name}` };
      }
    }

    class Notice extends Strict {
      /** @param {string} message */
      constructor(message) {
        super();
        notices.push(message);
      }
    }

    const moment = strict("moment", { locale: () => process.env.HOST_LANGUAGE ?? "en" });
    return strict("obsidian", {
      Plugin,
      PluginSettingTab: Strict,
      Notice,
      TFile,
      TFolder,
      TextFileView,
      getAllTags,
      moment,
      requireApiVersion: () => false,
    });
  }
}

function platform() {
  return process.env.HOST_PLATFORM ?? os.platform();
}

/**
 * Node's `fs`, in which the vault is where Obsidian sees it.
 * @param {Disk} disk
 */
function fsModule(disk) {
  /** @param {string} file */
  const statSync = (file) => fs.statSync(disk.root + file.slice(disk.seenAt.length));
  return strict("fs", { statSync, existsSync: fs.existsSync });
}

/**
 * Node's `http`, watched to learn which port the plugin takes.
 * @param {(port: number) => void} onListening
 */
function httpModule(onListening) {
  /** @param {http.RequestListener} listener */
  function createServer(listener) {
    const server = http.createServer(listener);
    server.on("listening", () => {
      const address = /** @type {import("node:net").AddressInfo} */ (server.address());
      onListening(address.port);
    });
    return server;
  }

  return strict("http", { createServer });
}
