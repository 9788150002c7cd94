//! The three-way merge that brings a stored edit to a text that has changed since.
//!
//! Git's merge, and the crates that follow it, refuse edits on neighbouring lines, which in a note
//! are the usual case. They also take any equal line for the same one, and notes repeat lines such
//! as `- [ ] run` under every day. Here a change belongs to its headings, its parent list items and
//! its neighbours. It lands there, wherever those have moved, or is refused.

mod line_numbers;
mod outline;
mod pairing;
mod parents;
mod placement;
mod properties;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub(super) use line_numbers::renumbered;
use notes::canvas::Canvas;
use notes::path::Kind;
use notes::text::{cr_as_lf, line_ending, with_line_ending, without_bom};
use notes::{Result, yaml};
use outline::{Outline, TOP};
use pairing::Pairing;
use parents::Numbers;
use placement::{Placement, Placer};
use query::Budget;

use super::hunk::{self, Run};

/// The lines of the current text, from 1, that both sides have changed.
pub(super) type Overlap = RangeInclusive<usize>;

/// What to do where the current text looks as if it had the change already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfPresent {
    /// Treat it as applied. Somebody restored the text by hand, or it was never removed.
    Skip,
    /// Add the lines all the same, since two equal appends are two lines.
    Add,
    /// Apply it again, removing a copy too. The text looks changed because another operation made
    /// an equal change.
    Repeat,
}

/// The texts of one file.
#[derive(Clone, Copy)]
pub(super) struct MergeTexts<'a> {
    /// What the stored edit started from.
    pub base: &'a str,
    /// What it made of that.
    pub changed: &'a str,
    /// What the file holds today.
    pub current: &'a str,
}

#[derive(Debug, PartialEq)]
pub(super) enum Merged {
    Text(String),
    /// The conflicting lines, or `None` if the merged file as a whole would be invalid.
    Refused(Option<Overlap>),
}

/// The current text with the stored change made in it too. It fails only if the budget ends.
pub(super) fn merge(
    texts: MergeTexts<'_>,
    kind: Kind,
    if_present: IfPresent,
    budget: &Budget,
) -> Result<Merged> {
    let sides = Sides::new(texts);
    let outline = |text| budget.check().map(|()| Outline::new(text, kind));
    let base = outline(&sides.base.lines)?;
    let changed = outline(&sides.changed.lines)?;
    let current = outline(&sides.current.lines)?;
    let merge = Merge {
        runs: hunk::runs(&base.raw_lines(), &changed.raw_lines()),
        pairing: Pairing::new(&base, &current),
        base,
        changed,
        current,
        if_present,
    };
    let refused = |lines| Ok(Merged::Refused(Some(lines)));

    if let Err(lines) = parents::check_moved_are_unedited(&merge) {
        return refused(lines);
    }
    let placer = Placer::new(&merge);
    let mut placements = Vec::new();
    for run in &merge.runs {
        budget.check()?;
        match placer.place_run(run) {
            Ok(placement) => placements.push((placement, run)),
            Err(lines) => return refused(lines),
        }
    }

    let (lines, numbers) = match merge.splice(placements) {
        Ok(spliced) => spliced,
        Err(run) => return refused(placer.overlap(run)),
    };
    budget.check()?;
    if let Err(number) = parents::check(&merge, &Outline::new(&lines, kind), &numbers) {
        let is_at_or_before = |own: &Option<usize>| own.is_some_and(|own| own <= number);
        let line = numbers.of_current.iter().rposition(is_at_or_before);
        let line = line.unwrap_or(TOP).max(1);
        return refused(line..=line);
    }
    if !sides.is_sound(&lines, kind) {
        return Ok(Merged::Refused(None));
    }

    let last = merge.current.end() - 1;
    let ends_in_later_line = merge.pairing.old_of(last) != Some(merge.base.end() - 1)
        && numbers.of_current[last] == Some(lines.matches('\n').count());
    let text = sides.as_saved(lines, ends_in_later_line);
    Ok(Merged::Text(match line_ending(texts.current) {
        "\r" => with_line_ending(&text, "\r"),
        _ => text,
    }))
}

struct Merge<'a> {
    base: Outline<'a>,
    changed: Outline<'a>,
    current: Outline<'a>,
    /// From the base to the changed text.
    runs: Vec<Run>,
    /// From the base to the current text.
    pairing: Pairing,
    if_present: IfPresent,
}

impl Merge<'_> {
    /// The current text with each run at its placement. The error is a run that overlaps another.
    fn splice<'r>(
        &self,
        mut placements: Vec<(Placement, &'r Run)>,
    ) -> Result<(String, Numbers), &'r Run> {
        placements.sort_by_key(|(placement, _)| (placement.lines.start, placement.lines.end));
        let mut text = String::new();
        let mut numbers = Numbers {
            of_current: Vec::with_capacity(self.current.end()),
            of_changed: vec![None; self.changed.end()],
        };

        let mut written = 0;
        let mut write = |line: &str| {
            text.push_str(line);
            written += 1;
            Some(written - 1)
        };
        for (placement, run) in placements {
            let passed = numbers.of_current.len();
            if placement.lines.start < passed {
                return Err(run);
            }
            let copied_to = if placement.is_done {
                placement.lines.end
            } else {
                placement.lines.start
            };
            let copied = (passed..copied_to).map(|line| write(self.current[line].raw));
            numbers.of_current.extend(copied);
            numbers.of_current.resize(placement.lines.end, None);

            if placement.is_done {
                let own = self.changed.filled(run.new.clone());
                for (line, copy) in own.zip(self.current.filled(placement.lines)) {
                    numbers.of_changed[line] = numbers.of_current[copy];
                }
            } else {
                for line in run.new.clone() {
                    numbers.of_changed[line] = write(self.changed[line].raw);
                }
            }
        }
        let rest = numbers.of_current.len()..self.current.end();
        let copied = rest.map(|line| write(self.current[line].raw));
        numbers.of_current.extend(copied);

        for (in_base, line) in hunk::kept(&self.runs, self.base.end()) {
            let today = self.pairing.new_of(in_base);
            numbers.of_changed[line] = today.and_then(|today| numbers.of_current[today]);
        }
        Ok((text, numbers))
    }
}

struct Sides {
    base: Side,
    changed: Side,
    current: Side,
}

impl Sides {
    /// If a sync tool has turned all of the base's line endings into others, the stored change follows.
    fn new(texts: MergeTexts<'_>) -> Sides {
        let [base, changed, current] = [texts.base, texts.changed, texts.current].map(cr_as_lf);
        let has_lines = |text: &str| text.contains('\n');
        let ending = line_ending(if has_lines(&current) {
            &current
        } else {
            &changed
        });
        let is_converted = has_lines(&current)
            && line_ending(if has_lines(&base) { &base } else { &changed }) != ending
            && with_line_ending(&current, ending) == current;

        let stored = |text: &str| {
            if is_converted {
                Side::new(&with_line_ending(text, ending), ending)
            } else {
                Side::new(text, ending)
            }
        };
        Sides {
            base: stored(&base),
            changed: stored(&changed),
            current: Side::new(&current, ending),
        }
    }

    fn is_sound(&self, merged: &str, kind: Kind) -> bool {
        let [base, changed, current] =
            [&self.base, &self.changed, &self.current].map(|side| &*side.lines);
        match kind {
            Kind::Note => properties::are_merged(base, changed, current, merged),
            Kind::Canvas => Canvas::parse(merged).is_ok(),
            Kind::Base => yaml::parse(merged, 0..merged.len()).is_ok(),
            Kind::Attachment => true,
        }
    }

    /// The merged lines with the BOM and the last line ending that they should have.
    fn as_saved(&self, mut lines: String, ends_in_later_line: bool) -> String {
        let is_open = if ends_in_later_line {
            self.current.is_open
        } else {
            self.merged(|side| side.is_open)
        };
        if is_open {
            let kept = lines.strip_suffix("\r\n").or(lines.strip_suffix('\n'));
            lines.truncate(kept.map_or(lines.len(), str::len));
        }
        if self.merged(|side| side.has_bom) {
            lines.insert(0, '\u{feff}');
        }
        lines
    }

    /// A change by either side wins.
    fn merged(&self, flag: impl Fn(&Side) -> bool) -> bool {
        if flag(&self.current) == flag(&self.base) {
            flag(&self.changed)
        } else {
            flag(&self.current)
        }
    }
}

/// A text as whole lines. Otherwise adding a line below the last, or above the first, would change that line.
struct Side {
    lines: String,
    has_bom: bool,
    /// Whether its last line had no ending.
    is_open: bool,
}

impl Side {
    fn new(text: &str, ending: &str) -> Side {
        let body = without_bom(text);
        let is_open = !body.is_empty() && !body.ends_with('\n');

        Side {
            lines: [body, if is_open { ending } else { "" }].concat(),
            has_bom: body.len() < text.len(),
            is_open,
        }
    }
}
