//! The terms by which matches are ranked.

use std::collections::HashMap;

use frostem::{Algorithm, Stemmer};
use notes::text::head;

use crate::days::Days;
use crate::grammar::{is_function_word, is_hiragana, other_forms, without_japanese_grammar};
use crate::needle::{MAX_COUNTED, Needle};
use crate::options::MAX_QUERY_CHARS;
use crate::tree::Query;
use crate::word_index::Occurrences;
use crate::words::{fold, is_katakana};

const MAX_TERMS: usize = 96;
const MAX_VARIANTS: usize = 16;
/// A note's other words add little to what it is about, and each is a look-up.
const MAX_TERMS_OF_A_NOTE: usize = 48;
const MAX_NOTE_CHARS: usize = 50_000;
/// How many uses in its text a word of a note's title is worth.
const USES_IN_TITLE: usize = 3;
/// Shorter words are mostly function words.
const MIN_NOTE_WORD_BYTES: usize = 3;

const WORD_WEIGHT: f32 = 1.0;
const WHOLE_QUERY_WEIGHT: f32 = 0.5;
const OTHER_FORM_WEIGHT: f32 = 0.7;
const LONE_KANJI_WEIGHT: f32 = 0.4;

/// A typed word inside another made the file match, so it counts for a little.
const TYPED_WORD_INSIDE_ANOTHER: f32 = 0.2;
/// A stem in the middle of a word is a coincidence.
const STEM_INSIDE_A_WORD: f32 = 0.0;

pub(crate) struct Term {
    pub needle: Needle,
    pub weight: f32,
    /// Whether it is only another form of a word of the query, and so is not missed where it is absent.
    pub is_variant: bool,
    /// What a match in the middle of a Latin word is worth, against one at its start.
    inside_word: f32,
}

impl Term {
    /// How often the term is in `folded`.
    #[inline]
    pub fn count(&self, folded: &str) -> f32 {
        self.worth(self.needle.count(folded))
    }

    /// Where it is in `folded`, but for the matches that are worth nothing.
    pub fn find_all<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.needle.find_all(folded).filter(move |&start| {
            let mut found = Occurrences::default();
            found.add(self.needle.text().as_bytes(), folded.as_bytes(), start);
            self.worth(found) > 0.0
        })
    }

    /// What these matches are worth, where one at the start of a word is worth 1.
    #[inline]
    pub fn worth(&self, found: Occurrences) -> f32 {
        let at_start = found.at_start.min(MAX_COUNTED);
        let inside = found.inside.min(MAX_COUNTED - at_start);

        f32::from(at_start) + f32::from(inside) * self.inside_word
    }
}

/// Folded text that may become a term.
#[derive(PartialEq)]
struct Word {
    text: String,
    weight: f32,
}

impl Word {
    fn new(text: impl Into<String>, weight: f32) -> Word {
        Word {
            text: text.into(),
            weight,
        }
    }
}

/// The query's own words.
pub(crate) fn of_query(query: &Query) -> Vec<Term> {
    let mut words = Vec::new();
    for pattern in query.wanted() {
        if let Some(needle) = pattern.needle() {
            words.push(Word::new(needle.text(), WORD_WEIGHT));
        }
    }
    weightiest(words, MAX_TERMS, TYPED_WORD_INSIDE_ANOTHER)
}

/// Several plain words together, so that a phrase ranks above its scattered parts.
pub(crate) fn of_whole_query(query: &Query, input: &str) -> Option<Term> {
    let is_phrase = query.wanted().len() > 1 && query.is_plain();

    is_phrase.then(|| Term {
        needle: Needle::new(&fold(input.trim())),
        weight: WHOLE_QUERY_WEIGHT,
        is_variant: false,
        inside_word: TYPED_WORD_INSIDE_ANOTHER,
    })
}

/// The stems of a sentence's words, pairs of characters where it has no spaces, and its `days`.
pub(crate) fn of_sentence(input: &str, days: &[Days]) -> Vec<Term> {
    let folded = fold(head(input, MAX_QUERY_CHARS));
    let mut words = words_of(&without_japanese_grammar(&folded));
    if words.is_empty() {
        words = words_of(&folded);
    }

    let mut terms = weightiest(words, MAX_TERMS, STEM_INSIDE_A_WORD);

    let forms = folded
        .split(|c: char| !c.is_alphanumeric())
        .flat_map(other_forms);
    let dates = days.iter().flat_map(|days| days.spellings());
    let mut variants: Vec<Word> = forms
        .map(|form| Word::new(form, OTHER_FORM_WEIGHT))
        .collect();
    variants.extend(dates.map(|date| Word::new(date, WORD_WEIGHT)));
    variants.retain(|variant| terms.iter().all(|term| term.needle.text() != variant.text));

    let variants = weightiest(variants, MAX_VARIANTS, STEM_INSIDE_A_WORD).into_iter();
    terms.extend(variants.map(|term| Term {
        is_variant: true,
        ..term
    }));
    terms
}

/// The terms that a note uses most, found as for a sentence.
pub(crate) fn of_note(title: &str, prose: &str) -> Vec<Term> {
    let text = format!("{title}\n").repeat(USES_IN_TITLE) + head(prose, MAX_NOTE_CHARS);

    let mut uses: HashMap<String, Vec<f32>> = HashMap::new();
    for word in words_of(&fold(&text)) {
        if word.text.len() >= MIN_NOTE_WORD_BYTES && word.text.contains(char::is_alphabetic) {
            uses.entry(word.text).or_default().push(word.weight);
        }
    }

    let weighed = uses.into_iter().map(|(text, weights)| {
        let by_repeats = 1.0 + (weights.len() as f32).ln();
        Word::new(text, weights[0] * by_repeats)
    });
    weightiest(weighed.collect(), MAX_TERMS_OF_A_NOTE, STEM_INSIDE_A_WORD)
}

fn words_of(folded: &str) -> Vec<Word> {
    let chars: Vec<char> = folded.chars().collect();
    let stemmer = Stemmer::new(Algorithm::English);

    let mut words = Vec::new();
    for run in chars.chunk_by(|&a, &b| is_spaced(a) == is_spaced(b)) {
        if is_spaced(run[0]) {
            push_stems(&mut words, &String::from_iter(run), &stemmer);
        } else {
            push_pairs(&mut words, run);
            push_lone_kanji(&mut words, run);
        }
    }
    words
}

fn push_stems(words: &mut Vec<Word>, text: &str, stemmer: &Stemmer) {
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        if word.is_empty() || is_function_word(word) {
            continue;
        }

        // A stem can end in a letter that the word lacks, as `easili` does.
        let stem = common_start(word, &stemmer.stem(word));
        words.push(Word::new(stem, WORD_WEIGHT));
    }
}

fn common_start(one: &str, other: &str) -> String {
    let pairs = one.chars().zip(other.chars());
    pairs.take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
}

/// Adds each pair of characters, weighted by how much a pair of those scripts tends to mean.
fn push_pairs(words: &mut Vec<Word>, run: &[char]) {
    for &[first, second] in run.array_windows() {
        let weight = match (script(first), script(second)) {
            (Script::Dense, Script::Dense) => 1.0,
            (Script::Katakana, Script::Katakana) => 0.5,
            (Script::Dense, _) | (Script::Katakana, Script::Dense) => 0.4,
            _ => 0.1,
        };
        words.push(Word::new(String::from_iter([first, second]), weight));
    }
}

/// A kanji that stands between other scripts is a word of its own.
fn push_lone_kanji(words: &mut Vec<Word>, run: &[char]) {
    for same_script in run.chunk_by(|&a, &b| script(a) == script(b)) {
        if let &[lone] = same_script
            && script(lone) == Script::Dense
        {
            words.push(Word::new(lone, LONE_KANJI_WEIGHT));
        }
    }
}

/// Makes terms of the words that weigh most, each once. Of equals, the longer is likely the rarer.
fn weightiest(mut words: Vec<Word>, limit: usize, inside_word: f32) -> Vec<Term> {
    words.retain(|word| !word.text.is_empty());
    words.sort_by(|a, b| {
        let by_weight = b.weight.total_cmp(&a.weight);
        let by_length = b.text.len().cmp(&a.text.len());
        by_weight.then(by_length).then(a.text.cmp(&b.text))
    });
    words.dedup();
    words.truncate(limit);

    let terms = words.iter().map(|word| Term {
        needle: Needle::new(&word.text),
        weight: word.weight,
        is_variant: false,
        inside_word,
    });
    terms.collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// Any that puts spaces between its words.
    Spaced,
    Hiragana,
    Katakana,
    /// Kanji and Hangul.
    Dense,
}

fn script(c: char) -> Script {
    match c {
        _ if is_hiragana(c) => Script::Hiragana,
        _ if is_katakana(c) => Script::Katakana,
        '々' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => Script::Dense,
        '\u{ac00}'..='\u{d7a3}' => Script::Dense,
        _ => Script::Spaced,
    }
}

fn is_spaced(c: char) -> bool {
    script(c) == Script::Spaced
}
