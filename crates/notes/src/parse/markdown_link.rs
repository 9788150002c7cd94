//! Links in Markdown's own syntax.

use crate::Span;
use crate::link::{Link, Style};

/// The `[label](destination)` at `span`, whose label's text ends at `label_end`.
pub(super) fn inline(text: &str, span: Span, label_end: usize) -> Option<Link> {
    let embed = text[span.clone()].starts_with('!');
    let opening = if embed { "![" } else { "[" };
    let middle = label_end + text.get(label_end..span.end)?.find("](")?;
    let label = text.get(span.start + opening.len()..middle)?;

    let start = middle + "](".len();
    let inside = text.get(start..span.end)?.strip_suffix(')')?;
    let link = destination(text, start..start + inside.len())?;

    Some(Link {
        label: Some(label.to_owned()),
        embed,
        span,
        ..link
    })
}

/// The `[id]: destination` at `span`. The link covers the destination alone, since a title may
/// hold links of its own.
pub(super) fn definition(text: &str, span: Span) -> Option<Link> {
    let (_, rest) = text.get(span.clone())?.split_once("]:")?;
    let link = destination(text, span.end - rest.len()..span.end)?;

    // A wikilink is read as one, `>` goes on with a quote, and `[//]: # (text)` is a comment.
    let written = &text[link.span.clone()];
    if written.contains("[[") || written.starts_with('>') || written == "#" {
        return None;
    }
    Some(link)
}

/// The destination that `within` starts with, unless it leads out of the vault.
fn destination(text: &str, within: Span) -> Option<Link> {
    let inside = text[within.clone()].trim_start();
    let start = within.end - inside.len();

    let (target, style) = if inside.starts_with('<') {
        let close = start + inside.find('>')?;
        (start + 1..close, Style::Bracketed)
    } else {
        let length = inside.find([' ', '\t', '\r', '\n']).unwrap_or(inside.len());
        (start..start + length, Style::Markdown)
    };

    if target.is_empty() || is_external(&text[target.clone()]) {
        return None;
    }
    Some(Link::at(text, target, style))
}

pub(super) fn is_external(destination: &str) -> bool {
    let is_scheme_char = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    let after_scheme = destination.trim_start_matches(is_scheme_char);

    destination.starts_with("//") || after_scheme.starts_with(':')
}
