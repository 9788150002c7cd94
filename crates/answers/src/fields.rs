//! A note's inline fields, with values that compare as those of properties do.

use notes::fields::Fields;
use notes::links::Link;
use notes::parse::Note;
use notes::path::Kind;
use notes::tags;
use serde_json::Value;
use vault::Entry;

/// The key and value of each `key:: value` in a note, those of tasks too, in the order of the text.
pub(crate) fn inline_fields(entry: &Entry) -> Vec<(String, Value)> {
    if entry.kind != Kind::Note || !entry.facts().has_inline_fields() {
        return Vec::new();
    }
    let text = entry.text().unwrap_or_default();

    let mut pairs = Vec::new();
    for field in Fields::read(&text, &Note::parse(&text)).fields {
        pairs.push((text[field.key].to_owned(), value_of(&text[field.value])));
    }
    pairs
}

/// As in Dataview, commas make a list only of items that are not bare words.
fn value_of(written: &str) -> Value {
    if written.is_empty() {
        return Value::Null;
    }
    if let Some(value) = item_of(written) {
        return value;
    }

    let items: Option<Vec<Value>> = between_commas(written).into_iter().map(item_of).collect();
    items.map_or_else(|| written.into(), Value::Array)
}

/// A link, a tag, a quoted text, a number or a boolean.
fn item_of(written: &str) -> Option<Value> {
    let is_tag = written.strip_prefix('#').is_some_and(tags::is_valid);
    if is_tag || Link::parse_whole(written).is_some() {
        return Some(written.into());
    }

    let value: Value = written.parse().ok()?;
    (value.is_string() || value.is_number() || value.is_boolean()).then_some(value)
}

/// A comma inside a link or between quotes is no separator.
fn between_commas(written: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let parts_items = |c: char| {
        match c {
            '"' => is_quoted = !is_quoted,
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0 && !is_quoted
    };

    written.split(parts_items).map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use vault::Folder;
    use vault::fixture::{Fixture, hiding};

    use crate::metadata::{Filter, find};
    use crate::properties::value_counts;

    fn vault() -> Fixture {
        let files = [
            ("A.md", "---\nmood: calm\n---\n"),
            (
                "B.md",
                "Reading Time:: 8\r\nwith:: [[Ann, Jr]], [[Bo]]\r\nmood:: calm\r\n",
            ),
            (
                "C.md",
                "- [ ] ask (mood:: grim)\n\nIt was [mood:: red, green].\n",
            ),
            ("Diary/D.md", "mood:: calm\n"),
        ];
        Fixture::limited(&files, hiding("Diary"))
    }

    fn filter<'a>(key: &'a str, value: Option<&'a str>) -> Filter<'a> {
        Filter {
            key: Some(key),
            value,
            inline: true,
            ..Filter::default()
        }
    }

    fn paths(filter: &Filter<'_>) -> Vec<String> {
        let vault = vault();
        let reader = vault.reader();
        let found = find(&reader, filter, &Folder::default()).unwrap();

        found.iter().map(|it| it.entry.path.to_string()).collect()
    }

    #[test]
    fn inline_fields_are_found_beside_properties_only_on_request() {
        let mut calm = filter("mood", Some("Calm"));
        assert_eq!(paths(&calm), ["A.md", "B.md"]);

        calm.inline = false;
        assert_eq!(paths(&calm), ["A.md"]);
    }

    #[test]
    fn keys_and_values_are_read_as_dataview_reads_them() {
        assert_eq!(paths(&filter("reading-time", Some("8.0"))), ["B.md"]);
        assert_eq!(paths(&filter("with", Some("Ann, Jr"))), ["B.md"]);
        assert_eq!(paths(&filter("mood", Some("grim"))), ["C.md"]);
        assert!(paths(&filter("mood", Some("red"))).is_empty());
    }

    #[test]
    fn inline_values_are_counted() {
        let vault = vault();
        let counts = value_counts(
            &vault.reader(),
            "mood",
            &filter("mood", None),
            &Folder::default(),
        );

        assert_eq!(
            json!(counts.unwrap()),
            json!([
                { "value": "calm", "count": 2 },
                { "value": "grim", "count": 1 },
                { "value": "red, green", "count": 1 },
            ])
        );
    }
}
