//! Each edit, on notes as different editors save them.

use notes::edit::{block, body, canvas, property, property_type, section, tag, task};
use notes::parse::Note;
use notes::path::Kind;
use notes::{Result, tasks};
use serde_json::{Value, json};

/// Checks an edit on the note as it is given, and as Windows editors save it.
#[track_caller]
fn check(before: &str, after: &str, edit: impl Fn(&str) -> Result<String>) {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));

    assert_eq!(edit(before).unwrap(), after);
    assert_eq!(edit(&windows(before)).unwrap(), windows(after));
}

/// Edits the section under `heading`, which is added if it is missing.
fn edit_section(
    text: &str,
    heading: &str,
    action: section::Action,
    content: &str,
) -> Result<String> {
    let text = section::ensure(text, heading)?;
    let note = Note::parse(&text);
    let index = section::find(&text, &note, heading, None)?;

    section::edit_heading(&text, &note, index, action, content)
}

#[test]
fn appended_text_joins_a_list_and_is_not_swallowed() {
    for (before, content, after) in [
        ("- a\n", "- b", "- a\n- b"),
        ("x\n- a", "text", "x\n- a\n\ntext"),
        ("|a|\n|-|\n", "text\n", "|a|\n|-|\n\ntext\n"),
        ("|a|\n|-|\n", "|b|\n", "|a|\n|-|\n|b|\n"),
        ("title\n", "---\n", "title\n\n---\n"),
        ("a\n", "b", "a\nb"),
        ("a ^id\n", "b", "a ^id\n\nb"),
        (
            "a | b\n--|--\n1 | 2\n",
            "text",
            "a | b\n--|--\n1 | 2\n\ntext",
        ),
        (
            "a | b\n--|--\n1 | 2\n",
            "3 | 4",
            "a | b\n--|--\n1 | 2\n3 | 4",
        ),
        ("|a|\n|-|\n", "|b|\n|-|", "|a|\n|-|\n\n|b|\n|-|"),
        ("- a\n\n  more\n", "text", "- a\n\n  more\n\ntext"),
        ("- a\n", "\t- b", "- a\n\t- b"),
        ("> [!note]\n> a\n", "> b", "> [!note]\n> a\n> b"),
        ("> [!note]\n> a\n", "> [!tip]", "> [!note]\n> a\n\n> [!tip]"),
        ("[^1]: note\n", "text", "[^1]: note\n\ntext"),
        ("<div>\n</div>\n", "## H", "<div>\n</div>\n\n## H"),
        ("a\n", "H\n===", "a\n\nH\n==="),
    ] {
        check(before, after, |text| {
            Ok(format!("{text}{}", body::appendix(text, content)))
        });
    }
}

#[test]
fn each_action_edits_the_named_section() {
    use section::Action::*;

    let before = "# A\n\n- a\n\n## B\nb\n\n# C";
    for (heading, action, content, after) in [
        ("A", Append, "- z", "# A\n\n- a\n- z\n\n## B\nb\n\n# C"),
        ("a", Prepend, "- z\n", "# A\n\n- z\n- a\n\n## B\nb\n\n# C"),
        ("# A", Replace, "z", "# A\n\nz\n\n# C"),
        ("A#B", Delete, "", "# A\n\n- a\n\n# C"),
        ("C", Append, "z", "# A\n\n- a\n\n## B\nb\n\n# C\nz"),
        ("B", Rename, "## Z", "# A\n\n- a\n\n## Z\nb\n\n# C"),
        (
            "A#New",
            Append,
            "z",
            "# A\n\n- a\n\n## B\nb\n\n## New\nz\n\n# C",
        ),
    ] {
        check(before, after, |text| {
            edit_section(text, heading, action, content)
        });
    }
}

#[test]
fn an_edit_keeps_to_its_own_section() {
    use section::Action::*;

    for (before, heading, action, content, after) in [
        (
            "# A\nx\n# B\n",
            "A",
            Append,
            "<div>\n</div>",
            "# A\nx\n<div>\n</div>\n\n# B\n",
        ),
        ("p\n## A\nx\n\nB\n---\n", "A", Delete, "", "p\n\nB\n---\n"),
        ("# C\nkeep\n", "C#", Replace, "x", "# C\nkeep\n\n## C#\nx\n"),
        (
            "# Issue\n",
            "Issue #42",
            Append,
            "x",
            "# Issue\n\n## Issue #42\nx\n",
        ),
        (
            "# A\n$$\nx\n=\n# y\n$$\n# B\n",
            "A",
            Replace,
            "z",
            "# A\nz\n# B\n",
        ),
        (
            "# A\n> [!note]\n> # In\n# B\n",
            "A",
            Append,
            "z",
            "# A\n> [!note]\n> # In\n\nz\n# B\n",
        ),
        ("# A ^id\n", "A ^id", Rename, "B", "# B ^id\n"),
    ] {
        check(before, after, |text| {
            edit_section(text, heading, action, content)
        });
    }
}

#[test]
fn blocks_keep_their_id() {
    use section::Action::*;

    for (before, action, content, after) in [
        ("old ^id\n", Replace, "new", "new ^id\n"),
        ("old ^id\n", Append, "new", "old ^id\n\nnew\n"),
        (
            "- a ^id\n  - b\n- c\n",
            Append,
            "- n",
            "- a ^id\n  - b\n- n\n- c\n",
        ),
        ("- a\n\n^id\n", Append, "- n", "- a\n- n\n\n^id\n"),
        ("- a\n\n^id\n", Append, "text", "- a\n\n^id\n\ntext\n"),
        ("old ^id\n", Replace, "```\nx\n```", "```\nx\n```\n\n^id\n"),
        ("![[p.png]]^id\n", Replace, "new", "new ^id\n"),
        (
            "- a\n\t- b ^id\n",
            Append,
            "- x\n- y",
            "- a\n\t- b ^id\n\t- x\n\t- y\n",
        ),
        (
            "> - a ^id\n> - b\n",
            Append,
            "> - y",
            "> - a ^id\n> - y\n> - b\n",
        ),
    ] {
        check(before, after, |text| {
            block::edit(text, &Note::parse(text), "ID", action, content)
        });
    }
}

#[test]
fn an_item_with_others_nested_in_it_is_not_deleted() {
    let text = "- a ^id\n\t- b\n";
    let edited = block::edit(text, &Note::parse(text), "id", section::Action::Delete, "");
    assert!(edited.unwrap_err().message.contains("nested"));
}

#[test]
fn properties_change_only_their_own_bytes() {
    use property::Action::*;

    for (before, action, value, after) in [
        ("k:   1 # why", Set, json!(2), "k:   2 # why"),
        ("k: 'a'", Set, json!("it's"), "k: 'it''s'"),
        ("k:", Set, json!("007"), "k: \"007\""),
        ("k: |\n  a\n  b", Set, json!(["x"]), "k:\n  - x"),
        (
            "k:\n- a # one\n- b",
            Add,
            json!("c"),
            "k:\n- a # one\n- b\n- c",
        ),
        ("k:\n  - a\n  - 'b'", Remove, json!("a"), "k:\n  - 'b'"),
        ("k: [a,b]", Add, json!(["b", "c"]), "k: [a,b,c]"),
        ("k: a", Add, json!("b"), "k:\n  - a\n  - b"),
        (
            "k: 007 # bond",
            Add,
            json!("b"),
            "k:\n  - 007 # bond\n  - b",
        ),
        ("k: [007, 1.10]", Remove, json!("007"), "k: [1.10]"),
        ("K: [a]", Add, json!("b"), "K: [a, b]"),
        ("k: # why\n  - a", Remove, json!("a"), "k: [] # why"),
        ("k:\n  - a\n# note", Delete, json!(null), "# note"),
    ] {
        let note = |yaml: &str| format!("---\nid: 007\n{yaml}\nday: 2031-02-03\n---\nbody");
        check(&note(before), &note(after), |text| {
            property::edit(text, "k", action, &value)
        });
    }
}

#[test]
fn a_property_that_others_depend_on_is_refused() {
    let text = "---\na: &x 1\nb: *x\n---\n";
    let edited = property::edit(text, "a", property::Action::Set, &json!(2));
    assert!(edited.unwrap_err().message.contains("other YAML"));
}

#[test]
fn a_string_is_fitted_without_losing_digits() {
    let digits = json!("1234567890123456789012");
    let fitted = property_type::typed("k", digits.clone(), None, Some(&json!(1)));
    assert_eq!(fitted.unwrap(), digits);
}

#[test]
fn a_string_that_spells_a_list_is_one_but_a_link_is_not() {
    let typed = |text: &str| property_type::typed("k", text.into(), None, None).unwrap();

    assert_eq!(typed(r#"["[[A]]"]"#), json!(["[[A]]"]));
    assert_eq!(typed("[[2024]]"), json!("[[2024]]"));
}

#[test]
fn tasks_keep_their_style_of_date() {
    for (before, due, after) in [
        (
            "- [ ] a 📅 2026-01-01 #t\n",
            "2026-02-02",
            "- [x] a 📅 2026-02-02 #t\n",
        ),
        ("- [/] a [due:: 2026-01-01] b\n", "none", "- [x] a b\n"),
        (
            "- [ ] a [Due:: 2026-01-01T10:00] (b)\n",
            "none",
            "- [x] a (b)\n",
        ),
        (
            "- [ ] `📅 2026-01-01` [[📅 2026-01-01]]\n",
            "2026-02-02",
            "- [x] `📅 2026-01-01` [[📅 2026-01-01]] 📅 2026-02-02\n",
        ),
        (
            "- [ ] 📅 soon 📅\u{3000}2026-01-01\n",
            "2026-02-02",
            "- [x] 📅 soon 📅\u{3000}2026-02-02\n",
        ),
        ("- [ ] a [due:: [[2026-01-01]]]\n", "none", "- [x] a\n"),
        (
            "- [ ] [[A]]^id\n",
            "2026-02-02",
            "- [x] [[A]] 📅 2026-02-02 ^id\n",
        ),
        (
            "- [ ] a\t^id\n",
            "2026-02-02",
            "- [x] a 📅 2026-02-02\t^id\n",
        ),
        ("- [ ] ^id\n", "2026-02-02", "- [x] 📅 2026-02-02 ^id\n"),
        (
            "1. [ ] a ^id\n",
            "2026-02-02",
            "1. [x] a 📅 2026-02-02 ^id\n",
        ),
    ] {
        check(before, after, |text| {
            let tasks = tasks::list(text, &Note::parse(text));
            let change = task::Change {
                status: Some("done"),
                due: Some(due),
                ..task::Change::default()
            };
            task::update(text, &tasks[0], change)
        });
    }
}

#[test]
fn tags_are_renamed_outside_code() {
    let before = "---\ntags:\n  - \"#Job/a\"\n---\n#job #jobs `#job`\n";
    let after = "---\ntags:\n  - \"#仕事/a\"\n---\n#仕事 #jobs `#job`\n";
    check(before, after, |text| {
        Ok(tag::rename(Kind::Note, text, "job", "仕事"))
    });
}

#[test]
fn merged_tags_are_listed_once() {
    for (before, to, after) in [
        (
            "---\ntags: [job, Work, job/a]\n---\n#job",
            "work",
            "---\ntags: [Work, work/a]\n---\n#work",
        ),
        (
            "---\ntags:\n  - work\n  - '#job'\n---\n",
            "work",
            "---\ntags:\n  - work\n---\n",
        ),
        (
            "---\ntags: [job, job/a]\n---\n",
            "job/a",
            "---\ntags: [job/a, job/a/a]\n---\n",
        ),
        (
            "---\ntags:\n- work\n- job # why\n---\n",
            "work",
            "---\ntags:\n- work\n- work # why\n---\n",
        ),
        (
            "---\ntags: |\n  job\nn: 1\n---\n",
            "work",
            "---\ntags: |\n  work\nn: 1\n---\n",
        ),
        ("---\ntags: job\n---\n", "Job", "---\ntags: Job\n---\n"),
    ] {
        check(before, after, |text| {
            Ok(tag::rename(Kind::Note, text, "job", to))
        });
    }
}

const CARD: &str = r##"{"id":"1","file":"A.md","subpath":"#H"}"##;

fn canvas_of(node: &str) -> String {
    format!(r#"{{"nodes":[{node}]}}"#)
}

/// Updates `node`, whose id is 1, on a canvas of its own.
fn update_node(node: &str, fields: &Value) -> Result<String> {
    let fields = fields.as_object().unwrap();
    canvas::update(&canvas_of(node), canvas::List::Nodes, "1", fields)
}

/// Adds a node to a canvas that has one already.
fn add_node(fields: &Value) -> Result<String> {
    let text = canvas_of(r#"{"id":"1","x":0,"y":0,"width":400,"height":300}"#);
    let fields = fields.as_object().unwrap().clone();
    canvas::add(&text, canvas::List::Nodes, "2", fields)
}

#[test]
fn a_card_that_shows_another_file_forgets_its_heading() {
    for (before, fields, after) in [
        (CARD, json!({"file": "A.md"}), CARD),
        (
            CARD,
            json!({"file": "B.md", "x": 1}),
            r#"{"id":"1","file":"B.md","x":1}"#,
        ),
        (
            r##"{ "subpath" : "#H", "id":"1","file":"A.md"}"##,
            json!({"file": "B.md"}),
            r#"{ "id":"1","file":"B.md"}"#,
        ),
    ] {
        assert_eq!(update_node(before, &fields).unwrap(), canvas_of(after));
    }
}

#[test]
fn content_that_a_card_would_not_show_is_refused() {
    let refusal = update_node(CARD, &json!({"text": "unseen"})).unwrap_err();
    assert!(refusal.message.contains("add a new"));
}

#[test]
fn a_card_with_only_x_is_placed_below_the_others() {
    let added = add_node(&json!({"text": "t", "x": 0})).unwrap();
    assert!(added.contains(r#""x":0,"y":340"#));
}

#[test]
fn a_colour_with_a_sign_is_refused() {
    let refusal = add_node(&json!({"text": "t", "color": "#+12345"})).unwrap_err();
    assert!(refusal.message.contains("not a colour"));
}

#[test]
fn new_cards_wrap_into_rows() {
    use notes::edit::canvas::{List, add};

    let mut text = String::new();
    for id in 0..6 {
        let fields = notes::Properties::from_iter([("text".to_owned(), "card".into())]);
        text = add(&text, List::Nodes, &id.to_string(), fields).unwrap();
    }

    let canvas: serde_json::Value = serde_json::from_str(&text).unwrap();
    let nodes = canvas["nodes"].as_array().unwrap().iter();
    let places: Vec<String> = nodes
        .map(|node| format!("{},{}", node["x"], node["y"]))
        .collect();
    assert_eq!(
        places,
        ["0,0", "440,0", "880,0", "1320,0", "0,280", "440,280"]
    );
}
