//! The capture groups of an expression, and what they captured in one match.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The capture groups that an expression declares.
#[derive(Default)]
pub(super) struct Groups {
    pub count: usize,
    /// Each name's group. Where groups share a name, the last of them.
    pub numbers: HashMap<String, usize>,
    pub shared_names: HashSet<String>,
}

impl Groups {
    /// Declares the next group, and returns its number.
    pub fn add(&mut self, name: Option<String>) -> usize {
        self.count += 1;
        if let Some(name) = name
            && self.numbers.insert(name.clone(), self.count).is_some()
        {
            self.shared_names.insert(name);
        }
        self.count
    }
}

/// Where a match and its groups are.
pub(super) struct Match {
    pub span: Range<usize>,
    /// Starts with group 1. A group that took no part in the match is `None`.
    pub groups: Vec<Option<Range<usize>>>,
}

impl Match {
    /// `spans` starts with that of the whole match.
    pub fn new(mut spans: impl Iterator<Item = Option<Range<usize>>>) -> Option<Match> {
        Some(Match {
            span: spans.next()??,
            groups: spans.collect(),
        })
    }

    /// The text of group `number`, or for 0 of the whole match. A group that took no part is empty.
    pub fn group<'t>(&self, number: usize, text: &'t str) -> &'t str {
        let span = match number {
            0 => Some(self.span.clone()),
            _ => self.groups.get(number - 1).cloned().flatten(),
        };
        span.map_or("", |span| &text[span])
    }
}
