// Open editors. Typing stays unsaved until a save is asked for, and that save writes over anything
// that a plugin wrote in between.
import { Strict, strict } from "./strict.mjs";

export class TextFileView extends Strict {
  dirty = false;
  #tree;
  #saved = "";
  #typed = "";

  /**
   * @param {import("./tree.mjs").Tree} tree
   * @param {import("./tree.mjs").TFile} file
   */
  constructor(tree, file) {
    super();
    this.#tree = tree;
    this.file = file;
    this.#saved = tree.disk.text(file.path);
  }

  /** @param {string} text */
  hostType(text) {
    if (!this.dirty) this.#saved = this.#tree.disk.text(this.file.path);
    this.#typed = this.#typed + text;
    this.dirty = true;
  }

  /** Another program's change is merged with the typing. */
  hostMerge() {
    this.#saved = this.#tree.disk.text(this.file.path);
  }

  /** @type {import("obsidian").TextFileView["save"]} */
  async save() {
    if (!this.dirty) return;
    this.#tree.disk.write(this.file.path, this.#saved + this.#typed);
    this.#typed = "";
    this.dirty = false;
    this.#tree.written(this.file);
  }
}

/** @typedef {import("obsidian").Workspace} Api */

export class Workspace extends Strict {
  #tree;
  /** The active one is last. @type {TextFileView[]} */
  #views = [];
  hostSelection = "";

  /** @param {import("./tree.mjs").Tree} tree */
  constructor(tree) {
    super();
    this.#tree = tree;
    tree.on("removed", (file) => (this.#views = this.#views.filter((view) => view.file !== file)));
    tree.on("changed", (file, outside) => outside && this.#views.find((view) => view.file === file)?.hostMerge());
  }

  /** @param {import("./tree.mjs").TFile} file */
  hostOpen(file) {
    const view = this.#views.find((view) => view.file === file) ?? new TextFileView(this.#tree, file);
    this.#views = [...this.#views.filter((other) => other !== view), view];
    return view;
  }

  /** @type {Api["onLayoutReady"]} */
  onLayoutReady(callback) {
    setTimeout(callback, 5);
  }

  /** @type {Api["iterateAllLeaves"]} */
  iterateAllLeaves(visit) {
    // A side bar's leaf has a view too, which is no editor.
    for (const view of [strict("View", {}), ...this.#views]) visit(/** @type {any} */ (strict("WorkspaceLeaf", { view })));
  }

  /** @type {Api["getActiveFile"]} */
  getActiveFile() {
    return /** @type {any} */ (this.#views.at(-1)?.file) ?? null;
  }

  get activeEditor() {
    const editor = strict("Editor", { getSelection: () => this.hostSelection });
    return this.#views.length > 0 ? strict("MarkdownFileInfo", { editor }) : null;
  }

  getLeaf() {
    /** @type {Pick<import("obsidian").WorkspaceLeaf, "openFile">} */
    const leaf = { openFile: async (file) => void this.hostOpen(file) };
    return strict("WorkspaceLeaf", leaf);
  }
}
