//! The list of a change's files, in which the owner unticks what is to be left out.
//!
//! A browser sends only the boxes that are ticked, so the form also says how many were listed.

use std::collections::HashSet;

use notes::path::VaultPath;
use vault::FileGroup;

use super::visit::Visit;

pub struct Ticks<'a> {
    /// Tells this list's fields from those of other lists in the form.
    pub key: &'a str,
    pub parts: &'a [FileGroup],
}

impl Ticks<'_> {
    /// The files whose boxes the posted form has unticked.
    pub fn left_out(&self, visit: &Visit<'_>) -> HashSet<VaultPath> {
        let listed = visit.params.number(&self.field("listed")).unwrap_or(0);
        let ticked = visit.params.all(&self.field("k")).into_iter();
        let ticked: HashSet<usize> = ticked.filter_map(|index| index.parse().ok()).collect();

        let parts = self.parts.iter().take(listed).enumerate();
        let unticked = parts.filter(|(index, _)| !ticked.contains(index));
        unticked.flat_map(|(_, part)| part.paths.clone()).collect()
    }

    pub fn field(&self, name: &str) -> String {
        format!("{name}-{}", self.key)
    }
}
