// Usage: node tests/host/run.mjs VAULT
//
// Runs the built plugin in a strict stand-in for Obsidian until its input closes. Each input line is
// a JSON object that names one of the actions below, and gets one line in answer.
import readline from "node:readline";

import { Host } from "./app.mjs";
import { TFile } from "./tree.mjs";

if (!process.argv[2]) {
  console.error("usage: node tests/host/run.mjs VAULT");
  process.exit(2);
}
// Obsidian logs these and lives on. A wasm panic is one.
process.on("uncaughtException", (error) => console.error("uncaught:", error));

const host = new Host(process.argv[2]);

/**
 * @param {number} count
 * @param {() => void} fault
 */
function atChange(count, fault) {
  host.disk.beforeChange = () => --count === 0 && fault();
}

/** @type {Record<string, (request: any) => unknown>} */
const actions = {
  type({ type, text, selection = "" }) {
    host.tree.scan(type.includes("/") ? type.slice(0, type.lastIndexOf("/")) : "/", true);
    const file = host.tree.byPath.get(type);
    if (!(file instanceof TFile)) return `there is no ${type}`;
    host.app.workspace.hostOpen(file).hostType(text);
    host.app.workspace.hostSelection = selection;
    return "typed";
  },
  failAtChange: ({ failAtChange }) =>
    atChange(failAtChange, () => {
      throw new Error("ENOSPC: no space left on device");
    }),
  quitAtChange: ({ quitAtChange }) => atChange(quitAtChange, () => process.kill(process.pid, "SIGKILL")),
  blind: ({ blind }) => void (host.tree.blind = blind),
  removePrivate: ({ removePrivate }) => void Reflect.set(host.app, removePrivate, undefined),
  notices: () => JSON.stringify(host.notices),
  unload: () => host.plugin.onunload(),
  async crash() {
    const core = await host.plugin.core;
    setImmediate(() => core.crash());
  },
};

console.log(`listening ${await host.load().catch((error) => (console.error(error), process.exit(1)))}`);
for await (const line of readline.createInterface({ input: process.stdin })) {
  const request = JSON.parse(line || "{}");
  const name = Object.keys(request).find((key) => key in actions);
  console.log(name ? ((await actions[name](request)) ?? "done") : "unknown action");
}
process.exit(0);
