//! How a Dataview query follows a renamed property.

use notes::fields::canonical;
use notes::queries::Language;

use super::dataview::{self, Fate};
use super::{Names, has_word};
use crate::bases::Followed;
use crate::dataview::{Mention, MentionKind};

/// `None` if any mention is in doubt, since a query with both names would mix two properties.
pub(super) fn in_dataview(names: Names<'_>, language: Language, query: &str) -> Option<Followed> {
    let Names { from, to } = names;
    let short_name = canonical(from);
    if may_mean_another(query, from) || may_mean_another(query, &short_name) {
        return None;
    }

    let fate_of = |mention: &Mention| {
        let is_old = mention.name == from || mention.name == short_name;
        match mention.kind {
            MentionKind::Field if is_old && mention.spell(to).is_none() => {
                Fate::Becomes(canonical(to))
            }
            MentionKind::Field | MentionKind::QuotedField if is_old => Fate::Becomes(to.to_owned()),
            MentionKind::Member if is_old => Fate::InDoubt,
            _ => Fate::Stays,
        }
    };

    dataview::rewrite(language, query, fate_of).filter(|followed| !followed.may_name_old)
}

/// A task has fields of its own, and a query can give a name to a value or to a parameter.
fn may_mean_another(query: &str, name: &str) -> bool {
    let words: Vec<&str> = query.split_whitespace().collect();
    let is_for_tasks = words
        .first()
        .is_some_and(|word| word.eq_ignore_ascii_case("task"));
    let is_flattened = has_word(query, "flatten") || has_word(query, "group");
    let is_given = is_flattened && has_word(&words.join(" "), &format!("as {name}"));

    let mut before_arrows = query.rsplit("=>").skip(1);
    let is_parameter =
        before_arrows.any(|text| has_word(text.rsplit('(').next().unwrap_or(text), name));

    is_for_tasks || is_given || is_parameter
}
