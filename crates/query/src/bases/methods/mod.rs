//! The functions that Bases values have.
//!
//! Each type's `call` gives `None` if it has no such method, or not with these arguments. It also
//! does if the meter fails, whose error then takes the place of ours.
//! `filter`, `map` and `reduce` are left to the evaluator, since they run an expression.

mod contains;
mod date;
mod file;
mod list;
mod number;
mod slice;
mod text;

use notes::{Result, error};

use super::compare::has_link;
use super::context::Context;
use super::cost;
use super::expr::Method;
use super::value::Value;
use crate::dates;

pub(super) fn call(
    context: &Context<'_>,
    receiver: &Value,
    method: Method,
    arguments: &[Value],
) -> Result<Value> {
    let meter = &context.meter;
    meter.check_room(cost::growth(receiver, method, arguments))?;
    meter.spend(cost::of_method(receiver, method, arguments))?;

    // This alone can fail for a reason of its own.
    if let (Value::Date(time, _), Method::Format, [format]) = (receiver, method, arguments) {
        let locale = context.world.locale();
        return dates::format(time, &format.to_string(), locale).map(Value::Text);
    }

    let result = of_any_value(context, receiver, method, arguments)
        .or_else(|| of_its_type(context, receiver, method, arguments));
    result.ok_or_else(|| {
        error!(
            Invalid,
            "a {} has no {method}() with these arguments; correct the expression or the property",
            receiver.type_name()
        )
    })
}

fn of_any_value(
    context: &Context<'_>,
    receiver: &Value,
    method: Method,
    arguments: &[Value],
) -> Option<Value> {
    let is_missing = matches!(receiver, Value::Null);

    Some(match (method, arguments) {
        (Method::IsTruthy, []) => Value::Bool(receiver.is_truthy()),
        (Method::IsEmpty, []) => Value::Bool(receiver.is_empty()),
        (Method::IsType, [wanted]) => {
            let wanted = wanted.to_string();
            Value::Bool(wanted.eq_ignore_ascii_case(receiver.type_name()))
        }
        (Method::ToString, []) => Value::Text(receiver.to_string()),

        _ if is_missing && method.is_question() => Value::Bool(false),
        _ if is_missing => Value::Null,

        (Method::Contains | Method::ContainsAny, _) => {
            Value::Bool(contains::any(context, receiver, arguments))
        }
        (Method::ContainsAll, _) => Value::Bool(contains::all(context, receiver, arguments)),
        (Method::AsFile, []) => context.file_of(receiver),
        _ => return None,
    })
}

fn of_its_type(
    context: &Context<'_>,
    receiver: &Value,
    method: Method,
    arguments: &[Value],
) -> Option<Value> {
    match (receiver, method, arguments) {
        (Value::Link(_), Method::LinksTo, [target]) => {
            let source = context.path_of(receiver);
            let links = source.is_some_and(|source| has_link(context, &source, target));
            Some(Value::Bool(links))
        }
        (Value::Object(entries), Method::Keys, []) => {
            Some(entries.iter().map(|(key, _)| key.as_str().into()).collect())
        }
        (Value::Object(entries), Method::Values, []) => {
            Some(entries.iter().map(|(_, value)| value.clone()).collect())
        }
        (Value::Regex(pattern), Method::Matches, [text]) => {
            let is_match = pattern.is_match(&text.to_string(), &context.meter);
            is_match.ok().map(Value::Bool)
        }

        (Value::File(path), ..) => file::call(context, path, method, arguments),
        (Value::Number(number), ..) => number::call(*number, method, arguments),
        (Value::Date(time, _), _, []) => date::call(time, method, context.world.now()),
        (Value::List(items), ..) => list::call(items, method, arguments),
        (Value::Text(_) | Value::Tag(_) | Value::Link(_), ..) => {
            text::call(&context.meter, &receiver.to_string(), method, arguments)
        }
        _ => None,
    }
}
