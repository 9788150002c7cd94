//! Decides whether one file satisfies a query, reading no more of it than needed.

use std::cell::OnceCell;
use std::cmp::Ordering;

use notes::{Error, Properties, Result, path, tags};
use query::json::spelled;
use query::meter::{Meter, cost};
use serde_json::Value;

use crate::needle::Needle;
use crate::passages::Stretch;
use crate::pattern::Pattern;
use crate::source::{Candidate, Source};
use crate::tree::{Field, Passage, Query};
use crate::words::fold;

/// What a query's words are compared with.
#[derive(Clone, Copy)]
enum Subject<'s, 'text> {
    /// The file's text and its path.
    File,
    /// The file's text alone.
    Content,
    /// A name, or a passage of the file.
    Text(&'s Stretch<'text>),
    Tag(&'s str),
    /// A property's name.
    Key(&'s str),
    /// A property's value.
    Value(&'s Value),
}

/// Evaluates one query on one file. Once the meter has run out, each test gives `false`.
pub(crate) struct Trial<'a, S> {
    file: &'a Candidate<'a, S>,
    meter: &'a Meter<'a>,
    whole_text: OnceCell<Stretch<'a>>,
    properties: OnceCell<Properties>,
}

impl<'a, S: Source> Trial<'a, S> {
    pub fn new(file: &'a Candidate<'a, S>, meter: &'a Meter<'a>) -> Self {
        Trial {
            file,
            meter,
            whole_text: OnceCell::new(),
            properties: OnceCell::new(),
        }
    }

    /// Fails if the meter runs out, since the result would then be unreliable.
    #[inline]
    pub fn satisfies(&self, query: &Query) -> Result<bool> {
        let verdict = self.test(query, Subject::File);

        match self.meter.check() {
            Ok(()) => Ok(verdict),
            Err(cause) => Err(on_file(self.file.source.path(), cause)),
        }
    }

    fn test(&self, query: &Query, subject: Subject<'_, '_>) -> bool {
        if !self.meter.affords(cost::STEP) {
            return false;
        }

        match (query, subject) {
            (Query::All(parts), _) => parts.iter().all(|part| self.test(part, subject)),
            (Query::Any(parts), _) => parts.iter().any(|part| self.test(part, subject)),
            (Query::Not(inner), _) => !self.test(inner, subject),
            (Query::In(field, inner), _) => self.test_field(*field, inner, subject),
            (Query::Property { key, value }, _) => self.has_property(key, value.as_deref()),
            (_, Subject::Value(value)) => self.test_value(query, value),
            (Query::Text(pattern) | Query::Quoted(pattern), _) => self.holds(pattern, subject),
            (Query::Null | Query::Compare(..), _) => false,
        }
    }

    fn has_property(&self, key: &Query, value: Option<&Query>) -> bool {
        let summary = self.file.source.summary();

        for (name, found) in self.properties.get_or_init(|| summary.properties()) {
            if self.test(key, Subject::Key(name))
                && value.is_none_or(|value| self.test(value, Subject::Value(found)))
            {
                return true;
            }
        }
        false
    }

    /// Tries one word, phrase or comparison on a property's value. One item of a list is enough.
    fn test_value(&self, query: &Query, value: &Value) -> bool {
        if !self.meter.affords(cost::STEP) {
            return false;
        }

        match (query, value) {
            (Query::Null, _) => value.is_null(),
            (_, Value::Null) => false,
            (_, Value::Array(items)) => items.iter().any(|item| self.test_value(query, item)),
            (Query::Text(pattern), Value::Number(number))
                if let Some(whole) = pattern.as_whole() =>
            {
                number
                    .as_f64()
                    .is_some_and(|number| whole.is_number(number))
            }
            _ => self.test_spelling(query, &spelled(value)),
        }
    }

    fn test_spelling(&self, query: &Query, value: &str) -> bool {
        if !self.meter.affords(cost::to_fold(value)) {
            return false;
        }

        match query {
            Query::Compare(wanted, bound) => {
                self.meter.affords(bound.len()) && compare(value, bound) == Some(*wanted)
            }
            Query::Quoted(pattern) => pattern.is_whole(value, self.meter),
            Query::Text(pattern) => self.finds(pattern, value),
            _ => false,
        }
    }

    fn holds(&self, pattern: &Pattern, subject: Subject<'_, '_>) -> bool {
        match (subject, pattern.needle()) {
            (Subject::File | Subject::Content, Some(needle)) if self.is_ruled_out(needle) => false,
            (Subject::File, _) => self.file_holds(pattern),
            (Subject::Content, _) => self.content_holds(pattern),
            (Subject::Text(stretch), _) => self.stretch_holds(pattern, stretch),
            (Subject::Tag(tag), Some(_)) if pattern.as_whole().is_some() => {
                self.finds(pattern, tag)
            }
            (Subject::Tag(tag), Some(needle)) => self.is_tag(tag, needle.text()),
            (Subject::Key(key), Some(_)) => pattern.is_whole(key, self.meter),
            (Subject::Tag(name) | Subject::Key(name), None) => self.finds(pattern, name),
            (Subject::Value(value), _) => self.finds(pattern, &spelled(value)),
        }
    }

    fn finds(&self, pattern: &Pattern, text: &str) -> bool {
        pattern.is_in(text, self.meter)
    }

    fn finds_folded(&self, needle: &Needle, folded: &str) -> bool {
        self.meter.affords(cost::to_scan(folded)) && needle.is_in(folded)
    }

    /// Whether the index says that neither the text nor the path has `needle`.
    fn is_ruled_out(&self, needle: &Needle) -> bool {
        let indexed = self.file.indexed(needle);
        indexed.is_some_and(|found| !found.is_present)
    }

    fn text_has(&self, needle: &Needle) -> bool {
        match self.file.indexed(needle) {
            Some(found) => found.is_in_text(),
            None => self.finds_folded(needle, self.file.folded()),
        }
    }

    fn is_tag(&self, tag: &str, wanted: &str) -> bool {
        let cost = cost::to_fold(tag) + cost::to_fold(wanted);
        self.meter.affords(cost) && tags::matches(&fold(tag), wanted)
    }

    fn file_holds(&self, pattern: &Pattern) -> bool {
        let Some(needle) = pattern.plain_needle() else {
            let path = self.file.source.path();
            let has_extension = pattern
                .needle()
                .is_some_and(|it| it.text().ends_with(".md"));
            let name = if has_extension {
                path
            } else {
                path::without_md(path)
            };
            return self.finds(pattern, name) || self.content_holds(pattern);
        };
        if self.text_has(needle) {
            return true;
        }

        // `plan.md` finds that note, but `md` does not find them all.
        let digest = self.file.digest();
        let in_path = needle.find(digest.path());
        in_path.is_some_and(|start| start < digest.name_path().len())
    }

    fn content_holds(&self, pattern: &Pattern) -> bool {
        if let Some(needle) = pattern.needle()
            && !self.text_has(needle)
        {
            return false;
        }

        pattern.plain_needle().is_some() || self.finds(pattern, self.file.prose())
    }

    fn stretch_holds(&self, pattern: &Pattern, stretch: &Stretch<'_>) -> bool {
        match pattern.plain_needle() {
            Some(needle) => self.finds_folded(needle, stretch.folded(self.meter)),
            None => self.finds(pattern, stretch.text),
        }
    }

    fn test_field(&self, field: Field, inner: &Query, subject: Subject<'_, '_>) -> bool {
        let path = self.file.source.path();

        match field {
            Field::Title => self.test_name(inner, path::stem(path)) || self.test_aliases(inner),
            Field::File => self.test_name(inner, path::name(path)),
            Field::Path => self.test_name(inner, path),
            Field::Content => self.test(inner, Subject::Content),
            Field::Tag => self.test_tags(inner, subject),
            Field::Passage(kind) => self.test_passages(kind, inner, subject),
        }
    }

    fn test_name(&self, query: &Query, name: &str) -> bool {
        self.test(query, Subject::Text(&Stretch::new(name)))
    }

    fn test_aliases(&self, query: &Query) -> bool {
        let aliases = &self.file.source.summary().aliases;
        aliases.iter().any(|alias| self.test_name(query, alias))
    }

    /// Within a passage, as in `line:(tag:a)`, only the tags of that passage count.
    fn test_tags(&self, query: &Query, subject: Subject<'_, '_>) -> bool {
        let satisfies = |tag: &str| self.test(query, Subject::Tag(tag));

        match subject {
            Subject::Text(passage) => passage.tags(self.meter).iter().any(|tag| satisfies(tag)),
            _ => self
                .file
                .source
                .summary()
                .tags
                .iter()
                .any(|tag| satisfies(tag)),
        }
    }

    fn test_passages(&self, kind: Passage, query: &Query, subject: Subject<'_, '_>) -> bool {
        if let Subject::Text(outer_passage) = subject {
            return self.test_passages_of(outer_passage, kind, query);
        }
        if !self.could_hold(query) {
            return false;
        }
        if matches!(kind, Passage::Task(_)) && !self.file.source.summary().has_tasks {
            return false;
        }

        let whole_text = self
            .whole_text
            .get_or_init(|| Stretch::new(self.file.prose()));
        self.test_passages_of(whole_text, kind, query)
    }

    fn test_passages_of(&self, text: &Stretch<'_>, kind: Passage, query: &Query) -> bool {
        let mut passages = text.passages(kind, self.meter).iter();
        passages.any(|passage| self.test(query, Subject::Text(passage)))
    }

    /// `false` if no part of the file can satisfy `query`, which saves reading it.
    fn could_hold(&self, query: &Query) -> bool {
        match query {
            Query::All(parts) => parts.iter().all(|part| self.could_hold(part)),
            Query::Any(parts) => parts.iter().any(|part| self.could_hold(part)),
            Query::Text(pattern) | Query::Quoted(pattern) => {
                pattern.needle().is_none_or(|needle| self.text_has(needle))
            }
            _ => true,
        }
    }
}

#[cold]
fn on_file(path: &str, cause: Error) -> Error {
    Error {
        message: format!("on {path}, {}", cause.message),
        ..cause
    }
}

/// Compares two numbers by size and two texts by spelling. One of each has no order.
fn compare(value: &str, bound: &str) -> Option<Ordering> {
    match (value.parse::<f64>(), bound.parse::<f64>()) {
        (Ok(number), Ok(bound)) => number.partial_cmp(&bound),
        (Err(_), Err(_)) => Some(value.cmp(bound)),
        _ => None,
    }
}
