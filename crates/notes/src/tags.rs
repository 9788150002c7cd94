//! What a tag is, and how tags are counted.

use std::collections::HashMap;

use crate::path;

const EMOJI_JOINER: char = '\u{200d}';

pub(crate) fn is_tag_char(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '/');
    }

    // General punctuation ends a tag, but the joiner inside an emoji does not.
    let is_punctuation = matches!(c, '\u{2000}'..='\u{206f}' | '\u{2e00}'..='\u{2e7f}');
    c == EMOJI_JOINER || !(is_punctuation || c.is_whitespace())
}

/// Whether `name`, without `#`, can be a tag.
pub fn is_valid(name: &str) -> bool {
    name.chars().all(is_tag_char) && name.chars().any(|c| !c.is_ascii_digit())
}

/// Whether `tag` is `wanted` or nested in it. Case and a leading `#` are ignored.
pub fn matches(tag: &str, wanted: &str) -> bool {
    path::is_within(&key(tag), &key(wanted))
}

/// What `tag` is called once `from`, which it [`matches`], is renamed `to`.
pub fn renamed(tag: &str, from: &str, to: &str) -> String {
    let depth = from.split('/').count();
    let nested = tag.split('/').skip(depth);

    let parts: Vec<&str> = [to].into_iter().chain(nested).collect();
    parts.join("/")
}

/// The form in which two spellings of one tag are equal.
pub(crate) fn key(tag: &str) -> String {
    path::key(tag.trim_start_matches('#'))
}

/// Counts uses as Obsidian does: `#a/b` also counts for `#a`, and the first spelling is shown.
#[derive(Default)]
pub struct Counter {
    /// The spelling and the count of each tag.
    by_key: HashMap<String, (String, usize)>,
}

impl Counter {
    /// Counts one use of `tag`, with or without `#`.
    pub fn add(&mut self, tag: &str) {
        let tag = tag.trim_start_matches('#').trim_end_matches('/');
        for name in path::ancestors(tag) {
            let entry = self.by_key.entry(path::key(name));
            let (_, count) = entry.or_insert_with(|| (format!("#{name}"), 0));
            *count += 1;
        }
    }

    /// Each tag with its count, most used first.
    pub fn finish(self) -> Vec<(String, usize)> {
        let mut counts: Vec<_> = self.by_key.into_values().collect();
        counts.sort_by(|(a, a_count), (b, b_count)| b_count.cmp(a_count).then_with(|| a.cmp(b)));
        counts
    }
}
