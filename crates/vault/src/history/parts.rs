//! The parts of an operation that can be approved or undone each by itself.

use std::collections::BTreeMap;

use notes::path::VaultPath;

use super::operation::covered;
use super::record::Record;
use crate::plan::Step;

/// Files and steps that go together.
#[derive(Default)]
pub(crate) struct PlanPart {
    pub files: Vec<VaultPath>,
    /// The indices of the steps in the plan, in order.
    pub steps: Vec<usize>,
}

/// A union-find over indices. The root of each set is its lowest index.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, indices: impl IntoIterator<Item = usize>) {
        let count = self.0.len();
        let mut indices = indices.into_iter().filter(|index| *index < count);
        let Some(first) = indices.next() else {
            return;
        };
        for index in indices {
            let (one, other) = (self.root(first), self.root(index));
            self.0[one.max(other)] = one.min(other);
        }
    }
}

impl Record {
    /// In the order of their first files.
    pub fn parts(&self) -> Vec<PlanPart> {
        let changed = &self.operation.changed;
        let indices = |step: &Step| -> Vec<usize> {
            let paths = step.paths().into_iter();
            paths.flat_map(|path| covered(changed, path)).collect()
        };
        let of_steps: Vec<Vec<usize>> = self.steps().map(indices).collect();

        let mut sets = DisjointSets((0..changed.len()).collect());
        match &self.operation.ties {
            Some(ties) => ties.iter().for_each(|set| sets.join(set.iter().copied())),
            None => sets.join(0..changed.len()),
        }
        for indices in &of_steps {
            sets.join(indices.iter().copied());
        }

        let mut parts: BTreeMap<usize, PlanPart> = BTreeMap::new();
        for (index, file) in changed.iter().enumerate() {
            parts
                .entry(sets.root(index))
                .or_default()
                .files
                .push(file.clone());
        }
        for (index, indices) in of_steps.iter().enumerate() {
            let root = indices.first().map_or(0, |index| sets.root(*index));
            parts.entry(root).or_default().steps.push(index);
        }
        parts.into_values().collect()
    }
}
