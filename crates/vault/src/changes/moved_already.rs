//! Letting links and queries follow files that another program has moved.

use notes::Result;

use super::follow::remark_on_settings;
use super::force::Force;
use super::rename::follow_move;
use crate::config::named::Name;
use crate::draft::Draft;
use crate::plan::Via;
use crate::policy::Locate;
use crate::tracking::DoneMove;

/// Plans the link updates that a rename would have made for `moves`. Files that are off limits stay
/// as they are.
///
/// A scratch draft reverses the moves, and then repeats them one by one as renames. Only its final
/// texts go into the real plan.
pub(crate) fn follow_done_moves(draft: &mut Draft<'_>, moves: &[DoneMove]) -> Result<()> {
    let mut trial = Draft::new(draft.reader)?;

    let mut taken_back = Vec::new();
    for moved @ DoneMove { from, to, files } in moves.iter().rev() {
        // With a new file at the old path, the move was a backup, and the links are right as they are.
        let at_old_path = trial.overlay().locate(from)?;
        if !(at_old_path.is_file && at_old_path.path == *from) {
            for old in files {
                trial.suppose_move(&old.after_move(from, to), old.clone());
            }
            taken_back.push(moved);
        }
    }

    for DoneMove { from, to, files } in taken_back.into_iter().rev() {
        let before = trial.overlay().resolver();
        for old in files {
            trial.suppose_move(old, old.after_move(from, to));
        }
        remark_on_settings(&mut trial, Name::Path(from), from);
        follow_move(&mut trial, (from, to), files, &before, Force::On)?;
    }

    draft.allow_captured_links();
    for rewrite in trial.overlay().rewrites() {
        let file = draft.target(rewrite.path)?.path;
        let old = draft.text(&file)?.raw().into_owned();
        if Some(old.as_str()) == rewrite.old {
            draft.replace_raw(&file, &old, rewrite.new, Via::Whole)?;
        }
    }
    draft.outcome.links_rewritten = trial.outcome.links_rewritten;
    draft.outcome.remarks.append(&mut trial.outcome.remarks);
    Ok(())
}
