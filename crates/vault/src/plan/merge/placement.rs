//! Where in today's text each run of changed lines belongs.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use super::outline::{Line, LineRole, TOP};
use super::{IfPresent, Merge, Overlap};
use crate::plan::hunk::Run;

/// The lines of the current text that a run replaces.
pub(super) struct Placement {
    pub lines: Range<usize>,
    /// Whether those lines are the run's new ones already.
    pub is_done: bool,
}

/// Where new lines go, and the lines around that place that the base did not have.
struct Spot {
    at: usize,
    later_lines: Range<usize>,
}

/// The surroundings in the base of a run that only inserts lines.
struct Seam<'m> {
    /// The first of them that is not blank.
    first: &'m Line<'m>,
    /// The line of the base that they went above.
    place: usize,
    /// The nearest lines with text on either side.
    above: usize,
    below: usize,
    /// Whether nothing follows under their parent.
    ends_parent: bool,
    /// Whether no blank line parts them from that neighbour.
    joins_above: bool,
    joins_below: bool,
}

impl<'m> Seam<'m> {
    fn of(merge: &'m Merge<'_>, run: &Run) -> Seam<'m> {
        let Merge { base, changed, .. } = merge;
        let first = changed.filled(run.new.clone()).next();
        let first = &changed[first.unwrap_or(run.new.start)];

        let place = run.old.start;
        let (above, below) = (base.filled_before(place), base.filled_from(place));
        let ends_parent = base.get(below).is_none_or(|next| next.rank < first.rank);
        let starts_apart = matches!(
            changed[run.new.start].role,
            LineRole::Blank | LineRole::Heading
        );
        Seam {
            first,
            place,
            above,
            below,
            ends_parent,
            joins_above: above + 1 == place && !starts_apart,
            joins_below: below == place && !changed[run.new.end - 1].is_blank() && !ends_parent,
        }
    }

    /// Whether the lines go on with the paragraph or list that the base's `line` is in.
    fn continues(&self, merge: &Merge<'_>, line: usize) -> bool {
        self.joins_above && (line..self.place).all(|line| !merge.base[line].is_blank())
    }
}

pub(super) struct Placer<'m, 'a> {
    merge: &'m Merge<'a>,
    /// The labels of the current lines that the base does not have there.
    unpaired: OnceCell<HashSet<&'a str>>,
    /// For each line of the base, the nearest above it that has text and is paired.
    paired_above: Vec<usize>,
}

impl<'m, 'a> Placer<'m, 'a> {
    pub fn new(merge: &'m Merge<'a>) -> Placer<'m, 'a> {
        let mut paired_above = vec![TOP];
        for line in TOP..merge.base.end() {
            let is_anchor = !merge.base[line].is_blank() && merge.pairing.new_of(line).is_some();
            paired_above.push(if is_anchor { line } else { paired_above[line] });
        }

        Placer {
            merge,
            unpaired: OnceCell::new(),
            paired_above,
        }
    }

    pub fn place_run(&self, run: &Run) -> Result<Placement, Overlap> {
        let placement = if run.old.is_empty() {
            self.insert(run)
        } else {
            self.replace(run)
        };
        placement.ok_or_else(|| self.overlap(run))
    }

    fn replace(&self, run: &Run) -> Option<Placement> {
        let mut found = self.find(run.old.clone());
        if found.is_none() && run.new.is_empty() && self.merge.if_present == IfPresent::Repeat {
            found = self.find_copy_above(run.old.clone());
        }

        match found {
            Some(lines) => Some(Placement {
                lines,
                is_done: false,
            }),
            None if self.has_moved_away(run) => None,
            None => Some(Placement {
                lines: self.find_result(run)?,
                is_done: true,
            }),
        }
    }

    /// Where the base's lines `old` stand today, if they are unchanged and still together.
    fn find(&self, old: Range<usize>) -> Option<Range<usize>> {
        let Merge {
            base,
            current,
            pairing,
            ..
        } = self.merge;

        // A blank line is known only by its neighbours, so it counts only where there is no other.
        let mut known: Vec<usize> = base.filled(old.clone()).collect();
        if known.is_empty() {
            known.push(old.start);
        }
        let start_by = |&line: &usize| Some(pairing.new_of(line)?.checked_sub(line - old.start));
        let start = known.iter().find_map(start_by)??;
        let lines = start..start + old.len();

        let is_in_step = |&line: &usize| {
            let today = start + (line - old.start);
            pairing.new_of(line).is_none_or(|paired| paired == today)
                && pairing.old_of(today).is_none_or(|paired| paired == line)
        };
        let is_same = base.texts(old.clone()).eq(current.texts(lines.clone()));
        (start > TOP && is_same && known.iter().all(is_in_step)).then_some(lines)
    }

    /// Of several equal runs, one below the other, any may go.
    fn find_copy_above(&self, mut old: Range<usize>) -> Option<Range<usize>> {
        let base = &self.merge.base;
        loop {
            let above = old.start.checked_sub(old.len())?..old.start;
            if !base.texts(above.clone()).eq(base.texts(old)) {
                return None;
            }
            if let Some(lines) = self.find(above.clone()) {
                return Some(lines);
            }
            old = above;
        }
    }

    /// A line that stands elsewhere now has not been removed, though its place is empty.
    fn has_moved_away(&self, run: &Run) -> bool {
        let Merge {
            base,
            changed,
            current,
            pairing,
            ..
        } = self.merge;
        let unpaired = self.unpaired.get_or_init(|| {
            let lines = current.filled(1..current.end());
            let unpaired = lines.filter(|&line| pairing.old_of(line).is_none());
            unpaired.map(|line| current[line].label()).collect()
        });

        let new: HashSet<&str> = changed.texts(run.new.clone()).collect();
        base.filled(run.old.clone())
            .any(|line| unpaired.contains(base[line].label()) && !new.contains(base[line].text()))
    }

    /// Where somebody else has put the run's new lines in the place of its old ones.
    fn find_result(&self, run: &Run) -> Option<Range<usize>> {
        let Merge {
            base,
            changed,
            current,
            pairing,
            ..
        } = self.merge;
        let above = pairing.new_of(base.filled_before(run.old.start))?;

        if changed.filled(run.new.clone()).next().is_none() {
            let next = current.filled_from(above + 1);
            let is_edited = next < current.end() && pairing.old_of(next).is_none();
            let is_left = |line: usize| pairing.new_of(line).is_some();
            let is_gone = !is_edited && !base.filled(run.old.clone()).any(is_left);
            return is_gone.then_some(above + 1..above + 1);
        }

        let start = above + (run.old.start - base.filled_before(run.old.start));
        let lines = start..start + run.new.len();
        if !changed
            .texts(run.new.clone())
            .eq(current.texts(lines.clone()))
        {
            return None;
        }

        let is_own = |line: usize| {
            pairing
                .old_of(line)
                .is_none_or(|old| run.old.contains(&old))
        };
        let is_left = |line: usize| {
            pairing
                .new_of(line)
                .is_some_and(|today| !lines.contains(&today))
        };
        let is_whole =
            current.filled(lines.clone()).all(is_own) && !base.filled(run.old.clone()).any(is_left);
        is_whole.then_some(lines)
    }

    fn insert(&self, run: &Run) -> Option<Placement> {
        let spot = self.spot_for(run)?;

        // A property can be there only once.
        let may_repeat =
            self.merge.if_present != IfPresent::Skip && run.new.start >= self.merge.changed.body;
        let copy = (!may_repeat).then(|| self.copy_in(spot.later_lines, run));

        Some(match copy.flatten() {
            Some(lines) => Placement {
                lines,
                is_done: true,
            },
            None => Placement {
                lines: spot.at..spot.at,
                is_done: false,
            },
        })
    }

    /// The run's new lines among the `later` ones. Blank lines around them do not count.
    fn copy_in(&self, later: Range<usize>, run: &Run) -> Option<Range<usize>> {
        let Merge {
            changed,
            current,
            pairing,
            ..
        } = self.merge;
        let first = changed.filled(run.new.clone()).next();
        let wanted = match first {
            Some(first) => first..changed.filled_before(run.new.end) + 1,
            None => run.new.clone(),
        };

        let is_copy = |lines: &Range<usize>| {
            let is_new = |line: usize| pairing.old_of(line).is_none();
            let has_text = |line: &usize| first.is_none() || !current[*line].is_blank();
            changed
                .texts(wanted.clone())
                .eq(current.texts(lines.clone()))
                && lines.clone().filter(has_text).all(is_new)
        };
        let starts = later.start..(later.end + 1).saturating_sub(wanted.len());
        starts
            .map(|start| start..start + wanted.len())
            .find(is_copy)
    }

    /// New lines stay beside the neighbour that they were written against.
    fn spot_for(&self, run: &Run) -> Option<Spot> {
        let Merge {
            current, pairing, ..
        } = self.merge;
        let seam = Seam::of(self.merge, run);
        let beside = |at: usize| Spot {
            at,
            later_lines: at.saturating_sub(run.new.len()).max(1)..at + run.new.len(),
        };
        if seam.first.role == LineRole::Properties {
            return Some(beside(1));
        }

        let anchor = self.paired_above[seam.place];
        let has_above = anchor == seam.above;
        if !has_above && seam.joins_above && self.has_lost_list(seam.above) {
            return None;
        }

        let below = pairing.new_of(seam.below).filter(|_| !seam.ends_parent);
        let continues_anchor = seam.continues(self.merge, anchor);
        let follows_anchor = match (has_above, seam.joins_below) {
            (true, true) => seam.joins_above || below.is_none(),
            (true, false) => true,
            (false, joins_below) => seam.ends_parent || (continues_anchor && !joins_below),
        };
        if follows_anchor {
            return self.spot_below(anchor, &seam, run);
        }

        let below = below?;
        let before = current.filled_before(below);
        // The end of a paragraph needs that paragraph, though it may have been reworded.
        let has_lost_paragraph =
            seam.joins_above && !seam.joins_below && pairing.old_of(before).is_some();
        let blanks = (below - 1 - before).min(seam.below - seam.place);
        (!has_lost_paragraph).then(|| beside(below - blanks))
    }

    /// The place below `anchor`, and below the lines that have been added to it since.
    fn spot_below(&self, anchor: usize, seam: &Seam<'_>, run: &Run) -> Option<Spot> {
        let Merge {
            base,
            current,
            pairing,
            ..
        } = self.merge;
        let first = seam.first;
        let start = self.after_subtree(anchor, run, first.rank)?;

        // Past a blank line or the end of its list, the lines are about something else.
        let stays = seam.continues(self.merge, anchor) && base[anchor].role != LineRole::Heading;
        let is_in_list =
            stays && base[anchor].role == LineRole::Item && first.role == LineRole::Item;
        let may_pass = |&line: &usize| match &current[line] {
            own if own.is_blank() => !stays,
            own if is_in_list && own.role == LineRole::Text && own.rank == first.rank => false,
            own => pairing.old_of(line).is_none() && own.rank >= first.rank,
        };

        // An edited neighbour below would be passed like any new line.
        let has_end = seam.ends_parent
            || pairing.new_of(seam.below).is_some()
            || (stays && !seam.joins_below);
        let end = match has_end {
            true => start + (start..current.end()).take_while(may_pass).count(),
            false => current.filled_from(start),
        };

        let after_text = start.max(current.filled_before(end) + 1);
        let at = end.min(after_text + (seam.place - seam.above - 1));
        Some(Spot {
            at,
            later_lines: start..end.max(at + run.new.len()),
        })
    }

    /// Whether the line that introduced the list of `item` has gone too, as a day goes from a week.
    fn has_lost_list(&self, item: usize) -> bool {
        let Merge { base, pairing, .. } = self.merge;
        let mut gone = self.paired_above[item] + 1..item;

        base[item].role == LineRole::Item
            && gone.any(|line| {
                base[line].role == LineRole::Text
                    && base[line].parent == base[item].parent
                    && base[line + 1].role == LineRole::Item
                    && pairing.new_of(line).is_none()
            })
    }

    /// The current line after `anchor`, and after all else in the sibling that `anchor` ends.
    fn after_subtree(&self, anchor: usize, run: &Run, rank: usize) -> Option<usize> {
        let Merge {
            base,
            changed,
            current,
            pairing,
            ..
        } = self.merge;
        let ancestors = std::iter::successors(Some(anchor), |&line| Some(base[line].parent));
        let is_passed = |&line: &usize| {
            line != TOP && base[line].rank >= rank && base[line].end <= run.old.start
        };

        let start = match ancestors.take_while(is_passed).last() {
            Some(sibling) => current[pairing.new_of(sibling)?].end,
            None => pairing.new_of(anchor)? + 1,
        };
        let is_in_body = run.new.start >= changed.body;
        Some(if is_in_body {
            start.max(current.body)
        } else {
            start
        })
    }

    /// The current lines that stand where the run's old ones did.
    pub fn overlap(&self, run: &Run) -> Overlap {
        let Merge {
            current, pairing, ..
        } = self.merge;
        let last = (current.end() - 1).max(1);
        let anchor = pairing.new_of(self.paired_above[run.old.start]);
        let start = current.filled_from(anchor.unwrap_or(TOP) + 1).min(last);

        let is_in_its_place = |&line: &usize| {
            let old = pairing.old_of(line);
            old.is_none_or(|old| run.old.contains(&old))
        };
        let lines = current.filled(start..current.end());
        start..=lines.take_while(is_in_its_place).last().unwrap_or(start)
    }
}
