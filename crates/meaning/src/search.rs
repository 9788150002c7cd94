//! Ranks notes by the nearness of their passages and their keyword score together.
//!
//! The nearest passage counts as much as the mean of all. By itself it would favour long notes, in
//! which some passage is near to anything.
//!
//! Scores are added, not ranks. Some note always ranks first by keywords, however poorly it matches,
//! and a sum of ranks would let it push aside a good paraphrase.

use std::collections::HashMap;
use std::sync::Arc;

use answers::ranked::Hit;
use notes::Result;
use notes::path::Kind;
use notes::text::head;
use protocol::{MatchedIn, SearchHit};
use search::{Scope, Search, check_length};
use vault::Entry;

use crate::corpus::{self, Corpus};
use crate::embedder::Embedder;
use crate::model::broken;
use crate::passage::{self, FIRST_OF_BODY, Key};
use crate::vectors::{Packed, Vectors};
use crate::weights::Family;

/// Every note is near a query to some degree, so the list is cut.
const MAX_RESULTS: usize = 100;
const EXCERPT_CHARS: usize = 300;
const LOCATED_CHARS: usize = 60;

/// The result of a search by meaning.
pub struct Ranking<'a> {
    /// The best notes, from the best down.
    pub ranked: Vec<Match<'a>>,
    /// How many of the `notes` that were searched have all their vectors.
    pub embedded: usize,
    /// How many notes were searched.
    pub notes: usize,
}

/// A note that was found.
pub struct Match<'a> {
    note: &'a Entry,
    /// The index of the passage that was nearest.
    passage: usize,
    score: f32,
}

impl Match<'_> {
    /// The note, with the passage that was nearest.
    pub fn describe(&self) -> Hit {
        // The first passage may be only the title. Then the start of the note's text is shown.
        let text = corpus::text(self.note);
        let passages = passage::split(corpus::path(self.note), &text);
        let mut from_nearest = passages.iter().skip(self.passage);
        let shown = from_nearest.find(|passage| !passage.body.is_empty());
        let excerpt = shown.map_or("", |passage| head(&passage.body, EXCERPT_CHARS));

        let matched_in = if self.passage < FIRST_OF_BODY {
            MatchedIn::Name
        } else {
            MatchedIn::Content
        };
        // A passage has lost its markup, so it is found again by its words.
        let location = shown
            .filter(|_| self.note.kind == Kind::Note)
            .map(|passage| {
                Search::loose(head(excerpt, LOCATED_CHARS), Scope::All)
                    .locate(&text, passage.section.clone())
            });

        let hit = SearchHit {
            path: corpus::path(self.note).to_owned(),
            matched_in,
            excerpt: excerpt.to_owned(),
        };
        Hit {
            hit,
            page: None,
            location,
        }
    }
}

/// Searches the notes under `folder`. Operators in `query`, such as `tag:`, narrow them down.
pub fn run<'a>(
    embedder: &Arc<Embedder>,
    corpus: Corpus<'a>,
    query: &str,
    folder: &vault::Folder,
) -> Result<Ranking<'a>> {
    check_length(query)?;
    let mut notes = corpus.notes(folder)?;
    embedder.keep_up(corpus, &notes).map_err(broken)?;

    let (words, filter) = Search::split_off_filter(query)?.unzip();
    let words = words.as_deref().unwrap_or(query);
    if words.is_empty() {
        notes::bail!(
            Invalid,
            "the query has only operators; add some words, or use match auto"
        );
    }
    if let Some(filter) = filter {
        let admitted = corpus.scores(filter, folder)?;
        notes.retain(|note| admitted.contains_key(corpus::path(note)));
    }

    let mut keyword_scores = corpus.scores(Search::loose(words, Scope::All), folder)?;
    for score in keyword_scores.values_mut() {
        *score *= keyword_weight(embedder.model.family());
    }

    let vector = embedder.model.embed(&[words]).map_err(broken)?.concat();
    let vectors = embedder.vectors.lock();
    Ok(rank(
        &notes,
        &vectors,
        &Packed::new(&vector),
        &keyword_scores,
    ))
}

/// Ranks the other notes under `folder`, with what `note` is about in place of a query.
pub fn related<'a>(
    embedder: &Arc<Embedder>,
    corpus: Corpus<'a>,
    note: &Entry,
    folder: &vault::Folder,
) -> Result<Ranking<'a>> {
    let mut others = corpus.notes(folder)?;
    others.retain(|other| corpus::path(other) != corpus::path(note));

    let gist = embedder.gist(corpus, note).map_err(broken)?;
    embedder.keep_up(corpus, &others).map_err(broken)?;

    let vectors = embedder.vectors.lock();
    Ok(rank(&others, &vectors, &gist, &HashMap::new()))
}

/// The weight of a perfect keyword score, on the scale of cosine similarity.
///
/// Each is set for one model: paraphrase-multilingual-MiniLM, and the default, whose cosines lie much
/// closer together.
fn keyword_weight(family: Family) -> f32 {
    match family {
        Family::Bert => 0.36,
        Family::XlmR => 0.16,
    }
}

fn rank<'a>(
    notes: &[&'a Entry],
    vectors: &Vectors,
    query: &Packed,
    keyword_scores: &HashMap<&str, f32>,
) -> Ranking<'a> {
    let mut ranked = Vec::new();
    let mut embedded = 0;
    for &note in notes {
        let keys = corpus::keys(note);
        let nearness = Nearness::measure(keys, vectors, query);
        if nearness.measured == keys.len() {
            embedded += 1;
        }

        let by_keywords = keyword_scores.get(corpus::path(note));
        if nearness.measured > 0 || by_keywords.is_some() {
            ranked.push(Match {
                note,
                passage: nearness.nearest_passage,
                score: nearness.score() + by_keywords.unwrap_or(&0.0),
            });
        }
    }

    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked.truncate(MAX_RESULTS);
    Ranking {
        ranked,
        embedded,
        notes: notes.len(),
    }
}

/// How near one note's passages are to the query.
struct Nearness {
    /// How many of the passages have a vector.
    measured: usize,
    nearest_passage: usize,
    highest: f32,
    sum: f32,
}

impl Nearness {
    fn measure(keys: &[Key], vectors: &Vectors, query: &Packed) -> Nearness {
        // A note without vectors can still match by keywords, and then shows the start of its text.
        let mut nearness = Nearness {
            measured: 0,
            nearest_passage: FIRST_OF_BODY,
            highest: 0.0,
            sum: 0.0,
        };

        for (passage, &key) in keys.iter().enumerate() {
            let Some(cosine) = vectors.nearness(key, query) else {
                continue;
            };
            if nearness.measured == 0 || cosine >= nearness.highest {
                nearness.highest = cosine;
                nearness.nearest_passage = passage;
            }
            nearness.measured += 1;
            nearness.sum += cosine;
        }
        nearness
    }

    fn score(&self) -> f32 {
        let mean = self.sum / self.measured.max(1) as f32;
        self.highest.midpoint(mean)
    }
}
