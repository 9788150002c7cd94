//! Static analysis of a shell command: which files it touches, and whether that list is complete.

mod programs;
#[cfg(test)]
mod tests;
mod words;

use std::path::{Path, PathBuf};

use programs::{CommandArguments, is_among};
use vault::{Access, Relation, relation, resolved};
use words::{Redirect, Separator, SimpleCommand, Word};

use super::call::{FileAccesses, glob_top};

/// They run the command that follows them.
const WRAPPERS: &str = "sudo env command exec nohup nice time timeout xargs builtin if then else \
    elif do while until ! { &";
const SHELLS: &str = "sh bash zsh dash";
/// The subcommands that are not for agents, since they decide on changes or run without the limits.
const OWNERS_SUBCOMMANDS: &str = "approve reject undo review grants token connect disconnect \
    snapshot hook install call log";

/// Past any of these limits, the rest of a line is not analysed, and the line counts as opaque.
const MAX_NESTING: usize = 4;
const MAX_FOLDERS: usize = 16;
const MAX_PATHS: usize = 100_000;

/// The language of a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Posix,
    /// Only the paths are extracted, so every PowerShell command counts as opaque.
    PowerShell,
}

impl Dialect {
    /// That of a client which uses the system's usual shell.
    pub const NATIVE: Dialect = if cfg!(windows) {
        Dialect::PowerShell
    } else {
        Dialect::Posix
    };
}

struct Analyzer<'a> {
    home: PathBuf,
    /// A glob is expanded only if it may reach into one of these.
    watched: &'a [PathBuf],
    accesses: FileAccesses,
}

/// What `line` does when it is run in `folder`.
pub fn accesses(line: &str, dialect: Dialect, folder: &Path, watched: &[PathBuf]) -> FileAccesses {
    let mut analyzer = Analyzer {
        home: dirs::home_dir().unwrap_or_default(),
        watched,
        accesses: FileAccesses {
            line: Some(line.to_owned()),
            ..FileAccesses::default()
        },
    };

    match dialect {
        Dialect::Posix => analyzer.line(line, folder, 0),
        Dialect::PowerShell => {
            analyzer.line(&line.replace('\\', "/"), folder, 0);
            analyzer.accesses.is_opaque = true;
        }
    }
    analyzer.accesses
}

impl Analyzer<'_> {
    fn line(&mut self, text: &str, start: &Path, nesting: usize) {
        let line = words::split(text, &self.home);
        let has_or = text.contains("||");
        self.accesses.is_opaque |= line.is_opaque;

        // A `cd` may fail or be skipped, so the working folder is certain only for what follows it
        // with `&&`.
        let mut visited = vec![start.to_owned()];
        let mut current = visited.clone();
        let mut before = Separator::Other;

        for command in &line.commands {
            let mut entered = Vec::new();
            for folder in &current {
                entered.extend(self.command(command, folder, before == Separator::Pipe, nesting));
            }
            visited.extend(entered.iter().cloned());
            visited.sort();
            visited.dedup();
            if visited.len() > MAX_FOLDERS || self.accesses.uses.len() > MAX_PATHS {
                self.accesses.is_opaque = true;
                break;
            }

            let is_sure = before != Separator::Pipe && !has_or;
            match command.separator {
                Separator::And if !entered.is_empty() && is_sure => current = entered,
                Separator::And | Separator::Pipe if entered.is_empty() => {}
                _ => current = visited.clone(),
            }
            before = command.separator;
        }
        self.accesses.folders.extend(visited);
    }

    /// Gives the folder that the command enters, if it is a `cd`.
    fn command(
        &mut self,
        command: &SimpleCommand,
        folder: &Path,
        is_piped: bool,
        nesting: usize,
    ) -> Option<PathBuf> {
        for (redirect, word) in &command.redirects {
            let access = match redirect {
                Redirect::From => Access::Read,
                Redirect::To => Access::Write,
                Redirect::Append => Access::Append,
            };
            for path in self.expand(word, folder) {
                self.accesses.uses.push((on_disk(folder, &path), access));
            }
        }

        let words = command.words.iter();
        let words: Vec<String> = words.flat_map(|word| self.expand(word, folder)).collect();
        let (typed, mut words) = self.without_wrappers(&words).split_first()?;
        let mut program = program_name(typed);

        let is_standard = ["", "/bin/", "/usr/bin/"].map(|folder| format!("{folder}{program}"));
        self.accesses.is_opaque |= !is_standard.contains(typed);
        if let ("git", [first, rest @ ..]) = (program.as_str(), words)
            && is_among("mv rm grep", first)
        {
            self.accesses.is_opaque = true;
            (program, words) = (first.clone(), rest);
        }

        if is_among("cd pushd set-location", &program) {
            self.accesses.is_opaque |=
                words.len() > 1 || words.iter().any(|it| it.starts_with('-'));
            let entered = words
                .last()
                .map_or(self.home.clone(), |to| on_disk(folder, to));
            self.accesses.uses.push((entered.clone(), Access::Read));
            return Some(entered);
        }
        if program == "my-bridge" {
            let found = words.iter().find(|word| is_among(OWNERS_SUBCOMMANDS, word));
            self.accesses.owners_subcommand =
                self.accesses.owners_subcommand.take().or(found.cloned());
        }
        if let [.., option, script] = words
            && is_among(SHELLS, &program)
            && is_among("-c -lc -ec", option)
            && nesting < MAX_NESTING
        {
            self.line(script, folder, nesting + 1);
        }

        let arguments = CommandArguments {
            words,
            folder,
            is_piped,
        };
        let effect = programs::effect(&program, &arguments);
        self.accesses.is_opaque |= !effect.is_known;
        for (from, to) in effect.moves {
            let places = (on_disk(folder, &from), on_disk(folder, &to));
            self.accesses.moves.push(places);
        }
        for (path, access) in effect.uses {
            self.accesses.uses.push((on_disk(folder, &path), access));
        }
        None
    }

    /// The words from the program on, without leading variable assignments and wrappers such as
    /// `sudo -n` or `timeout 5`.
    fn without_wrappers<'w>(&mut self, words: &'w [String]) -> &'w [String] {
        let is_prefix = |word: &&String| {
            is_among(WRAPPERS, word)
                || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
                || word.split_once('=').is_some_and(|it| !it.0.contains('/'))
        };
        let skipped = words.iter().take_while(is_prefix).count();

        self.accesses.is_opaque |= skipped > 0;
        &words[skipped..]
    }

    /// The words that a glob stands for. Even `echo *` tells their names, so each counts as read.
    fn expand(&mut self, word: &Word, folder: &Path) -> Vec<String> {
        let mut here = ["$PWD", "${PWD}", "$(pwd)"].into_iter();
        if let Some(rest) = here.find_map(|name| word.text.strip_prefix(name)) {
            return vec![format!(".{rest}")];
        }

        let as_typed = vec![word.text.clone()];
        let Some(pattern) = &word.glob else {
            return as_typed;
        };

        let top = resolved(&on_disk(folder, &glob_top(&word.text)));
        let is_near = |watched: &PathBuf| relation(&top, watched) != Relation::Apart;
        if !self.watched.iter().any(is_near) {
            return as_typed;
        }

        let Some(matches) = matches(pattern, folder) else {
            self.accesses.is_opaque = true;
            self.accesses.uses.push((top, Access::Search));
            return as_typed;
        };
        if matches.is_empty() {
            return as_typed;
        }

        let read = matches.iter().map(|path| (path.clone(), Access::Read));
        self.accesses.uses.extend(read);
        let typed = |path: &PathBuf| {
            let path = path.strip_prefix(folder).unwrap_or(path);
            path.to_string_lossy().into_owned()
        };
        matches.iter().map(typed).collect()
    }
}

/// `None` where shells differ on what the pattern means, or it matches too much.
fn matches(pattern: &str, folder: &Path) -> Option<Vec<PathBuf>> {
    if ["**", "[:", "[^"].iter().any(|it| pattern.contains(it)) {
        return None;
    }
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    let options = glob::MatchOptions {
        // With this on, the crate also skips the dot names that `.*` asks for.
        require_literal_leading_dot: !pattern.starts_with('.') && !pattern.contains("/."),
        ..glob::MatchOptions::new()
    };

    let paths = glob::glob_with(
        &on_disk(Path::new(&folder), pattern).to_string_lossy(),
        options,
    );
    let paths: Vec<PathBuf> = paths.ok()?.flatten().take(MAX_PATHS).collect();
    (paths.len() < MAX_PATHS).then_some(paths)
}

/// Git Bash writes `C:\Notes` as `/c/Notes`.
fn on_disk(folder: &Path, typed: &str) -> PathBuf {
    match typed.as_bytes() {
        [b'/', drive, b'/', ..] if cfg!(windows) && drive.is_ascii_alphabetic() => {
            PathBuf::from(format!("{}:{}", char::from(*drive), &typed[2..]))
        }
        _ => folder.join(typed),
    }
}

fn program_name(typed: &str) -> String {
    let name = notes::path::name(typed).to_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}
