//! The check of the owner's secret, with a rate limit on guesses. All callers share the limit,
//! since behind a proxy they share an address.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::now::Now;
use crate::secret;

const MAX_WRONG_GUESSES: usize = 5;
const GUESS_WINDOW: Duration = Duration::from_secs(300);

/// Tells the owner from everyone else.
pub struct SecretCheck {
    secret: String,
    /// The time of each wrong guess, by its hash. A repeated guess, as when a browser reloads the
    /// page, reveals nothing and is not counted.
    wrong_guesses: Mutex<HashMap<String, Instant>>,
}

/// Why an answer was not taken as the owner's. They may be asked again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotOwner {
    WrongSecret,
    TooManyGuesses,
}

impl SecretCheck {
    pub fn new(secret: String) -> SecretCheck {
        SecretCheck {
            secret,
            wrong_guesses: Mutex::default(),
        }
    }

    /// Once the guesses are spent even the right secret is refused, or guessing could go on.
    pub fn check(&self, given: &str, now: Now) -> Result<(), NotOwner> {
        let mut wrong_guesses = self.wrong_guesses.lock();
        wrong_guesses.retain(|_, made| now.steady < *made + GUESS_WINDOW);
        if wrong_guesses.len() >= MAX_WRONG_GUESSES {
            return Err(NotOwner::TooManyGuesses);
        }

        let given = given.trim();
        if !protocol::is_secret(given, &self.secret) {
            wrong_guesses
                .entry(secret::hash(given))
                .or_insert(now.steady);
            return Err(NotOwner::WrongSecret);
        }
        Ok(())
    }
}
