//! The fields for a grant's own limits, which the consent page and the owner's page share.

use maud::{Markup, html};

use super::language::Language;
use crate::oauth::GrantLimits;

/// What the page calls each of [`GrantLimits::lists`].
pub fn labels(language: Language) -> [&'static str; 4] {
    language.pick(
        ["Stay within", "Hide", "Protect", "Review"],
        ["この範囲だけ", "非表示", "保護", "承認制"],
    )
}

pub fn fields(language: Language, limits: &GrantLimits) -> Markup {
    let meanings = language.pick(
        [
            "All else is hidden. Blank is the whole vault.",
            "The client cannot see these.",
            "It can read these, and never change them.",
            "Its changes to these wait for you.",
        ],
        [
            "ほかはすべて非表示になります。空欄なら保管庫全体です。",
            "クライアントからは見えません。",
            "読めますが、変更できません。",
            "変更は、承認されるまで適用されません。",
        ],
    );
    let words = labels(language).into_iter().zip(meanings);

    html! {
        small {
            (language.pick(
                "One folder, note or glob on each line. These add to the server's limits.",
                "フォルダ・ノート・グロブを1行に1つずつ書きます。サーバーの制限に追加されます。",
            ))
        }
        @for ((name, entries), (label, meaning)) in limits.lists().into_iter().zip(words) {
            label.lines {
                (label) small { (meaning) }
                textarea name=(name) rows=(entries.len().clamp(1, 8) + 1) autocapitalize="off"
                    spellcheck="false" { (entries.join("\n")) }
            }
        }
    }
}

/// What is wrong with `limits`, if an entry cannot be meant.
pub fn problem(language: Language, limits: &GrantLimits) -> Option<String> {
    let is_unusable = |name: &str, entry: &str| {
        let alone = GrantLimits::from_form(|field| (field == name).then_some(entry));
        alone.for_vault().check().is_err()
    };
    let mut lists = limits.lists().into_iter();
    let entry =
        lists.find_map(|(name, entries)| entries.iter().find(|it| is_unusable(name, it)))?;

    Some(language.pick(
        format!("“{entry}” is neither a path inside the vault nor a glob. Correct it below."),
        format!("「{entry}」は、保管庫の中のパスとしてもグロブとしても読めません。下の欄で直してください。"),
    ))
}
