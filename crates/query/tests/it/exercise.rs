//! Runs each parser, and what builds on it, on any text. The property tests and the fuzz targets
//! share this.

use query::bases::{follow_move, follow_tag, rename_property};
use query::dates::{self, Locale};
use query::template::Variables;
use serde_json::json;

use super::world::Memory;

const NOTE: &str = r#"---
tags: [a]
n: 2
day: 2026-01-31
up: "[[B]]"
l: [1, x]
---
# 題
- [ ] ＡＢ tea #b/c

[[B]]
"#;

pub fn expression(text: &str) {
    let memory = Memory::new(&[("A.md", NOTE), ("B.md", "")]);
    let base = json!({
        "formulas": { "f": text },
        "views": [{ "order": ["formula.f"], "sort": [{ "property": "formula.f" }] }],
    });

    _ = memory.query(&base.to_string(), "A.md");

    for yaml in [base.to_string(), format!("filters: {text}")] {
        _ = rename_property(&yaml, "n", "a b");
        follow_move(&yaml, "B", "C/D");
        follow_tag(&yaml, "a", "b");
    }
}

pub fn date_format(text: &str) {
    let date = "2026-12-31T23:59[UTC]".parse().unwrap();

    for locale in ["en", "en-gb", "ja", "fr"].map(Locale::new) {
        let variables = Variables {
            title: "T",
            date: &date,
            date_format: "YYYY",
            time_format: "HH",
            locale: &locale,
        };

        _ = dates::format(&date, text, &locale);
        _ = variables.fill(text);
    }
}
