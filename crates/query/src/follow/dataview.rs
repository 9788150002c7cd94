//! Putting new names into a Dataview query, with every other byte kept.

use notes::queries::Language;
use notes::text::splice;

use crate::bases::Followed;
use crate::dataview::{InlineQuery, Mention, Query};

/// What becomes of one name in a query.
pub(super) enum Fate {
    Stays,
    Becomes(String),
    /// It stays, though it may mean what was renamed.
    InDoubt,
}

/// `None` if the query does not parse, before or after.
pub(super) fn rewrite(
    language: Language,
    source: &str,
    fate_of: impl Fn(&Mention) -> Fate,
) -> Option<Followed> {
    let mut edits = Vec::new();
    let mut may_name_old = false;

    for mention in mentions(language, source)? {
        match fate_of(&mention) {
            Fate::Stays => {}
            Fate::InDoubt => may_name_old = true,
            Fate::Becomes(new) => match mention.spell(&new) {
                Some(spelling) => edits.push((mention.span, spelling)),
                None => may_name_old = true,
            },
        }
    }

    let text = splice(source, edits);
    mentions(language, &text)?;
    Some(Followed { text, may_name_old })
}

fn mentions(language: Language, source: &str) -> Option<Vec<Mention>> {
    Some(match language {
        Language::InlineDataview => InlineQuery::parse(source).ok()?.mentions().to_vec(),
        _ => Query::parse(source).ok()?.mentions().to_vec(),
    })
}
