// Obsidian needs real subclasses, which Rust cannot make. Everything else is in the wasm.
// The build appends `WASM_BASE64` and `bindings`, whose code uses these modules.
/* eslint-disable @typescript-eslint/no-require-imports, @typescript-eslint/no-unused-vars --
   No bundler runs over this file, and Obsidian loads no ES module. */
const obsidian = require("obsidian");
const nodeChildProcess = require("node:child_process");
const nodeDgram = require("node:dgram");
const nodeFs = require("node:fs");
const nodeHttp = require("node:http");
const nodeOs = require("node:os");
const nodePath = require("node:path");
/* eslint-enable @typescript-eslint/no-require-imports, @typescript-eslint/no-unused-vars --
   The modules end here. */

class SettingsTab extends obsidian.PluginSettingTab {
  /** @param {MyBridge} plugin */
  constructor(plugin) {
    super(plugin.app, plugin);
    this.bridge = plugin;
  }

  /** From 1.13 on, Obsidian draws the tab from these, and finds them in its search. */
  getSettingDefinitions() {
    return this.bridge.startedCore?.setting_definitions() ?? [];
  }

  display() {
    void this.bridge.core?.then((core) => core.display(this.containerEl));
  }

  hide() {
    this.bridge.startedCore?.hide();
    super.hide();
  }
}

class MyBridge extends obsidian.Plugin {
  /** @type {Promise<Core> | undefined} */
  core;
  /** `core`, for what cannot wait for a promise. @type {Core | undefined} */
  startedCore;
  /** @type {SettingsTab | undefined} */
  tab;
  /** Set by the wasm. @type {import("node:http").Server | undefined} */
  server;
  /** Set by the wasm. @type {import("node:dgram").Socket | undefined} */
  marker;

  /**
   * Outlives any one wasm instance, so that requests wait while a crashed one is replaced.
   * @type {import("node:http").RequestListener}
   */
  dispatch = (request, response) => void this.core?.then((core) => core.handle(request, response));

  /** Starts a fresh wasm instance. The wasm calls this again if it panics. */
  start() {
    this.core = this.startCore();
  }

  async startCore() {
    const core = bindings();
    // Chromium refuses to compile a large module synchronously.
    await core({ module_or_path: Buffer.from(WASM_BASE64, "base64") });
    await core.start(this);

    this.startedCore = core;
    this.updateTab();
    return core;
  }

  updateTab() {
    if (obsidian.requireApiVersion("1.13.0")) {
      this.tab?.update();
    }
  }

  async onload() {
    this.tab = new SettingsTab(this);
    this.addSettingTab(this.tab);

    const renames = this.app.vault.on("rename", (file, from) => {
      const to = file.path;
      const isFolder = file instanceof obsidian.TFolder;
      void this.core?.then((core) => core.follow_rename(from, to, isFolder));
    });
    this.registerEvent(renames);

    this.core = this.startCore();
    const firstCore = await this.core;

    this.addCommand({
      id: "review",
      name: firstCore.review_command_name(),
      callback: () => void this.core?.then((core) => core.open_review()),
    });
  }

  onunload() {
    void this.core?.then((core) => core.stop());
  }

  async onExternalSettingsChange() {
    await (await this.core)?.reload_settings();
  }
}

module.exports = MyBridge;
