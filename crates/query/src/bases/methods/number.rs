//! The methods of numbers.

use crate::bases::expr::Method;
use crate::bases::value::Value;
use crate::js::number::{self, MAX_DIGITS};

pub(super) fn call(number: f64, method: Method, arguments: &[Value]) -> Option<Value> {
    let decimals = match arguments.first() {
        Some(given) => given.as_number()?.clamp(0.0, MAX_DIGITS).trunc(),
        None => 0.0,
    };

    Some(match method {
        Method::Abs => Value::Number(number.abs()),
        Method::Ceil => Value::Number(number.ceil()),
        Method::Floor => Value::Number(number.floor()),
        Method::Round => Value::Number(round(number, decimals)),
        Method::ToFixed => Value::Text(number::to_fixed(number, decimals as u8)),
        _ => return None,
    })
}

fn round(number: f64, decimals: f64) -> f64 {
    let scale = 10f64.powf(decimals);
    number::round(number * scale) / scale
}
