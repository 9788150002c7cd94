//! How much of the history is kept.

use std::time::{Duration, SystemTime};

const DAY: Duration = Duration::from_secs(24 * 3600);
const MAX_AGE: Duration = DAY.saturating_mul(90);
/// A longer pause between two operations counts as this much. It looks just like a clock that has
/// jumped ahead, which must not age the whole history at once.
const MAX_PAUSE: Duration = DAY.saturating_mul(7);
const MAX_BYTES: u64 = 500 << 20;
pub(super) const MAX_OPERATIONS: usize = 10_000;

/// The file of one operation.
#[derive(Clone, Copy)]
pub(super) struct RecordFile {
    pub written: SystemTime,
    pub bytes: u64,
}

/// How many of `operations`, which are newest first, are kept. The newest always is.
pub(super) fn count_kept(operations: &[RecordFile]) -> usize {
    let Some(newest) = operations.first() else {
        return 0;
    };
    let between = |later: &RecordFile, earlier: &RecordFile| {
        later
            .written
            .duration_since(earlier.written)
            .unwrap_or_default()
    };

    let mut bytes = newest.bytes;
    let mut age = Duration::ZERO;
    let is_kept = |[later, own]: &&[RecordFile; 2]| {
        bytes += own.bytes;
        age += between(later, own).min(MAX_PAUSE);
        bytes <= MAX_BYTES && age.min(between(newest, own)) <= MAX_AGE
    };
    MAX_OPERATIONS.min(1 + operations.array_windows().take_while(is_kept).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept_of(days: impl IntoIterator<Item = u32>, bytes: u64) -> usize {
        let stored = |day| RecordFile {
            written: SystemTime::UNIX_EPOCH + DAY * day,
            bytes,
        };
        count_kept(&days.into_iter().map(stored).collect::<Vec<_>>())
    }

    #[test]
    fn ninety_days_of_use_are_kept_within_the_size() {
        assert_eq!(kept_of((0..200).rev(), 1), 91);
        assert_eq!(kept_of((0..200).rev(), 100 << 20), 5);
        assert_eq!(kept_of([1, 0], 600 << 20), 1);
    }

    #[test]
    fn a_clock_that_jumps_ages_the_history_by_a_week_at_most() {
        assert_eq!(kept_of([5000, 130, 30, 29, 28], 1), 5);
        // It is put right, and jumps again and again.
        assert_eq!(kept_of([10, 110].repeat(50), 1), 100);
    }
}
