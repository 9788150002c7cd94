//! Lines such as `(done) AND NOT (has tags)`.
//!
//! A filter's text can hold brackets, so the plugin does not count them. It splits the line where
//! an operator stands between two delimiters, and treats the delimiters at each piece's ends as
//! grouping.

use std::iter::Peekable;
use std::vec;

use notes::{Error, Result, Span, error};

use super::filter::Filter;
use crate::meter::Meter;

const DELIMITERS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('"', '"')];
/// The loosest first.
const OPERATORS: [(&str, Operator); 3] = [
    ("OR", Operator::Or),
    ("AND", Operator::And),
    ("XOR", Operator::Xor),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    Xor,
}

#[derive(Clone, PartialEq)]
pub(super) enum Token {
    Open,
    Close,
    Not,
    Between(Operator),
    /// Where a filter's text is in the line.
    Filter(Span),
}

#[derive(Clone, Copy)]
struct Delimiters {
    open: char,
    close: char,
}

/// `None` unless `line` starts and ends as a combination does.
pub(super) fn tokens(line: &str) -> Option<Vec<Token>> {
    let opened = line.strip_prefix("NOT").unwrap_or(line).trim_start();
    let (open, close) = DELIMITERS
        .into_iter()
        .find(|&(open, close)| opened.starts_with(open) && opened.ends_with(close))?;
    let delimiters = Delimiters { open, close };

    let mut tokens = Vec::new();
    let mut start = 0;
    for (at, _) in line.match_indices(close) {
        if let Some((operator, next)) = delimiters.operator_in(&line[at + 1..]) {
            delimiters.push_piece(&mut tokens, line, start..at + 1);
            tokens.push(Token::Between(operator));
            start = line.len() - next.len();
        }
    }
    delimiters.push_piece(&mut tokens, line, start..line.len());
    Some(tokens)
}

impl Delimiters {
    /// The operator that `text` starts with, if a piece follows it, and the text from that piece on.
    fn operator_in(self, text: &str) -> Option<(Operator, &str)> {
        let text = text.trim_start();
        let (operator, next) = OPERATORS
            .iter()
            .find_map(|&(name, it)| Some((it, text.strip_prefix(name)?.trim_start())))?;

        let is_negated = operator != Operator::Xor && self.after_not(next).is_some();
        (is_negated || next.starts_with(self.open)).then_some((operator, next))
    }

    fn after_not(self, text: &str) -> Option<&str> {
        let rest = text.strip_prefix("NOT")?.trim_start();
        rest.starts_with(self.open).then_some(rest)
    }

    fn push_piece(self, tokens: &mut Vec<Token>, line: &str, piece: Span) {
        let mut rest = &line[piece.clone()];
        loop {
            if let Some(inner) = rest.strip_prefix(self.open) {
                tokens.push(Token::Open);
                rest = inner.trim_start();
            } else if let Some(negated) = self.after_not(rest) {
                tokens.push(Token::Not);
                rest = negated;
            } else {
                break;
            }
        }

        let start = piece.end - rest.len();
        let filter = rest.trim_end_matches([self.close, ' ']);
        tokens.push(Token::Filter(start..start + filter.len()));
        tokens.extend(
            rest[filter.len()..]
                .matches(self.close)
                .map(|_| Token::Close),
        );
    }
}

/// `read` reads the filter at a span.
pub(super) fn parse(
    tokens: Vec<Token>,
    read: &dyn Fn(Span) -> Result<Filter>,
    meter: &Meter<'_>,
) -> Result<Filter> {
    let mut parser = Parser {
        tokens: tokens.into_iter().peekable(),
        read,
        meter,
    };
    let filter = parser.chain(0)?;
    match parser.tokens.next() {
        None => Ok(filter),
        Some(_) => Err(unbalanced()),
    }
}

struct Parser<'a> {
    tokens: Peekable<vec::IntoIter<Token>>,
    read: &'a dyn Fn(Span) -> Result<Filter>,
    meter: &'a Meter<'a>,
}

impl Parser<'_> {
    /// Operands with the operator of this `level` between them.
    fn chain(&mut self, level: usize) -> Result<Filter> {
        let Some(&(_, operator)) = OPERATORS.get(level) else {
            return self.operand();
        };

        let mut operands = vec![self.chain(level + 1)?];
        while self.tokens.next_if_eq(&Token::Between(operator)).is_some() {
            operands.push(self.chain(level + 1)?);
        }
        Ok(match operands.len() {
            1 => operands.remove(0),
            _ => Filter::Chain(operator, operands),
        })
    }

    fn operand(&mut self) -> Result<Filter> {
        let _level = self.meter.descend()?;
        match self.tokens.next() {
            Some(Token::Not) => Ok(self.operand()?.negated()),
            Some(Token::Filter(span)) => (self.read)(span),
            Some(Token::Open) => {
                let inner = self.chain(0)?;
                self.tokens
                    .next_if_eq(&Token::Close)
                    .ok_or_else(unbalanced)?;
                Ok(inner)
            }
            _ => Err(unbalanced()),
        }
    }
}

fn unbalanced() -> Error {
    error!(
        Invalid,
        "the brackets do not pair up; if a filter ends in one, use another kind around each filter"
    )
}
