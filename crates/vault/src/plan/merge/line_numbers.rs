//! Following each line of a text through one edit.

use std::collections::HashMap;

use notes::path::Kind;
use notes::text::{cr_as_lf, nearest};

use super::outline::Outline;
use super::pairing::Pairing;
use super::{Side, parents};
use crate::plan::hunk::{self, Run};

/// For each line of `old`, by its number, the number that it has in `new` if it is still there.
/// `named` is the line that the edit was asked for, which tells which of several equal ones went.
pub(in crate::plan) fn renumbered(
    old: &str,
    new: &str,
    named: Option<usize>,
) -> Vec<Option<usize>> {
    let [old, new] = [old, new].map(|text| Side::new(&cr_as_lf(text), "\n"));
    let [old, new] = [&old, &new].map(|side| Outline::new(&side.lines, Kind::Note));
    let [old_lines, new_lines] =
        [&old, &new].map(|text| text.texts(0..text.end()).collect::<Vec<_>>());

    let mut runs = hunk::runs(&old_lines, &new_lines);
    if let Some(named) = named {
        start_removal_at(named, &mut runs, &old_lines);
    }

    // A line diff of a moved section would match equal lines of other sections.
    let mut numbers = vec![None; old.end()];
    if parents::moved(&old, &new, &runs).is_empty() {
        for (was, is) in hunk::kept(&runs, old.end()) {
            numbers[was] = Some(is);
        }
    }
    let rewrites =
        runs.iter().any(|run| !run.old.is_empty()) && runs.iter().any(|run| !run.new.is_empty());
    if rewrites {
        follow_rewritten(&old, &new, &runs, &mut numbers);
    }
    numbers
}

/// A diff removes the last of several equal lines.
fn start_removal_at(line: usize, runs: &mut [Run], old: &[&str]) {
    let next = runs.partition_point(|run| run.old.end <= line);
    let Some(run) = runs
        .get_mut(next)
        .filter(|run| run.new.is_empty() && run.old.start > line)
    else {
        return;
    };

    let length = run.old.len();
    if old[line..run.old.start] == old[line + length..run.old.end] {
        let new_start = run.new.start - (run.old.start - line);
        (run.old, run.new) = (line..line + length, new_start..new_start);
    }
}

/// Finds the lines that were ticked or moved, and then those that were reworded in place.
fn follow_rewritten(
    old: &Outline<'_>,
    new: &Outline<'_>,
    runs: &[Run],
    numbers: &mut [Option<usize>],
) {
    let mut is_taken = vec![false; new.end()];
    for &line in numbers.iter().flatten() {
        is_taken[line] = true;
    }
    let mut claim = |number: &mut Option<usize>, line: Option<usize>| {
        if number.is_none() {
            *number = line.filter(|&line| !std::mem::replace(&mut is_taken[line], true));
        }
    };

    let in_place = || {
        let same_length = runs.iter().filter(|run| run.old.len() == run.new.len());
        same_length.flat_map(|run| run.old.clone().zip(run.new.clone()))
    };
    let pairing = Pairing::new(old, new);
    for (line, number) in numbers.iter_mut().enumerate() {
        claim(number, pairing.new_of(line));
    }

    let removed = single_labels(old, runs.iter().flat_map(|run| run.old.clone()));
    let written = single_labels(new, runs.iter().flat_map(|run| run.new.clone()));
    for (label, line) in removed {
        claim(&mut numbers[line], written.get(label).copied());
    }

    for (was, is) in in_place() {
        let candidate = std::iter::once(new[is].label());
        let is_reworded = !nearest(old[was].label(), candidate, |label| label, 1).is_empty();
        claim(&mut numbers[was], is_reworded.then_some(is));
    }
}

/// Those of `lines` whose label no other of them has.
fn single_labels<'a>(
    text: &Outline<'a>,
    lines: impl Iterator<Item = usize>,
) -> HashMap<&'a str, usize> {
    let mut found = HashMap::new();
    for line in lines {
        let entry = found.entry(text[line].label());
        entry.and_modify(|only| *only = None).or_insert(Some(line));
    }

    let single = |(label, line): (&'a str, Option<usize>)| Some((label, line?));
    found.into_iter().filter_map(single).collect()
}
