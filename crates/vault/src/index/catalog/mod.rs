//! The inverted index: for each word, and each name that is linked to, the files that have it.
//!
//! A catalog never changes. Files that came or changed since it was made are not in it, and
//! questions look at those themselves. Once they are many, the next catalog gets a layer for them.

mod cataloguer;
mod layer;

use std::sync::Arc;

pub(crate) use cataloguer::Cataloguer;
use layer::Layer;
use search::{FileId, WordIndex};

use super::{Entry, Snapshot};

/// A search reads this much in a few milliseconds.
const MAX_UNCOVERED_FILES: usize = 200;
const MAX_UNCOVERED_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct Catalog {
    /// Those of all layers.
    pub words: Arc<WordIndex>,
    /// Oldest first. No file is in two.
    layers: Vec<Arc<Layer>>,
}

impl Catalog {
    fn new(layers: Vec<Arc<Layer>>) -> Catalog {
        let shards = layers.iter().flat_map(|layer| layer.shards.iter().cloned());

        Catalog {
            words: Arc::new(WordIndex::new(shards.collect())),
            layers,
        }
    }

    /// A catalog that covers `snapshot`, which has the hidden files too. It calls `before_each`
    /// before it reads a file.
    fn next(&self, snapshot: &Snapshot, before_each: impl Fn() + Sync) -> Catalog {
        let kept = Catalog::new(self.layers_to_keep(snapshot));
        let new_layer = Layer::of(&kept.uncovered(snapshot), before_each);

        let mut layers = kept.layers;
        layers.push(Arc::new(new_layer));
        Catalog::new(layers)
    }

    /// Layers that are no larger than the new one are merged into it. That keeps the layers few,
    /// and seldom reads a file twice.
    fn layers_to_keep(&self, snapshot: &Snapshot) -> Vec<Arc<Layer>> {
        if self.is_mostly_gone(snapshot) {
            return Vec::new();
        }

        let mut layers = self.layers.clone();
        let mut new_bytes = text_bytes(&self.uncovered(snapshot));
        while let Some(newest) = layers.pop_if(|layer| layer.text_bytes <= new_bytes) {
            new_bytes += newest.text_bytes;
        }
        layers
    }

    /// The files of `snapshot` that can be searched, and that this does not cover.
    pub(super) fn uncovered<'a>(&self, snapshot: &'a Snapshot) -> Vec<&'a Entry> {
        let positions = snapshot.positions_outside(&self.words).into_iter();
        let files = positions.map(|position| &*snapshot.files()[position]);
        files.filter(|entry| entry.is_searchable()).collect()
    }

    /// Whether most of its files are no longer in `snapshot`, which has the hidden ones too.
    fn is_mostly_gone(&self, snapshot: &Snapshot) -> bool {
        self.words.file_count() > 2 * snapshot.files().len()
    }

    /// Whether so much of `snapshot` is new that the next catalog is worth making.
    fn lags_behind(&self, snapshot: &Snapshot) -> bool {
        let uncovered = self.uncovered(snapshot);
        uncovered.len() > MAX_UNCOVERED_FILES || text_bytes(&uncovered) > MAX_UNCOVERED_BYTES
    }

    /// The covered notes and canvases that could not be read.
    pub(super) fn unreadable(&self) -> impl Iterator<Item = FileId> {
        self.layers
            .iter()
            .flat_map(|layer| &layer.unreadable)
            .copied()
    }

    /// The covered files with a link to any of the `names`, which are hashes.
    pub(super) fn linkers_to(&self, names: &[u32]) -> impl Iterator<Item = FileId> {
        let layers = self.layers.iter();
        layers.flat_map(|layer| names.iter().flat_map(|&name| layer.linkers_to(name)))
    }
}

fn text_bytes(files: &[&Entry]) -> usize {
    files.iter().map(|entry| entry.text_bytes()).sum()
}
