//! A vault for as long as the server runs.

mod tracked;

use std::path::Path;
use std::sync::Arc;

use notes::{Result, bail, error};
use parking_lot::Mutex;
use protocol::Version;
use protocol::settings::Settings;
use query::Budget;

use crate::app::Finder;
use crate::config::Config;
use crate::direct::resolved;
use crate::draft::{Draft, Outcome};
use crate::files::Files;
use crate::history::{Author, History, Journal, OperationDetails};
use crate::index::Index;
use crate::op_id::OpId;
use crate::options::Options;
use crate::pdf_cache::PdfCache;
use crate::policy::{Coverage, Policy};
use crate::reading::{Parts, Pdfs, Reader};
use crate::state::VaultState;
use crate::tracking::Tracker;
use crate::writing::{Lock, Reviewer, Writer, preview};

/// One vault. Each call gets a [`Reader`] or a [`Writer`] from it.
pub struct Vault {
    parts: Arc<Parts>,
    journal: Journal,
    tracker: Tracker,
}

impl Vault {
    /// Opens a folder as a vault, reading none of its files yet.
    pub fn open(path: &Path, options: Options) -> Result<Vault> {
        let root = dunce::canonicalize(path)
            .ok()
            .filter(|root| root.is_dir())
            .ok_or_else(|| {
                error!(
                    NotFound,
                    "{} is not a folder; set VAULT_PATH to your vault's folder",
                    path.display()
                )
            })?;
        let mut config = Config::new(&root, options.config_dir.as_deref())?;
        let files = Arc::new(Files::new(root.clone(), &options.linked_folders)?);

        let state_dir = std::path::absolute(&options.state_dir).unwrap_or_default();
        for notes in files.folders() {
            check_outside_notes(&state_dir, notes)?;
        }

        let state = VaultState::find(&state_dir, &root, &config)?;
        // An empty mount point does not show that the vault has renamed Obsidian's folder.
        if options.config_dir.is_none() && !config.folder().is_dir() {
            config = Config::new(&root, state.last_config_dir().as_deref())?;
        }

        let policy = Policy::new(&options.limits, Settings::default(), &root)?;
        let own_state = state.folder().to_owned();
        let parts = Parts {
            policy: Mutex::new(Arc::new(policy)),
            pdfs: Pdfs::new(PdfCache::new(&own_state)),
            index: Arc::new(Index::new(Arc::clone(&files), options.cache_bytes)),
            finder: Finder::new(&root, options.plugin_url.as_deref())?,
            files,
            config,
            state,
            options,
        };
        Ok(Vault {
            parts: Arc::new(parts),
            tracker: Tracker::new(&own_state),
            journal: Journal::new(own_state),
        })
    }

    /// The vault's folder, with every symlink resolved.
    pub fn root(&self) -> &Path {
        self.parts.files.root()
    }

    /// The folder's name, which is what Obsidian calls the vault.
    pub fn name(&self) -> String {
        self.parts.name()
    }

    /// The vault's id in the state folder. It stays the same when the vault is moved.
    pub fn id(&self) -> String {
        self.parts.state.id()
    }

    /// Where its history, waiting changes and caches are kept.
    pub fn state_folder(&self) -> &Path {
        self.parts.state.folder()
    }

    /// Fails if its path leads to an empty mount point, to another vault or nowhere.
    pub fn check_present(&self) -> Result<()> {
        self.parts.check_present()
    }

    /// Obsidian's own folder in the vault.
    pub fn config(&self) -> &Config {
        &self.parts.config
    }

    /// From the first vault-wide question on, builds the index and follows outside changes in the
    /// background.
    pub fn keep_warm(&self) {
        self.parts.index.keep_warm(|| ());
    }

    /// As [`Vault::keep_warm`], and once the notes are ready it reads the PDFs too.
    pub fn keep_warm_with_pdfs(&self) {
        self.parts.index.keep_warm(self.parts.pdfs_in_background());
    }

    /// Starts a call that reads. A server that may write first recovers from any crash.
    pub fn reader(&self, budget: &Budget) -> Result<Reader<'_>> {
        let reader = self.new_reader(budget)?;

        let may_clear_up = !self.parts.options.limits.no_writes;
        if may_clear_up
            && self.journal.has_pending()
            && let Err(cause) = self.writer_without_snapshot(Author::default(), budget)
        {
            // A read can still go ahead. The next write retries the recovery, and reports any
            // error.
            tracing::warn!("an interrupted operation is not rolled back yet: {cause}");
        }
        Ok(reader)
    }

    /// Starts a call that writes: waits for the write lock, recovers from any crash, and records
    /// outside changes if the vault is tracked.
    pub fn writer(&self, author: Author, budget: &Budget) -> Result<Writer<'_>> {
        let writer = self.writer_without_snapshot(author, budget)?;
        writer.record_outside()?;
        Ok(writer)
    }

    fn lock(&self, budget: &Budget) -> Result<Lock> {
        // The lock file must not be made in an empty mount point.
        self.check_present()?;
        Lock::take(self.root(), budget)
    }

    fn writer_without_snapshot(&self, author: Author, budget: &Budget) -> Result<Writer<'_>> {
        let lock = self.lock(budget)?;

        let reader = self.new_reader(budget)?;
        self.parts.state.refresh(&self.parts.config);
        Writer::new(lock, reader, &self.journal, &self.tracker, author)
    }

    /// A dry run: what [`Writer::write`] would do, with its diff. It takes no lock and writes
    /// nothing, except that Obsidian saves its open editors.
    pub fn preview(
        &self,
        reader: &Reader<'_>,
        author: &Author,
        plan: impl Fn(&mut Draft<'_>) -> Result<()>,
    ) -> Result<Outcome> {
        preview(reader, &self.journal, author, plan)
    }

    /// Starts to approve or reject waiting changes. For the owner alone.
    pub fn reviewer(&self, budget: &Budget) -> Result<Reviewer<'_>> {
        self.writer(Author::default(), budget).map(Reviewer)
    }

    /// The changes that wait, oldest first. For the owner alone, since none is left out as hidden.
    pub fn waiting(&self) -> Vec<OperationDetails> {
        self.journal.waiting_in_detail()
    }

    /// Changes whenever [`Vault::waiting`] does, and is cheap enough to ask for every second.
    pub fn waiting_version(&self) -> Version {
        let files = self.journal.waiting_files();
        let names: Vec<&str> = files.iter().map(OpId::as_str).collect();
        Version::of(names.join(" "))
    }

    /// What agents have done, as far as `reader` may know it.
    pub fn history<'a>(&'a self, reader: &'a Reader<'a>) -> History<'a> {
        History::new(&self.journal, reader)
    }

    /// Every entry of the owner's lists, and what it covers. For the owner alone, since it names
    /// what is hidden.
    pub fn coverage(&self) -> Result<Vec<Coverage>> {
        let all = self.parts.index.snapshot();
        let paths: Vec<&str> = all
            .files()
            .iter()
            .map(|entry| entry.path.as_str())
            .collect();
        self.parts.current_policy()?.coverage(&paths)
    }

    fn new_reader(&self, budget: &Budget) -> Result<Reader<'_>> {
        Ok(Reader::new(
            &self.parts,
            self.parts.current_policy()?,
            budget.clone(),
        ))
    }

    #[cfg(test)]
    pub(crate) fn journal(&self) -> &Journal {
        &self.journal
    }
}

/// Refuses a state folder inside the vault, unless it is in a dot folder, which no tool reaches.
fn check_outside_notes(state_dir: &Path, root: &Path) -> Result<()> {
    if resolved(state_dir)
        .strip_prefix(root)
        .is_ok_and(|inside| !inside.to_string_lossy().starts_with('.'))
    {
        bail!(
            Invalid,
            "the state folder is inside the vault, where agents could read it; give another --state-dir"
        );
    }
    Ok(())
}
