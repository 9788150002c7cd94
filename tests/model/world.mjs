// A random vault, and the random calls and outside edits that change it.
import path from "node:path";

import { linesOf, readNotes, resolve, sectionAt } from "./reading.mjs";

const FOLDERS = ["", "Work", "Lib", "Lib/Deep", "日記"];
const NAMES = ["Plan", "Budget", "会議", "Log", "Ann Lee"];
const TITLES = ["Goals", "Notes", "予定", "Mon", "Tue"];
const ENDINGS = ["\n", "\n", "\r\n", "\r"];
const BOARD =
  "---\nkanban-plugin: board\n---\n\n## Todo\n\n- [ ] sand\n- [ ] sand\n\n## Done\n\n**Complete**\n- [x] wash\n";

/** What a call may do besides keeping every link, row and line where it was. */
const MAY_CHANGE_ROWS = { changesRows: true };

export class World {
  #count = 0;

  constructor({ next, pick }) {
    this.next = next;
    this.pick = pick;
  }

  #number() {
    this.#count += 1;
    return this.#count;
  }

  #place() {
    return path.posix.join(this.pick(FOLDERS), this.pick(NAMES));
  }

  /** Sections differ in little but their stamps. */
  #section(title, level = 2) {
    const extra = this.pick([
      "- [ ] water\n- [ ] water\n\t- [ ] the figs",
      "- [ ] plan the week 🔁 every week 📅 2031-01-06",
      "| who | when |\n|---|---|\n| a friend | this week |",
      "week:: a friend",
    ]);
    return `${"#".repeat(level)} ${title}\npart-${this.#number()}\nPaid: no\n\n${extra}\n\n`;
  }

  #note() {
    const sections = TITLES.filter(() => this.next() < 0.5).map((title) => this.#section(title));
    const front = this.pick(["", "---\nrating: 1\n---\n"]);
    const tag = this.pick(["", "tagged #tea\n"]);
    return `${front}note-${this.#number()}\n${tag}\n${sections.join("")}`;
  }

  #query(source) {
    const block = `\`\`\`dataview\nLIST ${source} LIMIT ${this.#number()}\n\`\`\`\n`;
    return this.pick([block, `> [!note]\n${block.replace(/^(?=.)/gm, "> ")}`]);
  }

  /** A link from `source` that is right, in its shortest spelling. */
  #link(source, pipe = "|") {
    const note = this.pick(this.plain);
    const full = note.file.slice(0, -".md".length);
    const bare = path.posix.basename(full);
    const name = resolve(this.notes, bare, source) === note ? bare : full;

    const section = this.pick([undefined, ...note.sections]);
    return section?.stamp && sectionAt(note, [section.title]) === section
      ? `[[${name}#${section.title}${pipe}${section.stamp}]]`
      : `[[${name}${pipe}${note.stamps[0]}]]`;
  }

  startingFiles() {
    const files = { "Board.md": BOARD, "Work/Plan.md": this.#note() };
    while (Object.keys(files).length < 9) {
      files[`${this.#place()}.md`] = this.#note();
    }

    this.see(files);
    const sources = ['FROM "Work"', 'FROM "Lib"', "FROM #tea", "WHERE rating"];
    for (const note of this.plain) {
      const links = `${this.#link(note)} ${this.#link(note)}\n\n`;
      const text = files[note.file] + links + this.#query(this.pick(sources));
      files[note.file] = text.replaceAll("\n", this.pick(ENDINGS));
    }
    return files;
  }

  /** Takes in the vault as it is now. */
  see(files) {
    this.files = files;
    this.notes = readNotes(files);
    this.plain = this.notes.filter((note) => note.stamps.length > 0);
    this.board = this.notes.find((note) => note.isBoard);
  }

  #folder() {
    return path.posix.dirname(this.pick(this.plain).file);
  }

  /** The first word that `pattern` captures in any note. */
  #inUse(pattern) {
    const lines = this.notes.flatMap((note) => note.lines);
    return lines.map((line) => pattern.exec(line)?.[1]).find(Boolean) ?? "none";
  }

  /** A call as `[tool, arguments, what it may do]`. Many are bound to be refused. */
  call() {
    const note = this.pick(this.plain);
    const other = this.pick(this.plain).file;
    // The stamp of a merged note stands in a section, and must not move with that.
    const to = note.stamps.length > 1 ? "#none" : this.pick([other, `${other}#Goals`]);
    const section = this.pick(note.sections) ?? { title: "none" };
    const twins = note.sections.filter(({ title }) => title === section.title);
    const here = { path: note.file };
    const part = { ...here, heading: section.title, occurrence: twins.indexOf(section) + 1 };
    const lane = { path: this.board.file, heading: this.pick(["Todo", "Done"]) };
    const tasks = note.lines.flatMap((line, index) => (line.startsWith("- [") ? [index + 1] : []));
    const task = { ...here, line: this.pick(tasks) };
    const lineEdit = this.pick(["append", "prepend"]);
    const fresh = () => `n${this.#number()}`;

    const calls = [
      () => ["create_note", { path: this.#place(), content: this.#note() }, MAY_CHANGE_ROWS],
      () => ["delete_note", here, { ...MAY_CHANGE_ROWS, deletes: note }],
      () => ["rename_note", { from: note.file, to: this.#place() }, MAY_CHANGE_ROWS],
      () => ["rename_note", { from: note.file, to: other, merge: true }, MAY_CHANGE_ROWS],
      () => {
        const from = this.#folder();
        return ["rename_note", { from: `${from}/`, to: path.posix.join(from, "..", fresh()) }];
      },
      () => ["rename_tag", { from: this.#inUse(/^tagged #(.*)/), to: fresh() }],
      () => {
        const key = this.#inUse(/^(\w+): 1$/);
        return ["set_frontmatter", { where: "*", key, action: "rename", value: fresh() }];
      },
      () => ["set_frontmatter", { ...here, key: "seen", value: fresh() }],
      () => ["append_note", { ...here, content: `\n${this.#link(note)}\n` }],
      () => ["append_note", { ...here, content: this.pick(["- a pill\n", "```sh\nopen"]) }],
      () => ["prepend_note", { ...here, content: this.pick(["a friend", "---\nk: 2\n---"]) }],
      () => ["edit_section", { ...part, action: "rename", content: this.pick(TITLES) }],
      () => ["edit_section", { ...part, action: "move", to }, MAY_CHANGE_ROWS],
      () => [
        "edit_section",
        { ...part, action: "append", content: this.#section(this.pick(TITLES), 3) },
      ],
      () => [
        "edit_section",
        { ...lane, action: lineEdit, content: this.pick(["* [ ] sand", "1. oil", "remark"]) },
      ],
      () => {
        const old = "| a friend | this week |";
        return ["str_replace_note", { ...here, old, new: `| ${this.#link(note)} | this week |` }];
      },
      () => {
        const old = `${section.stamp}\nPaid: no`;
        const edit = { ...here, old, new: old.replace(/no$/, "yes") };
        return ["str_replace_note", edit, { pays: section.stamp }];
      },
      () => ["str_replace_note", { where: "*", old: "week", new: "weekend" }],
      () => ["str_replace_note", { where: "*", old: this.pick(TITLES), new: fresh() }],
      () => ["str_replace_note", { where: "*", old: "friend", new: "[[Nobody|friend]]" }],
      () => ["update_task", { ...task, status: "done" }],
      () => [
        "update_task",
        { ...task, move_to: this.pick([other, `${lane.path}#${lane.heading}`]) },
      ],
      () => {
        const node = { path: "Map.canvas", action: "add_node", id: fresh(), file: note.file };
        return ["edit_canvas", node];
      },
      () => {
        const move = (line) => ({ tool: "update_task", ...here, line, move_to: other });
        return ["transaction", { operations: tasks.slice(0, 2).map(move) }];
      },
    ];
    const [tool, values, leave = {}] = this.pick(calls)();
    return { tool, values, leave };
  }

  /** An edit by the owner, as `[path, text]`. */
  outsideEdit() {
    const note = this.pick(this.plain);
    const text = this.files[note.file];
    const ending = /\r\n|\r|\n/.exec(text)[0];
    const [top, ...sections] = linesOf(text)
      .join("\n")
      .replace(/\n*$/, "\n\n")
      .split(/^(?=## )/m);

    const index = Math.floor(this.next() * sections.length);
    const edits = [
      () => sections.reverse(),
      () => sections.push(sections.shift()),
      () =>
        sections.splice(
          index,
          1,
          sections[index].replace(/^Paid: .*\n/m, `$&owner-${this.#number()}\n`),
        ),
      () => sections.splice(index, 1, sections[index].replace("Paid: no", "Paid: yes")),
      () => sections.push(this.#query(`FROM "${this.#folder()}"`)),
    ];
    if (sections.length > 0) {
      this.pick(edits)();
    }
    return [note.file, [top, ...sections].join("").replaceAll("\n", ending)];
  }
}
