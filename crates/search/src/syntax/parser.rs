//! The grammar of a query.

use std::cmp::Ordering;
use std::ops::Range;

use notes::{Error, error};
use query::meter::Meter;

use super::context::Context;
use super::{CASE_OPERATORS, FIELD_OPERATORS, Purpose, intent};
use crate::options::{Case, Syntax};
use crate::pattern::Pattern;
use crate::tree::Query;
use crate::whole::Unit;

const MAX_DEPTH: usize = 32;
/// Obsidian takes no flags after a `/regex/`, but people write these. Others could end a path.
const REGEX_FLAGS: [&str; 5] = ["", "i", "g", "gi", "ig"];

pub(super) enum Fault {
    /// The input breaks this rule, but may be plain text.
    NotSyntax(&'static str),
    Refused(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Refused(error)
    }
}

pub(super) type Parsed<T = Query> = Result<T, Fault>;

pub(super) struct Parser<'a> {
    input: &'a str,
    pub rest: &'a str,
    purpose: Purpose,
    has_operator: bool,
    depth: usize,
    /// For compiling regular expressions.
    meter: Meter<'static>,
    pub free_words: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    pub fn new(input: &'a str, purpose: Purpose) -> Parser<'a> {
        Parser {
            input,
            rest: input,
            purpose,
            has_operator: intent::has_operator(input),
            depth: 0,
            meter: Meter::default(),
            free_words: Vec::new(),
        }
    }

    pub fn whole(&mut self, case: Case) -> Parsed {
        let query = self.alternatives(Context::outermost(case))?;
        if !self.rest.is_empty() {
            return Err(Fault::NotSyntax("a `)` that closes nothing"));
        }
        Ok(query)
    }

    /// Groups of terms, with `OR` between them.
    fn alternatives(&mut self, context: Context) -> Parsed {
        let first = self.group(context)?;
        if !self.is_at_or() {
            return Ok(first);
        }

        let mut groups = vec![first];
        while self.is_at_or() {
            self.take("OR".len());
            groups.push(self.group(context)?);
        }
        Ok(Query::Any(groups))
    }

    /// One term or more, all of which must match.
    fn group(&mut self, context: Context) -> Parsed {
        let mut terms = Vec::new();
        self.skip_space();
        while self.is_at_term(context) {
            terms.push(self.term(context)?);
            self.skip_space();
        }

        if terms.is_empty() {
            return Err(Fault::NotSyntax("brackets or an OR without a term"));
        }
        Ok(Query::All(terms))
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
        // A final `OR` in a search is a word, as in "Portland OR".
        let is_dangling = after.is_empty() && self.purpose == Purpose::Filter;

        is_dangling || after.starts_with(char::is_whitespace) || after.starts_with('(')
    }

    fn term(&mut self, context: Context) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(Fault::NotSyntax("too many levels of nesting"));
        }

        self.depth += 1;
        let term = self.term_at_any_depth(context);
        self.depth -= 1;
        term
    }

    fn term_at_any_depth(&mut self, context: Context) -> Parsed {
        if self.rest.starts_with("[[") {
            return self.link(context);
        }
        if self.rest.starts_with("file://") {
            return self.word(context);
        }
        if self.eat("(") {
            let inner = self.alternatives(context)?;
            self.expect(")", "a `(` that is not closed")?;
            return Ok(inner);
        }
        if self.eat("[") {
            return self.property(context);
        }

        if self.is_at_minus(context) && self.eat("-") {
            return self.exclusion(context);
        }
        if let Some(case) = self.eat_one_of(&CASE_OPERATORS) {
            return self.operand(Context {
                case,
                ..context.bound()
            });
        }
        if let Some(field) = self.eat_one_of(&FIELD_OPERATORS) {
            let operand = self.operand(context.in_field(field))?;
            return Ok(Query::In(field, Box::new(operand)));
        }

        if self.eat("\"") {
            return self.phrase(context);
        }
        if self.rest.starts_with('/') {
            return self.regex_or_path(context);
        }
        self.word(context)
    }

    /// What follows a minus. As text, `-folder:Old` would exclude nothing.
    fn exclusion(&mut self, context: Context) -> Parsed {
        let word = self.rest.split(|c| context.ends_word(c)).next();
        if let Some(word) = word
            && context.unit == Unit::Word
            && intent::is_unknown_operator(word)
        {
            return Err(mistake(word, intent::UNKNOWN_OPERATOR));
        }

        Ok(Query::Not(Box::new(self.term(context.bound())?)))
    }

    /// Whether a lone `-` or a `/usr/bin` is a word, and not a sign that nothing here is syntax.
    fn is_surely_syntax(&self) -> bool {
        self.purpose == Purpose::Filter || self.has_operator || intent::has_phrase(self.input)
    }

    /// `--force` is a word, and so is the `-5` of `[change:-5]`.
    fn is_at_minus(&self, context: Context) -> bool {
        let Some(after) = self.rest.strip_prefix('-') else {
            return false;
        };
        let is_lone = after
            .chars()
            .next()
            .is_none_or(|c| c != '(' && context.ends_word(c));
        let is_sign =
            context.unit == Unit::Value && after.starts_with(|c: char| c.is_ascii_digit());

        !(after.starts_with('-') || is_sign || (is_lone && self.is_surely_syntax()))
    }

    /// What follows an operator. In `path: tag:a`, the path has been left out.
    fn operand(&mut self, context: Context) -> Parsed {
        let is_apart = self.rest.starts_with(char::is_whitespace);
        self.skip_space();

        let next = self.rest.trim_start_matches('-');
        if is_apart && (intent::starts_with_operator(next) || self.is_at_or()) {
            return Err(Fault::NotSyntax("an operator with nothing after it"));
        }
        self.term(context)
    }

    /// A link is text to look for, not a property.
    fn link(&mut self, context: Context) -> Parsed {
        let unclosed = Fault::NotSyntax("a `[[` that is not closed");
        let length = self.rest.find("]]").ok_or(unclosed)? + "]]".len();
        let link = self.take(length);

        self.text(link, context).map(Query::Text)
    }

    /// What follows the `[` of `[key]` or `[key:value]`.
    fn property(&mut self, context: Context) -> Parsed {
        let key = match self.several_words(&[':', ']']) {
            Some(key) => {
                self.take(key.len());
                Query::Quoted(self.text(key.trim(), context.in_key())?)
            }
            None => self.alternatives(context.in_key())?,
        };
        let value = if self.eat(":") {
            Some(Box::new(self.value(context.in_value())?))
        } else {
            None
        };
        self.expect("]", "a `[` that is not closed")?;

        Ok(Query::Property {
            key: Box::new(key),
            value,
        })
    }

    /// To a filter, `[status:in progress]` is one value, and `[tags:a b]` two items of a list.
    fn value(&mut self, context: Context) -> Parsed {
        let spaced = self.several_words(&[']']);
        let terms = self.alternatives(context)?;

        match spaced {
            Some(value) if self.purpose == Purpose::Filter => {
                let as_one = Query::Quoted(self.text(value.trim(), context)?);
                Ok(Query::Any(vec![as_one, terms]))
            }
            _ => Ok(terms),
        }
    }

    /// What comes before one of `ends`, if that is several words and no syntax, as in `[due date]`.
    fn several_words(&self, ends: &[char]) -> Option<&'a str> {
        let length = self
            .rest
            .find(|c| ends.contains(&c) || "[()\"/".contains(c))?;
        let (words, after) = self.rest.split_at(length);

        let has_syntax = !after.starts_with(ends) || words.contains(" OR ");
        (!has_syntax && words.trim().contains(' ')).then_some(words)
    }

    /// What follows an opening quote. To a search, every file has the empty phrase.
    fn phrase(&mut self, context: Context) -> Parsed {
        let unclosed = Fault::NotSyntax("a `\"` that is not closed");
        let phrase = self.take_until('"').ok_or(unclosed)?.replace("\\\"", "\"");

        if phrase.is_empty() && self.purpose == Purpose::Search {
            return Ok(Query::All(Vec::new()));
        }
        if phrase.trim().is_empty() && (context.unit != Unit::Value || !phrase.is_empty()) {
            return Err(Fault::NotSyntax("an empty phrase"));
        }
        self.text(&phrase, context).map(Query::Quoted)
    }

    fn regex_or_path(&mut self, context: Context) -> Parsed {
        let start = self.rest;
        self.take("/".len());

        let source = self.take_until('/').filter(|source| !source.is_empty());
        let flags_end = self.rest.find(|c: char| !c.is_alphanumeric());
        let flags = self.take(flags_end.unwrap_or(self.rest.len()));
        if let Some(source) = source
            && REGEX_FLAGS.contains(&flags)
            && (flags.is_empty() || !self.rest.starts_with(|c| !context.ends_word(c)))
        {
            let case = if flags.contains('i') {
                Case::Folded
            } else {
                context.case
            };
            return self.regex(source, case);
        }

        if !self.is_surely_syntax() {
            return Err(Fault::NotSyntax("a `/` that is not closed"));
        }
        self.rest = start;
        self.word(context)
    }

    fn regex(&self, source: &str, case: Case) -> Parsed {
        let compiled = self.meter.timed(0, || match self.purpose {
            Purpose::Search => Pattern::between_slashes(source, case),
            Purpose::Filter => Pattern::between_slashes_in_nfc(source, case),
        })?;

        match compiled {
            Ok(pattern) => Ok(Query::Text(pattern)),
            // As in `a / (b / c)`.
            Err(_) if source.starts_with(' ') => {
                Err(Fault::NotSyntax("a regular expression that cannot run"))
            }
            Err(refusal) => Err(Fault::Refused(error!(
                Invalid,
                "the regular expression /{source}/ {refusal}; correct it, or put text to find in quotes"
            ))),
        }
    }

    fn word(&mut self, context: Context) -> Parsed {
        let start = self.input.len() - self.rest.len();
        let end = self.rest.find(|c| context.ends_word(c));
        let word = self.take(end.unwrap_or(self.rest.len()));
        if word.is_empty() {
            return Err(Fault::NotSyntax("an operator with nothing after it"));
        }

        if context.is_free {
            self.free_words.push(start..start + word.len());
        }
        if context.unit == Unit::Value
            && let Some(test) = value_test(word)
        {
            return Ok(test);
        }
        if self.purpose == Purpose::Filter && word == "*" && context.unit == Unit::Word {
            return Ok(Query::All(Vec::new()));
        }

        let broken_rule = match self.purpose {
            Purpose::Search => intent::sure_mistake_in(word, context.unit, self.has_operator),
            Purpose::Filter => intent::likely_mistake_in(word, context.unit, self.has_operator),
        };
        if let Some(rule) = broken_rule {
            return Err(mistake(word, rule));
        }
        self.text(word, context).map(Query::Text)
    }

    fn text(&self, text: &str, context: Context) -> Parsed<Pattern> {
        Ok(match self.purpose {
            Purpose::Search => Pattern::new(text, Syntax::Text, context.case)?,
            Purpose::Filter => Pattern::whole(text, context.unit, context.case),
        })
    }
}

fn mistake(word: &str, rule: &str) -> Fault {
    Fault::Refused(error!(
        Invalid,
        "`{word}` is not search syntax: {rule}; correct it, or put text to find in quotes"
    ))
}

/// Reads `null`, `<5`, `<=5`, `>5` or `>=5`.
fn value_test(word: &str) -> Option<Query> {
    let (order, rest) = match word.split_at_checked(1)? {
        ("<", rest) => (Ordering::Less, rest),
        (">", rest) => (Ordering::Greater, rest),
        _ => return (word == "null").then_some(Query::Null),
    };
    let compare = |order, bound: &str| Query::Compare(order, bound.to_owned());

    match rest.strip_prefix('=') {
        _ if matches!(rest, "" | "=") => None,
        Some(bound) => Some(Query::Any(vec![
            compare(order, bound),
            compare(Ordering::Equal, bound),
        ])),
        None => Some(compare(order, rest)),
    }
}
