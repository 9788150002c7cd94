//! The values of the language. Cloning one is cheap, and making one is counted.

use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;

use super::fault::Outcome;
use super::link::{Link, Origin};
use super::syntax::Lambda;
use super::time::{Date, Duration, Unit};
use crate::meter::{MAX_DEPTH, Meter, too_deep};

/// What one element of a list takes.
pub const SLOT_BYTES: usize = size_of::<Value>();
/// What one entry of an object or one variable takes, with its name's pointer and hash.
pub const ENTRY_BYTES: usize = 2 * SLOT_BYTES;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(f64),
    Text(Arc<str>),
    Date(Date),
    Duration(Arc<Duration>),
    Link(Link),
    ExternalLink(Arc<ExternalLink>),
    List(Nested<[Value]>),
    Object(Object),
    Function(Nested<Closure>),
}

pub struct ExternalLink {
    pub url: Arc<str>,
    pub display: Arc<str>,
}

pub type Entries = IndexMap<Arc<str>, Value>;

/// Something with named fields. Those of a note are worked out only when they are asked for.
#[derive(Clone)]
pub enum Object {
    Plain(Nested<Entries>),
    /// The page of the note with this index.
    Page(usize),
    /// That page's `file`.
    File(usize),
    Item(ItemId),
    /// An item that also has the fields of its page, as the rows of `TASK` do.
    Task(ItemId),
    Extended(Nested<Extended>),
}

/// A list item, by the index of its note and its own index there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ItemId {
    pub note: usize,
    pub index: usize,
}

/// A row with the field that `FLATTEN` gave it.
pub struct Extended {
    pub base: Object,
    pub name: Arc<str>,
    pub value: Value,
}

/// A lambda with the variables that it was made among.
pub struct Closure {
    pub lambda: Arc<Lambda>,
    pub scope: Scope,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub row: Option<Object>,
    /// The parameters of the lambdas around, innermost last.
    pub parameters: Vec<(Arc<str>, Value)>,
}

impl Scope {
    pub fn parameter(&self, name: &str) -> Option<&Value> {
        let (_, value) = self.parameters.iter().rfind(|(own, _)| **own == *name)?;

        Some(value)
    }
}

/// Something that holds values. Its depth is bounded, so that dropping it cannot overflow the stack.
pub struct Nested<T: ?Sized> {
    contents: Arc<T>,
    depth: usize,
}

impl<T: ?Sized> Nested<T> {
    fn new(contents: Arc<T>, inner_depths: impl Iterator<Item = usize>) -> Outcome<Nested<T>> {
        let depth = 1 + inner_depths.max().unwrap_or(0);

        if depth > MAX_DEPTH {
            return Err(too_deep().into());
        }
        Ok(Nested { contents, depth })
    }
}

impl<T: ?Sized> Clone for Nested<T> {
    fn clone(&self) -> Nested<T> {
        Nested {
            contents: Arc::clone(&self.contents),
            depth: self.depth,
        }
    }
}

impl<T: ?Sized> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.contents
    }
}

impl Object {
    pub fn plain(entries: Entries, meter: &Meter<'_>) -> Outcome<Object> {
        meter.allocate(size_of::<Entries>() + entries.len() * ENTRY_BYTES)?;
        let entries = Arc::new(entries);

        Nested::new(Arc::clone(&entries), entries.values().map(Value::depth)).map(Object::Plain)
    }

    /// This object with one more field, which hides any other of that name.
    pub fn with(&self, name: &Arc<str>, value: Value, meter: &Meter<'_>) -> Outcome<Object> {
        meter.allocate(size_of::<Extended>())?;
        let depths = [self.depth(), value.depth()];
        let extended = Extended {
            base: self.clone(),
            name: Arc::clone(name),
            value,
        };

        Nested::new(Arc::new(extended), depths.into_iter()).map(Object::Extended)
    }

    /// This object before any `FLATTEN`.
    pub fn base(&self) -> &Object {
        match self {
            Object::Extended(extended) => extended.base.base(),
            _ => self,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Object::Plain(entries) => entries.depth,
            Object::Extended(extended) => extended.depth,
            _ => 0,
        }
    }
}

impl Value {
    pub fn text(text: &str, meter: &Meter<'_>) -> Outcome<Value> {
        meter.allocate(text.len())?;

        Ok(Value::Text(text.into()))
    }

    pub fn count(count: usize) -> Value {
        Value::Number(count as f64)
    }

    pub fn link(link: Link, meter: &Meter<'_>) -> Outcome<Value> {
        meter.allocate(link.target.bytes())?;

        Ok(Value::Link(link))
    }

    pub fn duration(duration: Duration, meter: &Meter<'_>) -> Outcome<Value> {
        meter.allocate(size_of::<Duration>())?;

        Ok(Value::Duration(Arc::new(duration)))
    }

    pub fn list(items: Vec<Value>, meter: &Meter<'_>) -> Outcome<Value> {
        meter.allocate(items.len() * SLOT_BYTES)?;
        let items: Arc<[Value]> = items.into();

        Nested::new(Arc::clone(&items), items.iter().map(Value::depth)).map(Value::List)
    }

    /// A list of what `make` gives for each of `items`.
    pub fn list_of<T>(
        items: impl IntoIterator<Item = T>,
        meter: &Meter<'_>,
        mut make: impl FnMut(T) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let items = items.into_iter();
        let mut values = Vec::with_capacity(items.size_hint().0);

        for item in items {
            meter.check_room(values.len() * SLOT_BYTES)?;
            values.push(make(item)?);
        }
        Value::list(values, meter)
    }

    pub fn texts<T: AsRef<str>>(
        texts: impl IntoIterator<Item = T>,
        meter: &Meter<'_>,
    ) -> Outcome<Value> {
        Value::list_of(texts, meter, |text| Value::text(text.as_ref(), meter))
    }

    pub fn object<K: Into<Arc<str>>>(
        entries: impl IntoIterator<Item = (K, Value)>,
        meter: &Meter<'_>,
    ) -> Outcome<Value> {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value));

        Object::plain(entries.collect(), meter).map(Value::Object)
    }

    pub fn function(lambda: &Arc<Lambda>, scope: &Scope, meter: &Meter<'_>) -> Outcome<Value> {
        meter.allocate(size_of::<Closure>() + scope.parameters.len() * ENTRY_BYTES)?;
        let closure = Closure {
            lambda: Arc::clone(lambda),
            scope: scope.clone(),
        };

        let parameters = scope.parameters.iter().map(|(_, value)| value.depth());
        let depths = parameters.chain(scope.row.as_ref().map(Object::depth));
        Nested::new(Arc::new(closure), depths).map(Value::Function)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Value::Null => false,
            Value::Boolean(boolean) => *boolean,
            Value::Number(number) => *number != 0.0,
            Value::Text(text) => !text.is_empty(),
            Value::Date(date) => !date.instant().is_zero(),
            Value::Duration(duration) => duration.length(Unit::Second) != 0.0,
            Value::Link(link) => {
                matches!(link.origin, Origin::Note(_)) || !link.target.parts().path.is_empty()
            }
            Value::List(items) => !items.is_empty(),
            Value::Object(Object::Plain(entries)) => !entries.is_empty(),
            Value::Object(_) | Value::ExternalLink(_) | Value::Function(_) => true,
        }
    }

    /// What `typeof` gives.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Null => "null",
            Value::Boolean(_) => "boolean",
            Value::Number(_) => "number",
            Value::Text(_) => "string",
            Value::Date(_) => "date",
            Value::Duration(_) => "duration",
            Value::Link(_) => "link",
            Value::ExternalLink(_) => "widget",
            Value::List(_) => "array",
            Value::Object(_) => "object",
            Value::Function(_) => "function",
        }
    }

    /// Tells `meter` that this value is all that is left of what was made since it had `bytes_before`.
    pub fn release_all_else(&self, bytes_before: usize, meter: &Meter<'_>) {
        let held = match self {
            Value::Text(text) => text.len(),
            Value::Duration(_) => size_of::<Duration>(),
            Value::Link(link) => link.target.bytes(),
            Value::ExternalLink(link) => link.url.len() + link.display.len(),
            // Only a walk could tell how much it holds.
            _ if self.depth() > 0 => return,
            _ => 0,
        };

        meter.release_above(bytes_before + held);
    }

    fn depth(&self) -> usize {
        match self {
            Value::List(items) => items.depth,
            Value::Object(object) => object.depth(),
            Value::Function(closure) => closure.depth,
            _ => 0,
        }
    }
}
