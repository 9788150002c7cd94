//! The store, after kills and damage, and as a release wrote it.

use std::path::{Path, PathBuf};

use super::*;
use crate::fixture::assert_refused;

fn folder(vault: &Fixture) -> PathBuf {
    vault.vault.state_folder().join("tracked")
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

#[test]
fn a_kill_between_the_journal_and_the_store_records_nothing_twice() {
    let vault = tracked(&[("A.md", "a\n"), ("B.md", "b\n"), ("C.md", "c\n")]);
    let saved = tempfile::tempdir().unwrap();
    copy_files(&folder(&vault), saved.path());

    vault.put("A.md", "edited\n");
    mv(&vault, "B.md", "F/B.md");
    rm(&vault, "C.md");
    snapshot(&vault.vault);
    copy_files(saved.path(), &folder(&vault));

    assert_eq!(operations(&vault.other_server(Limits::default())).len(), 1);
}

#[test]
fn a_lost_shard_does_not_make_its_files_new() {
    let vault = tracked(&[("A.md", "a\n")]);
    for entry in fs::read_dir(folder(&vault)).unwrap().flatten() {
        if entry.file_name() != "head.json" {
            fs::write(entry.path(), "[[\"A.m").unwrap();
        }
    }
    assert!(operations(&vault.vault).is_empty());

    vault.put("A.md", "b\n");
    assert!(newest_diff(&vault.vault).ends_with("-a\n+b\n"));
}

#[test]
fn a_damaged_or_newer_store_names_the_cure() {
    let vault = tracked(&[]);
    for (head, cause) in [
        ("{", "internal: the record of this vault is damaged"),
        (
            r#"{"version":2}"#,
            "invalid: this vault is tracked by a newer",
        ),
    ] {
        fs::write(folder(&vault).join("head.json"), head).unwrap();
        assert_refused(vault.write(|_| Ok(())), cause);
    }

    vault.vault.forget_snapshots(&Budget::unlimited()).unwrap();
    vault.write(|_| Ok(())).unwrap();
}

#[test]
fn bytes_that_do_not_compress_are_copied_whole() {
    use crate::tracking::file::{CopyLocation, StoredCopy};

    let hashes = (0..20_000u32).map(|it| protocol::Version::of(it.to_le_bytes()).to_string());
    let noise = hex::decode(hashes.collect::<String>()).unwrap();
    for bytes in [&noise[..], &[]] {
        let copy = StoredCopy::of(bytes);
        let CopyLocation::Unsaved(packed) = &copy.place else {
            panic!("a new copy is not saved");
        };
        assert_eq!(copy.unpack(packed).unwrap(), bytes);
    }
}

#[test]
fn the_first_version_of_the_format_opens() {
    let vault = Fixture::new(&[("Tea.md", "today\n"), ("Diary/Day.md", "okapi\n")]);
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/v1");
    copy_files(&formats.join("tracked"), &folder(&vault));
    copy_files(
        &formats.join("observed"),
        &vault.vault.state_folder().join("history"),
    );

    let tracked = snapshot(&vault.vault);
    assert_eq!(tracked.hide_flags, ["Diary"]);
    let journal = vault.vault.journal();
    // The clock need not be past the fixture's.
    let mut operations: Vec<_> = journal.operations().collect();
    operations.sort_by_key(|operation| operation.op.as_str() == "1a2cc012589");
    let [today, stored] = &operations[..] else {
        panic!("there should be two operations");
    };
    assert!(stored.is_outside() && stored.uncopied().len() == 1);

    let diff = journal.record(&today.op).unwrap().unwrap().plan().diff();
    assert!(
        diff.contains("-緑茶\n") && diff.contains("-sencha\n+today\n"),
        "{diff}"
    );
}
