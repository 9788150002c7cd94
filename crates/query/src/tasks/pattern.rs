//! The regular expressions that the plugin accepts.

use notes::{Result, bail, error};

use crate::js::{Flags, Regex};
use crate::meter::Meter;

const MAX_CHARS: usize = 500;
const MAX_QUANTIFIERS: usize = 25;

/// Reads `/pattern/flags`, in which an inner `/` needs no escape.
pub(super) fn parse(literal: &str, meter: &Meter<'_>) -> Result<Regex> {
    let parts = literal
        .trim()
        .strip_prefix('/')
        .and_then(|rest| rest.rsplit_once('/'));
    let Some((source, flags)) = parts.filter(|(source, _)| !source.is_empty()) else {
        bail!(
            Invalid,
            "the regular expression lacks its slashes; write it as /pattern/i"
        );
    };
    if let Some(fault) = fault_in(source) {
        bail!(
            Invalid,
            "the Tasks plugin refuses a regular expression with {fault}; simplify it"
        );
    }

    let compiled = meter.timed(0, || Regex::new(source, Flags::parse(flags)?))?;
    compiled.map_err(|refusal| error!(Invalid, "the regular expression {refusal}; correct it"))
}

/// The reason why the plugin would refuse `source` as too slow, if it would.
fn fault_in(source: &str) -> Option<&'static str> {
    if source.chars().count() > MAX_CHARS {
        return Some("over 500 characters");
    }

    let mut quantifiers = 0;
    // For each group that is open, the count at its start.
    let mut open_groups = Vec::new();
    let mut follows_quantified_group = false;
    let mut rest = source;

    while !rest.is_empty() {
        if let Some(later) = after_quantifier(rest) {
            if follows_quantified_group {
                return Some("nested quantifiers");
            }
            quantifiers += 1;
            rest = later.strip_prefix('?').unwrap_or(later);
            continue;
        }
        if rest.starts_with("(?<=") || rest.starts_with("(?<!") {
            return Some("lookbehind");
        }

        if rest.starts_with('(') {
            open_groups.push(quantifiers);
        }
        follows_quantified_group =
            rest.starts_with(')') && open_groups.pop().is_some_and(|before| before < quantifiers);
        rest = after_atom(rest);
    }
    (quantifiers > MAX_QUANTIFIERS).then_some("over 25 quantifiers")
}

fn after_quantifier(text: &str) -> Option<&str> {
    text.strip_prefix(['*', '+', '?']).or_else(|| {
        let (count, rest) = text.strip_prefix('{')?.split_once('}')?;
        let is_count = !count.is_empty() && count.chars().all(|c| c.is_ascii_digit() || c == ',');
        is_count.then_some(rest)
    })
}

/// What follows one character, escape, class or opening of a group.
fn after_atom(text: &str) -> &str {
    let mut chars = text.chars();
    match chars.next() {
        Some('\\') => _ = chars.next(),
        Some('(') => return chars.as_str().strip_prefix('?').unwrap_or(chars.as_str()),
        Some('[') => {
            while let Some(c) = chars.next().filter(|&c| c != ']') {
                if c == '\\' {
                    chars.next();
                }
            }
        }
        _ => {}
    }
    chars.as_str()
}
