//! What all the rows of one query share: the vault, `this`, and what has been worked out so far.

use std::sync::OnceLock;

use jiff::tz::TimeZone;
use notes::Result;

use super::link::{Link, Origin, Parts};
use super::note::{ListItem, list_items};
use super::patterns::Patterns;
use super::value::ItemId;
use super::world::World;
use crate::Budget;
use crate::meter::Meter;

/// In the nanoseconds of a [`Meter`].
const WORK_PER_SORTED_ROW: usize = 20_000;

pub struct Environment<'w> {
    pub world: &'w dyn World,
    pub budget: Budget,
    /// The path of the query's note; empty if there is none.
    pub this_path: String,
    pub this: Option<usize>,
    pub patterns: Patterns,
    /// One for each note.
    kept: Vec<Kept>,
}

#[derive(Default)]
struct Kept {
    lists: OnceLock<Result<Box<[ListItem]>>>,
    inlinks: OnceLock<Box<[usize]>>,
}

/// The environment, with a meter for one row, sort or reply.
pub struct Context<'a> {
    pub env: &'a Environment<'a>,
    pub meter: Meter<'a>,
}

impl<'w> Environment<'w> {
    pub fn new(world: &'w dyn World, this: Option<&str>, budget: &Budget) -> Environment<'w> {
        let mut env = Environment {
            world,
            budget: budget.clone(),
            this_path: this.unwrap_or_default().to_owned(),
            this: None,
            patterns: Patterns::default(),
            kept: (0..world.note_count()).map(|_| Kept::default()).collect(),
        };
        env.this = env.find(&env.this_path);
        env
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            env: self,
            meter: Meter::new(&self.budget),
        }
    }

    /// A context that has the steps to sort this many rows.
    pub fn sorting_context(&self, rows: usize) -> Context<'_> {
        Context {
            env: self,
            meter: Meter::new(&self.budget).with_extra(rows * WORK_PER_SORTED_ROW),
        }
    }

    pub fn zone(&self) -> &TimeZone {
        self.world.now().time_zone()
    }

    pub fn path(&self, note: usize) -> &'w str {
        self.world.note(note).path
    }

    /// The index of the first note whose path is not before `path`.
    pub fn first_from(&self, path: &str) -> usize {
        let mut range = 0..self.kept.len();

        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            if self.path(middle) < path {
                range.start = middle + 1;
            } else {
                range.end = middle;
            }
        }
        range.start
    }

    pub fn find(&self, path: &str) -> Option<usize> {
        Some(self.first_from(path)).filter(|&at| at < self.kept.len() && self.path(at) == path)
    }

    /// The file that `path` reaches from the query's note.
    pub fn resolve(&self, path: &str) -> Option<&str> {
        self.world.resolve(path, &self.this_path)
    }

    pub fn link_to(&self, note: usize) -> Link {
        Link::new(Parts::file(self.path(note)), Origin::Resolved)
    }

    /// The link with the full path of its target, or as typed if there is no such file.
    pub fn resolved<'a>(&'a self, link: &'a Link) -> Parts<'a> {
        let parts = link.target.parts();
        let found = match link.origin {
            Origin::Query => self.resolve(parts.path),
            Origin::Note(note) => self.world.resolve(parts.path, self.path(note)),
            Origin::Resolved => None,
        };

        Parts {
            path: found.unwrap_or(parts.path),
            ..parts
        }
    }

    /// The link as Dataview stores it: resolved if it is a page's, and as typed otherwise.
    pub fn stored<'a>(&'a self, link: &'a Link) -> Parts<'a> {
        match link.origin {
            Origin::Query => link.target.parts(),
            _ => self.resolved(link),
        }
    }

    /// The note that `link` reaches.
    pub fn follow(&self, link: &Link) -> Option<usize> {
        self.find(self.resolved(link).path)
    }

    /// The notes that link to the file at `path`, in order.
    pub fn linking_to(&self, path: &str) -> Vec<usize> {
        let sources = self.world.backlinks(path).into_iter();
        let mut notes: Vec<_> = sources.filter_map(|source| self.find(source)).collect();

        notes.sort_unstable();
        notes.dedup();
        notes
    }

    pub fn inlinks(&self, note: usize) -> &[usize] {
        let find = || self.linking_to(self.path(note)).into();

        self.kept[note].inlinks.get_or_init(find)
    }

    pub fn lists(&self, note: usize) -> Result<&[ListItem]> {
        if !self.world.facts(note).has_lists {
            return Ok(&[]);
        }
        let read = || {
            self.budget.check()?;
            Ok(list_items(&self.world.text(note)?).into())
        };

        self.kept[note]
            .lists
            .get_or_init(read)
            .as_deref()
            .map_err(Clone::clone)
    }

    pub fn tasks(&self, note: usize) -> Result<Vec<ItemId>> {
        let mut tasks = Vec::new();
        if !self.world.facts(note).has_tasks {
            return Ok(tasks);
        }

        for (index, item) in self.lists(note)?.iter().enumerate() {
            if item.status.is_some() {
                tasks.push(ItemId { note, index });
            }
        }
        Ok(tasks)
    }

    pub fn item(&self, id: ItemId) -> Result<&ListItem> {
        Ok(&self.lists(id.note)?[id.index])
    }
}
