// The stand-in for Obsidian, put together over a real folder, with the built plugin loaded into it.
import fs from "node:fs";
import http from "node:http";

import { commands, communityPlugins } from "./commands.mjs";
import { Disk } from "./disk.mjs";
import { FileManager } from "./file-manager.mjs";
import { evaluate } from "./load.mjs";
import { getAllTags } from "./markdown.mjs";
import { MetadataCache } from "./metadata.mjs";
import { Strict, strict } from "./strict.mjs";
import { TFile, TFolder, Tree } from "./tree.mjs";
import { Vault } from "./vault.mjs";
import { TextFileView, Workspace } from "./workspace.mjs";

const MAIN_JS = new URL("../../dist/plugin/main.js", import.meta.url);
const PLUGIN_DIR = ".obsidian/plugins/my-bridge";

export class Host {
  /** @type {string[]} */
  notices = [];
  /** @type {any} */
  plugin;
  /** What data.json held when the app last read or wrote it. */
  #data = "";

  /** @param {string} folder */
  constructor(folder) {
    this.disk = new Disk(fs.realpathSync(folder));
    this.tree = new Tree(this.disk);
    const [vault, workspace] = [new Vault(this.tree), new Workspace(this.tree)];
    const metadataCache = new MetadataCache(this.tree, vault);
    this.app = strict("App", {
      vault,
      workspace,
      metadataCache,
      fileManager: new FileManager(vault, metadataCache),
      commands: commands(vault, workspace),
      plugins: communityPlugins(vault, JSON.parse(this.#read(".obsidian/community-plugins.json") || "[]")),
    });
    fs.mkdirSync(this.disk.real(PLUGIN_DIR), { recursive: true });
    this.#data = this.#read(`${PLUGIN_DIR}/data.json`);
    fs.watch(this.disk.real(PLUGIN_DIR), () => setTimeout(() => this.#noticeSettings(), 10)).on("error", () => {});
  }

  /** @param {string} file */
  #read(file) {
    return this.disk.exists(file) ? this.disk.text(file) : "";
  }

  #noticeSettings() {
    const before = this.#data;
    this.#data = this.#read(`${PLUGIN_DIR}/data.json`);
    if (this.#data !== before) void this.plugin?.onExternalSettingsChange();
  }

  /** @returns {Promise<number>} The port, once the plugin listens. */
  load() {
    return new Promise((resolve, reject) => {
      /** @param {http.RequestListener} listener */
      const createServer = (listener) => {
        const server = http.createServer(listener);
        return server.on("listening", () => resolve(/** @type {import("node:net").AddressInfo} */ (server.address()).port));
      };
      const modules = { obsidian: this.#module(), "node:http": strict("http", { createServer }) };
      const Plugin = evaluate(fs.readFileSync(MAIN_JS, "utf8"), modules);
      this.plugin = new Plugin();
      this.plugin.onload().catch(reject);
    });
  }

  #module() {
    const { app, notices } = this;
    /** @type {import("obsidian").Plugin["saveData"]} */
    const saveData = async (data) => {
      this.#data = JSON.stringify(data, null, 2);
      fs.writeFileSync(this.disk.real(`${PLUGIN_DIR}/data.json`), this.#data);
    };
    class Plugin extends Strict {
      app = app;
      manifest = strict("PluginManifest", { dir: PLUGIN_DIR });
      saveData = saveData;
      addSettingTab() {}
    }
    class Notice extends Strict {
      /** @param {string} message */
      constructor(message) {
        super();
        notices.push(message);
      }
    }
    const moment = strict("moment", { locale: () => process.env.HOST_LANGUAGE ?? "en" });
    return strict("obsidian", { Plugin, PluginSettingTab: Strict, Notice, TFile, TFolder, TextFileView, getAllTags, moment });
  }
}
