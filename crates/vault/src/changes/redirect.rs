//! Pointing the links to a missing file, such as a misspelt name, at one that exists.

use std::collections::BTreeMap;

use notes::links::{Move, Redirected};
use notes::summary::name_hash;
use notes::{Code, Error, Result};
use rayon::prelude::*;

use super::follow::{Job, renamed_path};
use super::rename::{Links, Rename};
use crate::draft::Draft;
use crate::reading::Named;

/// Adds to the refusal of a rename, if `from` is missing and links name it.
pub(super) fn advise_redirect(draft: &Draft<'_>, from: &str, mut cause: Error) -> Error {
    let is_linked = || {
        let Ok(Named::Nothing(missing)) = draft.names().look_up(from) else {
            return false;
        };
        let name = name_hash(&missing.path);
        let files = draft.reader.snapshot().par_files();
        files.any(|file| file.summary().all_links().any(|link| link.name == name))
    };

    if cause.code == Code::NotFound && is_linked() {
        cause.message += ". To point the links to that name at `to`, set `merge`";
    }
    cause
}

/// Fails with `not_found` if nothing names `request.from` either.
pub(super) fn redirect_links(
    draft: &mut Draft<'_>,
    request: &Rename<'_>,
    not_found: Error,
) -> Result<()> {
    let missing = match draft.names().look_up(request.from)? {
        Named::Nothing(missing) if request.links == Links::Update => missing.path,
        _ => return Err(not_found),
    };
    let target = draft.find_to_read(request.to)?;

    let after = draft.overlay().resolver();
    let mut before = after.clone();
    before.insert(&missing);

    let policy = &draft.reader.policy;
    let moved = Move {
        from: &missing,
        to: target.path(),
        before: &before,
        after: &after,
        is_secret: &|path| policy.is_hidden(path),
    };
    let links = Redirected(&moved);
    let job = Job {
        renamed: renamed_path(draft, &moved, &links),
        targets: std::slice::from_ref(&missing),
        also: BTreeMap::new(),
        off_limits: request.force.into(),
    };

    if job.plan(draft)?.was_named {
        Ok(())
    } else {
        Err(not_found)
    }
}
