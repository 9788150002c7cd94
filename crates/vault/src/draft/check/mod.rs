//! The one check of a plan, whichever tool, approval or undo made it.
//!
//! Each file that the plan writes is compared before and after, for [`notes::harm`] and for what it
//! does to links. Then the links of other files are compared, where the plan may have moved their targets.

mod affected_links;
mod afterwards;
mod differences;
mod long_notes;
mod switches;
#[cfg(test)]
mod tests;
mod unresolved;
mod view;

use std::collections::BTreeSet;

use notes::harm::Edited;
use notes::path::VaultPath;
use notes::summary::name_hash;
use notes::text::cr_as_lf;
use notes::{Error, Result, bail};
use rayon::prelude::*;

use self::affected_links::AffectedLink;
use self::differences::LinkDiff;
use super::Draft;
use super::outcome::BrokenLink;
use crate::reading::Rewrite;

/// What the code that made a plan allows it to do to links.
#[derive(Default)]
pub(super) struct LinkTerms {
    /// Whether a link may resolve to another file of the same name after the plan.
    may_capture: bool,
    guards: Vec<HiddenLinkGuard>,
}

/// The refusal for a plan that breaks a hidden note's link to one of these names.
struct HiddenLinkGuard {
    names: BTreeSet<u32>,
    refusal: Error,
}

/// The warnings from a check that passed.
pub(super) struct Findings {
    pub remarks: Vec<String>,
    /// In visible files.
    pub broken: Vec<BrokenLink>,
    /// In hidden, protected and reviewed files.
    pub guarded: Vec<BrokenLink>,
    pub unresolved: Vec<String>,
}

impl Draft<'_> {
    /// Allows links to resolve to another file of the same name after the plan. They are then
    /// reported as broken.
    pub(crate) fn allow_captured_links(&mut self) {
        self.link_terms.may_capture = true;
    }

    /// Makes the check refuse the plan if, as a whole, it breaks a hidden note's link to one of
    /// `files`.
    ///
    /// Only links that are good before the plan count. A refusal for one step would let a caller
    /// guess, with notes that are made and deleted again, which names a hidden note links to.
    pub(crate) fn guard_hidden_links(&mut self, files: &[VaultPath], refusal: Error) {
        let names = files.iter().map(|file| name_hash(file)).collect();
        self.link_terms
            .guards
            .push(HiddenLinkGuard { names, refusal });
    }

    pub(super) fn check(&self) -> Result<Findings> {
        let rewrites = self.overlay.rewrites();
        switches::check(self, &rewrites)?;
        for (from, to) in self.overlay.moves() {
            self.scripts.check_move(from, to)?;
        }
        if let Some(findings) = self.check_ends_only(&rewrites) {
            return Ok(findings);
        }

        let judged = rewrites.par_iter().map(|file| self.check_file(file));
        let (remarks, differences): (Vec<_>, Vec<_>) = judged.collect::<Result<_>>()?;

        let affected_links = affected_links::find(self, &differences)?;
        for affected in &affected_links {
            self.check_affected(affected)?;
        }

        let policy = &self.reader.policy;
        let links = affected_links.into_iter().map(|affected| affected.link);
        let is_guarded =
            |link: &BrokenLink| !policy.is_writable(&link.path) || policy.is_reviewed(&link.path);
        let mut broken: Vec<BrokenLink> = links.collect();
        let guarded = broken
            .iter()
            .filter(|link| is_guarded(link))
            .cloned()
            .collect();
        broken.retain(|link| !policy.is_hidden(&link.path));

        Ok(Findings {
            remarks: remarks.into_iter().flatten().collect(),
            unresolved: unresolved::find(self, &differences, &broken),
            broken,
            guarded,
        })
    }

    fn check_file<'p>(&self, file: &Rewrite<'p>) -> Result<(Option<String>, LinkDiff<'p>)> {
        self.reader.budget().check()?;
        let (old, new) = (file.old.map(cr_as_lf), cr_as_lf(file.new));
        let edited = Edited::new(file.path, old.as_deref(), &new);

        // An undo restores the earlier text, even if that was invalid.
        let remark = if self.is_undo() {
            None
        } else {
            edited.check()?
        };
        Ok((remark, LinkDiff::of(file.path, edited)))
    }

    fn check_affected(&self, affected: &AffectedLink) -> Result<()> {
        let BrokenLink { path, target, .. } = &affected.link;
        if self.reader.policy.is_hidden(path) {
            let mut guards = self.link_terms.guards.iter();
            let guard = guards.find(|guard| guard.names.contains(&affected.name));
            return guard.map_or(Ok(()), |guard| Err(guard.refusal.clone()));
        }

        if affected.is_captured && !self.link_terms.may_capture && !self.is_undo() {
            bail!(
                Invalid,
                "the link to {target} in {path} would lead to a namesake of its target; \
                 give the new heading, block or file another name, or change that link first"
            );
        }
        Ok(())
    }

    fn is_undo(&self) -> bool {
        !self.undoes.is_empty()
    }
}
