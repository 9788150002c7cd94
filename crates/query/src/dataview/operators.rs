//! Binary operators and indexing.

use super::compare::compare;
use super::environment::Context;
use super::fault::{Fault, Outcome, fail};
use super::objects;
use super::syntax::Operator::{self, Add, Divide, Multiply, Remainder, Subtract};
use super::text::Writer;
use super::time::{Date, Duration};
use super::value::{Object, Value};

pub fn apply(operator: Operator, left: &Value, right: &Value, cx: &Context<'_>) -> Outcome<Value> {
    let holds = match operator {
        Operator::And => left.is_truthy() && right.is_truthy(),
        Operator::Or => left.is_truthy() || right.is_truthy(),
        Operator::Equal => compare(left, right, cx)?.is_eq(),
        Operator::NotEqual => compare(left, right, cx)?.is_ne(),
        Operator::Less => compare(left, right, cx)?.is_lt(),
        Operator::LessOrEqual => compare(left, right, cx)?.is_le(),
        Operator::Greater => compare(left, right, cx)?.is_gt(),
        Operator::GreaterOrEqual => compare(left, right, cx)?.is_ge(),
        Add | Subtract | Multiply | Divide | Remainder => {
            return arithmetic(operator, left, right, cx);
        }
    };
    Ok(Value::Boolean(holds))
}

fn arithmetic(operator: Operator, left: &Value, right: &Value, cx: &Context<'_>) -> Outcome<Value> {
    use Value::{Date, Duration, List, Null, Number, Object, Text};

    match (left, operator, right) {
        (Number(a), Add, Number(b)) => Ok(Number(a + b)),
        (Number(a), Subtract, Number(b)) => Ok(Number(a - b)),
        (Number(a), Multiply, Number(b)) => Ok(Number(a * b)),
        (Number(a), Divide, Number(b)) => Ok(Number(a / b)),
        (Number(a), Remainder, Number(b)) => Ok(Number(a % b)),

        (Text(_), Add, _) | (_, Add, Text(_)) => concatenate(left, right, cx),
        (Text(text), Multiply, Number(times)) | (Number(times), Multiply, Text(text)) => {
            repeat(text, *times as usize, cx)
        }
        (List(a), Add, List(b)) => Value::list([&a[..], &b[..]].concat(), &cx.meter),
        (Object(a), Add, Object(b)) => merge(a, b, cx),

        (Date(date), Add, Duration(by)) | (Duration(by), Add, Date(date)) => moved(date, by),
        (Date(date), Subtract, Duration(by)) => moved(date, &by.negated()),
        (Date(later), Subtract, Date(earlier)) => match later.since(earlier) {
            Some(duration) => Value::duration(duration, &cx.meter),
            None => fail!("a date is out of range"),
        },
        (Duration(a), Add, Duration(b)) => normalized(&a.plus(b), cx),
        (Duration(a), Subtract, Duration(b)) => normalized(&a.plus(&b.negated()), cx),
        (Duration(a), Divide, Number(b)) => normalized(&a.map(|count| count / b), cx),
        (Duration(a), Multiply, Number(b)) | (Number(b), Multiply, Duration(a)) => {
            normalized(&a.map(|count| count * b), cx)
        }

        (Null, _, Null) | (Date(_), Add | Subtract, Null) | (Null, Add | Subtract, Date(_)) => {
            Ok(Null)
        }
        _ => fail!(
            "`{}` does not take {} and {}",
            operator.symbol(),
            left.type_name(),
            right.type_name()
        ),
    }
}

fn concatenate(left: &Value, right: &Value, cx: &Context<'_>) -> Outcome<Value> {
    let mut writer = Writer::new(cx.env.world.settings(), cx);
    writer.value(left)?;
    writer.value(right)?;

    Value::text(&writer.finish(), &cx.meter)
}

fn repeat(text: &str, times: usize, cx: &Context<'_>) -> Outcome<Value> {
    cx.meter.check_room(text.len().saturating_mul(times))?;

    Value::text(&text.repeat(times), &cx.meter)
}

fn merge(left: &Object, right: &Object, cx: &Context<'_>) -> Outcome<Value> {
    let mut entries = objects::entries(left, cx)?;
    entries.extend(objects::entries(right, cx)?);

    Object::plain(entries, &cx.meter).map(Value::Object)
}

fn moved(date: &Date, by: &Duration) -> Outcome<Value> {
    match date.plus(by) {
        Some(date) => Ok(Value::Date(date)),
        None => fail!("a date is out of range"),
    }
}

fn normalized(duration: &Duration, cx: &Context<'_>) -> Outcome<Value> {
    if !duration.is_finite() {
        fail!("a duration is not finite");
    }
    Value::duration(duration.normalized(), &cx.meter)
}

/// `value[index]`
pub fn index(value: &Value, index: &Value, cx: &Context<'_>) -> Outcome<Value> {
    match index {
        Value::Null => Ok(Value::Null),
        Value::Text(name) => member(value, name, cx),
        Value::Number(position) => element(value, *position, cx),
        _ => fail!(
            "an index must be a string or a number, not {}",
            index.type_name()
        ),
    }
}

/// `value.name`
pub fn member(value: &Value, name: &str, cx: &Context<'_>) -> Outcome<Value> {
    cx.meter.read(name)?;

    match value {
        Value::Object(object) => objects::field(object, name, cx),
        Value::Link(link) => match cx.env.follow(link) {
            Some(note) => objects::field(&Object::Page(note), name, cx),
            None => Ok(Value::Null),
        },
        Value::List(items) => member_of_each(items, name, cx),
        Value::Date(date) => Ok(date.component(name).map_or(Value::Null, Value::Number)),
        Value::Duration(duration) => {
            Ok(duration.component(name).map_or(Value::Null, Value::Number))
        }
        Value::Text(_) => fail!("a string has no fields"),
        _ => Ok(Value::Null),
    }
}

fn member_of_each(items: &[Value], name: &str, cx: &Context<'_>) -> Outcome<Value> {
    let _level = cx.meter.descend()?;
    let mut members = Vec::with_capacity(items.len());

    for item in items {
        match member(item, name, cx) {
            Ok(member) => members.push(member),
            Err(Fault::Row(_)) => {}
            Err(fault) => return Err(fault),
        }
    }
    Value::list(members, &cx.meter)
}

fn element(value: &Value, position: f64, cx: &Context<'_>) -> Outcome<Value> {
    let is_index = position >= 0.0 && position.fract() == 0.0;
    let index = if is_index {
        position as usize
    } else {
        usize::MAX
    };

    match value {
        Value::List(items) => Ok(items.get(index).cloned().unwrap_or_default()),
        Value::Text(text) => {
            cx.meter.read(text)?;
            match text.encode_utf16().nth(index) {
                Some(unit) => Value::text(&String::from_utf16_lossy(&[unit]), &cx.meter),
                None => Ok(Value::Null),
            }
        }
        Value::Object(_) | Value::Link(_) | Value::Date(_) | Value::Duration(_) => {
            fail!("{} cannot be indexed by a number", value.type_name())
        }
        _ => Ok(Value::Null),
    }
}
