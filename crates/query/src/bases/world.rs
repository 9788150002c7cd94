//! What a base needs from its caller.

use jiff::{Timestamp, ZonedDateTime};
use notes::summary::Summary;

use crate::Budget;
use crate::dates::Locale;

/// The vault as a base sees it.
pub trait World: Sync {
    /// The file at `path`, if there is one.
    fn file(&self, path: &str) -> Option<FileFacts<'_>>;
    /// The path of the file that `link` reaches from the file at `source`.
    fn resolve(&self, link: &str, source: &str) -> Option<String>;
    /// The paths of the files that link to `path`.
    fn backlinks(&self, path: &str) -> Vec<String>;
    /// The time of the query, in the zone in which dates are read.
    fn now(&self) -> &ZonedDateTime;
    /// The language in which dates are written.
    fn locale(&self) -> &Locale;
    /// What stops the work. It is checked before each row, and now and then within one.
    fn budget(&self) -> &Budget;
}

/// What is known of one file.
pub struct FileFacts<'a> {
    /// Its size in bytes.
    pub size: u64,
    /// When it was made.
    pub created: Timestamp,
    /// When it last changed.
    pub modified: Timestamp,
    /// Its links, tags and properties.
    pub summary: &'a Summary,
}
