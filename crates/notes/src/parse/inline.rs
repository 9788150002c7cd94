//! What Obsidian adds to Markdown's running text: wikilinks, tags, `%%` comments and maths.
//!
//! Each function reads the body, which begins at `start`.

use memchr::{memchr_iter, memmem, memrchr};

use super::markdown_link;
use super::structure::Layout;
use crate::Span;
use crate::link::Link;
use crate::tags::{is_tag_char, is_valid};

pub(crate) const COMMENT_MARK: &str = "%%";
pub(super) const MATHS_MARK: &str = "$$";

/// The links of every style, in the order of the text.
pub(super) fn links(text: &str, start: usize, layout: &Layout) -> Vec<Link> {
    let mut links = wikilinks(text, start, &layout.literal);
    let taken = spans_of(&links);

    for found in &layout.markup.links {
        if !covers(&taken, found.span.start)
            && let Some(label) = &found.label
            && let Some(link) = markdown_link::inline(text, found.span.clone(), label.end)
        {
            links.push(link);
        }
    }
    for span in &layout.definitions {
        if let Some(link) = markdown_link::definition(text, span.clone()) {
            links.push(link);
        }
    }

    links.sort_by_key(|link| link.span.start);
    links
}

/// All that is written as a wikilink, even in code or HTML, where Obsidian's cache lists none.
pub(crate) fn all_wikilinks(text: &str, start: usize) -> Vec<Link> {
    wikilinks(text, start, &[])
}

fn wikilinks(text: &str, start: usize, literal: &[Span]) -> Vec<Link> {
    let mut links = Vec::new();
    let mut read_to = start;

    // Looking back from each `]]` finds the inner of two nested links, and reads each byte once.
    for close in occurrences(text, start, "]]") {
        let unread = read_to..close;
        let end = close + "]]".len();
        read_to = end;

        let Some(open) = last_opening(text, unread) else {
            continue;
        };
        let is_escaped = text[..open].ends_with('\\');
        let is_literal =
            covering(literal, open).is_some_and(|span| !is_false_maths(text, span, &links));
        if is_escaped || is_literal {
            continue;
        }

        let first = text[..open].strip_suffix('!').map_or(open, str::len);
        if let Some(link) = Link::wiki(text, first..end) {
            links.push(link);
        }
    }
    links
}

/// The last `[[` on the last line of `within`.
fn last_opening(text: &str, within: Span) -> Option<usize> {
    let bytes = &text.as_bytes()[within.clone()];
    let line = memrchr(b'\n', bytes).unwrap_or(0);
    let column = memmem::rfind(&bytes[line..], b"[[")?;

    Some(within.start + line + column)
}

/// Whether `literal` was opened by a `$` in a link's name, as in `[[US$5]]`, which opens no maths.
fn is_false_maths(text: &str, literal: &Span, links: &[Link]) -> bool {
    let passed = links.partition_point(|link| link.span.end <= literal.start);
    let starts_in_link = links
        .get(passed)
        .is_some_and(|link| link.span.start < literal.start);

    starts_in_link && text.as_bytes()[literal.start] == b'$'
}

/// The names of the tags, without `#`.
pub(super) fn tags(text: &str, start: usize, layout: &Layout, links: &[Link]) -> Vec<Span> {
    let links = spans_of(links);
    let mut names = Vec::new();

    for offset in memchr_iter(b'#', &text.as_bytes()[start..]) {
        let hash = start + offset;
        if hash != start && !can_precede_tag(&text[..hash]) {
            continue;
        }

        let first = hash + 1;
        let after_name = text[first..].trim_start_matches(is_tag_char);
        let name = first..text.len() - after_name.len();
        if is_valid(&text[name.clone()])
            && !covers(&layout.literal, first)
            && !covers(&links, first)
        {
            names.push(name);
        }
    }
    names
}

/// A tag starts after white space, or after an escape such as `\[`.
fn can_precede_tag(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', escaped] if escaped.is_ascii_punctuation() => true,
        _ => before.ends_with(char::is_whitespace),
    }
}

/// Comments that start a line and end on a later one.
pub(super) fn block_comments(text: &str, start: usize, literal: &[Span]) -> Vec<Span> {
    let mut comments = comments(text, start, literal);
    comments.retain(|comment| text[comment.clone()].contains('\n'));
    comments
}

/// Those, and the comments within one line.
pub(super) fn comments(text: &str, start: usize, literal: &[Span]) -> Vec<Span> {
    let mut marks = occurrences(text, start, COMMENT_MARK).peekable();
    let mut comments = Vec::new();

    while let Some(open) = marks.find(|&at| !covers(literal, at))
        && let Some(&close) = marks.peek()
    {
        let is_within_line = !text[open..close].contains('\n');
        let before = text[start..open].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');

        // In any other case the first mark is only text, and the second may open a comment.
        if is_within_line || starts_line {
            comments.push(open..close + COMMENT_MARK.len());
            marks.next();
        }
    }
    comments
}

/// What lies between a `$$` that starts a line and the next, where neither is in `literal` already.
pub(super) fn maths_blocks(text: &str, start: usize, literal: &[Span]) -> Vec<Span> {
    let mut marks = occurrences(text, start, MATHS_MARK).filter(|&at| !covers(literal, at));
    let mut blocks = Vec::new();

    while let Some(open) = marks.find(|&at| at == start || text[..at].ends_with('\n'))
        && let Some(close) = marks.next()
    {
        let after = text[close + MATHS_MARK.len()..].trim_start_matches([' ', '\r']);
        let ends_line = after.is_empty() || after.starts_with('\n');
        if ends_line {
            blocks.push(open + MATHS_MARK.len()..close);
        }
    }
    blocks
}

/// Where `mark` stands in `text`, from `start` on.
fn occurrences(text: &str, start: usize, mark: &str) -> impl Iterator<Item = usize> {
    memmem::find_iter(&text.as_bytes()[start..], mark).map(move |at| start + at)
}

fn spans_of(links: &[Link]) -> Vec<Span> {
    links.iter().map(|link| link.span.clone()).collect()
}

/// The one of the `sorted` spans that holds `offset`.
fn covering(sorted: &[Span], offset: usize) -> Option<&Span> {
    let passed = sorted.partition_point(|span| span.end <= offset);
    sorted.get(passed).filter(|span| span.start <= offset)
}

fn covers(sorted: &[Span], offset: usize) -> bool {
    covering(sorted, offset).is_some()
}
