//! What a tool's function is given.

use answers::{pdfs, unreadable};
use notes::{Properties, Result};
use vault::{Draft, Folder, History, PastText, Reader, ScanScope, Vault};

use super::invocation::{Invocation, PlanToolStep};
use super::reply::Reply;

/// One call of a reading tool. Nothing that it gives can change the vault.
pub struct Call<'a> {
    /// The vault, without what is hidden.
    pub reader: &'a Reader<'a>,
    /// What agents have done to it.
    pub history: History<'a>,
    /// The most characters that the reply may have.
    pub room: usize,
    pub(super) invocation: &'a Invocation<'a>,
}

impl Call<'_> {
    /// Brings the history of a tracked vault up to date.
    pub fn record_outside(&self) -> Result<()> {
        self.invocation
            .vault
            .record_outside(ScanScope::Vault, self.reader.budget())
    }

    /// A file as it was before an operation or at a time.
    pub fn text_before(&self, name: &str, before: &str) -> Result<PastText> {
        self.invocation
            .vault
            .text_before(&self.history, name, before)
    }

    /// The names of all the vaults that this server has.
    pub fn vault_names(&self) -> Vec<String> {
        self.invocation.all_vaults.iter().map(Vault::name).collect()
    }

    /// The tools that the owner has dropped.
    pub fn dropped_tools(&self) -> &[&'static str] {
        self.invocation.dropped_tools
    }

    /// Adds to an answer about all of `folder` how many notes and canvases there could not be read.
    pub fn with_unreadable(&self, reply: Reply, folder: &Folder) -> Reply {
        reply.with_count("unreadable", unreadable::count(self.reader, folder))
    }

    /// Runs a search of `folder`, and adds to its reply how many PDFs it missed.
    pub fn counting_pdfs(
        &self,
        folder: &Folder,
        search: impl FnOnce() -> Result<Reply>,
    ) -> Result<Reply> {
        let (reply, missed) = pdfs::around(self.reader, folder, search)?;

        Ok(reply
            .with_count("pdfs_pending", missed.pending)
            .with_count("pdfs_without_text", missed.without_text))
    }

    /// Search by meaning.
    #[cfg(feature = "meaning")]
    pub fn meaning(&self) -> &meaning::Meaning {
        self.invocation.meaning
    }
}

/// What a tool that plans a whole operation has besides its draft.
pub struct OperationContext<'a> {
    /// What agents have done to the vault.
    pub history: History<'a>,
    pub(super) plan_step: &'a PlanToolStep<'a>,
}

impl OperationContext<'_> {
    /// Adds another tool's changes to the draft, unless the owner has dropped that tool.
    pub fn plan_step(
        &self,
        draft: &mut Draft<'_>,
        tool: &str,
        arguments: Properties,
    ) -> Result<()> {
        (self.plan_step)(draft, tool, arguments)
    }
}
