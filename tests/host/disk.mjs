// The vault's real folder, made to behave like a disk that ignores letter case and normal form.
import fs from "node:fs";
import path from "node:path";

/** @param {string} name */
export const caseless = (name) => name.normalize("NFC").toLowerCase();

/** @param {string} file A vault path. The root is "/", as in Obsidian. */
export const folderOf = (file) => (file.includes("/") ? file.slice(0, file.lastIndexOf("/")) : "/");

export class Disk {
  /** Runs before each change, so that tests can make it fail. */
  beforeChange = () => {};

  /** @param {string} root */
  constructor(root) {
    this.root = root;
  }

  /** @param {string} file */
  real(file) {
    if (fs.existsSync(path.join(this.root, file))) return path.join(this.root, file);
    return file.split("/").reduce((folder, name) => {
      const names = this.isFolder(folder) ? fs.readdirSync(folder) : [];
      const alike = names.includes(name) ? name : names.find((found) => caseless(found) === caseless(name));
      return path.join(folder, alike ?? name);
    }, this.root);
  }

  /** @param {string} real */
  isFolder(real) {
    return fs.existsSync(real) && fs.statSync(real).isDirectory();
  }

  /** @param {string} file */
  exists(file) {
    return fs.existsSync(this.real(file));
  }

  /** Drops a BOM and replaces bad UTF-8, as Obsidian's text API does. @param {string} file */
  text(file) {
    return new TextDecoder().decode(fs.readFileSync(this.real(file)));
  }

  /**
   * Fails below a missing folder.
   * @param {string} file
   * @param {string | Uint8Array} content
   */
  write(file, content) {
    this.beforeChange();
    fs.writeFileSync(this.real(file), content);
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  move(from, to) {
    this.beforeChange();
    fs.renameSync(this.real(from), path.join(this.real(folderOf(to)), path.basename(to)));
  }
}
