//! The lines in which two texts differ.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use notes::Span;
use notes::text::{Lines, cr_as_lf, line_ending, next_line};
use serde::{Deserialize, Serialize};

/// A hunk is widened to whole lines, but by no more than this on each side.
const MAX_CONTEXT_BYTES: usize = 400;
/// After this, the rest of a diff is one coarse hunk, which is still exact.
const DIFF_TIME: Duration = Duration::from_secs(1);
/// A diff takes time for each pair of changed lines, so past this many they are set aside first.
const MAX_LINES_WITHOUT_MATCH: usize = 500;

/// One run of lines that an edit replaces.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Hunk {
    /// The byte at which `new` starts in the new text.
    pub at: usize,
    /// The line at which `new` starts in the new text.
    pub line: usize,
    pub old: String,
    pub new: String,
}

/// Some lines of an old text and those that a new text has in their place, by their indices.
pub(super) struct Run {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The runs in which two lists of lines differ, in order.
pub(super) fn runs(old: &[&str], new: &[&str]) -> Vec<Run> {
    if old.len() + new.len() <= MAX_LINES_WITHOUT_MATCH {
        return diff(old, new);
    }
    let (old_shared, new_shared) = (also_in(old, new), also_in(new, old));
    if old.len() - old_shared.len() + new.len() - new_shared.len() <= MAX_LINES_WITHOUT_MATCH {
        return diff(old, new);
    }

    let old_lines: Vec<&str> = old_shared.iter().map(|&line| old[line]).collect();
    let new_lines: Vec<&str> = new_shared.iter().map(|&line| new[line]).collect();
    let among_shared = diff(&old_lines, &new_lines);
    let matches =
        kept(&among_shared, old_lines.len()).map(|(was, is)| (old_shared[was], new_shared[is]));

    let mut runs = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for (was, is) in matches.chain([(old.len(), new.len())]) {
        if (was, is) != (old_at, new_at) {
            runs.push(Run {
                old: old_at..was,
                new: new_at..is,
            });
        }
        (old_at, new_at) = (was + 1, is + 1);
    }
    runs
}

/// The indices of those `lines` that `others` have too.
fn also_in(lines: &[&str], others: &[&str]) -> Vec<usize> {
    let others: HashSet<&str> = others.iter().copied().collect();
    (0..lines.len())
        .filter(|&line| others.contains(lines[line]))
        .collect()
}

fn diff(old: &[&str], new: &[&str]) -> Vec<Run> {
    let diff = similar::TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_slices(old, new);

    // Only the ops' lengths are used: after tidying, their positions are not always in step.
    let mut runs = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for op in diff.ops() {
        let run = Run {
            old: old_at..old_at + op.old_range().len(),
            new: new_at..new_at + op.new_range().len(),
        };
        (old_at, new_at) = (run.old.end, run.new.end);

        if old[run.old.clone()] != new[run.new.clone()] {
            runs.push(run);
        }
    }
    runs
}

/// The old and the new index of each line that `runs` leave of the `count` old ones.
pub(super) fn kept(runs: &[Run], count: usize) -> impl Iterator<Item = (usize, usize)> {
    let starts = [(0, 0)].into_iter();
    let starts = starts.chain(runs.iter().map(|run| (run.old.end, run.new.end)));
    let ends = runs.iter().map(|run| run.old.start).chain([count]);

    starts
        .zip(ends)
        .flat_map(|((old, new), end)| (old..end).zip(new..))
}

/// The hunks that turn `old` into `new`, in order.
pub(super) fn between(old: &str, new: &str) -> Vec<Hunk> {
    let has_cr_endings = |text: &str| line_ending(text) == "\r";
    if old.contains('\n') || new.contains('\n') || !(has_cr_endings(old) || has_cr_endings(new)) {
        return between_lines(old, new);
    }

    // A stored hunk has the file's own bytes.
    let with_cr = |hunk: Hunk| Hunk {
        old: hunk.old.replace('\n', "\r"),
        new: hunk.new.replace('\n', "\r"),
        ..hunk
    };
    let hunks = between_lines(&cr_as_lf(old), &cr_as_lf(new));
    hunks.into_iter().map(with_cr).collect()
}

fn between_lines(old: &str, new: &str) -> Vec<Hunk> {
    let (old_span, new_span) = differing_spans(old, new);
    let old_lines: Vec<&str> = old[old_span].split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new[new_span.clone()].split_inclusive('\n').collect();
    let line_numbers = Lines::new(new);

    let mut hunks = Vec::new();
    let (mut at, mut passed) = (new_span.start, 0);
    for run in runs(&old_lines, &new_lines) {
        let before = new_lines[passed..run.new.start].iter();
        at += before.map(|line| line.len()).sum::<usize>();
        passed = run.new.start;

        hunks.push(Hunk {
            at,
            line: line_numbers.number(at),
            old: old_lines[run.old].concat(),
            new: new_lines[run.new].concat(),
        });
    }
    hunks
}

/// What is left of each text without the lines that both start with and both end with.
fn differing_spans(old: &str, new: &str) -> (Span, Span) {
    let same_start = old.floor_char_boundary(same_length(old.bytes(), new.bytes()));
    let same_end = same_length(
        old[same_start..].bytes().rev(),
        new[same_start..].bytes().rev(),
    );
    let old_end = old.ceil_char_boundary(old.len() - same_end);

    let line_start = old[..same_start].rfind('\n').map_or(0, |at| at + 1);
    let start =
        old.ceil_char_boundary(line_start.max(same_start.saturating_sub(MAX_CONTEXT_BYTES)));
    let end = old.floor_char_boundary(next_line(old, old_end).min(old_end + MAX_CONTEXT_BYTES));

    let tail = old.len() - end;
    (start..end, start..new.len() - tail)
}

fn same_length(a: impl Iterator<Item = u8>, b: impl Iterator<Item = u8>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

/// The hunks that turn the new text back into the old one.
pub(super) fn inverse(hunks: &[Hunk]) -> Vec<Hunk> {
    let line_count = |text: &str| cr_as_lf(text).matches('\n').count();

    // How far the hunks so far have moved what follows them. Wrapping lets that be backwards.
    let mut byte_shift = 0usize;
    let mut line_shift = 0usize;

    let mut inverse = Vec::new();
    for hunk in hunks {
        inverse.push(Hunk {
            at: hunk.at.wrapping_sub(byte_shift),
            line: hunk.line.wrapping_sub(line_shift),
            old: hunk.new.clone(),
            new: hunk.old.clone(),
        });
        byte_shift = byte_shift
            .wrapping_add(hunk.new.len())
            .wrapping_sub(hunk.old.len());
        line_shift = line_shift
            .wrapping_add(line_count(&hunk.new))
            .wrapping_sub(line_count(&hunk.old));
    }
    inverse
}

/// The new text, given the old one. `None` if the hunks were not made from that text.
pub(super) fn apply(hunks: &[Hunk], old: &str) -> Option<String> {
    let mut new = String::with_capacity(old.len());
    let mut rest = old;

    for hunk in hunks {
        let (unchanged, from_hunk) = rest.split_at_checked(hunk.at.checked_sub(new.len())?)?;
        rest = from_hunk.strip_prefix(&hunk.old)?;
        new.push_str(unchanged);
        new.push_str(&hunk.new);
    }
    new.push_str(rest);
    Some(new)
}
