//! A vault in memory, for bases.

use jiff::ZonedDateTime;
use notes::links::Resolver;
use notes::summary::Summary;
use notes::{Properties, Result};
use query::Budget;
use query::bases::{FileFacts, Row, Run, View, World};
use query::dates::Locale;

pub struct Memory {
    files: Vec<File>,
    resolver: Resolver,
    budget: Budget,
    pub now: ZonedDateTime,
}

struct File {
    path: String,
    text: String,
    summary: Summary,
}

impl Memory {
    /// A vault of these paths and texts.
    pub fn new(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Memory {
        let files: Vec<File> = files
            .iter()
            .map(|(path, text)| File::new(path.as_ref(), text.as_ref()))
            .collect();

        Memory {
            resolver: Resolver::new(files.iter().map(|file| file.path.as_str().into())),
            files,
            budget: Budget::unlimited(),
            now: "2026-08-03T12:00[UTC]".parse().unwrap(),
        }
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

impl File {
    fn new(path: &str, text: &str) -> File {
        File {
            path: path.to_owned(),
            text: text.to_owned(),
            summary: Summary::new(path, text),
        }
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
