//! How queries follow a renamed tag.

use notes::queries::Language;
use notes::tags;

use super::{Fate, Names, has_word};
use crate::dataview::{Mention, MentionKind};

pub(super) fn in_dataview(Names { from, to }: Names<'_>, mention: &Mention) -> Fate {
    let name = &mention.name;
    if !tags::matches(name, from) {
        return Fate::Stays;
    }

    let new_name = tags::renamed(name, from, to);
    match mention.kind {
        MentionKind::Tag => Fate::Becomes(new_name),
        MentionKind::Text if name.starts_with('#') => Fate::Becomes(format!("#{new_name}")),
        MentionKind::Text => Fate::InDoubt,
        _ => Fate::Stays,
    }
}

pub(super) fn may_be_in(tag: &str, language: Language, code: &str) -> bool {
    // In properties and in a filter of Tasks, a tag needs no `#`.
    let needs_no_mark = matches!(language, Language::UnreadProperties | Language::Tasks)
        && (has_word(code, "tags") || has_word(code, "tag"));

    has_word(code, &format!("#{tag}"))
        || has_word(code, &format!("tag:{tag}"))
        || (needs_no_mark && has_word(code, tag))
}
