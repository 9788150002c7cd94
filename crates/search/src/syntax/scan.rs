//! How the parser moves through its input.

use super::parser::{Fault, Parsed, Parser};

impl<'a> Parser<'a> {
    pub(super) fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
    }

    pub(super) fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// The text up to the next `closer` that has no backslash before it. Passes the closer too.
    pub(super) fn take_until(&mut self, closer: char) -> Option<&'a str> {
        let mut chars = self.rest.char_indices();
        while let Some((offset, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if c == closer {
                let text = self.take(offset);
                self.take(closer.len_utf8());
                return Some(text);
            }
        }
        None
    }

    /// Passes `prefix`, in any case, if it comes next.
    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let next = self.rest.get(..prefix.len());
        let found = next.is_some_and(|next| next.eq_ignore_ascii_case(prefix));
        if found {
            self.take(prefix.len());
        }
        found
    }

    /// Passes the operator that comes next, and gives its meaning.
    pub(super) fn eat_one_of<T: Copy>(&mut self, operators: &[(&str, T)]) -> Option<T> {
        for &(operator, meaning) in operators {
            if self.eat(operator) {
                return Some(meaning);
            }
        }
        None
    }

    pub(super) fn expect(&mut self, closer: &str, otherwise: &'static str) -> Parsed<()> {
        self.rest = self
            .rest
            .strip_prefix(closer)
            .ok_or(Fault::NotSyntax(otherwise))?;
        Ok(())
    }
}
