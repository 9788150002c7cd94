//! JavaScript's regular expressions, with bounds on their size and their work.
//!
//! Most run on the `regex` crate, in linear time. One with look-around or a back-reference needs
//! `fancy-regex`, which backtracks. The linear engine then still finds the places where a match
//! could start, so the slow one tries only those, and the meter is checked between tries.

mod atom;
mod backtracking;
mod cost;
mod edit_template;
mod flags;
mod groups;
mod refusal;
mod replace;
mod scan;
#[cfg(test)]
mod tests;
mod translate;

use std::fmt;
use std::ops::Range;

use notes::Result;
use regex::RegexBuilder;

use self::backtracking::Backtracking;
use self::cost::{Cost, MAX_COMPILED_BYTES};
pub use self::edit_template::EditTemplate;
pub use self::flags::Flags;
use self::groups::{Groups, Match};
pub use self::refusal::Refusal;
pub use self::replace::replace_all;
use crate::meter::Meter;

const MAX_SOURCE_BYTES: usize = 10_000;

/// A compiled regular expression.
pub struct Regex {
    source: Box<str>,
    flags: Flags,
    /// The expression itself or, if that backtracks, one that matches wherever it does.
    linear: regex::Regex,
    backtracking: Option<Backtracking>,
    groups: Groups,
    has_text_anchor: bool,
    cost: Cost,
}

impl Regex {
    /// Compiles `source`. That can take a tenth of a second, so a caller that compiles many meters it.
    pub fn new(source: &str, flags: Flags) -> Result<Regex, Refusal> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(Refusal::TooLarge);
        }
        let translation = translate::translate(source, flags)?;

        let linear = RegexBuilder::new(&translation.linear)
            .size_limit(MAX_COMPILED_BYTES)
            .build()
            .map_err(|cause| match cause {
                regex::Error::CompiledTooBig(_) => Refusal::TooLarge,
                _ => Refusal::Unsupported("that class or count"),
            })?;
        let backtracking = translation.backtracking.as_deref().map(Backtracking::new);

        Ok(Regex {
            source: source.into(),
            flags,
            cost: Cost::of(source, flags),
            linear,
            backtracking: backtracking.transpose()?,
            groups: translation.groups,
            has_text_anchor: translation.has_text_anchor,
        })
    }

    /// The source of a regular expression that matches just `text`.
    pub fn escape(text: &str) -> String {
        regex::escape(text)
    }

    /// The expression as it was written, without slashes or flags.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether `text` has a match.
    #[inline]
    pub fn is_match(&self, text: &str, meter: &Meter<'_>) -> Result<bool> {
        if self.backtracking.is_some() {
            return Ok(self.find(text, meter)?.is_some());
        }

        meter.spend(self.cost.to_test(text))?;
        Ok(self.linear.is_match(text))
    }

    /// `false` if none of these `lines` has a match when it is tried alone. It is always quick, since it
    /// gives `true` where finding out could be slow.
    pub fn may_match_a_line(&self, lines: &str) -> bool {
        self.has_text_anchor || self.cost.leaves_table(lines) || self.linear.is_match(lines)
    }

    /// Where the first match is.
    pub fn find(&self, text: &str, meter: &Meter<'_>) -> Result<Option<Range<usize>>> {
        if self.backtracking.is_some() {
            let found = self.match_from(text, 0, self.cost.to_test(text), meter)?;
            return Ok(found.map(|found| found.span));
        }

        meter.spend(self.cost.to_test(text))?;
        Ok(self.linear.find(text).map(|found| found.range()))
    }

    /// The first match that starts at or after `from`, with its groups.
    fn next_match(&self, text: &str, from: usize, meter: &Meter<'_>) -> Result<Option<Match>> {
        self.match_from(text, from, self.cost.at_worst(text.len() - from), meter)
    }

    /// `worst_case` is what one search by the linear engine may take.
    fn match_from(
        &self,
        text: &str,
        mut from: usize,
        worst_case: usize,
        meter: &Meter<'_>,
    ) -> Result<Option<Match>> {
        let Some(backtracking) = &self.backtracking else {
            let groups = meter.timed(worst_case, || self.linear.captures_at(text, from))?;
            return Ok(
                groups.and_then(|groups| Match::new(groups.iter().map(|it| Some(it?.range()))))
            );
        };

        while from <= text.len()
            && let Some(possible) = meter.timed(worst_case, || self.linear.find_at(text, from))?
        {
            if let Some(found) = backtracking.match_at(text, possible.start(), meter)? {
                return Ok(Some(found));
            }
            from = after_char(text, possible.start());
        }
        Ok(None)
    }
}

impl fmt::Display for Regex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/{}", self.source, self.flags.letters())
    }
}

/// The source of the literal that `code` starts with, as in `/a[/]b/g`, and what follows its last slash.
pub fn split_literal(code: &str) -> Option<(&str, &str)> {
    let inside = code.strip_prefix('/')?;
    let mut chars = inside.char_indices();
    let mut is_in_class = false;

    while let Some((offset, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            '/' if !is_in_class => return Some((&inside[..offset], chars.as_str())),
            _ => {}
        }
    }
    None
}

/// The offset after the character at `at`; past the end if there is none.
fn after_char(text: &str, at: usize) -> usize {
    at + text[at..].chars().next().map_or(1, char::len_utf8)
}
