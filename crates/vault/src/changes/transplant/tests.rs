use insta::assert_snapshot;
use notes::Result;
use notes::edit::section;
use notes::parse::Note;
use notes::transplant::Part;

use crate::changes::{Force, Links, Rename, find_note, merge, move_part};
use crate::fixture::{Fixture, assert_refused, hiding, protecting, refusal};
use crate::{Draft, Outcome};

const BOARD: &str = "---\nkanban-plugin: board\n---\n\n## Do\n\n- [ ] oil\n\n## Done\n\n**Complete**\n\
    - [x] sand\n\n%% kanban:settings\n```\n{}\n```\n%%";
const DRAWING: &str =
    "---\nexcalidraw-plugin: parsed\n---\n# Excalidraw Data\n\n## Text Elements\nPump ^aB3dE6gH\n";

pub(super) fn plan_merge(draft: &mut Draft<'_>, from: &str, to: &str, force: Force) -> Result<()> {
    let request = Rename {
        from,
        to,
        links: Links::Update,
        force,
    };
    merge(draft, &request)
}

fn merged(vault: &Fixture, from: &str, to: &str) -> Result<Outcome> {
    vault.write(|draft| plan_merge(draft, from, to, Force::Off))
}

/// `from` is `Note#Heading` or `Note#^id`.
fn moved(vault: &Fixture, from: &str, to: &str) -> Result<Outcome> {
    let (name, part) = from.split_once('#').unwrap();
    vault.write(|draft| {
        let note = find_note(draft, name)?;
        let text = draft.text(&note)?;
        let part = match part.strip_prefix('^') {
            Some(id) => Part::Block(id),
            None => Part::Section(section::find(&text, &Note::parse(&text), part, None)?),
        };
        move_part(draft, &note, part, to, Force::Off)
    })
}

fn moved_task(vault: &Fixture, name: &str, line: usize, to: &str) -> Result<Outcome> {
    vault.write(|draft| {
        let note = find_note(draft, name)?;
        move_part(draft, &note, Part::Task(line), to, Force::Off)
    })
}

#[test]
fn a_merge_names_the_inline_fields_that_it_doubles() {
    let in_both = "- [ ] go [due:: soon]\n\n```rust\nstd::mem\n```\n";
    let vault = Fixture::new(&[
        ("A.md", &format!("Read On:: May\nmood:: glad\n\n{in_both}")),
        ("B.md", &format!("[read-on:: June]\n\n{in_both}")),
    ]);
    let outcome = merged(&vault, "A", "B").unwrap();

    assert_eq!(
        outcome.remarks,
        ["both notes had these inline fields, so Dataview now reads each as a list: Read On"]
    );
}

#[test]
fn a_merge_renames_what_the_target_has_already() {
    let vault = Fixture::new(&[
        (
            "A.md",
            "# Log\na[^1] [site] [same][] ^x\n## Day\n\n[^1]: of a\n\n[site]: https://a.example\n[same]: https://e.example\n",
        ),
        (
            "B.md",
            "# Log\nb[^1] [site] [same] ^X\n## Day\n\n[^1]: of b\n\n[site]: https://b.example\n[same]: https://e.example\n",
        ),
        (
            "In.md",
            "[[A#Log]] [[A#Day|d]] ![[A#^x]] [[B#Day]] [f](A.md#[^1]) [[A#Nowhere]]\n",
        ),
    ]);
    let outcome = merged(&vault, "A", "B").unwrap();

    assert_snapshot!(vault.changes(), @r##"
    A.md is gone
    B.md: "# Log\nb[^1] [site] [same] ^X\n## Day\n\n# Log 2\na[^1-2] [site][site-2] [same][] ^x-2\n## Day\n\n[^1]: of b\n\n[site]: https://b.example\n[same]: https://e.example\n\n[^1-2]: of a\n\n[site-2]: https://a.example\n"
    In.md: "[[B#Log 2]] [[B#Log 2#Day|d]] ![[B#^x-2]] [[B#Day]] [f](B.md#[^1-2]) [[B#Nowhere]]\n"
    "##);
    assert_snapshot!(outcome.remarks.join("\n"), @r"renamed, since the target has them already: [^1] -> [^1-2], [site] -> [site-2], ^x -> ^x-2, #Log -> #Log 2");
}

#[test]
fn a_merge_loses_no_property_and_no_comment() {
    let vault = Fixture::new(&[
        (
            "a/A.md",
            "---\n# mine\nTags: [x, y] # two\nby: me\nid: 007\nup: \"[[./Up]]\"\ndue: 2031-01-02\n---\na",
        ),
        ("a/Up.md", ""),
        (
            "B.md",
            "\u{feff}---\r\ntags: y\r\nby: you\r\ndue:\r\n---\r\nb",
        ),
    ]);
    let outcome = merged(&vault, "a/A", "B.md").unwrap();

    assert_snapshot!(vault.changes(), @r#"
    a/A.md is gone
    B.md: "\u{feff}---\r\ntags:\r\n  - y\r\n  - x\r\nby: you\r\ndue: 2031-01-02\r\n# mine\r\n# two\r\nby-2: me\r\nid: 007\r\nup: \"[[./a/Up]]\"\r\n---\r\nb\r\n\r\na\r\n"
    "#);
    assert_snapshot!(outcome.remarks.join("\n"), @r"the target keeps its own value of these properties, and the other has a new key: by -> by-2");
}

#[test]
fn links_follow_a_section_in_the_style_they_were_written() {
    let vault = Fixture::new(&[
        (
            "a/A.md",
            "# Keep\nk[^both]\n\n# Soil\n![](./p.png) [up](#Keep) [ref][r] [^both] [^own]\n\n[^both]: shared\n[^own]: see [[#Keep]]\n\n[r]: ./p.png\n",
        ),
        ("a/p.png", ""),
        (
            "In.md",
            "---\nsee: '[[A#Soil]]'\n---\n[s](a/A.md#Soil) [[A]]\n",
        ),
        (
            "C.canvas",
            r##"{"nodes":[{"id":"1","type":"file","file":"a/A.md","subpath":"#Soil"}]}"##,
        ),
    ]);
    moved(&vault, "A#Soil", "b/New earth").unwrap();

    assert_snapshot!(vault.changes(), @r##"
    C.canvas: "{\"nodes\":[{\"id\":\"1\",\"type\":\"file\",\"file\":\"b/New earth.md\",\"subpath\":\"#Soil\"}]}"
    In.md: "---\nsee: '[[New earth#Soil]]'\n---\n[s](b/New%20earth.md#Soil) [[A]]\n"
    a/A.md: "# Keep\nk[^both]\n\n[^both]: shared\n"
    b/: ""
    b/New earth.md: "# Soil\n![](../a/p.png) [up](A.md#Keep) [ref][r] [^both] [^own]\n\n[^both]: shared\n\n[^own]: see [[A#Keep]]\n\n[r]: ../a/p.png\n"
    "##);
}

#[test]
fn a_new_note_captures_no_link() {
    let vault = Fixture::new(&[
        ("A.md", "p ^b\n\nq\n"),
        ("far/N.md", ""),
        ("in/In.md", "[[N]]"),
    ]);
    moved(&vault, "A#^b", "in/N.md").unwrap();

    assert_snapshot!(vault.changes(), @r#"
    A.md: "q\n"
    in/In.md: "[[far/N]]"
    in/N.md: "p ^b\n"
    "#);
}

#[test]
fn a_section_becomes_the_last_subsection_and_takes_its_rule_along() {
    let vault = Fixture::new(&[
        ("A.md", "One\n===\na\n## Two\nb\n\n---\n\n# Stay\n"),
        ("B.md", "## Top\n### Sub\ns\n\n## Two\n"),
    ]);
    moved(&vault, "A#One", "[[B#Top]]").unwrap();

    assert_snapshot!(vault.changes(), @r###"
    A.md: "# Stay\n"
    B.md: "## Top\n### Sub\ns\n\n### One\na\n#### Two 2\nb\n\n---\n\n## Two\n"
    "###);
    assert_refused(moved(&vault, "B#Top", "#Sub"), "invalid: a section cannot");
}

#[test]
fn a_subtask_is_freed_of_its_list_and_its_quote() {
    let vault = Fixture::new(&[
        (
            "A.md",
            "> - top\n> \t- [ ] sub\n> \t\t- deep\n>\n> \t  more\n> \t- next\n",
        ),
        ("C# notes.md", "text\r\n"),
    ]);
    let outcome = moved_task(&vault, "A", 2, "C# notes#Do").unwrap();

    assert_snapshot!(vault.changes(), @r#"
    A.md: "> - top\n> \t- next\n"
    C# notes.md: "text\r\n\r\n## Do\r\n- [ ] sub\r\n\t- deep\r\n\r\n  more\r\n"
    "#);
    assert_snapshot!(outcome.remarks.join("\n"), @r#"C# notes.md had no heading "Do", so it was added"#);
}

#[test]
fn a_task_moves_within_its_note_and_leaves_the_footnotes() {
    let vault = Fixture::new(&[(
        "A.md",
        "# Now\r2. [ ] a[^1] ^t\r# Later\rsoon\r\r[^1]: x\r[^2]: y\r",
    )]);
    moved_task(&vault, "A", 2, "A#Later").unwrap();

    assert_snapshot!(vault.changes(), @r##"A.md: "# Now\r# Later\rsoon\r\r2. [ ] a[^1] ^t\r\r[^1]: x\r[^2]: y\r""##);
}

#[test]
fn boards_and_drawings_keep_their_data() {
    let vault = Fixture::new(&[
        ("K.md", BOARD),
        ("D.md", DRAWING),
        ("N.md", "# H\n- [ ] new\n"),
        ("P.md", "# H\nprose\n"),
    ]);
    for from in ["K", "D"] {
        assert_refused(merged(&vault, from, "N"), "invalid: a board");
    }
    assert_refused(merged(&vault, "P", "K"), "invalid: K.md is a board");
    assert_refused(moved(&vault, "P#H", "K"), "invalid: K.md is a board");
    assert_refused(
        moved(&vault, "D#^aB3dE6gH", "N"),
        "invalid: this part is data",
    );
    assert_refused(moved(&vault, "D#Text Elements", "N"), "invalid");
    assert_refused(
        moved(&vault, "N#H", "D#Text Elements"),
        "invalid: that place in D.md is the drawing's data",
    );

    moved_task(&vault, "N", 2, "K#Do").unwrap();
    moved(&vault, "K#Done", "N").unwrap();
    assert_snapshot!(vault.changes(), @r##"
    K.md: "---\nkanban-plugin: board\n---\n\n## Do\n\n- [ ] oil\n- [ ] new\n\n%% kanban:settings\n```\n{}\n```\n%%"
    N.md: "# H\n\n## Done\n\n**Complete**\n- [x] sand\n"
    "##);
}

#[test]
fn text_is_not_moved_into_an_open_code_block() {
    let vault = Fixture::new(&[
        ("A.md", "text\n"),
        ("B.md", "```\ncode\n"),
        ("C.md", "c[^1]\n\n[^1]: x\n"),
    ]);
    assert_refused(
        merged(&vault, "A", "B"),
        "invalid: the code block or comment on line 1",
    );
    assert_refused(merged(&vault, "B", "C"), "invalid: the text would be read");
    assert_refused(merged(&vault, "A", "A"), "invalid: a note cannot");
    assert_refused(merged(&vault, "A", "Missing"), "not_found");
}

#[test]
fn links_that_are_off_limits_take_force() {
    let files = [("A.md", "# H\n"), ("B.md", ""), ("Diary/D.md", "[[A#H]]")];
    for (limits, is_named) in [(hiding("Diary"), false), (protecting("Diary"), true)] {
        let vault = Fixture::limited(&files, limits);
        let refused = refusal(moved(&vault, "A#H", "B"));
        assert!(refused.starts_with("forbidden") && refused.contains("Diary") == is_named);
        assert_refused(moved(&vault, "A#H", "Diary/New"), "forbidden");

        vault
            .write(|draft| plan_merge(draft, "A", "B", Force::On))
            .unwrap();
        assert_eq!(vault.changes(), "A.md is gone\nB.md: \"# H\\n\"\n");
    }
}

#[test]
fn force_passes_over_a_link_that_is_off_limits_and_cannot_hold_the_new_name() {
    let files = [("A.md", "a\n"), ("B]]1.md", ""), ("Diary/D.md", "[[A]]")];
    for limits in [hiding("Diary"), protecting("Diary")] {
        let vault = Fixture::limited(&files, limits);
        assert!(merged(&vault, "A", "B]]1").is_err());

        vault
            .write(|draft| plan_merge(draft, "A", "B]]1", Force::On))
            .unwrap();
        assert_eq!(vault.changes(), "A.md is gone\nB]]1.md: \"a\\n\"\n");
    }
}

#[test]
fn a_hidden_path_is_never_spelled_out() {
    let files = [
        ("a/A.md", "[[S]]\n"),
        ("a/Diary/S.md", ""),
        ("b/S.md", ""),
        ("b/B.md", ""),
    ];
    let vault = Fixture::limited(&files, hiding("a/Diary"));
    assert_refused(merged(&vault, "a/A", "b/B"), "forbidden");

    vault
        .write(|draft| plan_merge(draft, "a/A", "b/B", Force::On))
        .unwrap();
    assert_eq!(vault.text("b/B.md"), "[[S]]\n");
}

#[test]
fn a_query_that_links_to_a_moved_part_follows() {
    let vault = Fixture::new(&[
        ("A.md", "# H\n"),
        ("B.md", "`= [[A]].size`"),
        ("Q.md", "`= [[a#H]]`"),
    ]);

    assert_eq!(moved(&vault, "A#H", "B").unwrap().remarks, [""; 0]);
    assert_eq!(vault.text("Q.md"), "`= [[B#H]]`");
    assert_eq!(vault.text("B.md"), "`= [[A]].size`\n\n# H\n");
}

#[test]
fn the_owners_code_moves_along() {
    let vault = Fixture::new(&[
        ("A.md", "```dataviewjs\na()\nb()\n```\n"),
        ("B.md", "b\r\n"),
    ]);
    merged(&vault, "A", "B").unwrap();

    assert_eq!(
        vault.text("B.md"),
        "b\r\n\r\n```dataviewjs\r\na()\r\nb()\r\n```\r\n"
    );
}

#[test]
fn a_note_that_now_embeds_itself_is_remarked_on() {
    let vault = Fixture::new(&[("A.md", "a\n"), ("B.md", "![[A]]\n")]);
    let outcome = merged(&vault, "A", "B").unwrap();

    assert_eq!(
        outcome.remarks,
        ["B.md now embeds itself; remove that embed"]
    );
}
