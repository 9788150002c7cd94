//! Footnotes and reference-style links: where each label is defined, and where it is used.

use std::collections::{HashMap, HashSet};

use pulldown_cmark::{Event, LinkType, Tag};

use super::lines::{self, append_apart, ended};
use crate::Span;
use crate::link::Style;
use crate::parse::{Note, events};
use crate::text::{Edit, insertion, line_ending, trim_span_end};

/// A label in the form in which two are equal. That of a footnote starts with `^`.
pub(super) type Label = String;

pub(super) fn label(written: &str) -> Label {
    let words: Vec<&str> = written.split_whitespace().collect();
    words.join(" ").to_lowercase()
}

/// A definition, or a use of one.
pub(super) struct Mention {
    pub label: Label,
    pub span: Span,
    /// The end of the label as it is written. `None` for `[text]` and `[text][]`, which show theirs.
    label_end: Option<usize>,
}

impl Mention {
    /// The edit that adds `suffix` to the label, and leaves what is shown.
    pub fn suffixed(&self, text: &str, suffix: &str) -> Edit {
        if let Some(end) = self.label_end {
            return insertion(end, suffix.to_owned());
        }

        let written = text[self.span.clone()].trim_end_matches("[]");
        let shown_end = self.span.start + written.len();
        let reference = format!("[{}{suffix}]", self.label);
        if text[shown_end..].starts_with("[]") {
            (shown_end..shown_end + "[]".len(), reference)
        } else {
            insertion(shown_end, reference)
        }
    }
}

/// The labels of one note, each list in the order of the text.
#[derive(Default)]
pub(super) struct Labels {
    pub definitions: Vec<Mention>,
    pub uses: Vec<Mention>,
}

impl Labels {
    pub fn read(text: &str, note: &Note) -> Labels {
        let start = note.frontmatter.body_start;
        let in_text = |span: &Span| trim_span_end(text, start + span.start..start + span.end);
        let mut labels = Labels::default();

        let mut events = events(&text[start..]);
        for (event, span) in events.by_ref() {
            labels.take(text, event, in_text(&span));
        }
        for (name, definition) in events.reference_definitions().iter() {
            labels.define(text, name, in_text(&definition.span));
        }

        labels.uses.retain(|it| !is_in_wikilink(note, &it.span));
        labels.definitions.sort_by_key(|it| it.span.start);
        labels
    }

    fn take(&mut self, text: &str, event: Event<'_>, span: Span) {
        let before_bracket = Some(span.end.saturating_sub("]".len()));
        let (name, label_end) = match event {
            Event::Start(Tag::FootnoteDefinition(name)) => {
                return self.define(text, &format!("^{name}"), span);
            }
            Event::FootnoteReference(name) => (format!("^{name}"), before_bracket),
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                match link_type {
                    LinkType::Reference => (id.to_string(), before_bracket),
                    LinkType::Collapsed | LinkType::Shortcut => (id.to_string(), None),
                    _ => return,
                }
            }
            _ => return,
        };

        self.uses.push(Mention {
            label: label(&name),
            span,
            label_end,
        });
    }

    fn define(&mut self, text: &str, name: &str, span: Span) {
        let label_end = text[span.clone()].find("]:").map(|at| span.start + at);
        self.definitions.push(Mention {
            label: label(name),
            span,
            label_end,
        });
    }

    pub fn defined(&self) -> HashSet<Label> {
        self.definitions.iter().map(|it| it.label.clone()).collect()
    }

    /// The definition that holds `offset`.
    pub fn definition_at(&self, offset: usize) -> Option<&Mention> {
        let definitions = &self.definitions;
        let begun = definitions.partition_point(|it| it.span.start <= offset);
        definitions[..begun]
            .last()
            .filter(|it| offset < it.span.end)
    }

    /// Shares the labels out between the piece at `span` and the rest. A definition that nothing
    /// uses stays with the text around it.
    pub fn divide(&self, span: &Span) -> Needs {
        let mut used_by: HashMap<&str, Vec<&str>> = HashMap::new();
        let mut in_prose = Vec::new();
        for mention in &self.uses {
            match self.definition_at(mention.span.start) {
                Some(outer) => used_by
                    .entry(&outer.label)
                    .or_default()
                    .push(&mention.label),
                None => in_prose.push(mention),
            }
        }

        let mut needs = Needs::default();
        for mention in in_prose {
            need(needs.beside(mention, span), &mention.label, &used_by);
        }
        for definition in &self.definitions {
            let label = &definition.label;
            if !needs.piece.contains(label) && !needs.rest.contains(label) {
                need(needs.beside(definition, span), label, &used_by);
            }
        }
        needs
    }

    /// Gives `part` of the note `text` just the `needed` definitions of that note.
    pub fn supply(&self, text: &str, part: &str, needed: &HashSet<Label>) -> String {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for definition in &self.definitions {
            *counts.entry(&definition.label).or_default() += 1;
        }

        // Of a label that is defined twice, the other part may not have both texts.
        let is_spare = |label: &str| !needed.contains(label) && counts.get(label) == Some(&1);
        let kept = without_definitions(part, is_spare);

        let present = Labels::read(&kept, &Note::parse(&kept)).defined();
        let mut missing = Vec::new();
        for Mention { label, span, .. } in &self.definitions {
            if needed.contains(label) && !present.contains(label) {
                missing.push(&text[span.clone()]);
            }
        }

        if missing.is_empty() {
            return kept;
        }
        let gap = line_ending(text).repeat(2);
        append_apart(&kept, &ended(&missing.join(&gap), text))
    }
}

/// The labels whose definitions each half of a divided note must have.
#[derive(Default)]
pub(super) struct Needs {
    pub piece: HashSet<Label>,
    pub rest: HashSet<Label>,
}

impl Needs {
    /// Those of the half that holds `mention`.
    fn beside(&mut self, mention: &Mention, piece: &Span) -> &mut HashSet<Label> {
        if piece.contains(&mention.span.start) {
            &mut self.piece
        } else {
            &mut self.rest
        }
    }
}

/// Adds `label`, and all that its definition uses.
fn need(needed: &mut HashSet<Label>, label: &str, used_by: &HashMap<&str, Vec<&str>>) {
    let mut waiting = vec![label];
    while let Some(label) = waiting.pop() {
        if needed.insert(label.to_owned())
            && let Some(inner) = used_by.get(label)
        {
            waiting.extend(inner);
        }
    }
}

/// To Markdown, `[[Note]]` holds a use of the label `note`.
fn is_in_wikilink(note: &Note, span: &Span) -> bool {
    let passed = note.links.partition_point(|it| it.span.end <= span.start);
    let next = note.links.get(passed);
    next.is_some_and(|link| link.style == Style::Wiki && link.span.start <= span.start)
}

/// `text` without the definitions that are spare, unless they stand in a list or a quote.
pub(super) fn without_definitions(text: &str, is_spare: impl Fn(&str) -> bool) -> String {
    let note = Note::parse(text);
    let labels = Labels::read(text, &note);

    let mut spare = Vec::new();
    for span in &note.definitions {
        if let Some(definition) = labels.definition_at(span.start)
            && is_spare(&definition.label)
        {
            spare.push(definition.span.clone());
        }
    }
    lines::remove(text, &note, &spare)
}
