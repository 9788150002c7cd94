//! Characters, escapes and classes, in the spelling that both engines read.

use super::scan::{eat, take_while};
use super::{Flags, Refusal};

pub(super) const ASCII_WORD: &str = "[0-9A-Za-z_]";
pub(super) const ANY: &str = r"[\s\S]";
pub(super) const NOTHING: &str = r"[^\s\S]";

/// What one character or escape stands for.
enum Atom {
    /// A code point, or half of a surrogate pair.
    Code(u32),
    Class(String),
}

/// The character or escape that `rest` starts with.
pub(super) fn single(rest: &mut &str, flags: Flags) -> Result<String, Refusal> {
    atom(rest, flags).map(spell)
}

/// What follows a `[`.
pub(super) fn class(rest: &mut &str, flags: Flags) -> Result<String, Refusal> {
    if eat(rest, "]") {
        return Ok(NOTHING.to_owned());
    }
    if eat(rest, "^]") {
        return Ok(ANY.to_owned());
    }
    let mut class = String::from(if eat(rest, "^") { "[^" } else { "[" });

    while !eat(rest, "]") {
        let first = member(rest, flags)?;
        if rest.starts_with("-]") || !eat(rest, "-") {
            class.push_str(&spell(first));
            continue;
        }

        match (first, member(rest, flags)?) {
            (Atom::Code(low), Atom::Code(high)) => class.push_str(&range(low, high)?),
            (first, last) => class.push_str(&format!(r"{}\-{}", spell(first), spell(last))),
        }
    }
    Ok(class + "]")
}

fn member(rest: &mut &str, flags: Flags) -> Result<Atom, Refusal> {
    if rest.is_empty() {
        return Err(Refusal::Syntax("a `[` that is not closed"));
    }

    let mut ahead = *rest;
    if flags.grep_syntax && eat(&mut ahead, "[:") {
        let name = take_while(&mut ahead, |c| c.is_ascii_lowercase() || c == '^');
        if !name.is_empty() && eat(&mut ahead, ":]") {
            *rest = ahead;
            return Ok(Atom::Class(format!("[:{name}:]")));
        }
    }
    atom(rest, flags)
}

fn range(low: u32, high: u32) -> Result<String, Refusal> {
    // Halves of surrogate pairs are how JavaScript's patterns name emoji.
    const BEYOND_16_BITS: &str = r"\x{10000}-\x{10ffff}";

    if low > high {
        return Err(Refusal::Syntax("a range that runs backwards"));
    }
    Ok(match (char::from_u32(low), char::from_u32(high)) {
        (Some(_), Some(_)) if low < 0xd800 && high > 0xdfff && high <= 0xffff => {
            format!(r"\x{{{low:x}}}-\x{{{high:x}}}{BEYOND_16_BITS}")
        }
        (Some(_), Some(_)) => format!(r"\x{{{low:x}}}-\x{{{high:x}}}"),
        _ => BEYOND_16_BITS.to_owned(),
    })
}

fn spell(atom: Atom) -> String {
    match atom {
        Atom::Class(class) => class,
        Atom::Code(code) if char::from_u32(code).is_some() => format!(r"\x{{{code:x}}}"),
        Atom::Code(_) => NOTHING.to_owned(),
    }
}

fn atom(rest: &mut &str, flags: Flags) -> Result<Atom, Refusal> {
    let is_escaped = eat(rest, r"\");
    let letter = next_char(rest).ok_or(Refusal::Syntax("a `\\` at its end"))?;
    if !is_escaped {
        return Ok(Atom::Code(letter.into()));
    }

    if let Some(class) = shorthand(letter, flags) {
        return Ok(Atom::Class(class));
    }
    if flags.unicode && matches!(letter, 'p' | 'P') {
        return Ok(Atom::Class(format!(r"\{letter}{{{}}}", property(rest)?)));
    }

    let takes_braces = (letter == 'u' && flags.unicode) || (letter == 'x' && flags.grep_syntax);
    Ok(Atom::Code(match letter {
        _ if takes_braces && eat(rest, "{") => braced_code(rest)?,
        '0' => 0,
        'b' => 0x8,
        't' => 0x9,
        'n' => 0xa,
        'v' => 0xb,
        'f' => 0xc,
        'r' => 0xd,
        'c' if rest.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            next_char(rest).map_or(0, u32::from) % 32
        }
        'x' => hex(rest, 2).map_or('x'.into(), u32::from),
        'u' => hex(rest, 4).map_or('u'.into(), |unit| with_low_surrogate(unit, rest)),
        // As under the flag `u`. Taking `\h` or `\K` for a plain letter would find the wrong text.
        _ if flags.unicode && letter.is_ascii_alphabetic() => {
            return Err(Refusal::Syntax("an unknown escape"));
        }
        itself => itself.into(),
    }))
}

/// `\d`, `\w`, `\s` and their opposites.
fn shorthand(letter: char, flags: Flags) -> Option<String> {
    Some(match letter {
        's' | 'S' => format!(r"\{letter}"),
        'd' | 'D' | 'w' | 'W' if flags.all_scripts => format!(r"\{letter}"),
        'd' => "[0-9]".to_owned(),
        'D' => "[^0-9]".to_owned(),
        'w' => ASCII_WORD.to_owned(),
        'W' => "[^0-9A-Za-z_]".to_owned(),
        _ => return None,
    })
}

/// What follows `\p`: one letter, or a name in braces.
fn property<'a>(rest: &mut &'a str) -> Result<&'a str, Refusal> {
    let unnamed = Refusal::Syntax("a `\\p` without a property's name");

    let (name, after) = match rest.strip_prefix('{') {
        Some(braced) => braced.split_once('}').ok_or(unnamed)?,
        None => rest.split_at_checked(1).ok_or(unnamed)?,
    };
    *rest = after;
    Ok(name)
}

/// What follows `\u{`.
fn braced_code(rest: &mut &str) -> Result<u32, Refusal> {
    let digits = take_while(rest, |c| c.is_ascii_hexdigit());

    match u32::from_str_radix(digits, 16) {
        Ok(code) if code <= char::MAX.into() && eat(rest, "}") => Ok(code),
        _ => Err(Refusal::Syntax("a code point that is not valid")),
    }
}

/// Joins `unit` with the escape after it, if the two are a surrogate pair.
fn with_low_surrogate(unit: u16, rest: &mut &str) -> u32 {
    let mut ahead = *rest;

    if eat(&mut ahead, r"\u")
        && let Some(low) = hex(&mut ahead, 4)
        && let Some(Ok(pair)) = char::decode_utf16([unit, low]).next()
        && pair.len_utf16() == 2
    {
        *rest = ahead;
        return pair.into();
    }
    unit.into()
}

fn hex(rest: &mut &str, count: usize) -> Option<u16> {
    let (digits, after) = rest.split_at_checked(count)?;
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }

    *rest = after;
    u16::from_str_radix(digits, 16).ok()
}

fn next_char(rest: &mut &str) -> Option<char> {
    let next = rest.chars().next()?;
    *rest = &rest[next.len_utf8()..];
    Some(next)
}
