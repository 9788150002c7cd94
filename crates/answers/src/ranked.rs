//! Ranked search.

use std::ops::Range;
use std::sync::Arc;

use notes::{Error, Result};
use protocol::{MatchedIn, SearchHit};
use rayon::prelude::*;
use search::{FileId, Location, Options, Search, Tally, WordIndex};
use serde::Serialize;
use vault::{Corrections, Entry, Folder, Reader};

use crate::included::{Included, included};

/// How many files are tried between two looks at the clock.
const BATCH: usize = 256;
const DESCRIBED_AT_ONCE: usize = 20;

/// The outcome of a search.
pub struct Results<'a> {
    /// Best first.
    pub ranked: Vec<Ranked<'a>>,
    /// The query that was run, if a word of the given one was corrected.
    pub corrected: Option<String>,
    /// Whether these may have only some of the words.
    pub is_relaxed: bool,
    search: Search,
}

/// A file that matched.
pub struct Ranked<'a> {
    /// The file.
    pub entry: &'a Entry,
    /// How well it matched. More is better.
    pub score: f32,
}

/// Where a file matched.
#[derive(Serialize)]
pub struct Hit {
    /// The file, with an excerpt.
    #[serde(flatten)]
    pub hit: SearchHit,
    /// The page of a PDF.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The line and the heading of the excerpt in a note.
    #[serde(flatten)]
    pub location: Option<Location>,
}

/// Searches for all of `query`. Where `options` allow it, a word that no note has is corrected, and
/// if still no note has them all, some of them will do. For a sentence, some always do.
pub fn find<'a>(
    reader: &'a Reader<'_>,
    query: &str,
    options: Options,
    folder: &Folder,
) -> Result<Results<'a>> {
    if let Some(search) = Search::for_sentence(query, options) {
        return find_sentence(reader, search, query, options, folder);
    }

    let attempt = |search, words: &Arc<WordIndex>| Attempt::new(reader, search, words, folder);
    let mut words = reader.snapshot().words();
    let mut best = attempt(Search::new(query, options)?, &words)?;

    let mut corrected = None;
    if options.is_forgiving() && best.search.lacks_a_word(&best.tally) {
        let found = corrections(reader, query)?;
        words = found.words;

        // The likeliest correction is kept, unless it finds nothing and another does.
        for correction in found.queries {
            let retry = attempt(Search::new(&correction, options)?, &words)?;
            let has_hits = !retry.tally.is_empty();

            if has_hits || corrected.is_none() {
                best = retry;
                corrected = Some(correction);
            }
            if has_hits {
                break;
            }
        }
    }

    let mut is_relaxed = false;
    if best.tally.is_empty()
        && let Some(relaxed) = Search::relaxed(corrected.as_deref().unwrap_or(query), options)
        && !relaxed.is_futile_after(&best.search, &best.tally)
    {
        best = attempt(relaxed, &words)?;
        is_relaxed = !best.tally.is_empty();
    }

    Ok(Results {
        ranked: rank(reader, &best.search, &best.tally),
        corrected,
        is_relaxed,
        search: best.search,
    })
}

/// The notes that have some of the words of the sentence `query`.
fn find_sentence<'a>(
    reader: &'a Reader<'_>,
    search: Search,
    query: &str,
    options: Options,
    folder: &Folder,
) -> Result<Results<'a>> {
    let mut best = Attempt::new(reader, search, &reader.snapshot().words(), folder)?;

    // A word that no note has may still have a stem that some do, so it stays beside its correction.
    let mut corrected = None;
    if best.search.lacks_a_word(&best.tally)
        && let Corrections { queries, words } = corrections(reader, query)?
        && let Some(correction) = queries.into_iter().next()
        && let Some(both) = Search::relaxed(&format!("{correction} {query}"), options)
    {
        best = Attempt::new(reader, both, &words, folder)?;
        corrected = Some(correction);
    }

    Ok(Results {
        ranked: rank(reader, &best.search, &best.tally),
        corrected,
        is_relaxed: !best.tally.is_empty(),
        search: best.search,
    })
}

/// A search that has been tried on each file.
struct Attempt {
    search: Search,
    tally: Tally,
}

impl Attempt {
    fn new(
        reader: &Reader<'_>,
        mut search: Search,
        words: &Arc<WordIndex>,
        folder: &Folder,
    ) -> Result<Attempt> {
        search.consult(Arc::clone(words));
        let tally = count(reader, &search, folder)?;
        Ok(Attempt { search, tally })
    }
}

/// The files below `folder` that satisfy `search`, best first, without PDFs.
pub fn run<'a>(
    reader: &'a Reader<'_>,
    search: &mut Search,
    folder: &Folder,
) -> Result<Vec<Ranked<'a>>> {
    search.consult(reader.snapshot().words());
    let tally = count(reader, search, folder)?;

    let mut ranked = rank(reader, search, &tally);
    ranked.retain(|found| !found.entry.is_pdf());
    Ok(ranked)
}

/// Tries `search` on each file below `folder`.
fn count(reader: &Reader<'_>, search: &Search, folder: &Folder) -> Result<Tally> {
    let snapshot = reader.snapshot();
    let _pause = snapshot.pause_indexing();

    let included = Included::new(reader, folder)?;
    let finds_attachments = search.finds_attachments();
    let files = snapshot.files();

    let visit = |tally: &mut Tally, index: usize, id: FileId| {
        let entry: &Entry = &files[index];
        if !included.covers(entry) || search.pass_over(tally, id) {
            return Ok(());
        }

        if finds_attachments || entry.is_searchable() {
            search.try_visit(tally, index, entry, reader.budget())?;
        }
        Ok::<(), Error>(())
    };
    let visit_batch = |mut tally: Tally, (number, ids): (usize, &[FileId])| {
        reader.budget().check()?;
        for (index, &id) in (number * BATCH..).zip(ids) {
            visit(&mut tally, index, id)?;
        }
        Ok(tally)
    };

    let batches = snapshot.ids().par_chunks(BATCH).enumerate();
    let tallies = batches.try_fold(|| search.tally(), visit_batch);
    tallies.try_reduce(|| search.tally(), |a, b| Ok(a.merge(b)))
}

fn rank<'a>(reader: &'a Reader<'_>, search: &Search, tally: &Tally) -> Vec<Ranked<'a>> {
    let files = reader.snapshot().files();
    let ranking = search.rank(tally, |index| &*files[index]);

    let ranked = ranking.into_iter().map(|(index, score)| Ranked {
        entry: &files[index],
        score,
    });
    ranked.collect()
}

/// Words of excluded files do not count, since no search shows those.
fn corrections(reader: &Reader<'_>, query: &str) -> Result<Corrections> {
    let whole_vault = Folder::default();
    let included = Included::new(reader, &whole_vault)?;
    Ok(reader.corrections(query, |entry| included.covers(entry)))
}

/// The notes and canvases that a search of `folder` covers.
pub fn searchable<'a>(reader: &'a Reader<'_>, folder: &Folder) -> Result<Vec<&'a Entry>> {
    Ok(included(reader, folder)?
        .filter(|entry| entry.kind.is_page())
        .collect())
}

impl<'a> Results<'a> {
    pub(crate) fn new(search: Search, ranked: Vec<Ranked<'a>>) -> Results<'a> {
        Results {
            ranked,
            corrected: None,
            is_relaxed: false,
            search,
        }
    }

    /// Describes the files in `wanted`. It reads them a few at a time, on all cores, since a reply
    /// may be full before the last.
    pub fn hits(&self, wanted: Range<usize>) -> impl Iterator<Item = Hit> {
        let end = wanted.end.min(self.ranked.len());
        let shown = &self.ranked[wanted.start.min(end)..end];

        shown.chunks(DESCRIBED_AT_ONCE).flat_map(|files| {
            let hits = files.par_iter().map(|ranked| self.describe(ranked));
            hits.collect::<Vec<Hit>>()
        })
    }

    /// Where one of the files matched, with an excerpt.
    fn describe(&self, ranked: &Ranked<'_>) -> Hit {
        let description = self.search.describe(ranked.entry);
        let matched_in = match (description.in_name, description.in_content) {
            (true, true) => MatchedIn::Both,
            (true, false) => MatchedIn::Name,
            (false, _) => MatchedIn::Content,
        };

        Hit {
            page: description.page,
            location: description.location,
            hit: SearchHit {
                path: ranked.entry.path.to_string(),
                matched_in,
                excerpt: description.excerpt,
            },
        }
    }
}
