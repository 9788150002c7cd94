//! Notes that plugins own, and Markdown that reaches beyond its own section.

use notes::edit::section::Action::{self, Append, Delete, Prepend, Replace};
use notes::edit::{block, body, canvas, section, task};
use notes::links::{self, Missing, Move, Resolver};
use notes::parse::Note;
use notes::path::Kind;
use notes::summary::Summary;
use notes::text::Text;
use notes::{Code, tasks};
use serde_json::json;

const BOARD: &str = "---\nkanban-plugin: board\n---\n";
const SETTINGS: &str = "%% kanban:settings\n```\n{}\n```\n%%";
const SKETCH: &str = "---\nexcalidraw-plugin: parsed\n---\n";
const ELEMENTS: &str = "# Excalidraw Data\n## Text Elements\nPump ^a1\n\n";
const SCENE: &str = "## Drawing\n```json\n{\"id\":\"b2\"}\n```\n%%";

/// Checks an edit with each kind of line ending.
#[track_caller]
fn check(before: &str, after: &str, edit: impl Fn(&str) -> String) {
    for (bom, ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let saved = |text: &str| format!("{bom}{}", text.replace('\n', ending));
        let text = Text::new(saved(before));
        assert_eq!(text.raw_of(&edit(&text)), saved(after));
    }
}

/// Checks an edit of the section `A`, and that writing back what is read there changes nothing.
#[track_caller]
fn check_section(before: &str, action: Action, content: &str, after: &str) {
    check(before, after, |text| {
        let text = &section::ensure(text, "A").unwrap();
        let note = Note::parse(text);
        let index = section::find(text, &note, "A", None).unwrap();
        let edit = |action, content| section::edit_heading(text, &note, index, action, content);

        let read = &text[section::body(text, &note, index)];
        assert_eq!(&edit(Replace, read).unwrap(), text);
        edit(action, content).unwrap()
    });
}

#[test]
fn text_is_appended_above_what_is_not_the_notes_own() {
    for (before, content, after) in [
        ("a[^1]\n\n[^1]: n\n", "b\n", "a[^1]\nb\n\n[^1]: n\n"),
        (
            "- a\n\n---\n[m]: a.md\n",
            "- b",
            "- a\n- b\n\n---\n[m]: a.md\n",
        ),
        ("# A\n[m]: a.md\n", "b", "# A\nb\n\n[m]: a.md\n"),
        ("a\n\n[^1]: n\n", "[^2]: m\n", "a\n\n[^1]: n\n[^2]: m\n"),
        ("a\n\n---\n", "b", "a\n\n---\nb"),
        ("[10:00]: lunch\n", "b", "[10:00]: lunch\nb"),
        ("a\n# Excalidraw Data\n", "b", "a\n# Excalidraw Data\nb"),
    ] {
        check(before, after, |text| body::append(text, content));
    }
}

#[test]
fn a_drawing_stays_last_and_whole() {
    for data in [
        format!("%%\n{ELEMENTS}{SCENE}"),
        format!("#\n%%\n{ELEMENTS}{SCENE}"),
        format!("{ELEMENTS}%%\n{SCENE}"),
        format!("%%\n{SCENE}"),
    ] {
        let note = |own: &str| format!("{SKETCH}{own}{data}");

        check(&note(""), &note("b\n\n"), |text| body::append(text, "b"));
        check(&note(""), &note("b\n\n"), |text| body::prepend(text, "b"));
        check_section(&note("# A\na\n\n"), Replace, "b", &note("# A\nb\n\n"));
        check_section(&note("# A\na\n\n"), Delete, "", &note(""));
        check_section(&note("a\n\n"), Append, "b", &note("a\n\n## A\nb\n\n"));
    }
}

#[test]
fn a_lane_keeps_its_mark_the_archive_and_the_settings() {
    let board =
        |lanes: &str| format!("{BOARD}{lanes}***\n\n## アーカイブ\n\n- [x] z\n\n{SETTINGS}");
    let lane = |cards: &str| board(&format!("## A\n\n**完了**\n{cards}\n"));

    check_section(&lane("- a\n"), Prepend, "- b", &lane("- b\n- a\n"));
    check_section(&lane("- a\n"), Replace, "- b", &lane("- b\n"));
    check_section(&lane("- a\n"), Replace, "**完了**\n- b", &lane("- b\n"));
    check_section(&lane(""), Append, "- b", &lane("- b\n"));
    check_section(&lane("- a\n"), Delete, "", &board(""));
    check(&lane("- a\n"), &lane("- a\n- b\n"), |text| {
        body::append(text, "- b")
    });
}

#[test]
fn a_closing_rule_stays_last_and_single() {
    for (before, action, content, after) in [
        (
            "# A\n- a\n---\n# B\n",
            Append,
            "b",
            "# A\n- a\n\nb\n\n---\n# B\n",
        ),
        ("# A\na\n\n---\n# B\n", Replace, "b", "# A\nb\n\n---\n# B\n"),
        (
            "# A\na\n\n---\n# B\n",
            Replace,
            "b\n\n---",
            "# A\nb\n\n---\n# B\n",
        ),
        ("# A\na\n\n---\n# B\n", Delete, "", "# B\n"),
        ("# P\n\n## A\n\n---\n# B\n", Delete, "", "# P\n\n---\n# B\n"),
        ("# A\n---\n\n# B\n", Append, "b", "# A\n---\nb\n\n# B\n"),
    ] {
        check_section(before, action, content, after);
    }
}

#[test]
fn definitions_outlive_a_section_unless_they_are_given_again() {
    let middle = "x[^1]\n# A\n[^1]: n\n\n[^2]: m\n\na[^2]\n";

    for (before, action, content, after) in [
        (middle, Replace, "b", "x[^1]\n# A\nb\n\n[^1]: n\n"),
        (middle, Delete, "", "x[^1]\n\n[^1]: n\n\n"),
        (
            "x[^1]\n# A\na\n\n[^1]: n\n",
            Delete,
            "",
            "x[^1]\n\n[^1]: n\n",
        ),
        (
            "# A\na\n\n[^1]: n\n",
            Replace,
            "b\n\n[^1]: m",
            "# A\nb\n\n[^1]: m\n",
        ),
        ("# A\n[^1]: n\n", Replace, "[^1]: m", "# A\n[^1]: m\n"),
        (
            "# A\n[^1]: n\n",
            Append,
            "[^2]: m",
            "# A\n[^1]: n\n[^2]: m\n",
        ),
    ] {
        check_section(before, action, content, after);
    }
}

#[test]
fn a_definition_that_stays_keeps_all_that_it_uses() {
    let definitions = "[site]: https://a.example\n\n[^2]: see [site]\n\n[^1]: also[^2]\n";

    check_section(
        &format!("x[^1]\n\n# A\n{definitions}\na\n"),
        Delete,
        "",
        &format!("x[^1]\n\n{definitions}\n"),
    );
}

#[test]
fn a_repeated_heading_is_dropped_but_a_deeper_namesake_is_not() {
    check_section("## A\n- a\n", Append, "## A\n\n- b", "## A\n- a\n- b\n");
    check_section("## A\na\n", Replace, "# a\nb", "## A\nb\n");
    check_section("## A\na\n", Replace, "### A\nb", "## A\n### A\nb\n");
}

#[test]
fn a_row_joins_the_table_that_is_as_wide() {
    let note = |row: &str| format!("# A\n|a|b|\n|-|-|\n{row}^id\n\n|c|\n|-|\n\ntext\n");
    check_section(&note(""), Append, "|1|2|", &note("|1|2|\n"));
}

#[test]
fn a_rule_that_comes_first_opens_no_properties() {
    check("a\n\n---\n", "\n---\nb\na\n\n---\n", |text| {
        body::prepend(text, "---\nb")
    });
    check("a\n", "---\nk: 1\n---\na\n", |text| {
        body::prepend(text, "---\nk: 1\n---")
    });
    check("- a ^id\n---\nb\n\n---\n", "\n---\nb\n\n---\n", |text| {
        block::edit(text, &Note::parse(text), "id", Delete, "").unwrap()
    });
}

#[test]
fn overlapping_matches_are_ambiguous() {
    let replace = |text: &str, old| body::replace(text, old, "x\ny", body::Occurrences::One);

    assert_eq!(replace("あああ", "ああ").unwrap_err().code, Code::Ambiguous);
    check("a\nb\n", "ax\ny\n", |text| replace(text, "\nb").unwrap());
}

#[test]
fn a_padded_due_field_is_changed_in_place() {
    for (due, after) in [
        ("2031-03-04", "- [ ] a ( due:: 2031-03-04 )\n"),
        ("none", "- [ ] a\n"),
    ] {
        check("- [ ] a ( due:: 2031-02-03 )\n", after, |text| {
            let all = tasks::list(text, &Note::parse(text));
            let change = task::Change {
                due: Some(due),
                ..task::Change::default()
            };
            task::update(text, &all[0], change).unwrap()
        });
    }
}

#[test]
fn links_are_read_between_prices_and_through_escapes() {
    let text =
        "$5 [a](A.md) `[[No]]` US$9 [[US$1]]/[[US$2]]\n\n$x [[No]] y$ [b](R\\&D&#38;E&amp;.md#H)";
    let targets: Vec<String> = Note::parse(text)
        .links
        .iter()
        .map(links::Link::target)
        .collect();

    assert_eq!(targets, ["A.md", "US$1", "US$2", "R&D&E&.md#H"]);
}

#[test]
fn pictures_that_plugins_show_follow_a_move() {
    let note = |name: &str| {
        format!(
            "---\nbanner: {name}\ncover: \"![[{name}]]\"\nother: a.png\n---\n\
             ````ad-note\n```ad-tip\n![]({name})\n```\n`![[a.png]]`\n````\n```\n![[a.png]]\n```\n"
        )
    };
    let moved = Move {
        from: "a.png",
        to: "b.png",
        before: &Resolver::new(["a.png".into()]),
        after: &Resolver::new(["b.png".into()]),
        is_secret: &|_| false,
    };

    assert!(Note::parse(&note("a.png")).links.is_empty());
    check(&note("a.png"), &note("b.png"), |text| {
        links::relink(&moved, "N.md", Kind::Note, text)
            .unwrap()
            .text
    });
}

#[test]
fn a_link_into_a_drawing_is_broken_only_if_the_element_is_gone() {
    let text = format!("{SKETCH}%%\n{ELEMENTS}{SCENE}");
    let missing = |text: &str, subpath| links::missing_part(text, &Note::parse(text), subpath);

    assert_eq!(missing(&text, "^a1"), None);
    assert_eq!(missing(&text, "^group=b2"), None);
    assert_eq!(missing(&text, "^group=c3"), Some(Missing::Block));
    assert_eq!(
        missing(&text.replace("```json", "```compressed-json"), "^area=c3"),
        None
    );
}

#[test]
fn a_templated_target_is_told_from_a_name() {
    for target in [
        "<% tp.file.title %> log",
        "% url %",
        "{{date}}",
        "Log#${day}",
    ] {
        assert!(links::is_templated(target), "{target}");
    }
    assert!(!links::is_templated("100% {sure}"));
}

#[test]
fn bad_yaml_does_not_make_a_note_unreadable() {
    let summary = Summary::new("N.md", "---\nk: 'open\n---\n");
    assert!(summary.problem.is_none() && summary.yaml_error.is_some());

    assert!(Summary::new("C.canvas", "{\"nodes\":[").problem.is_some());
    assert!(Summary::new("C.canvas", "").problem.is_none());
}

#[test]
fn a_new_group_goes_behind_the_cards_but_not_a_larger_group() {
    let text = r#"{"nodes":[{"id":"a","type":"group","width":900,"height":900},{"id":"b"}]}"#;
    let fields = json!({"label": "G"}).as_object().unwrap().clone();
    let added = canvas::add(text, canvas::List::Nodes, "new", fields).unwrap();

    let parsed: serde_json::Value = added.parse().unwrap();
    assert_eq!(parsed["nodes"][1]["id"], "new");
}

#[test]
fn a_summary_keeps_the_queries_of_each_kind_of_file() {
    let sources = |path, text| {
        let queries = Summary::new(path, text).queries;
        Vec::from_iter(queries.into_iter().map(|query| String::from(query.source)))
    };
    let canvas = r#"{"nodes":[{"id":"1","type":"text","text":"```tasks\ndone\n```"}]}"#;

    let note = "> ```dataview\r> LIST\r> ```\r\r`= a` `b`\r\r    ```base\r";
    assert_eq!(sources("N.md", note), ["LIST\n", "a"]);
    assert_eq!(sources("C.canvas", canvas), ["done\n"]);
    assert_eq!(sources("B.base", "views: []"), ["views: []"]);
}
