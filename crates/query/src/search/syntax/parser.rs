//! The grammar of a query.

use std::cmp::Ordering;
use std::ops::Range;

use notes::{Error, error};

use super::context::Context;
use super::{CASE_OPERATORS, FIELD_OPERATORS, Purpose, intent};
use crate::meter::Meter;
use crate::search::options::{Case, Syntax};
use crate::search::pattern::Pattern;
use crate::search::tree::Query;
use crate::search::whole::Unit;

const MAX_DEPTH: usize = 32;
/// Obsidian takes no flags after a `/regex/`, but people write these. Others could end a path.
const REGEX_FLAGS: [&str; 5] = ["", "i", "g", "gi", "ig"];

pub(super) enum Fault {
    /// The input has this, and may never have been meant as syntax.
    NotSyntax(&'static str),
    Refused(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Refused(error)
    }
}

type Parsed<T = Query> = Result<T, Fault>;

pub(super) struct Parser<'a> {
    input: &'a str,
    rest: &'a str,
    purpose: Purpose,
    /// Whether a lone `-` or a `/usr/bin` is a word, and not a sign that nothing here is syntax.
    is_surely_syntax: bool,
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
            is_surely_syntax: purpose == Purpose::Filter
                || intent::has_operator(input)
                || intent::has_phrase(input),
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
        // A search may end in the state of Oregon.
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
            return Ok(Query::Not(Box::new(self.term(context.bound())?)));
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

        !(after.starts_with('-') || is_sign || (is_lone && self.is_surely_syntax))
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

        if !self.is_surely_syntax {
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
        if self.purpose == Purpose::Filter {
            if word == "*" && context.unit == Unit::Word {
                return Ok(Query::All(Vec::new()));
            }
            if let Some(rule) =
                intent::slip_in(word, context.unit, intent::has_operator(self.input))
            {
                return Err(Fault::Refused(error!(
                    Invalid,
                    "`{word}` is not search syntax: {rule}; correct it, or put text to find in quotes"
                )));
            }
        }
        self.text(word, context).map(Query::Text)
    }

    fn text(&self, text: &str, context: Context) -> Parsed<Pattern> {
        Ok(match self.purpose {
            Purpose::Search => Pattern::new(text, Syntax::Text, context.case)?,
            Purpose::Filter => Pattern::whole(text, context.unit, context.case),
        })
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

    fn expect(&mut self, closer: &str, otherwise: &'static str) -> Parsed<()> {
        self.rest = self
            .rest
            .strip_prefix(closer)
            .ok_or(Fault::NotSyntax(otherwise))?;
        Ok(())
    }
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
