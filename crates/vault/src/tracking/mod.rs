//! The record of the whole vault. A snapshot compares the files with copies of them, and turns
//! whatever differs into an ordinary operation.
//!
//! The copies follow the journal: an operation is recorded first, and is then replayed on them. So
//! our own writes need not know of tracking, and a kill between the two loses nothing.

mod change;
mod clearing;
mod copy_policy;
mod file;
mod first;
mod moves;
mod past;
mod record;
mod replay;
mod scan;
mod shard;
mod store;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub(crate) use moves::DoneMove;
use notes::Result;
use notes::path::VaultPath;
use parking_lot::Mutex;
pub use past::PastText;
pub(crate) use record::Recorded;
use store::CopyStore;

use crate::history::{Author, Journal};
use crate::policy::Policy;
use crate::reading::Reader;

/// Where to look for changes.
#[derive(Clone, Copy)]
pub enum ScanScope<'a> {
    /// Everywhere.
    Vault,
    /// At these paths, in any letter case. No file need be there.
    Files(&'a [VaultPath]),
}

/// One call of a client's own tool, which has ended.
pub struct ClientCall<'a> {
    /// The client, and its name for the tool.
    pub author: Author,
    /// What the call may have changed.
    pub scope: ScanScope<'a>,
    /// The moves that the call itself names. Others are found by the files' identity and content.
    pub moves: &'a [(VaultPath, VaultPath)],
}

/// What a snapshot does if most of the vault's files disappear at once.
#[derive(Clone, Copy, PartialEq)]
pub enum IfMissing {
    /// It keeps their copies and waits, since a disk or a sync tool may bring them back.
    Await,
    /// It records them as deleted.
    Deleted,
}

/// What is on record after a snapshot.
#[derive(Default)]
pub struct TrackingStatus {
    /// How many files have come, gone or changed since the last one.
    pub changed: usize,
    /// How many files have a copy.
    pub copies: usize,
    /// The size of those, compressed.
    pub bytes: u64,
    /// How many visible text files have none: too large, unreadable or only in the cloud.
    pub left_out: usize,
    /// How many files are [awaited](IfMissing::Await).
    pub missing: usize,
    /// Every `--hide` flag that the vault has been used with since tracking began.
    pub hide_flags: Vec<String>,
}

/// The copies of one vault. All but [`Tracker::is_on`] is for the holder of the write lock.
pub(crate) struct Tracker {
    folder: PathBuf,
    /// As this process last saved it, so that a server need not read it again for each write.
    cached: Mutex<Option<CopyStore>>,
}

/// The copies, brought up to the journal's newest operation.
struct TrackingSession<'a> {
    reader: &'a Reader<'a>,
    journal: &'a Journal,
    store: CopyStore,
    /// Hides what must not be copied, which can be more than the reader's policy hides.
    copy_policy: Policy,
    /// Whether the lists of what is hidden have changed since the last snapshot.
    has_new_copy_policy: bool,
}

impl Tracker {
    pub fn new(state_folder: &Path) -> Tracker {
        Tracker {
            folder: state_folder.join("tracked"),
            cached: Mutex::default(),
        }
    }

    pub fn is_on(&self) -> bool {
        CopyStore::exists(&self.folder)
    }

    /// Begins tracking, or records what has changed. `progress` gets the files done, and their total.
    pub fn snapshot(
        &self,
        reader: &Reader<'_>,
        journal: &Journal,
        missing: IfMissing,
        progress: &dyn Fn(usize, usize),
    ) -> Result<TrackingStatus> {
        if !self.is_on() {
            let mut store = CopyStore::new(&self.folder, journal.last_id())?;
            store
                .head
                .within
                .clone_from(&reader.parts.options.limits.within);
            return TrackingSession::new(reader, journal, store)?.copy_all(progress);
        }

        let tracked = self.with_session(reader, journal, |session| {
            session.widen_to(&reader.parts.options.limits.within)?;
            // This finds any shard that is damaged, so that its files are copied again.
            session.store.load_all();
            let changed = session.record_outside(ScanScope::Vault, missing)?;
            Ok(session.tracked(changed))
        })?;
        Ok(tracked.unwrap_or_default())
    }

    pub fn record_outside(
        &self,
        reader: &Reader<'_>,
        journal: &Journal,
        scope: ScanScope<'_>,
    ) -> Result<()> {
        let record =
            |session: &mut TrackingSession<'_>| session.record_outside(scope, IfMissing::Await);
        self.with_session(reader, journal, record).map(drop)
    }

    pub fn record_call(
        &self,
        reader: &Reader<'_>,
        journal: &Journal,
        call: &ClientCall<'_>,
    ) -> Result<Recorded> {
        let recorded = self.with_session(reader, journal, |session| session.record_call(call))?;
        Ok(recorded.unwrap_or_default())
    }

    /// Ends tracking. Outside changes go from the history too, since they hold the owner's text.
    pub fn forget(&self, journal: &Journal) -> Result<()> {
        *self.cached.lock() = None;
        CopyStore::close(&self.folder)?;
        for operation in journal.operations().filter(|it| it.is_outside()) {
            journal.remove(&operation.op)?;
        }

        match fs::remove_dir_all(&self.folder) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                Err(store::failed(&self.folder, &cause))
            }
            _ => Ok(()),
        }
    }

    /// `None` if the vault is not tracked. After a failure, nothing of the session is kept.
    fn with_session<T>(
        &self,
        reader: &Reader<'_>,
        journal: &Journal,
        work: impl FnOnce(&mut TrackingSession<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut cached = self.cached.lock();
        let Some(store) = CopyStore::open(&self.folder, cached.take())? else {
            return Ok(None);
        };

        let mut session = TrackingSession::new(reader, journal, store)?;
        session.replay_journal()?;
        session.drop_hidden_copies()?;
        let outcome = work(&mut session)?;

        session.store.save()?;
        *cached = Some(session.store);
        Ok(Some(outcome))
    }
}

impl TrackingSession<'_> {
    fn tracked(&self, changed: usize) -> TrackingStatus {
        let mut tracked = TrackingStatus {
            changed,
            bytes: self.store.head.bytes,
            hide_flags: self.store.head.hide_flags.clone(),
            ..TrackingStatus::default()
        };
        for (path, file) in self.store.files() {
            tracked.missing += usize::from(file.status == file::CopyStatus::Missing);
            match file.copy {
                Some(_) => tracked.copies += 1,
                None => tracked.left_out += usize::from(self.is_to_copy(path)),
            }
        }
        tracked
    }
}
