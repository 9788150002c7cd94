//! Keeps one vault's vectors up to date with its notes.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{iter, thread};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use parking_lot::Mutex;
use rayon::prelude::*;
use vault::Entry;

use crate::corpus::{self, Corpus};
use crate::model::Model;
use crate::passage::{Key, Passage};
use crate::vectors::{Packed, Vectors};
use crate::{math, progress};

/// Enough passages to keep the matrix kernels busy, and few enough to stay in the processor's cache.
const BATCH: usize = 8;
/// How long a search may spend on changed notes before it leaves the rest to the background.
const FOREGROUND_TIME: Duration = Duration::from_millis(500);

/// A model, and the vectors that it has made of one vault.
pub struct Embedder {
    pub model: Arc<Model>,
    pub vectors: Mutex<Vectors>,
    /// Locked by whichever server is embedding in the background, so that none repeats its work.
    busy_file: PathBuf,
}

impl Embedder {
    /// Keeps the vectors in `file`.
    pub fn new(model: Arc<Model>, file: PathBuf) -> Embedder {
        Embedder {
            busy_file: file.with_extension("busy"),
            vectors: Mutex::new(Vectors::new(file, model.width())),
            model,
        }
    }

    /// Embeds all that is new on every core, drops the vectors of passages that are gone, and tells
    /// the owner.
    pub fn embed_all(&self, corpus: Corpus<'_>) -> Result<()> {
        let notes = corpus.notes(&vault::Folder::default())?;
        let started = Instant::now();
        let waiting = self.waiting(corpus, &notes)?;
        let all_keys: HashSet<Key> = notes
            .iter()
            .copied()
            .flat_map(corpus::keys)
            .copied()
            .collect();
        let new_count = all_keys.iter().filter(|&&key| !self.has(key)).count();

        let vault = corpus.vault_name();
        let bar = progress::of_passages(&vault, new_count)?;
        self.embed_in_parallel(&waiting, &bar)?;
        bar.finish_and_clear();
        self.vectors.lock().keep_only(&all_keys)?;

        eprintln!(
            "{vault}: {} notes are ready for search by meaning ({new_count} new passages, {:.0} s)",
            notes.len(),
            started.elapsed().as_secs_f32()
        );
        Ok(())
    }

    /// Embeds the newest changes at once, and any others in the background.
    pub fn keep_up(self: &Arc<Self>, corpus: Corpus<'_>, notes: &[&Entry]) -> Result<()> {
        let waiting = self.waiting(corpus, notes)?;

        let started = Instant::now();
        for batch in self.batches(&waiting) {
            self.embed(&batch)?;
            if started.elapsed() >= FOREGROUND_TIME {
                return self.embed_in_background(waiting.clone());
            }
        }
        Ok(())
    }

    /// The mean of the vectors of `note`'s passages. For a long new note, only the first passages
    /// count until the background thread has embedded the rest.
    pub fn gist(self: &Arc<Self>, corpus: Corpus<'_>, note: &Entry) -> Result<Packed> {
        self.keep_up(corpus, &[note])?;

        let keys = corpus::keys(note);
        let vectors = self.vectors.lock();
        let mut sum = vec![0.0; self.model.width()];
        for vector in keys.iter().filter_map(|&key| vectors.get(key)) {
            math::add(&mut sum, &vector);
        }

        math::scale_to_unit_length(&mut sum);
        Ok(Packed::new(&sum))
    }

    fn embed_in_parallel(&self, notes: &[Arc<Entry>], bar: &ProgressBar) -> Result<()> {
        self.batches(notes).par_bridge().try_for_each(|batch| {
            self.embed(&batch)?;
            bar.inc(batch.len() as u64);
            Ok(())
        })
    }

    /// Does nothing if another server is already embedding.
    fn embed_in_background(self: &Arc<Self>, notes: Vec<Arc<Entry>>) -> Result<()> {
        let busy = File::create(&self.busy_file)?;
        if busy.try_lock().is_err() {
            return Ok(());
        }

        let embedder = Arc::clone(self);
        thread::spawn(move || {
            for batch in embedder.batches(&notes) {
                if let Err(cause) = embedder.embed(&batch) {
                    tracing::warn!("embedding has stopped: {cause:#}");
                    break;
                }
            }
            drop(busy);
        });
        Ok(())
    }

    /// Those of `notes` that lack a vector, newest first.
    fn waiting(&self, corpus: Corpus<'_>, notes: &[&Entry]) -> Result<Vec<Arc<Entry>>> {
        // The first time, this reads and cuts every note.
        let keys: Vec<&[Key]> = notes.par_iter().map(|note| corpus::keys(note)).collect();

        let mut vectors = self.vectors.lock();
        vectors
            .catch_up()
            .context("the cache of vectors cannot be read")?;

        let mut waiting = Vec::new();
        for (note, keys) in notes.iter().zip(keys) {
            let is_embedded = keys.iter().all(|&key| vectors.has(key));
            if !is_embedded && let Some(note) = corpus.share(note) {
                waiting.push(note);
            }
        }
        waiting.sort_by_key(|note| Reverse(corpus::modified(note)));
        Ok(waiting)
    }

    /// The passages of `notes` that lack a vector, each once. Notes are split lazily.
    fn batches(&self, notes: &[Arc<Entry>]) -> impl Iterator<Item = Vec<Passage>> {
        let mut passages = notes.iter().flat_map(|note| corpus::passages(note));
        let mut seen = HashSet::new();

        iter::from_fn(move || {
            let is_new = |passage: &Passage| {
                let key = passage.key();
                seen.insert(key) && !self.has(key)
            };
            let batch: Vec<Passage> = passages.by_ref().filter(is_new).take(BATCH).collect();
            if batch.is_empty() { None } else { Some(batch) }
        })
    }

    fn embed(&self, batch: &[Passage]) -> Result<()> {
        let texts: Vec<String> = batch.iter().map(Passage::text).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let vectors = self.model.embed(&texts)?;

        let keys = batch.iter().map(Passage::key);
        let packed = vectors.iter().map(|vector| Packed::new(vector));
        self.vectors
            .lock()
            .add(keys.zip(packed))
            .context("the cache of vectors cannot be written")
    }

    fn has(&self, key: Key) -> bool {
        self.vectors.lock().has(key)
    }
}
