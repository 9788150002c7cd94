//! Functions of dates and durations.

use notes::error;
use notes::text::head;

use super::call::Call;
use crate::dataview::fault::{Outcome, fail};
use crate::dataview::link::Link;
use crate::dataview::time::{Date, DateLiteral, Duration, WrittenDate, format, parse};
use crate::dataview::value::{Object, Value};
use crate::dataview::{objects, scan};

pub fn date(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [date @ Value::Date(_)] => Ok(date.clone()),
        [Value::Text(text)] => {
            let literal = scan::whole(text, DateLiteral::scan);
            Ok(or_null(
                literal.and_then(|it| it.date(call.cx.env.world.now())),
            ))
        }
        [Value::Link(link)] => date_of_link(call, link),
        _ => call.mismatch(arguments),
    }
}

fn date_of_link(call: &Call<'_>, link: &Link) -> Outcome<Value> {
    let env = call.cx.env;
    let parts = env.stored(link);

    for text in [parts.display, parts.path] {
        if let Some(written) = scan::whole(text, WrittenDate::scan) {
            return Ok(or_null(written.date(env.zone())));
        }
    }
    match env.follow(link) {
        Some(note) => objects::field(&Object::File(note), "day", call.cx),
        None => Ok(Value::Null),
    }
}

pub fn date_in_format(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::Text(text), Value::Text(format)] = arguments else {
        return call.mismatch(arguments);
    };

    match parse::date(text, checked(call, format)?, call.cx.env.world.now()) {
        Some(date) => Ok(Value::Date(date)),
        None => fail!("{:?} is no date in the format {format:?}", head(text, 60)),
    }
}

pub fn duration(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [duration @ Value::Duration(_)] => Ok(duration.clone()),
        [Value::Text(text)] => match scan::whole(text, Duration::scan) {
            Some(duration) => Value::duration(duration, call.meter()),
            None => Ok(Value::Null),
        },
        _ => call.mismatch(arguments),
    }
}

pub fn strip_time(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Value::Date(date)] => Ok(or_null(date.midnight(call.cx.env.zone()))),
        _ => call.mismatch(arguments),
    }
}

pub fn local_time(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Value::Date(date)] => Ok(Value::Date(Date::local(date.instant(), call.cx.env.zone()))),
        _ => call.mismatch(arguments),
    }
}

pub fn format_date(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::Date(date), Value::Text(format)] = arguments else {
        return call.mismatch(arguments);
    };

    call.text(&format::date(date, checked(call, format)?))
}

pub fn format_duration(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::Duration(duration), Value::Text(format)] = arguments else {
        return call.mismatch(arguments);
    };

    call.text(&format::duration(duration, checked(call, format)?))
}

fn checked<'a>(call: &Call<'_>, format: &'a str) -> Outcome<&'a str> {
    if format.len() > format::MAX_BYTES {
        let error = error!(
            TooLarge,
            "a format is over {} bytes; make it shorter",
            format::MAX_BYTES
        );
        return Err(error.into());
    }

    call.meter().step(format.len())?;
    Ok(format)
}

fn or_null(date: Option<Date>) -> Value {
    date.map_or(Value::Null, Value::Date)
}
