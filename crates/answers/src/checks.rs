//! What is amiss in the link graph: broken links, orphans and unused attachments.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;
use notes::Result;
use notes::links::{Missing, is_templated, missing_part};
use notes::parse::Note;
use notes::path::{self, Kind, VaultPath};
use notes::summary::name_hash;
use rayon::prelude::*;
use search::FileName;
use serde::Serialize;
use vault::{Entry, Folder, Reader, Snapshot, SourcedLink, links_in};

use crate::named_in_code::without_those_in_code;

/// A link that leads nowhere.
#[derive(Serialize)]
pub struct BrokenLink {
    /// The link as it is written.
    target: String,
    /// The file that holds it.
    path: VaultPath,
    line: u32,
    missing: Missing,
    /// Why a canvas cannot be parsed. The item then stands for all its links.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

/// A broken link, with the file that it may have meant.
#[derive(Serialize)]
pub struct Explained<'a> {
    #[serde(flatten)]
    link: &'a BrokenLink,
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<&'a VaultPath>,
}

/// The broken links that share a target.
pub struct BrokenTarget<'a> {
    first: &'a BrokenLink,
    target: String,
    count: usize,
}

/// How often a target is linked to, with the file that may have been meant.
#[derive(Serialize)]
pub struct Counted<'a> {
    target: &'a str,
    count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<&'a VaultPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<&'a str>,
}

/// The most frequent first. A missing file is one target, in any case and whichever part of it is named.
pub fn by_target(links: &[BrokenLink]) -> Vec<BrokenTarget<'_>> {
    let mut targets = BTreeMap::new();
    for link in links {
        let file_part = link.target.split('#').next().unwrap_or_default();
        let target = match link.missing {
            _ if file_part.is_empty() => format!("{}{}", link.path, link.target),
            Missing::File => file_part.to_owned(),
            _ => link.target.clone(),
        };

        let same = targets.entry(path::key(path::without_md(&target)));
        same.or_insert(BrokenTarget {
            first: link,
            target,
            count: 0,
        })
        .count += 1;
    }

    let mut targets = Vec::from_iter(targets.into_values());
    targets.sort_by_key(|target| Reverse(target.count));
    targets
}

/// The name of each file, folded once for all the links of a reply.
pub struct FileNames<'a>(Vec<(FileName, &'a VaultPath)>);

impl<'a> FileNames<'a> {
    /// Of the files that `reader` sees.
    pub fn new(reader: &'a Reader<'_>) -> FileNames<'a> {
        let files = reader.snapshot().par_files();
        FileNames(
            files
                .map(|file| (FileName::of(&file.path), &file.path))
                .collect(),
        )
    }

    /// As [`FileNames::explain`], for all links to one target.
    pub fn explain_target(&self, broken: &'a BrokenTarget<'a>) -> Counted<'a> {
        Counted {
            target: &broken.target,
            count: broken.count,
            near: self.explain(broken.first).near,
            problem: broken.first.problem.as_deref(),
        }
    }

    /// A file is named only if no other is as likely.
    pub fn explain(&self, link: &'a BrokenLink) -> Explained<'a> {
        let file_part = link.target.split('#').next().unwrap_or_default();
        let written = FileName::of(file_part);

        let likely: Vec<&VaultPath> = match link.missing {
            Missing::File => {
                let alike = self.0.iter().filter(|(name, _)| written.is_typo_for(name));
                alike.map(|&(_, path)| path).collect()
            }
            _ => Vec::new(),
        };
        let near = match likely[..] {
            [only] => Some(only),
            _ => None,
        };
        Explained { link, near }
    }
}

/// The links in `folder` that reach no file, heading or block, in order of path and line.
pub fn broken_links(reader: &Reader<'_>, folder: &Folder) -> Result<Vec<BrokenLink>> {
    let snapshot = reader.snapshot();
    // Built before the threads start, so that none of them waits for it.
    snapshot.resolver();

    let pages = snapshot
        .par_files()
        .filter(|entry| entry.kind.is_page() && folder.holds(&entry.path));
    let suspects = pages.map(|page| {
        reader.budget().check()?;
        Ok(suspects_in(snapshot, page))
    });

    let mut drawings = BTreeMap::new();
    let mut broken = Vec::new();
    for suspect in suspects.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        match suspect {
            Suspect::Broken(link) => broken.push(link),
            Suspect::IntoDrawing(drawing, link) => {
                let (_, links) = drawings
                    .entry(&drawing.path)
                    .or_insert((drawing, Vec::new()));
                links.push(link);
            }
        }
    }

    let checked = drawings.par_iter().map(|(_, (drawing, links))| {
        reader.budget().check()?;
        Ok(missing_in_drawing(drawing, links))
    });
    broken.extend(checked.collect::<Result<Vec<_>>>()?.into_iter().flatten());

    broken.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Ok(broken)
}

/// A link that is broken as far as the index can tell.
enum Suspect<'a> {
    Broken(BrokenLink),
    /// It may name an element, which only the drawing's text shows.
    IntoDrawing(&'a Entry, SourcedLink<'a>),
}

fn suspects_in<'a>(snapshot: &'a Snapshot, page: &'a Entry) -> Vec<Suspect<'a>> {
    if page.kind == Kind::Canvas
        && let Some(problem) = &page.summary().problem
    {
        return vec![Suspect::Broken(BrokenLink::unparsed(&page.path, problem))];
    }

    let suspect = |found: SourcedLink<'a>| {
        let suspect = check_link(snapshot, found)?;
        (!is_templated(found.link.target())).then_some(suspect)
    };
    links_in(page).filter_map(suspect).collect()
}

fn check_link<'a>(snapshot: &'a Snapshot, found: SourcedLink<'a>) -> Option<Suspect<'a>> {
    let Some(target) = snapshot.target_of(found) else {
        return Some(Suspect::Broken(BrokenLink::new(found, Missing::File)));
    };
    let subpath = found.link.subpath()?;

    let is_readable_note =
        |entry: &&Arc<Entry>| entry.kind == Kind::Note && entry.summary().problem.is_none();
    let note = snapshot.get(target).filter(is_readable_note)?;

    let parts = &note.summary().parts;
    let missing = parts.missing(subpath)?;
    Some(if parts.is_drawing() {
        Suspect::IntoDrawing(note, found)
    } else {
        Suspect::Broken(BrokenLink::new(found, missing))
    })
}

/// Those of `links` that name a part which `drawing` lacks.
fn missing_in_drawing(drawing: &Entry, links: &[SourcedLink<'_>]) -> Vec<BrokenLink> {
    let Ok(text) = drawing.text() else {
        return Vec::new();
    };
    let note = Note::parse(&text);

    let check = |&found: &SourcedLink<'_>| {
        let missing = missing_part(&text, &note, found.link.subpath()?)?;
        Some(BrokenLink::new(found, missing))
    };
    links.iter().filter_map(check).collect()
}

impl BrokenLink {
    fn new(found: SourcedLink<'_>, missing: Missing) -> BrokenLink {
        BrokenLink {
            target: found.link.target().to_owned(),
            path: found.source.path.clone(),
            line: found.link.line,
            missing,
            problem: None,
        }
    }

    fn unparsed(canvas: &VaultPath, problem: &str) -> BrokenLink {
        BrokenLink {
            target: String::new(),
            path: canvas.clone(),
            line: 1,
            missing: Missing::Unknown,
            problem: Some(problem.to_owned()),
        }
    }
}

/// The files of one kind in `folder` that no other file links to.
pub fn unlinked<'a>(reader: &'a Reader<'_>, kind: Kind, folder: &Folder) -> Vec<&'a VaultPath> {
    let snapshot = reader.snapshot();
    let files = snapshot.files().iter();
    let files = files.filter(|entry| entry.kind == kind && folder.holds(&entry.path));
    let mut by_name: HashMap<u32, Vec<Candidate<'a>>> = HashMap::default();
    for file in files {
        let namesakes = by_name.entry(name_hash(&file.path)).or_default();
        namesakes.push(Candidate::new(&file.path));
    }

    // Built before the threads start, so that none of them waits for it.
    snapshot.resolver();
    let links =
        interleaved(snapshot.files()).flat_map_iter(|source| links_that_count(source, kind));
    links.for_each(|found| {
        if let Some(namesakes) = by_name.get(&found.link.name) {
            mark_target(snapshot, found, namesakes);
        }
    });

    let unlinked = by_name.values().flatten().filter(|it| !it.is_linked());
    let mut unlinked = Vec::from_iter(unlinked.map(|it| it.path));
    unlinked.sort_unstable();
    match kind {
        Kind::Attachment => without_those_in_code(reader, unlinked),
        _ => unlinked,
    }
}

/// `files` in several passes over the whole vault. Namesakes in different folders then each meet a
/// link early, after which links with their name need not be resolved.
fn interleaved(files: &[Arc<Entry>]) -> impl ParallelIterator<Item = &Entry> {
    const PASSES: usize = 16;

    let pass = |first: usize| files.iter().skip(first).step_by(PASSES).map(Arc::as_ref);
    (0..PASSES).into_par_iter().flat_map_iter(pass)
}

/// A file that counts as unlinked until a link to it is found.
struct Candidate<'a> {
    path: &'a VaultPath,
    is_linked: AtomicBool,
}

impl<'a> Candidate<'a> {
    fn new(path: &'a VaultPath) -> Candidate<'a> {
        Candidate {
            path,
            is_linked: AtomicBool::new(false),
        }
    }

    fn is_linked(&self) -> bool {
        self.is_linked.load(Relaxed)
    }
}

/// Marks the one of `namesakes` that the link reaches. It is not resolved if all are marked already.
fn mark_target(snapshot: &Snapshot, found: SourcedLink<'_>, namesakes: &[Candidate<'_>]) {
    let mut open = namesakes.iter().filter(|it| !it.is_linked()).peekable();
    if open.peek().is_some()
        && let Some(target) = snapshot.target_of(found)
        && target != found.source.path.as_str()
        && let Some(reached) = open.find(|it| it.path.as_str() == target)
    {
        reached.is_linked.store(true, Relaxed);
    }
}

/// Orphans are those of Obsidian's graph, but an attachment is in use wherever it is shown.
fn links_that_count(source: &Entry, kind: Kind) -> impl Iterator<Item = SourcedLink<'_>> {
    let shown = match kind {
        Kind::Attachment => &*source.summary().plugin_links,
        _ => &[],
    };
    links_in(source).chain(shown.iter().map(move |link| SourcedLink { source, link }))
}
