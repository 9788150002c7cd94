//! Which files of a plan must be approved or undone together.
//!
//! The steps do not say: a line that leaves one note and a line that enters another may be one
//! move or two edits. So this is noted while the plan is made, request by request.

use std::collections::HashMap;

use notes::path::VaultPath;
use notes::{Result, links};

use super::Draft;

/// How the files that one request changes bear on each other.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grouping {
    /// Some make no sense without the others, as with a move and its link updates.
    #[default]
    Together,
    /// The same change is made to each by itself.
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

    /// Ties each file that the steps from `first` on edit to those of `notes` whose headings it links
    /// to. Even where each note is changed by itself, a link follows the heading that it names.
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
