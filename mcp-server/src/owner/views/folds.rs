//! Edits that change the same words in many files, so that they can be shown as one.

use std::collections::{BTreeSet, HashMap};

use vault::{ChangeKind, DiffPassage, FileChange};

use crate::owner::marks::changed_words;

/// The fewest equal edits that are folded into one.
const LEAST_FOLDED: usize = 3;

/// Why a change is shown under one heading with its neighbours.
#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    LinkUpdates,
    /// The number tells one set of equal edits from another.
    Equal(usize),
}

/// The changes with their folds. Sets of equal edits come last, so that they bury no other change.
pub fn folded(files: Vec<FileChange>) -> (Vec<FileChange>, Vec<Option<Fold>>) {
    let keys: Vec<_> = files.iter().map(words_of).collect();
    let mut sets: HashMap<_, (usize, usize)> = HashMap::new();
    for (index, key) in keys.iter().enumerate() {
        sets.entry(key).or_insert((index, 0)).1 += 1;
    }

    let fold_of = |(change, key): (FileChange, &Option<_>)| {
        let fold = match sets[key] {
            _ if change.kind == ChangeKind::LinkUpdate => Some(Fold::LinkUpdates),
            (first, LEAST_FOLDED..) if key.is_some() => Some(Fold::Equal(first)),
            _ => None,
        };
        (change, fold)
    };
    let mut all: Vec<_> = files.into_iter().zip(&keys).map(fold_of).collect();
    all.sort_by_key(|(_, fold)| match fold {
        Some(Fold::Equal(first)) => Some(*first),
        _ => None,
    });
    all.into_iter().unzip()
}

fn words_of(change: &FileChange) -> Option<BTreeSet<(String, String)>> {
    if change.kind != ChangeKind::Edit {
        return None;
    }
    let mut words = BTreeSet::new();
    for passage in &change.passages {
        let DiffPassage::Text(text) = passage else {
            return None;
        };
        words.extend(changed_words(&text.old, &text.new)?);
    }
    Some(words)
}
