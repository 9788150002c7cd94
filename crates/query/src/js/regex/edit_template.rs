//! The replacement text of an edit to a note.
//!
//! JavaScript writes a reference that it cannot resolve as it stands, or as nothing. In an edit,
//! either would destroy the matched text. So the template is parsed before anything is replaced,
//! and whatever could mean two things is refused.

use std::ops::Range;

use notes::{Error, Result, bail, error};

use super::Regex;
use super::groups::Groups;
use super::scan::{eat, take_while};
use crate::meter::Meter;

/// A backslash is no escape, since notes are full of LaTeX. This spelling is for the few places
/// where a plain one would look like an escape.
const BACKSLASH: &str = r"${\}";

/// A replacement text whose references all name groups of one regular expression.
///
/// `$1`, `${1}`, `$<name>` and `${name}` are groups, `$0` and `$&` are the whole match, and `$$`
/// is a dollar sign.
pub struct EditTemplate<'a> {
    pieces: Vec<Piece<'a>>,
}

enum Piece<'a> {
    Text(&'a str),
    /// Group 0 is the whole match.
    Group(usize),
}

impl<'a> EditTemplate<'a> {
    /// Parses `template` for use with `regex`.
    pub fn parse(template: &'a str, regex: &Regex) -> Result<EditTemplate<'a>> {
        let mut pieces = Vec::new();
        let mut rest = template;

        while !rest.is_empty() {
            pieces.push(if eat(&mut rest, BACKSLASH) {
                Piece::Text(r"\")
            } else if eat(&mut rest, r"\") {
                check_after_backslash(rest)?;
                Piece::Text(r"\")
            } else if eat(&mut rest, "$") {
                after_dollar(&mut rest, &regex.groups)?
            } else {
                Piece::Text(take_while(&mut rest, |c| c != '$' && c != '\\'))
            });
        }
        Ok(EditTemplate { pieces })
    }
}

impl Regex {
    /// Each match in `text`, with its replacement. The list ends at a match that is empty.
    pub fn replacements(
        &self,
        text: &str,
        template: &EditTemplate<'_>,
        meter: &Meter<'_>,
    ) -> Result<Vec<(Range<usize>, String)>> {
        let mut edits = Vec::new();
        let mut from = 0;

        while let Some(found) = self.next_match(text, from, meter)? {
            let mut new = String::new();
            for piece in &template.pieces {
                let part = match *piece {
                    Piece::Text(part) => part,
                    Piece::Group(number) => found.group(number, text),
                };
                meter.check_room(new.len() + part.len())?;
                meter.read(part)?;
                new.push_str(part);
            }
            meter.allocate(size_of::<(Range<usize>, String)>() + new.len())?;

            from = found.span.end;
            edits.push((found.span.clone(), new));
            if found.span.is_empty() {
                break;
            }
        }
        Ok(edits)
    }
}

fn after_dollar(rest: &mut &str, groups: &Groups) -> Result<Piece<'static>> {
    if eat(rest, "$") {
        return Ok(Piece::Text("$"));
    }
    if eat(rest, "&") {
        return Ok(Piece::Group(0));
    }

    match rest.chars().next() {
        Some('0'..='9') => numbered_group(rest, groups).map(Piece::Group),
        Some('{') => bracketed_group(rest, ('{', '}'), groups).map(Piece::Group),
        Some('<') => bracketed_group(rest, ('<', '>'), groups).map(Piece::Group),
        Some(mark @ ('`' | '\'')) => bail!(
            Invalid,
            "the replacement has ${mark}, which in JavaScript copies all the text on one side of \
             the match; write $${mark} for a literal dollar sign"
        ),
        _ => check_bare_word(rest, groups).map(|()| Piece::Text("$")),
    }
}

/// Takes all the digits. JavaScript reads `$10` as group 1 and a zero, but it may be a price.
fn numbered_group(rest: &mut &str, groups: &Groups) -> Result<usize> {
    let digits = take_while(rest, |c| c.is_ascii_digit());
    if let Some(number) = group_number(digits, groups) {
        return Ok(number);
    }

    let (first, others) = digits.split_at(1);
    if group_number(first, groups).is_some() {
        bail!(
            Invalid,
            "the replacement has ${digits}, but the regular expression has no such group; write \
             ${{{first}}}{others} for group {first} and then {others}, \
             or $${digits} for a literal dollar sign"
        );
    }
    Err(no_such_group(digits, groups))
}

/// `rest` starts with `open`.
fn bracketed_group(rest: &mut &str, (open, close): (char, char), groups: &Groups) -> Result<usize> {
    let Some((name, after)) = rest[1..].split_once(close) else {
        bail!(
            Invalid,
            "the replacement has ${open} without its {close}; \
             close it, or write $${open} for a literal dollar sign"
        );
    };
    *rest = after;

    if groups.shared_names.contains(name) {
        bail!(
            Invalid,
            "the replacement has ${open}{name}{close}, but several groups have that name; \
             give each its own"
        );
    }
    group_number(name, groups)
        .or_else(|| groups.numbers.get(name).copied())
        .ok_or_else(|| no_such_group(&format!("{open}{name}{close}"), groups))
}

fn group_number(digits: &str, groups: &Groups) -> Option<usize> {
    digits.parse().ok().filter(|&number| number <= groups.count)
}

/// `$USD` and `$x$` are plain text, unless groups have names: other dialects write those as `$name`.
fn check_bare_word(mut rest: &str, groups: &Groups) -> Result<()> {
    let word = take_while(&mut rest, |c| c.is_alphanumeric() || c == '_');
    if !word.is_empty() && !groups.numbers.is_empty() {
        bail!(
            Invalid,
            "the replacement has ${word}, which could be a group or text; \
             write $<name> for a named group, or $${word} for a literal dollar sign"
        );
    }
    Ok(())
}

/// Refuses what sed and Python read as a group, and what Java and Perl read as a dollar sign.
fn check_after_backslash(rest: &str) -> Result<()> {
    let (written, advice) = match rest.as_bytes() {
        [b'0'..=b'9', ..] => (&rest[..1], "$1 for a group"),
        [b'g' | b'k', b'<', ..] => (&rest[..2], "$<name> for a group"),
        [b'$', b'0'..=b'9' | b'$' | b'&' | b'{' | b'<', ..] => {
            (&rest[..2], "$$ for a literal dollar sign")
        }
        _ => return Ok(()),
    };
    bail!(
        Invalid,
        "the replacement has \\{written}, but a backslash is no escape there; \
         write {advice}, or {BACKSLASH} for a literal backslash"
    )
}

/// `reference` is what follows the dollar sign.
fn no_such_group(reference: &str, groups: &Groups) -> Error {
    let mut names: Vec<_> = groups.numbers.iter().collect();
    names.sort_by_key(|&(_, number)| number);

    let mut known = match groups.count {
        0 => "no groups".to_owned(),
        1 => "only $1".to_owned(),
        count => format!("only $1 to ${count}"),
    };
    for (name, _) in names {
        known.push_str(&format!(", $<{name}>"));
    }
    error!(
        Invalid,
        "the replacement has ${reference}, but the regular expression has {known}; \
         correct either, or write $${reference} for a literal dollar sign"
    )
}
