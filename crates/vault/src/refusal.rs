//! The reasons why an approval or an undo is refused, as types.
//!
//! Agents and the terminal get the English messages here. The owner's page words each in its own
//! language, and links to the operations that it names.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use notes::path::VaultPath;
use notes::text::listing;
use notes::{Code, Error};

use crate::op_id::{InvalidOpId, OpId};

/// Why something was not done. [`Error::reason`] gives it back.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// No operation has this id.
    NoSuchOperation(String),
    /// This text is no time.
    NotATime(String),
    /// This path is protected or hidden.
    OffLimits(VaultPath),
    /// The agent has taken this waiting change back.
    Withdrawn(OpId),
    /// The owner has turned it down.
    Rejected(OpId),
    /// The owner has approved it.
    Applied(OpId),
    /// The first has become part of the second.
    Replaced(OpId, OpId),
    /// This waiting change would no longer do what was shown.
    Outdated(OpId, OutdatedCause),
    /// The first files were picked, and cannot be parted from the second.
    Inseparable(Vec<VaultPath>, Vec<VaultPath>),
    /// This path or glob names nothing that is left of the change.
    NotInChange(String),
    /// Every file was left out.
    AllSkipped,
    /// This operation has been undone.
    Undone(OpId),
    /// This operation waits, and so has changed nothing.
    StillWaiting(OpId),
    /// This operation was rejected or withdrawn.
    NeverApplied(OpId),
    /// What this command did is unknown.
    RanInObsidian(String),
    /// These files changed outside, and tracking keeps no copy of them.
    Uncopied(Vec<VaultPath>),
    /// This client has no operation in the time range that is not yet undone.
    EmptyRun(String),
    /// What this note held before the operation is not on record.
    NoEarlierText(VaultPath),
    /// An undo would lose what has happened to these files since.
    Blocked {
        /// Never empty.
        files: Vec<BlockedFile>,
        /// Whether other files could be undone without them.
        has_rest: bool,
    },
}

/// Why a waiting change no longer fits the vault.
#[derive(Clone, Debug)]
pub enum OutdatedCause {
    /// A file is not as the change expects.
    Changed(FileConflict),
    /// In this file, the link with this target would reach a newer namesake.
    CapturedLink(VaultPath, String),
    /// Newer queries in these files name what it moves.
    Queries(Vec<VaultPath>),
    /// These files would come under review with other content.
    Arrivals(Vec<VaultPath>),
    /// These files would change too.
    MoreFiles(Vec<VaultPath>),
    /// Newer links would break: in these files, and in hidden ones if `true`.
    Links(Vec<VaultPath>, bool),
    /// It is an undo of what has been undone since.
    Undone,
}

/// A file that is not what a step expects, so that something would be lost.
#[derive(Clone, Debug)]
pub struct FileConflict {
    /// The file.
    pub path: VaultPath,
    /// The lines that both have changed, from 1, if that is known.
    pub lines: Option<RangeInclusive<usize>>,
}

/// A file that cannot be taken back.
#[derive(Clone, Debug)]
pub struct BlockedFile {
    /// Where.
    pub conflict: FileConflict,
    /// Why.
    pub cause: BlockCause,
}

/// What has happened to a file since the operation that is to be undone.
#[derive(Clone, Debug, PartialEq)]
pub enum BlockCause {
    /// This operation has changed it, and undoing that one clears the way.
    Operation(OpId),
    /// It was changed, and undoing no known operation would clear the way.
    Edited,
    /// It was changed, and is one of too many to find out by what.
    Unexamined,
    /// It was trashed, and another file has its name.
    NameTaken,
    /// It was moved, replaced or deleted outside.
    Untraceable,
    /// It has moved where the caller may not look.
    Gone,
}

/// What an undo leaves as it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Leftover {
    /// These commands ran inside Obsidian.
    Commands(Vec<String>),
    /// Queries in these files name a path that moves back.
    Queries(Vec<VaultPath>),
    /// This note was made by the operation, and others have added to it.
    Note(VaultPath),
    /// Tracking keeps no copy of these files.
    Uncopied(Vec<VaultPath>),
}

impl Refusal {
    fn code(&self) -> Code {
        use Refusal::*;
        match self {
            NoSuchOperation(_) | NotInChange(_) | EmptyRun(_) | NoEarlierText(_) => Code::NotFound,
            OffLimits(_) => Code::Forbidden,
            NotATime(_) | Inseparable(..) | AllSkipped => Code::Invalid,
            StillWaiting(_) | NeverApplied(_) | RanInObsidian(_) | Uncopied(_) => Code::Invalid,
            Withdrawn(_) | Rejected(_) | Applied(_) | Replaced(..) => Code::Conflict,
            Outdated(..) | Undone(_) | Blocked { .. } => Code::Conflict,
        }
    }

    fn message(&self) -> String {
        use Refusal::*;
        match self {
            NoSuchOperation(op) => format!("there is no operation {op:?}; see history"),
            NotATime(text) => format!(
                "{text:?} is not a time; write one like 2026-08-03, 2026-08-03T09:30, yesterday, or an age like 30m, 1h, 7d or 2w"
            ),
            OffLimits(path) => {
                format!("the owner has put {path} off limits for changes; choose another path")
            }
            Withdrawn(op) => format!("the agent has withdrawn {op}"),
            Rejected(op) => format!("{op} has been rejected already"),
            Applied(op) => format!("{op} has been applied already"),
            Replaced(op, newer) => {
                format!("the agent has added to {op} since; review {newer} in its place")
            }
            Outdated(op, cause) => cause.message(op),
            Inseparable(picked, others) => format!(
                "{} and {} depend on each other; take them together, or leave them out together",
                listing(picked),
                listing(others)
            ),
            NotInChange(name) => format!(
                "{name:?} names no file of that change, or only what is undone already; see history"
            ),
            AllSkipped => "that leaves out every file; skip fewer".to_owned(),
            Undone(op) => format!("{op} has been undone already; see history"),
            StillWaiting(op) => {
                format!("{op} is waiting and has changed nothing; the owner can reject it")
            }
            NeverApplied(op) => {
                format!("{op} was rejected or withdrawn, and has changed nothing; see history")
            }
            RanInObsidian(command) => format!(
                "{command} ran inside Obsidian and cannot be undone from here; use Obsidian's File recovery, \
                 or give the `op` of another operation"
            ),
            Uncopied(files) => format!(
                "{}; do it by hand, or from a backup",
                Leftover::Uncopied(files.clone())
            ),
            EmptyRun(client) => format!(
                "nothing that {client:?} did in that time can be undone; see history for the clients' names"
            ),
            NoEarlierText(path) => {
                format!("what {path} held before that operation is not on record; pick another")
            }
            Blocked { files, has_rest } => blocked_message(files, *has_rest),
        }
    }
}

fn blocked_message(files: &[BlockedFile], has_rest: bool) -> String {
    let mut message = files.first().map(BlockedFile::message).unwrap_or_default();
    if files.len() > 1 {
        let others = files[1..].iter().map(|file| &file.conflict);
        message += &format!(". Also in the way: {}", listing(others));
    }
    if has_rest {
        message += ". The other files can be undone by `path`, or with --skip in a terminal";
    }
    message
}

impl OutdatedCause {
    fn message(&self, op: &OpId) -> String {
        let what = match self {
            OutdatedCause::Changed(conflict) => {
                format!("{conflict} has changed since {op} was asked for")
            }
            OutdatedCause::CapturedLink(file, target) => {
                format!("{op} would now point a link in {file} at another {target}")
            }
            OutdatedCause::Queries(files) => format!(
                "{op} would leave newer queries in {} with the old path",
                listing(files)
            ),
            OutdatedCause::Arrivals(files) => format!(
                "{op} would bring {} under review with other content than was shown",
                listing(files)
            ),
            OutdatedCause::MoreFiles(files) => {
                format!("{op} would now also change {}", listing(files))
            }
            OutdatedCause::Links(files, in_hidden) => {
                let hidden = in_hidden.then_some("a note that is off limits");
                let names = files.iter().map(VaultPath::as_str).chain(hidden);
                format!("{op} would now break newer links in {}", listing(names))
            }
            OutdatedCause::Undone => {
                return format!("what {op} would undo has been undone since; reject it");
            }
        };
        format!("{what}; reject it, and have the agent ask again")
    }
}

impl BlockedFile {
    fn message(&self) -> String {
        let conflict = &self.conflict;
        let changed =
            format!("{conflict} has changed since that operation, and undoing would lose that");
        match &self.cause {
            BlockCause::Operation(op) => {
                format!("{changed}; {op} is in the way, so undo that first, or edit by hand")
            }
            BlockCause::Edited => {
                format!("{changed}; that was done outside My Bridge, so edit by hand")
            }
            BlockCause::Unexamined => format!("{changed}; see its history"),
            BlockCause::NameTaken => format!(
                "{conflict} was deleted since, and another note has its name; undo those operations first"
            ),
            BlockCause::Untraceable => format!(
                "{conflict} is no longer known as what that operation left there: it was moved, replaced or deleted since; \
                 take the operation back by hand"
            ),
            BlockCause::Gone => {
                format!("{conflict} is no longer there, so that operation cannot be undone")
            }
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        Error {
            code: refusal.code(),
            message: refusal.message(),
            reason: Some(Arc::new(refusal)),
        }
    }
}

impl fmt::Display for FileConflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match self.lines.clone().map(RangeInclusive::into_inner) {
            None => write!(f, "{path}"),
            Some((first, last)) if first == last => write!(f, "{path} (line {first})"),
            Some((first, last)) => write!(f, "{path} (lines {first} to {last})"),
        }
    }
}

impl fmt::Display for Leftover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Leftover::Commands(names) => write!(
                f,
                "these ran inside Obsidian, and are not undone: {}",
                listing(names)
            ),
            Leftover::Queries(files) => write!(
                f,
                "queries in {} name a path that this moves back; check them",
                listing(files)
            ),
            Leftover::Uncopied(files) => write!(
                f,
                "no copy was kept of {}, so that cannot be taken back",
                listing(files)
            ),
            Leftover::Note(path) => write!(f, "{path} stays, with only the lines added since"),
        }
    }
}

pub(crate) fn no_such_operation(op: &str) -> Error {
    Refusal::NoSuchOperation(op.to_owned()).into()
}

impl From<InvalidOpId> for Error {
    fn from(InvalidOpId(text): InvalidOpId) -> Error {
        no_such_operation(&text)
    }
}
