//! Text that matches only a whole word, name or value, with its accents.

use notes::fold::FOR_FILTERS;
use notes::links::Link;
use notes::text::cuts_word;
use notes::{path, tags};

use crate::options::Case;

/// What a text must match all of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    /// Words among others.
    Word,
    /// Names that follow one another in a path.
    Path,
    FileName,
    /// A tag, or one that it is nested in.
    Tag,
    /// A property's name.
    Key,
    /// A property's value, an item of its list, or the name in a link.
    Value,
}

pub(crate) struct Whole {
    unit: Unit,
    case: Case,
    /// In the form that [`comparable`] gives.
    wanted: String,
}

impl Whole {
    pub fn new(text: &str, unit: Unit, case: Case) -> Whole {
        let mut wanted = comparable(text, case);
        if unit == Unit::Path {
            wanted = wanted.replace('\\', "/");
        }

        Whole { unit, case, wanted }
    }

    pub fn is_in(&self, text: &str) -> bool {
        let text = comparable(text, self.case);
        let wanted = self.wanted.as_str();

        match self.unit {
            Unit::Word => has_words(&text, wanted),
            Unit::Path => has_names(&text, wanted),
            Unit::FileName => text == wanted || path::stem(&text) == wanted,
            Unit::Tag => tags::matches(&text, wanted.trim_end_matches('/')),
            Unit::Key => text == wanted,
            Unit::Value => text.trim() == wanted || self.is_name_in_link(&text),
        }
    }

    /// Whether `value` is a link to this name or path, which may itself be written as a link.
    fn is_name_in_link(&self, value: &str) -> bool {
        let Some(link) = Link::parse_whole(value) else {
            return false;
        };
        let wanted_link = Link::parse_whole(&self.wanted);
        let wanted = wanted_link.as_ref().map_or(&self.wanted, |link| &link.path);

        // A Markdown link's escapes have only now been decoded.
        let target = comparable(path::without_md(&link.path), self.case);
        !wanted.is_empty()
            && format!("/{target}").ends_with(&format!("/{}", path::without_md(wanted)))
    }

    /// Whether it spells `number`, as `5.50` does 5.5.
    pub fn is_number(&self, number: f64) -> bool {
        self.wanted.parse() == Ok(number)
    }

    /// Whether it is a path, and `name` is one of the names in it.
    pub fn has_name(&self, name: &str) -> bool {
        let name = comparable(name, Case::Folded);
        let wanted = comparable(&self.wanted, Case::Folded);

        self.unit == Unit::Path && wanted.split('/').any(|part| part == name)
    }
}

fn comparable(text: &str, case: Case) -> String {
    match case {
        Case::Folded => FOR_FILTERS.fold(text),
        Case::Exact => path::nfc(text),
    }
}

/// Only the scripts that put spaces between words can show where one ends.
fn has_words(text: &str, wanted: &str) -> bool {
    let is_accent_at = |at: usize| text[at..].starts_with(|c| matches!(c, '\u{300}'..='\u{36f}'));
    let Some(first) = wanted.chars().next() else {
        return false;
    };

    // Matches can overlap, as those of `a a` do in `aa a a`.
    let mut from = 0;
    while let Some(offset) = text[from..].find(wanted) {
        let start = from + offset;
        let end = start + wanted.len();
        if !cuts_word(text, &(start..end)) && !is_accent_at(start) && !is_accent_at(end) {
            return true;
        }
        from = start + first.len_utf8();
    }
    false
}

/// A slash at the start of `wanted` means the vault's root, and one at its end means a folder.
fn has_names(file: &str, wanted: &str) -> bool {
    let (wanted, is_from_root) = match wanted.strip_prefix('/').or(wanted.strip_prefix("./")) {
        Some(rest) => (rest, true),
        None => (wanted, false),
    };
    let holds = |path: &str| {
        let names = format!("/{}/", wanted.trim_end_matches('/'));
        let path = format!("/{path}/");
        if is_from_root {
            path.starts_with(&names)
        } else {
            path.contains(&names)
        }
    };

    if wanted.ends_with('/') {
        return holds(path::parent(file));
    }
    holds(file) || holds(path::without_md(file))
}
