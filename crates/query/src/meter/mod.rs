//! Limits the work, memory and nesting that a query may spend on one file, row or reply.
//!
//! Work is counted in nanoseconds. Most of it is paid in advance from an estimate, since a single
//! operation cannot be stopped halfway.

pub mod cost;

use std::cell::{Cell, OnceCell};
use std::time::Instant;

use notes::{Error, Result, error};

use crate::Budget;

/// The deepest that values, calls and walks over values may nest.
pub const MAX_DEPTH: usize = 200;

const MAX_WORK: usize = 1_000_000_000;
const MAX_BYTES: usize = 64 << 20;
/// Estimates can be too low, so the call's budget is checked after this much work.
const WORK_BETWEEN_CHECKS: usize = 100_000;

/// What has been spent so far.
///
/// Once a payment has failed, so does every later one. A function that cannot fail may therefore
/// give up with any answer, if its caller ends with [`Meter::check`].
pub struct Meter<'a> {
    budget: Option<&'a Budget>,
    max_work: usize,
    work: Cell<usize>,
    /// Payments that stay below this need no check.
    next_check: Cell<usize>,
    bytes: Cell<usize>,
    depth: Cell<usize>,
    failure: OnceCell<Error>,
}

/// One level of nesting, which ends when this is dropped.
pub struct Level<'a>(&'a Cell<usize>);

impl Drop for Level<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

/// A meter for one short job, without a deadline or cancellation.
impl Default for Meter<'_> {
    #[inline]
    fn default() -> Self {
        Meter {
            budget: None,
            max_work: MAX_WORK,
            work: Cell::new(0),
            next_check: Cell::new(WORK_BETWEEN_CHECKS),
            bytes: Cell::new(0),
            depth: Cell::new(0),
            failure: OnceCell::new(),
        }
    }
}

impl<'a> Meter<'a> {
    /// A meter that allows about a second of work, and fails once `budget` does.
    #[inline]
    pub fn new(budget: &'a Budget) -> Meter<'a> {
        Meter {
            budget: Some(budget),
            ..Meter::default()
        }
    }

    /// Allows more work, for a job that grows with the vault.
    pub fn with_extra(self, work: usize) -> Meter<'a> {
        Meter {
            max_work: self.max_work.saturating_add(work),
            ..self
        }
    }

    /// Pays for work that is about to be done.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<()> {
        let spent = self.work.get().saturating_add(work);
        self.work.set(spent);

        if spent < self.next_check.get() {
            return Ok(());
        }
        self.check_limits()
    }

    /// [`Meter::spend`], for a function that gives up in place of failing.
    #[inline]
    pub fn affords(&self, work: usize) -> bool {
        self.spend(work).is_ok()
    }

    /// Pays for this many small steps.
    pub fn step(&self, count: usize) -> Result<()> {
        self.spend(count.saturating_mul(cost::STEP))
    }

    /// Pays for one pass over `text`.
    pub fn read(&self, text: &str) -> Result<()> {
        self.spend(cost::to_copy(text.len()))
    }

    /// Runs `job` if its `worst_case` would fit, and pays the time that it really took.
    ///
    /// This is for work that is mostly far cheaper than any safe estimate.
    pub fn timed<T>(&self, worst_case: usize, job: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        if self.work.get().saturating_add(worst_case) > self.max_work {
            return Err(self.fail(too_much_work()));
        }

        let start = Instant::now();
        let outcome = job();
        self.spend(start.elapsed().as_nanos() as usize)?;
        Ok(outcome)
    }

    /// Fails unless `bytes` more would fit.
    pub fn check_room(&self, bytes: usize) -> Result<()> {
        if self.bytes.get().saturating_add(bytes) > MAX_BYTES {
            return Err(self.fail(error!(
                TooLarge,
                "a value or the reply would be over {} MB; narrow the query, or ask for less",
                MAX_BYTES >> 20
            )));
        }
        Ok(())
    }

    /// Pays for holding `bytes`, and for filling them.
    pub fn allocate(&self, bytes: usize) -> Result<()> {
        self.check_room(bytes)?;
        self.bytes.set(self.bytes.get() + bytes);
        self.spend(cost::to_copy(bytes))
    }

    /// The bytes that may still be in use.
    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// Records that no more than `bytes` are still in use.
    pub fn release_above(&self, bytes: usize) {
        self.bytes.set(self.bytes.get().min(bytes));
    }

    /// Takes a step into something nested.
    pub fn descend(&self) -> Result<Level<'_>> {
        self.step(1)?;
        self.check_depth(self.depth.get() + 1)?;

        self.depth.set(self.depth.get() + 1);
        Ok(Level(&self.depth))
    }

    /// Fails if something that nests this deep could not be walked by recursion.
    pub fn check_depth(&self, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(self.fail(too_deep()));
        }
        Ok(())
    }

    /// Fails if any earlier charge went past a limit.
    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(cause) => Err(cause.clone()),
            None => Ok(()),
        }
    }

    /// Ends the work for `cause`, unless it has failed before. Gives the first failure.
    pub fn fail(&self, cause: Error) -> Error {
        self.next_check.set(0);
        self.failure.get_or_init(|| cause).clone()
    }

    #[cold]
    fn check_limits(&self) -> Result<()> {
        self.check()?;
        if self.work.get() > self.max_work {
            return Err(self.fail(too_much_work()));
        }
        if let Some(budget) = self.budget {
            budget.check().map_err(|cause| self.fail(cause))?;
        }

        self.next_check.set(self.work.get() + WORK_BETWEEN_CHECKS);
        Ok(())
    }
}

/// The error for going past [`MAX_DEPTH`].
pub fn too_deep() -> Error {
    error!(
        TooLarge,
        "values or calls nest more than {MAX_DEPTH} deep; make the query simpler"
    )
}

fn too_much_work() -> Error {
    error!(
        TooLarge,
        "the query takes too many steps; narrow it, or make it simpler"
    )
}
