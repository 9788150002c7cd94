//! From JavaScript's syntax for regular expressions to that of our two engines.

use super::atom::{self, ANY, ASCII_WORD, NOTHING};
use super::groups::Groups;
use super::scan::{eat, take_while};
use super::{Flags, Refusal};

const ANY_BUT_LINE_BREAK: &str = r"[^\n\r\x{2028}\x{2029}]";
const LOOK_AROUNDS: [&str; 4] = ["?=", "?!", "?<=", "?<!"];
const MAX_NESTING: usize = 60;

// The backtracking engine has no mode in which CRLF is one line break.
const LINE_START: &str = r"(?:(?<![^\n])|(?<=\r)(?!\n))";
const LINE_END: &str = r"(?:(?![^\r])|(?<!\r)(?=\n))";

pub(super) struct Translation {
    /// For `regex`. Look-arounds are left out, and a back-reference matches anything.
    pub linear: String,
    /// For `fancy-regex`, if the expression has either.
    pub backtracking: Option<String>,
    /// Groups lose their names, since `fancy-regex` cannot mix names with numbered references.
    pub groups: Groups,
    /// Whether it names the start or the end of the whole text.
    pub has_text_anchor: bool,
}

pub(super) fn translate(source: &str, flags: Flags) -> Result<Translation, Refusal> {
    let mut translator = Translator {
        rest: source,
        flags,
        ..Translator::default()
    };
    if flags.ignore_case {
        translator.push("(?i)");
    }

    while !translator.rest.is_empty() {
        translator.term()?;
    }
    if !translator.open_groups.is_empty() {
        return Err(Refusal::Syntax("a `(` that is not closed"));
    }

    Ok(Translation {
        linear: translator.linear,
        backtracking: translator.backtracks.then_some(translator.backtracking),
        groups: translator.groups,
        has_text_anchor: translator.has_text_anchor,
    })
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    /// Those in force here, which a group can change.
    flags: Flags,
    linear: String,
    backtracking: String,
    backtracks: bool,
    has_text_anchor: bool,
    can_repeat: bool,
    open_groups: Vec<OpenGroup>,
    groups: Groups,
}

struct OpenGroup {
    outer_flags: Flags,
    /// Its number, if it captures.
    number: Option<usize>,
    /// Where it starts in the linear form, if it is a look-around.
    look_around_start: Option<usize>,
}

impl Translator<'_> {
    fn term(&mut self) -> Result<(), Refusal> {
        if let Some(quantifier) = quantifier(&mut self.rest)? {
            if !self.can_repeat {
                return Err(Refusal::Syntax(
                    "a `*`, `+`, `?` or count with nothing to repeat",
                ));
            }
            self.push(quantifier);
            self.can_repeat = false;
            return Ok(());
        }

        self.can_repeat = false;
        if self.eat("(") {
            return self.open_group();
        }
        if self.eat("|") {
            self.push("|");
            return Ok(());
        }
        if let Some((linear, backtracking)) = self.anchor().or_else(|| self.boundary()) {
            self.push_each(&linear, &backtracking);
            return Ok(());
        }

        self.can_repeat = true;
        if self.eat(")") {
            return self.close_group();
        }
        if let Some(group) = self.reference()? {
            self.push_reference(group);
            return Ok(());
        }

        let characters = self.characters()?;
        self.push(&characters);
        Ok(())
    }

    /// One character, or any of a class.
    fn characters(&mut self) -> Result<String, Refusal> {
        if self.eat("[") {
            return atom::class(&mut self.rest, self.flags);
        }
        if !self.eat(".") {
            return atom::single(&mut self.rest, self.flags);
        }

        let dot = if self.flags.dot_all {
            ANY
        } else {
            ANY_BUT_LINE_BREAK
        };
        Ok(dot.to_owned())
    }

    /// What follows a `(`.
    fn open_group(&mut self) -> Result<(), Refusal> {
        if self.open_groups.len() == MAX_NESTING {
            return Err(Refusal::TooLarge);
        }
        let mut group = OpenGroup {
            outer_flags: self.flags,
            number: None,
            look_around_start: None,
        };

        if let Some(kind) = LOOK_AROUNDS.into_iter().find(|kind| self.eat(kind)) {
            self.backtracks = true;
            group.look_around_start = Some(self.linear.len());
            self.push(&format!("({kind}"));
        } else if self.eat("?<") || (self.flags.grep_syntax && self.eat("?P<")) {
            let name = self.group_name()?;
            group.number = Some(self.groups.add(Some(name)));
            self.push("(");
        } else if self.eat("?") {
            let case = self.modifiers();
            if self.flags.grep_syntax && self.eat(")") {
                self.push(&format!("(?{case})"));
                return Ok(());
            }
            if !self.eat(":") {
                return Err(Refusal::Syntax("an unknown kind of group after `(?`"));
            }
            self.push(&format!("(?{case}:"));
        } else {
            group.number = Some(self.groups.add(None));
            self.push("(");
        }

        self.open_groups.push(group);
        Ok(())
    }

    /// Applies the `i-ms` of `(?i-ms:…)`. Gives the one flag that the engines must know of.
    fn modifiers(&mut self) -> &'static str {
        let mut is_set = true;
        for letter in take_while(&mut self.rest, |c| "imsu-".contains(c)).chars() {
            match letter {
                'i' => self.flags.ignore_case = is_set,
                'm' => self.flags.multiline = is_set,
                's' => self.flags.dot_all = is_set,
                'u' => self.flags.all_scripts = is_set,
                _ => is_set = false,
            }
        }

        if self.flags.ignore_case { "i" } else { "-i" }
    }

    fn close_group(&mut self) -> Result<(), Refusal> {
        let unopened = Refusal::Syntax("a `)` that closes nothing");
        let group = self.open_groups.pop().ok_or(unopened)?;
        self.flags = group.outer_flags;

        match group.look_around_start {
            Some(start) => {
                self.linear.truncate(start);
                self.push_each("(?:)", ")");
            }
            None => self.push(")"),
        }
        Ok(())
    }

    /// What follows a `<`, up to its `>`.
    fn group_name(&mut self) -> Result<String, Refusal> {
        let name = take_while(&mut self.rest, |c| c.is_alphanumeric() || "_$".contains(c));
        if name.is_empty() || !self.eat(">") {
            return Err(Refusal::Syntax("a group's name that is not valid"));
        }
        Ok(name.to_owned())
    }

    /// The start or end of a line or of the text, for each engine.
    fn anchor(&mut self) -> Option<(String, String)> {
        let Flags {
            multiline,
            grep_syntax,
            ..
        } = self.flags;

        let (linear, backtracking) = if multiline && self.eat("^") {
            ("(?mR:^)", LINE_START)
        } else if multiline && self.eat("$") {
            ("(?mR:$)", LINE_END)
        } else if self.eat("^") || (grep_syntax && self.eat(r"\A")) {
            self.has_text_anchor = true;
            ("^", "^")
        } else if self.eat("$") || (grep_syntax && self.eat(r"\z")) {
            self.has_text_anchor = true;
            ("$", "$")
        } else {
            return None;
        };
        Some((linear.to_owned(), backtracking.to_owned()))
    }

    /// The edge of a word, for each engine.
    fn boundary(&mut self) -> Option<(String, String)> {
        let known: &[&str] = if self.flags.grep_syntax && self.flags.all_scripts {
            &[r"\b", r"\B", r"\<", r"\>"]
        } else {
            &[r"\b", r"\B"]
        };
        let escape = *known.iter().find(|escape| self.eat(escape))?;
        if self.flags.all_scripts {
            return Some((escape.to_owned(), escape.to_owned()));
        }

        // The backtracking engine's own `\b` always knows every script.
        let word = ASCII_WORD;
        let by_look_around = if escape == r"\b" {
            format!("(?:(?<={word})(?!{word})|(?<!{word})(?={word}))")
        } else {
            format!("(?:(?<={word})(?={word})|(?<!{word})(?!{word}))")
        };
        Some((format!("(?-u:{escape})"), by_look_around))
    }

    /// The number of the group that `\1` or `\k<name>` stands for.
    fn reference(&mut self) -> Result<Option<usize>, Refusal> {
        let escaped = self.rest.strip_prefix('\\').unwrap_or_default();

        let group = if self.eat(r"\k<") {
            let name = self.group_name()?;
            self.groups.numbers.get(&name).copied()
        } else if escaped.starts_with(|c| matches!(c, '1'..='9')) {
            self.rest = escaped;
            take_while(&mut self.rest, |c| c.is_ascii_digit())
                .parse()
                .ok()
        } else {
            return Ok(None);
        };

        match group {
            Some(group) if group <= self.groups.count => Ok(Some(group)),
            _ => Err(Refusal::Unsupported(
                "a back-reference to no group before it",
            )),
        }
    }

    /// A group that took no part, or that has not ended yet, matches the empty text.
    fn push_reference(&mut self, group: usize) {
        if self
            .open_groups
            .iter()
            .any(|open| open.number == Some(group))
        {
            return self.push(&format!("(?:{NOTHING}?)"));
        }

        self.backtracks = true;
        self.push_each(
            &format!("(?:{ANY}*?)"),
            &format!(r"(?:(?({group})\{group}))"),
        );
    }

    fn eat(&mut self, prefix: &str) -> bool {
        eat(&mut self.rest, prefix)
    }

    fn push(&mut self, for_both: &str) {
        self.push_each(for_both, for_both);
    }

    fn push_each(&mut self, linear: &str, backtracking: &str) {
        self.linear.push_str(linear);
        self.backtracking.push_str(backtracking);
    }
}

/// `*`, `+`, `?` or `{1,2}`, which a `?` may follow. Any other brace is only a character.
fn quantifier<'a>(rest: &mut &'a str) -> Result<Option<&'a str>, Refusal> {
    let mut ahead = *rest;

    if eat(&mut ahead, "{") {
        let least = take_while(&mut ahead, |c| c.is_ascii_digit());
        eat(&mut ahead, ",");
        let most = take_while(&mut ahead, |c| c.is_ascii_digit());
        if least.is_empty() || !eat(&mut ahead, "}") {
            return Ok(None);
        }
        if let (Ok(least), Ok(most)) = (least.parse::<u64>(), most.parse::<u64>())
            && least > most
        {
            return Err(Refusal::Syntax("a count that runs backwards"));
        }
    } else if !["*", "+", "?"].iter().any(|sign| eat(&mut ahead, sign)) {
        return Ok(None);
    }
    eat(&mut ahead, "?");

    let quantifier = &rest[..rest.len() - ahead.len()];
    *rest = ahead;
    Ok(Some(quantifier))
}
