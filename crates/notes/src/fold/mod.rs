//! Folds width and case, so that `ＰＤＦ`, `pdf`, `ﾃﾞ` and a decomposed `デ` match their plain forms.
//!
//! The result is NFKC in lower case. Whole vaults pass through here at start-up, so common
//! characters take a table look-up in place of the full algorithm. Line breaks are never touched.

mod accents;
mod unseen;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use memchr::{memchr_iter, memrchr};
use unicode_normalization::char::{compose, decompose_compatible, is_combining_mark};

/// For each character of a block: the single character that it folds to, or `NEEDS_CONTEXT`.
type Block = [char; BLOCK_CHARS];

const BLOCK_BITS: usize = 8;
const BLOCK_CHARS: usize = 1 << BLOCK_BITS;
const INDEX_MASK: usize = BLOCK_CHARS - 1;
const BLOCK_COUNT: usize = 256;
const NEEDS_CONTEXT: char = '\0';

/// How many bytes are tested for ASCII at once.
const CHUNK_BYTES: usize = 16;
/// How many characters are looked up one by one before whole chunks are tried again.
const RUN_CHARS: usize = 32;

/// The vowels and final consonants, which join the letter before them into a syllable.
const HANGUL_TAILS: RangeInclusive<char> = '\u{1160}'..='\u{11ff}';

/// For names, such as those of headings and properties: `résumé` is not `resume`.
pub static WITH_ACCENTS: Folding = Folding::new(Ignored::Nothing);
/// For picking notes to change: `año` is not `ano`, but a soft hyphen or a curled apostrophe does not count.
pub static FOR_FILTERS: Folding = Folding::new(Ignored::Typography);
/// For search: `creme` also finds `crème`.
pub static WITHOUT_ACCENTS: Folding = Folding::new(Ignored::TypographyAndAccents);

/// The form in which texts that differ only in width or case are equal.
pub fn fold(text: &str) -> String {
    WITH_ACCENTS.fold(text)
}

/// What does not count besides width and case.
#[derive(PartialEq)]
enum Ignored {
    Nothing,
    /// Invisible characters, radicals that stand for kanji, and the shape of an apostrophe.
    Typography,
    TypographyAndAccents,
}

/// One way to fold text.
pub struct Folding {
    ignored: Ignored,
    /// The table, which covers the Basic Multilingual Plane. A block is filled when first needed.
    blocks: [OnceLock<Block>; BLOCK_COUNT],
}

impl Folding {
    const fn new(ignored: Ignored) -> Folding {
        Folding {
            ignored,
            blocks: [const { OnceLock::new() }; BLOCK_COUNT],
        }
    }

    /// The folded form of `text`.
    pub fn fold(&self, text: &str) -> String {
        let mut folded = String::with_capacity(text.len());
        let mut rest = text;
        while let Some((at, changing)) = self.next_change(rest) {
            folded.push_str(&rest[..at]);
            self.push_folded(&mut folded, changing);
            rest = &rest[at + changing.len_utf8()..];
        }
        folded.push_str(rest);

        folded.make_ascii_lowercase();
        folded
    }

    /// Maps a byte offset in `folded` back to `text`, of which it is the fold.
    pub fn original_offset(&self, text: &str, folded: &str, offset: usize) -> usize {
        // Both have the same lines, so only one line has to be folded again.
        let before = &folded.as_bytes()[..offset.min(folded.len())];
        let lines_above = memchr_iter(b'\n', before).count();
        let column = before.len() - memrchr(b'\n', before).map_or(0, |end| end + 1);
        let start = start_below(text, lines_above);

        let mut prefix = String::new();
        for (at, c) in text[start..].char_indices() {
            self.push_folded(&mut prefix, c);
            if prefix.len() > column {
                return start + at;
            }
        }
        text.len()
    }

    /// The first character outside ASCII that folding may change.
    fn next_change(&self, text: &str) -> Option<(usize, char)> {
        let mut rest = text;
        loop {
            let chunks = rest.as_bytes().chunks_exact(CHUNK_BYTES);
            let ascii_chunks = chunks.take_while(|chunk| chunk.is_ascii()).count();

            let mut chars = rest[ascii_chunks * CHUNK_BYTES..].chars();
            for _ in 0..RUN_CHARS {
                let c = chars.next()?;
                if !c.is_ascii() && self.look_up(c) != c {
                    let end = text.len() - chars.as_str().len();
                    return Some((end - c.len_utf8(), c));
                }
            }
            rest = chars.as_str();
        }
    }

    #[inline]
    fn look_up(&self, c: char) -> char {
        let code = c as usize;
        let number = code >> BLOCK_BITS;
        match self.blocks.get(number) {
            Some(block) => block.get_or_init(|| self.fill_block(number))[code & INDEX_MASK],
            None => NEEDS_CONTEXT,
        }
    }

    fn fill_block(&self, number: usize) -> Block {
        std::array::from_fn(|index| {
            let code = number * BLOCK_CHARS + index;
            char::from_u32(code as u32).map_or(NEEDS_CONTEXT, |c| self.fold_alone(c))
        })
    }

    /// What `c` folds to, if that is one character which cannot join the one before it.
    fn fold_alone(&self, c: char) -> char {
        let mut folded = String::new();
        self.push_decomposed(&mut folded, c);

        match folded.parse() {
            Ok(only) if !is_combining_mark(only) && !HANGUL_TAILS.contains(&only) => only,
            _ => NEEDS_CONTEXT,
        }
    }

    fn push_folded(&self, folded: &mut String, c: char) {
        match self.look_up(c) {
            NEEDS_CONTEXT => self.push_decomposed(folded, c),
            single => folded.push(single),
        }
    }

    /// The full algorithm: takes `c` apart, and adds each part in lower case.
    fn push_decomposed(&self, folded: &mut String, c: char) {
        decompose_compatible(c, |part| {
            for lower in part.to_lowercase() {
                self.push_composed(folded, lower);
            }
        });
    }

    /// Adds `lower`, joined to the character before it where the two make one.
    fn push_composed(&self, folded: &mut String, lower: char) {
        let drops_accents = self.ignored == Ignored::TypographyAndAccents;
        let lower = match self.ignored {
            Ignored::Nothing => lower,
            _ if unseen::is_invisible(lower) => return,
            _ => unseen::as_typed(lower),
        };

        if let Some(last) = folded.chars().next_back() {
            if drops_accents && accents::is_optional(last, lower) {
                return;
            }
            if let Some(joined) = compose(last.to_ascii_lowercase(), lower) {
                folded.pop();
                folded.push(joined);
                return;
            }
        }

        match lower {
            'ς' => folded.push('σ'),
            'ß' => folded.push_str("ss"),
            'æ' if drops_accents => folded.push_str("ae"),
            'œ' if drops_accents => folded.push_str("oe"),
            other if drops_accents => folded.push(accents::plain_letter(other)),
            other => folded.push(other),
        }
    }
}

/// Where the text below the first `lines` lines starts.
fn start_below(text: &str, lines: usize) -> usize {
    if lines == 0 {
        return 0;
    }
    let last_break = memchr_iter(b'\n', text.as_bytes()).nth(lines - 1);
    last_break.map_or(0, |at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::{FOR_FILTERS, WITHOUT_ACCENTS, fold};

    #[test]
    fn search_drops_the_marks_that_people_leave_out() {
        for (written, typed) in [
            ("CRÈME Bru\u{302}le\u{301}e", "creme brulee"),
            ("Tiếng Việt đẹp", "tieng viet dep"),
            ("Łódź Søren İzmir ılık", "lodz soren izmir ilik"),
            ("Tōkyō", "tokyo"),
            ("Œuvre cœur Cæsar", "oeuvre coeur caesar"),
            ("Ἀθήνα", "αθηνα"),
            ("Ёлка за\u{301}мок", "елка замок"),
            ("שָׁלוֹם كَتَبَ", "שלום كتب"),
        ] {
            assert_eq!(WITHOUT_ACCENTS.fold(written), typed);
        }
    }

    #[test]
    fn search_keeps_the_marks_that_make_another_letter() {
        for kept in ["がぱヴ", "йїў", "น้ำ", "किताब", "≠", "한글"] {
            assert_eq!(WITHOUT_ACCENTS.fold(kept), fold(kept));
        }
        assert_eq!(WITHOUT_ACCENTS.fold("か\u{3099} ﾊﾟ и\u{306}"), "が パ й");
    }

    #[test]
    fn search_straightens_an_apostrophe_and_names_do_not() {
        assert_eq!(WITHOUT_ACCENTS.fold("Don’t"), "don't");
        assert_eq!(fold("Don’t"), "don’t");
    }

    #[test]
    fn search_passes_over_what_a_reader_cannot_see() {
        let written = "Kom\u{ad}post\u{200b}hau\u{2060}fen\u{200f} 葛\u{e0100}飾 \u{2ed4}\u{2ecb} o\u{fb03}ce";

        for folding in [&WITHOUT_ACCENTS, &FOR_FILTERS] {
            assert_eq!(folding.fold(written), "komposthaufen 葛飾 门车 office");
        }
        assert_eq!(
            WITHOUT_ACCENTS.fold("神\u{2f3e}"),
            WITHOUT_ACCENTS.fold("神戸")
        );
        assert_eq!(fold("a\u{ad}b"), "a\u{ad}b");
    }

    #[test]
    fn names_keep_their_accents() {
        assert_eq!(fold("Re\u{301}sumÉ"), "résumé");
    }

    #[test]
    fn an_offset_leads_back_past_dropped_accents() {
        let text = "é\nCre\u{300}me brûlée";
        let folded = WITHOUT_ACCENTS.fold(text);
        let offset = folded.find("lee").unwrap();

        let original = WITHOUT_ACCENTS.original_offset(text, &folded, offset);
        assert_eq!(&text[original..], "lée");
    }
}
