//! The notes that are related to one, by the rare words and the links that they share with it.

use std::collections::{BTreeMap, BTreeSet};

use notes::{Result, bail};
use query::search::{Search, rarity};

use super::included::Included;
use super::search::{self, Found, Ranked};
use crate::index::{Entry, Snapshot, links_in};
use crate::reading::{Folder, Reader};

/// What sharing all of a note's links is worth, against being the nearest to it in words.
const LINK_WEIGHT: f32 = 0.5;
/// Most notes share some word, so the list is cut.
const MAX_RESULTS: usize = 100;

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

    if !entry.is_searchable() {
        bail!(Invalid, "{file} has no text to compare; give a note");
    }
    if let Some(problem) = &entry.summary().problem {
        bail!(Invalid, "{problem}");
    }
    Ok(entry)
}

/// The notes below `folder` that are most like `note`, best first.
pub fn to<'a>(reader: &'a Reader<'_>, note: &'a Entry, folder: &Folder) -> Result<Found<'a>> {
    let mut search = Search::like(note);
    let mut by_words = search::run(reader, &mut search, folder)?;
    by_words.retain(|ranked| ranked.entry.path != note.path);

    let snapshot = reader.snapshot();
    let mut scores = by_links(snapshot, note);
    let best_by_words = by_words.first().map_or(1.0, |best| best.score);
    for ranked in &by_words {
        *scores.entry(&ranked.entry.path).or_default() += ranked.score / best_by_words;
    }

    let included = Included::new(reader, folder)?;
    let mut ranked = Vec::new();
    for (path, score) in scores {
        if let Some(entry) = snapshot.get(path)
            && entry.path != note.path
            && entry.is_searchable()
            && included.covers(entry)
        {
            ranked.push(Ranked { entry, score });
        }
    }

    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked.truncate(MAX_RESULTS);
    Ok(Found::new(search, ranked))
}

/// A file gains from each of the note's targets that it is or links to, and from linking to the
/// note itself. A target counts for more, the fewer files link to it.
fn by_links<'a>(snapshot: &'a Snapshot, note: &'a Entry) -> Scores<'a> {
    let mut targets: Vec<&str> = links_in(note)
        .filter_map(|link| snapshot.target_of(link))
        .collect();
    targets.push(&note.path);

    let mut sharers: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for link in snapshot.backlinks(&targets) {
        let files = sharers.entry(link.target).or_default();
        files.extend([link.target, link.source.path.as_str()]);
    }

    let weight_of = |files: &BTreeSet<&str>| rarity(files.len(), snapshot.files().len());
    let all_weight: f32 = sharers.values().map(weight_of).sum();

    let mut scores = Scores::new();
    for files in sharers.values() {
        let share = LINK_WEIGHT * weight_of(files) / all_weight;
        for file in files {
            *scores.entry(file).or_default() += share;
        }
    }
    scores
}
