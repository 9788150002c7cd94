//! Uniting the properties of two notes, so that no value and no comment is lost.

use serde_json::Value;

use super::fit::Names;
use crate::edit::property::{self, Action};
use crate::edit::property_type::is_list_key;
use crate::parse::Frontmatter;
use crate::text::{
    insertion, line_end, line_ending, line_start, listing, splice, with_line_ending, without_bom,
};
use crate::yaml::{Entry, Node, Shape};
use crate::{Result, Span, bail, path};

pub(super) struct United {
    pub text: String,
    pub remark: Option<String>,
}

/// Gives `target` the properties of `source`. Lists are united, and any other value that differs
/// is kept under a numbered key.
pub(super) fn unite(target: &str, source: &str) -> Result<United> {
    let source_front = Frontmatter::parse(source);
    let target_front = Frontmatter::parse(target);
    let mut united = United {
        text: target.to_owned(),
        remark: None,
    };

    let Some(yaml) = source_front.yaml.clone().filter(|yaml| !yaml.is_empty()) else {
        return Ok(united);
    };
    if target_front.yaml.is_none() {
        let block = without_bom(&source[..source_front.body_start]).trim_end();
        let block = with_line_ending(&format!("{block}\n"), line_ending(target));
        united.text = splice(target, [insertion(target_front.body_start, block)]);
        return Ok(united);
    }
    if source_front.error.is_some() || target_front.error.is_some() {
        bail!(
            Invalid,
            "the properties cannot be united, since the YAML of one note is broken; repair it first"
        );
    }

    let source = Source::new(source, &source_front, yaml);
    let all_keys = source_front.entries().iter().chain(target_front.entries());
    let mut names = Names::new(all_keys.map(|entry| path::key(&entry.key)).collect());
    let target_values = target_front.properties();

    let mut copies = Vec::new();
    let mut renamed = Vec::new();
    for (index, entry) in source_front.entries().iter().enumerate() {
        let Some(old) = target_values.get(target_front.spelling_of(&entry.key)) else {
            copies.push(Copied {
                index,
                suffix: String::new(),
            });
            continue;
        };

        match absorb(&united.text, &entry.key, old, &source.value(&entry.value)) {
            Some(text) => united.text = text,
            None => {
                let suffix = names.claim(&path::key(&entry.key), "-");
                renamed.push(format!("{0} -> {0}{suffix}", entry.key));
                copies.push(Copied { index, suffix });
            }
        }
    }

    united.text = source.copy_into(&united.text, &copies)?;
    if !renamed.is_empty() {
        united.remark = Some(format!(
            "the target keeps its own value of these properties, and the other has a new key: {}",
            listing(renamed)
        ));
    }
    Ok(united)
}

/// `text` with both values under `key`, if one key can hold them.
fn absorb(text: &str, key: &str, old: &Value, new: &Value) -> Option<String> {
    let is_empty = |value: &Value| value.is_null() || value == "";
    let is_list = old.is_array() || new.is_array() || is_list_key(key);

    if old == new || is_empty(new) {
        Some(text.to_owned())
    } else if is_empty(old) {
        property::edit(text, key, Action::Set, new).ok()
    } else if is_list {
        property::edit(text, key, Action::Add, new).ok()
    } else {
        None
    }
}

/// One of the source's entries that the target gets whole.
struct Copied {
    index: usize,
    /// What makes its key free there. Empty if it is free already.
    suffix: String,
}

/// The properties that move, as they are written.
struct Source<'a> {
    text: &'a str,
    entries: &'a [Entry],
    yaml: Span,
    /// The keys and strings, in order. A `#` in them starts no comment.
    strings: Vec<Span>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str, front: &'a Frontmatter, yaml: Span) -> Source<'a> {
        let mut strings = Vec::new();
        for entry in front.entries() {
            strings.push(entry.key_span.clone());
            entry
                .value
                .each_string("", &mut |_, _, span, _| strings.push(span.clone()));
        }

        Source {
            text,
            entries: front.entries(),
            yaml,
            strings,
        }
    }

    /// A number such as `007` or `1.10` becomes text, which keeps its digits when it is written.
    fn value(&self, node: &Node) -> Value {
        let written = &self.text[node.span.clone()];
        match &node.shape {
            Shape::List { items, .. } => items.iter().map(|item| self.value(item)).collect(),
            Shape::Scalar(Value::Number(number), _) if number.to_string() != written => {
                written.into()
            }
            _ => node.to_value(),
        }
    }

    /// Adds these entries, and all comments, to `target`.
    fn copy_into(&self, target: &str, copies: &[Copied]) -> Result<String> {
        let mut expected = Frontmatter::parse(target).properties();
        for Copied { index, suffix } in copies {
            let entry = &self.entries[*index];
            expected.insert(format!("{}{suffix}", entry.key), entry.value.to_value());
        }

        let copied = with_yaml_added(target, &self.lines_of(copies));
        let reread = Frontmatter::parse(&copied);
        if reread.error.is_none() && reread.properties() == expected {
            return Ok(copied);
        }

        // The two blocks differ in their indent or their braces.
        let mut written = with_yaml_added(target, &self.comments_in(self.yaml.clone()));
        for Copied { index, suffix } in copies {
            let Entry { key, value, .. } = &self.entries[*index];
            let key = format!("{key}{suffix}");
            written = property::edit(&written, &key, Action::Set, &self.value(value))?;
        }
        Ok(written)
    }

    /// The lines of the entries to copy, and the comments of the others.
    fn lines_of(&self, copies: &[Copied]) -> String {
        let start_of = |index: usize| match self.entries.get(index) {
            Some(entry) => line_start(self.text, entry.key_span.start),
            None => self.yaml.end,
        };

        let mut lines = String::new();
        let mut done = self.yaml.start;
        for Copied { index, suffix } in copies {
            let start = start_of(*index);
            let end = start_of(index + 1);
            let key_end = self.entries[*index].key_span.end;
            let before_quote = self.text[..key_end].trim_end_matches(['"', '\'']).len();

            lines += &self.comments_in(done..start);
            lines += &self.text[start..before_quote.max(start)];
            lines += suffix;
            lines += &self.text[before_quote.max(start)..end.max(key_end)];
            done = end;
        }
        lines + &self.comments_in(done..self.yaml.end)
    }

    /// The comments in `span`, each on a line of its own.
    fn comments_in(&self, span: Span) -> String {
        let mut comments = String::new();
        let mut done = span.start;
        for (offset, _) in self.text[span.clone()].match_indices('#') {
            let at = span.start + offset;
            let passed = self.strings.partition_point(|string| string.end <= at);
            let is_in_string = self.strings.get(passed).is_some_and(|it| it.start <= at);

            if at >= done && !is_in_string && self.text[..at].ends_with(char::is_whitespace) {
                done = line_end(self.text, at);
                comments += &self.text[at..done];
                comments.push('\n');
            }
        }
        comments
    }
}

fn with_yaml_added(text: &str, lines: &str) -> String {
    let Some(yaml) = Frontmatter::locate(text).yaml else {
        return text.to_owned();
    };
    let lines = with_line_ending(lines, line_ending(text));
    splice(text, [insertion(yaml.end, lines)])
}
