//! One vault: its index, the owner's limits, and the path that every write takes.
//!
//! A [`Vault`] lives as long as the server. A call that reads gets a [`Reader`] from it, and one
//! that writes gets a [`Writer`]. Nothing here knows of MCP.
//!
//! Each module uses only those above it:
//!
//! | Module | Job |
//! |---|---|
//! | `options`, `op_id`, `refusal`, `moment` | What a vault is opened with; the names of operations; why a call is refused; times |
//! | `files`, `config` | From vault paths to the disk, and Obsidian's settings |
//! | `state` | The vault's own folder in the state folder, and whether the vault is there |
//! | `pdf_cache` | The text of PDFs, in the state folder |
//! | `policy` | The owner's limits, which give out [`Readable`] and [`Writable`] |
//! | `index`, `app` | The cache of all files, and the client of the plugin |
//! | `reading` | One call's view of the vault, and questions about one file |
//! | `direct` | The limits for a program that goes to the disk by itself |
//! | `plan` | What a write does, as data |
//! | `history` | The plans that were applied or that wait, and what has become of their files |
//! | `draft` | Making a plan |
//! | `tracking` | Copies of the files, from which outside changes are recorded as operations |
//! | [`changes`] | Each kind of change, undo included |
//! | `store` | Applying a plan's steps, on disk or through the plugin |
//! | `writing` | The lock, and applying a plan whole or not at all |
//! | `vault` | All of these for one folder |

#![deny(missing_docs)]

mod app;
pub mod changes;
mod config;
mod direct;
mod draft;
mod files;
#[cfg(any(test, feature = "fixture"))]
pub mod fixture;
mod history;
mod index;
mod moment;
mod op_id;
mod options;
mod pdf_cache;
mod plan;
mod policy;
mod reading;
mod refusal;
mod state;
mod store;
mod tracking;
mod vault;
mod writing;

pub use changes::{DryRun, FileChoice};
pub use config::named::{Name, NamedInSettings};
pub use config::{Config, Excluded, text_setting};
pub use direct::{Access, AccessChecker, Relation, relation, resolved};
pub use draft::{BrokenLink, Draft, Grouping, Outcome};
pub use files::{MAX_FILE_BYTES, create_private_dir, write_private};
pub use history::{
    Author, ChangeSet, FileGroup, History, HistoryEntry, HistoryFilter, Intent, Observed,
    Operation, OperationDetails, OperationState, OperationSummary, Role, SummaryClause,
    SummaryFiles,
};
pub use index::{Backlink, Entry, Snapshot, SourcedLink, links_in};
pub use moment::TimeRange;
pub use op_id::{InvalidOpId, OpId};
pub use options::{Backend, Limits, Options};
pub use plan::{ChangeKind, ChangedLines, DiffPassage, FileChange};
pub use policy::{Coverage, LimitSource, Policy, Readable, Writable};
pub use reading::{Corrections, Folder, Fragment, Obsidian, Reader, todays_note};
pub use refusal::{BlockCause, BlockedFile, FileConflict, Leftover, OutdatedCause, Refusal};
pub use tracking::{ClientCall, IfMissing, PastText, ScanScope, TrackingStatus};
pub use vault::Vault;
pub use writing::{CallReport, Reviewer, Writer};
