use super::*;

const VAULT: &str = "/home/me/[My] Notes";

fn listing(entry: &str) -> PathList {
    PathList::new([&entry.to_owned()], VAULT)
}

#[test]
fn a_folder_covers_its_contents_and_no_lookalike() {
    let list = listing("Private");

    assert!(list.covers("Private"));
    assert!(list.covers("Private/Deep/Note.md"));
    assert!(!list.covers("Private notes/Note.md"));
    assert!(!list.covers("Work/Private/Note.md"));
}

#[test]
fn a_note_may_be_listed_without_md() {
    let list = listing("Work/Pay");

    assert!(list.covers("Work/Pay.md"));
    assert!(!list.covers("Work/Pay.pdf"));
}

#[test]
fn an_entry_may_be_written_loosely() {
    for entry in [" a/b ", "/a/b/", r"a\b\", "./a//b", "A/B"] {
        assert!(listing(entry).covers("a/b/Note.md"), "{entry:?}");
    }
}

#[test]
fn case_and_normal_form_do_not_matter() {
    assert!(listing("private").covers("PRIVATE/Note.md"));
    assert!(listing("か\u{3099}").covers("が/Note.md"));
    assert!(listing("が").covers("か\u{3099}/Note.md"));
}

#[test]
fn the_root_covers_everything() {
    for entry in ["/", ".", r"\"] {
        assert!(listing(entry).covers("Any/Note.md"), "{entry:?}");
    }
}

#[test]
fn a_blank_entry_is_not_the_root() {
    let list = listing("  ");

    assert!(list.is_empty());
    assert!(!list.covers("Note.md"));
}

#[test]
fn an_entry_reaches_into_the_folders_above_it() {
    let list = listing("Work/Private/Pay.md");

    assert!(list.reaches_into("WORK"));
    assert!(list.reaches_into("Work/Private"));
    assert!(!list.reaches_into("Work/Priv"));
    assert!(!list.reaches_into("Private"));
}

#[track_caller]
fn check(entry: &str, covered: &[&str], not_covered: &[&str]) {
    let list = listing(entry);
    for path in covered {
        assert!(list.covers(path), "{entry} should cover {path}");
    }
    for path in not_covered {
        assert!(!list.covers(path), "{entry} should not cover {path}");
    }
}

#[test]
fn case_is_folded_in_full() {
    check("Secrets", &["ſecrets/a.md", "SECRETſ.md"], &["Secret/a.md"]);
    check("Straße", &["STRASSE/a.md", "STRAẞE/a.md"], &["Strase/a.md"]);
    check("Oﬃce", &["office/a.md", "Ofﬁce/a.md"], &[]);
    check("ΟΔΟΣ/*", &["οδος/a.md"], &[]);
    check("µ", &["Μ/a.md"], &["m/a.md"]);
}

#[test]
fn a_full_path_leads_into_the_vault() {
    for entry in [
        "/home/me/[My] Notes/Work/Pay",
        "/HOME/me/[my] notes/Work/Pay/",
        "~/[My] Notes/Work/Pay",
        r#""C:\Users\me\[My] Notes\Work\Pay""#,
        "/run/user/1000/doc/4caf/[My] Notes/Work/P*",
    ] {
        check(entry, &["Work/Pay/a.md"], &["Pay/a.md", "Work/a.md"]);
    }

    check(VAULT, &["a.md"], &[]);
    check("/home/me/Other/Work", &[], &["Work/a.md"]);
    check(
        "/[My] Notes/Work",
        &["[My] Notes/Work/a.md"],
        &["Work/a.md"],
    );
}

#[test]
fn quotes_are_dropped_or_part_of_the_name() {
    for entry in ["\"Old\"", " 'Old' ", "“Old”", "「Old」", "[[Old]]"] {
        let exact = format!("{}/a.md", entry.trim());
        check(entry, &["Old/a.md", &exact], &["Older/a.md"]);
    }
    check("\"\"", &[], &["a.md"]);
}

#[test]
fn the_path_of_exactly_that_name_is_always_covered() {
    for name in [
        "[Old]", "a{b", "[z-a", " spaced ", r"a\b", "Smith, J", "{a,b}",
    ] {
        check(name, &[&format!("{name}/a.md")], &["Old/a.md"]);
    }
}

#[test]
fn globs_match_name_by_name() {
    check("*.pdf", &["a.PDF"], &["in/a.pdf", "a.pdf.png"]);
    check("**/*.pdf", &["a.pdf", "in/deep/a.pdf"], &["a.png"]);
    check("a/**/z", &["a/z/n.md", "a/b/c/z.md"], &["a/bz/n.md"]);
    check("Plan/**", &["Plan/a.md", "Plan/b/c.md"], &["Plan.md"]);
    check("**", &["a.md", "a/b.png"], &[]);
    check("日?", &["日記/a.md"], &["日記帳/a.md", "日/a.md"]);
    check("202[3-5x]", &["2024/a.md", "202X.md"], &["2026/a.md"]);
    check("[!a-m]*", &["N.md"], &["B.md"]);
    check("[]-]", &["]/a.md", "-/a.md"], &["a/a.md"]);
    check(
        "{a,b/{c,d}}/x",
        &["a/x.md", "b/d/x.md"],
        &["b/x.md", "a/y.md"],
    );
}

#[test]
fn a_glob_that_would_explode_still_ends() {
    let name = "a".repeat(200);
    check(&format!("{}b", "*a".repeat(50)), &[], &[&name]);
    check(&"{a,b}".repeat(200), &[], &["c"]);
}

#[test]
fn several_paths_may_share_a_line() {
    check(
        "Private, Daily",
        &["Private/a.md", "Daily.md"],
        &["Work/a.md"],
    );
    check("日記、健康", &["日記/a.md", "健康/a.md"], &[]);
    check("'A'; B,, /", &["A/a.md", "B/a.md"], &["C/a.md"]);
}

#[test]
fn a_slip_among_several_paths_is_found() {
    let files = ["Private/a.md", "Smith, J/a.md"].map(Key::of);
    let idle = |entry| Entry::read(entry, VAULT).idle_parts(&files);

    assert_eq!(idle("Private, Dialy"), ["Dialy"]);
    assert!(idle("Smith, J").is_empty());
}

fn after(entry: &str, from: &str, to: &str, namesake: Option<&str>) -> Vec<String> {
    let moved = Move::new(from, to, !from.ends_with(".md"), namesake);
    moved.applied_to(&[entry.to_owned()], VAULT)
}

#[test]
fn an_entry_follows_what_it_names() {
    for (entry, from, to, expected) in [
        ("diary/", "Diary", "Journal", "Journal"),
        (r"Work\Pay", "Work", "Old/Job", "Old/Job/Pay"),
        ("Work/*.PDF", "Work", "Job", "Job/*.PDF"),
        ("Plan", "Plan.md", "Goal.md", "Goal.md"),
        ("~/[My] Notes/Diary", "Diary", "Journal", "Journal"),
    ] {
        assert_eq!(after(entry, from, to, None), [expected]);
    }
}

#[test]
fn an_entry_stays_while_it_may_cover_more() {
    assert_eq!(after("A, B", "B", "C", None), ["A, B", "C"]);
    assert_eq!(after("**/Pay", "a/Pay", "a/b", None), ["**/Pay", "a/b"]);
    assert_eq!(after("A", "A", "B", Some("A.md")), ["A", "B"]);
    assert_eq!(after("A", "A.md", "B.md", Some("A")), ["A", "B.md"]);
}

#[test]
fn other_moves_change_no_entry() {
    for (entry, from, to) in [
        ("Diary", "Diary2", "Other"),
        ("Diary", "Diary", "DIARY"),
        ("Diary", "Diary/a.md", "a.md"),
        ("*.secret", "a.secret.md", "a.md"),
        ("/", "Diary", "Journal"),
    ] {
        assert_eq!(after(entry, from, to, None), [entry]);
    }
}

#[test]
fn a_limit_covers_the_conflict_copies_of_what_it_names() {
    let copies = [
        "Keys.sync-conflict-20310203-101010-ABCDEFG.md",
        "Keys.sync-conflict-20310203-101010-A.sync-conflict-20310204-101010-B.md",
        "Keys (conflicted copy 2031-02-03).md",
        "Keys (Ann's MacBook (2)'s conflicted copy 2031-02-03) (1).md",
        "Keys (Conflicted copy iPhone 203102031010).md",
        "Keys (田中 の競合コピー 2031-02-03).md",
        "Keys (SFConflict ann@mail.example 2031-02-03).md",
        "Keys[Conflict].md",
        "Keys_conflict-20310203-101010.md",
        "Keys-DESKTOP-4F2A1BC.md",
        "Keys.md.conflict1",
        "Keys 2.md",
        "Keys (1).md",
    ];
    let others = [
        "Keys to the shed.md",
        "Keys (spare).md",
        "Keys (old) and conflict.md",
        "Keys 2031.md",
        "Keys 2/Note.md",
        "Work/Keys 2.md",
    ];

    for entry in ["Keys", "keys.md", "*eys.md"] {
        for copy in copies {
            assert!(listing(entry).covers(copy), "{entry} {copy}");
        }
        for other in others {
            assert!(!listing(entry).covers(other), "{entry} {other}");
        }
    }
    assert!(listing("Work/Pay").covers("Work (conflicted copy 2031-02-03)/Pay/a.md"));
    assert!(listing("Plan (old).md").covers("Plan (old) (conflicted copy 2031-02-03).md"));
}

#[test]
fn an_entry_stays_for_a_conflict_copy_that_a_rename_leaves_behind() {
    let followed = after("Keys.md", "Keys.md", "Codes.md", Some("Keys 2.md"));
    assert_eq!(followed, ["Keys.md", "Codes.md"]);
}

#[test]
fn a_list_in_brackets_covers_each_of_its_names() {
    for entry in [
        "{Diary, Health}",
        "{ Diary , Health }/**",
        "{Diary、Health}",
        "[Diary, Health]",
        r#"["Diary", "Health"]"#,
    ] {
        for note in ["Diary/a.md", "Health/a.md"] {
            assert!(listing(entry).covers(note), "{entry} {note}");
        }
        assert!(!listing(entry).covers("Work/a.md"), "{entry}");
    }
}
