//! The browsers that have been let in. They are kept in memory, so a restart signs all of them out.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use super::notice::Notice;
use crate::secret;

pub const LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);
/// The same form again within this time is the second half of a double click.
const REPEAT_TIME: Duration = Duration::from_millis(1500);
const MAX_SESSIONS: usize = 32;

/// One browser.
pub struct Session {
    /// What its cookie holds.
    pub id: String,
    /// The CSRF token in each of its forms.
    pub form_token: String,
    began: Timestamp,
    is_ended: AtomicBool,
    notices: Mutex<Vec<Notice>>,
    last_action: Mutex<Option<Action>>,
}

struct Action {
    form: Vec<u8>,
    ended: Instant,
    /// Where it led.
    address: String,
}

/// Newest first.
#[derive(Default)]
pub struct Sessions(Mutex<VecDeque<Arc<Session>>>);

impl Sessions {
    pub fn begin(&self, now: Timestamp) -> Arc<Session> {
        let session = Arc::new(Session {
            id: secret::random(),
            form_token: secret::random(),
            began: now,
            is_ended: AtomicBool::new(false),
            notices: Mutex::default(),
            last_action: Mutex::default(),
        });

        let mut all = self.0.lock();
        all.push_front(Arc::clone(&session));
        all.truncate(MAX_SESSIONS);
        session
    }

    pub fn find(&self, id: &str, now: Timestamp) -> Option<Arc<Session>> {
        let mut all = self.0.lock();
        all.retain(|session| session.is_live(now));

        let found = all
            .iter()
            .find(|session| protocol::is_secret(id, &session.id));
        found.cloned()
    }
}

impl Session {
    fn is_live(&self, now: Timestamp) -> bool {
        now.duration_since(self.began) < LIFE && !self.is_ended.load(Ordering::Relaxed)
    }

    pub fn end(&self) {
        self.is_ended.store(true, Ordering::Relaxed);
    }

    pub fn has_issued(&self, form_token: Option<&str>) -> bool {
        form_token.is_some_and(|given| protocol::is_secret(given, &self.form_token))
    }

    /// Runs `act` and gives its address, unless `form` has only just been acted on.
    pub fn once(&self, form: &[u8], act: impl FnOnce() -> String) -> String {
        let mut last = self.last_action.lock();
        let is_repeat = |last: &&Action| last.form == form && last.ended.elapsed() < REPEAT_TIME;
        if let Some(last) = last.as_ref().filter(is_repeat) {
            return last.address.clone();
        }

        let address = act();
        *last = Some(Action {
            form: form.to_vec(),
            ended: Instant::now(),
            address: address.clone(),
        });
        address
    }

    pub fn tell(&self, notice: Notice) {
        self.notices.lock().push(notice);
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        mem::take(&mut self.notices.lock())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_lasts_a_week() {
        let sessions = Sessions::default();
        let start = Timestamp::UNIX_EPOCH;
        let id = &sessions.begin(start).id;
        let after = |hours| start + SignedDuration::from_hours(hours);

        assert!(sessions.find(id, after(167)).is_some());
        assert!(sessions.find(id, after(168)).is_none());
    }
}
