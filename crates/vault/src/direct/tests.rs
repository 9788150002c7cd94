mod limits;

use super::Access::{Append, List, MoveFrom, MoveTo, Read, Remove, Search, Write};
use super::*;
use crate::Limits;
use crate::fixture::{DATA_JSON, Fixture, hiding};

const FILES: [(&str, &str); 7] = [
    (
        DATA_JSON,
        r#"{"hidden":["Life/Diary","が"],"protected":["Old/Keep"],"reviewed":["Work"]}"#,
    ),
    ("Life/Diary/Day.md", "okapi"),
    ("か\u{3099}/Day.md", "okapi"),
    ("Old/Keep/K.md", "k"),
    ("Work/Plan.md", "draft"),
    ("Open/Tea.md", "tea"),
    (".trash/Day.md", "okapi"),
];

/// Each row is an access, a path, and words of its refusal, which are empty if it is allowed.
#[track_caller]
fn check(vault: &Fixture, rows: &[(Access, &str, &str)]) {
    let reader = vault.reader();
    for &(access, name, cause) in rows {
        let outcome = AccessChecker::new(&reader).check(&vault.file(name), access);
        let said = outcome.err().map(|it| it.message).unwrap_or_default();
        assert!(
            said.contains(cause) && said.is_empty() == cause.is_empty(),
            "{access:?} {name}: {said:?}"
        );
    }
}

#[test]
fn what_is_hidden_is_not_read_under_any_spelling() {
    check(
        &Fixture::new(&FILES),
        &[
            (Read, "Life/Diary/Day.md", "keeps"),
            (Read, "life/DIARY/day.md", "keeps"),
            (Read, "Open/../Life/Diary/Missing.md", "keeps"),
            (Read, "Missing/../Life/Diary/Day.md", "keeps"),
            (Read, "か\u{3099}/Day.md", "keeps"),
            (Read, ".trash/Day.md", "keeps"),
            (Read, DATA_JSON, "token"),
            (Search, ".obsidian", "token"),
            (Search, "Life", "holds notes"),
            (Search, "..", "holds notes"),
            (List, "", "holds notes"),
            (List, "..", ""),
            (Search, "Open", ""),
            (Read, "Old/Keep/K.md", ""),
            (Read, ".obsidian/app.json", ""),
        ],
    );
}

#[test]
fn a_write_obeys_each_list_also_through_the_folder_above() {
    check(
        &Fixture::new(&FILES),
        &[
            (Write, "Old/Keep/New.md", "off limits"),
            (Remove, "Old", "off limits"),
            (MoveFrom, "Life", "off limits"),
            (Remove, "..", "off limits"),
            (Write, "Work/Plan.md", "str_replace_note"),
            (MoveTo, "Work/Tea.md", "rename_note"),
            (Write, ".obsidian/community-plugins.json", "settings"),
            (Write, ".claude/settings.local.json", "settings"),
            (Write, ".claude/skills/a/SKILL.md", ""),
            (Write, "Old/New.md", ""),
            (Remove, "Open", ""),
            (Write, "../Work/Plan.md", ""),
        ],
    );
}

#[cfg(unix)]
#[test]
fn a_limit_holds_through_symlinks_and_hard_links() {
    use std::os::unix::fs::symlink;

    let vault = Fixture::new(&FILES);
    symlink(vault.file("Life/Diary"), vault.file("../door")).unwrap();
    symlink("../Life", vault.file("Open/Door")).unwrap();
    symlink("Old/Keep/New.md", vault.file("Dangling.md")).unwrap();
    symlink(".", vault.file("Work/Loop")).unwrap();
    std::fs::hard_link(vault.file("Old/Keep/K.md"), vault.file("Twin.md")).unwrap();

    check(
        &vault,
        &[
            (Read, "../door/Day.md", "keeps"),
            (Read, "../door/../Diary/Day.md", "keeps"),
            (Search, "Open", "holds notes"),
            (Search, "Work", ""),
            (Write, "Dangling.md", "off limits"),
            (Write, "Twin.md", "off limits"),
            (Remove, "Twin.md", ""),
        ],
    );
}

#[test]
fn a_write_needs_the_switches_that_it_may_touch() {
    let settings = r#"{"disabled":["frontmatter","delete"]}"#;
    check(
        &Fixture::new(&[(DATA_JSON, settings), ("A.md", ""), ("B.md", "")]),
        &[
            (Write, "A.md", "str_replace_note"),
            (Remove, "A.md", "delete_note"),
            (MoveTo, "B.md", "rename_note"),
            (Append, "A.md", ""),
            (Write, "C.md", ""),
            (MoveTo, "C.md", ""),
        ],
    );

    let vault = Fixture::new(&[(DATA_JSON, settings), ("A.md", "")]);
    let reader = vault.reader();
    let away =
        AccessChecker::new(&reader).check_move(&vault.file("A.md"), &vault.file(".trash/A.md"));
    assert!(away.is_err_and(|cause| cause.message.contains("delete_note")));

    let no_writes = Limits {
        no_writes: true,
        ..Limits::default()
    };
    let vault = Fixture::limited(&[("A.md", "")], no_writes);
    check(&vault, &[(Append, "A.md", "change the vault")]);
}

#[test]
fn the_hidden_places_are_the_topmost() {
    let files = [("A/x.pdf", ""), ("A/y.md", ""), ("b.pdf/c.pdf", "")];
    let vault = Fixture::limited(&files, hiding("**/*.pdf"));

    assert_eq!(
        AccessChecker::new(&vault.reader()).hidden_places(),
        [vault.file("A/x.pdf"), vault.file("b.pdf")]
    );
}
