//! Waiting for a file that another program may be in the middle of saving.
//!
//! Editors, Obsidian among them, save by emptying a file and then writing it. An edit of what is
//! there in between would replace the whole note with next to nothing.

use std::collections::HashMap;
use std::fs::Metadata;
use std::time::{Duration, SystemTime};

use notes::path::VaultPath;
use parking_lot::Mutex;

/// How long after its last change a file counts as saved.
const SAVING_TIME: Duration = Duration::from_millis(100);
/// A file in the middle of a save is empty, so an empty file gets a longer wait.
const SAVING_TIME_IF_EMPTY: Duration = Duration::from_millis(300);

/// The size of a file and the time of its last change.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LastChange {
    pub size: u64,
    pub time: Option<SystemTime>,
}

impl LastChange {
    pub fn of(metadata: &Metadata) -> LastChange {
        LastChange {
            size: metadata.len(),
            time: metadata.modified().ok(),
        }
    }

    /// How long it is until this change is old enough. A share's clock can be a little ahead.
    fn time_to_settle(&self, now: SystemTime) -> Option<Duration> {
        let needed = if self.size == 0 {
            SAVING_TIME_IF_EMPTY
        } else {
            SAVING_TIME
        };
        match now.duration_since(self.time?) {
            Ok(age) => needed.checked_sub(age),
            Err(ahead) => Some(needed).filter(|_| ahead.duration() < needed),
        }
    }
}

/// Remembers this server's own writes, which are complete and need no wait.
#[derive(Default)]
pub(crate) struct Stillness {
    own: Mutex<HashMap<VaultPath, LastChange>>,
}

impl Stillness {
    /// How long to wait until the file counts as fully saved.
    pub fn time_to_wait(
        &self,
        path: &VaultPath,
        change: LastChange,
        now: SystemTime,
    ) -> Option<Duration> {
        let wait = change.time_to_settle(now)?;
        let is_own = self.own.lock().get(path) == Some(&change);
        (!is_own).then_some(wait)
    }

    pub fn note_own_writes(&self, written: Vec<(VaultPath, LastChange)>) {
        let now = SystemTime::now();
        let mut own = self.own.lock();
        own.retain(|_, change| change.time_to_settle(now).is_some());

        // An editor may have emptied the file just after our write.
        own.extend(written.into_iter().filter(|(_, change)| change.size > 0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::path;

    #[test]
    fn only_a_fresh_change_by_another_program_is_waited_for() {
        let now = SystemTime::now();
        let ms = Duration::from_millis;
        let change = |size, time| LastChange {
            size,
            time: Some(time),
        };

        let stillness = Stillness::default();
        stillness.note_own_writes(vec![(path("N.md"), change(7, now))]);
        let wait = |change| stillness.time_to_wait(&path("N.md"), change, now);

        assert_eq!(wait(change(7, now)), None);
        assert_eq!(wait(change(5, now - ms(40))), Some(ms(60)));
        assert_eq!(wait(change(5, now - ms(140))), None);
        assert_eq!(wait(change(0, now - ms(140))), Some(ms(160)));
        assert_eq!(wait(change(5, now + ms(40))), Some(ms(100)));
        assert_eq!(wait(change(5, now + ms(60_000))), None);
    }
}
