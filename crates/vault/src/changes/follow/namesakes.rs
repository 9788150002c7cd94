//! Creating a file without capturing the links to another file of the same name.

use std::collections::BTreeMap;
use std::slice;
use std::sync::Arc;

use notes::Result;
use notes::links::{Link, Move, Retarget, Spelling};
use query::follow::Renamed;

use super::{Job, OffLimits};
use crate::draft::Draft;
use crate::plan::Via;
use crate::policy::Writable;

const OTHER_NAME: &str = "it would lead to the new file, so choose another name";

/// Plans a new file, and a longer path in each existing link that would otherwise resolve to it.
pub(in crate::changes) fn add_file(
    draft: &mut Draft<'_>,
    file: &Writable,
    bytes: Arc<[u8]>,
    via: Via,
) -> Result<()> {
    let path = file.path();
    let overlay = draft.overlay();
    // A file that takes the place of a deleted one is meant to get its links.
    let replaces_deleted =
        overlay.has_touched(path) && overlay.moves().all(|(from, _)| from != path);
    if replaces_deleted || !overlay.has_namesake(path) {
        return draft.add_file(file, bytes, via);
    }

    let before = draft.overlay().resolver();
    draft.add_file(file, bytes, via)?;

    let policy = &draft.reader.policy;
    let links = InOtherFiles(Move {
        from: path,
        to: path,
        before: &before,
        after: &draft.overlay().resolver(),
        is_secret: &|path| policy.is_hidden(path),
    });
    let job = Job {
        renamed: Renamed::Namesake(&links),
        targets: slice::from_ref(path),
        also: BTreeMap::new(),
        off_limits: OffLimits::Refuse(OTHER_NAME),
    };
    job.plan(draft).map(drop)
}

/// The new file's own links stay as they were given, and so do all that still reach their target.
struct InOtherFiles<'a>(Move<'a>);

impl Retarget for InOtherFiles<'_> {
    fn retarget(&self, source: &str, link: &Link) -> Result<Spelling> {
        if source == self.0.to || !self.0.may_catch(source, link) {
            return Ok(Spelling::Same);
        }
        self.0.retarget(source, link)
    }
}
