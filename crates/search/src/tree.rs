//! A parsed query.

use std::cmp::Ordering;

use crate::needle::Needle;
use crate::options::Scope;
use crate::pattern::Pattern;
use crate::word_index::Lookups;

pub(crate) enum Query {
    All(Vec<Query>),
    Any(Vec<Query>),
    Not(Box<Query>),
    /// A bare word, a link or a regular expression.
    Text(Pattern),
    /// A phrase, which must be the whole of a property's name or value.
    Quoted(Pattern),
    /// An operator, as in `path:Old`.
    In(Field, Box<Query>),
    /// `[key]` or `[key:value]`.
    Property {
        key: Box<Query>,
        value: Option<Box<Query>>,
    },
    /// `<5` or `>5`, as a property's value.
    Compare(Ordering, String),
    /// `null`, as a property's value.
    Null,
}

/// The part of a file that an operator looks at.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    Title,
    File,
    Path,
    Content,
    Tag,
    /// Any one passage of this kind.
    Passage(Passage),
}

#[derive(Clone, Copy)]
pub(crate) enum Passage {
    Line,
    Block,
    Section,
    Task(TaskState),
}

#[derive(Clone, Copy)]
pub(crate) enum TaskState {
    Any,
    Open,
    Done,
}

/// A query, parted into its bare words and the conditions beside them.
pub(crate) struct Parted {
    pub words: Vec<String>,
    pub conditions: Vec<Query>,
}

impl Query {
    /// Asks for any of the words and phrases in place of all, and still for all of the conditions.
    pub fn with_any_word(self) -> Query {
        let Query::All(parts) = self else {
            return self;
        };

        let (words, mut conditions): (Vec<_>, Vec<_>) = parts
            .into_iter()
            .partition(|part| matches!(part, Query::Text(_) | Query::Quoted(_)));
        if !words.is_empty() {
            conditions.push(Query::Any(words));
        }
        Query::All(conditions)
    }

    pub fn within(self, scope: Scope) -> Query {
        match scope {
            Scope::All => self,
            Scope::Title => Query::In(Field::Title, Box::new(self)),
        }
    }

    pub fn into_parted(self) -> Parted {
        let parts = match self {
            Query::All(parts) => parts,
            single => vec![single],
        };

        let mut words = Vec::new();
        let mut conditions = Vec::new();
        for part in parts {
            match part.bare_word() {
                Some(word) => words.push(word.text().to_owned()),
                None => conditions.push(part),
            }
        }
        Parted { words, conditions }
    }

    fn bare_word(&self) -> Option<&Needle> {
        match self {
            Query::Text(pattern) => pattern.plain_needle(),
            _ => None,
        }
    }

    /// Whether the query is only bare words, all of which are wanted.
    pub fn is_plain(&self) -> bool {
        match self {
            Query::All(parts) => parts.iter().all(Query::is_plain),
            Query::In(Field::Title, inner) => inner.is_plain(),
            single => single.bare_word().is_some(),
        }
    }

    /// Whether this is syntax that a sentence would not hold by chance.
    pub fn is_operator(&self) -> bool {
        match self {
            Query::All(parts) | Query::Any(parts) => parts.iter().any(Query::is_operator),
            Query::Text(pattern) => pattern.needle().is_none(),
            Query::In(..) | Query::Not(_) | Query::Property { value: Some(_), .. } => true,
            _ => false,
        }
    }

    /// Whether this is only words in quotes or square brackets, as a sentence can have.
    pub fn may_be_punctuation(&self) -> bool {
        matches!(self, Query::Quoted(_) | Query::Property { value: None, .. })
    }

    /// Whether no file can match but through `file:` or `path:`.
    pub fn requires_name(&self) -> bool {
        match self {
            Query::All(parts) => parts.iter().any(Query::requires_name),
            Query::Any(parts) => parts.iter().all(Query::requires_name),
            Query::In(Field::File | Field::Path, _) => true,
            _ => false,
        }
    }

    /// Looks up each pattern that is compared with a file's text.
    pub fn look_up(&mut self, lookups: &mut Lookups<'_>) {
        match self {
            Query::All(parts) | Query::Any(parts) => {
                for part in parts {
                    part.look_up(lookups);
                }
            }
            Query::Not(inner) | Query::In(Field::Content | Field::Passage(_), inner) => {
                inner.look_up(lookups);
            }
            Query::Text(pattern) | Query::Quoted(pattern) => pattern.look_up(lookups),
            _ => {}
        }
    }

    /// Whether no file can match that lacks the needles which `is_absent` picks.
    #[inline]
    pub fn rules_out(&self, is_absent: &impl Fn(&Needle) -> bool) -> bool {
        match self {
            Query::All(parts) => parts.iter().any(|part| part.rules_out(is_absent)),
            Query::Any(parts) => parts.iter().all(|part| part.rules_out(is_absent)),
            Query::Text(pattern) | Query::Quoted(pattern) => {
                pattern.needle().is_some_and(is_absent)
            }
            _ => false,
        }
    }

    /// Those of [`Query::wanted`] that follow `path:`.
    pub fn wanted_paths(&self) -> Vec<&Pattern> {
        match self {
            Query::All(parts) | Query::Any(parts) => {
                parts.iter().flat_map(Query::wanted_paths).collect()
            }
            Query::In(Field::Path, inner) => inner.wanted(),
            _ => Vec::new(),
        }
    }

    /// The patterns whose presence helps a file to match.
    pub fn wanted(&self) -> Vec<&Pattern> {
        match self {
            Query::All(parts) | Query::Any(parts) => parts.iter().flat_map(Query::wanted).collect(),
            Query::Text(pattern) | Query::Quoted(pattern) => vec![pattern],
            Query::In(_, inner) => inner.wanted(),
            _ => Vec::new(),
        }
    }
}
