//! Tries an expression with look-around or back-references at one place in a text.

use std::sync::OnceLock;

use fancy_regex::{CompileError, Error, ParseError, Regex, RegexBuilder};
use notes::{Result, error};

use super::cost::MAX_COMPILED_BYTES;
use super::{Match, Refusal};
use crate::meter::Meter;

/// The most backtracks in a text of up to so many bytes. A try cannot be stopped halfway, and a
/// look-around may read the whole text at every backtrack, so a longer text gets fewer.
const LIMITS: [Limit; 4] = [
    Limit::new(32_000, 200_000),
    Limit::new(256_000, 25_000),
    Limit::new(2_000_000, 3000),
    Limit::new(16_000_000, 400),
];

struct Limit {
    text_bytes: usize,
    backtracks: usize,
}

impl Limit {
    const fn new(text_bytes: usize, backtracks: usize) -> Limit {
        Limit {
            text_bytes,
            backtracks,
        }
    }
}

pub(super) struct Backtracking {
    pattern: String,
    /// One for each of the [`LIMITS`], which the engine takes only when it compiles.
    engines: Box<[OnceLock<Result<Regex, Refusal>>; LIMITS.len()]>,
}

impl Backtracking {
    pub fn new(pattern: &str) -> Result<Backtracking, Refusal> {
        let backtracking = Backtracking {
            // `\G` is the place at which the search starts.
            pattern: format!(r"\G(?:{pattern})"),
            engines: Box::default(),
        };

        backtracking.engine(0)?;
        Ok(backtracking)
    }

    /// The match that starts exactly at `at`.
    pub fn match_at(&self, text: &str, at: usize, meter: &Meter<'_>) -> Result<Option<Match>> {
        let attempt = || {
            let fitting = LIMITS.iter().position(|it| text.len() <= it.text_bytes)?;
            self.engine(fitting).ok()?.captures_from_pos(text, at).ok()
        };

        let Some(groups) = meter.timed(0, attempt)? else {
            return Err(meter.fail(error!(
                TooLarge,
                "a regular expression backtracks too much; \
                 write it without look-around or back-references, or give it shorter text"
            )));
        };
        Ok(groups.and_then(|groups| Match::new(groups.iter().map(|it| Some(it?.range())))))
    }

    fn engine(&self, limit: usize) -> Result<&Regex, Refusal> {
        let compile = || {
            RegexBuilder::new(&self.pattern)
                .backtrack_limit(LIMITS[limit].backtracks)
                .delegate_size_limit(MAX_COMPILED_BYTES)
                .build()
                .map_err(|cause| refusal(&cause))
        };

        let engine = self.engines[limit].get_or_init(compile);
        engine.as_ref().map_err(|&refusal| refusal)
    }
}

fn refusal(cause: &Error) -> Refusal {
    match cause {
        Error::ParseError(_, ParseError::RecursionExceeded) => Refusal::TooLarge,
        Error::CompileError(cause) => match &**cause {
            CompileError::InnerError(inner) if inner.size_limit().is_some() => Refusal::TooLarge,
            CompileError::InnerError(_) => Refusal::Unsupported("that class or count"),
            _ => Refusal::Unsupported(
                "a look-behind of varying length that holds `\\b`, `^`, a back-reference or a look-around",
            ),
        },
        _ => Refusal::Unsupported("that look-around or back-reference"),
    }
}
