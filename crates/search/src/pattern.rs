//! One thing to look for: folded text, or a regular expression.

use std::sync::Arc;

use memchr::memmem;
use notes::text::{cr_as_lf, without_bom};
use notes::{Result, error, path, pdf};
use query::js::{Flags, Refusal, Regex};
use query::meter::{Meter, cost};
use unicode_normalization::UnicodeNormalization;

use crate::digest::Digest;
use crate::lines;
use crate::needle::Needle;
use crate::options::{Case, Syntax, check_length};
use crate::source::{Candidate, Source};
use crate::whole::{Unit, Whole};
use crate::word_index::{Lookups, Occurrences, WordIndex};
use crate::words::{fold, original_offset};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A word, a phrase or a regular expression, ready to be looked for.
pub struct Pattern(Matcher);

enum Matcher {
    /// Text in any case and width, with or without accents.
    Folded(Needle),
    /// Text as it is written. The needle rules files out, and the original text must then match.
    Exact(Needle, regex::Regex),
    /// A filter's text. The needle rules files out here too.
    Whole(Needle, Whole),
    Regex(Regex),
    /// A filter's regular expression, which sees decomposed text as composed.
    RegexInNfc(Regex),
}

impl Pattern {
    /// Prepares `text`. A regular expression is read as by grep, so its `\w` knows every script.
    pub fn new(text: &str, syntax: Syntax, case: Case) -> Result<Pattern> {
        check_length(text)?;
        if syntax == Syntax::Regex {
            return Pattern::as_by_grep(text, case);
        }

        let folded = fold(text);
        // Folding leaves nothing of an invisible character, which is a fair thing to look for.
        if folded.is_empty() {
            return Pattern::as_by_grep(&Regex::escape(text), case);
        }

        let needle = Needle::new(&folded);
        Ok(Pattern(match case {
            Case::Folded => Matcher::Folded(needle),
            Case::Exact => Matcher::Exact(needle, in_either_normal_form(text)?),
        }))
    }

    fn as_by_grep(source: &str, case: Case) -> Result<Pattern> {
        grep_regex(source, case).map(|regex| Pattern(Matcher::Regex(regex)))
    }

    /// A search's `/regex/`, whose `\w` knows only ASCII, as in Obsidian.
    pub(crate) fn between_slashes(source: &str, case: Case) -> Result<Pattern, Refusal> {
        let regex = Regex::new(source, regex_flags(case))?;
        Ok(Pattern(Matcher::Regex(regex)))
    }

    /// A filter's `/regex/`.
    pub(crate) fn between_slashes_in_nfc(source: &str, case: Case) -> Result<Pattern, Refusal> {
        let regex = Regex::new(&path::nfc(source), regex_flags(case))?;
        Ok(Pattern(Matcher::RegexInNfc(regex)))
    }

    /// A filter's text.
    pub(crate) fn whole(text: &str, unit: Unit, case: Case) -> Pattern {
        let needle = Needle::new(&fold(text));
        Pattern(Matcher::Whole(needle, Whole::new(text, unit, case)))
    }

    /// Looks the pattern up in `index`.
    pub fn sieve(&self, index: Arc<WordIndex>) -> Sieve {
        let mut needle = self.needle().map(|needle| Needle::new(needle.text()));
        if let Some(needle) = &mut needle {
            needle.look_up(&mut Lookups::new(&index));
        }

        Sieve {
            needle,
            is_plain: self.plain_needle().is_some(),
            index,
        }
    }

    /// The offset of the first match in `text`, to show it. `None` too if that takes long to find.
    pub fn find(&self, text: &str, meter: &Meter<'_>) -> Option<usize> {
        let visible = without_bom(text);
        let bom_length = text.len() - visible.len();

        match &self.0 {
            Matcher::Folded(needle) | Matcher::Whole(needle, _) => {
                let folded = fold(text);
                let offset = needle.find(&folded)?;
                Some(original_offset(text, &folded, offset))
            }
            Matcher::Exact(_, exact) => Some(bom_length + exact.find(visible)?.start()),
            Matcher::Regex(regex) | Matcher::RegexInNfc(regex) => {
                Some(bom_length + regex.find(visible, meter).ok()??.start)
            }
        }
    }

    /// The lines that match, counted from 0.
    pub fn lines(&self, text: &str, meter: &Meter<'_>) -> Result<Vec<usize>> {
        let text = without_bom(text);
        let matches = |line: &str| self.is_in(line, meter);

        let found = match &self.0 {
            Matcher::Folded(needle) => lines::with_needle(&fold(text), needle),
            Matcher::Exact(..) => lines::in_blocks(text, matches, matches),
            // Joined files can have a BOM at the start of a line, which only `is_in` passes over.
            Matcher::Regex(regex) if memmem::find(text.as_bytes(), BOM).is_none() => {
                lines::in_blocks(text, |block| regex.may_match_a_line(block), matches)
            }
            _ => lines::in_blocks(text, |_| true, matches),
        };
        meter.check().map(|()| found)
    }

    /// Also `false` once `meter` has failed.
    #[inline]
    pub(crate) fn is_in(&self, text: &str, meter: &Meter<'_>) -> bool {
        let text = without_bom(text);
        let affords_folding = || meter.affords(cost::to_fold(text));

        match &self.0 {
            Matcher::Folded(needle) => affords_folding() && needle.is_in(&fold(text)),
            Matcher::Exact(_, exact) => meter.affords(cost::to_scan(text)) && exact.is_match(text),
            Matcher::Whole(_, whole) => affords_folding() && whole.is_in(text),
            Matcher::Regex(regex) => regex.is_match(text, meter).unwrap_or(false),
            Matcher::RegexInNfc(regex) => {
                affords_folding() && regex.is_match(&path::nfc(text), meter).unwrap_or(false)
            }
        }
    }

    /// Whether the pattern is text, and matches all of `text`.
    pub(crate) fn is_whole(&self, text: &str, meter: &Meter<'_>) -> bool {
        match &self.0 {
            Matcher::Folded(needle) => {
                meter.affords(cost::to_fold(text)) && needle.text() == fold(text)
            }
            Matcher::Exact(needle, _) => self.is_in(text, meter) && needle.text() == fold(text),
            Matcher::Whole(..) => self.is_in(text, meter),
            Matcher::Regex(_) | Matcher::RegexInNfc(_) => false,
        }
    }

    /// What every match holds once folded. Only a regular expression has none.
    #[inline]
    pub(crate) fn needle(&self) -> Option<&Needle> {
        match &self.0 {
            Matcher::Folded(needle) | Matcher::Exact(needle, _) | Matcher::Whole(needle, _) => {
                Some(needle)
            }
            Matcher::Regex(_) | Matcher::RegexInNfc(_) => None,
        }
    }

    pub(crate) fn as_whole(&self) -> Option<&Whole> {
        match &self.0 {
            Matcher::Whole(_, whole) => Some(whole),
            _ => None,
        }
    }

    pub(crate) fn look_up(&mut self, lookups: &mut Lookups<'_>) {
        if let Matcher::Folded(needle) | Matcher::Exact(needle, _) | Matcher::Whole(needle, _) =
            &mut self.0
        {
            needle.look_up(lookups);
        }
    }

    /// The needle, if finding it in folded text is all that a match takes.
    #[inline]
    pub(crate) fn plain_needle(&self) -> Option<&Needle> {
        match &self.0 {
            Matcher::Folded(needle) => Some(needle),
            _ => None,
        }
    }
}

/// Rules out the files that lack a pattern, mostly without reading them.
pub struct Sieve {
    needle: Option<Needle>,
    /// Whether the pattern matches wherever the needle does.
    is_plain: bool,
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

    /// How many lines of the file match, if the index or the cached text can tell. It reads no file.
    pub fn known_line_count(&self, source: &impl Source) -> Option<usize> {
        let needle = self.needle.as_ref()?;
        let indexed = Candidate::new(source, Some(&self.index)).indexed(needle);
        match indexed.map(Occurrences::count) {
            Some(0) => return Some(0),
            // The match in a PDF could be in the marker of a page.
            Some(1) if self.is_plain && !pdf::is_pdf(source.path()) => return Some(1),
            _ => {}
        }

        let folded = source.digest().and_then(Digest::cached_text)?;
        let count = lines::with_needle(&cr_as_lf(folded), needle).len();
        (self.is_plain || count == 0).then_some(count)
    }
}

/// Matches just `text`, whether its accents are composed or not.
fn in_either_normal_form(text: &str) -> Result<regex::Regex> {
    const NO_FURTHER_MARK: &str = r"(?:[^\u0300-\u036f\u3099\u309a]|$)";

    let forms = [text.to_owned(), text.nfc().collect(), text.nfd().collect()];
    let forms = forms.map(|form| regex::escape(&form));

    regex::Regex::new(&format!("(?:{}){NO_FURTHER_MARK}", forms.join("|")))
        .map_err(|_| error!(TooLarge, "the text to find is too long; shorten it"))
}

/// A regular expression as the tools' `regex` argument reads it.
pub fn grep_regex(source: &str, case: Case) -> Result<Regex> {
    let flags = Flags {
        all_scripts: true,
        ..regex_flags(case)
    };
    Regex::new(source, flags)
        .map_err(|refusal| error!(Invalid, "the regular expression {refusal}; correct it"))
}

fn regex_flags(case: Case) -> Flags {
    Flags {
        ignore_case: case == Case::Folded,
        multiline: true,
        unicode: true,
        grep_syntax: true,
        ..Flags::default()
    }
}
