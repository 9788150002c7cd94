use insta::assert_snapshot;
use notes::path::Kind;
use query::Budget;
use query::bases::View;
use search::{Case, Options, Pattern, Syntax};
use serde::Serialize;
use serde_json::json;
use vault::Folder;
use vault::fixture::{Fixture, assert_refused, hiding};

use crate::links::Direction;
use crate::{bases, checks, lines, links, listing, metadata, outline, ranked, tags, tasks};

/// Every kind of trace that the hidden note could leave is in it.
fn vault() -> Fixture {
    let files = [
        (
            "Plan.md",
            "---\nrating: 3\nby: \"[[Tea]]\"\n---\n# Plan\n- [ ] call 📅 2031-02-03 #work\n- [x] sand\n[[Tea#Gone]] [[Secret]] kiwi\n",
        ),
        (
            "in/Tea.md",
            "---\ntags: [drink/hot]\n---\n# Tea\nkiwi tea\n- [ ] brew\n![[used.png]]\n",
        ),
        ("in/used.png", ""),
        ("in/spare.png", ""),
        (
            "Diary/Secret.md",
            "---\nrating: 5\n---\n- [ ] kiwi #okapi [[Plan]] [[Nowhere]] ![[spare.png]]\n",
        ),
    ];
    Fixture::limited(&files, hiding("Diary"))
}

fn everywhere() -> Folder {
    Folder::default()
}

fn shown<T: Serialize>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| format!("{}\n", json!(item)))
        .collect()
}

fn grep(text: &str, context: usize) -> lines::Grep {
    lines::Grep {
        pattern: Pattern::new(text, Syntax::Text, Case::Folded).unwrap(),
        context,
    }
}

#[test]
fn files_are_listed_by_folder_and_kind() {
    let vault = vault();
    let list = |folder, kinds| {
        let files =
            listing::files(&vault.reader(), &Folder::parse(folder).unwrap(), kinds).unwrap();
        files.into_iter().map(|file| file.path).collect::<Vec<_>>()
    };

    assert_eq!(list(None, listing::Kinds::Notes), ["Plan.md", "in/Tea.md"]);
    assert_eq!(
        list(Some("IN/"), listing::Kinds::All),
        ["in/Tea.md", "in/spare.png", "in/used.png"]
    );
}

#[test]
fn search_relaxes_only_when_no_note_has_every_word() {
    let vault = vault();
    let reader = vault.reader();
    let find = |query| {
        let found = ranked::find(&reader, query, Options::default(), &everywhere()).unwrap();
        (
            found
                .ranked
                .iter()
                .map(|ranked| ranked.entry.path.to_string())
                .collect::<Vec<_>>(),
            found.is_relaxed,
        )
    };

    assert_eq!(find("kiwi brew"), (vec!["in/Tea.md".to_owned()], false));
    assert_eq!(find("okapi brew"), (vec!["in/Tea.md".to_owned()], true));
    assert_eq!(find("okapi"), (vec![], false));
}

#[test]
fn excluded_files_are_neither_searched_nor_counted() {
    let vault = vault();
    assert_eq!(tags::counts(&vault.reader()).unwrap().len(), 3);

    vault.put(".obsidian/app.json", r#"{"userIgnoreFilters":["IN/"]}"#);
    assert_eq!(
        tags::counts(&vault.reader()).unwrap(),
        [("#work".to_owned(), 1)]
    );
    assert_eq!(
        lines::find(&vault.reader(), &grep("kiwi", 0), &everywhere(), 0..9)
            .unwrap()
            .lines
            .total,
        1
    );
}

#[test]
fn lines_are_paged_across_files() {
    let vault = vault();
    let found = lines::find(&vault.reader(), &grep("tea", 1), &everywhere(), 1..3)
        .unwrap()
        .lines;

    assert_eq!(found.total, 4);
    assert_snapshot!(shown(found.items), @r##"
    {"path":"Plan.md","line":8,"text":"[[Tea#Gone]] [[Secret]] kiwi","before":["- [x] sand"],"after":[]}
    {"path":"in/Tea.md","line":4,"text":"# Tea","before":["---"],"after":["kiwi tea"]}
    "##);
}

#[test]
fn lines_of_text_files_are_found_and_those_in_other_encodings_are_named() {
    let vault = Fixture::new(&[
        ("B.base", "filters: kiwi"),
        ("d.csv", "\u{feff}a\r\nkiwi\r\n"),
        ("run.py", "kiwi()"),
        ("data.bin", "\0kiwi"),
        ("drawing.svg", "<kiwi/>"),
        (".git/config", "kiwi"),
        ("huge.log", &"kiwi\n".repeat(2 << 20)),
    ]);
    std::fs::write(vault.file("shift-jis.csv"), b"kiwi \x82\xa0").unwrap();
    std::fs::write(vault.file("utf-16.ini"), b"\xff\xfek\0i\0w\0i\0").unwrap();

    let found = lines::find(&vault.reader(), &grep("kiwi", 0), &everywhere(), 0..9).unwrap();
    assert_snapshot!(shown(found.lines.items) + &shown(found.skipped), @r#"
    {"path":"B.base","line":1,"text":"filters: kiwi"}
    {"path":"d.csv","line":2,"text":"kiwi"}
    {"path":"run.py","line":1,"text":"kiwi()"}
    {"path":"huge.log","reason":"it is over 8 MB; use read_note"}
    {"path":"shift-jis.csv","reason":"it is not UTF-8 text; save it as UTF-8 in an editor"}
    {"path":"utf-16.ini","reason":"it is not UTF-8 text; save it as UTF-8 in an editor"}
    "#);
}

#[test]
fn a_link_to_a_hidden_note_looks_unresolved() {
    let vault = vault();
    let reader = vault.reader();
    let plan = reader.find("Plan").unwrap();

    assert_snapshot!(shown(links::around(&reader, &plan, Direction::Out, 2).unwrap()), @r#"
    {"target":"Tea","path":"in/Tea.md","line":3}
    {"target":"Tea#Gone","path":"in/Tea.md","line":8}
    {"target":"Secret","line":8}
    {"target":"used.png","path":"in/used.png","line":7,"via":"in/Tea.md","depth":2}
    "#);
    assert!(
        links::around(&reader, &plan, Direction::In, 1)
            .unwrap()
            .is_empty()
    );
}

#[test]
fn checks_see_only_visible_links() {
    let vault = vault();
    let reader = vault.reader();

    assert_snapshot!(shown(checks::broken_links(&reader, &everywhere()).unwrap()), @r#"
    {"target":"Tea#Gone","path":"Plan.md","line":8,"missing":"heading"}
    {"target":"Secret","path":"Plan.md","line":8,"missing":"file"}
    "#);
    assert_eq!(
        json!(checks::unlinked(&reader, Kind::Note, &everywhere())),
        json!(["Plan.md"])
    );
    assert_eq!(
        json!(checks::unlinked(&reader, Kind::Attachment, &everywhere())),
        json!(["in/spare.png"])
    );
}

#[test]
fn tasks_are_filtered_by_status_tag_and_date() {
    let vault = vault();
    let texts = |filter: tasks::Filter<'_>| {
        let found = json!(tasks::list(&vault.reader(), &filter, &everywhere()).unwrap());
        let texts = found
            .as_array()
            .unwrap()
            .iter()
            .map(|task| &task["text"].as_str().unwrap()[..4]);
        texts.collect::<Vec<_>>().join(" ")
    };
    let any = tasks::Filter::default;

    assert_eq!(texts(any()), "call brew");
    assert_eq!(
        texts(tasks::Filter {
            status: tasks::Status::Done,
            ..any()
        }),
        "sand"
    );
    assert_eq!(
        texts(tasks::Filter {
            status: tasks::Status::All,
            tag: Some("work"),
            ..any()
        }),
        "call"
    );
    assert_eq!(
        texts(tasks::Filter {
            tag: Some("#drink"),
            ..any()
        }),
        "brew"
    );
    assert_eq!(
        texts(tasks::Filter {
            due_before: Some("2031-02-04"),
            ..any()
        }),
        "call"
    );
    assert_eq!(
        texts(tasks::Filter {
            due_after: Some("2031-02-03"),
            ..any()
        }),
        ""
    );
}

#[test]
fn a_value_matches_as_people_compare_it() {
    let vault = vault();
    let reader = vault.reader();
    let paths = |key, value| {
        let found = metadata::find(
            &reader,
            &metadata::Filter {
                key,
                value,
                ..metadata::Filter::default()
            },
            &everywhere(),
        )
        .unwrap();
        found
            .iter()
            .map(|found| found.entry.path.as_str())
            .collect::<Vec<_>>()
    };

    assert_eq!(paths(Some("RATING"), None), ["Plan.md"]);
    assert_eq!(paths(Some("rating"), Some("3.0")), ["Plan.md"]);
    assert_eq!(paths(None, Some("ｔｅａ")), ["Plan.md"]);
    assert_eq!(paths(Some("tags"), Some("#drink/hot")), ["in/Tea.md"]);
}

#[test]
fn an_outline_counts_lines_from_the_top_of_the_file() {
    let vault = vault();
    let reader = vault.reader();
    let headings = outline::headings(&reader, &reader.find("Tea").unwrap()).unwrap();

    assert_eq!(
        json!(headings),
        json!([{ "heading": "Tea", "level": 1, "line": 4 }])
    );
}

#[test]
fn a_base_sees_no_hidden_row_or_backlink() {
    let vault = vault();
    let view = View::parse(
        "filters: rating > 1\nviews:\n  - order: [file.backlinks]\n",
        None,
    )
    .unwrap();
    let rows = bases::rows(&vault.reader(), &view, None, 0..9).unwrap();

    assert_eq!(
        json!(rows.items),
        json!([{ "path": "Plan.md", "file.backlinks": [] }])
    );
}

#[test]
fn every_long_loop_stops_when_the_call_is_cancelled() {
    let vault = vault();
    let budget = Budget::unlimited();
    let reader = vault.vault.reader(&budget).unwrap();
    let view = View::parse("views:\n  - name: All\n", None).unwrap();
    budget.cancel();

    assert_refused(
        ranked::find(&reader, "kiwi", Options::default(), &everywhere()),
        "conflict",
    );
    assert_refused(
        lines::find(&reader, &grep("kiwi", 0), &everywhere(), 0..9),
        "conflict",
    );
    assert_refused(bases::rows(&reader, &view, None, 0..0), "conflict");
    assert_refused(
        tasks::list(&reader, &tasks::Filter::default(), &everywhere()),
        "conflict",
    );
    assert_refused(checks::broken_links(&reader, &everywhere()), "conflict");
    assert_refused(
        links::around(&reader, &reader.find("Plan").unwrap(), Direction::In, 1),
        "conflict",
    );
}

#[test]
fn a_broken_link_names_the_one_file_that_it_likely_meant() {
    let vault = Fixture::new(&[
        (
            "Garden.md",
            "[[Gardne#Top]] [[old/garden]] [[2026-01-02]] [[Cart]] [[Plant]]",
        ),
        ("2026-01-01.md", ""),
        ("Card.md", ""),
        ("Plane.md", ""),
        ("Plank.md", ""),
    ]);
    let reader = vault.reader();

    let links = checks::broken_links(&reader, &Folder::default()).unwrap();
    let names = checks::FileNames::new(&reader);
    let near = links
        .iter()
        .map(|link| json!(names.explain(link))["near"].take());
    assert_eq!(
        json!(near.collect::<Vec<_>>()),
        json!(["Garden.md", "Garden.md", null, null, null])
    );
}

#[test]
fn links_into_notes_are_checked_without_reading_them() {
    let links = "[[N#top#DEEP end]] [[N#Other#Deep end]] [[N#Deep end#Top]] [[N#^ID]] [[N#^i]] \
        [[N#[^1]]] [[D#^box]] [[D#^gone]]";
    let vault = Fixture::new(&[
        ("A.md", links),
        ("N.md", "# Top\r\n### Deep: end\r\ntext ^id\r\n# Other"),
        (
            "D.md",
            "---\nexcalidraw-plugin: parsed\n---\n# Excalidraw Data\n{\"id\":\"box\"}",
        ),
    ]);
    vault.catalogue();
    let reader = vault.reader();
    reader.snapshot();
    std::fs::remove_file(vault.file("N.md")).unwrap();

    let broken = checks::broken_links(&reader, &everywhere()).unwrap();
    let targets = broken.iter().map(|link| json!(link)["target"].take());
    assert_eq!(
        json!(Vec::from_iter(targets)),
        json!(["N#Other#Deep end", "N#Deep end#Top", "N#^i", "D#^gone"])
    );
}
