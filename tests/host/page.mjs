// The stand-in for Obsidian's settings window, in a real browser. Its vault is only a list of
// paths, and it has no socket. With `?app=1.13` it draws the tab from its definitions.
import { evaluate } from "./load.mjs";
import { Setting } from "./setting.mjs";
import { Strict, strict } from "./strict.mjs";

/**
 * What tests look at or set: the text of data.json, whether it can be written, the notices, the
 * tab and the request listener.
 * @type {{ data?: string, isFull?: boolean, notices: string[], tab?: any, dispatch?: Function }}
 */
const state = { notices: [] };

const FILES = ["Home.md", "Templates/Day.md", "日記/2026-03-28.md", "日記/2026-03-29.md"];
const hasDefinitions = location.search === "?app=1.13";

const adapter = strict("FileSystemAdapter", {
  getBasePath: () => "C:\\Users\\me\\Notes",
  exists: async () => Boolean(state.data),
  read: async () => state.data,
});

class Plugin extends Strict {
  app = strict("App", {
    loadLocalStorage: () => null,
    saveLocalStorage() {},
    vault: strict("Vault", { adapter, on() {}, getFiles: () => FILES.map((path) => ({ path })) }),
    workspace: strict("Workspace", { onLayoutReady: queueMicrotask.bind(window) }),
  });
  manifest = strict("PluginManifest", { id: "my-bridge", dir: "my-bridge" });

  addCommand() {}
  registerEvent() {}

  /** @param {object} tab */
  addSettingTab(tab) {
    state.tab = tab;
  }

  /** @param {object} data */
  async saveData(data) {
    if (!state.isFull) {
      state.data = JSON.stringify(data);
    }
  }
}

class PluginSettingTab extends Strict {
  containerEl = document.body;
  /** @type {any[]} */
  settingItems = [];

  hide() {}

  /** @this {any} */
  update() {
    this.settingItems = this.getSettingDefinitions();
  }
}

function showTab() {
  if (!hasDefinitions) {
    state.tab.display();
    return;
  }

  for (const { heading, items } of state.tab.settingItems) {
    if (heading) {
      new Setting(document.body).setName(heading).setHeading();
    }
    for (const { name, render } of items) {
      render(new Setting(document.body).setName(name));
    }
  }
}

class Notice {
  /** @param {string} message */
  constructor(message) {
    state.notices.push(message);
  }
}

/**
 * A server that only claims to listen. Once it does, the tab is shown.
 * @param {Function} dispatch
 */
function createServer(dispatch) {
  state.dispatch = dispatch;
  let boundPort = 0;

  return strict("Server", {
    on() {},
    address: () => ({ port: boundPort }),
    /**
     * @param {number} port
     * @param {string} _host
     * @param {() => void} onListening
     */
    listen(port, _host, onListening) {
      boundPort = port;
      onListening();
      setTimeout(showTab);
    },
  });
}

function createSocket() {
  /** @type {(port: number, host: string, onBound: () => void) => void} */
  const bind = (_port, _host, onBound) => onBound();
  return strict("Socket", { on() {}, bind });
}

/** As much of Node's `Buffer` as the shim uses. */
const Buffer = {
  /** @param {string} base64 */
  from: (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)),
};
Object.assign(window, { state, Buffer });

const moment = strict("moment", { locale: () => navigator.language });
const obsidian = strict("obsidian", {
  Setting,
  moment,
  Notice,
  PluginSettingTab,
  Plugin,
  requireApiVersion: () => hasDefinitions,
});
const modules = {
  obsidian,
  "node:child_process": strict("child_process", {}),
  "node:dgram": { createSocket },
  "node:fs": strict("fs", {}),
  "node:http": { createServer },
  "node:os": strict("os", {}),
  "node:path": strict("path", {}),
};

const response = await fetch("main.js");
const MyBridge = evaluate(await response.text(), modules);
await new MyBridge().onload();
