//! The built-in functions: which there are, and how lists and nulls among their arguments count.

mod aggregates;
mod call;
mod constructors;
mod dates;
mod display;
mod lists;
mod numbers;
mod regexes;
mod strings;

use std::ops::RangeInclusive;

pub use self::call::{Call, Closures};
use super::fault::{Outcome, fail};
use super::value::Value;

type Body = fn(&Call<'_>, &[Value]) -> Outcome<Value>;

struct Function {
    name: &'static str,
    arity: RangeInclusive<usize>,
    /// The positions at which a list is mapped over.
    vectorised: &'static [usize],
    nulls: Nulls,
    body: Body,
}

/// Which null arguments make the result null.
#[derive(Clone, Copy)]
enum Nulls {
    None,
    First,
    Any,
}

const MANY: usize = usize::MAX;

const fn function(
    name: &'static str,
    arity: RangeInclusive<usize>,
    vectorised: &'static [usize],
    nulls: Nulls,
    body: Body,
) -> Function {
    Function {
        name,
        arity,
        vectorised,
        nulls,
        body,
    }
}

#[rustfmt::skip]
static FUNCTIONS: &[Function] = &[
    function("list",           0..=MANY, &[],        Nulls::None,  constructors::list),
    function("array",          0..=MANY, &[],        Nulls::None,  constructors::list),
    function("object",         0..=MANY, &[],        Nulls::None,  constructors::object),
    function("typeof",         1..=1,    &[],        Nulls::None,  constructors::type_of),
    function("string",         1..=1,    &[],        Nulls::None,  constructors::string),
    function("link",           1..=2,    &[0, 1],    Nulls::First, constructors::link),
    function("link",           3..=3,    &[],        Nulls::First, constructors::link),
    function("embed",          1..=2,    &[0, 1],    Nulls::Any,   constructors::embed),
    function("elink",          1..=2,    &[0],       Nulls::First, constructors::external_link),
    function("meta",           1..=1,    &[],        Nulls::None,  constructors::meta),
    function("extract",        1..=MANY, &[0],       Nulls::First, constructors::extract),
    function("default",        2..=2,    &[0, 1],    Nulls::None,  constructors::default),
    function("ldefault",       2..=2,    &[],        Nulls::None,  constructors::default),
    function("choice",         3..=3,    &[0],       Nulls::None,  constructors::choice),

    function("number",         1..=1,    &[0],       Nulls::First, numbers::number),
    function("round",          1..=2,    &[0],       Nulls::First, numbers::round),
    function("trunc",          1..=1,    &[0],       Nulls::First, numbers::trunc),
    function("floor",          1..=1,    &[0],       Nulls::First, numbers::floor),
    function("ceil",           1..=1,    &[0],       Nulls::First, numbers::ceil),
    function("currencyformat", 1..=1,    &[],        Nulls::First, numbers::currency),
    function("currencyformat", 2..=2,    &[0],       Nulls::First, numbers::currency),
    function("hash",           2..=3,    &[],        Nulls::None,  numbers::hash),

    function("date",           1..=1,    &[0],       Nulls::First, dates::date),
    function("date",           2..=2,    &[],        Nulls::First, dates::date_in_format),
    function("dur",            1..=1,    &[0],       Nulls::First, dates::duration),
    function("striptime",      1..=1,    &[0],       Nulls::First, dates::strip_time),
    function("localtime",      1..=1,    &[0],       Nulls::First, dates::local_time),
    function("dateformat",     2..=2,    &[0],       Nulls::First, dates::format_date),
    function("durationformat", 2..=2,    &[0],       Nulls::First, dates::format_duration),

    function("min",            0..=MANY, &[],        Nulls::None,  aggregates::min),
    function("max",            0..=MANY, &[],        Nulls::None,  aggregates::max),
    function("minby",          2..=2,    &[],        Nulls::First, aggregates::min_by),
    function("maxby",          2..=2,    &[],        Nulls::First, aggregates::max_by),
    function("sum",            1..=1,    &[],        Nulls::First, aggregates::sum),
    function("product",        1..=1,    &[],        Nulls::First, aggregates::product),
    function("average",        1..=1,    &[],        Nulls::First, aggregates::average),
    function("reduce",         2..=2,    &[1],       Nulls::First, aggregates::reduce),
    function("all",            0..=MANY, &[],        Nulls::None,  aggregates::all),
    function("any",            0..=MANY, &[],        Nulls::None,  aggregates::any),
    function("none",           0..=MANY, &[],        Nulls::None,  aggregates::none),

    function("contains",       2..=2,    &[1],       Nulls::None,  lists::contains),
    function("icontains",      2..=2,    &[1],       Nulls::None,  lists::contains_in_any_case),
    function("econtains",      2..=2,    &[1],       Nulls::None,  lists::contains_exactly),
    function("length",         1..=1,    &[],        Nulls::None,  lists::length),
    function("sort",           1..=2,    &[],        Nulls::First, lists::sort),
    function("reverse",        1..=1,    &[],        Nulls::First, lists::reverse),
    function("unique",         1..=1,    &[],        Nulls::First, lists::unique),
    function("nonnull",        0..=MANY, &[],        Nulls::None,  lists::non_null),
    function("firstvalue",     1..=1,    &[],        Nulls::First, lists::first_value),
    function("filter",         2..=2,    &[],        Nulls::First, lists::filter),
    function("map",            2..=2,    &[],        Nulls::First, lists::map),
    function("flat",           1..=2,    &[],        Nulls::None,  lists::flat),
    function("slice",          1..=3,    &[],        Nulls::None,  lists::slice),
    function("join",           1..=2,    &[1],       Nulls::None,  lists::join),

    function("regextest",      2..=2,    &[0, 1],    Nulls::None,  regexes::test),
    function("regexmatch",     2..=2,    &[0, 1],    Nulls::None,  regexes::matches),
    function("regexreplace",   3..=3,    &[0, 1, 2], Nulls::Any,   regexes::replace),
    function("split",          2..=3,    &[],        Nulls::Any,   regexes::split),

    function("containsword",   2..=2,    &[0, 1],    Nulls::Any,   strings::contains_word),
    function("replace",        3..=3,    &[0, 1, 2], Nulls::Any,   strings::replace),
    function("lower",          1..=1,    &[0],       Nulls::Any,   strings::lower),
    function("upper",          1..=1,    &[0],       Nulls::Any,   strings::upper),
    function("startswith",     2..=2,    &[0, 1],    Nulls::Any,   strings::starts_with),
    function("endswith",       2..=2,    &[0, 1],    Nulls::Any,   strings::ends_with),
    function("padleft",        2..=3,    &[0, 1, 2], Nulls::Any,   strings::pad_left),
    function("padright",       2..=3,    &[0, 1, 2], Nulls::Any,   strings::pad_right),
    function("substring",      2..=3,    &[0, 1, 2], Nulls::Any,   strings::substring),
    function("truncate",       2..=3,    &[0, 1, 2], Nulls::Any,   strings::truncate),
    function("display",        1..=1,    &[],        Nulls::None,  display::display),
];

/// Calls the function that `call` names.
pub fn run(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let mut named = FUNCTIONS
        .iter()
        .filter(|it| it.name == call.name)
        .peekable();
    if named.peek().is_none() {
        fail!("there is no function `{}`", call.name);
    }

    match named.find(|function| function.arity.contains(&arguments.len())) {
        Some(function) => function.run(call, arguments),
        None => call.mismatch(arguments),
    }
}

impl Function {
    fn run(&self, call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
        let _level = call.meter().descend()?;

        if let Some(length) = self.lists(arguments).map(|(_, items)| items.len()).min() {
            return Value::list_of(0..length, call.meter(), |index| {
                call.meter().step(arguments.len())?;
                let mut each = arguments.to_vec();
                for (position, items) in self.lists(arguments) {
                    each[position] = items[index].clone();
                }
                self.run(call, &each)
            });
        }

        let gives_null = match self.nulls {
            Nulls::None => false,
            Nulls::First => arguments.first().is_some_and(Value::is_null),
            Nulls::Any => arguments.iter().any(Value::is_null),
        };
        if gives_null {
            return Ok(Value::Null);
        }

        // One pass over each argument is paid for here. A body that does more pays for the rest.
        for argument in arguments {
            match argument {
                Value::Text(text) => call.meter().read(text)?,
                Value::List(items) => call.meter().step(items.len())?,
                _ => {}
            }
        }
        (self.body)(call, arguments)
    }

    /// The lists to map over, each with its position.
    fn lists<'a>(&self, arguments: &'a [Value]) -> impl Iterator<Item = (usize, &'a [Value])> {
        let list_at = |&position: &usize| match arguments.get(position) {
            Some(Value::List(items)) => Some((position, &items[..])),
            _ => None,
        };

        self.vectorised.iter().filter_map(list_at)
    }
}
