//! One call's view of a vault.

use std::sync::{Arc, OnceLock};

use cap_std::fs::Dir;
use notes::path::{Kind, VaultPath};
use notes::{Result, error, text};
use parking_lot::Mutex;
use protocol::{NoteText, Version};
use query::Budget;
use query::dates::Locale;
use search::{Lexicon, WordIndex};

use super::{Overlay, Pdfs};
use crate::app::{Connection, Finder};
use crate::config::Config;
use crate::files::{Files, FolderLink};
use crate::index::{Entry, Index, Snapshot};
use crate::options::{Backend, Limits, Options};
use crate::policy::{Paths, Policy, Readable};
use crate::state::VaultState;

/// The parts of a vault that outlive a call, and that reading needs.
pub(crate) struct Parts {
    pub options: Options,
    pub files: Arc<Files>,
    pub config: Config,
    pub state: VaultState,
    pub index: Arc<Index>,
    pub finder: Finder,
    pub pdfs: Pdfs,
    /// The policy of the last call, which holds until `data.json` changes.
    pub policy: Mutex<Arc<Policy>>,
}

impl Parts {
    /// Fails if the vault's path leads to an empty mount point, to another vault or nowhere.
    pub fn check_present(&self) -> Result<()> {
        self.state.check_present(&self.config)
    }

    /// Reads the owner's settings afresh, so that a change holds from the next call.
    pub fn current_policy(&self) -> Result<Arc<Policy>> {
        self.check_present()?;
        let settings = self.state.settings(&self.config)?;
        let links = self.folder_links();

        let mut policy = self.policy.lock();
        if *policy.settings() != settings || policy.links() != links {
            let new = Policy::new(&self.options.limits, settings, self.files.root())?;
            *policy = Arc::new(new.with_links(links));
            self.pdfs.wake();
        }
        Ok(Arc::clone(&policy))
    }

    /// Only a walk finds the links, so a server that follows none does not wait for one.
    fn folder_links(&self) -> Vec<FolderLink> {
        if self.options.linked_folders.is_empty() {
            return Vec::new();
        }
        self.index.snapshot().oddities.followed_links()
    }

    pub fn name(&self) -> String {
        notes::path::nfc(
            &self
                .files
                .root()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
        )
    }
}

/// One call's view of a vault, in which hidden files do not exist. It has no method that writes.
pub struct Reader<'a> {
    pub(crate) parts: &'a Parts,
    pub(crate) app: Connection<'a>,
    pub(crate) policy: Arc<Policy>,
    budget: Budget,
    snapshot: OnceLock<Arc<Snapshot>>,
    _open: Option<Arc<Dir>>,
}

/// What a query with typos may have meant.
pub struct Corrections {
    /// The likeliest first.
    pub queries: Vec<String>,
    /// The index to run them with. Until there is a catalog, it saves reading every file again.
    pub words: Arc<WordIndex>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(parts: &'a Parts, policy: Arc<Policy>, budget: Budget) -> Reader<'a> {
        Reader {
            parts,
            app: Connection::new(parts.options.backend, &parts.finder, &parts.config),
            policy,
            budget,
            snapshot: OnceLock::new(),
            _open: parts.files.keep_open(),
        }
    }

    /// This view under one client's own limits too.
    pub fn limited_by(self, limits: &Limits) -> Result<Reader<'a>> {
        Ok(Reader {
            policy: self.policy.for_client(limits)?,
            snapshot: OnceLock::new(),
            ..self
        })
    }

    /// Whether a limit with this entry would cover any file. For the owner alone, since hidden ones count.
    pub fn has_file_under(&self, entry: &str) -> bool {
        let all = self.parts.index.snapshot();
        let paths = Paths::new(&[entry.to_owned()], &[], self.parts.files.root());
        paths.is_ok_and(|paths| all.files().iter().any(|file| paths.covers(&file.path)))
    }

    /// What Obsidian calls the vault.
    pub fn vault_name(&self) -> String {
        self.parts.name()
    }

    /// What tells this vault's state from that of others.
    pub fn vault_id(&self) -> String {
        self.parts.state.id()
    }

    /// Who reads and writes the notes.
    pub fn backend(&self) -> Backend {
        self.parts.options.backend
    }

    /// The owner's limits.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Obsidian's settings.
    pub fn config(&self) -> &'a Config {
        &self.parts.config
    }

    /// The file at exactly `path`, unless it is missing or hidden.
    pub fn file_at(&self, path: &VaultPath) -> Result<Option<Readable>> {
        self.policy.readable(&Overlay::new(self.parts), path)
    }

    /// What every long loop checks.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The vault's files without the hidden ones. Every vault-wide answer starts here.
    pub fn snapshot(&self) -> &Snapshot {
        self.snapshot.get_or_init(|| {
            let all = self.parts.index.snapshot();
            self.parts.pdfs.notice(&all);
            all.visible(&self.policy)
        })
    }

    /// Has a PDF read again if its text has gone from the cache, and says whether it had.
    pub fn requeue_if_lost(&self, pdf: &Entry) -> bool {
        let is_lost = pdf.pdf().is_some_and(|state| state.is_lost());
        if is_lost {
            self.parts.index.mark_stale(&pdf.path);
        }
        is_lost
    }

    /// `query` with its typos corrected, the likeliest first.
    ///
    /// Only the words of visible files that `is_searched` accepts count, so a correction tells
    /// nothing of a hidden note.
    pub fn corrections(
        &self,
        query: &str,
        is_searched: impl Fn(&Entry) -> bool + Sync,
    ) -> Corrections {
        let snapshot = self.snapshot();
        let is_visible = |id| {
            let position = snapshot.position_of(id);
            position.is_some_and(|position| is_searched(&snapshot.files()[position]))
        };

        let indexes = snapshot.words_near(query);
        let queries = Lexicon::new(&indexes, &is_visible).corrections(query);

        let widest = indexes.into_iter().max_by_key(|index| index.file_count());
        Corrections {
            queries,
            words: widest.unwrap_or_default(),
        }
    }

    /// The bytes of a file as they are on disk.
    pub fn read_bytes(&self, file: &Readable) -> Result<Vec<u8>> {
        let bytes = self.parts.files.read_when_still(file.path())?;
        bytes.ok_or_else(|| error!(NotFound, "there is no {file}; see list_notes"))
    }

    /// The text of a file, with any unsaved typing.
    pub fn read(&self, file: &Readable) -> Result<NoteText> {
        if file.kind() != Kind::Attachment
            && let Some(note) = self
                .app
                .ask(|app| app.get("/note", &[("path", file.path())]))?
        {
            return Ok(note);
        }

        let bytes = self.read_bytes(file)?;
        Ok(NoteText {
            version: Version::of(&bytes),
            content: text::decode(file.path(), &bytes)?,
        })
    }

    /// Whether a path that the plugin named may be shown. Obsidian follows symlinks that we do not.
    pub(crate) fn can_see(&self, path: &str) -> bool {
        let Ok(path) = VaultPath::from_listing(path) else {
            return false;
        };
        !self.policy.is_hidden(&path) && self.parts.files.locate(&path).is_ok()
    }

    /// The language of dates.
    pub fn locale(&self) -> Locale {
        let name = self
            .parts
            .options
            .locale
            .as_ref()
            .or(self.policy.settings().locale.as_ref());
        name.map_or(Locale::ENGLISH, |name| Locale::new(name))
    }
}
