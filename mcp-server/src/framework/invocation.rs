//! All that one call of a tool needs from the server.

use notes::{Properties, Result};
use query::Budget;
use vault::{Author, Draft, Reader, Vault, Writer};

/// Plans the tool of that name as one step of a transaction.
pub(super) type PlanToolStep<'a> =
    dyn Fn(&mut Draft<'_>, &str, Properties) -> Result<()> + Sync + 'a;

/// On which vault, for whom and within which limits a tool runs.
pub(super) struct Invocation<'a> {
    pub vault: &'a Vault,
    pub author: Author,
    pub budget: &'a Budget,
    /// The most characters that the reply may have.
    pub max_reply: usize,
    pub all_vaults: &'a [Vault],
    pub dropped_tools: &'a [&'static str],
    pub plan_step: &'a PlanToolStep<'a>,
    #[cfg(feature = "meaning")]
    pub meaning: &'a meaning::Meaning,
}

impl Invocation<'_> {
    pub fn reader(&self) -> Result<Reader<'_>> {
        self.vault
            .reader(self.budget)?
            .limited_by(&self.author.limits)
    }

    /// Waits for the vault's write lock.
    pub fn writer(&self) -> Result<Writer<'_>> {
        self.vault.writer(self.author.clone(), self.budget)
    }
}
