//! What Obsidian and its plugins get from JavaScript: regular expressions, the rounding and
//! spelling of numbers, and the order of strings. Nothing here knows of a query language.

pub mod collation;
pub mod number;
mod regex;

pub use regex::{EditTemplate, Flags, Refusal, Regex, replace_all, split_literal};
