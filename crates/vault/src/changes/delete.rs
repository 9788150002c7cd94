//! Moving a file to the trash.

use std::collections::BTreeSet;
use std::slice;

use notes::path::VaultPath;
use notes::summary::{Summary, name_hash};
use notes::text::listing;
use notes::{Result, bail, error, links};
use protocol::Switch;

use super::delete_folder::{delete_folder, emptied_folder};
use super::follow::remark_on_deleted;
use super::force::Force;
use super::source::Source;
use crate::draft::{Draft, FileText};

/// Trashes the file `name`, or removes that empty folder. A file that other notes link to takes `force`.
pub fn delete(draft: &mut Draft<'_>, name: &str, force: Force) -> Result<()> {
    if let Some(folder) = emptied_folder(draft, name)? {
        return delete_folder(draft, &folder);
    }
    let file = match Source::find(draft, name)? {
        Source::File(file) => file,
        Source::Folder(folder) => return delete_folder(draft, &folder),
    };
    draft.reader.policy.check_switch(Switch::Delete)?;

    if force == Force::Off {
        let sources = files_linking_to(draft, file.path())?;
        if !sources.is_empty() {
            let sources = listing(sources);
            bail!(
                Linked,
                "{file} is linked from {sources}; set `force` to break those links"
            );
        }

        let refusal = error!(
            Linked,
            "{file} is linked from a note that is off limits; set `force` to break that link"
        );
        draft.guard_hidden_links(slice::from_ref(file.path()), refusal);
    }

    remark_on_deleted(draft, file.path())?;
    draft.trash(&file)
}

fn files_linking_to(draft: &mut Draft<'_>, target: &VaultPath) -> Result<Vec<VaultPath>> {
    let resolver = draft.overlay().resolver();
    let links_to_target = |file: &FileText| {
        let mut links = links::in_file(&file.path, &file.text).into_iter();
        file.path != *target
            && links.any(|link| resolver.resolve(&link.path, &file.path) == Some(target))
    };

    let name = name_hash(target);
    let may_link =
        |_: &VaultPath, summary: &Summary| summary.all_links().any(|link| link.name == name);
    let candidates = draft.texts_where(BTreeSet::new(), may_link)?;
    Ok(candidates
        .into_iter()
        .filter(links_to_target)
        .map(|file| file.path)
        .collect())
}
