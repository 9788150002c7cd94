//! Functions that give or take a number.

use super::call::Call;
use crate::dataview::fault::{Outcome, fail};
use crate::dataview::scan;
use crate::dataview::value::Value;
use crate::js::number::{self, MAX_DIGITS};

/// As American English writes them. Any other currency is written as its code.
const CURRENCY_SYMBOLS: [(&str, &str); 17] = [
    ("USD", "$"),
    ("EUR", "€"),
    ("GBP", "£"),
    ("JPY", "¥"),
    ("CNY", "CN¥"),
    ("KRW", "₩"),
    ("INR", "₹"),
    ("ILS", "₪"),
    ("VND", "₫"),
    ("PHP", "₱"),
    ("AUD", "A$"),
    ("BRL", "R$"),
    ("CAD", "CA$"),
    ("HKD", "HK$"),
    ("MXN", "MX$"),
    ("NZD", "NZ$"),
    ("TWD", "NT$"),
];

pub fn number(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Value::Number(number)] => Ok(Value::Number(*number)),
        [Value::Text(text)] => {
            let first = text
                .char_indices()
                .find_map(|(at, _)| scan::number(&mut &text[at..]));
            Ok(first.map_or(Value::Null, Value::Number))
        }
        _ => call.mismatch(arguments),
    }
}

pub fn round(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let rounded = match *arguments {
        [Value::Number(_), Value::Number(digits)] if digits > MAX_DIGITS => {
            fail!("`round` keeps at most {MAX_DIGITS} digits");
        }
        [Value::Number(number), Value::Number(digits)] if digits > 0.0 => {
            number::to_fixed(number, digits as u8)
                .parse()
                .unwrap_or(number)
        }
        [Value::Number(number)] | [Value::Number(number), Value::Number(_) | Value::Null] => {
            number::round(number)
        }
        _ => return call.mismatch(arguments),
    };
    Ok(Value::Number(rounded))
}

pub fn trunc(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    changed(call, arguments, f64::trunc)
}

pub fn floor(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    changed(call, arguments, f64::floor)
}

pub fn ceil(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    changed(call, arguments, f64::ceil)
}

fn changed(call: &Call<'_>, arguments: &[Value], change: fn(f64) -> f64) -> Outcome<Value> {
    match arguments {
        [Value::Number(number)] => Ok(Value::Number(change(*number))),
        _ => call.mismatch(arguments),
    }
}

pub fn currency(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (amount, code) = match arguments {
        [Value::Number(amount)] => (*amount, "USD".to_owned()),
        [Value::Number(amount), Value::Text(code)] => (*amount, code.to_ascii_uppercase()),
        _ => return call.mismatch(arguments),
    };
    if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        fail!("a currency's code is three letters, such as EUR");
    }

    let symbol = match CURRENCY_SYMBOLS.iter().find(|(known, _)| *known == code) {
        Some((_, symbol)) => (*symbol).to_owned(),
        None => format!("{code}\u{a0}"),
    };
    let digits = match code.as_str() {
        "JPY" | "KRW" | "VND" | "CLP" | "ISK" | "PYG" | "UGX" | "XAF" | "XOF" | "XPF" => 0,
        "BHD" | "JOD" | "KWD" | "LYD" | "OMR" | "TND" => 3,
        _ => 2,
    };

    let sign = number::sign(amount);
    call.text(&format!(
        "{sign}{symbol}{}",
        number::grouped(amount, digits)
    ))
}

pub fn hash(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (text, seed) = match arguments {
        [Value::Text(text), Value::Number(seed)] => (text.to_string(), *seed),
        [Value::Text(first), Value::Text(second)] => (format!("{first}{second}"), 0.0),
        [Value::Text(first), Value::Text(second), Value::Number(seed)] => {
            (format!("{first}{second}"), *seed)
        }
        _ => return call.mismatch(arguments),
    };

    Ok(Value::Number(cyrb53(&text, seed as i64 as u32) as f64))
}

/// The public-domain hash by bryc, whose constants these are.
fn cyrb53(text: &str, seed: u32) -> u64 {
    let mix = |own: u32, other: u32| {
        (own ^ (own >> 16)).wrapping_mul(2_246_822_507)
            ^ (other ^ (other >> 13)).wrapping_mul(3_266_489_909)
    };
    let mut low = 0xDEAD_BEEF ^ seed;
    let mut high = 0x41C6_CE57 ^ seed;

    for unit in text.encode_utf16().map(u32::from) {
        low = (low ^ unit).wrapping_mul(2_654_435_761);
        high = (high ^ unit).wrapping_mul(1_597_334_677);
    }
    low = mix(low, high);
    high = mix(high, low);

    (u64::from(high & 0x1F_FFFF) << 32) + u64::from(low)
}
