//! Evaluates an expression for one row.

use std::sync::Arc;

use super::environment::Context;
use super::fault::{Outcome, fail};
use super::functions::{self, Call, Closures};
use super::link::{Link, Origin};
use super::syntax::{Expr, Literal, Operator, Postfix};
use super::value::{Closure, Entries, Object, Scope, Value};
use super::{objects, operators};

/// The value of `expr` for `row`. `LIMIT` and inline queries have no row.
pub fn evaluate(expr: &Expr, row: Option<&Object>, cx: &Context<'_>) -> Outcome<Value> {
    let scope = Scope {
        row: row.cloned(),
        parameters: Vec::new(),
    };

    Evaluator { cx }.value(expr, &scope)
}

struct Evaluator<'a> {
    cx: &'a Context<'a>,
}

impl Closures for Evaluator<'_> {
    fn apply(&self, closure: &Closure, arguments: &[Value]) -> Outcome<Value> {
        let mut scope = closure.scope.clone();
        for (name, argument) in closure.lambda.parameters.iter().zip(arguments) {
            scope.parameters.push((Arc::clone(name), argument.clone()));
        }

        self.cx.meter.step(scope.parameters.len())?;
        self.value(&closure.lambda.body, &scope)
    }
}

impl Evaluator<'_> {
    fn value(&self, expr: &Expr, scope: &Scope) -> Outcome<Value> {
        let meter = &self.cx.meter;
        let _level = meter.descend()?;
        let bytes_before = meter.bytes();

        let value = match expr {
            Expr::Literal(literal) => Ok(self.literal(literal)),
            Expr::Variable(name) => self.variable(name, scope),
            Expr::List(items) => Value::list_of(items, meter, |item| self.value(item, scope)),
            Expr::Object(entries) => self.object(entries, scope),
            Expr::Lambda(lambda) => Value::function(lambda, scope, meter),
            Expr::Not(inner) => self
                .value(inner, scope)
                .map(|it| Value::Boolean(!it.is_truthy())),
            Expr::Call(name, arguments) => self.call(name, arguments, scope),
            Expr::Postfix(base, steps) => self.postfix(base, steps, scope),
            Expr::Chain(first, others) => self.chain(first, others, scope),
        }?;

        value.release_all_else(bytes_before, meter);
        Ok(value)
    }

    fn values(&self, exprs: &[Expr], scope: &Scope) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());

        for expr in exprs {
            values.push(self.value(expr, scope)?);
        }
        Ok(values)
    }

    fn literal(&self, literal: &Literal) -> Value {
        match literal {
            Literal::Null => Value::Null,
            Literal::Boolean(boolean) => Value::Boolean(*boolean),
            Literal::Number(number) => Value::Number(*number),
            Literal::Text(text) => Value::Text(Arc::clone(text)),
            Literal::Link(target) => Value::Link(Link {
                target: Arc::clone(target),
                origin: Origin::Query,
            }),
            Literal::Date(date) => date
                .date(self.cx.env.world.now())
                .map_or(Value::Null, Value::Date),
            Literal::Duration(duration) => Value::Duration(Arc::clone(duration)),
        }
    }

    fn variable(&self, name: &str, scope: &Scope) -> Outcome<Value> {
        if let Some(value) = scope.parameter(name) {
            return Ok(value.clone());
        }

        match (name, self.cx.env.this, &scope.row) {
            ("this", Some(note), _) => Ok(Value::Object(Object::Page(note))),
            ("this", None, _) => Object::plain(Entries::new(), &self.cx.meter).map(Value::Object),
            (_, _, Some(row)) => objects::field(row, name, self.cx),
            (_, _, None) => Ok(Value::Null),
        }
    }

    fn object(&self, written: &[(Arc<str>, Expr)], scope: &Scope) -> Outcome<Value> {
        let mut entries = Entries::new();

        for (key, expr) in written {
            entries.insert(Arc::clone(key), self.value(expr, scope)?);
        }
        Object::plain(entries, &self.cx.meter).map(Value::Object)
    }

    fn call(&self, name: &str, arguments: &[Expr], scope: &Scope) -> Outcome<Value> {
        let call = Call {
            name,
            cx: self.cx,
            closures: self,
        };

        functions::run(&call, &self.values(arguments, scope)?)
    }

    fn postfix(&self, base: &Expr, steps: &[Postfix], scope: &Scope) -> Outcome<Value> {
        let mut value = match base {
            Expr::Variable(name) if &**name == "row" && scope.parameter(name).is_none() => {
                scope.row.clone().map_or(Value::Null, Value::Object)
            }
            _ => self.value(base, scope)?,
        };

        for step in steps {
            value = self.step(&value, step, scope)?;
        }
        Ok(value)
    }

    fn step(&self, value: &Value, step: &Postfix, scope: &Scope) -> Outcome<Value> {
        match (step, value) {
            (Postfix::Member(name), _) => operators::member(value, name, self.cx),
            (Postfix::Index(index), _) => {
                operators::index(value, &self.value(index, scope)?, self.cx)
            }
            (Postfix::Apply(arguments), Value::Function(closure)) => {
                self.apply(closure, &self.values(arguments, scope)?)
            }
            (Postfix::Apply(_), _) => fail!("{} cannot be called", value.type_name()),
        }
    }

    fn chain(&self, first: &Expr, others: &[(Operator, Expr)], scope: &Scope) -> Outcome<Value> {
        let mut value = self.value(first, scope)?;

        for (operator, expr) in others {
            value = operators::apply(*operator, &value, &self.value(expr, scope)?, self.cx)?;
        }
        Ok(value)
    }
}
