//! Cuts a note into passages that a model takes in whole, each under its title and heading.
//!
//! A passage's key is a hash of its text, so any change here makes users embed their vaults again.

use notes::links::Link;
use notes::parse::{Heading, Note, without_fenced_code};
use notes::text::{head, splice};
use notes::{Span, path};
use protocol::Version;

/// The index of the first passage that comes from a note's body. See [`split`].
pub const FIRST_OF_BODY: usize = 1;

/// In estimated tokens. With its title and heading, a passage stays under the 128 that some models
/// read. Longer ones found no more with a model that reads 512.
const PASSAGE_TOKENS: f32 = 90.0;
/// A passage may end once it reaches this fraction of its target size, which is an even share of
/// its section.
const FULL_ENOUGH: f32 = 0.8;
/// About 150 KB of English. Keyword search still covers the rest of such a note.
const MAX_PASSAGES: usize = 400;
const MAX_DESCRIPTION_CHARS: usize = 1000;
const MAX_HEADING_CHARS: usize = 100;

/// What a passage's vector is cached under.
pub type Key = u64;

/// A piece of a note, as plain words.
pub struct Passage {
    /// The title and heading.
    context: String,
    pub body: String,
    /// The section of the note's text that it is from.
    pub section: Span,
}

impl Passage {
    /// What the model reads.
    pub fn text(&self) -> String {
        if self.body.is_empty() {
            self.context.clone()
        } else {
            format!("{}: {}", self.context, self.body)
        }
    }

    pub fn key(&self) -> Key {
        let hex = Version::of(self.text()).to_string();
        Key::from_str_radix(&hex, 16).unwrap_or_default()
    }
}

/// Splits a note into passages. The first has the note's names and description.
pub fn split(file: &str, text: &str) -> Vec<Passage> {
    let page = Page {
        title: path::stem(file),
        text,
        note: Note::parse(text),
    };
    let mut passages = vec![page.self_description()];

    let mut context = page.title.to_owned();
    let mut start = page.note.frontmatter.body_start;
    for heading in &page.note.headings {
        let section = start..heading.span.start.max(start);
        add_passages(
            &mut passages,
            &context,
            &page.plain(section.clone()),
            &section,
        );
        context = page.context_under(heading);
        start = heading.span.end;
    }
    let last_section = start..text.len();
    add_passages(
        &mut passages,
        &context,
        &page.plain(last_section.clone()),
        &last_section,
    );

    // An outline has nothing under its headings.
    if passages.len() == FIRST_OF_BODY {
        add_passages(&mut passages, page.title, &page.outline(), &(0..text.len()));
    }
    passages
}

fn add_passages(passages: &mut Vec<Passage>, context: &str, words: &str, section: &Span) {
    let room = MAX_PASSAGES - passages.len();
    for body in pack(words).into_iter().take(room) {
        passages.push(Passage {
            context: context.to_owned(),
            body,
            section: section.clone(),
        });
    }
}

/// A note that is being cut.
struct Page<'a> {
    title: &'a str,
    text: &'a str,
    note: Note,
}

impl Page<'_> {
    fn self_description(&self) -> Passage {
        let properties = self.note.frontmatter.properties();
        let aliases = self.note.frontmatter.aliases();

        let mut parts = Vec::new();
        for key in ["description", "summary"] {
            if let Some(text) = properties.get(key).and_then(|value| value.as_str()) {
                parts.push(text);
            }
        }
        for alias in &aliases {
            parts.push(path::name(alias));
        }

        Passage {
            context: self.title.to_owned(),
            body: head(&parts.join(", "), MAX_DESCRIPTION_CHARS).to_owned(),
            section: 0..self.note.frontmatter.body_start,
        }
    }

    fn context_under(&self, heading: &Heading) -> String {
        match self.words_of(heading) {
            Some(words) => format!("{} > {}", self.title, head(&words, MAX_HEADING_CHARS)),
            None => self.title.to_owned(),
        }
    }

    /// The headings, one to a line.
    fn outline(&self) -> String {
        let headings = self.note.headings.iter();
        let lines: Vec<String> = headings.filter_map(|each| self.words_of(each)).collect();
        lines.join("\n")
    }

    /// `None` for a heading that only repeats the title.
    fn words_of(&self, heading: &Heading) -> Option<String> {
        let words = self.plain(heading.text.clone());
        if words == self.title {
            None
        } else {
            Some(words)
        }
    }

    /// The words of `span` as a reader sees them, without embeds, addresses, code blocks and most
    /// markup.
    fn plain(&self, span: Span) -> String {
        let unlinked = self.with_links_as_shown(span);

        let mut lines = Vec::new();
        for line in without_fenced_code(&unlinked).lines() {
            let line = line.trim_start_matches([' ', '\t', '>', '-']);
            if line.contains(char::is_alphanumeric) {
                lines.push(without_markup(line));
            }
        }
        lines.join("\n")
    }

    fn with_links_as_shown(&self, span: Span) -> String {
        let links = &self.note.links;
        let first = links.partition_point(|link| link.span.start < span.start);

        let mut edits = Vec::new();
        for link in &links[first..] {
            if link.span.end > span.end {
                break;
            }
            let within_span = link.span.start - span.start..link.span.end - span.start;
            edits.push((within_span, as_shown(link)));
        }
        splice(&self.text[span], edits)
    }
}

fn as_shown(link: &Link) -> String {
    if link.embed {
        return String::new();
    }
    match &link.label {
        Some(label) => label.clone(),
        None => path::name(&link.target()).replace('#', " "),
    }
}

fn without_markup(line: &str) -> String {
    let bare = without_addresses(line)
        .replace(['*', '`', '[', ']'], "")
        .replace('|', " ");
    let words: Vec<&str> = bare.split_whitespace().collect();
    words.join(" ")
}

/// Drops the `](address)` of each link to the web.
fn without_addresses(line: &str) -> String {
    let mut parts = line.split("](");
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        kept += part.split_once(')').map_or(part, |(_address, rest)| rest);
    }
    kept
}

/// Multilingual tokenizers make about one token of four Latin letters, and two of three CJK
/// characters.
fn estimated_tokens(c: char) -> f32 {
    const FIRST_CJK: char = '\u{2e80}';
    if c < FIRST_CJK { 0.27 } else { 0.65 }
}

/// A place at which the passage that is being filled could end.
#[derive(Clone, Copy)]
struct Cut {
    offset: usize,
    /// How many tokens the passage would have.
    tokens: f32,
}

/// Fills passages of about equal size with whole sentences, and cuts only a sentence that is too
/// long by itself.
fn pack(text: &str) -> Vec<String> {
    let total: f32 = text.chars().map(estimated_tokens).sum();
    let even_share = total / (total / PASSAGE_TOKENS).ceil();

    let mut pieces = Vec::new();
    let mut start = 0;
    let mut tokens = 0.0;
    let mut sentence_end = None;
    for (at, c) in text.char_indices() {
        tokens += estimated_tokens(c);
        let here = Cut {
            offset: at + c.len_utf8(),
            tokens,
        };
        if ends_sentence(c, &text[here.offset..]) {
            sentence_end = Some(here);
        }

        let is_full_enough = sentence_end.is_some_and(|end| end.tokens >= even_share * FULL_ENOUGH);
        if is_full_enough || tokens > PASSAGE_TOKENS {
            let cut = sentence_end.take().unwrap_or(here);
            pieces.push(&text[start..cut.offset]);
            start = cut.offset;
            tokens -= cut.tokens;
        }
    }
    pieces.push(&text[start..]);

    let bodies = pieces.iter().map(|piece| piece.trim().replace('\n', " "));
    bodies.filter(|body| !body.is_empty()).collect()
}

fn ends_sentence(c: char, rest: &str) -> bool {
    match c {
        '\n' | '。' | '！' | '？' => true,
        '.' | '!' | '?' => rest.starts_with(' '),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(file: &str, text: &str) -> Vec<String> {
        split(file, text).iter().map(Passage::text).collect()
    }

    #[test]
    fn passages_carry_their_heading_and_lose_their_markup() {
        let text = "---\naliases: [Cha]\n---\n\
                    # Tea\nSee [[Pots|a pot]] and [shops](https://x.example). ![[a.png]]\n\
                    ## **Water**\n```\ncode\n```\n- Boil *it*.\n";
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let expected = [
            "Tea: Cha",
            "Tea: See a pot and shops.",
            "Tea > Water: Boil it.",
        ];

        assert_eq!(texts("Drinks/Tea.md", text), expected);
        assert_eq!(texts("Drinks/Tea.md", &from_windows), expected);
    }

    #[test]
    fn prose_around_odd_fences_is_kept() {
        let text = "```js``` is code.\n\n````\n```\ninner\n````\nAfter.";
        assert_eq!(texts("N.md", text), ["N", "N: js is code. After."]);
    }

    #[test]
    fn a_bare_outline_is_kept() {
        let text = "# N\n## Soil\n## Water\n";
        assert_eq!(texts("N.md", text), ["N", "N: Soil Water"]);
    }

    #[test]
    fn a_key_is_the_start_of_the_sha256_of_the_text() {
        assert_eq!(split("abc.md", "")[0].key(), 0xba78_16bf_8f01_cfea);
    }

    #[test]
    fn long_text_is_cut_at_sentences_and_none_is_lost() {
        for text in [
            "お湯を沸かしてから茶葉を入れます。".repeat(50),
            "あ".repeat(1000),
        ] {
            let bodies = pack(&text);
            assert_eq!(bodies.concat(), text);
            assert!(bodies.iter().all(|body| body.chars().count() <= 140));
            assert!(bodies.iter().all(|body| body.ends_with(['。', 'あ'])));
        }
    }
}
