//! Pointing the links to a missing file, such as a misspelt name, at one that exists.

use std::collections::BTreeMap;

use notes::links::{Move, Redirected};
use notes::{Error, Result};

use super::follow::{Job, place_of};
use super::rename::{Links, Rename};
use crate::draft::Draft;
use crate::reading::Named;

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
        renamed: place_of(draft, &moved, &links),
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
