//! The notes that are related to one, by the rare words and the links that they share with it.

use std::collections::{BTreeMap, BTreeSet};

use notes::{Result, bail};
use search::{Search, rarity};
use vault::{Entry, Folder, Reader, Snapshot, links_in};

use crate::included::Included;
use crate::ranked::{self, Ranked, Results};

/// The score for sharing all of a note's links, where the best match by words scores 1.
const LINK_WEIGHT: f32 = 0.5;
/// Most notes share some word, so the list is cut.
const MAX_RESULTS: usize = 100;
/// Links do not lift a note that is further down than this by its words.
const WEIGHED_BY_WORDS: usize = 1000;
/// No note up to this length is marked down for it.
const ORDINARY_BYTES: usize = 4000;

/// Scores by path.
type Scores<'a> = BTreeMap<&'a str, f32>;

/// The note that `name` stands for.
pub fn subject<'a>(reader: &'a Reader<'_>, name: &str) -> Result<&'a Entry> {
    let file = reader.find(name)?;
    let Some(entry) = reader.snapshot().get(file.path()) else {
        bail!(
            Conflict,
            "{file} has only just appeared; try again in a moment"
        );
    };

    if !entry.kind.is_page() {
        bail!(
            Invalid,
            "{file} is neither a note nor a canvas; give one of those"
        );
    }
    if let Some(problem) = &entry.summary().problem {
        bail!(Invalid, "{problem}");
    }
    Ok(entry)
}

/// The notes below `folder` that are most like `note`, best first.
pub fn to<'a>(reader: &'a Reader<'_>, note: &'a Entry, folder: &Folder) -> Result<Results<'a>> {
    let mut search = Search::like(note);
    let sharing_words = ranked::run(reader, &mut search, folder)?;

    let snapshot = reader.snapshot();
    let mut scores = by_words(&sharing_words, note);
    for (path, score) in by_links(snapshot, note) {
        *scores.entry(path).or_default() += score;
    }

    let included = Included::new(reader, folder)?;
    let mut ranked = Vec::new();
    for (path, score) in scores {
        if let Some(entry) = snapshot.get(path)
            && entry.path != note.path
            && entry.kind.is_page()
            && included.covers(entry)
        {
            ranked.push(Ranked { entry, score });
        }
    }

    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked.truncate(MAX_RESULTS);
    Ok(Results::new(search, ranked))
}

/// The nearest scores 1. A long note has some of the words of any other, so it is marked down.
fn by_words<'a>(ranked: &[Ranked<'a>], note: &Entry) -> Scores<'a> {
    let own_bytes = note.text_bytes().max(ORDINARY_BYTES);
    let others = ranked.iter().filter(|other| other.entry.path != note.path);

    let mut scores = Scores::new();
    for other in others.take(WEIGHED_BY_WORDS) {
        let times_longer = times_more(other.entry.text_bytes(), own_bytes);
        scores.insert(&other.entry.path, other.score / times_longer.powf(0.25));
    }

    let best = scores.values().copied().fold(f32::EPSILON, f32::max);
    for score in scores.values_mut() {
        *score /= best;
    }
    scores
}

/// A file gains from each of the note's targets that it is or links to, and from linking to the
/// note itself. A target counts for more, the fewer files link to it.
fn by_links<'a>(snapshot: &'a Snapshot, note: &'a Entry) -> Scores<'a> {
    let sharers = sharers_by_target(snapshot, note);
    let weight_of = |files: &BTreeSet<&str>| rarity(files.len(), snapshot.files().len());
    let all_weight: f32 = sharers.values().map(weight_of).sum();

    let mut scores = Scores::new();
    for files in sharers.values() {
        let share = LINK_WEIGHT * weight_of(files) / all_weight;
        for file in files {
            *scores.entry(file).or_default() += share;
        }
    }

    // A note that links to everything, such as an index, scores less for each link.
    let link_count = |entry: &Entry| entry.summary().links.len();
    for (path, score) in &mut scores {
        let links = snapshot.get(path).map_or(0, |entry| link_count(entry));
        *score /= times_more(links, link_count(note)).sqrt();
    }
    scores
}

/// For the note and each file that it links to: that file, and those that link to it.
fn sharers_by_target<'a>(
    snapshot: &'a Snapshot,
    note: &'a Entry,
) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let mut targets: Vec<&str> = links_in(note)
        .filter_map(|link| snapshot.target_of(link))
        .collect();
    targets.push(&note.path);

    let mut sharers: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for link in snapshot.backlinks(&targets) {
        let files = sharers.entry(link.target).or_default();
        files.extend([link.target, link.source.path.as_str()]);
    }
    sharers
}

/// The ratio of `amount` to `usual`, but at least 1.
fn times_more(amount: usize, usual: usize) -> f32 {
    (amount as f32 / usual.max(1) as f32).max(1.0)
}
