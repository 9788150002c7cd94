//! Parses Bases expressions.

use std::sync::Arc;

use notes::text::head;
use notes::{Error, Result, bail, error};
use serde::de::DeserializeOwned;

use super::expr::{self, Arithmetic, Comparison, Expr};
use super::value::Value;
use crate::js::{self, Flags, Regex};
use crate::meter::Meter;

/// Evaluation recurses, so both nesting and chains of operators are limited.
const MAX_DEPTH: usize = 100;

/// Each regular expression can hold megabytes while the view runs.
const MAX_REGEXES: usize = 100;

// How much of an expression an error quotes.
const QUOTED_SOURCE_CHARS: usize = 200;
const QUOTED_UNEXPECTED_CHARS: usize = 20;

/// Loosest first. Within a level, a longer operator comes before its prefix.
const LEVELS: [&[(&str, Infix)]; 6] = [
    &[("||", Infix::Or)],
    &[("&&", Infix::And)],
    &[
        ("==", Infix::Comparison(Comparison::Equal)),
        ("!=", Infix::Comparison(Comparison::NotEqual)),
    ],
    &[
        ("<=", Infix::Comparison(Comparison::LessOrEqual)),
        (">=", Infix::Comparison(Comparison::GreaterOrEqual)),
        ("<", Infix::Comparison(Comparison::Less)),
        (">", Infix::Comparison(Comparison::Greater)),
    ],
    &[
        ("+", Infix::Arithmetic(Arithmetic::Add)),
        ("-", Infix::Arithmetic(Arithmetic::Subtract)),
    ],
    &[
        ("*", Infix::Arithmetic(Arithmetic::Multiply)),
        ("/", Infix::Arithmetic(Arithmetic::Divide)),
        ("%", Infix::Arithmetic(Arithmetic::Remainder)),
    ],
];

/// An operator that stands between two expressions.
#[derive(Clone, Copy)]
enum Infix {
    Or,
    And,
    Comparison(Comparison),
    Arithmetic(Arithmetic),
}

impl Infix {
    fn join(self, left: Expr, right: Expr) -> Expr {
        match self {
            Infix::Or => Expr::Any(vec![left, right]),
            Infix::And => Expr::All(vec![left, right]),
            Infix::Comparison(operator) => Expr::Comparison(operator, left.into(), right.into()),
            Infix::Arithmetic(operator) => Expr::Arithmetic(operator, left.into(), right.into()),
        }
    }
}

/// Compiles the regular expressions of one view, which comes before any row is metered.
#[derive(Default)]
pub(super) struct Compiler {
    count: usize,
    meter: Meter<'static>,
}

impl Compiler {
    fn compile(&mut self, source: &str, flags: &str) -> Result<Regex> {
        self.count += 1;
        if self.count > MAX_REGEXES {
            bail!(TooLarge, "more than {MAX_REGEXES} regular expressions");
        }

        let compile = || Regex::new(source, Flags::parse(flags)?);
        let compiled = self.meter.timed(0, compile)?;
        compiled.map_err(|refusal| error!(Invalid, "a regular expression {refusal}"))
    }
}

pub(super) fn parse(source: &str, compiler: &mut Compiler) -> Result<Expr> {
    let mut parser = Parser {
        rest: source,
        depth: 0,
        compiler,
    };

    parser.whole().map_err(|cause| {
        let quoted = head(source, QUOTED_SOURCE_CHARS);
        Error {
            message: format!("{} in `{quoted}`; correct that expression", cause.message),
            ..cause
        }
    })
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    compiler: &'a mut Compiler,
}

impl<'a> Parser<'a> {
    fn whole(&mut self) -> Result<Expr> {
        let expr = self.expression()?;
        if !self.rest.trim().is_empty() {
            return Err(self.unexpected());
        }
        Ok(expr)
    }

    fn expression(&mut self) -> Result<Expr> {
        self.binary(0)
    }

    /// Operands with the operators of one of the [`LEVELS`] between them.
    fn binary(&mut self, level: usize) -> Result<Expr> {
        let Some(operators) = LEVELS.get(level) else {
            return self.unary();
        };
        let outer_depth = self.depth;

        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.eat_one_of(operators) {
            self.deepen()?;
            let right = self.binary(level + 1)?;
            left = operator.join(left, right);
        }

        self.depth = outer_depth;
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        let outer_depth = self.depth;
        self.deepen()?;

        let expr = if self.eat("!") {
            Expr::Not(Box::new(self.unary()?))
        } else if self.eat("-") {
            let minus_one = Expr::Literal(Value::Number(-1.0));
            Infix::Arithmetic(Arithmetic::Multiply).join(self.unary()?, minus_one)
        } else {
            self.postfix()?
        };

        self.depth = outer_depth;
        Ok(expr)
    }

    /// An operand, and any `[key]`, `.field` and `.method()` after it.
    fn postfix(&mut self) -> Result<Expr> {
        let mut expr = self.primary()?;
        loop {
            if self.eat("[") {
                let key = self.expression()?;
                self.expect("]")?;
                expr = Expr::Member(Box::new(expr), Box::new(key));
            } else if self.eat(".") {
                expr = self.field_or_method(expr)?;
            } else {
                return Ok(expr);
            }
            self.deepen()?;
        }
    }

    fn field_or_method(&mut self, owner: Expr) -> Result<Expr> {
        let name = self.name()?;
        if !self.eat("(") {
            return Ok(Expr::field(owner, name));
        }

        let method = callable(name)?;
        Ok(Expr::Method(Box::new(owner), method, self.list(")")?))
    }

    fn primary(&mut self) -> Result<Expr> {
        self.skip_space();
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.eat("[") {
            return self.list("]").map(Expr::List);
        }

        match self.rest.chars().next() {
            Some(quote @ ('"' | '\'')) => self.string(quote).map(Expr::Literal),
            Some('/') => self.regex().map(Expr::Literal),
            Some('0'..='9') => self.number().map(Expr::Literal),
            _ => self.name_or_function(),
        }
    }

    fn name_or_function(&mut self) -> Result<Expr> {
        Ok(match self.name()? {
            "true" => Expr::Literal(Value::Bool(true)),
            "false" => Expr::Literal(Value::Bool(false)),
            "null" => Expr::Literal(Value::Null),
            name if self.eat("(") => Expr::Function(callable(name)?, self.list(")")?),
            name => Expr::Name(name.to_owned()),
        })
    }

    /// Expressions with commas between them, up to `closer`.
    fn list(&mut self, closer: &str) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.expression()?);
        }
        Ok(items)
    }

    fn name(&mut self) -> Result<&'a str> {
        self.skip_space();
        match self.take_while(is_in_name) {
            "" => Err(self.unexpected()),
            name => Ok(name),
        }
    }

    fn number(&mut self) -> Result<Value> {
        let digits = self.take_while(|c| c.is_ascii_digit() || c == '.');
        let number = digits.parse().map_err(|_| self.unexpected())?;
        Ok(Value::Number(number))
    }

    fn string(&mut self, quote: char) -> Result<Value> {
        let written = self.quoted(quote)?;
        Ok(Value::Text(unescape(written)))
    }

    fn regex(&mut self) -> Result<Value> {
        let source = self.quoted('/')?;
        let flags = self.take_while(|c| c.is_ascii_lowercase());

        let pattern = self.compiler.compile(source, flags)?;
        Ok(Value::Regex(Arc::new(pattern)))
    }

    /// What stands between the `quote` that comes next and its partner, with its backslashes.
    fn quoted(&mut self, quote: char) -> Result<&'a str> {
        let Some((inside, rest)) = split_quoted(self.rest, quote) else {
            bail!(Invalid, "no closing {quote}");
        };

        self.rest = rest;
        Ok(inside)
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            bail!(Invalid, "more than {MAX_DEPTH} levels of nesting");
        }
        Ok(())
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Passes `token`, if it is what comes next after any space.
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn eat_one_of(&mut self, operators: &[(&str, Infix)]) -> Option<Infix> {
        for &(token, operator) in operators {
            if self.eat(token) {
                return Some(operator);
            }
        }
        None
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if !self.eat(token) {
            return Err(self.unexpected());
        }
        Ok(())
    }

    fn unexpected(&self) -> Error {
        let next = head(self.rest.trim(), QUOTED_UNEXPECTED_CHARS);
        error!(Invalid, "unexpected {next:?}")
    }
}

/// The function or method called `name`.
fn callable<T: DeserializeOwned>(name: &str) -> Result<T> {
    let quoted = head(name, QUOTED_SOURCE_CHARS);
    expr::named(name).ok_or_else(|| error!(Invalid, "unknown function {quoted:?}"))
}

/// What stands between the `quote` that `source` starts with and its partner, and what follows.
pub(super) fn split_quoted(source: &str, quote: char) -> Option<(&str, &str)> {
    if quote == '/' {
        return js::split_literal(source);
    }
    let inside = source.strip_prefix(quote)?;

    let mut chars = inside.char_indices();
    while let Some((offset, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if c == quote {
            return Some((&inside[..offset], chars.as_str()));
        }
    }
    None
}

pub(super) fn is_in_name(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || matches!(c, '_' | '$')
    } else {
        !c.is_whitespace()
    }
}

pub(super) fn unescape(written: &str) -> String {
    let mut text = String::new();
    let mut chars = written.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            text.push(c);
            continue;
        }

        match chars.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(other) => text.push(other),
            None => {}
        }
    }
    text
}
