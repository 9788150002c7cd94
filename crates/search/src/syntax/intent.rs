//! Tells text that was meant as syntax from text that was meant to be found.

use notes::tags;

use super::{CASE_OPERATORS, FIELD_OPERATORS};
use crate::whole::Unit;

pub(super) const UNKNOWN_OPERATOR: &str = "there is no such operator";
const WILDCARDS: &str = "there are no wildcards, but a /regex/ matches loosely";
const CONNECTIVES: &str = "a space means and, OR means or, and a minus means not";
const COMPARISON: &str = "a comparison is written as in [key:5] or [key:>5]";
const FOREIGN_CONNECTIVES: [&str; 8] = ["AND", "NOT", "&&", "||", "&", "|", "+", "!"];

/// Whether `input` has syntax that a sentence or a line of code would not hold by chance.
pub(super) fn has_operator(input: &str) -> bool {
    word_starts(input).any(|rest| {
        let word = rest.split(char::is_whitespace).next().unwrap_or_default();
        let is_exclusion = word.strip_prefix('-').is_some_and(|after| {
            after.starts_with(|c: char| c.is_alphabetic() || "\"#([/".contains(c))
        });
        let is_regex = word.len() > 2 && word.starts_with('/') && word.ends_with('/');

        word == "OR"
            || is_exclusion
            || is_regex
            || starts_with_operator(rest)
            || starts_with_test(rest)
    })
}

pub(super) fn has_phrase(input: &str) -> bool {
    word_starts(input).any(|rest| rest.strip_prefix('"').is_some_and(|it| it.contains('"')))
}

/// What follows each space, without any opening brackets.
fn word_starts(input: &str) -> impl Iterator<Item = &str> {
    let after_spaces = input.match_indices(char::is_whitespace);
    let later = after_spaces.map(|(at, space)| &input[at + space.len()..]);

    [input]
        .into_iter()
        .chain(later)
        .map(|rest| rest.trim_start_matches('('))
}

/// As `path:Old` does.
pub(super) fn starts_with_operator(text: &str) -> bool {
    let fields = FIELD_OPERATORS.iter().map(|(name, _)| name);
    let mut names = fields.chain(CASE_OPERATORS.iter().map(|(name, _)| name));

    names.any(|name| {
        text.get(..name.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(name))
    })
}

/// As `[key:value]` does, and Dataview's `[key:: value]` does not.
fn starts_with_test(text: &str) -> bool {
    let inside = text
        .strip_prefix('[')
        .and_then(|rest| rest.split(']').next());

    inside.is_some_and(|inside| {
        inside.starts_with(char::is_alphabetic) && inside.contains(':') && !inside.contains("::")
    })
}

/// The rule that a bare `word` breaks, if it was surely meant as syntax.
pub(super) fn sure_mistake_in(word: &str, unit: Unit, has_operator: bool) -> Option<&'static str> {
    match unit {
        Unit::Path | Unit::FileName | Unit::Tag if word.contains('*') => Some(WILDCARDS),
        Unit::Word if has_operator && matches!(word, "AND" | "NOT" | "&&" | "||") => {
            Some(CONNECTIVES)
        }
        _ => None,
    }
}

/// The rule that `word` breaks, if it may have been meant as syntax. A filter refuses such a word:
/// it would match almost nothing, or after a minus almost everything.
pub(super) fn likely_mistake_in(
    word: &str,
    unit: Unit,
    has_operator: bool,
) -> Option<&'static str> {
    let is_connective = FOREIGN_CONNECTIVES.contains(&word)
        || (has_operator && matches!(word, "and" | "or" | "not"));

    Some(match unit {
        _ if word.starts_with(['“', '”', '„', '＂', '\'', '‘']) => {
            "only \" makes a phrase"
        }
        _ if word.contains('*') => WILDCARDS,
        Unit::Key if word.contains(['<', '>', '=']) => COMPARISON,
        Unit::Value if word.starts_with(['<', '>', '=']) || word.starts_with("!=") => COMPARISON,
        Unit::Value if word.starts_with(':') => {
            "[key:value] has one colon, and tests only properties"
        }
        Unit::Tag if !tags::is_valid(word.trim_start_matches('#')) => "no tag has that name",
        Unit::Word if is_connective => CONNECTIVES,
        Unit::Word if word == "-" => "a minus has no space after it",
        Unit::Word if is_unknown_operator(word) => UNKNOWN_OPERATOR,
        Unit::Word | Unit::FileName | Unit::Value if word.starts_with('/') => {
            "a /regex/ ends with a slash"
        }
        _ => return None,
    })
}

/// As `folder:Books` or `!tag:a`, but not as an address, an inline field or a time.
pub(super) fn is_unknown_operator(word: &str) -> bool {
    let Some((name, value)) = word.split_once([':', '：']) else {
        return false;
    };
    let is_name = |c: char| c.is_ascii_alphabetic() || "-_.!+".contains(c);

    !name.is_empty()
        && !starts_with_operator(word)
        && name.chars().all(is_name)
        && !value.starts_with("//")
        && !value.starts_with(':')
}
