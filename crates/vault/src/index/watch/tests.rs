use std::fs;
use std::sync::Arc;

use proptest::prelude::*;

use super::local_disk;
use crate::files::Files;
use crate::fixture::Fixture;
use crate::index::{Index, Snapshot};

/// The last is in NFD.
const PLACES: [&str; 8] = [
    "a",
    "b",
    "a/b",
    "b/a",
    "a/b/a",
    "../outside",
    ".trash",
    "a/か\u{3099}",
];

fn index_of(vault: &Fixture) -> Arc<Index> {
    let files = Files::new(vault.vault.root().to_owned(), &[]).unwrap();
    Arc::new(Index::new(Arc::new(files), 0))
}

fn watched_index_of(vault: &Fixture) -> Arc<Index> {
    let index = index_of(vault);
    index.start_watching();
    index.snapshot();
    index
}

/// Each file with its tags.
fn contents(snapshot: &Snapshot) -> Vec<String> {
    let files = snapshot.files().iter();
    files
        .map(|entry| format!("{} {:?}", entry.path, entry.summary().tags))
        .collect()
}

#[test]
fn on_a_local_disk_a_verified_snapshot_takes_no_sweep() {
    let vault = Fixture::new(&[("A.md", "")]);
    let index = watched_index_of(&vault);
    vault.put("new/B.md", "[[A]]");

    let links = index
        .snapshot_by_events()
        .map(|snapshot| snapshot.backlinks(&["A.md"]).len());
    let is_local = local_disk::holds_all_of(vault.vault.root());
    assert_eq!(links, is_local.then_some(1));
}

#[test]
fn a_read_that_failed_is_tried_again_without_an_event() {
    let vault = Fixture::new(&[("in/N.md", "[[A]]"), ("A.md", "")]);
    let index = watched_index_of(&vault);
    let snapshot = index.snapshot();

    // No watch sees the folder above the vault move.
    let above = vault.vault.root().parent().unwrap();
    let away = above.with_extension("away");
    fs::rename(above, &away).unwrap();
    assert!(snapshot.get("in/N.md").unwrap().summary().problem.is_some());
    fs::rename(&away, above).unwrap();

    assert_eq!(index.verified_snapshot().backlinks(&["A.md"]).len(), 1);
}

/// What another program does to folders, or a question in between.
#[derive(Clone, Debug)]
enum Action {
    Write(&'static str),
    Move(&'static str, &'static str),
    Remove(&'static str),
    Ask,
}

fn action() -> impl Strategy<Value = Action> {
    let place = || prop::sample::select(&PLACES[..]);
    prop_oneof![
        3 => place().prop_map(Action::Write),
        3 => (place(), place()).prop_map(|(from, to)| Action::Move(from, to)),
        1 => place().prop_map(Action::Remove),
        2 => Just(Action::Ask),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn events_lead_to_what_a_new_walk_finds(actions in prop::collection::vec(action(), 1..40)) {
        let vault = Fixture::new(&[("A.md", "")]);
        let index = watched_index_of(&vault);

        for (turn, action) in actions.into_iter().chain([Action::Ask]).enumerate() {
            match action {
                // Each text is longer than the last, so that no clock has to tell them apart.
                Action::Write(folder) => {
                    vault.put(&format!("{folder}/N.md"), &format!("#t{}", "x".repeat(turn)));
                }
                Action::Move(from, to) => _ = fs::rename(vault.file(from), vault.file(to)),
                Action::Remove(folder) => _ = fs::remove_dir_all(vault.file(folder)),
                Action::Ask => prop_assert_eq!(
                    contents(&index.verified_snapshot()),
                    contents(&index_of(&vault).snapshot())
                ),
            }
        }
    }
}
