//! What a caller may ask of a search, and how long its query may be.

use notes::{Result, bail};

pub(crate) const MAX_QUERY_CHARS: usize = 2000;

/// How many of a query's words a note must have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// All of them, but the search can be corrected or relaxed if no note has them all.
    #[default]
    Auto,
    /// All of them.
    All,
    /// At least one.
    Any,
    /// The whole query as it is written, in which nothing is an operator.
    Phrase,
}

/// What part of a note is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// Its text and its path.
    #[default]
    All,
    /// Its name and its aliases.
    Title,
}

/// How the text of a query is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// As words to find.
    #[default]
    Text,
    /// As one regular expression.
    Regex,
}

/// Whether letter case, width and accents matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    /// `ＰＤＦ` finds `pdf`, and `creme` finds `crème`.
    #[default]
    Folded,
    /// Only the same characters match.
    Exact,
}

/// How a query is matched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// How many of its words a note must have.
    pub mode: Mode,
    /// Where they are looked for.
    pub scope: Scope,
    /// How the query is read.
    pub syntax: Syntax,
    /// Whether case matters.
    pub case: Case,
}

impl Options {
    /// Whether a search that fails as it is written may be corrected or relaxed.
    pub fn is_forgiving(self) -> bool {
        self.mode == Mode::Auto && self.syntax == Syntax::Text && self.case == Case::Folded
    }
}

/// Refuses a query that is empty or too long.
pub fn check_length(input: &str) -> Result<()> {
    if input.trim().is_empty() {
        bail!(Invalid, "`query` is empty; give some words");
    }
    if input.chars().nth(MAX_QUERY_CHARS).is_some() {
        bail!(
            TooLarge,
            "the query is longer than {MAX_QUERY_CHARS} characters; shorten it"
        );
    }
    Ok(())
}
