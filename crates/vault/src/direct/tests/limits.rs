//! Each limit alone, so that no other refuses in its place.

use super::*;
use crate::fixture::{protecting, reviewing, within};

const NOTES: [(&str, &str); 4] = [
    ("Life/Diary/Day.md", ""),
    ("Open/Tea.md", ""),
    (".trash/Day.md", ""),
    (".config/Day.md", ""),
];

fn without(switch: &str) -> Fixture {
    let settings = format!(r#"{{"disabled":["{switch}"]}}"#);
    Fixture::new(&[(DATA_JSON, &settings), ("A.md", "")])
}

#[test]
fn without_limits_only_the_token_is_kept_from_a_client() {
    check(
        &Fixture::new(&NOTES),
        &[
            (Read, ".trash/Day.md", ""),
            (Write, ".obsidian/app.json", ""),
            (Write, ".claude/settings.json", ""),
            (Remove, "", ""),
            (List, ".obsidian/plugins/my-bridge", ""),
            (Search, ".obsidian/themes", ""),
            (Write, DATA_JSON, "token"),
            (Remove, ".obsidian/plugins", "token"),
        ],
    );
}

#[test]
fn each_access_needs_its_own_switches() {
    let calls = [
        (Write, "New.md"),
        (Append, "New.md"),
        (Write, "A.md"),
        (Append, "A.md"),
        (Remove, "A.md"),
        (MoveFrom, "A.md"),
        (MoveTo, "New.md"),
        (MoveTo, "A.md"),
    ];
    for (switch, refused) in [
        ("create", &[calls[0], calls[1]][..]),
        ("rewrite", &[calls[2]]),
        ("append", &[calls[2], calls[3]]),
        ("delete", &[calls[4], calls[7]]),
        ("rename", &[calls[5], calls[6]]),
        ("command", &[]),
    ] {
        let rows = calls.map(|call @ (access, name)| match refused.contains(&call) {
            true => (access, name, "What the owner allows"),
            false => (access, name, ""),
        });
        check(&without(switch), &rows);
    }
}

#[test]
fn a_move_into_the_notes_makes_a_file() {
    let vault = without("create");
    let reader = vault.reader();
    let moved =
        |from| AccessChecker::new(&reader).check_move(&vault.file(from), &vault.file("B.md"));

    moved("A.md").unwrap();
    assert!(moved("../A.md").is_err_and(|cause| cause.message.contains("create_note")));
}

#[test]
fn settings_are_protected_under_any_limit_but_one_on_commands() {
    let rows = |cause| {
        [
            (Write, ".obsidian/app.json", cause),
            (Remove, ".CODEX", cause),
            (Write, ".gitignore", ""),
        ]
    };

    check(&without("rename"), &rows("holds settings"));
    check(
        &Fixture::limited(&NOTES, protecting("Open")),
        &rows("holds settings"),
    );
    check(&without("command"), &rows(""));
}

#[test]
fn a_folder_is_limited_by_what_it_holds_only_when_it_is_taken_away() {
    for (limits, cause) in [
        (protecting("**/Day.md"), "off limits"),
        (reviewing("**/Day.md"), "approval"),
    ] {
        check(
            &Fixture::limited(&NOTES, limits),
            &[
                (Remove, "Life", cause),
                (MoveFrom, "", cause),
                (Write, "Life", ""),
                (Search, "Life", ""),
                (Write, ".trash/Tea.md", ""),
            ],
        );
    }

    // A limit may name what is not there yet.
    check(
        &Fixture::limited(&NOTES, protecting("Open/Later")),
        &[(Remove, "Open", "off limits"), (Write, "Open", "")],
    );
    check(
        &Fixture::limited(&NOTES, reviewing("Open")),
        &[(Write, "Open", ""), (Remove, "Open", "approval")],
    );
}

#[test]
fn a_hidden_note_and_its_copies_are_not_written_either() {
    check(
        &Fixture::limited(&NOTES, hiding("Life/Diary")),
        &[
            (Write, "Life/Diary/Day.md", "off limits"),
            (Write, ".Trash/Day.md", "off limits"),
            (Read, "Life", ""),
            (Read, ".config/Day.md", ""),
        ],
    );
}

#[test]
fn the_vaults_own_folder_is_not_hidden_by_within() {
    check(
        &Fixture::limited(&[("Open/Tea.md", "")], within("Open")),
        &[(Read, "", ""), (Write, "", ""), (Read, "A.md", "keeps")],
    );
}

#[cfg(unix)]
#[test]
fn a_search_is_judged_by_all_that_its_symlinks_lead_to() {
    let files = [("Diary/Day.md", ""), ("Open/Tea.md", ""), ("../out/a", "")];
    let vault = Fixture::limited(&files, hiding("Diary"));
    for (folder, target) in [
        ("ToNote", "../Diary/Day.md"),
        ("ToLink", "../ToNote"),
        ("ToVault", ".."),
        ("ToAbove", "../.."),
        ("ToOpen", "../Open"),
        ("ToOutside", "../../out"),
    ] {
        std::fs::create_dir(vault.file(folder)).unwrap();
        std::os::unix::fs::symlink(target, vault.file(folder).join("Door")).unwrap();
    }

    check(
        &vault,
        &[
            (Search, "ToNote", "holds notes"),
            (Search, "ToLink", "holds notes"),
            (Search, "ToVault", "holds notes"),
            (Search, "ToAbove", "holds notes"),
            (Search, "ToOpen", ""),
            (Search, "ToOutside", ""),
            (Read, "ToOutside/Door/a", ""),
            // Node takes the dots away first, and so does not leave the vault.
            (Read, "ToOutside/Door/../../ToNote/Door", "keeps"),
        ],
    );
}

#[cfg(unix)]
#[test]
fn a_hard_link_shares_only_the_limits_of_its_own_file() {
    let vault = Fixture::limited(&NOTES, hiding("Life"));
    std::fs::hard_link(vault.file("Life/Diary/Day.md"), vault.file("Day.md")).unwrap();
    std::fs::hard_link(vault.file("Open/Tea.md"), vault.file("Tea.md")).unwrap();

    check(&vault, &[(Read, "Day.md", "keeps"), (Read, "Tea.md", "")]);
}

#[test]
fn a_client_that_must_use_our_tools_may_still_read_and_write_elsewhere() {
    let vault = Fixture::new(&NOTES);
    let reader = vault.reader();
    let cause = |name, access| {
        let outcome = AccessChecker::new(&reader).check_no_write(&vault.file(name), access);
        outcome.err().map(|it| it.message)
    };

    assert!(cause("A.md", Append).is_some_and(|it| it.ends_with("My Bridge; use append_note")));
    assert_eq!(cause("A.md", Read), None);
    assert_eq!(cause("../A.md", Write), None);
}

#[test]
fn a_file_is_found_by_the_end_of_its_path_outside_dot_folders() {
    let vault = Fixture::limited(&NOTES, hiding("Life"));
    let reader = vault.reader();

    for (end, is_found) in [
        ("day.MD", true),
        ("Diary/Day.md", true),
        ("ay.md", false),
        ("Open/Day.md", false),
    ] {
        let expected = Vec::from_iter(is_found.then(|| vault.file("Life/Diary/Day.md")));
        assert_eq!(AccessChecker::new(&reader).files_ending_with(end), expected);
    }
}

#[test]
fn folders_that_differ_in_letter_case_are_one_only_if_the_disk_says_so() {
    let vault = Fixture::new(&[("Notes/a.md", ""), ("NOTES/b.md", "")]);
    let ignores_case = vault.file("NOTES/a.md").exists();

    let seen = relation(&vault.file("NOTES/b.md"), &vault.file("Notes"));
    assert_eq!(seen == Relation::Inside, ignores_case);
}
