//! The order of strings: close to ICU's root collation, without its tables.
//!
//! Punctuation comes before symbols, digits and letters. Accents break ties, then case and kana.

use std::cmp::Ordering;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// In order. Symbols that are not listed, such as emoji, come next.
const PUNCTUATION: &str = "\t\n\u{b}\u{c}\r _-‐–—・,、;:!¡?¿.。·'‘’\"“”«»()[]{}「」『』【】§¶@*/\\&#%†•\
                           `^°©®←→↑↓+±÷×<=>|~";
/// In order, right before the digits.
const LAST_SYMBOLS: &str = "々ゝー¢$£¥€";

const SMALL_KANA: &str = "ぁぃぅぇぉっゃゅょゎ";
const KATAKANA_OFFSET: u32 = 'ア' as u32 - 'あ' as u32;

/// What a character counts as before accents and case do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Weight(u32);

/// The kinds of character, in order.
#[derive(Clone, Copy)]
enum Kind {
    Punctuation,
    Symbol,
    LastSymbol,
    Alphanumeric,
}

impl Kind {
    /// The weight of a character with this place among its kind. No code point has over 21 bits.
    fn at(self, place: u32) -> Weight {
        Weight(((self as u32) << 24) | place)
    }
}

static ASCII_WEIGHTS: LazyLock<[Weight; 128]> =
    LazyLock::new(|| std::array::from_fn(|code| look_up(char::from(code as u8))));

/// A string's place in Obsidian's sorts, where `2` comes before `10`, and case and accents do not count.
///
/// It is worked out once, and not for each comparison.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct NaturalKey(Vec<Weight>);

impl NaturalKey {
    /// The key of `text`.
    pub fn of(text: &str) -> NaturalKey {
        let all: Vec<Weight> = if text.is_ascii() {
            text.chars().map(weight).collect()
        } else {
            weights(text).collect()
        };
        let zero = weight('0');
        let is_digit = |of: &Weight| (zero..=weight('9')).contains(of);

        // A number becomes a zero, its count of digits, and those digits.
        let mut key = Vec::with_capacity(all.len());
        for mut run in all.chunk_by(|a, b| is_digit(a) == is_digit(b)) {
            if is_digit(&run[0]) {
                run = &run[run.iter().take_while(|&&digit| digit == zero).count()..];
                key.extend([zero, Weight(run.len() as u32)]);
            }
            key.extend_from_slice(run);
        }
        NaturalKey(key)
    }

    /// The bytes that it holds on the heap.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// As `localeCompare`.
pub fn compare(left: &str, right: &str) -> Ordering {
    if left == right {
        return Ordering::Equal;
    }

    let pairs = left.bytes().zip(right.bytes());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let shared = left.floor_char_boundary(shared);
    let left = &left[shared..];
    let right = &right[shared..];

    if left.is_ascii() && right.is_ascii() {
        let by_weight = left.chars().map(weight).cmp(right.chars().map(weight));
        // Lower case comes first, but has the higher codes.
        return by_weight.then_with(|| right.cmp(left));
    }

    weights(left)
        .cmp(weights(right))
        .then_with(|| accents(left).cmp(accents(right)))
        .then_with(|| variants(left).cmp(variants(right)))
}

fn weights(text: &str) -> impl Iterator<Item = Weight> {
    text.nfkd()
        .filter(|&c| !is_combining_mark(c))
        .flat_map(char::to_lowercase)
        .flat_map(base_letters)
        .map(weight)
}

/// The letters that Unicode does not take apart, but that sort as others do.
fn base_letters(c: char) -> impl Iterator<Item = char> {
    let (first, second) = match c {
        'ß' => ('s', Some('s')),
        'æ' => ('a', Some('e')),
        'œ' => ('o', Some('e')),
        'ø' => ('o', None),
        'đ' => ('d', None),
        'ł' => ('l', None),
        _ => (c, None),
    };
    std::iter::once(first).chain(second)
}

fn weight(c: char) -> Weight {
    match ASCII_WEIGHTS.get(c as usize) {
        Some(&weight) => weight,
        None => look_up(c),
    }
}

fn look_up(c: char) -> Weight {
    if let Some(at) = LAST_SYMBOLS.find(c) {
        return Kind::LastSymbol.at(at as u32);
    }
    if c.is_alphanumeric() {
        let letter = hiragana(c.to_ascii_lowercase());
        // Each small kana is encoded right before its full size.
        return Kind::Alphanumeric.at(letter as u32 + u32::from(SMALL_KANA.contains(letter)));
    }

    match PUNCTUATION.find(c) {
        Some(at) => Kind::Punctuation.at(at as u32),
        None => Kind::Symbol.at(c as u32),
    }
}

fn hiragana(c: char) -> char {
    match c {
        'ァ'..='ヶ' => char::from_u32(c as u32 - KATAKANA_OFFSET).unwrap_or(c),
        _ => c,
    }
}

/// The marks, with a `None` for each character that they stand on.
fn accents(text: &str) -> impl Iterator<Item = Option<char>> {
    let chars = text.nfkd().filter(is_visible);

    chars.map(|c| Some(c).filter(|&c| is_combining_mark(c)))
}

fn variants(text: &str) -> impl Iterator<Item = (bool, char)> {
    text.nfd().filter(is_visible).map(|c| (c.is_uppercase(), c))
}

/// An emoji is the same with and without its variation selector.
fn is_visible(c: &char) -> bool {
    !matches!(c, '\u{fe00}'..='\u{fe0f}')
}
