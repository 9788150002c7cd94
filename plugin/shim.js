// Obsidian needs real subclasses, which Rust cannot make. Everything else is in the wasm.
// The build appends `WASM_BASE64` and `bindings`, whose code uses `obsidian` and `nodeHttp`.
const obsidian = require("obsidian");
const nodeHttp = require("node:http");

class SettingsTab extends obsidian.PluginSettingTab {
  /** @param {MyBridge} plugin */
  constructor(plugin) {
    super(plugin.app, plugin);
    this.bridge = plugin;
  }

  display() {
    void this.bridge.core?.then((core) => core.display(this.containerEl));
  }
}

class MyBridge extends obsidian.Plugin {
  /** @type {Promise<Core> | undefined} */
  core;
  /** Set by the wasm. @type {import("node:http").Server | undefined} */
  server;

  /**
   * Outlives any one wasm instance, so that requests wait while a crashed one is replaced.
   * @type {import("node:http").RequestListener}
   */
  dispatch = (request, response) => void this.core?.then((core) => core.handle(request, response));

  /** Starts a fresh wasm instance. The wasm calls this again if it panics. */
  start() {
    const core = bindings();
    // Chromium refuses to compile a large module synchronously.
    const compiled = core({ module_or_path: Buffer.from(WASM_BASE64, "base64") });
    this.core = compiled.then(() => core.start(this)).then(() => core);
  }

  async onload() {
    this.addSettingTab(new SettingsTab(this));
    this.start();
    await this.core;
  }

  onunload() {
    void this.core?.then((core) => core.stop());
  }

  async onExternalSettingsChange() {
    await (await this.core)?.reload_settings();
  }
}

module.exports = MyBridge;
