// A rough reading of a note, enough for the cache entries that the plugin and renames use.

/** @typedef {{ link: string, start: number, encoded: boolean }} Link */
/** @typedef {import("obsidian").CachedMetadata & { rawLinks: Link[] }} Entry */

/** @param {string} part */
const blank = (part) => part.replace(/[^\r\n]/g, " ");

/**
 * @param {string} text
 * @returns {Entry}
 */
export function parse(text) {
  const front = /^---[ \t]*\r?\n(?:[^]*?\n)??---[ \t]*(?:\r?\n|$)/.exec(text)?.[0] ?? "";
  const fenced = /^[ \t>]*(`{3,}|~{3,})[^`\n]*\n[^]*?(?:^[ \t>]*\1[`~]*[ \t]*$|(?![^]))/gm;
  const blocks = blank(front) + text.slice(front.length).replace(fenced, blank).replace(/<!--[^]*?-->/g, blank);
  const prose = blocks.replace(/(`+)[^\n]*?\1/g, blank);
  const visible = blocks.replace(/^%%[^%]*\n[^]*?%%/gm, blank);
  const headings = [...visible.matchAll(/^ {0,3}(#{1,6})[ \t]+(.*?)(?:[ \t]+#+)?[ \t]*$|^([^\s#>|*+-].*)\r?\n(=+|-+)[ \t]*$/gm)].map(
    (found) => ({
      heading: (found[2] ?? found[3]).trim(),
      level: found[1]?.length ?? (found[4].startsWith("=") ? 1 : 2),
      position: position(text, found),
    }),
  );
  const tags = [...prose.replace(/\[\[.*?\]\]/g, blank).matchAll(/(?<=^|\s)#(?:[\w/-]|[^\p{ASCII}\s\u2000-\u206f])+/gu)]
    .filter((found) => /[^#\d]/.test(found[0]) && visible[found.index] === "#")
    .map((found) => ({ tag: found[0], position: position(text, found) }));
  const links = (front + prose.slice(front.length)).matchAll(/(?<=\[\[)[^[\]|#\\\n]+(?=.*?\]\])|(?<=\]\()([^\s():#]+)(?=[#)])/g);
  const rawLinks = [...links].map((found) => ({ link: found[0], start: found.index, encoded: Boolean(found[1]) }));
  return { ...(headings.length > 0 && { headings }), tags, frontmatter: { tags: propertyTags(front) }, rawLinks };
}

/** @param {string} front */
function propertyTags(front) {
  const [, inline = "", dashed = ""] = /^tags:(.*)((?:\r?\n[ \t]*- .*)*)/im.exec(front) ?? [];
  const items = inline.trim().startsWith("[") ? inline.split(/[[\],]/) : [inline, ...dashed.split(/\n[ \t]*- /)];
  return items.map((item) => item.trim().replace(/^["']?#?|["']$/g, "")).filter((tag) => /^[^\s,]*[^\s,\d][^\s,]*$/.test(tag));
}

/**
 * @param {string} text
 * @param {RegExpExecArray} found
 */
function position(text, found) {
  /** @param {number} offset */
  const at = (offset) => {
    const lines = text.slice(0, offset).split("\n");
    return { line: lines.length - 1, col: lines[lines.length - 1].length, offset };
  };
  return { start: at(found.index), end: at(found.index + found[0].length) };
}

/** @type {typeof import("obsidian").getAllTags} */
export const getAllTags = (cache) => [
  ...(cache.frontmatter?.tags ?? []).map((/** @type {string} */ tag) => `#${tag}`),
  ...(cache.tags ?? []).map(({ tag }) => tag),
];
