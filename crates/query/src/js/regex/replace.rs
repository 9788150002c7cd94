//! `replace` and `split`, as JavaScript's strings have them.

use std::collections::HashMap;

use notes::Result;

use super::scan::eat;
use super::{Match, Regex, after_char};
use crate::meter::Meter;

impl Regex {
    /// `text` with its first match replaced, or with the flag `g` every one.
    ///
    /// `template` can hold `$1`, `$<name>`, `$&`, `` $` ``, `$'` and `$$`. Any other `$` is itself.
    pub fn replace(&self, text: &str, template: &str, meter: &Meter<'_>) -> Result<String> {
        let mut replacer = Replacer::new(text, template, &self.groups.numbers, meter);
        let mut from = 0;

        while from <= text.len()
            && let Some(found) = self.next_match(text, from, meter)?
        {
            replacer.replace(&found)?;
            if !self.flags.global {
                break;
            }

            from = if found.span.is_empty() {
                after_char(text, found.span.end)
            } else {
                found.span.end
            };
        }
        replacer.finish()
    }

    /// The parts between the matches, with the groups of each match between them.
    pub fn split<'t>(&self, text: &'t str, meter: &Meter<'_>) -> Result<Vec<&'t str>> {
        if text.is_empty() && self.is_match(text, meter)? {
            return Ok(Vec::new());
        }

        let mut parts = Vec::new();
        let mut done = 0;
        let mut from = 0;
        while from < text.len()
            && let Some(found) = self.next_match(text, from, meter)?
            && found.span.start < text.len()
        {
            // An empty match splits nothing where a part has just begun.
            if found.span.end == done {
                from = after_char(text, from);
                continue;
            }

            parts.push(&text[done..found.span.start]);
            parts.extend((1..=found.groups.len()).map(|number| found.group(number, text)));
            meter.check_room(size_of_val(&parts[..]))?;
            done = found.span.end;
            from = done;
        }

        parts.push(&text[done..]);
        Ok(parts)
    }
}

/// `replaceAll` of a plain text. `template` is read as by [`Regex::replace`].
pub fn replace_all(text: &str, old: &str, template: &str, meter: &Meter<'_>) -> Result<String> {
    let no_names = HashMap::new();
    let mut replacer = Replacer::new(text, template, &no_names, meter);

    for (start, _) in text.match_indices(old) {
        replacer.replace(&Match {
            span: start..start + old.len(),
            groups: Vec::new(),
        })?;
    }
    replacer.finish()
}

/// Builds a text with its matches replaced, and stops when it grows too large.
struct Replacer<'a> {
    text: &'a str,
    template: &'a str,
    group_names: &'a HashMap<String, usize>,
    meter: &'a Meter<'a>,
    replaced: String,
    /// How much of `text` has been dealt with.
    done: usize,
}

impl<'a> Replacer<'a> {
    fn new(
        text: &'a str,
        template: &'a str,
        group_names: &'a HashMap<String, usize>,
        meter: &'a Meter<'a>,
    ) -> Replacer<'a> {
        Replacer {
            text,
            template,
            group_names,
            meter,
            replaced: String::new(),
            done: 0,
        }
    }

    fn replace(&mut self, found: &Match) -> Result<()> {
        self.push(&self.text[self.done..found.span.start])?;
        self.done = found.span.end;

        let mut rest = self.template;
        while let Some((before, after)) = rest.split_once('$') {
            // A `$<` looks through all that follows for its `>`.
            self.meter.read(after)?;
            rest = after;
            self.push(before)?;
            self.push(self.reference(&mut rest, found).unwrap_or("$"))?;
        }
        self.push(rest)
    }

    fn finish(mut self) -> Result<String> {
        self.push(&self.text[self.done..])?;
        Ok(self.replaced)
    }

    fn push(&mut self, part: &str) -> Result<()> {
        self.meter.check_room(self.replaced.len() + part.len())?;
        self.meter.read(part)?;

        self.replaced.push_str(part);
        Ok(())
    }

    /// What the part of the template after a `$` stands for.
    fn reference(&self, rest: &mut &str, found: &Match) -> Option<&'a str> {
        let text = self.text;
        for (symbol, meaning) in [
            ("$", "$"),
            ("&", &text[found.span.clone()]),
            ("`", &text[..found.span.start]),
            ("'", &text[found.span.end..]),
        ] {
            if eat(rest, symbol) {
                return Some(meaning);
            }
        }

        if !self.group_names.is_empty()
            && let Some((name, after)) = rest.strip_prefix('<').and_then(|it| it.split_once('>'))
        {
            *rest = after;
            let number = self.group_names.get(name);
            return Some(number.map_or("", |&number| found.group(number, text)));
        }

        // `$12` is group 1 and a digit, unless there are that many groups.
        for length in [2, 1] {
            if let Some((digits, after)) = rest.split_at_checked(length)
                && digits.bytes().all(|byte| byte.is_ascii_digit())
                && let Ok(number) = digits.parse()
                && (1..=found.groups.len()).contains(&number)
            {
                *rest = after;
                return Some(found.group(number, text));
            }
        }
        None
    }
}
