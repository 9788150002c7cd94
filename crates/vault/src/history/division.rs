//! The parts of an operation that can be approved or undone each by itself.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use notes::Result;
use notes::path::{self, VaultPath};

use super::record::Record;
use crate::plan::Step;
use crate::policy::Paths;
use crate::refusal::Refusal;

/// Which files of a change a caller wants.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    /// All of them.
    All,
    /// Those that this note's or folder's name stands for.
    Only(&'a str),
    /// All but those that these globs cover.
    Skip(&'a [String]),
    /// All but these, and whatever goes with them.
    Without(&'a HashSet<VaultPath>),
}

/// Files and steps that go together.
#[derive(Default)]
pub(crate) struct Part {
    pub files: Vec<VaultPath>,
    /// Their places in the plan, in order.
    pub steps: Vec<usize>,
}

/// The places in `changed` of the file at `path`, or of the files in the folder there.
pub(super) fn covered(changed: &[VaultPath], path: &VaultPath) -> std::ops::Range<usize> {
    if let Ok(place) = changed.binary_search(path) {
        return place..place + 1;
    }
    let prefix = format!("{path}/");
    let first = changed.partition_point(|file| **file < *prefix);
    first..first + changed[first..].partition_point(|file| path::is_within(file, path))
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

impl Part {
    /// Whether a caller who names the steps for which `is_named` holds means this part.
    ///
    /// Link updates go with their move. But to name only a link update is not to ask for the move.
    pub fn is_meant(&self, steps: &[&Step], is_named: impl Fn(usize) -> bool) -> Result<bool> {
        let (named, others): (Vec<usize>, Vec<usize>) =
            self.steps.iter().partition(|index| is_named(**index));
        let leads = |index: &usize| self.steps.first() == Some(index) || !steps[*index].is_edit();
        if named.is_empty() || named.iter().any(leads) {
            return Ok(!named.is_empty());
        }

        let files = |indices: Vec<usize>| {
            let mut paths = Vec::from_iter(indices.into_iter().map(|at| steps[at].path().clone()));
            paths.dedup();
            paths
        };
        Err(Refusal::Inseparable(files(named), files(others)).into())
    }
}

/// The globs of `--skip`. One that covers nothing is a slip, which would let its files through.
pub(crate) struct Skips<'a> {
    globs: HashMap<&'a str, Paths>,
}

impl<'a> Skips<'a> {
    pub fn new(globs: &'a [String], root: &Path) -> Result<Skips<'a>> {
        let read = |glob: &'a String| {
            Paths::new(std::slice::from_ref(glob), &[], root).map(|paths| (glob.as_str(), paths))
        };
        let globs = globs.iter().map(read).collect::<Result<_>>()?;
        Ok(Skips { globs })
    }

    pub fn cover(&self, path: &VaultPath) -> bool {
        self.globs.values().any(|glob| glob.covers(path))
    }

    pub fn check_each_covers_one_of(&self, paths: &[VaultPath]) -> Result<()> {
        for (written, glob) in &self.globs {
            if !paths.iter().any(|path| glob.covers(path)) {
                return Err(Refusal::NotInChange((*written).to_owned()).into());
            }
        }
        Ok(())
    }
}
