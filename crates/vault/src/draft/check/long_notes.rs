//! Judging an edit at the end of a very long note, without parsing all that stands above it.

use notes::parse::split_last_piece;
use notes::path::Kind;

use super::{Findings, unresolved};
use crate::draft::Draft;
use crate::plan::Step;
use crate::reading::Rewrite;

impl Draft<'_> {
    /// The findings, if the plan is such an edit and is harmless. `None` means that the full check
    /// must run.
    pub(super) fn check_ends_only(&self, rewrites: &[Rewrite<'_>]) -> Option<Findings> {
        if !self.plan.steps().iter().all(Step::is_edit) {
            return None;
        }
        let ends: Vec<Option<Rewrite<'_>>> = rewrites.iter().map(edited_end).collect();
        if ends.iter().all(Option::is_none) {
            return None;
        }

        let mut remarks = Vec::new();
        let mut differences = Vec::new();
        for (end, whole) in ends.iter().zip(rewrites) {
            let (remark, difference) = self.check_file(end.as_ref().unwrap_or(whole)).ok()?;
            if difference.may_lose_part || !difference.removed.is_empty() {
                return None;
            }
            remarks.extend(remark);
            differences.push(difference);
        }

        Some(Findings {
            remarks,
            unresolved: unresolved::find(self, &differences, &[]),
            broken: Vec::new(),
            guarded: Vec::new(),
        })
    }
}

/// The last piece of a note, before and after, if all above it stays.
fn edited_end<'a>(file: &Rewrite<'a>) -> Option<Rewrite<'a>> {
    let old = file.old.filter(|_| file.path.kind() == Kind::Note)?;
    let (above, new_end) = split_last_piece(file.new);
    let old_end = old.strip_prefix(above).filter(|_| !above.is_empty())?;

    // The first line is what makes a piece one.
    (old_end.lines().next() == new_end.lines().next()).then_some(Rewrite {
        path: file.path,
        old: Some(old_end),
        new: new_end,
    })
}
