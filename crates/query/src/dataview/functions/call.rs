//! What a function's body is given besides its arguments.

use notes::text::listing;

use crate::dataview::environment::Context;
use crate::dataview::fault::{Outcome, fail};
use crate::dataview::value::{Closure, Value};
use crate::meter::Meter;

/// What runs the lambdas that a function is given.
pub trait Closures {
    fn apply(&self, closure: &Closure, arguments: &[Value]) -> Outcome<Value>;
}

pub struct Call<'a> {
    pub name: &'a str,
    pub cx: &'a Context<'a>,
    pub closures: &'a dyn Closures,
}

impl Call<'_> {
    pub(super) fn meter(&self) -> &Meter<'_> {
        &self.cx.meter
    }

    pub(super) fn text(&self, text: &str) -> Outcome<Value> {
        Value::text(text, self.meter())
    }

    pub(super) fn list(&self, items: Vec<Value>) -> Outcome<Value> {
        Value::list(items, self.meter())
    }

    pub(super) fn apply(&self, closure: &Closure, item: &Value) -> Outcome<Value> {
        self.closures.apply(closure, std::slice::from_ref(item))
    }

    pub(super) fn mismatch<T>(&self, arguments: &[Value]) -> Outcome<T> {
        let types = listing(arguments.iter().map(Value::type_name));

        fail!("`{}` does not take ({types})", self.name)
    }
}

/// The elements of a lone list, or else the arguments themselves.
pub(super) fn spread(arguments: &[Value]) -> &[Value] {
    match arguments {
        [Value::List(items)] => items,
        _ => arguments,
    }
}
