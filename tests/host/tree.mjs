// Obsidian's index of files, which follows outside changes a little late.
import { EventEmitter } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { folderOf } from "./disk.mjs";
import { Strict } from "./strict.mjs";

const WATCH_LAG_MS = 30;

export class TAbstractFile extends Strict {
  path = "/";
}

export class TFile extends TAbstractFile {
  stat = { ctime: 0, mtime: 0, size: 0 };
}

export class TFolder extends TAbstractFile {
  /** @type {TAbstractFile[]} */
  children = [];
}

/** Emits `changed` with a file and whether another program changed it, and `removed` with a file. */
export class Tree extends EventEmitter {
  /** @type {Map<string, TAbstractFile>} */
  byPath = new Map([["/", new TFolder()]]);
  /** @type {Map<TAbstractFile, fs.FSWatcher>} */
  #watchers = new Map();
  /** Set to model an app that has not noticed outside changes yet. */
  blind = false;

  /** @param {import("./disk.mjs").Disk} disk */
  constructor(disk) {
    super();
    this.disk = disk;
    this.scan("/", true);
  }

  files() {
    return [...this.byPath.values()].filter((file) => file instanceof TFile);
  }

  /**
   * Brings one folder, and any that are new in it, into line with the disk.
   * @param {string} where
   * @param {boolean} outside
   */
  scan(where, outside) {
    const [folder, real] = [this.byPath.get(where), this.disk.real(where)];
    if (!(folder instanceof TFolder) || !this.disk.isFolder(real)) return;
    this.#watch(folder, real);
    const seen = new Set();
    for (const name of fs.readdirSync(real).filter((name) => !name.startsWith("."))) {
      const stats = this.#stat(path.join(real, name));
      if (stats) seen.add(this.#note(`${where === "/" ? "" : `${where}/`}${name.normalize("NFC")}`, stats, outside));
    }
    folder.children.filter((child) => !seen.has(child)).forEach((child) => this.#forget(child));
    folder.children = [...seen];
  }

  /** Of symlinks, only folders that lie outside the vault are followed. @param {string} real */
  #stat(real) {
    const own = fs.lstatSync(real, { throwIfNoEntry: false });
    if (!own?.isSymbolicLink()) return own?.isFile() || own?.isDirectory() ? own : undefined;
    const [target, root] = [this.disk.isFolder(real) ? fs.realpathSync(real) : "", this.disk.root];
    return target.startsWith(root) || root.startsWith(target) ? undefined : fs.statSync(target);
  }

  /**
   * @param {string} where
   * @param {fs.Stats} stats
   * @param {boolean} outside
   */
  #note(where, stats, outside) {
    const [known, Kind] = [this.byPath.get(where), stats.isDirectory() ? TFolder : TFile];
    const file = known instanceof Kind ? known : Object.assign(new Kind(), { path: where });
    if (known && known !== file) this.#forget(known);
    this.byPath.set(where, file);
    if (file instanceof TFolder && file !== known) this.scan(where, outside);
    if (file instanceof TFile && (file.stat.ctime !== stats.ctimeMs || file.stat.size !== stats.size)) {
      file.stat = { ctime: stats.ctimeMs, mtime: Math.round(stats.mtimeMs), size: stats.size };
      this.emit("changed", file, outside);
    }
    return file;
  }

  /** @param {TAbstractFile} file */
  #forget(file) {
    if (file instanceof TFolder) file.children.forEach((child) => this.#forget(child));
    if (this.byPath.get(file.path) === file) this.byPath.delete(file.path);
    this.#watchers.get(file)?.close();
    this.emit("removed", file);
  }

  /**
   * @param {TFolder} folder
   * @param {string} real
   */
  #watch(folder, real) {
    if (this.#watchers.has(folder)) return;
    /** @type {NodeJS.Timeout | undefined} */
    let due;
    const rescan = () => {
      due = undefined;
      if (!this.blind) this.scan(folder.path, true);
    };
    const watcher = fs.watch(real, () => (due ??= setTimeout(rescan, WATCH_LAG_MS)));
    this.#watchers.set(folder, watcher.on("error", () => watcher.close()));
  }

  /** After the app's own write. @param {TFile} file */
  written(file) {
    file.stat.ctime = 0;
    this.#note(file.path, fs.statSync(this.disk.real(file.path)), false);
  }

  /**
   * After the app's own move, which keeps the objects.
   * @param {TAbstractFile} file
   * @param {string} to
   */
  moved(file, to) {
    const from = file.path;
    const parent = /** @type {TFolder} */ (this.byPath.get(folderOf(from)));
    parent.children = parent.children.filter((child) => child !== file);
    for (const carried of [...this.byPath.values()].filter((each) => `${each.path}/`.startsWith(`${from}/`))) {
      this.byPath.delete(carried.path);
      carried.path = to + carried.path.slice(from.length);
      this.byPath.set(carried.path, carried);
    }
    this.scan(folderOf(to), false);
  }
}
