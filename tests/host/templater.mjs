// A stand-in for Templater's internals, with its trigger. It knows only `<% expression %>`.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Strict } from "./strict.mjs";

/** @typedef {import("obsidian").TFile} TFile */
/** @typedef {{ target_file: TFile }} Config */
/** @typedef {(text: string, tp: object) => Promise<string>} Engine */

const TRIGGER_DELAY_MS = 300;

/** @type {Engine} */
async function evaluateCommands(text, tp) {
  let output = text;

  for (const [command, expression] of text.matchAll(/<%(.*?)%>/gs)) {
    const run = new Function("tp", `return (async () => ${expression})()`);
    const value = await run(tp);
    output = output.replace(command, () => value ?? "");
  }
  return output;
}

export class Templater extends Strict {
  #vault;
  #engine;
  /** @type {Set<string>} */
  #pending = new Set();
  /** Answers the prompt that is open. @type {(answer: string) => void} */
  hostAnswer = () => {};

  /**
   * @param {import("./vault.mjs").Vault} vault
   * @param {(key: string) => any} loadLocalStorage
   * @param {Engine} engine
   */
  constructor(vault, loadLocalStorage, engine = evaluateCommands) {
    super();
    this.#vault = vault;
    this.#engine = engine;

    vault.on("create", (file) => {
      if (loadLocalStorage("templater-local-settings")?.trigger_on_file_creation) {
        this.#trigger(file);
      }
    });
  }

  /** @param {TFile} file */
  async #trigger(file) {
    await sleep(TRIGGER_DELAY_MS);
    if (this.#pending.has(file.path) || this.#vault.getAbstractFileByPath(file.path) !== file) {
      return;
    }

    const text = await this.#vault.cachedRead(file);
    const output = await this.parse_template({ target_file: file }, text);
    await this.#vault.process(file, () => output);
  }

  /** @param {string} file */
  start_templater_task(file) {
    this.#pending.add(file);
  }

  /** @param {string} file */
  async end_templater_task(file) {
    this.#pending.delete(file);
  }

  /**
   * @param {TFile} _template
   * @param {TFile} file
   * @returns {Config}
   */
  create_running_config(_template, file) {
    return { target_file: file };
  }

  /**
   * @param {Config} config
   * @param {string} text
   */
  parse_template({ target_file: target }, text) {
    const file = {
      title: path.posix.basename(target.path, ".md"),
      /** @param {string} to */
      move: (to) => this.#vault.rename(target, `${to}.md`).then(() => ""),
    };
    const prompt = () =>
      new Promise((resolve) => {
        this.hostAnswer = resolve;
      });

    return this.#engine(text, { file, system: { prompt } });
  }
}
