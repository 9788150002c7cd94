// The model's own reading of a vault. It shares no code with the product.
//
// Each note holds a stamp such as `note-3`, and each section one such as `part-7`. The label of a
// link is the stamp that it is meant to reach.
import path from "node:path";

const LINK = /\[\[(?<target>[^[\]|\\]*)\\?\|(?<stamp>(?:note|part)-\d+)\]\]/g;
const HEADING = /^(?<marks>#+) (?<title>.*)$/;
const STAMP = /^(?:note|part)-\d+$/;

export function linesOf(text) {
  return text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
}

/** The notes of `files`, each with its lines and its sections. */
export function readNotes(files) {
  const paths = Object.keys(files).filter((file) => file.endsWith(".md"));

  return paths.sort().map((file) => {
    const lines = linesOf(files[file]);
    const sections = [];
    for (const line of lines) {
      const heading = HEADING.exec(line)?.groups;
      if (heading) {
        sections.push({ level: heading.marks.length, title: heading.title, lines: [] });
      } else {
        sections.at(-1)?.lines.push(line);
      }
    }
    for (const section of sections) {
      section.stamp = section.lines.find((line) => line.startsWith("part-"));
    }

    const stamps = lines.filter((line) => STAMP.test(line) && line.startsWith("note-"));
    return { file, lines, sections, stamps, isBoard: lines.includes("kanban-plugin: board") };
  });
}

/** A path from the root wins, then the linking note's folder, those below it, and the shortest path. */
export function resolve(notes, name, source) {
  if (name === "") {
    return source;
  }
  const named = notes.filter((note) => `/${note.file}`.endsWith(`/${name}.md`));
  const folder = path.posix.dirname(source.file);
  const rank = ({ file }) => {
    const ranks = [
      file === `${name}.md`,
      path.posix.dirname(file) === folder,
      file.startsWith(`${folder}/`),
      true,
    ];
    return ranks.indexOf(true) * 1000 + file.length;
  };

  const [best, second] = named.sort((a, b) => rank(a) - rank(b));
  return second && rank(second) === rank(best) ? undefined : best;
}

export function sectionAt(note, titles) {
  let scope = note.sections;
  let found;

  for (const title of titles) {
    const index = scope.findIndex((section) => section.title === title);
    found = scope[index];
    if (!found) {
      return undefined;
    }
    const { level } = found;
    const later = scope.slice(index + 1);
    const end = later.findIndex((section) => section.level <= level);
    scope = end < 0 ? later : later.slice(0, end);
  }
  return found;
}

/** The stamp of each link that does not reach it. */
export function strayLinks(notes) {
  const strays = [];

  for (const source of notes) {
    for (const { groups } of source.lines.join("\n").matchAll(LINK)) {
      const [name, ...titles] = groups.target.split("#");
      const note = resolve(notes, name, source);
      const reached = titles.length > 0 ? [note && sectionAt(note, titles)?.stamp] : note?.stamps;
      if (!reached?.includes(groups.stamp)) {
        strays.push(groups.stamp);
      }
    }
  }
  return strays.sort();
}

/** The stamps of the notes that each query lists, by the number in its `LIMIT`. */
export function queryRows(notes) {
  const query =
    /LIST (?:FROM "(?<folder>.*)"|FROM (?<tag>#\S+)|WHERE (?<key>\S+)) LIMIT (?<id>\d+)/;
  const rows = {};

  for (const line of notes.flatMap((note) => note.lines)) {
    const { folder, tag, key, id } = query.exec(line)?.groups ?? {};
    const isListed = (note) =>
      note.file.startsWith(`${folder}/`) ||
      note.lines.some((own) => own === `tagged ${tag}` || own.startsWith(`${key}: `));
    if (id) {
      rows[id] = notes.filter(isListed).flatMap((note) => note.stamps);
      rows[id].sort();
    }
  }
  return rows;
}

/** The lines of each section that `pattern` matches, by the section's stamp. */
export function linesByPart(notes, pattern) {
  const sections = notes.flatMap((note) => note.sections).filter((section) => section.stamp);
  const matching = ({ stamp, lines }) => [stamp, lines.filter((line) => pattern.test(line))];

  return Object.fromEntries(sections.map(matching));
}

/** The lines that Obsidian or a plugin would not read as they were meant. */
export function spoiledLines(notes) {
  return notes.flatMap(({ lines, isBoard }) => {
    const body = lines.slice(lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0);
    const spoiled = body.filter(
      (line) =>
        /\[\[[^\]]*\[\[/.test(line) ||
        line === "---" ||
        (line.startsWith("|") && line.replaceAll("\\|", "").split("|").length !== 4) ||
        (line.includes("🔁") && !line.includes("🔁 every week")) ||
        (line.includes("::") && !line.startsWith("week:: ")) ||
        (isBoard && !/^(?:$|## |\*\*Complete\*\*$|- |\t| {2})/.test(line)),
    );

    const fences = body.filter((line) => /^(?:> )?```/.test(line));
    return fences.length % 2 === 0 ? spoiled : [...spoiled, "an open fence"];
  });
}
