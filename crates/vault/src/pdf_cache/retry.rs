//! The back-off for a PDF that timed out on a busy machine. It is stored with the PDF's text, so all
//! servers share it and a restart does not reset it.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The pause after the first timeout, the second, and so on.
const PAUSES: [Duration; 4] = [
    Duration::from_secs(10),
    Duration::from_mins(1),
    Duration::from_mins(10),
    Duration::from_hours(1),
];
/// The pause after every later timeout.
const LONGEST_PAUSE: Duration = Duration::from_hours(24);

/// Whether a PDF is to be read again. The names are a stored format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Retry {
    /// The same bytes would give the same result.
    Never,
    Later {
        last_try: Timestamp,
        earlier_tries: usize,
    },
}

impl Retry {
    pub const AT_ONCE: Retry = Retry::Later {
        last_try: Timestamp::UNIX_EPOCH,
        earlier_tries: 0,
    };

    /// The back-off after a try that has just failed. `before` is the one that led to that try.
    pub fn following(before: Option<Retry>) -> Retry {
        let earlier_tries = match before {
            Some(Retry::Later { earlier_tries, .. }) => earlier_tries.saturating_add(1),
            Some(Retry::Never) | None => 0,
        };
        Retry::Later {
            last_try: Timestamp::now(),
            earlier_tries,
        }
    }

    /// How long until the next try, if there is to be one.
    pub fn wait(self) -> Option<Duration> {
        let Retry::Later {
            last_try,
            earlier_tries,
        } = self
        else {
            return None;
        };

        let pause = PAUSES.get(earlier_tries).unwrap_or(&LONGEST_PAUSE);
        // The absolute value keeps a clock that was set far back from putting the try off.
        let elapsed = Timestamp::now().duration_since(last_try).unsigned_abs();
        Some(pause.saturating_sub(elapsed))
    }

    pub fn is_due(self) -> bool {
        self.wait() == Some(Duration::ZERO)
    }
}
