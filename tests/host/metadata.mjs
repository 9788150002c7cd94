// Obsidian's metadata cache, which goes on serving the old entry for a while after a write.
import path from "node:path";

import { caseless, folderOf } from "./disk.mjs";
import { parse } from "./markdown.mjs";
import { Strict } from "./strict.mjs";

/** @typedef {import("./tree.mjs").TFile} TFile */

const INDEX_LAG_MS = 40;

export class MetadataCache extends Strict {
  #tree;
  #vault;
  /** @type {Map<TFile, import("./markdown.mjs").Entry>} */
  #entries = new Map();
  /** @type {Set<TFile>} */
  #stale = new Set();
  /** @type {(() => void)[]} */
  #waiting = [];

  /**
   * @param {import("./tree.mjs").Tree} tree
   * @param {import("./vault.mjs").Vault} vault
   */
  constructor(tree, vault) {
    super();
    this.#tree = tree;
    this.#vault = vault;
    tree.files().forEach((file) => this.#index(file));
    tree.on("removed", (file) => this.#entries.delete(file));
    tree.on("changed", (file) => {
      if (this.#stale.size === 0) setTimeout(() => this.#catchUp(), INDEX_LAG_MS);
      this.#stale.add(file);
    });
  }

  /** @param {TFile} file */
  #index(file) {
    if (!file.path.toLowerCase().endsWith(".md")) return;
    try {
      this.#entries.set(file, parse(this.#tree.disk.text(file.path)));
    } catch {
      // It has gone again, or cannot be read.
      this.#entries.delete(file);
    }
  }

  #catchUp() {
    this.#stale.forEach((file) => this.#index(file));
    this.#stale.clear();
    this.#waiting.splice(0).forEach((callback) => callback());
  }

  /** @type {import("obsidian").MetadataCache["getFileCache"]} */
  getFileCache(file) {
    return this.#entries.get(file) ?? null;
  }

  isCacheClean() {
    return this.#stale.size === 0;
  }

  /** @param {() => void} callback */
  onCleanCache(callback) {
    if (this.isCacheClean()) callback();
    else this.#waiting.push(callback);
  }

  /** @param {string} file */
  isUserIgnored(file) {
    /** @param {string} filter */
    const covers = (filter) =>
      /^\/.+\/$/.test(filter) ? new RegExp(filter.slice(1, -1), "i").test(file) : caseless(file).startsWith(caseless(filter));
    return (this.#vault.getConfig("userIgnoreFilters") ?? []).some(covers);
  }

  /** @returns {import("obsidian").MetadataCache["resolvedLinks"]} */
  get resolvedLinks() {
    /** @type {Record<string, Record<string, number>>} */
    const counts = {};
    for (const { source, target } of this.hostLinks()) {
      counts[source.path] ??= {};
      counts[source.path][target.path] = (counts[source.path][target.path] ?? 0) + 1;
    }
    return counts;
  }

  /** Every cached link that resolves. This is the host's own, and no part of Obsidian's API. */
  hostLinks() {
    /** @param {string} file */
    const bare = (file) => caseless(file).replace(/\.md$/, "");
    /** @type {Map<string, TFile[]>} */
    const byName = new Map();
    for (const file of this.#tree.files().sort((a, b) => a.path.length - b.path.length)) {
      const name = path.posix.basename(bare(file.path));
      byName.set(name, [...(byName.get(name) ?? []), file]);
    }
    return [...this.#entries].flatMap(([source, { rawLinks }]) =>
      rawLinks.flatMap((link) => {
        const written = bare(link.encoded ? link.link.replaceAll("%20", " ") : link.link.trim());
        const wanted = written.startsWith(".") ? path.posix.join(caseless(source.path), "..", written) : written;
        const ends = byName.get(path.posix.basename(wanted))?.filter((file) => `/${bare(file.path)}`.endsWith(`/${wanted}`)) ?? [];
        const target =
          ends.find((file) => bare(file.path) === wanted) ?? ends.find((file) => folderOf(file.path) === folderOf(source.path)) ?? ends[0];
        return target ? [{ ...link, source, target }] : [];
      }),
    );
  }
}
