//! Search by meaning: a local model turns passages into vectors, and their nearness to the query is
//! fused with keyword ranking. Only [`Meaning::install`] contacts the network.

#![deny(missing_docs)]

mod bert;
mod choice;
mod corpus;
mod download;
mod embedder;
mod json;
mod math;
mod model;
mod passage;
mod progress;
mod search;
#[cfg(test)]
mod tests;
mod vectors;
mod weights;

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use vault::{Entry, Folder, Reader};

use crate::corpus::Corpus;
use crate::download::DEFAULT_MODEL;
use crate::embedder::Embedder;
use crate::model::{Model, broken};
pub use crate::search::{Match, Ranking};

/// Search by meaning, for all the vaults of a server. Costs nothing until it is first used.
pub struct Meaning {
    state_dir: PathBuf,
    loaded: Mutex<Option<Loaded>>,
}

/// A model in memory, with an embedder for each vault that has used it.
struct Loaded {
    folder: PathBuf,
    model: Arc<Model>,
    by_vault: HashMap<String, Arc<Embedder>>,
}

impl Meaning {
    /// Keeps its models and vectors in a folder of its own under `state_dir`.
    pub fn new(state_dir: &Path) -> Meaning {
        Meaning {
            state_dir: state_dir.join("meaning"),
            loaded: Mutex::default(),
        }
    }

    /// Makes `model`, a name on Hugging Face or a folder, the one that all servers use. Without one,
    /// an earlier choice stands.
    pub fn install(&self, model: Option<&str>) -> Result<()> {
        if model.is_none() && choice::read(&self.state_dir)?.is_some() {
            return Ok(());
        }

        let folder = match model {
            Some(folder) if Path::new(folder).is_dir() => PathBuf::from(folder),
            Some(name) => download::model(name, &self.state_dir)?,
            None => download::model(DEFAULT_MODEL, &self.state_dir)?,
        };
        let folder = path::absolute(folder)?;

        // Loading comes first, so that a broken model is never chosen.
        let loaded = Loaded::new(folder.clone())?;
        choice::write(&self.state_dir, folder)?;
        *self.loaded.lock() = Some(loaded);
        Ok(())
    }

    /// Embeds every note that has no vectors yet, newest first, with a progress bar.
    pub fn embed_all(&self, reader: &Reader<'_>) -> Result<()> {
        let corpus = Corpus::new(reader);
        let embedder = self.embedder(corpus)?.context("no model is installed")?;
        embedder.embed_all(corpus)
    }

    /// Ranks the notes that have vectors or keyword matches, and sets about embedding the rest.
    pub fn search<'a>(
        &self,
        reader: &'a Reader<'_>,
        query: &str,
        folder: &Folder,
    ) -> notes::Result<Ranking<'a>> {
        let corpus = Corpus::new(reader);
        let Some(embedder) = self.embedder(corpus).map_err(broken)? else {
            notes::bail!(
                Invalid,
                "search by meaning has no model yet; the owner can run `my-bridge embed` once. \
                 Until then, use match auto"
            );
        };
        search::run(&embedder, corpus, query, folder)
    }

    /// Ranks the other notes under `folder` by their nearness to `note`, and sets about embedding
    /// those without vectors. `None` until a model is installed.
    pub fn related<'a>(
        &self,
        reader: &'a Reader<'_>,
        note: &Entry,
        folder: &Folder,
    ) -> notes::Result<Option<Ranking<'a>>> {
        let corpus = Corpus::new(reader);
        let Some(embedder) = self.embedder(corpus).map_err(broken)? else {
            return Ok(None);
        };
        search::related(&embedder, corpus, note, folder).map(Some)
    }

    /// `None` until a model is installed. The choice is read each time, since another process may
    /// have changed it.
    fn embedder(&self, corpus: Corpus<'_>) -> Result<Option<Arc<Embedder>>> {
        let Some(folder) = choice::read(&self.state_dir)? else {
            return Ok(None);
        };

        let mut slot = self.loaded.lock();
        let still_chosen = slot.take().filter(|loaded| loaded.folder == folder);
        let loaded = match still_chosen {
            Some(loaded) => slot.insert(loaded),
            None => slot.insert(Loaded::new(folder)?),
        };
        Ok(Some(loaded.embedder(corpus.vault_id(), &self.state_dir)))
    }
}

impl Loaded {
    fn new(folder: PathBuf) -> Result<Loaded> {
        let model = Model::load(&folder)
            .with_context(|| format!("the model in {} cannot be used", folder.display()))?;
        Ok(Loaded {
            folder,
            model: Arc::new(model),
            by_vault: HashMap::new(),
        })
    }

    fn embedder(&mut self, vault_id: String, state_dir: &Path) -> Arc<Embedder> {
        let name = format!("{vault_id}-{}", self.model.id);
        let file = state_dir.join("vectors").join(name);
        let open = || Arc::new(Embedder::new(Arc::clone(&self.model), file));
        Arc::clone(self.by_vault.entry(vault_id).or_insert_with(open))
    }
}
