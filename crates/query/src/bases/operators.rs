//! What the operators make of two values.

use std::cmp::Ordering;

use notes::{Result, error};

use super::compare::{equal, order};
use super::context::Context;
use super::duration::Duration;
use super::expr::{Arithmetic, Comparison};
use super::value::{Precision, Value};

pub(super) fn compare(
    context: &Context<'_>,
    operator: Comparison,
    left: &Value,
    right: &Value,
) -> bool {
    let is_wanted = match operator {
        Comparison::Equal => return equal(context, left, right),
        Comparison::NotEqual => return !equal(context, left, right),
        Comparison::Less => Ordering::is_lt,
        Comparison::LessOrEqual => Ordering::is_le,
        Comparison::Greater => Ordering::is_gt,
        Comparison::GreaterOrEqual => Ordering::is_ge,
    };
    order(context, left, right).is_some_and(is_wanted)
}

pub(super) fn calculate(operator: Arithmetic, left: &Value, right: &Value) -> Result<Value> {
    try_calculate(operator, left, right).ok_or_else(|| {
        error!(
            Invalid,
            "{} {operator} {} cannot be worked out; correct the expression",
            left.type_name(),
            right.type_name()
        )
    })
}

fn try_calculate(operator: Arithmetic, left: &Value, right: &Value) -> Option<Value> {
    Some(match (left, operator, right) {
        (Value::Null, _, _) | (_, _, Value::Null) => Value::Null,

        (Value::Date(later, _), Arithmetic::Subtract, Value::Date(earlier, _)) => {
            Value::Duration(Duration::between(earlier, later))
        }
        (Value::Date(time, precision), ..) if let Some(shift) = shift(operator, right) => {
            let precision = if shift.has_time() {
                Precision::Time
            } else {
                *precision
            };
            Value::Date(shift.after(time)?, precision)
        }

        (Value::Duration(duration), ..) if let Some(shift) = shift(operator, right) => {
            Value::Duration(duration.plus(shift))
        }
        (Value::Duration(duration), Arithmetic::Multiply, Value::Number(factor)) => {
            Value::Duration(duration.times(*factor))
        }
        (Value::Duration(duration), Arithmetic::Divide, Value::Number(divisor)) => {
            Value::Duration(duration.times(1.0 / divisor))
        }

        (Value::List(left), Arithmetic::Add, Value::List(right)) => {
            left.iter().chain(right).cloned().collect()
        }
        (Value::Text(_), Arithmetic::Add, _) | (_, Arithmetic::Add, Value::Text(_)) => {
            Value::Text(format!("{left}{right}"))
        }

        _ => Value::Number(on_numbers(operator, left.as_number()?, right.as_number()?)),
    })
}

/// The duration, forward or back, that `+ amount` or `- amount` stands for.
fn shift(operator: Arithmetic, amount: &Value) -> Option<Duration> {
    let sign = match operator {
        Arithmetic::Add => 1.0,
        Arithmetic::Subtract => -1.0,
        _ => return None,
    };
    let duration = match amount {
        Value::Duration(duration) => *duration,
        other => Duration::parse(&other.to_string())?,
    };

    Some(duration.times(sign))
}

fn on_numbers(operator: Arithmetic, left: f64, right: f64) -> f64 {
    match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
        Arithmetic::Remainder => left % right,
    }
}
