//! Functions that make one value of many.

use std::cmp::Ordering;

use super::call::{Call, spread};
use crate::dataview::compare::compare;
use crate::dataview::fault::{Outcome, fail};
use crate::dataview::operators;
use crate::dataview::syntax::Operator;
use crate::dataview::value::Value;

const REDUCERS: [Operator; 6] = [
    Operator::Add,
    Operator::Subtract,
    Operator::Multiply,
    Operator::Divide,
    Operator::And,
    Operator::Or,
];

pub fn min(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let items = spread(arguments);

    best(call, items, items, Ordering::is_gt)
}

pub fn max(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let items = spread(arguments);

    best(call, items, items, Ordering::is_lt)
}

pub fn min_by(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    best_by(call, arguments, Ordering::is_gt)
}

pub fn max_by(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    best_by(call, arguments, Ordering::is_le)
}

fn best_by(call: &Call<'_>, arguments: &[Value], yields: fn(Ordering) -> bool) -> Outcome<Value> {
    let [Value::List(items), Value::Function(key_of)] = arguments else {
        return call.mismatch(arguments);
    };
    let keys = items.iter().map(|item| call.apply(key_of, item));

    best(call, items, &keys.collect::<Outcome<Vec<_>>>()?, yields)
}

/// The item with the best key that is not null, or else the first.
///
/// `yields` says, from how the best key so far compares with the next, whether it gives way.
fn best(
    call: &Call<'_>,
    items: &[Value],
    keys: &[Value],
    yields: fn(Ordering) -> bool,
) -> Outcome<Value> {
    let mut best = 0;

    for (index, key) in keys.iter().enumerate().filter(|(_, key)| !key.is_null()) {
        if keys[best].is_null() || yields(compare(&keys[best], key, call.cx)?) {
            best = index;
        }
    }
    Ok(items.get(best).cloned().unwrap_or_default())
}

pub fn sum(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    fold_with(call, spread(arguments), Operator::Add)
}

pub fn product(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    fold_with(call, spread(arguments), Operator::Multiply)
}

pub fn average(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let total = sum(call, arguments)?;

    match arguments {
        [Value::List(items)] if !total.is_null() => operators::apply(
            Operator::Divide,
            &total,
            &Value::count(items.len()),
            call.cx,
        ),
        _ => Ok(total),
    }
}

pub fn reduce(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Value::List(items), Value::Text(symbol)] => {
            match REDUCERS
                .into_iter()
                .find(|operator| operator.symbol() == &**symbol)
            {
                Some(operator) => fold_with(call, items, operator),
                None => fail!("`reduce` takes a lambda or one of + - * / & |"),
            }
        }
        [Value::List(items), Value::Function(combine)] => fold(call, items, |total, item| {
            if item.is_null() {
                return Ok(total);
            }
            call.closures.apply(combine, &[total, item.clone()])
        }),
        _ => call.mismatch(arguments),
    }
}

fn fold_with(call: &Call<'_>, items: &[Value], operator: Operator) -> Outcome<Value> {
    fold(call, items, |total, item| {
        operators::apply(operator, &total, item, call.cx)
    })
}

fn fold(
    call: &Call<'_>,
    items: &[Value],
    combine: impl Fn(Value, &Value) -> Outcome<Value>,
) -> Outcome<Value> {
    let Some((first, others)) = items.split_first() else {
        return Ok(Value::Null);
    };
    let bytes_before = call.meter().bytes();
    let mut total = first.clone();

    for item in others {
        total = combine(total, item)?;
        total.release_all_else(bytes_before, call.meter());
    }
    Ok(total)
}

pub fn all(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    Ok(Value::Boolean(!has(call, arguments, |it| !it.is_truthy())?))
}

pub fn any(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    Ok(Value::Boolean(has(call, arguments, Value::is_truthy)?))
}

pub fn none(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    Ok(Value::Boolean(!has(call, arguments, Value::is_truthy)?))
}

/// Whether any of the values, or of a lambda's results for them, is `wanted`.
fn has(call: &Call<'_>, arguments: &[Value], wanted: fn(&Value) -> bool) -> Outcome<bool> {
    let [Value::List(items), Value::Function(test)] = arguments else {
        return Ok(spread(arguments).iter().any(wanted));
    };

    for item in items.iter() {
        if wanted(&call.apply(test, item)?) {
            return Ok(true);
        }
    }
    Ok(false)
}
