//! A rate limit. All callers share it, since behind a proxy they share an address.

use std::time::{Duration, Instant};

use super::now::Now;

/// Allows `most` events in any `window` of time.
pub struct Throttle {
    most: usize,
    window: Duration,
    recent: Vec<Instant>,
}

impl Throttle {
    pub fn new(most: usize, window: Duration) -> Throttle {
        Throttle {
            most,
            window,
            recent: Vec::new(),
        }
    }

    pub fn is_spent(&mut self, now: Now) -> bool {
        self.recent.retain(|&time| now.steady < time + self.window);
        self.recent.len() >= self.most
    }

    pub fn count(&mut self, now: Now) {
        self.recent.push(now.steady);
    }
}
