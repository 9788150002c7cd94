//! The check that a merge has left every line under the headings and list items that its writer
//! put it under.
//!
//! Edits that do not touch can still clash: taking a heading away hands the lines that were written
//! below it since to the section above.

use std::collections::HashSet;

use super::outline::{Outline, TOP, are_versions};
use super::{Merge, Overlap};
use crate::plan::hunk::Run;

/// The number that each line of the two sides has in the merged text.
pub(super) struct Numbers {
    pub of_current: Vec<Option<usize>>,
    pub of_changed: Vec<Option<usize>>,
}

/// The error is a line of the merged text that has another parent than it should.
pub(super) fn check(
    merge: &Merge<'_>,
    merged: &Outline<'_>,
    numbers: &Numbers,
) -> Result<(), usize> {
    let Merge {
        changed,
        current,
        pairing,
        ..
    } = merge;
    let title = pairing.title.and_then(|title| numbers.of_current[title]);
    let untitled = |line: usize| if Some(line) == title { TOP } else { line };
    let parent_of = |line: usize| untitled(merged[line].parent);

    for line in changed.filled(1..changed.end()) {
        let expected = numbers.of_changed[changed[line].parent];
        if let Some(number) = numbers.of_changed[line]
            && expected != Some(parent_of(number))
        {
            return Err(number);
        }
    }

    // Where the stored change gives old lines a new parent, their new siblings go along.
    let (old_lines, later_lines): (Vec<usize>, Vec<usize>) = current
        .filled(1..current.end())
        .partition(|&line| pairing.old_of(line).is_some());
    let parents = |line: usize| Some((current[line].parent, parent_of(numbers.of_current[line]?)));
    let regrouped: HashSet<(usize, usize)> = old_lines.into_iter().filter_map(parents).collect();

    for line in later_lines {
        let Some((number, (was, is))) = numbers.of_current[line].zip(parents(line)) else {
            continue;
        };
        let is_same = match numbers.of_current[was] {
            Some(kept) => untitled(kept) == is,
            None => is_rewritten_as(merge, was, is, merged, numbers),
        };
        if !is_same && !regrouped.contains(&(was, is)) {
            return Err(number);
        }
    }
    Ok(())
}

/// Whether the stored change has put the merged line `new` in the place of the current line `old`.
fn is_rewritten_as(
    merge: &Merge<'_>,
    old: usize,
    new: usize,
    merged: &Outline<'_>,
    numbers: &Numbers,
) -> bool {
    let Some(in_base) = merge.pairing.old_of(old) else {
        return false;
    };
    let run = merge.runs.partition_point(|run| run.old.end <= in_base);
    let Some(run) = merge.runs.get(run).filter(|run| !run.new.is_empty()) else {
        return false;
    };
    let offset = numbers.of_changed[run.new.start].and_then(|start| new.checked_sub(start));

    offset.is_some_and(|offset| {
        let is_in_its_place = run.old.len() == run.new.len() && run.old.start + offset == in_base;
        offset < run.new.len()
            && (is_in_its_place || are_versions(&merge.current[old], &merged[new]))
    })
}

/// The headings and list items that `runs` take away in one place and write in another.
pub(super) fn moved(old: &Outline<'_>, new: &Outline<'_>, runs: &[Run]) -> Vec<usize> {
    let written = runs.iter().flat_map(|run| run.new.clone());
    let written: HashSet<&str> = written.map(|line| new[line].text()).collect();

    let removed = runs.iter().flat_map(|run| run.old.clone());
    removed
        .filter(|&line| old.has_children(line) && written.contains(old[line].text()))
        .collect()
}

/// A diff shows a moved section as a few changed lines, and takes equal lines of other sections for
/// the rest. So a later edit in it would stay behind.
pub(super) fn check_moved_are_unedited(merge: &Merge<'_>) -> Result<(), Overlap> {
    let Merge { base, current, .. } = merge;

    for line in moved(base, &merge.changed, &merge.runs) {
        if let Some(today) = merge.pairing.new_of(line)
            && !(base.texts(base.subtree(line))).eq(current.texts(current.subtree(today)))
        {
            return Err(today..=current[today].end - 1);
        }
    }
    Ok(())
}
