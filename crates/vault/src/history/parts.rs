//! The parts of an operation that can be approved or undone each by itself.

use std::collections::BTreeMap;

use notes::path::VaultPath;

use super::operation::covered;
use super::record::Record;
use crate::plan::Step;

/// Files and steps that go together.
#[derive(Default)]
pub(crate) struct Part {
    pub files: Vec<VaultPath>,
    /// Their places in the plan, in order.
    pub steps: Vec<usize>,
}

/// Disjoint sets of places, each led by its lowest.
struct Sets(Vec<usize>);

impl Sets {
    fn leader(&mut self, mut place: usize) -> usize {
        while self.0[place] != place {
            self.0[place] = self.0[self.0[place]];
            place = self.0[place];
        }
        place
    }

    fn join(&mut self, places: impl IntoIterator<Item = usize>) {
        let count = self.0.len();
        let mut places = places.into_iter().filter(|place| *place < count);
        let Some(first) = places.next() else {
            return;
        };
        for place in places {
            let (one, other) = (self.leader(first), self.leader(place));
            self.0[one.max(other)] = one.min(other);
        }
    }
}

impl Record {
    /// In the order of their first files.
    pub fn parts(&self) -> Vec<Part> {
        let changed = &self.operation.changed;
        let places = |step: &Step| -> Vec<usize> {
            let paths = step.paths().into_iter();
            paths.flat_map(|path| covered(changed, path)).collect()
        };
        let of_steps: Vec<Vec<usize>> = self.steps().map(places).collect();

        let mut sets = Sets((0..changed.len()).collect());
        match &self.operation.ties {
            Some(ties) => ties.iter().for_each(|set| sets.join(set.iter().copied())),
            None => sets.join(0..changed.len()),
        }
        for places in &of_steps {
            sets.join(places.iter().copied());
        }

        let mut parts: BTreeMap<usize, Part> = BTreeMap::new();
        for (place, file) in changed.iter().enumerate() {
            parts
                .entry(sets.leader(place))
                .or_default()
                .files
                .push(file.clone());
        }
        for (index, places) in of_steps.iter().enumerate() {
            let leader = places.first().map_or(0, |place| sets.leader(*place));
            parts.entry(leader).or_default().steps.push(index);
        }
        parts.into_values().collect()
    }
}
