// Open editors. Typing stays unsaved until a save is asked for, and that save writes over anything
// that a plugin wrote in between.
import { Strict, strict } from "./strict.mjs";

const LAYOUT_LAG_MS = 5;

/** @type {Record<string, string | undefined>} */
const VIEW_TYPES = { md: "markdown", canvas: "canvas", base: "bases", pdf: "pdf", png: "image" };

export const viewRegistry = strict("ViewRegistry", {
  /** @param {string} extension */
  getTypeByExtension: (extension) => VIEW_TYPES[extension],
});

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
    if (!this.dirty) {
      this.#saved = this.#tree.disk.text(this.file.path);
    }
    this.#typed += text;
    this.dirty = true;
  }

  /** Another program's change is merged with the typing. */
  hostMerge() {
    this.#saved = this.#tree.disk.text(this.file.path);
  }

  /** @type {import("obsidian").TextFileView["save"]} */
  async save() {
    if (!this.dirty) {
      return;
    }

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
  /** A file outside the vault that is in front of all others. @type {object | undefined} */
  hostExternalFile = undefined;
  /** The files that went to the system's default app. @type {string[]} */
  hostLaunched = [];

  /** @param {import("./tree.mjs").Tree} tree */
  constructor(tree) {
    super();
    this.#tree = tree;

    tree.on("removed", (file) => this.#close(file));
    tree.on("changed", (file, origin) => {
      if (origin === "outside") {
        this.#viewOf(file)?.hostMerge();
      }
    });
  }

  /** @param {import("./tree.mjs").TFile} file */
  #viewOf(file) {
    return this.#views.find((view) => view.file === file);
  }

  /** @param {import("./tree.mjs").TFile} file */
  #close(file) {
    this.#views = this.#views.filter((view) => view.file !== file);
  }

  /**
   * Makes the file's view the active one.
   * @param {import("./tree.mjs").TFile} file
   */
  hostOpen(file) {
    const view = this.#viewOf(file) ?? new TextFileView(this.#tree, file);

    this.#close(file);
    this.#views.push(view);
    return view;
  }

  trigger() {}

  /** @type {Api["onLayoutReady"]} */
  onLayoutReady(callback) {
    setTimeout(callback, LAYOUT_LAG_MS);
  }

  /** @type {Api["iterateAllLeaves"]} */
  iterateAllLeaves(visit) {
    // A side bar's leaf has a view too, which is no editor.
    const sideBar = strict("View", {});

    for (const view of [sideBar, ...this.#views]) {
      const leaf = strict("WorkspaceLeaf", { view });
      visit(/** @type {any} */ (leaf));
    }
  }

  /** @type {Api["getActiveFile"]} */
  getActiveFile() {
    return /** @type {any} */ (this.hostExternalFile ?? this.#views.at(-1)?.file) ?? null;
  }

  get activeEditor() {
    const file = this.getActiveFile();
    if (!file) {
      return null;
    }

    const editor = strict("Editor", { getSelection: () => this.hostSelection });
    return strict("MarkdownFileInfo", { editor, file });
  }

  getLeaf() {
    /** @type {Pick<import("obsidian").WorkspaceLeaf, "openFile">} */
    const leaf = {
      openFile: async (file) => {
        if (viewRegistry.getTypeByExtension(file.extension)) {
          this.hostOpen(file);
        } else {
          this.hostLaunched.push(file.path);
        }
      },
    };
    return strict("WorkspaceLeaf", leaf);
  }
}
