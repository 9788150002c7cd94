//! Whether the name in a broken link is a typo for the name of a file.

use notes::fold::fold;
use notes::path;

use crate::letters::{Letters, MaxEdits};

const CHARS_PER_EDIT: usize = 5;
const MAX_EDITS: MaxEdits = MaxEdits::Two;

/// A file's name, prepared for many comparisons.
pub struct FileName {
    folded: String,
    chars: usize,
    letters: Letters,
}

impl FileName {
    /// The name at the end of `path`, without `.md`.
    pub fn of(path: &str) -> FileName {
        let folded = fold(path::without_md(path::name(path)));
        FileName {
            chars: folded.chars().count(),
            letters: Letters::of(&folded),
            folded,
        }
    }

    /// Whether someone who wrote this name probably meant `other`.
    #[inline]
    pub fn is_typo_for(&self, other: &FileName) -> bool {
        let allowed = (self.chars / CHARS_PER_EDIT).min(MAX_EDITS as usize);

        self.chars.abs_diff(other.chars) <= allowed
            && self.letters.may_be_within(MAX_EDITS, other.letters)
            // Another number is another day or another chapter.
            && self.digits().eq(other.digits())
            && strsim::osa_distance(&self.folded, &other.folded) <= allowed
    }

    fn digits(&self) -> impl Iterator<Item = char> {
        self.folded.chars().filter(|c| c.is_numeric())
    }
}
