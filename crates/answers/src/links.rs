//! The links into a file or out of it, and those of its neighbours.

use std::collections::HashSet;

use notes::Result;
use notes::path::{Kind, VaultPath};
use notes::summary::{LinkSummary, Summary, name_hash};
use notes::text::{cr_as_lf, head, without_bom};
use rayon::prelude::*;
use serde::Serialize;
use vault::{Readable, Reader, Snapshot, SourcedLink, links_in};

const MAX_LINE_CHARS: usize = 400;

/// Which way links are followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// To the files that hold them.
    In,
    /// To the files that they reach.
    Out,
}

/// One link.
#[derive(Serialize)]
pub struct LinkItem {
    /// For an outgoing link, its target as it is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    /// The file at its farther end. An unresolved link has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    line: u32,
    /// Past the first step: the file at its nearer end.
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<usize>,
    /// The file that holds it.
    #[serde(skip)]
    source: String,
}

/// A link with the line that holds it.
#[derive(Serialize)]
pub struct InContext<'a> {
    #[serde(flatten)]
    link: &'a LinkItem,
    text: String,
}

impl LinkItem {
    pub(crate) fn mention(source: &VaultPath, line: usize) -> LinkItem {
        LinkItem {
            target: None,
            path: Some(source.to_string()),
            line: line as u32,
            via: None,
            depth: None,
            source: source.to_string(),
        }
    }

    /// Reads the file that holds the link.
    pub fn in_context(&self, reader: &Reader<'_>) -> InContext<'_> {
        let text = reader
            .snapshot()
            .get(&self.source)
            .and_then(|entry| entry.text().ok())
            .unwrap_or_default();
        let text = cr_as_lf(&text);
        let line = without_bom(&text)
            .lines()
            .nth((self.line as usize).saturating_sub(1))
            .unwrap_or_default();
        InContext {
            link: self,
            text: head(line.trim(), MAX_LINE_CHARS).to_owned(),
        }
    }
}

/// The unresolved links that would reach a file at `path`, which does not exist yet.
pub fn into_missing(reader: &Reader<'_>, path: &VaultPath) -> Vec<LinkItem> {
    let snapshot = reader.snapshot();
    let mut with_file = snapshot.resolver().clone();
    with_file.insert(path);

    let name = name_hash(path);
    let would_reach = |found: &SourcedLink<'_>| {
        found.link.name == name
            && snapshot.target_of(*found).is_none()
            && with_file
                .resolve(found.link.path(), &found.source.path)
                .is_some()
    };
    let pages = snapshot.par_files().filter(|entry| entry.kind.is_page());
    let links = pages.flat_map_iter(links_in).filter(would_reach);
    links
        .map(|found| LinkItem::mention(&found.source.path, found.link.line as usize))
        .collect()
}

/// A link, seen from the file where the walk started.
struct Edge<'a> {
    near: &'a str,
    link: &'a LinkSummary,
    far: Option<&'a str>,
}

/// The links of `start`, and those of its neighbours up to `depth` steps away.
pub fn around(
    reader: &Reader<'_>,
    start: &Readable,
    direction: Direction,
    depth: usize,
) -> Result<Vec<LinkItem>> {
    let snapshot = reader.snapshot();
    let own = match direction {
        Direction::In => Summary::default(),
        Direction::Out => fresh_summary(reader, start)?,
    };

    let start = start.path().as_str();
    let mut seen = HashSet::from([start]);
    let mut frontier = vec![start];
    let mut items = Vec::new();
    for step in 1..=depth {
        reader.budget().check()?;
        let edges = match direction {
            Direction::In => edges_into(snapshot, &frontier),
            Direction::Out if step == 1 => edges_of(snapshot, start, &own),
            Direction::Out => edges_out_of(snapshot, &frontier),
        };

        items.extend(edges.iter().map(|edge| edge.describe(direction, step)));
        if step < depth {
            let reached = edges.iter().filter_map(|edge| edge.far);
            frontier = reached.filter(|far| seen.insert(far)).collect();
        }
    }
    Ok(items)
}

/// A question about one note looks at the file itself, and not at the index.
fn fresh_summary(reader: &Reader<'_>, file: &Readable) -> Result<Summary> {
    if file.kind() == Kind::Attachment {
        return Ok(Summary::default());
    }
    Ok(Summary::new(file.path(), &reader.read(file)?.content))
}

fn edges_into<'a>(snapshot: &'a Snapshot, targets: &[&str]) -> Vec<Edge<'a>> {
    let edges = snapshot.backlinks(targets).into_iter().map(|found| Edge {
        near: found.target,
        link: found.link,
        far: Some(&found.source.path),
    });
    edges.collect()
}

fn edges_out_of<'a>(snapshot: &'a Snapshot, sources: &[&str]) -> Vec<Edge<'a>> {
    let entries = sources.iter().filter_map(|source| snapshot.get(source));
    entries
        .flat_map(|entry| edges_of(snapshot, &entry.path, entry.summary()))
        .collect()
}

fn edges_of<'a>(snapshot: &'a Snapshot, source: &'a str, summary: &'a Summary) -> Vec<Edge<'a>> {
    let resolver = snapshot.resolver();
    let edge = |link: &'a LinkSummary| Edge {
        near: source,
        link,
        far: resolver.resolve(link.path(), source),
    };
    summary.links.iter().map(edge).collect()
}

impl Edge<'_> {
    fn describe(&self, direction: Direction, step: usize) -> LinkItem {
        let is_indirect = step > 1;
        LinkItem {
            target: (direction == Direction::Out).then(|| self.link.target().to_owned()),
            path: self.far.map(str::to_owned),
            line: self.link.line,
            via: is_indirect.then(|| self.near.to_owned()),
            depth: is_indirect.then_some(step),
            source: match direction {
                Direction::In => self.far.unwrap_or_default().to_owned(),
                Direction::Out => self.near.to_owned(),
            },
        }
    }
}
