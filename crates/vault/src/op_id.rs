//! The names of operations.

use std::path::Path;
use std::{fmt, fs};

use serde::{Deserialize, Serialize};

/// The id of an operation: the millisecond when it began, in hexadecimal.
///
/// A counter would show by its gaps that hidden notes were changed. An id is also a file's name,
/// so one that a caller gave is only ever made of hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct OpId(String);

/// Text that cannot be an id. A caller is told that there is no such operation.
#[derive(Debug)]
pub struct InvalidOpId(pub(crate) String);

impl OpId {
    /// Reads an id that a caller gave. Other text names no operation.
    pub fn parse(text: &str) -> Result<OpId, InvalidOpId> {
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(InvalidOpId(text.to_owned()));
        }
        Ok(OpId(text.to_owned()))
    }

    /// An id that sorts after `last`, even if the clock has gone back.
    pub(crate) fn after(last: Option<&OpId>) -> OpId {
        let last = last.and_then(|last| i64::from_str_radix(&last.0, 16).ok());
        let earliest = last.map_or(0, |last| last.saturating_add(1));
        let now = jiff::Timestamp::now().as_millisecond();

        OpId(format!("{:011x}", now.max(earliest)))
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The operations that have a file in `folder`, newest first.
pub(crate) fn ids_in(folder: &Path) -> Vec<OpId> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut ids: Vec<OpId> = entries
        .filter_map(|entry| OpId::parse(entry.file_name().to_str()?).ok())
        .collect();

    ids.sort_unstable_by(|a, b| b.cmp(a));
    ids
}

impl TryFrom<String> for OpId {
    type Error = InvalidOpId;

    fn try_from(text: String) -> Result<OpId, InvalidOpId> {
        OpId::parse(&text)
    }
}

impl fmt::Display for OpId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for InvalidOpId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not the id of an operation", self.0)
    }
}

impl std::error::Error for InvalidOpId {}
