//! Evaluates an expression for one row: what its names mean, and which of its parts are run.

use std::cell::RefCell;
use std::collections::HashMap;

use notes::path::Kind;
use notes::{Result, bail};

use super::context::Context;
use super::expr::{Comparison, Expr, Function, Method};
use super::value::{ITEM_WEIGHT, Value};
use super::world::World;
use super::{compare, cost, fields, functions, methods, operators};

/// A base's formulas by name. One that cannot be parsed is an error only where it is used.
pub(super) type Formulas = HashMap<String, Result<Expr>>;

pub(super) struct Evaluator<'a> {
    context: Context<'a>,
    /// The path of the note that `this` stands for.
    this: Option<&'a str>,
    formulas: &'a Formulas,
    /// The formulas that have been asked for so far.
    progress: RefCell<HashMap<String, Progress>>,
    /// What `values` stands for, in a summary.
    values: Option<Value>,
    /// The list methods that are running, innermost last.
    turns: RefCell<Vec<Turn>>,
}

enum Progress {
    Started,
    Done(Value),
}

/// The variables of `filter`, `map` or `reduce` at one item of the list.
struct Turn {
    value: Value,
    index: usize,
    /// Only `reduce` has one.
    accumulator: Option<Value>,
}

impl Turn {
    fn at(index: usize, value: Value) -> Turn {
        Turn {
            value,
            index,
            accumulator: None,
        }
    }

    fn variable(&self, name: &str) -> Option<Value> {
        match name {
            "value" => Some(self.value.clone()),
            "index" => Some(Value::Number(self.index as f64)),
            "acc" => self.accumulator.clone(),
            _ => None,
        }
    }
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the row of the file at `path`.
    pub fn new(
        world: &'a dyn World,
        formulas: &'a Formulas,
        this: Option<&'a str>,
        path: &'a str,
    ) -> Self {
        Evaluator {
            context: Context::new(world, path),
            this,
            formulas,
            progress: RefCell::default(),
            values: None,
            turns: RefCell::default(),
        }
    }

    /// Makes this an evaluator for a summary of `values`.
    pub fn with_values(self, values: Vec<Value>) -> Self {
        Evaluator {
            values: Some(Value::List(values)),
            ..self
        }
    }

    pub fn eval(&self, expr: &Expr) -> Result<Value> {
        let meter = &self.context.meter;
        let _level = meter.descend()?;

        let outcome = self.eval_unmetered(expr);
        // A function that exhausted the meter may have returned any value or error.
        meter.check()?;

        let value = outcome?;
        meter.check_depth(value.depth())?;
        meter.allocate(ITEM_WEIGHT + value.weight())?;
        Ok(value)
    }

    /// Also pays for comparing the value or spelling it out, which the caller is about to do.
    pub fn eval_to_read(&self, expr: &Expr) -> Result<Value> {
        let value = self.eval(expr)?;
        self.context.meter.spend(cost::of_value(&value))?;
        Ok(value)
    }

    /// Fails if the row has run over a limit, or the call must stop.
    pub fn check(&self) -> Result<()> {
        self.context.meter.check()
    }

    /// Where among the values of a `groupOrder` this group is, if it is there.
    pub fn place_of_group(&self, group: &Value, listed: &[Value]) -> Result<Option<usize>> {
        let reading = cost::of_value(group);
        for (place, value) in listed.iter().enumerate() {
            self.context.meter.spend(reading + cost::of_value(value))?;

            let are_both_empty = group.is_empty() && value.is_empty();
            if are_both_empty || compare::equal(&self.context, group, value) {
                return Ok(Some(place));
            }
        }
        self.check().map(|()| None)
    }

    pub fn holds(&self, condition: &Expr) -> Result<bool> {
        Ok(self.eval(condition)?.is_truthy())
    }

    fn eval_each(&self, exprs: &[Expr]) -> Result<Vec<Value>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn eval_or_null(&self, expr: Option<&Expr>) -> Result<Value> {
        match expr {
            Some(expr) => self.eval(expr),
            None => Ok(Value::Null),
        }
    }

    fn eval_unmetered(&self, expr: &Expr) -> Result<Value> {
        match expr {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Name(name) => self.name(name),
            Expr::List(items) => self.eval_each(items).map(Value::List),
            Expr::All(parts) => self.all_hold(parts).map(Value::Bool),
            Expr::Any(parts) => self.any_holds(parts).map(Value::Bool),
            Expr::Not(inner) => Ok(Value::Bool(!self.holds(inner)?)),
            Expr::Comparison(operator, left, right) => self.comparison(*operator, left, right),
            Expr::Arithmetic(operator, left, right) => {
                let left = self.eval_to_read(left)?;
                let right = self.eval_to_read(right)?;
                operators::calculate(*operator, &left, &right)
            }
            Expr::Member(owner, key) => self.member(owner, key),
            Expr::Function(function, arguments) => self.function(*function, arguments),
            Expr::Method(receiver, method, arguments) => self.method(receiver, *method, arguments),
        }
    }

    fn all_hold(&self, conditions: &[Expr]) -> Result<bool> {
        for condition in conditions {
            if !self.holds(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn any_holds(&self, conditions: &[Expr]) -> Result<bool> {
        for condition in conditions {
            if self.holds(condition)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn comparison(&self, operator: Comparison, left: &Expr, right: &Expr) -> Result<Value> {
        let left_value = self.eval_to_read(left)?;
        let right_value = self.eval_to_read(right)?;

        if !matches!(operator, Comparison::Equal | Comparison::NotEqual) {
            self.check_date_bound(&left_value, right)?;
            self.check_date_bound(&right_value, left)?;
        }

        let holds = operators::compare(&self.context, operator, &left_value, &right_value);
        Ok(Value::Bool(holds))
    }

    /// Against a bound such as `"2026-12"`, every date would silently fail.
    fn check_date_bound(&self, value: &Value, bound: &Expr) -> Result<()> {
        let (Value::Date(..), Expr::Literal(bound @ Value::Text(text))) = (value, bound) else {
            return Ok(());
        };

        if !text.is_empty() && compare::order(&self.context, value, bound).is_none() {
            bail!(
                Invalid,
                "a date cannot be compared with {text:?}; write it as YYYY-MM-DD"
            );
        }
        Ok(())
    }

    fn name(&self, name: &str) -> Result<Value> {
        for turn in self.turns.borrow().iter().rev() {
            if let Some(value) = turn.variable(name) {
                return Ok(value);
            }
        }

        if let ("values", Some(values)) = (name, &self.values) {
            return Ok(values.clone());
        }

        let path = self.context.path;
        match (name, self.this) {
            ("file", _) => Ok(Value::File(path.to_owned())),
            ("note", _) => fields::of_file(&self.context, path, "properties"),
            ("this", Some(this)) => Ok(Value::File(this.to_owned())),
            ("this", None) => bail!(
                Invalid,
                "the base uses `this`; name a note in the argument `this`"
            ),
            _ => Ok(self.context.property(path, name)),
        }
    }

    fn member(&self, owner: &Expr, key: &Expr) -> Result<Value> {
        let context = &self.context;
        let key = self.eval_to_read(key)?;

        if let Expr::Name(owner) = owner {
            match (owner.as_str(), key.to_string().as_str(), self.this) {
                ("note", name, _) => return Ok(context.property(context.path, name)),
                ("formula", name, _) => return self.formula(name),
                ("this", "note", Some(this)) => {
                    return fields::of_file(context, this, "properties");
                }
                ("this", name, Some(this)) if name != "file" => {
                    return Ok(context.property(this, name));
                }
                _ => {}
            }
        }

        fields::of_value(context, &self.eval(owner)?, &key)
    }

    /// A formula's value, which is worked out once for each row.
    fn formula(&self, name: &str) -> Result<Value> {
        let formula = match self.formulas.get(name) {
            Some(Ok(formula)) => formula,
            Some(Err(cause)) => return Err(cause.clone()),
            None => bail!(Invalid, "there is no formula {name:?}; define it"),
        };

        match self.progress.borrow().get(name) {
            Some(Progress::Done(value)) => return Ok(value.clone()),
            Some(Progress::Started) => bail!(
                Invalid,
                "the formula {name:?} refers to itself; break the cycle"
            ),
            None => {}
        }

        self.record(name, Progress::Started);
        let outcome = self.eval(formula);
        match &outcome {
            Ok(value) => self.record(name, Progress::Done(value.clone())),
            // The next column that uses it must meet the same error, and not a cycle.
            Err(_) => self.forget(name),
        }
        outcome
    }

    fn record(&self, formula: &str, state: Progress) {
        self.progress.borrow_mut().insert(formula.to_owned(), state);
    }

    fn forget(&self, formula: &str) {
        self.progress.borrow_mut().remove(formula);
    }

    fn function(&self, function: Function, arguments: &[Expr]) -> Result<Value> {
        if let (Function::If, [condition, branches @ ..]) = (function, arguments) {
            let branch = if self.holds(condition)? {
                branches.first()
            } else {
                branches.get(1)
            };
            return self.eval_or_null(branch);
        }

        functions::call(&self.context, function, &self.eval_each(arguments)?)
    }

    fn method(&self, receiver: &Expr, method: Method, arguments: &[Expr]) -> Result<Value> {
        if let (Method::Contains, [wanted]) = (method, arguments)
            && let Some(is_linked) = self.link_shortcut(receiver, wanted)?
        {
            return Ok(Value::Bool(is_linked));
        }

        let receiver = self.eval(receiver)?;
        if let (Method::Filter | Method::Map | Method::Reduce, [body, rest @ ..]) =
            (method, arguments)
        {
            return self.list_method(receiver, method, body, rest.first());
        }

        let arguments = self.eval_each(arguments)?;
        methods::call(&self.context, &receiver, method, &arguments)
    }

    /// Answers `a.links.contains(b)` and `b.backlinks.contains(a)` on two files, without building
    /// the list for each row. `None` for any other call, which is then evaluated as usual.
    fn link_shortcut(&self, list: &Expr, wanted: &Expr) -> Result<Option<bool>> {
        let Expr::Member(owner, field) = list else {
            return Ok(None);
        };
        let Expr::Literal(Value::Text(field)) = field.as_ref() else {
            return Ok(None);
        };
        // `this.links` is a property.
        if matches!(owner.as_ref(), Expr::Name(name) if name != "file") {
            return Ok(None);
        }

        let (source, target) = match field.as_str() {
            "links" => (owner.as_ref(), wanted),
            "backlinks" => (wanted, owner.as_ref()),
            _ => return Ok(None),
        };
        let source = self.eval(source)?;
        let target = self.eval(target)?;
        let (Value::File(source), Value::File(_)) = (source, &target) else {
            return Ok(None);
        };

        // A base has links, but is no file's backlink.
        if field == "backlinks" && !Kind::of(&source).is_page() {
            return Ok(Some(false));
        }
        Ok(Some(compare::has_link(&self.context, &source, &target)))
    }

    /// `filter`, `map` or `reduce`, which run `body` on each item.
    fn list_method(
        &self,
        receiver: Value,
        method: Method,
        body: &Expr,
        initial: Option<&Expr>,
    ) -> Result<Value> {
        if matches!(receiver, Value::Null) {
            return Ok(Value::Null);
        }

        let items = receiver.into_list();
        let initial = self.eval_or_null(initial)?;
        match method {
            Method::Filter => self.filter(items, body),
            Method::Map => self.map(items, body),
            _ => self.reduce(items, body, initial),
        }
    }

    fn filter(&self, items: Vec<Value>, body: &Expr) -> Result<Value> {
        let mut kept = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            let verdict = self.eval_in(Turn::at(index, item.clone()), body)?;
            if verdict.is_truthy() {
                kept.push(item);
            }
        }
        Ok(Value::List(kept))
    }

    fn map(&self, items: Vec<Value>, body: &Expr) -> Result<Value> {
        let mut results = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            results.push(self.eval_in(Turn::at(index, item), body)?);
        }
        Ok(Value::List(results))
    }

    fn reduce(&self, items: Vec<Value>, body: &Expr, initial: Value) -> Result<Value> {
        let mut total = initial;
        for (index, item) in items.into_iter().enumerate() {
            let turn = Turn {
                accumulator: Some(total),
                ..Turn::at(index, item)
            };
            total = self.eval_in(turn, body)?;
        }
        Ok(total)
    }

    fn eval_in(&self, turn: Turn, body: &Expr) -> Result<Value> {
        self.turns.borrow_mut().push(turn);
        let outcome = self.eval(body);
        self.turns.borrow_mut().pop();
        outcome
    }
}
