// Usage: node tests/host/run.mjs VAULT
//
// Runs the built plugin in a strict stand-in for Obsidian until its input closes. Each input line
// is a JSON object that names one of the actions below, and gets one line in answer.
import readline from "node:readline";

import { Host } from "./app.mjs";
import { folderOf } from "./disk.mjs";
import { strict } from "./strict.mjs";
import { TFile } from "./tree.mjs";

if (!process.argv[2]) {
  console.error("usage: node tests/host/run.mjs VAULT");
  process.exit(2);
}

// Obsidian logs these and lives on. A wasm panic is one.
process.on("uncaughtException", (error) => console.error("uncaught:", error));

const host = new Host(process.argv[2]);

/**
 * Runs `fault` once, before the change to the disk that has this number, counted from now.
 * @param {number} number
 * @param {() => void} fault
 */
function atChange(number, fault) {
  let changes = 0;

  host.disk.beforeChange = () => {
    changes += 1;
    if (changes === number) {
      fault();
    }
  };
}

/** @type {Record<string, (request: any) => unknown>} */
const actions = {
  /** Opens a note, and types at its end without saving. */
  type({ type: path, text, selection = "" }) {
    host.tree.scan(folderOf(path), "outside");
    const file = host.tree.byPath.get(path);
    if (!(file instanceof TFile)) {
      return `there is no ${path}`;
    }

    const view = host.app.workspace.hostOpen(file);
    view.hostType(text);
    host.app.workspace.hostSelection = selection;
    return "typed";
  },

  /** Opens a file from outside the vault, as Obsidian can from 1.14 on. */
  openExternal({ openExternal: realPath, selection = "" }) {
    const file = { path: `file:${realPath}`, getRealPath: () => realPath };
    host.app.workspace.hostExternalFile = strict("TExternalFile", file);
    host.app.workspace.hostSelection = selection;
  },

  failAtChange({ failAtChange: number }) {
    atChange(number, () => {
      throw new Error("ENOSPC: no space left on device");
    });
  },

  quitAtChange({ quitAtChange: number }) {
    atChange(number, () => process.kill(process.pid, "SIGKILL"));
  },

  /** Stops noticing outside changes, or starts again. */
  blind({ blind }) {
    host.tree.blind = blind;
  },

  /** Takes a member away from the app, as an update of Obsidian might. */
  removePrivate({ removePrivate: member }) {
    Reflect.set(host.app, member, undefined);
  },

  /** Stays busy with its index from now on. */
  indexing() {
    host.app.metadataCache.hostIndexing = true;
  },

  /** Moves a file or folder, as the user would. */
  async move({ move: from, to }) {
    const file = host.app.vault.getAbstractFileByPath(from);
    if (!file) {
      return `there is no ${from}`;
    }
    await host.app.vault.rename(file, to);
  },

  /** Makes a move of its own as soon as `after` has moved, as the Folder notes plugin does. */
  followWith({ followWith: from, to, after }) {
    host.app.vault.on("rename", (/** @type {unknown} */ _file, /** @type {string} */ old) => {
      const file = host.tree.byPath.get(from);
      if (old === after && file) {
        host.disk.move(from, to);
        host.tree.moved(file, to);
      }
    });
  },

  store({ store: values }) {
    Object.assign(host.localStorage, values);
  },

  /** Answers a template's prompt. */
  answer({ answer: text }) {
    host.templater.hostAnswer(text);
  },

  /** Runs a command from the palette, as the user would. */
  palette({ palette: name }) {
    const registry = host.app.commands;
    const command = Object.values(registry.commands).find((each) => each.name === name);
    if (!command) {
      return `there is no ${name}`;
    }
    registry.executeCommandById(command.id);
  },

  launched() {
    return JSON.stringify(host.app.workspace.hostLaunched);
  },

  notices() {
    return JSON.stringify(host.notices);
  },

  unload() {
    host.plugin.onunload();
  },

  /** Makes the wasm panic. */
  async crash() {
    const core = await host.plugin.core;
    setImmediate(() => core.crash());
  },
};

/** @param {string} line */
async function answer(line) {
  const request = JSON.parse(line || "{}");
  const name = Object.keys(request).find((key) => key in actions);
  if (!name) {
    return "unknown action";
  }

  const result = await actions[name](request);
  return result ?? "done";
}

try {
  const port = await host.load();
  console.log(`listening ${port}`);
} catch (error) {
  console.error(error);
  process.exit(1);
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  console.log(await answer(line));
}
process.exit(0);
