use std::fs;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use notes::alias::Alias;
use search::{Case, Pattern, Source, Syntax};

use super::{Index, Snapshot};
use crate::files::Files;
use crate::fixture::{Fixture, path};

fn index_of(vault: &Fixture, cache_bytes: usize) -> Index {
    Index::new(
        Arc::new(Files::new(vault.vault.root().to_owned(), &[]).unwrap()),
        cache_bytes,
    )
}

fn paths(snapshot: &Snapshot) -> Vec<&str> {
    snapshot
        .files()
        .iter()
        .map(|entry| entry.path.as_str())
        .collect()
}

#[test]
fn it_lists_what_obsidian_would_see_in_nfc() {
    let vault = Fixture::new(&[
        ("b/か\u{3099}.md", ""),
        ("a.png", ""),
        (".obsidian/app.json", ""),
        ("b/.x.md", ""),
    ]);
    assert_eq!(paths(&index_of(&vault, 0).snapshot()), ["a.png", "b/が.md"]);
}

#[test]
fn a_note_in_the_cloud_is_listed_and_not_read() {
    let vault = Fixture::new(&[(".N.md.icloud", "bplist00")]);
    let snapshot = index_of(&vault, 0).snapshot();

    let problem = snapshot
        .get("N.md")
        .unwrap()
        .summary()
        .problem
        .clone()
        .unwrap();
    assert!(problem.contains("only in the cloud"), "{problem}");
}

#[test]
fn a_stale_path_is_looked_at_again_and_no_other() {
    let vault = Fixture::new(&[
        ("a/1.md", "#old"),
        ("a b.md", ""),
        ("a0.md", ""),
        ("z.md", ""),
    ]);
    let index = index_of(&vault, 0);
    let before = index.snapshot();
    before.get("a/1.md").unwrap().summary();

    vault.put("a/1.md", "#newer");
    vault.put("a/2.md", "");
    vault.put("unseen.md", "");
    fs::remove_file(vault.file("z.md")).unwrap();
    index.mark_stale(&path("a"));
    index.mark_stale(&path("z.md"));

    let after = index.snapshot();
    assert_eq!(paths(&after), ["a b.md", "a/1.md", "a/2.md", "a0.md"]);
    assert!(after.get("a/1.md").unwrap().summary().has_tag("newer"));
    assert!(Arc::ptr_eq(
        before.get("a0.md").unwrap(),
        after.get("a0.md").unwrap()
    ));
}

#[test]
fn links_resolve_among_the_files_that_came_and_went() {
    let vault = Fixture::new(&[("a/N.md", ""), ("b/N.md", ""), ("z.md", "")]);
    let index = index_of(&vault, 0);
    let before = index.snapshot();
    before.resolver();

    fs::remove_file(vault.file("a/N.md")).unwrap();
    fs::rename(vault.file("z.md"), vault.file("A.md")).unwrap();
    vault.put("c/n.md", "");
    let after = index.verified_snapshot();

    assert_eq!(after.resolver().namesakes("N"), ["b/N.md", "c/n.md"]);
    assert_eq!(after.resolver().resolve("a", ""), Some("A.md"));
    assert_eq!(after.resolver().resolve("z", ""), None);
    assert_eq!(before.resolver().namesakes("N"), ["a/N.md", "b/N.md"]);
}

#[test]
fn a_verified_snapshot_needs_no_event() {
    let vault = Fixture::new(&[("A.md", "")]);
    let index = index_of(&vault, 0);
    index.snapshot();

    vault.put("B.md", "[[A]]");
    assert_eq!(paths(&index.snapshot()), ["A.md"]);
    assert_eq!(index.verified_snapshot().backlinks(&["A.md"]).len(), 1);
}

#[test]
fn a_sweep_in_the_background_finds_what_came_and_went() {
    let vault = Fixture::new(&[("A.md", ""), ("B.md", "")]);
    let index = index_of(&vault, 0);
    index.snapshot();

    fs::rename(vault.file("A.md"), vault.file("C.md")).unwrap();
    index.sweep_in_background();
    assert_eq!(paths(&index.snapshot()), ["B.md", "C.md"]);
}

#[test]
fn backlinks_come_from_the_catalog_and_from_what_changed_since() {
    let vault = Fixture::new(&[
        ("A.md", ""),
        ("B.md", "[[A]]"),
        ("C.md", "[[A]]"),
        ("D.md", ""),
    ]);
    let index = index_of(&vault, 0);
    index.catalogue();

    vault.put("C.md", "no link");
    vault.put("D.md", "[[a|now]]");
    let snapshot = index.verified_snapshot();

    let backlinks = snapshot.backlinks(&["A.md"]);
    let sources: Vec<&str> = backlinks
        .iter()
        .map(|link| link.source.path.as_str())
        .collect();
    assert_eq!(sources, ["B.md", "D.md"]);
    assert_eq!(snapshot.cataloguer.newest().uncovered(&snapshot).len(), 2);
}

#[test]
fn a_catalog_is_made_again_only_after_many_changes() {
    let vault = Fixture::new(&[("A.md", "")]);
    let index = index_of(&vault, 0);
    let covered_files = || {
        let snapshot = index.verified_snapshot();
        index.catalogue();
        snapshot.words().file_count()
    };
    assert_eq!(covered_files(), 1);

    vault.put("B.md", "");
    assert_eq!(covered_files(), 1);

    for number in 0..200 {
        vault.put(&format!("many/{number}.md"), "");
    }
    assert_eq!(covered_files(), 202);

    fs::remove_dir_all(vault.file("many")).unwrap();
    assert_eq!(covered_files(), 2);
}

#[test]
fn only_new_files_are_read_for_the_next_catalog() {
    let vault = Fixture::new(&[("Old.md", &"long [[A]] ".repeat(1000)), ("A.md", "")]);
    let index = index_of(&vault, 0);
    index.catalogue();

    for number in 0..201 {
        vault.put(&format!("many/{number}.md"), "[[A]]");
    }
    let snapshot = index.verified_snapshot();
    // To read it now would fail.
    fs::rename(vault.file("Old.md"), vault.file("../Old.md")).unwrap();
    index.catalogue();

    assert!(snapshot.cataloguer.newest().uncovered(&snapshot).is_empty());
    assert_eq!(snapshot.backlinks(&["A.md"]).len(), 1201);

    let long = Pattern::new("long", Syntax::Text, Case::Folded).unwrap();
    let sieve = long.sieve(snapshot.words());
    assert!(sieve.passes(&**snapshot.get("Old.md").unwrap()));
}

#[test]
fn text_is_cached_only_while_there_is_room() {
    let text = "word ".repeat(200);
    let vault = Fixture::new(&[("A.md", &text), ("B.md", &text)]);
    let index = index_of(&vault, 1500);
    let is_cached = |name| {
        let entry = Arc::clone(index.snapshot().get(name).unwrap());
        entry.read_for_catalog();
        entry.digest().unwrap().cached_bytes() > 0
    };
    assert_eq!([is_cached("A.md"), is_cached("B.md")], [true, false]);

    fs::remove_file(vault.file("A.md")).unwrap();
    index.mark_stale(&path("A.md"));
    index.mark_stale(&path("B.md"));
    assert!(is_cached("B.md"));
}

#[test]
fn the_cache_is_kept_for_the_smallest_files() {
    let sizes = [("A.md", 900), ("B.md", 400), ("C.md", 400), ("D.md", 400)];
    let vault = Fixture::new(&[]);
    for (name, size) in sizes {
        vault.put(name, &"x".repeat(size));
    }

    let snapshot = index_of(&vault, 1000).snapshot();
    let cached = snapshot.files().iter().map(|entry| {
        entry.read_for_catalog();
        entry.digest().unwrap().cached_bytes()
    });
    assert_eq!(Vec::from_iter(cached), [0, 400, 400, 0]);
}

#[test]
fn many_questions_about_aliases_read_a_note_at_most_twice() {
    let vault = Fixture::new(&[("A.md", "---\naliases: [Tea]\n---\n"), ("B.md", "tea")]);
    let snapshot = index_of(&vault, 0).snapshot();
    let owners = || snapshot.with_alias(&Alias::new("tea"));

    assert_eq!(owners(), ["A.md"]);
    assert!(!snapshot.get("B.md").unwrap().has_summary());
    assert_eq!(owners(), ["A.md"]);

    fs::remove_file(vault.file("A.md")).unwrap();
    assert_eq!(owners(), ["A.md"]);
}

#[test]
fn a_file_is_read_whole_though_its_size_has_changed() {
    let vault = Fixture::new(&[("N.md", "tea")]);
    let snapshot = index_of(&vault, 0).snapshot();

    for text in ["teas", "tea and cake", "t", ""] {
        vault.put("N.md", text);
        assert_eq!(snapshot.get("N.md").unwrap().text().unwrap(), text);
    }
}

#[test]
fn nothing_is_listed_or_watched_until_the_first_question() {
    let vault = Fixture::new(&[("A.md", "")]);
    let index = Arc::new(index_of(&vault, 0));
    let (send, ready) = mpsc::channel();
    index.keep_warm(move || send.send(()).unwrap());

    assert!(ready.recv_timeout(Duration::from_millis(200)).is_err());
    assert!(index.current.lock().files().is_empty());
    assert!(index.watch.get().is_none());

    let snapshot = index.snapshot();
    ready.recv().unwrap();
    assert_eq!(snapshot.words().file_count(), 1);
    assert!(index.watch.get().is_some());
}

#[cfg(unix)]
#[test]
fn a_symlink_out_of_the_vault_is_passed_over_and_noted() {
    let vault = Fixture::new(&[("../outside/N.md", "")]);
    std::os::unix::fs::symlink(vault.file("../outside"), vault.file("Link")).unwrap();
    let index = index_of(&vault, 0);

    assert!(index.snapshot().files().is_empty());
    assert!(index.snapshot().oddities.has_skipped_link());
}

#[cfg(unix)]
#[test]
fn a_symlink_that_appears_after_the_walk_does_not_lead_out() {
    let vault = Fixture::new(&[("in/N.md", "kiwi"), ("../outside/N.md", "okapi")]);
    let snapshot = index_of(&vault, 0).snapshot();

    fs::remove_dir_all(vault.file("in")).unwrap();
    std::os::unix::fs::symlink("../outside", vault.file("in")).unwrap();
    assert!(snapshot.get("in/N.md").unwrap().text().is_err());
}

#[test]
fn a_read_that_failed_is_tried_again() {
    let vault = Fixture::new(&[("in/N.md", "[[A]]"), ("A.md", "")]);
    let index = index_of(&vault, 0);
    let snapshot = index.snapshot();

    // As when a share drops out for a moment. The file itself does not change.
    fs::rename(vault.file("in"), vault.file("../away")).unwrap();
    assert!(snapshot.get("in/N.md").unwrap().summary().problem.is_some());
    fs::rename(vault.file("../away"), vault.file("in")).unwrap();

    assert_eq!(index.verified_snapshot().backlinks(&["A.md"]).len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_listed_is_named() {
    // Even root cannot list a folder whose path is longer than the system allows.
    let vault = Fixture::new(&[("A.md", "")]);
    let half = format!("{}/", "d".repeat(200)).repeat(11);
    fs::create_dir_all(vault.file(&format!("a/{half}"))).unwrap();
    fs::create_dir_all(vault.file(&format!("b/{half}"))).unwrap();
    fs::rename(vault.file("b"), vault.file(&format!("a/{half}b"))).unwrap();

    let reader = vault.reader();
    assert_eq!(reader.snapshot().unlisted().count(), 1);

    let outcome = vault
        .preview(|draft| crate::changes::tests::move_note(draft, "A.md", "B"))
        .unwrap();
    assert!(outcome.remarks[0].starts_with("these could not be read, so were not checked: a/ddd"));
}
