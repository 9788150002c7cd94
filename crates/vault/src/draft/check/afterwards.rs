//! The same check for changes that another program has made. It can only report.

use notes::Result;
use notes::harm::Edited;
use notes::text::cr_as_lf;
use rayon::prelude::*;

use super::affected_links;
use super::differences::LinkDiff;
use crate::draft::{BrokenLink, Draft};
use crate::reading::{ExternalChange, Overlay, Reader};

impl Draft<'_> {
    /// The harm that `changes` have done to visible files, and the links in those that they broke.
    pub(crate) fn check_afterwards(
        reader: &Reader<'_>,
        changes: Vec<ExternalChange>,
    ) -> Result<(Vec<String>, Vec<BrokenLink>)> {
        let mut draft = Draft::new(reader)?;
        draft.overlay = Overlay::after_the_fact(reader.parts, changes);
        let is_visible = |path: &str| !reader.policy.is_hidden(path);

        let rewrites = draft.overlay.rewrites();
        let judged = rewrites.par_iter().map(|file| {
            reader.budget().check()?;
            let (old, new) = (file.old.map(cr_as_lf), cr_as_lf(file.new));
            let edited = Edited::new(file.path, old.as_deref(), &new);

            let harm = edited.check().unwrap_or_else(|it| Some(it.message));
            let harm = harm.filter(|_| is_visible(file.path));
            let harm = harm.map(|harm| format!("{}: {harm}", file.path));
            Ok((harm, LinkDiff::of(file.path, edited)))
        });
        let (harms, differences): (Vec<_>, Vec<_>) = judged.collect::<Result<_>>()?;

        // A hook starts without an index, so the vault is read only if a link may be affected.
        let puts_link_at_stake = |file: &LinkDiff<'_>| {
            file.may_lose_part || !(file.removed.is_empty() || file.added.is_empty())
        };
        let mut broken = Vec::new();
        if draft.overlay.vacated().next().is_some() || differences.iter().any(puts_link_at_stake) {
            let affected = affected_links::find(&draft, &differences)?.into_iter();
            broken.extend(affected.map(|it| it.link).filter(|it| is_visible(&it.path)));
        }
        Ok((harms.into_iter().flatten().collect(), broken))
    }
}
