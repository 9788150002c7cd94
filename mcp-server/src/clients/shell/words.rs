//! A command line cut into simple commands and words. Nothing is run or interpreted: whatever the
//! shell would compute makes the line opaque.

use std::mem;
use std::path::Path;

/// What comes after a simple command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Separator {
    /// `&&`
    And,
    /// `|`
    Pipe,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redirect {
    From,
    To,
    Append,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Without its quotes.
    pub text: String,
    /// The same with the quoted parts escaped, if it has a wildcard outside quotes.
    pub glob: Option<String>,
}

#[derive(Debug, Default)]
pub struct SimpleCommand {
    pub words: Vec<Word>,
    pub redirects: Vec<(Redirect, Word)>,
    pub separator: Separator,
}

#[derive(Debug, Default)]
pub struct CommandLine {
    pub commands: Vec<SimpleCommand>,
    /// It has a variable, a substitution, a group or an open quote.
    pub is_opaque: bool,
}

/// What the next word is for.
#[derive(Default, PartialEq)]
enum WordRole {
    #[default]
    Argument,
    File(Redirect),
    /// After `>&`: a descriptor's number, or else a file.
    Descriptor,
    EndOfDocument,
    Text,
}

#[derive(Default)]
struct Splitter<'a> {
    rest: &'a str,
    home: String,
    line: CommandLine,
    command: SimpleCommand,
    /// The word so far, and the same as a glob. Empty quotes begin a word too.
    word: Option<(String, String)>,
    has_wildcard: bool,
    has_quotes: bool,
    role: WordRole,
    /// The delimiter of each here-document that starts after this line, and whether it was quoted.
    documents: Vec<(String, bool)>,
}

pub fn split(text: &str, home: &Path) -> CommandLine {
    let mut splitter = Splitter {
        rest: text,
        home: home.to_string_lossy().into_owned(),
        ..Splitter::default()
    };
    while let Some(next) = splitter.rest.chars().next() {
        splitter.step(next);
    }
    splitter.end_command(Separator::Other);
    splitter.line
}

impl<'a> Splitter<'a> {
    fn step(&mut self, next: char) {
        if self.eat("\\\n") {
            return;
        }
        if self.eat_home() {
            return self.push_literal(&self.home.clone());
        }

        match next {
            '\'' | '"' | '\\' => self.quoted(next),
            '<' | '>' => self.redirect(),
            '&' if self.rest.starts_with("&>") => {
                self.end_word();
                self.take(1);
            }
            ';' | '&' | '|' | '\n' | '(' | ')' | '`' => self.operator(next),
            '#' if self.word.is_none() => {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            }
            ' ' | '\t' => {
                self.take(1);
                self.end_word();
            }
            _ => self.bare(next),
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, start: &str) -> bool {
        let is_next = self.rest.starts_with(start);
        if is_next {
            self.take(start.len());
        }
        is_next
    }

    fn eat_home(&mut self) -> bool {
        let is_whole = |name: &&str| {
            let after = self.rest.strip_prefix(name);
            after.is_some_and(|it| it.is_empty() || it.starts_with(['/', ' ', ';', '\n']))
        };
        let names = ["$HOME", "${HOME}", "~"].into_iter();
        let mut names = names.filter(|&name| name != "~" || self.word.is_none());
        names.find(is_whole).is_some_and(|name| self.eat(name))
    }

    fn bare(&mut self, next: char) {
        // `~user` and zsh's `=program` stand for paths too.
        let expands = "${".contains(next) || (self.word.is_none() && "~=".contains(next));
        self.line.is_opaque |= expands;
        self.has_wildcard |= "*?[".contains(next);

        self.take(next.len_utf8());
        let (text, glob) = self.word.get_or_insert_default();
        text.push(next);
        glob.push(next);
    }

    fn quoted(&mut self, quote: char) {
        let mut raw = self.take(quoted_length(self.rest, quote)).to_owned();
        self.has_quotes = true;

        let starts_at_home = raw.starts_with("\"$HOME/") || raw == "\"$HOME\"";
        if starts_at_home {
            self.push_literal(&self.home.clone());
            raw = raw.replacen("$HOME", "", 1);
        }
        self.line.is_opaque |= quote == '"' && substitutes(&raw);

        match shlex::split(&raw) {
            Some(words) => self.push_literal(&words.concat()),
            None => self.line.is_opaque = true,
        }
    }

    fn push_literal(&mut self, literal: &str) {
        let (text, glob) = self.word.get_or_insert_default();
        text.push_str(literal);
        glob.push_str(&glob::Pattern::escape(literal));
    }

    fn redirect(&mut self) {
        let is_descriptor = |word: &mut (String, String)| word.0.parse::<u8>().is_ok();
        if !self.has_quotes {
            self.word.take_if(is_descriptor);
        }
        self.end_word();

        let roles = [
            ("<<<", WordRole::Text),
            ("<<-", WordRole::EndOfDocument),
            ("<<", WordRole::EndOfDocument),
            ("<>", WordRole::File(Redirect::To)),
            ("<", WordRole::File(Redirect::From)),
            (">>", WordRole::File(Redirect::Append)),
            (">&", WordRole::Descriptor),
            (">|", WordRole::File(Redirect::To)),
            (">", WordRole::File(Redirect::To)),
        ];
        let role = roles.into_iter().find(|(sign, _)| self.eat(sign));
        self.role = role.map(|(_, role)| role).unwrap_or_default();
    }

    fn operator(&mut self, next: char) {
        self.line.is_opaque |= "()`".contains(next);

        let separator = if self.eat("&&") {
            Separator::And
        } else if self.eat("||") {
            Separator::Other
        } else if self.eat("|&") || self.eat("|") {
            Separator::Pipe
        } else {
            self.take(1);
            Separator::Other
        };
        self.end_command(separator);

        if next == '\n' {
            self.skip_documents();
        }
    }

    fn skip_documents(&mut self) {
        for (last_line, is_quoted) in mem::take(&mut self.documents) {
            while !self.rest.is_empty() {
                let line = self.take(self.rest.find('\n').map_or(self.rest.len(), |at| at + 1));
                if line.trim() == last_line {
                    // Whether an indented delimiter ends the document depends on the operator.
                    self.line.is_opaque |= line.trim_end_matches('\n') != last_line;
                    break;
                }
                self.line.is_opaque |= !is_quoted && (substitutes(line) || line.ends_with("\\\n"));
            }
        }
    }

    fn end_word(&mut self) {
        let has_quotes = mem::take(&mut self.has_quotes);
        let Some((text, glob)) = self.word.take() else {
            return;
        };
        let glob = mem::take(&mut self.has_wildcard).then_some(glob);
        let word = Word { text, glob };

        match mem::take(&mut self.role) {
            WordRole::Argument => self.command.words.push(word),
            WordRole::File(redirect) => self.command.redirects.push((redirect, word)),
            WordRole::Descriptor if word.text == "-" || word.text.parse::<u8>().is_ok() => {}
            WordRole::Descriptor => self.command.redirects.push((Redirect::To, word)),
            WordRole::EndOfDocument => self.documents.push((word.text, has_quotes)),
            WordRole::Text => {}
        }
    }

    fn end_command(&mut self, separator: Separator) {
        self.end_word();
        self.line.is_opaque |= mem::take(&mut self.role) != WordRole::Argument;

        let command = mem::take(&mut self.command);
        if !command.words.is_empty() || !command.redirects.is_empty() {
            self.line.commands.push(SimpleCommand {
                separator,
                ..command
            });
        }
    }
}

/// The length of the quoted part, or of the escape, at the start of `text`. All of it if it is open.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if quote == '\\' || character == quote {
            return at + character.len_utf8();
        }
        if quote == '"' && character == '\\' {
            characters.next();
        }
    }
    text.len()
}

/// Whether the shell would put something else in place of a part of this double-quoted text.
fn substitutes(text: &str) -> bool {
    let text = text
        .replace("\\\\", "")
        .replace("\\$", "")
        .replace("\\`", "");
    let mut after_dollars = text.split('$').skip(1);
    text.contains('`') || after_dollars.any(|after| !after.starts_with(['"', ' ', '|', '/']))
}
