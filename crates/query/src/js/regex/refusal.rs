//! Why a regular expression cannot be compiled.

use std::fmt;

/// Why a regular expression cannot run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// JavaScript refuses it too, since it has this.
    Syntax(&'static str),
    /// JavaScript runs it, but our engines lack this.
    Unsupported(&'static str),
    /// It is too long or too deeply nested, or repeats too much.
    TooLarge,
}

/// What follows "the regular expression".
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Syntax(fault) => write!(f, "has {fault}"),
            Refusal::Unsupported(feature) => write!(f, "cannot run here with {feature}"),
            Refusal::TooLarge => f.write_str("is too large to run"),
        }
    }
}
