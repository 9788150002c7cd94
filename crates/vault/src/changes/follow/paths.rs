//! The queries that name a file or folder which moves or goes.

use std::sync::Arc;

use notes::Result;
use notes::links::{Move, Retarget};
use notes::path::{self, Kind, VaultPath};
use notes::queries;
use notes::text::listing;
use query::follow::{MovedPath, Renamed};

use super::{Job, OffLimits, remark_on_settings};
use crate::config::named::Name;
use crate::draft::{BrokenLink, Draft};

/// No path in a vault can be this.
const NOWHERE: &str = ".trash";

/// Describes a planned move for [`query::follow`], with the facts about other paths that decide how
/// a query is rewritten.
pub(in crate::changes) fn renamed_path<'a, 'r: 'a>(
    draft: &Draft<'r>,
    moved: &'a Move<'a>,
    links: &'a dyn Retarget,
) -> Renamed<'a> {
    let names_folder = |note: &str| {
        let namesake = VaultPath::from_listing(path::without_md(note));
        namesake.is_ok_and(|folder| !draft.overlay().files_in(&folder).is_empty())
    };

    let policy = &draft.reader.policy;
    let on_disk = Arc::clone(draft.overlay().on_disk());
    let is_in_other_path = move |text: &str| {
        let text = path::key(text);
        let is_other = |path: &str| !path::is_within(path, moved.from) && !policy.is_hidden(path);

        let mut notes = on_disk.files().iter().filter(|it| it.kind == Kind::Note);
        notes.any(|note| path::key(&note.path).contains(&text) && is_other(&note.path))
    };

    Renamed::Path(MovedPath {
        is_in_other_path: Box::new(is_in_other_path),
        moved,
        links,
        is_shadowed: names_folder(moved.from),
        will_be_shadowed: names_folder(moved.to),
        has_longer_namesake: has_longer_namesake(draft, moved.from),
    })
}

fn has_longer_namesake(draft: &Draft<'_>, old: &str) -> bool {
    let files = draft.overlay().on_disk().files();
    let first = files.partition_point(|entry| entry.path.as_str() < old);

    let paths = files[first..].iter().map(|entry| &entry.path);
    paths
        .take_while(|other| other.starts_with(old))
        .any(|other| !path::is_within(other, old) && !draft.reader.policy.is_hidden(other))
}

/// Tells the caller of the queries, scripts and settings that name a `file` which is about to go.
pub(in crate::changes) fn remark_on_deleted(draft: &mut Draft<'_>, file: &VaultPath) -> Result<()> {
    let before = draft.overlay().resolver();
    let mut after = before.clone();
    after.remove(file);

    let gone = Move {
        from: file,
        to: NOWHERE,
        before: &before,
        after: &after,
        is_secret: &|_| false,
    };
    let mut users = Job::new(renamed_path(draft, &gone, &gone), OffLimits::Leave).users(draft)?;
    users.retain(|user| user != file);

    if !users.is_empty() {
        let users = listing(users);
        draft.remark(format!(
            "queries, scripts or properties in {users} may still name {file}; check them"
        ));
    }
    remark_on_settings(draft, Name::Path(file), file);
    Ok(())
}

/// The queries that name a path which the plan moves, and that the plan does not update. Each is
/// given as a link whose target is the query's text, so that an approval can detect queries that
/// were written while the change waited.
pub(crate) fn queries_left_behind(draft: &mut Draft<'_>) -> Result<Vec<BrokenLink>> {
    let moves: Vec<_> = draft
        .moves()
        .map(|(from, to)| (from.clone(), to.clone()))
        .collect();
    if moves.is_empty() {
        return Ok(Vec::new());
    }

    let policy = &draft.reader.policy;
    let syntax = draft.reader.parts.config.query_syntax();
    let before = draft.overlay().on_disk().resolver().clone();
    let after = draft.overlay().resolver();

    let mut left_behind = Vec::new();
    for (from, to) in &moves {
        let moved = Move {
            from,
            to,
            before: &before,
            after: &after,
            is_secret: &|path| policy.is_hidden(path),
        };
        let job = Job::new(renamed_path(draft, &moved, &moved), OffLimits::Leave);

        for file in job.candidates(draft)? {
            let all = queries::in_file(file.path.kind(), &file.text, &syntax).into_iter();
            let stale = all.filter(|query| job.renamed.rewrites(&file.path, query));
            left_behind.extend(stale.map(|query| BrokenLink {
                path: file.path.clone(),
                line: 0,
                target: query.source.into(),
            }));
        }
    }
    Ok(left_behind)
}
