//! A vault in memory, for searches and bases.

use std::sync::Arc;

use jiff::ZonedDateTime;
use notes::links::Resolver;
use notes::summary::Summary;
use notes::{Properties, Result};
use query::Budget;
use query::bases::{FileFacts, Row, Run, View, World};
use query::dates::Locale;
use query::search::{
    Description, Digest, FileId, Filter, Lexicon, Search, ShardBuilder, Source, WordIndex, fold,
};

/// Where a search finds the text of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Text {
    Cached,
    ReadAgain,
    /// As `ReadAgain`, and its words are in an index.
    Indexed,
}

pub const EVERY_WAY: [Text; 3] = [Text::Cached, Text::ReadAgain, Text::Indexed];

pub struct Memory {
    files: Vec<File>,
    resolver: Resolver,
    words: Arc<WordIndex>,
    budget: Budget,
    pub now: ZonedDateTime,
}

struct File {
    id: FileId,
    path: String,
    text: String,
    digest: Digest,
    summary: Summary,
}

/// A file that a search found.
pub struct Hit<'a> {
    pub path: &'a str,
    pub score: f32,
    pub description: Description,
}

impl Memory {
    /// A vault of these paths and texts.
    pub fn new(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Memory {
        Memory::with(Text::Indexed, files)
    }

    pub fn with(caching: Text, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Memory {
        let files: Vec<File> = (0..)
            .zip(files)
            .map(|(id, (path, text))| File::new(FileId(id), path.as_ref(), text.as_ref(), caching))
            .collect();
        let indexed = if caching == Text::Indexed {
            &files[..]
        } else {
            &[]
        };

        Memory {
            resolver: Resolver::new(files.iter().map(|file| file.path.as_str().into())),
            words: Arc::new(index_of(indexed)),
            files,
            budget: Budget::unlimited(),
            now: "2026-08-03T12:00[UTC]".parse().unwrap(),
        }
    }

    /// The files that match, best first.
    pub fn search(&self, search: Search) -> Vec<Hit<'_>> {
        self.try_search(search).unwrap()
    }

    pub fn try_search(&self, mut search: Search) -> Result<Vec<Hit<'_>>> {
        search.consult(Arc::clone(&self.words));
        let mut tally = search.tally();
        for (id, file) in self.files.iter().enumerate() {
            if !search.pass_over(&mut tally, file.id) {
                search.try_visit(&mut tally, id, file, &self.budget)?;
            }
        }

        let mut hits = Vec::new();
        for (id, score) in search.rank(&tally, |id| &self.files[id]) {
            let file = &self.files[id];
            hits.push(Hit {
                path: &file.path,
                score,
                description: search.describe(file),
            });
        }
        Ok(hits)
    }

    /// The paths of the files that `query` picks for a change.
    pub fn picked(&self, query: &str) -> Result<Vec<&str>> {
        let mut filter = Filter::parse(query)?;
        filter.consult(Arc::clone(&self.words));

        let mut paths = Vec::new();
        for file in &self.files {
            if filter.picks(file, &self.budget)? {
                paths.push(file.path.as_str());
            }
        }
        Ok(paths)
    }

    /// What `query` is mended to, going by the files that do not lie in `Hidden/`.
    pub fn mend(&self, query: &str) -> Option<String> {
        let is_visible = |id: FileId| !self.files[id.0 as usize].path.starts_with("Hidden/");
        Lexicon::new(&[Arc::clone(&self.words)], &is_visible)
            .mend(query)
            .into_iter()
            .next()
    }

    /// The rows of the first view of a base.
    pub fn query(&self, yaml: &str, this: &str) -> Result<Vec<Properties>> {
        let view = View::parse(yaml, None)?;
        let run = Run::new(&view, self, Some(this));

        self.rows(&run)?.iter().map(|row| run.cells(row)).collect()
    }

    /// The rows of a view, in order.
    pub fn rows(&self, run: &Run<'_>) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for file in &self.files {
            rows.extend(run.row(&file.path)?);
        }

        run.arrange(&mut rows);
        Ok(rows)
    }

    fn links_to(&self, file: &File, target: &str) -> bool {
        let mut links = file.summary.links.iter();
        links.any(|link| self.resolver.resolve(link.path(), &file.path) == Some(target))
    }
}

/// It has several shards, as in a large vault.
fn index_of(files: &[File]) -> WordIndex {
    let shards = files.chunks(3).map(|files| {
        let mut shard = ShardBuilder::default();
        for file in files {
            shard.add(file.id, &file.path, &fold(&file.text));
        }
        Arc::new(shard.finish())
    });
    WordIndex::new(shards.collect())
}

impl File {
    fn new(id: FileId, path: &str, text: &str, caching: Text) -> File {
        File {
            id,
            path: path.to_owned(),
            text: text.to_owned(),
            digest: Digest::new(path, &fold(text), |_| caching == Text::Cached),
            summary: Summary::new(path, text),
        }
    }
}

impl Source for File {
    fn path(&self) -> &str {
        &self.path
    }

    fn id(&self) -> Option<FileId> {
        Some(self.id)
    }

    fn digest(&self) -> Option<&Digest> {
        Some(&self.digest)
    }

    fn keep_digest(&self, _: &str) -> &Digest {
        &self.digest
    }

    fn summary(&self) -> &Summary {
        &self.summary
    }

    fn prose(&self) -> Option<String> {
        Some(self.text.clone())
    }
}

impl World for Memory {
    fn file(&self, path: &str) -> Option<FileFacts<'_>> {
        let file = self.files.iter().find(|file| file.path == path)?;

        Some(FileFacts {
            size: file.text.len() as u64,
            created: self.now.timestamp(),
            modified: self.now.timestamp(),
            summary: &file.summary,
        })
    }

    fn resolve(&self, link: &str, source: &str) -> Option<String> {
        self.resolver.resolve(link, source).map(str::to_owned)
    }

    fn backlinks(&self, path: &str) -> Vec<String> {
        let sources = self.files.iter().filter(|file| self.links_to(file, path));
        sources.map(|file| file.path.clone()).collect()
    }

    fn now(&self) -> &ZonedDateTime {
        &self.now
    }

    fn locale(&self) -> &Locale {
        &Locale::ENGLISH
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }
}
