import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { DATA_JSON } from "./paths.mjs";

const NOT_CONTENT = /^\.(obsidian|(system-)?trash|my-bridge\.lock)/;
const REPLACEMENT_CHARACTER = "\ufffd";

/** A vault in a temporary folder, `root`, which has room for what else a test needs. */
export class ScratchVault {
  /** `files` is a folder to copy, or contents by path. */
  constructor(files = {}, name = "my vault 庫") {
    // The native call also spells out the short names of Windows, as the server does.
    this.root = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "my-bridge-")));
    this.vault = path.join(this.root, name);
    fs.mkdirSync(this.file(".obsidian"), { recursive: true });

    if (typeof files === "string") {
      // On Windows, Node 22 and 24 fail on names beyond ASCII unless there is a filter.
      fs.cpSync(files, this.vault, { recursive: true, filter: () => true });
    } else {
      for (const [file, content] of Object.entries(files)) {
        this.put(file, content);
      }
    }

    /** What `changed` compares with. */
    this.before = this.files();
  }

  async close() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** The full path of a file in the vault. */
  file(name) {
    return path.join(this.vault, name);
  }

  /** Writes text or bytes as they are, and anything else as JSON. */
  put(name, content) {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);

    fs.mkdirSync(path.dirname(this.file(name)), { recursive: true });
    fs.writeFileSync(this.file(name), isRaw ? content : JSON.stringify(content));
  }

  text(name) {
    return fs.readFileSync(this.file(name), "utf8");
  }

  /** The plugin's settings, after saving `change` over them if there is one. */
  settings(change) {
    const saved = fs.existsSync(this.file(DATA_JSON)) ? JSON.parse(this.text(DATA_JSON)) : {};
    const settings = { ...saved, ...change };

    if (change) {
      this.put(DATA_JSON, settings);
    }
    return settings;
  }

  /**
   * Every file outside the settings and the trash, temporary ones included. Those that are not
   * UTF-8 are in hex.
   */
  files() {
    const contents = {};

    for (const entry of fs.readdirSync(this.vault, { recursive: true })) {
      const name = entry.replaceAll(path.sep, "/");
      if (!NOT_CONTENT.test(name) && fs.lstatSync(this.file(name)).isFile()) {
        contents[name] = this.#textOrHex(name);
      }
    }
    return contents;
  }

  #textOrHex(name) {
    const bytes = fs.readFileSync(this.file(name));
    const text = bytes.toString("utf8");
    return text.includes(REPLACEMENT_CHARACTER) ? bytes.toString("hex") : text;
  }

  /** Asserts that exactly these files differ from the start. `null` means gone. */
  changed(expected) {
    const now = this.files();
    const differences = {};

    for (const name of Object.keys({ ...now, ...this.before })) {
      if (now[name] !== this.before[name]) {
        differences[name] = now[name] ?? null;
      }
    }
    assert.deepEqual(differences, expected);
  }
}
