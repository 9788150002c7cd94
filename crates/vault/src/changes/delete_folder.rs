//! Removing a folder that holds no file.

use std::io;

use notes::path::{self, VaultPath};
use notes::text::listing;
use notes::{Result, bail};

use crate::draft::Draft;
use crate::files::io_error;
use crate::policy::Writable;
use crate::reading::Literal;

/// The folder `name`, if earlier steps have removed its last file. Other kinds of change treat such
/// a folder as missing.
pub(super) fn emptied_folder(draft: &Draft<'_>, name: &str) -> Result<Option<Writable>> {
    let written = Literal::parse(draft.reader, name)?.path;
    let folder = draft.target(&written)?.path;
    let overlay = draft.overlay();

    let is_emptied = !name.contains("[[")
        && overlay.is_folder_on_disk(folder.path())
        && overlay.has_touched_within(folder.path())
        && overlay.files_in(folder.path()).is_empty();
    let is_meant =
        is_emptied && (name.ends_with(['/', '\\']) || !overlay.has_file(&written.with_md())?);
    Ok(is_meant.then_some(folder))
}

/// Removes `folder` with the empty folders in it. Each is a step, so that undo brings them all back.
pub(super) fn delete_folder(draft: &mut Draft<'_>, folder: &Writable) -> Result<()> {
    if !draft.overlay().files_in(folder.path()).is_empty() {
        bail!(
            Invalid,
            "{folder} is a folder that is not empty; delete its files first, one by one or in a transaction"
        );
    }

    for path in folders_from(draft, folder.path())?.iter().rev() {
        let policy = &draft.reader.policy;
        if !policy.is_writable(path) || policy.guards_inside(path) {
            bail!(
                Forbidden,
                "removing {folder} would touch what the owner has put off limits; leave it"
            );
        }
        let place = draft.target(path)?.path;
        draft.remove_folder(&place)?;
    }
    Ok(())
}

/// `top` and the folders below it, parents first. Fails if anything else is left in them.
fn folders_from(draft: &Draft<'_>, top: &VaultPath) -> Result<Vec<VaultPath>> {
    let mut folders = vec![top.clone()];
    let mut unlisted = Vec::new();

    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned() {
        next += 1;
        draft.reader.budget().check()?;
        let disk = draft.reader.parts.files.locate(&folder)?.disk;
        let list = || {
            disk.open_folder()?
                .entries()?
                .collect::<io::Result<Vec<_>>>()
        };

        for entry in list().map_err(|cause| io_error(&folder, &cause))? {
            let written = path::join(&folder, &entry.file_name().to_string_lossy());
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            match VaultPath::from_listing(&written) {
                Ok(path) if is_folder => folders.push(path),
                Ok(path) if draft.overlay().has_touched(&path) => {}
                _ if draft.reader.policy.is_hidden(&written) => {
                    unlisted.push("another file".to_owned())
                }
                _ => unlisted.push(written),
            }
        }
    }

    if !unlisted.is_empty() {
        bail!(
            Invalid,
            "{top} is not empty: it holds {}, which no tool can delete; the owner can remove it",
            listing(unlisted)
        );
    }
    Ok(folders)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use query::Budget;

    use crate::Limits;
    use crate::changes::tests::move_note;
    use crate::changes::{Force, delete};
    use crate::fixture::{Fixture, assert_refused, hiding};

    fn with_folder(files: &[(&str, &str)], limits: Limits) -> Fixture {
        let vault = Fixture::limited(files, limits);
        fs::create_dir_all(vault.file("Inbox/a/b")).unwrap();
        vault
    }

    #[test]
    fn empty_folders_go_and_come_back() {
        let vault = with_folder(&[], hiding("Private"));
        let before = vault.contents();

        let preview = vault.preview(|draft| delete(draft, "inbox", Force::Off));
        assert_eq!(
            preview.unwrap().diff.unwrap(),
            "remove folder Inbox/a/b\nremove folder Inbox/a\nremove folder Inbox\n"
        );
        vault
            .write(|draft| delete(draft, "Inbox/", Force::Off))
            .unwrap();
        assert_eq!(vault.changes(), "");

        let undo = vault.undo(None).unwrap().op.unwrap();
        assert_eq!(vault.contents(), before);
        vault.undo(Some(&undo)).unwrap();
        assert_eq!(vault.changes(), "");
    }

    #[test]
    fn a_folder_goes_in_the_transaction_that_empties_it() {
        let vault = Fixture::new(&[("Inbox/Idea.md", "x"), ("Old/Inbox.md", "")]);
        let tidied = vault.write(|draft| {
            move_note(draft, "Idea", "Old/Idea")?;
            delete(draft, "Inbox", Force::Off)
        });
        assert_eq!(
            vault.changes(),
            "Inbox/ is gone\nInbox/Idea.md is gone\nOld/Idea.md: \"x\"\n"
        );

        vault.undo(tidied.unwrap().op.as_ref()).unwrap();
        assert_eq!(vault.changes(), "");
    }

    #[test]
    fn any_file_keeps_its_folder() {
        for (file, cause) in [
            (
                "Inbox/a/N.md",
                "invalid: Inbox is a folder that is not empty",
            ),
            (
                "Inbox/a/.DS_Store",
                "invalid: Inbox is not empty: it holds Inbox/a/.DS_Store",
            ),
        ] {
            let vault = with_folder(&[(file, "")], Limits::default());
            assert_refused(
                vault.write(|draft| delete(draft, "Inbox", Force::Off)),
                cause,
            );
        }

        let vault = with_folder(&[], hiding("Inbox/a/b"));
        let refused = vault.write(|draft| delete(draft, "Inbox", Force::Off));
        assert_refused(refused, "forbidden: removing Inbox would touch");
    }

    #[test]
    fn a_folder_that_has_gained_a_file_is_not_removed_on_approval() {
        for file in ["Inbox/New.md", "Inbox/.DS_Store"] {
            let review = vec!["Inbox".to_owned()];
            let vault = with_folder(
                &[],
                Limits {
                    review,
                    ..Limits::default()
                },
            );
            let waiting = vault.write(|draft| delete(draft, "Inbox", Force::Off));
            vault.put(file, "");
            let before = vault.contents();

            let reviewer = vault.vault.reviewer(&Budget::unlimited()).unwrap();
            assert_refused(
                reviewer.approve(&waiting.unwrap().op.unwrap(), crate::FileChoice::All),
                "conflict: Inbox ",
            );
            assert_eq!(vault.contents(), before);
        }
    }
}
