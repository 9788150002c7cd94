//! Functions of strings. Lengths and positions count UTF-16 units, as JavaScript's do.

use super::call::Call;
use crate::dataview::fault::Outcome;
use crate::dataview::text::Writer;
use crate::dataview::value::Value::{self, Number, Text};

pub fn contains_word(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Text(text), Text(word)] = arguments else {
        return call.mismatch(arguments);
    };
    let text = text.to_lowercase();
    let word = word.to_lowercase();

    let is_word_char = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_boundary =
        |at: usize| text[..at].ends_with(is_word_char) != text[at..].starts_with(is_word_char);

    for (at, _) in text.char_indices().filter(|&(at, _)| is_boundary(at)) {
        call.meter().read(&word)?;
        if text[at..].starts_with(&word) && is_boundary(at + word.len()) {
            return Ok(Value::Boolean(true));
        }
    }
    Ok(Value::Boolean(false))
}

pub fn replace(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Text(text), Text(old), Text(new)] = arguments else {
        return call.mismatch(arguments);
    };
    let mut writer = Writer::new(call.cx.env.world.settings(), call.cx);
    let mut done = 0;

    for (at, _) in text.match_indices(&**old) {
        // The empty string is found between characters, but not at the ends.
        if old.is_empty() && (at == 0 || at == text.len()) {
            continue;
        }
        writer.push(&text[done..at])?;
        writer.push(new)?;
        done = at + old.len();
    }
    writer.push(&text[done..])?;
    call.text(&writer.finish())
}

pub fn lower(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Text(text)] => call.text(&text.to_lowercase()),
        _ => call.mismatch(arguments),
    }
}

pub fn upper(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Text(text)] => call.text(&text.to_uppercase()),
        _ => call.mismatch(arguments),
    }
}

pub fn starts_with(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Text(text), Text(start)] => Ok(Value::Boolean(text.starts_with(&**start))),
        _ => call.mismatch(arguments),
    }
}

pub fn ends_with(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Text(text), Text(end)] => Ok(Value::Boolean(text.ends_with(&**end))),
        _ => call.mismatch(arguments),
    }
}

pub fn pad_left(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (text, padding) = with_padding(call, arguments)?;

    call.text(&format!("{padding}{text}"))
}

pub fn pad_right(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (text, padding) = with_padding(call, arguments)?;

    call.text(&format!("{text}{padding}"))
}

/// The text, and what it lacks to have the length asked for.
fn with_padding<'a>(call: &Call<'_>, arguments: &'a [Value]) -> Outcome<(&'a str, String)> {
    let (text, wanted, fill) = match arguments {
        [Text(text), Number(wanted)] => (text, *wanted, " "),
        [Text(text), Number(wanted), Text(fill)] => (text, *wanted, &**fill),
        _ => return call.mismatch(arguments),
    };
    if fill.is_empty() {
        return Ok((text, String::new()));
    }

    let missing = (wanted as usize).saturating_sub(length(text));
    let repeats = missing / length(fill);
    call.meter()
        .check_room(repeats.saturating_mul(fill.len()))?;

    Ok((
        text,
        fill.repeat(repeats) + &cut(fill, 0, missing % length(fill)),
    ))
}

pub fn substring(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (text, [from, to]) = match arguments {
        [Text(text), Number(start)] => (text, [*start as usize, usize::MAX]),
        [Text(text), Number(start), Number(end)] => (text, [*start as usize, *end as usize]),
        _ => return call.mismatch(arguments),
    };

    call.text(&cut(text, from.min(to), from.max(to)))
}

pub fn truncate(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (text, most, suffix) = match arguments {
        [Text(text), Number(most)] => (text, *most, "..."),
        [Text(text), Number(most), Text(suffix)] => (text, *most, &**suffix),
        _ => return call.mismatch(arguments),
    };
    let room = most - length(suffix) as f64;

    if length(text) as f64 > room {
        return call.text(&(cut(text, 0, room as usize) + suffix));
    }
    Ok(Text(text.clone()))
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn cut(text: &str, start: usize, end: usize) -> String {
    let units: Vec<u16> = text.encode_utf16().take(end).skip(start).collect();

    String::from_utf16_lossy(&units)
}
