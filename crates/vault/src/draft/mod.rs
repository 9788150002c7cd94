//! A plan being made.
//!
//! Every step enters through one of the methods in `steps.rs`. Each takes a [`Writable`] and
//! checks the owner's switches, so no tool can forget either.

mod candidates;
mod check;
mod checked;
mod lookup;
mod outcome;
mod scripts;
mod steps;
mod ties;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

pub(crate) use candidates::FileText;
use check::LinkTerms;
pub(crate) use checked::{Approval, CheckedPlan};
pub(crate) use lookup::WriteLookup;
use notes::path::{self, Kind, VaultPath};
use notes::text::{self, Text};
use notes::{Result, bail};
pub use outcome::{BrokenLink, Outcome};
use protocol::Version;
use scripts::ScriptGuard;
pub(crate) use scripts::TEMPLATER;
pub use ties::Grouping;
use ties::Ties;

use crate::config::named::NamedInSettings;
use crate::op_id::OpId;
use crate::plan::{PartialUndo, Plan, Step};
use crate::policy::{Policy, Readable, Writable};
use crate::reading::{Names, Overlay, Reader};
use crate::refusal::Leftover;

/// A plan being made, with the vault as that plan would leave it. Nothing on disk changes.
pub struct Draft<'a> {
    pub(crate) reader: &'a Reader<'a>,
    /// Decides where steps may write. It is the reader's policy, unless [`Draft::allow_repair`] has
    /// relaxed it.
    pub(crate) policy: Arc<Policy>,
    overlay: Overlay<'a>,
    plan: Plan,
    scripts: ScriptGuard,
    link_terms: LinkTerms,
    /// Read once, however many steps ask.
    named_in_settings: OnceLock<NamedInSettings>,
    began: SystemTime,
    changed: BTreeSet<VaultPath>,
    /// How many bytes of new content the draft holds in memory.
    bytes: usize,
    /// The version that the next file to be named must have.
    expected_version: Option<Version>,
    /// The counts and remarks so far.
    pub(crate) outcome: Outcome,
    /// The operations that the plan reverses, newest first.
    pub(crate) undoes: Vec<OpId>,
    /// Those of them that it reverses only in part.
    pub(crate) shares: BTreeMap<OpId, PartialUndo>,
    ties: Ties,
    /// Whether the plan starts with the caller's waiting changes, which its reads do not show.
    pub(crate) depends_on_waiting: bool,
    pub(crate) for_templater: Vec<TemplatedNote>,
}

/// A periodic note that the plan makes as plain text, and that Templater could make properly.
pub(crate) struct TemplatedNote {
    pub note: Writable,
    pub template: Readable,
    /// The template with its `{{variables}}` filled, if it has any.
    pub filled: Option<String>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(reader: &'a Reader<'a>) -> Result<Draft<'a>> {
        Ok(Draft {
            reader,
            policy: Arc::clone(&reader.policy),
            overlay: Overlay::new(reader.parts),
            plan: Plan::default(),
            scripts: ScriptGuard::new(reader)?,
            link_terms: LinkTerms::default(),
            named_in_settings: OnceLock::new(),
            began: SystemTime::now(),
            changed: BTreeSet::new(),
            bytes: 0,
            expected_version: None,
            outcome: Outcome::default(),
            undoes: Vec::new(),
            shares: BTreeMap::new(),
            ties: Ties::default(),
            depends_on_waiting: false,
            for_templater: Vec::new(),
        })
    }

    /// Runs the check on the whole plan, so that no tool can damage a file or link unnoticed.
    pub(crate) fn finish(mut self) -> Result<CheckedPlan> {
        let rewrites = self.overlay.rewrites();
        let edited: HashSet<&Version> = self
            .plan
            .steps()
            .iter()
            .filter_map(Step::edited_to)
            .collect();
        let edited = rewrites
            .iter()
            .filter(|file| edited.contains(&Version::of(file.new)));
        let texts = edited.map(|file| file.new.to_owned()).collect();

        let findings = self.check()?;
        let ties = self.take_ties();
        self.outcome.remarks.extend(findings.remarks);
        self.outcome.broken = findings.broken;
        self.outcome.unresolved = findings.unresolved;
        self.outcome.changed = self.changed.into_iter().collect();

        Ok(CheckedPlan {
            plan: self.plan,
            outcome: self.outcome,
            undoes: self.undoes,
            shares: self.shares,
            ties,
            approves: None,
            guarded: findings.guarded,
            texts,
            for_templater: self.for_templater,
        })
    }

    /// The files that came, went or changed.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &VaultPath> {
        self.changed.iter()
    }

    /// Resets [`Self::changed`], so that a scratch draft can learn which files the next steps
    /// touch.
    pub(crate) fn forget_changed(&mut self) {
        self.changed.clear();
    }

    pub(crate) fn overlay(&self) -> &Overlay<'a> {
        &self.overlay
    }

    /// Lets the owner's undo write to protected files, to reverse a change that bypassed the
    /// limits.
    pub(crate) fn allow_repair(&mut self) -> Result<()> {
        self.policy = Arc::new(self.policy.without_protection()?);
        Ok(())
    }

    /// Moves a file in the overlay without adding a step. Only for a scratch draft that is never
    /// applied.
    pub(crate) fn suppose_move(&mut self, from: &VaultPath, to: VaultPath) {
        self.overlay.move_file(from, to);
    }

    pub(crate) fn steps_so_far(&self) -> usize {
        self.plan.steps().len()
    }

    /// The old and the new path of each file or folder that a step moves.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (&VaultPath, &VaultPath)> {
        self.plan.steps().iter().filter_map(|step| match step {
            Step::Move { from, to, .. } => Some((from, to)),
            _ => None,
        })
    }

    pub(crate) fn named_in_settings(&self) -> &NamedInSettings {
        let read = || NamedInSettings::read(&self.reader.parts.config);
        self.named_in_settings.get_or_init(read)
    }

    pub(crate) fn names(&self) -> Names<'_> {
        Names {
            reader: self.reader,
            overlay: &self.overlay,
        }
    }

    /// Tells the caller something besides the result.
    pub fn remark(&mut self, remark: impl Into<String>) {
        self.outcome.remarks.push(remark.into());
    }

    pub(crate) fn leave(&mut self, leftover: Leftover) {
        self.remark(leftover.to_string());
        self.outcome.leftovers.push(leftover);
    }

    /// Tells the caller the id of something that was added.
    pub fn report_id(&mut self, id: &str) {
        self.outcome.ids.push(id.to_owned());
    }

    /// Treats any code in `text` as the owner's own, so that the plan may copy or restore it.
    pub(crate) fn trust_scripts(&mut self, path: &VaultPath, text: &str) {
        self.scripts.trust(path, text);
    }

    /// The file that `name` means, for a plan that only refers to it.
    pub fn find_to_read(&self, name: &str) -> Result<Readable> {
        self.names().find_to_read(name)
    }

    /// The text of a file, after the changes so far.
    pub fn text(&self, file: &Readable) -> Result<Text> {
        self.text_even_if_hidden(file.path())
    }

    fn text_even_if_hidden(&self, path: &VaultPath) -> Result<Text> {
        if path.kind() == Kind::Attachment && !path::is_text_file(path) {
            bail!(
                Invalid,
                "{path} is neither a note nor a plain text file; it can only be read, moved or deleted"
            );
        }

        match self.overlay.read(path)? {
            Some(bytes) => text::decode(path, &bytes).map(Text::new),
            None => Err(self.names().not_found(path)),
        }
    }
}
