//! `my-bridge snapshot`: begins tracking, records what has changed, or ends tracking.

use anyhow::Result;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use query::Budget;
use vault::{IfMissing, TrackingStatus, Vault};

use super::output::print;
use crate::printable::printable;

#[derive(clap::Args)]
pub struct SnapshotArgs {
    /// End tracking, and delete the copies and the record of outside changes
    #[arg(long)]
    forget: bool,
    /// Record missing files as deleted, even if most of the vault is gone
    #[arg(long, conflicts_with = "forget")]
    deleted: bool,
}

pub fn run(vault: &Vault, choice: &SnapshotArgs) -> Result<()> {
    match choice {
        SnapshotArgs { forget: true, .. } => forget(vault),
        SnapshotArgs { deleted: true, .. } => take_with(vault, IfMissing::Deleted),
        _ => take(vault),
    }
}

/// Takes a snapshot, and says first what the first one copies.
pub(super) fn take(vault: &Vault) -> Result<()> {
    take_with(vault, IfMissing::Await)
}

fn take_with(vault: &Vault, missing: IfMissing) -> Result<()> {
    let name = printable(&vault.name()).to_string();
    let is_first = !vault.is_tracked();
    if is_first {
        print(&format!(
            "Copying the text of {name}, without hidden files, into {}\n",
            vault.state_folder().display()
        ))?;
    }

    // The progress bar is drawn only on a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} files")?;
    let bar = ProgressBar::no_length().with_style(style);
    let progress = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let tracked = vault.snapshot(missing, &progress, &Budget::unlimited());
    bar.finish_and_clear();
    let tracked = tracked?;

    let size = format!("{} in {}", files(tracked.copies), HumanBytes(tracked.bytes));
    print(&match tracked.changed {
        _ if is_first => format!(
            "Copied {size}. Every change to {name} is now on record, until `my-bridge snapshot --forget`.\n"
        ),
        0 => format!("Nothing new to record in {name}. It has copies of {size}.\n"),
        count => format!(
            "Recorded changes to {} in {name}; see `my-bridge log`.\n",
            files(count)
        ),
    })?;
    print(&gaps(&tracked))
}

/// Describes the files that the snapshot could not record.
fn gaps(tracked: &TrackingStatus) -> String {
    let mut lines = String::new();
    if !tracked.hide_flags.is_empty() {
        let flags = printable(&tracked.hide_flags.join(", ")).to_string();
        lines += &format!("Not copied, since --hide has named it while tracking: {flags}\n");
    }
    if tracked.left_out > 0 {
        lines += &format!(
            "Not copied, being too large, unreadable or only in the cloud: {}\n",
            files(tracked.left_out)
        );
    }
    if tracked.missing > 0 {
        lines += &format!(
            "{} went missing at once, as when a disk or a sync is not ready. The copies are kept.\n\
             If they were deleted, `my-bridge snapshot --deleted` records that, so that it can be undone.\n",
            files(tracked.missing)
        );
    }
    lines
}

fn forget(vault: &Vault) -> Result<()> {
    let was_tracked = vault.is_tracked();
    vault.forget_snapshots(&Budget::unlimited())?;

    let name = printable(&vault.name()).to_string();
    print(&if was_tracked {
        format!(
            "{name} is no longer tracked, and its copies are deleted. What agents did stays in the log.\n"
        )
    } else {
        format!("{name} is not tracked.\n")
    })
}

fn files(count: usize) -> String {
    format!("{count} file{}", if count == 1 { "" } else { "s" })
}
