//! The links that a plan breaks, or makes resolve to another target.
//!
//! Links in hidden files are included. Links to hidden files are not, since no plan changes those
//! files.

use std::collections::{BTreeSet, HashMap, HashSet};

use notes::Result;
use notes::links::{self, Fate, Link};
use notes::path::{Kind, VaultPath};
use notes::summary::name_hash;
use notes::text::Lines;
use rayon::prelude::*;

use super::differences::{LinkDiff, LinkLists, left_over, targets};
use super::view::LinkView;
use crate::draft::{BrokenLink, Draft};

pub(super) struct AffectedLink {
    pub link: BrokenLink,
    /// The [`name_hash`] of the link's target.
    pub name: u32,
    /// Whether the old target still exists, but the link now resolves to another of the same name.
    pub is_captured: bool,
}

/// The affected links, in order of path and line. The index is needed only if the plan removes a
/// link, file, heading or block, or adds a file whose name is in use.
pub(super) fn find(draft: &Draft<'_>, files: &[LinkDiff<'_>]) -> Result<Vec<AffectedLink>> {
    let overlay = draft.overlay();
    let names = names_at_stake(draft, files);

    // The files whose own links may lead elsewhere.
    let with_lost_link = files.iter().filter(|file| !file.removed.is_empty());
    let mut sources: BTreeSet<&VaultPath> = with_lost_link.map(|file| file.path).collect();
    sources.extend(overlay.moves().map(|(_, to)| to));
    if names.is_empty() && sources.is_empty() {
        return Ok(Vec::new());
    }

    let linkers = overlay.on_disk().par_files().filter(|entry| {
        let mut links = entry.summary().all_links();
        links.any(|link| names.contains(&link.name))
    });
    if !names.is_empty() {
        sources.par_extend(linkers.map(|entry| &entry.path));
    }

    let moves = overlay
        .moves()
        .map(|(from, to)| (from.as_str(), to.as_str()));
    let comparison = Comparison {
        draft,
        before: LinkView::before(overlay),
        after: LinkView::after(overlay, overlay.resolver()),
        destinations: moves.collect(),
        names,
        edited: files
            .iter()
            .map(|file| (file.path.as_str(), file))
            .collect(),
    };
    let by_source = sources.into_par_iter().map(|source| {
        draft.reader.budget().check()?;
        Ok(comparison.affected_in(source))
    });
    Ok(by_source
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// The [`name_hash`] of each name whose links may resolve differently after the plan.
fn names_at_stake(draft: &Draft<'_>, files: &[LinkDiff<'_>]) -> BTreeSet<u32> {
    let overlay = draft.overlay();
    let moved_to = overlay.moves().map(|(_, to)| to);
    let with_lost_part = files.iter().filter(|file| file.may_lose_part);

    // A file that an undo brings back gets the links that it had.
    let made = overlay
        .planned()
        .filter(|path| overlay.origin(path).is_none());
    let namesakes = made.filter(|path| !draft.is_undo() && overlay.has_namesake(path));

    let paths = overlay.vacated().chain(moved_to).chain(namesakes);
    let paths = paths.chain(with_lost_part.map(|file| file.path));
    paths.map(|path| name_hash(path)).collect()
}

struct Comparison<'a> {
    draft: &'a Draft<'a>,
    before: LinkView<'a>,
    after: LinkView<'a>,
    /// Where each moved file ends up.
    destinations: HashMap<&'a str, &'a str>,
    names: BTreeSet<u32>,
    edited: HashMap<&'a str, &'a LinkDiff<'a>>,
}

/// A file that holds links, by its paths before and after the plan.
#[derive(Clone, Copy)]
struct LinkSource<'a> {
    old: &'a str,
    new: &'a str,
    links: &'a LinkLists,
}

impl Comparison<'_> {
    /// The affected links in the file that is at `path` after the plan. Empty for a file that the
    /// plan creates or removes.
    fn affected_in(&self, path: &VaultPath) -> Vec<AffectedLink> {
        let overlay = self.draft.overlay();
        let Some(origin) = overlay.origin(path) else {
            return Vec::new();
        };
        let links = match self.edited.get(path.as_str()) {
            Some(file) => &file.links,
            None => &unchanged_links(path, &overlay.text(path).unwrap_or_default()),
        };

        let source = LinkSource {
            old: origin,
            new: path,
            links,
        };
        let mut affected = self.judge(source);
        if affected.is_empty() {
            return Vec::new();
        }

        affected.sort_by_key(|(link, _)| link.span.start);
        let lines = Lines::new(&overlay.text(path).unwrap_or_default());
        let describe = |(link, fate): (&Link, Fate)| AffectedLink {
            link: BrokenLink {
                path: path.clone(),
                line: lines.number(link.span.start),
                target: link.target(),
            },
            name: name_hash(&link.path),
            is_captured: fate != Fate::Gone,
        };
        affected.into_iter().map(describe).collect()
    }

    fn judge<'l>(&self, source: LinkSource<'l>) -> Vec<(&'l Link, Fate)> {
        let LinkLists { old, new } = source.links;
        let old_targets: HashSet<String> = old.iter().map(Link::target).collect();
        let (kept, added): (Vec<&Link>, Vec<&Link>) = new
            .iter()
            .partition(|link| old_targets.contains(&link.target()));

        let may_differ = |link: &&Link| {
            let file = if link.path.is_empty() {
                source.new
            } else {
                &link.path
            };
            source.old != source.new || self.names.contains(&name_hash(file))
        };
        let fates = kept.into_iter().filter(may_differ);
        let fates = fates.map(|link| (link, self.fate_of(link, source)));
        let mut affected: Vec<_> = fates.filter(|(_, fate)| *fate != Fate::Reached).collect();

        // A new link to a missing note is not broken, unless it replaces a link that worked.
        let (good, dangling): (Vec<&Link>, Vec<&Link>) = added
            .into_iter()
            .partition(|link| self.reach_after(link, source).is_some());
        if !dangling.is_empty() {
            let spoiled = self.good_links_lost(source).saturating_sub(good.len());
            affected.extend(
                dangling
                    .into_iter()
                    .take(spoiled)
                    .map(|link| (link, Fate::Gone)),
            );
        }
        affected
    }

    /// For a link that is spelled the same before and after.
    fn fate_of(&self, link: &Link, source: LinkSource<'_>) -> Fate {
        let Some(was) = self.reach_before(link, source) else {
            return Fate::Reached;
        };
        let moved = self.destinations.get(was).copied().unwrap_or(was);

        // Obsidian may pick either of two files of one name that are equally near.
        let is_sure =
            |view: &LinkView<'_>, source| view.files.resolve_surely(&link.path, source).is_some();
        let is_newly_tied =
            || is_sure(&self.before, source.old) && !is_sure(&self.after, source.new);

        match self.after.files.resolve(&link.path, source.new) {
            Some(file) if file == moved && is_newly_tied() => Fate::Displaced { heading: None },
            Some(file) if file == moved => self.fate_of_part(link, was, moved),
            // Two files swapped names, so the old target is still linked, under the other spelling.
            Some(_) if self.has_as_many_links(source, was, moved) => Fate::Reached,
            Some(_) if self.after.files.resolve(moved, "") == Some(moved) => {
                Fate::Displaced { heading: None }
            }
            _ => Fate::Gone,
        }
    }

    fn fate_of_part(&self, link: &Link, old_file: &str, new_file: &str) -> Fate {
        let is_rewritten = self.edited.contains_key(new_file) && Kind::of(new_file) == Kind::Note;
        let Some(subpath) = link.subpath.as_deref().filter(|_| is_rewritten) else {
            return Fate::Reached;
        };

        let (before, after) = (self.before.note(old_file), self.after.note(new_file));
        links::fate(before.parsed(), after.parsed(), subpath)
    }

    fn has_as_many_links(&self, source: LinkSource<'_>, old_file: &str, new_file: &str) -> bool {
        let count = |view: &LinkView<'_>, links: &[Link], source, file| {
            let reaches = |link: &&Link| view.files.resolve(&link.path, source) == Some(file);
            links.iter().filter(reaches).count()
        };

        self.edited.contains_key(source.new)
            && count(&self.after, &source.links.new, source.new, new_file)
                >= count(&self.before, &source.links.old, source.old, old_file)
    }

    fn good_links_lost(&self, source: LinkSource<'_>) -> usize {
        let good = source.links.old.iter();
        let good = good.filter(|link| self.reach_before(link, source).is_some());

        left_over(
            good.map(Link::target).collect(),
            &targets(&source.links.new),
        )
        .len()
    }

    fn reach_before<'s>(&'s self, link: &Link, source: LinkSource<'s>) -> Option<&'s str> {
        let file = self.before.files.resolve(&link.path, source.old)?;
        if self.draft.reader.policy.is_hidden(file) {
            return None;
        }
        self.before
            .reach(&link.path, link.subpath.as_deref(), source.old)
    }

    fn reach_after<'s>(&'s self, link: &Link, source: LinkSource<'s>) -> Option<&'s str> {
        let file = self
            .after
            .reach(&link.path, link.subpath.as_deref(), source.new);
        file.filter(|file| !self.draft.reader.policy.is_hidden(file))
    }
}

fn unchanged_links(path: &VaultPath, text: &str) -> LinkLists {
    let links = links::in_file(path, text);
    LinkLists {
        old: links.clone(),
        new: links,
    }
}
