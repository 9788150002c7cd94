//! From the paths that differ to what has happened to each file.

use std::collections::HashSet;

use notes::path::VaultPath;

use super::file::KnownFile;
use super::scan::{PathDiff, ScannedFile};

/// What has happened to one file. It has at least one side.
#[derive(Clone, Copy)]
pub(super) struct DetectedChange<'d> {
    pub old: Option<(&'d VaultPath, &'d KnownFile)>,
    pub new: Option<(&'d VaultPath, &'d ScannedFile)>,
}

impl<'d> DetectedChange<'d> {
    pub fn paths(&self) -> impl Iterator<Item = &'d VaultPath> + use<'d> {
        let (old, new) = (self.old.map(|old| old.0), self.new.map(|new| new.0));
        old.into_iter().chain(new)
    }

    /// The old and the new path, if they differ.
    pub fn moved(&self) -> Option<(&'d VaultPath, &'d VaultPath)> {
        Some((self.old?.0, self.new?.0)).filter(|(from, to)| from != to)
    }

    /// Whether the file came or went, or holds something else.
    pub fn alters_content(&self) -> bool {
        match (self.old, self.new) {
            (Some((_, old)), Some((_, new))) => match (old.version(), &new.version) {
                (Some(old), Some(new)) => old != new,
                // A missing stamp means that the last write was one of our own operations.
                _ => old.stamp.is_some() && old.size_and_mtime() != new.file.size_and_mtime(),
            },
            // A new file that cannot be read yet is tracked without an operation.
            (None, Some((_, new))) => new.file.stamp.is_some(),
            _ => true,
        }
    }
}

/// `moves` are pairs of positions in `differences`. The changes are in an order in which they could
/// have happened: deletions, moves, and then the rest.
pub(super) fn changes<'d>(
    differences: &'d [PathDiff],
    moves: &[(usize, usize)],
) -> Vec<DetectedChange<'d>> {
    let old = |it: &'d PathDiff| it.old.as_ref().map(|old| (&it.path, old));
    let new = |it: &'d PathDiff| it.new.as_ref().map(|new| (&it.path, new));
    let (sources, destinations): (HashSet<usize>, HashSet<usize>) = moves.iter().copied().unzip();

    let (mut deleted, mut rest) = (Vec::new(), Vec::new());
    for (position, difference) in differences.iter().enumerate() {
        let change = DetectedChange {
            old: old(difference).filter(|_| !sources.contains(&position)),
            new: new(difference).filter(|_| !destinations.contains(&position)),
        };
        match (change.old, change.new) {
            (_, Some(_)) => rest.push(change),
            (Some(_), None) => deleted.push(change),
            (None, None) => {}
        }
    }

    let moved = moves.iter().map(|&(from, to)| DetectedChange {
        old: old(&differences[from]),
        new: new(&differences[to]),
    });
    deleted.into_iter().chain(moved).chain(rest).collect()
}
