//! What becomes of footnote and link definitions when the text around them is replaced.

use std::collections::{HashMap, HashSet};

use crate::Span;
use crate::parse::Note;
use crate::text::{Edit, line_start, next_line, removal};

/// The definitions in `removed` that the rest of the note, or the `new` text, uses and would lack.
pub(super) fn still_needed<'a>(
    text: &'a str,
    note: &Note,
    removed: &Span,
    new: &str,
) -> Vec<&'a str> {
    let inside = note
        .definitions
        .iter()
        .filter(|span| removed.contains(&span.start));
    let inside: Vec<&str> = inside.map(|span| &text[span.clone()]).collect();
    if inside.is_empty() {
        return inside;
    }

    let defined = defined_in(new);
    let staying = [&text[..removed.start], new, &text[removed.end..]];
    let used = labels_used_by(&staying, &inside);

    let is_needed = |definition: &&str| {
        let label = label(definition);
        used.contains(&label) && !defined.contains(&label)
    };
    inside.into_iter().filter(is_needed).collect()
}

/// The labels that `texts` use, with those that they use by way of `definitions`.
fn labels_used_by(texts: &[&str], definitions: &[&str]) -> HashSet<String> {
    let mut uses_of: HashMap<String, Vec<String>> = HashMap::new();
    for definition in definitions {
        let uses = uses_of.entry(label(definition)).or_default();
        uses.extend(bracketed(definition));
    }

    let mut used = HashSet::new();
    let mut waiting: Vec<String> = texts.iter().flat_map(|text| bracketed(text)).collect();
    while let Some(label) = waiting.pop() {
        waiting.extend(uses_of.remove(&label).unwrap_or_default());
        used.insert(label);
    }
    used
}

/// Removes the definitions in `within` that the `new` text gives again.
pub(super) fn superseded(text: &str, note: &Note, within: &Span, new: &str) -> Vec<Edit> {
    let defined = defined_in(new);

    let mut edits = Vec::new();
    for span in &note.definitions {
        if within.contains(&span.start) && defined.contains(&label(&text[span.clone()])) {
            // The blank lines above it go too.
            let above = text[..line_start(text, span.start)].trim_end();
            let start = next_line(text, above.len()).max(within.start);
            edits.push(removal(start..next_line(text, span.end)));
        }
    }
    edits
}

fn defined_in(text: &str) -> HashSet<String> {
    let definitions = Note::parse_fragment(text).definitions;
    definitions
        .into_iter()
        .map(|span| label(&text[span]))
        .collect()
}

fn label(definition: &str) -> String {
    bracketed(definition).next().unwrap_or_default()
}

/// What each innermost pair of square brackets holds, in the form in which labels are equal.
pub(crate) fn bracketed(text: &str) -> impl Iterator<Item = String> {
    let opened = text.split('[').skip(1);
    opened.filter_map(|rest| Some(rest.split_once(']')?.0.trim().to_lowercase()))
}
