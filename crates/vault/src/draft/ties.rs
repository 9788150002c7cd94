//! Which files of a plan must be approved or undone together.
//!
//! The steps do not say: a line that leaves one note and a line that enters another may be one
//! move or two edits. So this is noted while the plan is made, request by request.

use std::collections::HashMap;

use notes::path::VaultPath;
use notes::{Result, links};

use super::Draft;

/// Whether the files that one request changes can be approved or undone separately.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grouping {
    /// Only as a whole, as with a move and its link updates.
    #[default]
    Together,
    /// File by file, since each gets the same independent change.
    Separate,
}

#[derive(Default)]
pub(super) struct Ties {
    sets: Vec<Vec<VaultPath>>,
    /// The first step of the request that is being planned.
    start: usize,
    grouping: Grouping,
}

impl Draft<'_> {
    /// Says that the steps from here on serve a new request.
    pub fn begin_request(&mut self, grouping: Grouping) {
        let steps = &self.plan.steps()[self.ties.start..];
        if self.ties.grouping == Grouping::Together {
            let paths = steps.iter().map(|step| step.path().clone());
            self.ties.sets.push(paths.collect());
        }
        self.ties.start = self.plan.steps().len();
        self.ties.grouping = grouping;
    }

    /// For stored steps, whose ties are known.
    pub(crate) fn tie(&mut self, sets: impl IntoIterator<Item = Vec<VaultPath>>) {
        self.ties.sets.extend(sets);
    }

    /// Groups each file that the steps from `first` on edit with those of `notes` whose headings it
    /// links to. Even if the notes are independent, a link update must stay with its heading's
    /// change.
    pub(crate) fn tie_to_linked_headings(
        &mut self,
        first: usize,
        notes: &[VaultPath],
    ) -> Result<()> {
        let steps = &self.plan.steps()[first..];
        if self.ties.grouping == Grouping::Together || steps.is_empty() {
            return Ok(());
        }

        let notes: HashMap<&str, &VaultPath> = notes.iter().map(|it| (it.as_str(), it)).collect();
        let resolver = self.overlay.resolver();
        let mut sets = Vec::new();
        for file in steps.iter().map(|step| step.path()) {
            let mut links = links::in_file(file, &self.text_even_if_hidden(file)?);
            links.retain(|link| link.subpath.is_some());

            let linked = links
                .iter()
                .filter_map(|link| notes.get(resolver.resolve(&link.path, file)?));
            sets.push(linked.copied().chain([file]).cloned().collect());
        }
        self.ties.sets.extend(sets);
        Ok(())
    }

    pub(super) fn take_ties(&mut self) -> Vec<Vec<VaultPath>> {
        self.begin_request(Grouping::Together);
        std::mem::take(&mut self.ties.sets)
    }
}
