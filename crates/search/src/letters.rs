//! A quick test that rules out most words before their edit distance is computed.

const MIN_CHARS_FOR_TWO_EDITS: usize = 8;

/// The most letters of a word that may be wrong, missing, added or swapped with the next.
#[derive(Clone, Copy)]
pub(crate) enum MaxEdits {
    One = 1,
    Two = 2,
}

impl MaxEdits {
    /// How many typos are corrected in a word of this length.
    pub fn for_word(typed: &str) -> MaxEdits {
        if typed.chars().count() >= MIN_CHARS_FOR_TWO_EDITS {
            MaxEdits::Two
        } else {
            MaxEdits::One
        }
    }
}

/// The set of a word's letters, hashed onto 32 bits.
#[derive(Clone, Copy)]
pub(crate) struct Letters(u32);

impl Letters {
    #[inline]
    pub fn of(word: &str) -> Letters {
        let bits = word.chars().map(|c| 1 << (c as u32 % u32::BITS));
        Letters(bits.fold(0, |all, bit| all | bit))
    }

    /// `false` if it takes more than `edits` to make one word of the other.
    #[inline]
    pub fn may_be_within(self, edits: MaxEdits, other: Letters) -> bool {
        self.has_all_but(edits, other) & other.has_all_but(edits, self)
    }

    /// Whether this set has the letters of `other`, but for one for each edit.
    #[inline]
    pub fn has_all_but(self, edits: MaxEdits, other: Letters) -> bool {
        let lacking = other.0 & !self.0;
        match edits {
            MaxEdits::One => without_one(lacking) == 0,
            MaxEdits::Two => without_one(without_one(lacking)) == 0,
        }
    }
}

/// Clears the lowest bit that is set. Not every processor can count bits as quickly.
#[inline]
fn without_one(bits: u32) -> u32 {
    bits & bits.wrapping_sub(1)
}
