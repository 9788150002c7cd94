//! Cutting a very long note into pieces that each parse as they do in the whole.
//!
//! Parsing takes up to 30 times a text's size in memory. The index needs only one piece at a time,
//! and an append only the last.

use super::frontmatter::Frontmatter;
use super::note::Note;
use super::plugin_data::Owner;
use crate::Span;
use crate::spans::{Spans, filled_lines};
use crate::text::next_line;

/// About how long a piece is. Only a note of over twice this is cut.
const PIECE_BYTES: usize = 512 << 10;
/// What can open a block that runs past blank lines.
const BLOCK_MARKS: [&str; 5] = ["```", "~~~", "%%", "$$", "<"];

/// `text` in pieces, in order. Only the first can have properties. Lines end in LF or CRLF.
pub fn pieces(text: &str) -> Vec<&str> {
    pieces_of_about(text, PIECE_BYTES)
}

/// `text` without its last piece, and that piece.
pub fn split_last_piece(text: &str) -> (&str, &str) {
    let last = pieces(text).pop().unwrap_or_default();
    text.split_at(text.len() - last.len())
}

fn pieces_of_about(text: &str, bytes: usize) -> Vec<&str> {
    if text.len() <= 2 * bytes || !can_be_cut(text) {
        return vec![text];
    }

    let mut pieces = Vec::new();
    let mut rest = text;
    let mut reach = bytes + Frontmatter::locate(text).body_start;
    while rest.len() > reach + bytes {
        let window = &rest[..next_line(rest, rest.floor_char_boundary(reach))];
        match last_fresh_line(window) {
            Some(cut) => {
                pieces.push(&rest[..cut]);
                (rest, reach) = (&rest[cut..], bytes);
            }
            None => reach *= 2,
        }
    }
    pieces.push(rest);
    pieces
}

/// A plugin's data, and a definition such as `[id]: Plan.md`, bear on the whole note.
fn can_be_cut(text: &str) -> bool {
    let is_definition = |line: &str| {
        let line = line.trim_start_matches([' ', '\t', '>', '-', '*', '+']);
        let label = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        label.is_some_and(|(id, rest)| !id.starts_with('^') && rest.starts_with(':'))
    };

    Owner::of(text, &Frontmatter::locate(text)).is_none() && !text.lines().any(is_definition)
}

/// The start of the last line in `window` that no block above it extends into.
fn last_fresh_line(window: &str) -> Option<usize> {
    let body_start = Frontmatter::locate(window).body_start;
    let literal = literal_spans(window);
    let is_plain = !window.contains(['[', '`', '$', '<', '|', '>']);

    let is_fresh = |&start: &usize| {
        let line = &window[start..];
        let above = window[..start - 1].rsplit('\n').next().unwrap_or_default();
        let is_word = |line: &str| line.starts_with(char::is_alphanumeric);
        let starts_block = ["- ", "* ", "# ", "## ", "### "]
            .iter()
            .any(|mark| line.starts_with(mark));

        (starts_block
            || (is_word(line) && (above.trim().is_empty() || (is_plain && is_word(above)))))
            && !literal.contains(start)
    };
    let starts = memchr::memrchr_iter(b'\n', window.as_bytes()).map(|at| at + 1);
    starts
        .take_while(|&start| start > body_start)
        .find(is_fresh)
}

/// The code, maths, HTML and comments, with all that follows one that may not be over yet.
fn literal_spans(window: &str) -> Spans {
    let has_marks = |text: &str| BLOCK_MARKS.iter().any(|mark| text.contains(mark));
    if !has_marks(window) {
        return Spans::from_iter([]);
    }

    let markup = Note::parse(window).markup;
    let code = markup.code.into_iter().map(|code| code.span);
    let literal: Spans = code.chain(markup.maths).chain(markup.html).collect();
    let comments: Spans = markup.block_comments.iter().cloned().collect();

    let is_open = |line: &Span| {
        let text = &window[line.clone()];
        let opens_comment = text.starts_with("%%") && text.matches("%%").count() % 2 == 1;
        !literal.contains(line.start)
            && (text.starts_with("$$") || (opens_comment && !comments.contains(line.start)))
    };
    // The parser reads what follows a comment twice, with and without the marks in it.
    let hides_marks =
        |comment: &&Span| has_marks(window[comment.start..comment.end].trim_matches('%'));
    let open = filled_lines(window, 0..window.len()).find(is_open);
    let doubtful = open
        .into_iter()
        .chain(comments.iter().find(hides_marks).cloned());

    let known = literal.iter().chain(comments.iter()).cloned();
    known
        .chain(doubtful.map(|span| span.start..window.len()))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// What the index and the check of a plan take from a text.
    fn facts(text: &str) -> [Vec<String>; 4] {
        let note = Note::parse(text);
        let written = |span: &Span| text[span.clone()].to_owned();
        let tasks = note.items.iter().filter_map(|item| item.status.as_ref());
        [
            note.links.iter().map(|link| link.target()).collect(),
            note.tags.iter().map(written).collect(),
            note.headings
                .iter()
                .map(|heading| heading.level.to_string())
                .collect(),
            tasks.map(written).collect(),
        ]
    }

    #[test]
    fn a_long_list_or_log_is_cut() {
        for line in [
            "- [ ] call [[Ann]]\n",
            "plain words\n",
            "One [[A]].\n\n```\n- a\n```\n\n",
        ] {
            assert!(pieces_of_about(&line.repeat(100), 100).len() > 5, "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn the_pieces_say_what_the_whole_does(lines in prop::collection::vec(prop::sample::select(vec![
            "", "", "word [[A]] #a", "word", "- [ ] [[B]]", "    - [x] #b", "    [[C]]", "# H", "---", "```", "~~~", "%%",
            "$$", "<!--", "-->", "> [[D]]", "`open", "[label][id]", "k: v", "語\r",
        ]), 0..40)) {
            let text = lines.join("\n");
            let pieces = pieces_of_about(&text, 24);

            let mut joined: [Vec<String>; 4] = Default::default();
            for piece in &pieces {
                joined.iter_mut().zip(facts(piece)).for_each(|(all, own)| all.extend(own));
            }
            prop_assert_eq!(pieces.concat(), text.as_str());
            prop_assert_eq!(joined, facts(&text), "{:?}", pieces);
        }
    }
}
