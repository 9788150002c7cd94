// The stand-in for Obsidian's settings window, in a real browser. It has no vault and no socket.
import { evaluate } from "./load.mjs";
import { Strict, strict } from "./strict.mjs";

Object.assign(HTMLElement.prototype, {
  /** @this {HTMLElement} */
  empty() {
    this.replaceChildren();
  },
  setAttr: HTMLElement.prototype.setAttribute,
});

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 * @param {object} properties
 */
const add = (parent, tag, properties = {}) => parent.appendChild(Object.assign(document.createElement(tag), properties));

/** @param {HTMLInputElement | HTMLTextAreaElement} inputEl */
const textComponent = (inputEl) =>
  strict("TextComponent", { inputEl, getValue: () => inputEl.value, setValue: (/** @type {string} */ value) => (inputEl.value = value) });

/** @typedef {(component: any) => void} Build */

class Setting extends Strict {
  /** @param {HTMLElement} container */
  constructor(container) {
    super();
    this.settingEl = add(container, "section");
    const info = add(this.settingEl, "div");
    this.nameEl = add(info, "div", { className: "name" });
    this.descEl = add(info, "small");
  }

  /** @param {string} name */
  setName(name) {
    this.nameEl.textContent = name;
    return this;
  }

  /** @param {string} description */
  setDesc(description) {
    this.descEl.textContent = description;
    return this;
  }

  setHeading() {
    this.settingEl.className = "heading";
    return this;
  }

  /** @param {Build} build */
  addText(build) {
    build(textComponent(add(this.settingEl, "input")));
    return this;
  }

  /** @param {Build} build */
  addTextArea(build) {
    build(textComponent(add(this.settingEl, "textarea")));
    return this;
  }

  /** @param {Build} build */
  addToggle(build) {
    const box = add(this.settingEl, "input", { type: "checkbox" });
    const onChange = (/** @type {(on: boolean) => void} */ callback) => (box.onchange = () => callback(box.checked));
    build(strict("ToggleComponent", { setValue: (/** @type {boolean} */ on) => (box.checked = on), onChange }));
    return this;
  }

  /** @param {Build} build */
  addButton(build) {
    const button = add(this.settingEl, "button");
    const onClick = (/** @type {() => void} */ callback) => (button.onclick = callback);
    build(strict("ButtonComponent", { setButtonText: (/** @type {string} */ text) => (button.textContent = text), onClick }));
    return this;
  }
}

/** @type {{ data?: string, notices: string[], tab?: any, dispatch?: Function }} */
const state = { notices: [] };
const adapter = strict("FileSystemAdapter", { exists: async () => Boolean(state.data), read: async () => state.data });
const obsidian = strict("obsidian", {
  Setting,
  moment: strict("moment", { locale: () => navigator.language }),
  Notice: function Notice(/** @type {string} */ message) {
    state.notices.push(message);
  },
  PluginSettingTab: class extends Strict {
    containerEl = document.body;
  },
  Plugin: class extends Strict {
    app = strict("App", { vault: strict("Vault", { adapter }), workspace: strict("Workspace", { onLayoutReady: queueMicrotask.bind(window) }) });
    manifest = strict("PluginManifest", { dir: "my-bridge" });
    addSettingTab = (/** @type {object} */ tab) => (state.tab = tab);
    saveData = async (/** @type {object} */ data) => (state.data = JSON.stringify(data));
  },
});

/** @param {Function} dispatch */
function createServer(dispatch) {
  state.dispatch = dispatch;
  const listen = (/** @type {number} */ port, /** @type {string} */ _host, /** @type {() => void} */ listening) => {
    server.address = () => ({ port });
    listening();
    setTimeout(() => state.tab.display());
  };
  const server = strict("Server", { on() {}, listen, address: () => ({ port: 0 }) });
  return server;
}

const Buffer = { from: (/** @type {string} */ base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)) };
Object.assign(window, { state, Buffer });
const Plugin = evaluate(await (await fetch("main.js")).text(), { obsidian, "node:http": { createServer } });
await new Plugin().onload();
