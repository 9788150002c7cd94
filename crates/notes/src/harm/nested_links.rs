//! A link inside another. Only the inner one counts, and the outer turns into stray brackets.

use super::{Edited, Version};
use crate::regions::{Region, Regions};
use crate::spans::filled_lines;
use crate::text::{Lines, head};
use crate::{Result, Span, bail};

const MAX_QUOTED_CHARS: usize = 80;
/// Brackets mean nothing in these.
const LITERAL: [Region; 6] = [
    Region::Properties,
    Region::PluginData,
    Region::Code,
    Region::Maths,
    Region::Html,
    Region::Template,
];

pub(super) fn check(file: &Edited<'_>) -> Result<()> {
    let new = outer_links(&file.new);
    if new.is_empty() {
        return Ok(());
    }
    let old = outer_links(&file.old);
    if new.len() <= old.len() {
        return Ok(());
    }

    let text = file.new.text;
    let is_added = |span: &&Span| !file.old.text.contains(&text[(*span).clone()]);
    let added = new
        .iter()
        .take(old.len() + 1)
        .find(is_added)
        .unwrap_or(&new[0]);
    bail!(
        Invalid,
        "this would put a link inside another on line {} of {}, which breaks both: {}; \
         leave that place out, or replace with `where`, which passes over links",
        Lines::new(text).number(added.start),
        file.path,
        head(&text[added.clone()], MAX_QUOTED_CHARS)
    )
}

/// The links that hold another.
fn outer_links(version: &Version<'_>) -> Vec<Span> {
    let text = version.text;
    let lines = filled_lines(text, 0..text.len());
    let mut found: Vec<Span> = lines.flat_map(|line| in_line(text, line)).collect();

    if !found.is_empty() {
        let literal = Regions::of(text, version.note()).select(&LITERAL);
        found.retain(|span| !literal.overlaps(span));
    }
    found
}

/// A `[` that has not been closed yet.
struct Open {
    at: usize,
    /// Where the first link inside it starts.
    first_link: Option<usize>,
    /// The pair of brackets that was last closed directly inside it, and the first link in that.
    inner: Option<(Span, Option<usize>)>,
}

/// The parser sees only the inner link, so this goes by the brackets.
fn in_line(text: &str, line: Span) -> Vec<Span> {
    let bytes = &text.as_bytes()[..line.end];
    let mut open: Vec<Open> = Vec::new();
    let mut outer = Vec::new();

    for at in memchr::memchr2_iter(b'[', b']', &bytes[line.start..]).map(|at| line.start + at) {
        if bytes[..at].ends_with(b"\\") {
            continue;
        }
        if bytes[at] == b'[' {
            open.push(Open {
                at,
                first_link: None,
                inner: None,
            });
            continue;
        }
        let Some(pair) = open.pop() else { continue };

        let span = pair.at..at + 1;
        let doubled = pair.inner.filter(|(inner, _)| *inner == (pair.at + 1..at));
        let has_destination = bytes[span.end..].starts_with(b"(");
        let holds_link = match &doubled {
            // In `[[[a]]]`, the link that starts one byte later has the same brackets.
            Some((inner, first_link)) if !has_destination || pair.first_link.is_none() => {
                first_link.is_some_and(|start| start > inner.start)
            }
            _ => has_destination && pair.first_link.is_some(),
        };
        if holds_link {
            outer.push(span.clone());
        }

        // A picture may be the label of a link.
        let is_link = (doubled.is_some() || has_destination) && !bytes[..pair.at].ends_with(b"!");
        if let Some(parent) = open.last_mut() {
            let first_link = if is_link {
                Some(pair.at)
            } else {
                pair.first_link
            };
            parent.first_link = parent.first_link.or(first_link);
            parent.inner = Some((span, pair.first_link));
        }
    }
    outer
}
