//! The regular expressions that a query has compiled, so that each row need not do so again.

use std::collections::HashMap;
use std::sync::Arc;

use notes::error;
use notes::text::head;
use parking_lot::RwLock;

use super::fault::{Outcome, fail};
use crate::js::{Flags, Refusal, Regex};
use crate::meter::Meter;

const MAX_KEPT: usize = 32;
const QUOTED_CHARS: usize = 60;

type Compiled = Result<Arc<Regex>, Refusal>;

#[derive(Default)]
pub struct Patterns(RwLock<HashMap<String, Compiled>>);

impl Patterns {
    pub fn get(&self, source: &str, meter: &Meter<'_>) -> Outcome<Arc<Regex>> {
        meter.read(source)?;

        let kept = self.0.read().get(source).cloned();
        let compiled = match kept {
            Some(compiled) => compiled,
            None => meter.timed(0, || self.compile(source))?,
        };

        let quoted = head(source, QUOTED_CHARS);
        match compiled {
            Ok(regex) => Ok(regex),
            // Dataview drops the row too.
            Err(Refusal::Syntax(_)) => fail!("{quoted:?} is not a valid regular expression"),
            // Dataview would keep the row, so an answer without it would be wrong.
            Err(refusal @ Refusal::Unsupported(_)) => Err(error!(
                Invalid,
                "the regular expression {quoted:?} {refusal}; rewrite it"
            )
            .into()),
            Err(refusal @ Refusal::TooLarge) => Err(error!(
                TooLarge,
                "the regular expression {quoted:?} {refusal}; make it simpler"
            )
            .into()),
        }
    }

    fn compile(&self, source: &str) -> Compiled {
        // Dataview's only replacement changes every match.
        let flags = Flags {
            global: true,
            ..Flags::default()
        };
        let compiled = Regex::new(source, flags).map(Arc::new);

        let mut kept = self.0.write();
        if kept.len() >= MAX_KEPT {
            kept.clear();
        }
        kept.insert(source.to_owned(), compiled.clone());
        compiled
    }
}
