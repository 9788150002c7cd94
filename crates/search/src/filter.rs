//! A query that picks notes to change, and so must pick no more than was meant.

use std::sync::Arc;

use notes::{Result, path};
use query::Budget;
use query::meter::Meter;

use crate::matching::Trial;
use crate::options::check_length;
use crate::pattern::Pattern;
use crate::source::{Candidate, Source};
use crate::syntax;
use crate::tree::Query;
use crate::word_index::{Lookups, WordIndex};

/// Obsidian's search syntax, read strictly. Words, names and values match only whole ones, accents
/// count, and what only looks like syntax is refused. Nothing is ranked, corrected or relaxed.
pub struct Filter {
    query: Query,
    index: Option<Arc<WordIndex>>,
}

/// What a filter's `path:` asks for, outside any exclusion.
pub struct WantedPath<'a>(&'a Pattern);

impl Filter {
    /// Reads `input`.
    pub fn parse(input: &str) -> Result<Filter> {
        check_length(input)?;

        Ok(Filter {
            query: syntax::parse_filter(input)?,
            index: None,
        })
    }

    /// Looks the words up, so that the files which lack them are mostly not read.
    pub fn consult(&mut self, index: Arc<WordIndex>) {
        self.query.look_up(&mut Lookups::new(&index));
        self.index = Some(index);
    }

    /// Whether the filter picks this file. Fails if it would take over a second to tell.
    pub fn picks(&self, source: &impl Source, budget: &Budget) -> Result<bool> {
        let candidate = Candidate::new(source, self.index.as_deref());
        let meter = Meter::new(budget);

        Trial::new(&candidate, &meter).satisfies(&self.query)
    }

    /// The operands of its `path:` operators.
    pub fn wanted_paths(&self) -> Vec<WantedPath<'_>> {
        self.query
            .wanted_paths()
            .into_iter()
            .map(WantedPath)
            .collect()
    }
}

impl WantedPath<'_> {
    /// Whether the file at `path` matches the operand.
    pub fn matches(&self, path: &str) -> bool {
        self.0.is_in(path, &Meter::default())
    }

    /// Whether the operand names `folder` literally. A regular expression never does.
    pub fn spells_out(&self, folder: &str) -> bool {
        let whole = self.0.as_whole();
        whole.is_some_and(|whole| whole.has_name(path::name(folder)))
    }
}
