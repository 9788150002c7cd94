//! Following a rename through the vault: updating each link, tag and query that has the old name.
//!
//! [`query::follow`] computes each file's new text. This module finds the files and plans their
//! edits, within the owner's limits, and reports whatever could not be updated.

mod headings;
mod namesakes;
mod paths;
#[cfg(test)]
mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use notes::path::VaultPath;
use notes::queries::Language;
use notes::summary::{Summary, name_hash};
use notes::text::listing;
use notes::{Error, Result, error};
use parking_lot::Mutex;
use query::follow::{FollowedFile, Names, Parts, Renamed};

pub(super) use self::headings::{follow_headings, follow_retitled, remark_on_lost_parts};
pub(super) use self::namesakes::add_file;
pub(crate) use self::paths::queries_left_behind;
pub(super) use self::paths::{remark_on_deleted, renamed_path};
use super::force::Force;
use super::many::{NewText, Rewritten, Tally, edit_all};
use crate::config::named::Name;
use crate::draft::{Draft, FileText};
use crate::plan::Via;

const SET_FORCE: &str = "set `force` to leave that as it is";

/// What becomes of a call that would have to change a file that is off limits.
#[derive(Clone, Copy)]
pub(super) enum OffLimits<'a> {
    /// It is refused, with this advice.
    Refuse(&'a str),
    /// The file stays as it is.
    Leave,
}

impl From<Force> for OffLimits<'static> {
    fn from(force: Force) -> OffLimits<'static> {
        match force {
            Force::Off => OffLimits::Refuse(SET_FORCE),
            Force::On => OffLimits::Leave,
        }
    }
}

impl<'a> OffLimits<'a> {
    fn advice(self) -> Option<&'a str> {
        match self {
            OffLimits::Refuse(advice) => Some(advice),
            OffLimits::Leave => None,
        }
    }

    /// Refuses the call if a link was left unchanged only because its target is hidden.
    pub fn check_withheld(self, is_withheld: bool) -> Result<()> {
        let advice = self.advice().filter(|_| is_withheld);
        advice.map_or(Ok(()), |advice| Err(guarded_links(advice)))
    }
}

/// The refusal for a link in or to a note that is off limits. It names no file, so that hidden
/// notes stay secret.
fn guarded_links(advice: &str) -> Error {
    error!(
        Forbidden,
        "this would change a link in or to a note that is off limits; {advice}"
    )
}

/// One rename, with all that is needed to update the references to it.
pub(super) struct Job<'a> {
    pub renamed: Renamed<'a>,
    /// The links to these files, by their old and their new paths, may have to change.
    pub targets: &'a [VaultPath],
    /// Files to rewrite even if they link to none of `targets`, and which parts of each.
    pub also: BTreeMap<VaultPath, Parts>,
    pub off_limits: OffLimits<'a>,
}

/// The result of following a rename.
pub(super) struct Following {
    /// Whether any file had, or may have had, the old name.
    pub was_named: bool,
    /// The files whose queries, scripts or unparsable properties may still have the old name.
    pub in_doubt: BTreeSet<VaultPath>,
    /// The files that changed.
    pub written: Vec<Rewritten>,
}

impl<'a> Job<'a> {
    /// A job without `targets`, for a rename that affects no link, such as a tag's.
    pub fn new(renamed: Renamed<'a>, off_limits: OffLimits<'a>) -> Job<'a> {
        Job {
            renamed,
            targets: &[],
            also: BTreeMap::new(),
            off_limits,
        }
    }

    /// Plans the edit of every file that has the old name.
    pub fn plan(&self, draft: &mut Draft<'_>) -> Result<Following> {
        match self.off_limits {
            OffLimits::Refuse(advice) => {
                draft.guard_hidden_links(self.targets, guarded_links(advice))
            }
            OffLimits::Leave => draft.allow_captured_links(),
        }

        let (tally, doubts) = self.rewrite(draft)?;
        self.remark_on_rest(draft, &tally.left, &doubts);

        // Rewriting a link or a tag inside a heading changes that heading, so links to the heading
        // must be updated too.
        if !matches!(self.renamed, Renamed::Heading(_)) {
            follow_headings(draft, &tally.written, self.off_limits)?;
        }
        Ok(Following {
            was_named: !(tally.written.is_empty() && tally.left.is_empty() && doubts.is_empty()),
            in_doubt: doubts.into_iter().map(|(_, path)| path).collect(),
            written: tally.written,
        })
    }

    /// The files whose queries have the old name, or may have it. Nothing is planned.
    pub fn users(&self, draft: &mut Draft<'_>) -> Result<Vec<VaultPath>> {
        let syntax = draft.reader.parts.config.query_syntax();
        let is_user = |file: &FileText| {
            let followed = query::follow::follow(
                &self.renamed,
                &syntax,
                &file.path,
                &file.text,
                Parts::Queries,
            );
            !followed.is_ok_and(|it| it.in_doubt.is_empty() && it.text == *file.text)
        };

        let users = self.candidates(draft)?.into_iter().filter(is_user);
        Ok(users.map(|file| file.path).collect())
    }

    fn rewrite(&self, draft: &mut Draft<'_>) -> Result<(Tally, Doubts)> {
        let syntax = draft.reader.parts.config.query_syntax();
        let doubts = Mutex::new(Doubts::new());

        let files = self.candidates(draft)?;
        let tally = edit_all(draft, files, |FileText { path, text }| {
            let parts = self.also.get(path).copied().unwrap_or(Parts::All);
            let followed = query::follow::follow(&self.renamed, &syntax, path, text, parts)?;
            self.off_limits.check_withheld(followed.is_withheld)?;

            let in_doubt = followed
                .in_doubt
                .iter()
                .map(|&language| (Doubt::of(language), path.clone()));
            doubts.lock().extend(in_doubt);
            Ok(self.new_text(followed))
        })?;

        // A failure does not matter in a protected file that `force` leaves unchanged anyway.
        let policy = &draft.reader.policy;
        tally.check_none_failed(|path| {
            self.off_limits.advice().is_none() && !policy.is_writable(path)
        })?;
        Ok((tally, doubts.into_inner()))
    }

    fn new_text(&self, followed: FollowedFile) -> NewText<'a> {
        NewText {
            text: followed.text,
            via: Via::Whole,
            links: followed.links,
            if_protected: self.off_limits.advice().filter(|_| followed.is_needed),
        }
    }

    /// The files that may have the old name, according to the index, with their texts.
    fn candidates(&self, draft: &mut Draft<'_>) -> Result<Vec<FileText>> {
        let syntax = draft.reader.parts.config.query_syntax();
        let names: BTreeSet<u32> = self.targets.iter().map(|path| name_hash(path)).collect();

        let has_tag = |summary: &Summary| match &self.renamed {
            Renamed::Tag(Names { from, .. }) | Renamed::RemovedTag(from) => {
                summary.has_tag_anywhere(from)
            }
            _ => false,
        };
        draft.texts_where(self.also.keys().cloned().collect(), |path, summary| {
            summary.all_links().any(|link| names.contains(&link.name))
                || has_tag(summary)
                || summary
                    .queries
                    .iter()
                    .any(|query| self.renamed.concerns(path, query))
                || syntax.may_find_more_in(summary.code_initials)
        })
    }

    fn remark_on_rest(&self, draft: &mut Draft<'_>, left: &[VaultPath], doubts: &Doubts) {
        let Some(old) = self.renamed.old_name() else {
            return;
        };

        let mut remark = |what: &str, paths: Vec<&VaultPath>, advice: &str| {
            if !paths.is_empty() {
                draft.remark(format!(
                    "{what} {} may still name {old}; {advice}",
                    listing(paths)
                ));
            }
        };
        let with = |wanted| {
            doubts
                .iter()
                .filter(move |(doubt, _)| *doubt == wanted)
                .map(|(_, path)| path)
        };

        remark("queries in", with(Doubt::Query).collect(), "check them");
        remark(
            "Templater's commands in",
            with(Doubt::Template).collect(),
            "check them",
        );
        remark(
            "properties that Obsidian cannot read in",
            with(Doubt::Properties).collect(),
            "check their YAML, and put each link in quotes by itself",
        );
        remark(
            "the protected",
            left.iter().collect(),
            "ask the owner to update that",
        );
    }
}

type Doubts = BTreeSet<(Doubt, VaultPath)>;

/// The kind of text that may still have the old name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    Query,
    Template,
    Properties,
}

impl Doubt {
    fn of(language: Language) -> Doubt {
        match language {
            Language::Templater => Doubt::Template,
            Language::UnreadProperties => Doubt::Properties,
            _ => Doubt::Query,
        }
    }
}

/// Adds a remark that lists the settings of Obsidian and its plugins that contain `name`. `shown`
/// is how the remark spells the name.
pub(super) fn remark_on_settings(draft: &mut Draft<'_>, name: Name<'_>, shown: &str) {
    let holders = draft.named_in_settings().holders_of(name);
    if !holders.is_empty() {
        let holders = listing(holders);
        draft.remark(format!(
            "Obsidian's settings for {holders} still name {shown}; ask the user to update them"
        ));
    }
}
