//! A vault in memory.

use std::sync::Arc;

use notes::Result;
use notes::summary::Summary;
use query::Budget;
use query::meter::Meter;
use search::{
    Description, Digest, FileId, Filter, Lexicon, Pattern, Search, ShardBuilder, Source, WordIndex,
    fold, index_words_near,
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
    words: Arc<WordIndex>,
    budget: Budget,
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
            words: Arc::new(index_of(indexed)),
            files,
            budget: Budget::unlimited(),
        }
    }

    /// Replaces its index by one with only the words near those of `query`.
    pub fn indexed_near(mut self, query: &str) -> Memory {
        self.words = Arc::new(index_words_near(query, &Vec::from_iter(&self.files)));
        self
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

    /// What `query` is corrected to, going by the files that do not lie in `Hidden/`.
    pub fn correct(&self, query: &str) -> Option<String> {
        let is_visible = |id: FileId| !self.files[id.0 as usize].path.starts_with("Hidden/");
        let corrections = |words| Lexicon::new(&[words], &is_visible).corrections(query);

        let by_whole_index = corrections(Arc::clone(&self.words));
        let near = index_words_near(query, &Vec::from_iter(&self.files));
        assert_eq!(corrections(Arc::new(near)), by_whole_index, "{query}");
        by_whole_index.into_iter().next()
    }

    /// How many lines of each file match, reading only the files for which nothing else can tell.
    pub fn line_counts(&self, pattern: &Pattern) -> Vec<usize> {
        let read = |file: &File| pattern.lines(&file.text, &Meter::default()).unwrap().len();
        let known = self.known_line_counts(pattern).into_iter().zip(&self.files);

        known
            .map(|(known, file)| known.unwrap_or_else(|| read(file)))
            .collect()
    }

    pub fn known_line_counts(&self, pattern: &Pattern) -> Vec<Option<usize>> {
        let sieve = pattern.sieve(Arc::clone(&self.words));
        let files = self.files.iter();
        files.map(|file| sieve.known_line_count(file)).collect()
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
