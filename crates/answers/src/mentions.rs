//! Places that name a note without linking to it.

use notes::fold::fold;
use notes::parse::Note;
use notes::path::{self, Kind, VaultPath};
use notes::regions::{Region, Regions};
use notes::summary::Summary;
use notes::text::{Lines, splice};
use notes::{Result, Span};
use rayon::prelude::*;
use search::{Case, Pattern, Sieve, Syntax};
use vault::{Entry, Folder, Reader};

use crate::included::included;
use crate::links::LinkItem;

/// A name in one of these is no mention.
const NOT_PROSE: [Region; 10] = [
    Region::Properties,
    Region::Code,
    Region::Maths,
    Region::Html,
    Region::Template,
    Region::LinkTarget,
    Region::LinkLabel,
    Region::Address,
    Region::Tag,
    Region::FieldKey,
];

/// The lines of other notes that have the name or an alias of `target` outside links and code.
pub fn unlinked(reader: &Reader<'_>, target: &VaultPath) -> Result<Vec<LinkItem>> {
    let names = names_of(
        target,
        reader.snapshot().get(target).map(|entry| entry.summary()),
    );
    let sieves: Vec<Sieve> = names
        .iter()
        .filter_map(|name| Pattern::new(name, Syntax::Text, Case::Folded).ok())
        .map(|name| name.sieve(reader.snapshot().words()))
        .collect();
    let may_mention = |entry: &&Entry| {
        entry.kind == Kind::Note
            && entry.path != *target
            && sieves.iter().any(|name| name.passes(*entry))
    };

    let whole_vault = Folder::default();
    let by_note = included(reader, &whole_vault)?
        .filter(may_mention)
        .map(|entry| {
            reader.budget().check()?;
            let lines = mentioning_lines(&entry.text().unwrap_or_default(), &names);
            Ok(lines
                .into_iter()
                .map(|line| LinkItem::mention(&entry.path, line))
                .collect::<Vec<_>>())
        });
    Ok(by_note
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// Folded. They keep their accents, as a link to the note would.
fn names_of(target: &VaultPath, summary: Option<&Summary>) -> Vec<String> {
    let aliases = summary
        .into_iter()
        .flat_map(|summary| &summary.aliases)
        .map(|alias| &**alias);
    let names = std::iter::once(path::without_md(target.name())).chain(aliases);
    names
        .map(|name| fold(name.trim()))
        .filter(|name| !name.is_empty())
        .collect()
}

fn mentioning_lines(text: &str, names: &[String]) -> Vec<usize> {
    // Folding keeps line breaks, so lines count the same in both texts.
    let prose = fold(&without_links_and_code(text));
    let lines = Lines::new(&prose);

    let mut found = Vec::new();
    for name in names {
        let whole_words = prose
            .match_indices(name)
            .filter(|(at, _)| is_whole_word(&prose, *at..at + name.len()));
        found.extend(whole_words.map(|(at, _)| lines.number(at)));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Each span that is removed leaves a placeholder and its line breaks.
fn without_links_and_code(text: &str) -> String {
    let spans = Regions::of(text, &Note::parse(text)).select(&NOT_PROSE);

    let blank = |span: Span| {
        (
            span.clone(),
            format!("\0{}", "\n".repeat(text[span].matches('\n').count())),
        )
    };
    splice(text, spans.iter().cloned().map(blank))
}

/// `tea` is not mentioned in `steam`. Japanese has no spaces, so there any match counts.
fn is_whole_word(text: &str, span: Span) -> bool {
    let is_spaced_letter =
        |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() && c < '\u{2e80}');
    let (before, word, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);

    let runs_on_from_left =
        is_spaced_letter(before.chars().next_back()) && is_spaced_letter(word.chars().next());
    let runs_on_to_right =
        is_spaced_letter(word.chars().next_back()) && is_spaced_letter(after.chars().next());
    !runs_on_from_left && !runs_on_to_right
}

#[cfg(test)]
mod tests {
    use super::mentioning_lines;

    #[test]
    fn only_whole_words_in_prose_are_mentions() {
        let text = "---\ntitle: tea\n---\nＴＥＡ time\nsteam\n[[Tea]] `tea` #tea [tea](https://x.example)\n\
                    https://x.example/tea\n```\ntea\n```\n緑茶を飲む\r\nお tea、\n";
        assert_eq!(
            mentioning_lines(text, &["tea".to_owned(), "緑茶".to_owned()]),
            [4, 11, 12]
        );
    }
}
