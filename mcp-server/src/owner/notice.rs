//! The result of an action, kept until the next view shows it.

use notes::Error;
use vault::{Leftover, Outcome};

pub enum Notice {
    Done(String),
    /// Which action failed, and why.
    Failed(String, Error),
    /// A failure that the page has worded itself.
    Problem(String),
    Left(Leftover),
    /// One that the vault has only in English.
    Remark(String),
}

impl Notice {
    pub fn remarks_of(outcome: &Outcome) -> Vec<Notice> {
        let typed: Vec<String> = outcome.leftovers.iter().map(Leftover::to_string).collect();
        let others = outcome.remarks.iter().filter(|it| !typed.contains(it));

        let left = outcome.leftovers.iter().cloned().map(Notice::Left);
        left.chain(others.cloned().map(Notice::Remark)).collect()
    }
}
