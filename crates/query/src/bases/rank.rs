//! Where a value stands in a sort. It is worked out once, and not for each comparison.

use std::cmp::Ordering;

use super::value::Value;
use crate::js::collation::NaturalKey;

/// A total order: numbers and dates by size, then all else by its text, with `2` before `10`.
pub(super) enum Rank {
    Size(f64),
    Text(NaturalKey),
}

impl Rank {
    pub fn of(value: &Value) -> Rank {
        if !matches!(value, Value::Text(_))
            && let Some(size) = value.as_number()
        {
            // Adding zero turns -0 into 0.
            return Rank::Size(size + 0.0);
        }
        Rank::Text(NaturalKey::of(&value.to_string()))
    }

    /// The bytes that it holds on the heap.
    pub fn weight(&self) -> usize {
        match self {
            Rank::Size(_) => 0,
            Rank::Text(key) => key.bytes(),
        }
    }
}

impl Ord for Rank {
    fn cmp(&self, other: &Rank) -> Ordering {
        match (self, other) {
            (Rank::Size(own), Rank::Size(other)) => own.total_cmp(other),
            (Rank::Size(_), Rank::Text(_)) => Ordering::Less,
            (Rank::Text(_), Rank::Size(_)) => Ordering::Greater,
            (Rank::Text(own), Rank::Text(other)) => own.cmp(other),
        }
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Rank) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Rank {
    fn eq(&self, other: &Rank) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Rank {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_text_sort_by_size() {
        let sorted = ["a", "a-", "a0", "A2", "a2b", "a09", "a10", "ab"];

        assert!(sorted.is_sorted_by_key(|text| Rank::of(&Value::from(*text))));
    }
}
