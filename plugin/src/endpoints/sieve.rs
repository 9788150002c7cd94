//! Rules out most notes of a search while their text is still in JavaScript. Copying a note into
//! the wasm and folding it there takes three times as long.

use js_sys::{JsString, RegExp};
use wasm_bindgen::prelude::*;

/// More of the query would rule out no more notes.
const CHARS_USED: usize = 32;

#[wasm_bindgen]
extern "C" {
    /// The `test` of `js_sys` would copy the text.
    type Matcher;
    #[wasm_bindgen(method)]
    fn test(this: &Matcher, text: &JsString) -> bool;
}

/// A prefilter: a regular expression that matches every text that the folded query does, and a few
/// more.
pub struct Sieve(Matcher);

impl Sieve {
    pub fn new(folded_query: &str) -> Sieve {
        let mut chars: Vec<char> = folded_query.chars().take(CHARS_USED).collect();
        // `ß` folds to `ss`, so one pattern stands for a whole run of `s`.
        chars.dedup_by(|a, b| *a == 's' && *b == 's');

        let pattern: String = chars.into_iter().map(pattern_for).collect();
        Sieve(RegExp::new(&pattern, "iu").unchecked_into())
    }

    /// `false` if the fold of `text` does not hold the query.
    pub fn passes(&self, text: &JsValue) -> bool {
        let Some(text) = text.dyn_ref::<JsString>() else {
            return false;
        };
        self.0.test(&text.normalize("NFKC"))
    }
}

/// All but the last arm allow for the ways in which folding differs from the flag `i`.
fn pattern_for(folded: char) -> String {
    match folded {
        's' => format!("[sß]{{1,{CHARS_USED}}}"),
        // `İ` folds to `i` and a combining dot.
        'i' => "[iİ]".to_owned(),
        '\u{307}' => r"\u{307}?".to_owned(),
        // Its capital is written as a letter and marks.
        _ if folded.to_uppercase().len() > 1 => r"\p{L}\p{M}{0,2}".to_owned(),
        _ => format!(r"\u{{{:x}}}", u32::from(folded)),
    }
}
