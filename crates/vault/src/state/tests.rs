use std::fs;
use std::path::{Path, PathBuf};

use notes::Result;
use query::Budget;

use crate::changes::append;
use crate::fixture::{DATA_JSON, Fixture, assert_refused, reader_of, refusal, write_to};
use crate::{Backend, HistoryFilter, Limits, Options, Vault};

const APP_JSON: (&str, &str) = (".obsidian/app.json", "{}");
const HIDING: (&str, &str) = (DATA_JSON, r#"{"token":"one","hidden":["Diary"]}"#);

/// A vault with one operation in its history.
fn used(settings: &[(&str, &str)]) -> Fixture {
    let vault = Fixture::new(&[settings, &[("A.md", "a"), ("Diary/D.md", "d")]].concat());
    vault.write(|draft| append(draft, "A", "b")).unwrap();
    vault
}

fn server_at(vault: &Fixture, root: &Path) -> Vault {
    let options = Options {
        backend: Backend::Disk,
        state_dir: vault.state_dir(),
        ..Options::default()
    };
    Vault::open(root, options).unwrap()
}

fn operations_at(vault: &Fixture, root: &Path) -> Result<usize> {
    let server = server_at(vault, root);
    let reader = server.reader(&Budget::unlimited())?;
    let operations = server
        .history(&reader)
        .operations(&HistoryFilter::default());
    Ok(operations?.len())
}

fn moved(vault: &Fixture, name: &str) -> PathBuf {
    let to = vault.vault.root().with_file_name(name);
    fs::rename(vault.vault.root(), &to).unwrap();
    to
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

#[test]
fn history_follows_a_renamed_vault_and_not_a_new_one_at_its_old_path() {
    let vault = used(&[APP_JSON]);
    let renamed = moved(&vault, "renamed");
    vault.put(APP_JSON.0, "{}");
    vault.put("Other.md", "");

    assert_eq!(operations_at(&vault, vault.vault.root()).unwrap(), 0);
    assert_eq!(operations_at(&vault, &renamed).unwrap(), 1);
    assert_eq!(operations_at(&vault, vault.vault.root()).unwrap(), 0);

    let refusal = refusal(vault.write(|draft| append(draft, "Other", "x")));
    assert!(refusal.contains("holds another vault"), "{refusal}");
}

#[test]
fn a_vault_that_is_restored_from_a_backup_has_its_history() {
    for settings in [&[][..], &[APP_JSON], &[HIDING]] {
        let vault = used(settings);
        copy(&moved(&vault, "broken"), vault.vault.root());

        assert_eq!(operations_at(&vault, vault.vault.root()).unwrap(), 1);
        vault.undo(None).unwrap();
        assert_eq!(vault.text("A.md"), "a");
    }
}

#[test]
fn a_copy_has_a_history_of_its_own_and_a_move_to_another_disk_does_not() {
    let vault = used(&[HIDING]);
    let root = vault.vault.root();
    let (twin, elsewhere) = (root.with_file_name("twin"), root.with_file_name("moved"));

    copy(root, &twin);
    assert_eq!(operations_at(&vault, &twin).unwrap(), 0);
    assert_eq!(operations_at(&vault, root).unwrap(), 1);

    copy(root, &elsewhere);
    fs::remove_dir_all(root).unwrap();
    assert_eq!(operations_at(&vault, &elsewhere).unwrap(), 1);
}

#[test]
fn another_vault_with_the_same_folders_is_told_by_its_token() {
    let vault = used(&[HIDING]);
    copy(&moved(&vault, "first"), vault.vault.root());
    vault.put(DATA_JSON, r#"{"token":"two"}"#);

    assert_eq!(operations_at(&vault, vault.vault.root()).unwrap(), 0);
}

#[test]
fn a_mount_point_without_its_disk_is_refused_until_the_vault_is_back() {
    for settings in [&[][..], &[APP_JSON], &[HIDING]] {
        let vault = used(settings);
        let root = vault.vault.root();
        let away = moved(&vault, "away");
        assert_refused(vault.undo(None), "conflict: the vault's folder");

        fs::create_dir(root).unwrap();
        let started_meanwhile = server_at(&vault, root);
        for server in [&vault.vault, &started_meanwhile] {
            let refusal = refusal(write_to(server, |draft| append(draft, "Log", "x")));
            assert!(refusal.contains("mount its disk"), "{refusal}");
        }
        assert_eq!(fs::read_dir(root).unwrap().count(), 0);

        vault.put("stray.log", "");
        assert!(refusal(operations_at(&vault, root)).contains("mount its disk"));

        fs::remove_dir_all(root).unwrap();
        fs::rename(away, root).unwrap();
        write_to(&started_meanwhile, |draft| append(draft, "A", "c")).unwrap();
        assert_eq!(operations_at(&vault, root).unwrap(), 2);
    }
}

#[test]
fn a_server_that_starts_before_the_disk_is_mounted_obeys_a_renamed_settings_folder() {
    let vault = used(&[(".work/plugins/my-bridge/data.json", "{}")]);
    let away = moved(&vault, "away");
    fs::create_dir(vault.vault.root()).unwrap();
    let server = server_at(&vault, vault.vault.root());

    fs::remove_dir(vault.vault.root()).unwrap();
    fs::rename(away, vault.vault.root()).unwrap();
    vault.put(".work/plugins/my-bridge/data.json", HIDING.1);

    assert_refused(reader_of(&server).find("Diary/D"), "not_found");
}

#[test]
fn history_without_a_fingerprint_belongs_to_its_path_unless_that_is_bare() {
    let vault = used(&[]);
    let root = vault.vault.root();
    fs::remove_file(vault.vault.state_folder().join("vault.json")).unwrap();
    let away = moved(&vault, "away");

    fs::create_dir(root).unwrap();
    assert!(refusal(operations_at(&vault, root)).contains("mount its disk"));

    fs::remove_dir(root).unwrap();
    fs::rename(away, root).unwrap();
    assert_eq!(operations_at(&vault, root).unwrap(), 1);
}

#[test]
fn limits_hold_while_data_json_is_gone_and_end_when_others_are_saved() {
    let vault = used(&[HIDING]);
    let is_hidden = |server: &Vault| reader_of(server).find("Diary/D").is_err();

    fs::remove_dir_all(vault.file(".obsidian")).unwrap();
    assert!(is_hidden(&vault.other_server(Limits::default())));
    fs::remove_dir_all(vault.state_dir()).unwrap();
    assert!(is_hidden(&vault.vault));

    vault.put(HIDING.0, HIDING.1);
    assert!(is_hidden(&vault.vault));
    vault.put(DATA_JSON, "{}");
    assert!(!is_hidden(&vault.other_server(Limits::default())));
    fs::remove_file(vault.file(DATA_JSON)).unwrap();
    assert!(!is_hidden(&vault.vault));
}

#[test]
fn damaged_last_limits_close_the_vault_only_while_they_are_needed() {
    let vault = used(&[HIDING]);
    let damage = || fs::write(vault.vault.state_folder().join("limits.json"), "{").unwrap();

    damage();
    assert_eq!(operations_at(&vault, vault.vault.root()).unwrap(), 1);

    damage();
    fs::remove_file(vault.file(DATA_JSON)).unwrap();
    assert_refused(
        operations_at(&vault, vault.vault.root()),
        "forbidden: My Bridge's data.json is gone",
    );
}
