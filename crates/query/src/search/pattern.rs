//! One thing to look for: folded text, or a regular expression.

use std::sync::Arc;

use notes::text::without_bom;
use notes::{Result, error};
use regex::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::effort::{self, Effort};
use super::needle::Needle;
use super::options::{Case, Syntax, check_length};
use super::regex_cost::RegexCost;
use super::source::{Candidate, Source};
use super::word_index::{Lookups, WordIndex};
use super::words::{fold, original_offset};

/// A word, a phrase or a regular expression, ready to be looked for.
pub struct Pattern(Matcher);

enum Matcher {
    /// Text in any case and width, with or without accents.
    Folded(Needle),
    /// Text as it is written. The needle rules files out, and the original text must then match.
    Exact(Needle, Regex),
    Regex(Regex, RegexCost),
}

impl Pattern {
    /// Prepares `text`. Regular expressions run in linear time, so they have no look-around or
    /// back-references.
    pub fn new(text: &str, syntax: Syntax, case: Case) -> Result<Pattern> {
        check_length(text)?;

        let matcher = match (syntax, case) {
            (Syntax::Regex, _) => Matcher::Regex(compile(text, case)?, RegexCost::of(text)),
            (Syntax::Text, Case::Folded) => Matcher::Folded(Needle::new(&fold(text))),
            (Syntax::Text, Case::Exact) => {
                let regex = compile(&in_either_normal_form(text), case)?;
                Matcher::Exact(Needle::new(&fold(text)), regex)
            }
        };
        Ok(Pattern(matcher))
    }

    /// Looks the pattern up in `index`.
    pub fn sieve(&self, index: Arc<WordIndex>) -> Sieve {
        let mut needle = self.needle().map(|needle| Needle::new(needle.text()));
        if let Some(needle) = &mut needle {
            needle.look_up(&mut Lookups::new(&index));
        }

        Sieve { needle, index }
    }

    /// Fails if it would take more than about a second to search `text`, of the file at `path`.
    pub fn check_effort(&self, path: &str, text: &str) -> Result<()> {
        let effort = Effort::limited();
        effort.affords(self.cost(text));
        effort.check(path)
    }

    /// The nanoseconds that a search of `text` takes, once it is folded.
    pub(super) fn cost(&self, text: &str) -> usize {
        let matching = match &self.0 {
            Matcher::Folded(_) | Matcher::Exact(..) => 0,
            Matcher::Regex(_, cost) => cost.to_test(text),
        };
        matching.saturating_add(effort::to_scan(text))
    }

    /// The offset of the first match in `text`.
    pub fn find(&self, text: &str) -> Option<usize> {
        match &self.0 {
            Matcher::Folded(needle) => {
                let folded = fold(text);
                let offset = needle.find(&folded)?;
                Some(original_offset(text, &folded, offset))
            }
            Matcher::Exact(_, regex) | Matcher::Regex(regex, _) => {
                let visible = without_bom(text);
                let bom_length = text.len() - visible.len();
                Some(bom_length + regex.find(visible)?.start())
            }
        }
    }

    /// The lines that match, counted from 0.
    pub fn lines(&self, text: &str) -> Vec<usize> {
        let text = without_bom(text);

        match &self.0 {
            Matcher::Folded(needle) => lines_where(&fold(text), |line| needle.is_in(line)),
            Matcher::Exact(_, regex) | Matcher::Regex(regex, _) => {
                lines_where(text, |line| regex.is_match(line))
            }
        }
    }

    #[inline]
    pub(super) fn is_in(&self, text: &str) -> bool {
        match &self.0 {
            Matcher::Folded(needle) => needle.is_in(&fold(text)),
            Matcher::Exact(_, regex) | Matcher::Regex(regex, _) => {
                regex.is_match(without_bom(text))
            }
        }
    }

    /// Whether the pattern is text, and matches all of `text`.
    pub(super) fn is_whole(&self, text: &str) -> bool {
        let Some(needle) = self.needle() else {
            return false;
        };

        needle.text() == fold(text) && self.is_in(text)
    }

    /// What every match holds once folded. Only a regular expression has none.
    #[inline]
    pub(super) fn needle(&self) -> Option<&Needle> {
        match &self.0 {
            Matcher::Folded(needle) | Matcher::Exact(needle, _) => Some(needle),
            Matcher::Regex(..) => None,
        }
    }

    pub(super) fn look_up(&mut self, lookups: &mut Lookups<'_>) {
        if let Matcher::Folded(needle) | Matcher::Exact(needle, _) = &mut self.0 {
            needle.look_up(lookups);
        }
    }

    /// The needle, if finding it in folded text is all that a match takes.
    #[inline]
    pub(super) fn plain_needle(&self) -> Option<&Needle> {
        match &self.0 {
            Matcher::Folded(needle) => Some(needle),
            Matcher::Exact(..) | Matcher::Regex(..) => None,
        }
    }
}

/// Rules out the files that lack a pattern, mostly without reading them.
pub struct Sieve {
    needle: Option<Needle>,
    index: Arc<WordIndex>,
}

impl Sieve {
    /// `false` if the file certainly has no match.
    pub fn passes(&self, source: &impl Source) -> bool {
        let candidate = Candidate::new(source, Some(&self.index));
        self.needle
            .as_ref()
            .is_none_or(|needle| candidate.mentions(needle))
    }
}

/// A regular expression for just `text`, whether its accents are composed or not.
fn in_either_normal_form(text: &str) -> String {
    const NO_FURTHER_MARK: &str = r"(?:[^\u0300-\u036f\u3099\u309a]|$)";

    let forms = [text.to_owned(), text.nfc().collect(), text.nfd().collect()];
    let forms = forms.map(|form| regex::escape(&form));
    format!("(?:{}){NO_FURTHER_MARK}", forms.join("|"))
}

fn compile(source: &str, case: Case) -> Result<Regex> {
    let built = RegexBuilder::new(source)
        .case_insensitive(case == Case::Folded)
        .multi_line(true)
        .crlf(true)
        .build();

    built.map_err(|cause| {
        // The lines before the last one only repeat the expression.
        let report = cause.to_string();
        let reason = report.lines().last().unwrap_or("");
        error!(
            Invalid,
            "the regular expression is not valid ({reason}); mend it"
        )
    })
}

fn lines_where(text: &str, matches: impl Fn(&str) -> bool) -> Vec<usize> {
    let mut found = Vec::new();
    for (index, line) in text.lines().enumerate() {
        if matches(line) {
            found.push(index);
        }
    }
    found
}
