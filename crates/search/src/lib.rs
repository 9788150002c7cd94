//! Search: Obsidian's query syntax, matched as substrings of folded text and ranked with BM25.
//!
//! Substrings find Japanese words without a dictionary.
//!
//! The caller keeps a [`Digest`] of each file, and may keep a [`WordIndex`] of many. It runs a
//! [`Search`] in five steps:
//!
//! 1. [`Search::consult`] looks the words up in the index, if there is one.
//! 2. [`Search::tally`] starts a count, one for each thread.
//! 3. [`Search::pass_over`], or else [`Search::try_visit`], adds each file to the count.
//! 4. [`Search::rank`] scores the files that matched.
//! 5. [`Search::describe`] gives an excerpt of each that is shown.
//!
//! A [`Filter`] reads the same syntax strictly, to pick notes for a change.

#![deny(missing_docs)]

mod closeness;
mod days;
mod digest;
mod excerpt;
mod file_name;
mod filter;
mod grammar;
mod letters;
mod lines;
mod matching;
mod needle;
mod options;
mod passages;
mod pattern;
mod rank;
mod source;
mod syntax;
mod terms;
mod tree;
mod typos;
mod whole;
mod word_index;
mod words;

use std::sync::Arc;

use jiff::ZonedDateTime;
use notes::path::Kind;
use notes::pdf::{self, Page};
use notes::text::head;
use notes::{Result, Span, path};

pub use digest::Digest;
pub use excerpt::Location;
pub use file_name::FileName;
pub use filter::{Filter, WantedPath};
pub use options::{Case, Mode, Options, Scope, Syntax, check_length};
pub use pattern::{Pattern, Sieve, grep_regex};
pub use rank::{Ranking, Tally, rarity};
pub use source::Source;
pub use typos::{Lexicon, index_words_near};
pub use word_index::{FileId, Shard, ShardBuilder, WordIndex};
pub use words::fold;

use days::Days;
use matching::Trial;
use needle::Needle;
use rank::{Phrase, TermsNeeded};
use source::Candidate;
use terms::Term;
use tree::{Parted, Query};
use word_index::{Lookups, Table};

use query::Budget;
use query::meter::Meter;

/// Why a file matched.
pub struct Description {
    /// Whether its text matched.
    pub in_content: bool,
    /// Whether its path matched.
    pub in_name: bool,
    /// The page of a PDF that the excerpt is from.
    pub page: Option<u32>,
    /// Where in a note it is from.
    pub location: Option<Location>,
    /// The text around the best match.
    pub excerpt: String,
}

/// A query, ready to be tried on one file after another.
pub struct Search {
    /// What a file must satisfy.
    query: Option<Query>,
    /// What the files that do are ranked by.
    terms: Vec<Term>,
    /// The whole query, where it is several plain words.
    phrase: Option<Term>,
    /// The days that a sentence names. `None` if the search is not for a sentence.
    sentence_days: Option<Vec<Days>>,
    terms_needed: TermsNeeded,
    scope: Scope,
    /// Where the needles were looked up.
    index: Option<Arc<WordIndex>>,
    /// The files that have any word that was looked up, if no other file can match.
    mentions: Option<Table>,
}

impl Search {
    /// A search for `input`, as it is written.
    pub fn new(input: &str, options: Options) -> Result<Search> {
        check_length(input)?;

        let query = read_query(input, options)?;
        let terms = terms::of_query(&query);
        let phrase = terms::of_whole_query(&query, input);

        Ok(Search {
            query: Some(query.within(options.scope)),
            terms,
            phrase,
            sentence_days: None,
            terms_needed: TermsNeeded::None,
            scope: options.scope,
            index: None,
            mentions: None,
        })
    }

    /// A search for any of the words in `input`, read as a sentence: stems, and pairs of CJK
    /// characters.
    pub fn loose(input: &str, scope: Scope) -> Search {
        let days = days::named_in(head(input, options::MAX_QUERY_CHARS), || {
            ZonedDateTime::now().date()
        });
        let terms = terms::of_sentence(input, &days);

        Search {
            sentence_days: Some(days).filter(|_| scope == Scope::All),
            ..Search::for_any(terms, scope)
        }
    }

    /// [`Search::relaxed`], if `input` is a question or a sentence. To ask for all of its words would
    /// find only the longest notes.
    pub fn for_sentence(input: &str, options: Options) -> Option<Search> {
        check_length(input).ok()?;
        let words = syntax::free_words(input)
            .into_iter()
            .map(|span| &input[span]);
        if !grammar::is_sentence(&fold(&words.collect::<Vec<_>>().join(" "))) {
            return None;
        }

        // A note that has the very sentence still comes first.
        let phrase = terms::of_whole_query(&syntax::parse(input, Case::Folded).ok()?, input);
        Some(Search {
            phrase,
            ..Search::relaxed(input, options)?
        })
    }

    /// A search for any of the words that `note` uses most. Ranking favours the rare ones.
    pub fn like(note: &impl Source) -> Search {
        let prose = note.prose().unwrap_or_default();
        Search::for_any(terms::of_note(path::stem(note.path()), &prose), Scope::All)
    }

    fn for_any(terms: Vec<Term>, scope: Scope) -> Search {
        Search {
            query: None,
            terms,
            phrase: None,
            sentence_days: None,
            terms_needed: TermsNeeded::AtLeastOne,
            scope,
            index: None,
            mentions: None,
        }
    }

    /// What to try when no file has all of `input`: its words loosely, and its phrases and
    /// operators as before. `None` if the options or the query leave nothing to relax.
    pub fn relaxed(input: &str, options: Options) -> Option<Search> {
        if !options.is_forgiving() {
            return None;
        }

        let Parted {
            words,
            mut conditions,
        } = syntax::parse(input, Case::Folded).ok()?.into_parted();
        // Words in round brackets are no condition.
        conditions.retain(|part| !part.is_plain());
        if words.is_empty() && !conditions.is_empty() {
            return None;
        }

        let is_question = input.trim_end().ends_with(['?', '？']);
        if is_question {
            conditions.retain(|part| !part.may_be_punctuation());
        }
        if conditions.is_empty() {
            return Some(Search::loose(input, options.scope));
        }

        Some(Search {
            query: Some(Query::All(conditions).within(options.scope)),
            ..Search::loose(&words.join(" "), options.scope)
        })
    }

    /// Whether this can match nothing, since `other` has found its words in no file.
    pub fn is_futile_after(&self, other: &Search, tally: &Tally) -> bool {
        let is_known_absent = |needle: &Needle| {
            let mut absent = tally.absent(&other.terms);
            needle.is_one_word() && absent.any(|term| term.needle.text() == needle.text())
        };
        self.rules_out(is_known_absent)
    }

    /// Whether no file in `tally` had one of the words, which may then be mistyped.
    pub fn lacks_a_word(&self, tally: &Tally) -> bool {
        tally.absent(&self.terms).any(|term| !term.is_variant)
    }

    /// Parts a sentence from operators such as `-path:Old` in it: its words, and a search for the
    /// files that the rest admits. `None` if it has no operator.
    pub fn split_off_filter(input: &str) -> Result<Option<(String, Search)>> {
        let Parted { words, conditions } = syntax::parse(input, Case::Folded)?.into_parted();
        if !conditions.iter().any(Query::is_operator) {
            return Ok(None);
        }

        let filter = Search {
            query: Some(Query::All(conditions)),
            terms_needed: TermsNeeded::None,
            ..Search::for_any(Vec::new(), Scope::All)
        };
        Ok(Some((words.join(" "), filter)))
    }

    /// Whether the query asks only about names, which attachments have too.
    pub fn finds_attachments(&self) -> bool {
        self.query.as_ref().is_some_and(Query::requires_name)
    }

    /// Looks the words up, so that the files which `index` covers are mostly not read.
    pub fn consult(&mut self, index: Arc<WordIndex>) {
        // Ranking needs the rarity of every word, which a partial index may not know.
        let mut words = self.terms.iter().filter(|term| term.needle.is_one_word());
        let is_usable = words.all(|term| index.can_look_up(term.needle.text()));
        let index = if is_usable { index } else { Arc::default() };

        let mut lookups = Lookups::new(&index);
        for term in &mut self.terms {
            term.needle.look_up(&mut lookups);
        }
        if let Some(query) = &mut self.query {
            query.look_up(&mut lookups);
        }

        let needs_a_word = self.rules_out(Needle::is_looked_up);
        self.mentions = needs_a_word.then(|| lookups.union());
        self.index = Some(index);
    }

    /// Whether no file can match that lacks the needles which `is_absent` picks.
    #[inline]
    fn rules_out(&self, is_absent: impl Fn(&Needle) -> bool) -> bool {
        let fails_query = self
            .query
            .as_ref()
            .is_some_and(|query| query.rules_out(&is_absent));
        let lacks_needed_terms = || {
            self.terms_needed == TermsNeeded::AtLeastOne
                && self.terms.iter().all(|term| is_absent(&term.needle))
        };

        fails_query || lacks_needed_terms()
    }

    /// An empty count, for [`Search::try_visit`] to fill.
    pub fn tally(&self) -> Tally {
        Tally::new(&self.terms)
    }

    /// Counts the file `id` and gives `true`, if the index alone says that it does not match.
    ///
    /// This is most files, and takes a tenth of the time of [`Search::try_visit`].
    #[inline]
    pub fn pass_over(&self, tally: &mut Tally, id: FileId) -> bool {
        let Some(row) = self.index.as_ref().and_then(|index| index.row(id)) else {
            return false;
        };

        if let Some(mentions) = &self.mentions
            && !mentions.get(row).is_present
        {
            tally.add_ruled_out(&[], row);
            return true;
        }

        let is_ruled_out = self.rules_out(|needle| needle.is_absent(row));
        if is_ruled_out {
            tally.add_ruled_out(&self.terms, row);
        }
        is_ruled_out
    }

    /// Tries the search on one file, which the ranking will know as `id`.
    ///
    /// Fails if that would take more than about a second. The tally is then of no use.
    pub fn try_visit(
        &self,
        tally: &mut Tally,
        id: usize,
        source: &impl Source,
        budget: &Budget,
    ) -> Result<()> {
        let candidate = Candidate::new(source, self.index.as_deref());
        let meter = Meter::new(budget);

        if let Some(query) = &self.query
            && !Trial::new(&candidate, &meter).satisfies(query)?
        {
            tally.add_rejected(&self.terms, &candidate);
        } else {
            tally.add_admitted(&self.terms, self.terms_needed, self.scope, id, &candidate);
        }
        Ok(())
    }

    /// Scores the files that matched, once all have been visited. `source_of` gives one by its id.
    pub fn rank<'a, S: Source + Sync + 'a>(
        &self,
        tally: &Tally,
        source_of: impl Fn(usize) -> &'a S + Sync,
    ) -> Ranking {
        let mut ranking = match &self.sentence_days {
            Some(days) => tally.rank_for_sentence(&self.terms, days, &source_of),
            None => tally.rank(&self.terms),
        };

        if let Some(term) = &self.phrase {
            let phrase = Phrase {
                term,
                words: &self.terms,
                scope: self.scope,
            };
            tally.raise(&mut ranking, phrase, source_of);
        }
        ranking
    }

    /// Where a file that matched did so, and the text around its best match.
    pub fn describe(&self, source: &impl Source) -> Description {
        let prose = source.prose().unwrap_or_default();
        let page = pdf::is_pdf(source.path())
            .then(|| self.best_page(&prose))
            .flatten();
        let text = page.as_ref().map_or(prose.as_str(), |page| page.text);

        let offset = match self.scope {
            Scope::All => self.offset_in(text),
            Scope::Title => None,
        };
        let start = offset.unwrap_or_else(|| excerpt::opening(text));
        let is_note = Kind::of(source.path()) == Kind::Note;

        Description {
            location: is_note.then(|| Location::of(text, start)),
            in_content: offset.is_some(),
            in_name: self.finds_name(source),
            page: page.as_ref().map(|page| page.number),
            excerpt: excerpt::around(text, start),
        }
    }

    /// Where the terms meet best within `part` of a note's `text`.
    pub fn locate(&self, text: &str, part: Span) -> Location {
        let within = excerpt::best_offset(&self.all_terms(), &text[part.clone()]);
        Location::of(text, part.start + within.unwrap_or(0))
    }

    /// The page that has most of the terms, and among those the first that has them most often.
    fn best_page<'a>(&self, prose: &'a str) -> Option<Page<'a>> {
        let pages = || pdf::pages_of(prose).filter(|page| !page.text.is_empty());
        let meter = Meter::default();

        let terms = self.all_terms();
        let with_worth = pages().map(|page| (excerpt::worth(&terms, page.text), page));
        let with_terms = with_worth.filter(|(worth, _)| *worth > 0.0);
        let best = with_terms.min_by(|(a, _), (b, _)| b.total_cmp(a));

        best.map(|(_, page)| page)
            .or_else(|| pages().find(|page| self.regex_offset_in(page.text, &meter).is_some()))
            .or_else(|| pages().next())
    }

    fn all_terms(&self) -> Vec<&Term> {
        self.terms.iter().chain(&self.phrase).collect()
    }

    fn offset_in(&self, text: &str) -> Option<usize> {
        excerpt::best_offset(&self.all_terms(), text)
            .or_else(|| self.regex_offset_in(text, &Meter::default()))
    }

    /// A regular expression makes no term.
    fn regex_offset_in(&self, text: &str, meter: &Meter<'_>) -> Option<usize> {
        for pattern in self.wanted() {
            if pattern.needle().is_none()
                && let Some(offset) = pattern.find(text, meter)
            {
                return Some(offset);
            }
        }
        None
    }

    fn finds_name(&self, source: &impl Source) -> bool {
        let path = source.path();
        let meter = Meter::default();
        for pattern in self.wanted() {
            if pattern.is_in(path::without_md(path), &meter)
                || pattern.is_in(path::stem(path), &meter)
            {
                return true;
            }
        }

        let folded_path = fold(path::without_md(path));
        self.terms
            .iter()
            .any(|term| term.needle.is_in(&folded_path))
    }

    fn wanted(&self) -> Vec<&Pattern> {
        self.query.as_ref().map(Query::wanted).unwrap_or_default()
    }
}

fn read_query(input: &str, options: Options) -> Result<Query> {
    let Options {
        mode, syntax, case, ..
    } = options;

    match (syntax, mode) {
        (Syntax::Regex, _) => Pattern::new(input, syntax, case).map(Query::Text),
        (Syntax::Text, Mode::Phrase) => {
            let phrase = input.trim().trim_matches('"');
            Pattern::new(phrase, syntax, case).map(Query::Quoted)
        }
        (Syntax::Text, Mode::Any) => Ok(syntax::parse(input, case)?.with_any_word()),
        (Syntax::Text, Mode::Auto | Mode::All) => syntax::parse(input, case),
    }
}
