//! A place in a query's text, with the steps that all of the grammar shares.

use std::sync::Arc;

use notes::text::{Lines, head, line_start, without_bom};
use notes::{Error, Result, Span, bail, error};

use super::mention::{Mention, MentionKind};
use crate::dataview::link::PackedLink;
use crate::dataview::scan;

const MAX_BYTES: usize = 100_000;
const MAX_NESTING: usize = 64;
/// How many characters of what it found an error quotes.
const QUOTED_CHARS: usize = 20;

pub struct Cursor<'a> {
    text: &'a str,
    pub rest: &'a str,
    nesting: usize,
    pub mentions: Vec<Mention>,
    /// The names in scope that the query made itself, and that are therefore no fields.
    pub own_names: Vec<Arc<str>>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Result<Cursor<'a>> {
        if text.len() > MAX_BYTES {
            bail!(
                TooLarge,
                "the query is over {MAX_BYTES} bytes; make it shorter"
            );
        }

        Ok(Cursor {
            text,
            rest: without_bom(text),
            nesting: 0,
            mentions: Vec::new(),
            own_names: Vec::new(),
        })
    }

    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn text_since(&self, start: usize) -> &'a str {
        &self.text[start..self.offset()]
    }

    pub fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    /// Takes `symbol` and the spaces before it, or nothing.
    pub fn symbol(&mut self, symbol: &str) -> bool {
        let mut ahead = self.rest.trim_start();
        let found = scan::symbol(&mut ahead, symbol);

        if found {
            self.rest = ahead;
        }
        found
    }

    /// Takes the words of `keyword`, in any case, and the spaces before them, or nothing.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = self.rest;

        for word in keyword.split(' ') {
            ahead = ahead.trim_start();
            if !scan::word(&mut ahead, word) || ahead.starts_with(char::is_alphanumeric) {
                return false;
            }
        }
        self.rest = ahead;
        true
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.symbol(symbol) {
            return Ok(());
        }
        Err(self.expected(&format!("`{symbol}`")))
    }

    /// The error for finding something other than `wanted` next.
    pub fn expected(&self, wanted: &str) -> Error {
        let next = self.rest.trim_start();
        let offset = self.text.len() - next.len();
        let line = Lines::new(self.text).number(offset);
        let column = self.text[line_start(self.text, offset)..offset]
            .chars()
            .count()
            + 1;

        let found = match next.lines().next() {
            Some(rest_of_line) => format!("`{}`", head(rest_of_line, QUOTED_CHARS)),
            None => "the end".to_owned(),
        };
        error!(
            Invalid,
            "line {line}, column {column}: found {found}; expected {wanted}"
        )
    }

    /// Runs `parse` one level deeper.
    pub fn nested<T>(&mut self, parse: fn(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= MAX_NESTING {
            bail!(
                TooLarge,
                "the query nests more than {MAX_NESTING} deep; make it simpler"
            );
        }

        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// One or more of what `parse` reads, with commas between.
    pub fn separated<T>(&mut self, parse: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![parse(self)?];

        while self.symbol(",") {
            items.push(parse(self)?);
        }
        Ok(items)
    }

    pub fn mention(&mut self, kind: MentionKind, span: Span, name: &str) {
        let mention = Mention {
            kind,
            span,
            name: name.to_owned(),
        };

        self.mentions.extend(self.unless_own_name(mention));
    }

    /// Takes into account that what looks like a field may be a name that the query made itself.
    pub fn unless_own_name(&self, mut mention: Mention) -> Option<Mention> {
        let is_own = |name: &Arc<str>| **name == *mention.name;
        if mention.kind != MentionKind::Field || !self.own_names.iter().any(is_own) {
            return Some(mention);
        }

        // In `rows.name` it may be either, and only a bare name is surely the query's own.
        mention.kind = MentionKind::Member;
        self.text[..mention.span.start]
            .ends_with('.')
            .then_some(mention)
    }

    pub fn string(&mut self, kind: MentionKind) -> Result<String> {
        self.skip_spaces();
        let start = self.offset();
        let Some(string) = scan::string(&mut self.rest) else {
            return Err(self.expected("a string, opened and closed by `\"`"));
        };

        self.mention(kind, start + 1..self.offset() - 1, &string);
        Ok(string)
    }

    pub fn link(&mut self) -> Option<PackedLink> {
        let start = self.offset() + usize::from(self.rest.starts_with('!')) + "[[".len();
        let target = PackedLink::scan(&mut self.rest)?;

        let path = target.parts().path;
        if !path.is_empty() {
            self.mention(MentionKind::Link, start..start + path.len(), path);
        }
        Some(target)
    }

    /// The name of a column or of an object's key.
    pub fn name(&mut self) -> Result<Arc<str>> {
        self.skip_spaces();

        if let Some(name) = scan::identifier(&mut self.rest) {
            return Ok(name.into());
        }
        match scan::string(&mut self.rest) {
            Some(name) => Ok(name.into()),
            None => Err(self.expected("a name, or a string in double quotes")),
        }
    }
}
