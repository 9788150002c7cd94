//! Parses Obsidian's search syntax. Text that is not valid syntax is searched as plain words.

use std::cmp::Ordering;
use std::ops::Range;

use super::options::{Case, Syntax};
use super::pattern::Pattern;
use super::regex_cost::RegexCost;
use super::tree::{Field, Passage, Query, TaskState};

const MAX_DEPTH: usize = 32;
/// Compiling takes time too, so no regular expression is valid after others of this size.
const MAX_REGEX_PLACES: usize = 2000;

const FIELD_OPERATORS: [(&str, Field); 10] = [
    ("file:", Field::File),
    ("path:", Field::Path),
    ("content:", Field::Content),
    ("tag:", Field::Tag),
    ("line:", Field::Passage(Passage::Line)),
    ("block:", Field::Passage(Passage::Block)),
    ("section:", Field::Passage(Passage::Section)),
    ("task:", Field::Passage(Passage::Task(TaskState::Any))),
    ("task-todo:", Field::Passage(Passage::Task(TaskState::Open))),
    ("task-done:", Field::Passage(Passage::Task(TaskState::Done))),
];
const CASE_OPERATORS: [(&str, Case); 2] =
    [("match-case:", Case::Exact), ("ignore-case:", Case::Folded)];

pub(super) fn parse(input: &str, case: Case) -> Query {
    let parsed = Parser::new(input).whole(case);
    parsed.unwrap_or_else(|| plain_words(input, case))
}

/// Where `input` has words that stand outside every phrase, operator and exclusion.
pub(super) fn free_words(input: &str) -> Vec<Range<usize>> {
    let mut parser = Parser::new(input);
    match parser.whole(Case::Folded) {
        Some(_) => parser.free_words,
        // Text that is no valid syntax may still have been meant as a phrase.
        None if input.contains('"') => Vec::new(),
        None => spans_between_spaces(input),
    }
}

fn spans_between_spaces(input: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    for piece in input.split_inclusive(char::is_whitespace) {
        spans.push(start..start + piece.trim_end().len());
        start += piece.len();
    }
    spans
}

fn plain_words(input: &str, case: Case) -> Query {
    let patterns = input
        .split_whitespace()
        .filter_map(|word| text_pattern(word, case));

    Query::All(patterns.map(Query::Text).collect())
}

fn text_pattern(text: &str, case: Case) -> Option<Pattern> {
    Pattern::new(text, Syntax::Text, case).ok()
}

/// What the syntax around a term says about how to read it.
#[derive(Clone, Copy)]
struct Context {
    case: Case,
    /// The characters that end a bare word.
    stops: &'static str,
    words: Words,
}

/// What a bare word can mean.
#[derive(Clone, Copy, PartialEq)]
enum Words {
    /// Itself, or the word that it was mistyped for.
    Free,
    /// Only itself.
    Literal,
    /// Also `null`, `<5` or `>5`.
    Values,
}

impl Context {
    fn outermost(case: Case) -> Context {
        Context {
            case,
            stops: "()",
            words: Words::Free,
        }
    }

    /// For what follows an operator or a minus.
    fn bound(self) -> Context {
        match self.words {
            Words::Free => Context {
                words: Words::Literal,
                ..self
            },
            Words::Literal | Words::Values => self,
        }
    }

    fn in_key(self) -> Context {
        Context {
            stops: "():]",
            ..self.bound()
        }
    }

    fn in_value(self) -> Context {
        Context {
            stops: "()]",
            words: Words::Values,
            ..self
        }
    }

    fn ends_word(self, c: char) -> bool {
        c.is_whitespace() || self.stops.contains(c)
    }
}

/// A method that reads a piece of syntax gives `None` if it is not valid.
struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    regex_places: usize,
    input_length: usize,
    free_words: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    fn new(input: &'a str) -> Parser<'a> {
        Parser {
            rest: input,
            depth: 0,
            regex_places: 0,
            input_length: input.len(),
            free_words: Vec::new(),
        }
    }

    fn whole(&mut self, case: Case) -> Option<Query> {
        let query = self.alternatives(Context::outermost(case))?;
        self.rest.trim().is_empty().then_some(query)
    }

    /// Groups of terms, with `OR` between them.
    fn alternatives(&mut self, context: Context) -> Option<Query> {
        let mut groups = vec![self.group(context)?];
        while self.is_at_or() {
            self.take("OR".len());
            groups.push(self.group(context)?);
        }

        if groups.len() == 1 {
            return groups.pop();
        }
        Some(Query::Any(groups))
    }

    /// One term or more, all of which must match.
    fn group(&mut self, context: Context) -> Option<Query> {
        let mut terms = Vec::new();
        self.skip_space();
        while self.is_at_term(context) {
            terms.push(self.term(context)?);
            self.skip_space();
        }

        if terms.is_empty() {
            return None;
        }
        Some(Query::All(terms))
    }

    fn is_at_term(&self, context: Context) -> bool {
        match self.rest.chars().next() {
            None => false,
            Some('(') => true,
            Some(next) => !context.stops.contains(next) && !self.is_at_or(),
        }
    }

    fn is_at_or(&self) -> bool {
        let Some(after) = self.rest.strip_prefix("OR") else {
            return false;
        };
        after.starts_with(char::is_whitespace) || after.starts_with('(')
    }

    fn term(&mut self, context: Context) -> Option<Query> {
        if self.depth == MAX_DEPTH {
            return None;
        }

        self.depth += 1;
        let term = self.term_at_any_depth(context);
        self.depth -= 1;
        term
    }

    fn term_at_any_depth(&mut self, context: Context) -> Option<Query> {
        if self.rest.starts_with("[[") {
            return self.link(context);
        }
        if self.eat("(") {
            let inner = self.alternatives(context)?;
            self.expect(")")?;
            return Some(inner);
        }
        if self.eat("[") {
            return self.property(context);
        }

        // `--force` is a word.
        if !self.rest.starts_with("--") && self.eat("-") {
            return Some(Query::Not(Box::new(self.term(context.bound())?)));
        }
        if let Some(case) = self.eat_one_of(&CASE_OPERATORS) {
            return self.term(Context {
                case,
                ..context.bound()
            });
        }
        if let Some(field) = self.eat_one_of(&FIELD_OPERATORS) {
            self.skip_space();
            return Some(Query::In(field, Box::new(self.term(context.bound())?)));
        }

        if self.eat("\"") {
            return self.phrase(context);
        }
        if self.eat("/") {
            return self.regex(context);
        }
        self.word(context)
    }

    /// A link is text to look for, not a property.
    fn link(&mut self, context: Context) -> Option<Query> {
        let length = self.rest.find("]]")? + "]]".len();
        let link = self.take(length);

        text_pattern(link, context.case).map(Query::Text)
    }

    /// What follows the `[` of `[key]` or `[key:value]`.
    fn property(&mut self, context: Context) -> Option<Query> {
        let key = match self.spaced_key(context) {
            Some(key) => key,
            None => self.alternatives(context.in_key())?,
        };
        let value = if self.eat(":") {
            Some(Box::new(self.alternatives(context.in_value())?))
        } else {
            None
        };
        self.expect("]")?;

        Some(Query::Property {
            key: Box::new(key),
            value,
        })
    }

    /// A property's name of several words, as in `[due date:soon]`.
    fn spaced_key(&mut self, context: Context) -> Option<Query> {
        let length = self.rest.find([':', ']', '[', '(', ')', '"', '/'])?;
        let (key, after) = self.rest.split_at(length);

        let has_syntax = !after.starts_with([':', ']']) || key.contains(" OR ");
        if has_syntax || !key.trim().contains(' ') {
            return None;
        }

        self.rest = after;
        text_pattern(key.trim(), context.case).map(Query::Quoted)
    }

    /// What follows an opening quote. Every file has the empty phrase.
    fn phrase(&mut self, context: Context) -> Option<Query> {
        let phrase = self.take_until('"')?.replace("\\\"", "\"");
        if phrase.is_empty() {
            return Some(Query::All(Vec::new()));
        }

        text_pattern(&phrase, context.case).map(Query::Quoted)
    }

    /// What follows an opening slash.
    fn regex(&mut self, context: Context) -> Option<Query> {
        let source = self.take_until('/')?;
        // `/usr/bin` is a path.
        if self.rest.starts_with(char::is_alphanumeric) {
            return None;
        }

        if self.regex_places > MAX_REGEX_PLACES {
            return None;
        }
        self.regex_places = self
            .regex_places
            .saturating_add(RegexCost::of(source).places());

        let pattern = Pattern::new(source, Syntax::Regex, context.case).ok()?;
        Some(Query::Text(pattern))
    }

    fn word(&mut self, context: Context) -> Option<Query> {
        let start = self.input_length - self.rest.len();
        let end = self.rest.find(|c| context.ends_word(c));
        let word = self.take(end.unwrap_or(self.rest.len()));

        if context.words == Words::Free {
            self.free_words.push(start..start + word.len());
        }
        if context.words == Words::Values
            && let Some(test) = value_test(word)
        {
            return Some(test);
        }
        text_pattern(word, context.case).map(Query::Text)
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// The text up to the next `closer` that has no backslash before it. Passes the closer too.
    fn take_until(&mut self, closer: char) -> Option<&'a str> {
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
    fn eat(&mut self, prefix: &str) -> bool {
        let next = self.rest.get(..prefix.len());
        let found = next.is_some_and(|next| next.eq_ignore_ascii_case(prefix));
        if found {
            self.take(prefix.len());
        }
        found
    }

    /// Passes the operator that comes next, and gives its meaning.
    fn eat_one_of<T: Copy>(&mut self, operators: &[(&str, T)]) -> Option<T> {
        for &(operator, meaning) in operators {
            if self.eat(operator) {
                return Some(meaning);
            }
        }
        None
    }

    fn expect(&mut self, closer: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(closer)?;
        Some(())
    }
}

/// Reads `null`, `<5` or `>5`.
fn value_test(word: &str) -> Option<Query> {
    if word == "null" {
        return Some(Query::Null);
    }

    match word.split_at_checked(1)? {
        (_, "") => None,
        ("<", bound) => Some(Query::Compare(Ordering::Less, bound.to_owned())),
        (">", bound) => Some(Query::Compare(Ordering::Greater, bound.to_owned())),
        _ => None,
    }
}
