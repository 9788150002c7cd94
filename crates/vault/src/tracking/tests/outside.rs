//! Changes that no tool and no hook made.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::changes::{Force, Links, Rename, rename};
use crate::fixture::{assert_refused, path};

#[test]
fn edits_renames_and_deletions_are_one_operation_that_can_be_undone() {
    let vault = tracked(&[
        ("A.md", "\u{feff}a\r\nb"),
        ("B.md", "bees\n"),
        ("Old/C.md", "cats\n"),
    ]);
    vault.put("A.md", "a\n");
    mv(&vault, "B.md", "New/Hive.md");
    vault.put("New/Hive.md", "wasps\n");
    fs::remove_dir_all(vault.file("Old")).unwrap();
    vault.put("D.md", "dogs\n");

    assert!(newest_diff(&vault.vault).contains("rename from B.md\nrename to New/Hive.md\n"));
    let [operation] = &operations(&vault.vault)[..] else {
        panic!("there should be one operation");
    };
    assert!(operation.is_outside());

    vault.undo(Some(operation.id())).unwrap();
    assert_eq!(vault.changes(), "");
    assert_eq!(operations(&vault.vault).len(), 2);
}

#[test]
fn a_write_records_outside_changes_first_and_is_not_recorded_twice() {
    let vault = tracked(&[("F/A.md", "a\n"), ("F/p.png", "p"), ("B.md", "[[F/A]]\n")]);
    vault.put("B.md", "[[F/A]] by hand\n");
    let request = Rename {
        from: "F",
        to: "G",
        links: Links::Update,
        force: Force::Off,
    };
    vault.write(|draft| rename(draft, &request)).unwrap();

    let other = vault.other_server(Limits::default());
    let kinds: Vec<bool> = operations(&other)
        .iter()
        .map(Operation::is_outside)
        .collect();
    assert_eq!(kinds, [false, true]);
}

#[test]
fn an_undo_without_an_id_leaves_outside_changes_alone() {
    let vault = tracked(&[("A.md", "a\n")]);
    vault.put("A.md", "b\n");

    let writer = vault
        .vault
        .writer(Author::owner(), &Budget::unlimited())
        .unwrap();
    let history = vault
        .vault
        .history(writer.reader())
        .asked_by(&Author::owner());
    let undone = writer.write(|draft| crate::changes::undo(draft, &history, None));
    assert_refused(undone, "not_found: you have no operation to undo");
}

#[test]
fn a_file_that_is_made_anew_is_known_by_its_content() {
    let vault = tracked(&[("A.md", "same\n"), ("B.md", "moved\n")]);
    for (old, new, text) in [("A.md", "A.md", "same\n"), ("B.md", "C.md", "moved\n")] {
        vault.put("temporary", text);
        rm(&vault, old);
        mv(&vault, "temporary", new);
    }
    assert_eq!(
        newest_diff(&vault.vault),
        "rename from B.md\nrename to C.md\n"
    );
}

#[test]
fn a_folder_moves_in_one_step() {
    let vault = tracked(&[("P/F/A.md", "a"), ("P/F/S/b.png", "b"), ("P/C.md", "c")]);
    mv(&vault, "P/F", "Q/F");
    assert_eq!(
        newest_diff(&vault.vault),
        "rename from P/F\nrename to Q/F\n"
    );

    vault.undo(Some(&newest(&vault.vault))).unwrap();
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_lost_attachment_is_named_and_cannot_be_brought_back() {
    let vault = tracked(&[("p.png", "picture")]);
    rm(&vault, "p.png");

    assert_eq!(operations(&vault.vault)[0].uncopied(), [path("p.png")]);
    let undone = vault.undo(Some(&newest(&vault.vault)));
    assert_refused(undone, "invalid: no copy was kept of p.png");
}

#[test]
fn a_note_that_is_not_utf8_comes_back_byte_for_byte() {
    let vault = Fixture::new(&[]);
    fs::write(vault.file("N.md"), b"\x82\xa0\r\n").unwrap();
    snapshot(&vault.vault);
    vault.put("N.md", "?\n");

    vault.undo(Some(&newest(&vault.vault))).unwrap();
    assert_eq!(fs::read(vault.file("N.md")).unwrap(), b"\x82\xa0\r\n");
}

#[test]
fn most_of_a_vault_going_at_once_is_awaited() {
    let names: Vec<String> = (0..30).map(|number| format!("F/{number}.md")).collect();
    let files: Vec<(&str, &str)> = names.iter().map(|it| (&**it, &**it)).collect();
    let vault = tracked(&files);

    mv(&vault, "F", ".away");
    assert_eq!(snapshot(&vault.vault).missing, 30);
    assert!(after_call(&vault.vault, ScanScope::Vault).op.is_none());
    mv(&vault, ".away", "F");
    assert!(operations(&vault.vault).is_empty());

    fs::remove_dir_all(vault.file("F")).unwrap();
    assert!(operations(&vault.vault).is_empty());
    let recorded = vault
        .vault
        .snapshot(IfMissing::Deleted, &|_, _| (), &Budget::unlimited());
    assert_eq!(recorded.unwrap().changed, 30);
    vault.undo(Some(&newest(&vault.vault))).unwrap();
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_note_that_icloud_takes_off_the_disk_is_not_deleted() {
    let vault = tracked(&[("A.md", "a\n")]);
    rm(&vault, "A.md");
    vault.put(".A.md.icloud", "placeholder");
    assert!(operations(&vault.vault).is_empty());
}

#[test]
fn settled_files_are_passed_over_until_their_stamps_change() {
    let vault = tracked(&[("A.md", "a\n"), ("B.md", "b\n"), ("C.md", "c\n")]);
    std::thread::sleep(std::time::Duration::from_millis(2100));
    snapshot(&vault.vault);

    vault.put("A.md", "x\n");
    rm(&vault, "B.md");
    let other = vault.other_server(Limits::default());
    other
        .record_outside(ScanScope::Vault, &Budget::unlimited())
        .unwrap();

    let recorded = other.journal().operations().next().unwrap();
    assert_eq!(recorded.changed, [path("A.md"), path("B.md")]);
}

const NAMES: [&str; 7] = [
    "A.md", "B.md", "C.md", "F/A.md", "F/D.md", "G/A.md", "G/D.md",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_of_changes_can_be_read_past_and_undone(
        acts in prop::collection::vec((0..6, 0..NAMES.len(), 0..NAMES.len()), 1..9),
    ) {
        let start = [("A.md", "a\nx\nx\n"), ("B.md", "x\nb\n"), ("F/A.md", "x\n"), ("F/D.md", "x\n")];
        let vault = tracked(&start);
        for (act, one, other) in acts {
            let (one, other) = (NAMES[one], NAMES[other]);
            match act {
                0 => vault.put(one, &format!("x\n{other}\nx\n")),
                1 => _ = fs::remove_file(vault.file(one)),
                2 | 3 if vault.file(one).exists() => mv(&vault, one, other),
                4 => _ = fs::rename(vault.file("F"), vault.file("G")),
                _ => _ = snapshot(&vault.vault),
            }
        }

        let all = operations(&vault.vault);
        for (name, text) in start.iter().filter(|_| !all.is_empty()) {
            let past = text_before(&vault.vault, name, all[all.len() - 1].id());
            prop_assert_eq!(&past.unwrap(), text);
        }
        for operation in &all {
            vault.undo(Some(operation.id())).unwrap();
        }
        let mut files = vault.contents();
        files.retain(|name, _| !name.ends_with('/'));
        prop_assert_eq!(files, start.map(|(name, text)| (name.to_owned(), text.to_owned())).into());
    }
}
