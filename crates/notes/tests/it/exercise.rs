//! Runs each parser, and what builds on it, on any text. The property tests and the fuzz targets
//! share this. An edit may be refused, but nothing may panic.

use notes::board::Board;
use notes::edit::{block, body, canvas, conform, property, prose, section, tag, task};
use notes::harm::Edited;
use notes::links::{Move, Resolver, Retitled, Retitles, relink};
use notes::parse::Note;
use notes::path::Kind;
use notes::queries::{self, Syntax};
use notes::summary::Summary;
use notes::tasks;
use notes::text::Text;
use serde_json::json;

/// How many headings, blocks, properties and tasks are edited in one text.
const MAX_TARGETS: usize = 4;

const SECTION_ACTIONS: [section::Action; 5] = {
    use section::Action::*;
    [Append, Prepend, Replace, Delete, Rename]
};
const PROPERTY_ACTIONS: [property::Action; 4] = {
    use property::Action::*;
    [Set, Delete, Add, Remove]
};

pub fn note(raw: &str) {
    Summary::new("A.md", raw);

    let text = &*Text::new(raw.to_owned());
    let note = Note::parse(text);

    for index in 0..note.headings.len().min(MAX_TARGETS) {
        edit_section(text, &note, index);
    }
    edit_blocks(text, &note);
    edit_properties(text, &note);
    edit_tasks(text, &note);
    follow_a_move(text);
    edit_whole_file(text);
    judge_edits(text);
}

fn edit_section(text: &str, note: &Note, index: usize) {
    let edit = |action, content: &str| section::edit_heading(text, note, index, action, content);
    for action in SECTION_ACTIONS {
        _ = edit(action, "x");
    }

    let own_body = &text[section::body(text, note, index)];
    assert_eq!(edit(section::Action::Replace, own_body).unwrap(), text);

    if let Ok(renamed) = edit(section::Action::Rename, "x")
        && let Some(change) = Retitled::in_place(text, &renamed)
    {
        let retitles = Retitles {
            files: &Resolver::new(["A.md".into()]),
            notes: [("A.md", change)].into(),
        };
        _ = relink(&retitles, "A.md", Kind::Note, text);
    }
}

fn edit_blocks(text: &str, note: &Note) {
    for found in note.blocks.iter().take(MAX_TARGETS) {
        for action in SECTION_ACTIONS {
            _ = block::edit(text, note, &text[found.id.clone()], action, "x");
        }
    }
}

fn edit_properties(text: &str, note: &Note) {
    let entries = note.frontmatter.entries().iter().take(MAX_TARGETS);
    let keys = entries.map(|entry| entry.key.as_str());

    for key in keys.chain(["new"]) {
        for action in PROPERTY_ACTIONS {
            _ = property::edit(text, key, action, &json!("a"));
        }
    }
}

fn edit_tasks(text: &str, note: &Note) {
    let dates = Board::of(text, note).map(|board| board.dates(text, &json!({})));
    for found in tasks::list(text, note).iter().take(MAX_TARGETS) {
        for due in ["none", "2026-01-01"] {
            let change = task::Change {
                status: Some("done"),
                due: Some(due),
                start: Some(due),
                scheduled: Some(due),
                priority: Some(if due == "none" { due } else { "low" }),
                board_dates: dates.as_ref(),
            };
            _ = task::update(text, found, change);
        }
    }
}

fn follow_a_move(text: &str) {
    let moved = Move {
        from: "a.md",
        to: "b c.md",
        before: &Resolver::new(["a.md".into()]),
        after: &Resolver::new(["b c.md".into()]),
        is_secret: &|_| false,
    };
    for source in ["A.md", "C.canvas", "D.base"] {
        let kind = Kind::of(source);
        _ = relink(&moved, source, kind, text);
        _ = tag::rename(kind, text, "a", "b");

        let unchanged = queries::rewrite(kind, text, &Syntax::default(), |_, it| Some(it.into()));
        assert_eq!(unchanged, text);
        queries::rewrite(kind, text, &Syntax::default(), |_, it| {
            Some(format!("{it}\nx"))
        });
    }
}

fn edit_whole_file(text: &str) {
    _ = section::ensure(text, "a#new");
    _ = body::prepend(text, "x");
    _ = body::append(text, "x");
    _ = body::replace(text, "a\n", "b", body::Occurrences::All);
    _ = prose::replace("b.md", text, "a", "[[b|é]]");
    _ = prose::replace("b.md", text, "é", "");
    _ = canvas::remove(text, canvas::List::Nodes, "1");
}

/// Takes each half of the text for an edit of the other, and of the whole.
fn judge_edits(text: &str) {
    let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
    for (old, new) in [
        (first, second),
        (first, text),
        (second, text),
        (text, first),
    ] {
        _ = Edited::new("A.md", Some(old), &conform(old, new)).check();
        _ = Retitled::displaced(old, new);
    }
    assert!(Edited::new("A.md", Some(text), text).check().is_ok());
}
