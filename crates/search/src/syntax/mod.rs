//! Parses Obsidian's search syntax.
//!
//! Text that is not valid syntax is searched as plain words, since it may be a sentence or a line of
//! code. If it has an operator it is refused instead, since that operator would be lost.

mod context;
mod intent;
mod parser;
mod scan;

use std::ops::Range;

use notes::{Error, Result, error};

use self::parser::{Fault, Parser};
use super::options::{Case, Syntax};
use super::pattern::Pattern;
use super::tree::{Field, Passage, Query, TaskState};

const FIELD_OPERATORS: [(&str, Field); 10] = [
    ("file:", Field::File),
    ("path:", Field::Path),
    ("content:", Field::Content),
    ("tag:", Field::Tag),
    ("line:", Field::Passage(Passage::Line)),
    ("block:", Field::Passage(Passage::Block)),
    ("section:", Field::Passage(Passage::Section)),
    ("task:", Field::Passage(Passage::Task(TaskState::Any))),
    ("task-todo:", Field::Passage(Passage::Task(TaskState::Open))),
    ("task-done:", Field::Passage(Passage::Task(TaskState::Done))),
];
const CASE_OPERATORS: [(&str, Case); 2] =
    [("match-case:", Case::Exact), ("ignore-case:", Case::Folded)];

/// What a query is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Finding notes to show, where too many do no harm.
    Search,
    /// Picking notes to change.
    Filter,
}

/// Reads the query of a search.
pub(super) fn parse(input: &str, case: Case) -> Result<Query> {
    match Parser::new(input, Purpose::Search).whole(case) {
        Err(Fault::NotSyntax(_)) if !intent::has_operator(input) => plain_words(input, case),
        parsed => parsed.map_err(refusal),
    }
}

/// Reads the query of a filter, whose words match only whole ones.
pub(super) fn parse_filter(input: &str) -> Result<Query> {
    let parsed = Parser::new(input, Purpose::Filter).whole(Case::Folded);
    parsed.map_err(refusal)
}

/// Where `input` has words that stand outside every phrase, operator and exclusion.
pub(super) fn free_words(input: &str) -> Vec<Range<usize>> {
    let mut parser = Parser::new(input, Purpose::Search);
    match parser.whole(Case::Folded) {
        Ok(_) => parser.free_words,
        // Text that is no valid syntax may still have been meant as a phrase.
        Err(_) if input.contains('"') => Vec::new(),
        Err(_) => spans_between_spaces(input),
    }
}

fn refusal(fault: Fault) -> Error {
    match fault {
        Fault::NotSyntax(cause) => error!(
            Invalid,
            "the query has {cause}; correct it, or put text to find in quotes"
        ),
        Fault::Refused(error) => error,
    }
}

fn spans_between_spaces(input: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    for piece in input.split_inclusive(char::is_whitespace) {
        spans.push(start..start + piece.trim_end().len());
        start += piece.len();
    }
    spans
}

fn plain_words(input: &str, case: Case) -> Result<Query> {
    let text = |word| Pattern::new(word, Syntax::Text, case).map(Query::Text);
    let words: Result<_> = input.split_whitespace().map(text).collect();

    words.map(Query::All)
}
