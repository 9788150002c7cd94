//! The links that a plan breaks, worked out from the vault before and after it.
//!
//! A link is broken if it reached something before and no longer reaches that. Hidden notes play
//! no part, as sources or as targets.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use notes::Result;
use notes::links::{self, Link, Resolver};
use notes::parse::Note;
use notes::path::{Kind, VaultPath};
use notes::summary::name_hash;
use notes::text::Lines;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::Draft;
use super::outcome::BrokenLink;
use crate::reading::{Overlay, Rewrite};

/// In order of path and line. Most edits lose no link, heading or block, and then the index is not needed.
pub(super) fn find(draft: &Draft<'_>) -> Result<Vec<BrokenLink>> {
    let overlay = draft.overlay();
    let rewrites = overlay.rewrites();
    let losses: Vec<(&VaultPath, Loss)> = rewrites
        .par_iter()
        .map(|file| (file.path, Loss::of(file)))
        .collect();

    // The names whose links may lead elsewhere, and the files whose own links may.
    let mut names: BTreeSet<u32> = overlay.vacated().map(|path| name_hash(path)).collect();
    let mut sources: BTreeSet<&VaultPath> = BTreeSet::new();
    for (from, to) in overlay.moves() {
        names.extend([name_hash(from), name_hash(to)]);
        sources.insert(to);
    }
    let mut parsed = HashMap::new();
    for (path, loss) in losses {
        if loss.has_lost_part {
            names.insert(name_hash(path));
        }
        if let Some(links) = loss.links_if_any_lost {
            sources.insert(path);
            parsed.insert(path, links);
        }
    }
    if names.is_empty() && sources.is_empty() {
        return Ok(Vec::new());
    }

    let visible = Arc::clone(overlay.on_disk()).visible(&draft.reader.policy);
    let linkers = visible.par_files().filter(|entry| {
        entry
            .summary()
            .links
            .iter()
            .any(|link| names.contains(&link.name))
    });
    let linkers: Vec<&VaultPath> = linkers.map(|entry| &entry.path).collect();

    let comparison = Comparison {
        overlay,
        before: Side::new(visible.resolver().clone()),
        after: Side::new(overlay.resolver_over(&visible)),
        destinations: overlay
            .moves()
            .map(|(from, to)| (from.as_str(), to.as_str()))
            .collect(),
        names: &names,
        parsed,
    };
    sources.extend(linkers);

    let by_source = sources.into_par_iter().map(|source| {
        draft.reader.budget().check()?;
        Ok(comparison.broken_in(source))
    });
    Ok(by_source
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// What an edit took out of a file.
#[derive(Default)]
struct Loss {
    links_if_any_lost: Option<FileLinks>,
    has_lost_part: bool,
}

/// A file's links on either side of the plan.
struct FileLinks {
    old: Vec<Link>,
    new: Vec<Link>,
}

impl Loss {
    fn of(file: &Rewrite<'_>) -> Loss {
        let old = Anchors::of(file.path, file.old.unwrap_or_default());
        if old.targets.is_empty() && old.parts.is_empty() {
            return Loss::default();
        }

        let new = Anchors::of(file.path, file.new);
        let has_lost_link = !left_over(old.targets, &new.targets).is_empty();
        Loss {
            links_if_any_lost: has_lost_link.then_some(FileLinks {
                old: old.links,
                new: new.links,
            }),
            has_lost_part: !left_over(old.parts, &new.parts).is_empty(),
        }
    }
}

/// What a file links to, and what in it can be linked to.
struct Anchors {
    /// With those that only plugins show.
    links: Vec<Link>,
    targets: Vec<String>,
    parts: Vec<String>,
}

impl Anchors {
    fn of(path: &VaultPath, text: &str) -> Anchors {
        if path.kind() != Kind::Note {
            let links = links::in_file(path, text);
            return Anchors {
                targets: links.iter().map(Link::target).collect(),
                links,
                parts: Vec::new(),
            };
        }

        let note = Note::parse(text);
        let headings = note
            .headings
            .iter()
            .map(|heading| format!("{}{}", heading.level, &text[heading.text.clone()]));
        let blocks = note
            .blocks
            .iter()
            .map(|block| format!("^{}", &text[block.id.clone()]));
        Anchors {
            targets: note.links.iter().map(Link::target).collect(),
            parts: headings.chain(blocks).collect(),
            links: links::in_note(text, note),
        }
    }
}

/// `items` without one match for each of `others`.
fn left_over(mut items: Vec<String>, others: &[String]) -> Vec<String> {
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    for other in others {
        *unmatched.entry(other).or_default() += 1;
    }

    items.retain(|item| match unmatched.get_mut(item.as_str()) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    items
}

struct Comparison<'a> {
    overlay: &'a Overlay<'a>,
    before: Side,
    after: Side,
    /// Where each moved file ends up.
    destinations: HashMap<&'a str, &'a str>,
    names: &'a BTreeSet<u32>,
    /// The files that need no second parse.
    parsed: HashMap<&'a VaultPath, FileLinks>,
}

impl Comparison<'_> {
    /// `source` is a path after the plan. A file that the plan makes or removes gives nothing.
    fn broken_in(&self, source: &VaultPath) -> Vec<BrokenLink> {
        let Some(origin) = self.overlay.origin(source) else {
            return Vec::new();
        };
        let Some(new_text) = self.overlay.text(source) else {
            return Vec::new();
        };
        let FileLinks {
            old: old_links,
            new: new_links,
        } = match self.parsed.get(source) {
            Some(links) => links,
            None => &self.read_links(origin, source, &new_text),
        };

        let old_targets: HashSet<String> = old_links.iter().map(Link::target).collect();
        let (kept, added): (Vec<&Link>, Vec<&Link>) = new_links
            .iter()
            .partition(|link| old_targets.contains(&link.target()));

        let may_differ = |link: &Link| {
            source != origin || link.path.is_empty() || self.names.contains(&name_hash(&link.path))
        };
        let mut broken: Vec<&Link> = kept
            .into_iter()
            .filter(|link| may_differ(link) && self.has_strayed(link, origin, source))
            .collect();

        // A new link to a note that is still to be written breaks nothing, unless a good link became it.
        let (good, dangling): (Vec<&Link>, Vec<&Link>) = added
            .into_iter()
            .partition(|link| self.reach_after(link, source).is_some());
        if !dangling.is_empty() {
            let lost = self.good_links_lost(old_links, new_links, origin);
            broken.extend(dangling.into_iter().take(lost.saturating_sub(good.len())));
        }

        broken.sort_by_key(|link| link.span.start);
        let lines = Lines::new(&new_text);
        let describe = |link: &Link| BrokenLink {
            path: source.clone(),
            line: lines.number(link.span.start),
            target: link.target(),
        };
        broken.into_iter().map(describe).collect()
    }

    fn read_links(&self, origin: &VaultPath, source: &VaultPath, new_text: &str) -> FileLinks {
        let old_text = self.overlay.text_before(origin).unwrap_or_default();
        FileLinks {
            old: links::in_file(origin, &old_text),
            new: links::in_file(source, new_text),
        }
    }

    fn has_strayed(&self, link: &Link, origin: &VaultPath, source: &VaultPath) -> bool {
        let Some(was) = self.reach_before(link, origin) else {
            return false;
        };
        let should_reach = self.destinations.get(was.as_str()).copied().unwrap_or(&was);
        self.reach_after(link, source).as_deref() != Some(should_reach)
    }

    fn good_links_lost(&self, old: &[Link], new: &[Link], origin: &VaultPath) -> usize {
        let good = old
            .iter()
            .filter(|link| self.reach_before(link, origin).is_some());
        let new_targets: Vec<String> = new.iter().map(Link::target).collect();
        left_over(good.map(Link::target).collect(), &new_targets).len()
    }

    fn reach_before(&self, link: &Link, source: &VaultPath) -> Option<String> {
        self.before
            .reach(link, source, |path| self.overlay.text_before(path))
    }

    fn reach_after(&self, link: &Link, source: &VaultPath) -> Option<String> {
        self.after
            .reach(link, source, |path| self.overlay.text(path))
    }
}

/// The vault on one side of the plan.
struct Side {
    resolver: Resolver,
    /// The notes that links lead into, each parsed once.
    notes: Mutex<HashMap<VaultPath, Arc<(String, Note)>>>,
}

impl Side {
    fn new(resolver: Resolver) -> Side {
        Side {
            resolver,
            notes: Mutex::default(),
        }
    }

    /// The file that a link reaches, if that also has the link's heading or block.
    fn reach(
        &self,
        link: &Link,
        source: &VaultPath,
        read: impl Fn(&VaultPath) -> Option<String>,
    ) -> Option<String> {
        let target = self.resolver.resolve(&link.path, source)?;
        let Some(subpath) = link
            .subpath
            .as_deref()
            .filter(|_| Kind::of(target) == Kind::Note)
        else {
            return Some(target.to_owned());
        };

        let parsed = self.parsed(VaultPath::from_listing(target).ok()?, read);
        let (text, note) = &*parsed;
        let has_part = links::missing_part(text, note, subpath).is_none();
        has_part.then(|| target.to_owned())
    }

    fn parsed(
        &self,
        path: VaultPath,
        read: impl Fn(&VaultPath) -> Option<String>,
    ) -> Arc<(String, Note)> {
        if let Some(parsed) = self.notes.lock().get(&path) {
            return Arc::clone(parsed);
        }

        let text = read(&path).unwrap_or_default();
        let note = Note::parse(&text);
        Arc::clone(
            self.notes
                .lock()
                .entry(path)
                .or_insert(Arc::new((text, note))),
        )
    }
}

#[cfg(test)]
mod tests {
    use notes::Result;

    use crate::Draft;
    use crate::changes::tests::{move_note, new_note, set_text};
    use crate::changes::{Force, append, delete};
    use crate::fixture::{Fixture, hiding};

    /// The links that `plan` breaks in a small vault, as `path:line target`.
    fn broken(plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Vec<String> {
        let files = [
            ("N.md", "# Plan\nfact ^f\n\n[[#Plan]]\n"),
            (
                "In.md",
                "[[N]]\n[[N#Plan]] ![[N#^f]]\n[[N#Never]] [[Nowhere]]\n",
            ),
            ("far/N.md", ""),
            ("Diary/D.md", "[[N#Plan]]"),
        ];
        let vault = Fixture::limited(&files, hiding("Diary"));

        let outcome = vault.preview(plan).unwrap();
        outcome
            .broken
            .iter()
            .map(|link| format!("{}:{} {}", link.path, link.line, link.target))
            .collect()
    }

    #[test]
    fn links_into_a_lost_heading_or_block_are_broken() {
        assert_eq!(
            broken(|draft| set_text(draft, "N.md", "Plan\nfact ^f\n\n[[#Plan]]\n")),
            ["In.md:2 N#Plan", "N.md:4 #Plan"]
        );
        assert_eq!(
            broken(|draft| set_text(draft, "N.md", "# Plan\n")),
            ["In.md:2 N#^f"]
        );
    }

    #[test]
    fn a_link_that_comes_to_reach_a_namesake_is_broken() {
        assert_eq!(
            broken(|draft| delete(draft, "N.md", Force::On)),
            ["In.md:1 N", "In.md:2 N#Plan", "In.md:2 N#^f"]
        );
    }

    #[test]
    fn a_good_link_that_is_edited_into_a_dangling_one_is_broken() {
        let edited = "[[Zenith]]\n[[N#Plan]] ![[N#^f]]\n[[N#Never]] [[Nowhere]]\n";
        assert_eq!(
            broken(|draft| set_text(draft, "In", edited)),
            ["In.md:1 Zenith"]
        );
    }

    #[test]
    fn new_removed_and_mended_links_are_not_broken() {
        assert!(broken(|draft| append(draft, "In", "[[Future]]")).is_empty());
        assert!(broken(|draft| set_text(draft, "In", "nothing")).is_empty());
        assert!(broken(|draft| move_note(draft, "In", "deep/In")).is_empty());

        let replace_whole = |draft: &mut Draft<'_>| {
            delete(draft, "N.md", Force::On)?;
            new_note(draft, "N", "# Plan\nx ^f")
        };
        assert!(broken(replace_whole).is_empty());
    }
}
