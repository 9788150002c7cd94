//! Working out an earlier text of a file, as the base of a merge.

use protocol::Version;

use super::texts::TextCache;
use crate::plan::{PastTexts, Step};

/// Some steps in the order they happened, with the texts that the last of them left.
pub(crate) struct TextHistory<'a> {
    pub texts: &'a TextCache,
    pub steps: Vec<&'a Step>,
}

impl PastTexts for TextHistory<'_> {
    /// Follows the edits forward from `version` to a text that is at hand, and then takes them back.
    fn text_at(&self, version: &Version, current: &str) -> Option<String> {
        let current_version = Version::of(current);
        let at_hand = |version: &Version| {
            if *version == current_version {
                Some(current.to_owned())
            } else {
                self.texts.get(version)
            }
        };

        let mut reached = version;
        let mut text = at_hand(reached);
        let mut way_back = Vec::new();
        for step in &self.steps {
            match step {
                _ if text.is_some() => break,
                Step::Edit { edit, .. } if edit.before == *reached => {
                    way_back.push(edit);
                    reached = &edit.after;
                    text = at_hand(reached);
                }
                Step::Trash { content, .. } if content.version() == *reached => {
                    text = content.text().map(str::to_owned)
                }
                _ => {}
            }
        }

        let mut text = text?;
        for edit in way_back.into_iter().rev() {
            text = edit.inverse().apply(Some(text.as_bytes())).ok()?;
        }
        Some(text)
    }
}
