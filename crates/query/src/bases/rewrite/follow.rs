//! Follows a moved file or folder, or a renamed tag, in the plain strings of a base.

use notes::path;

use super::Edit;
use super::document::{self, Editor};
use super::literal::{Meaning, meaning};
use super::role::StringRole;
use super::tokens::{Kind, Tokens};

/// A base after a move or a rename.
#[derive(Debug, PartialEq, Eq)]
pub struct Followed {
    /// Its YAML, which is as before if nothing in it could be rewritten.
    pub text: String,
    /// Whether some string that was left alone looks like the old name. The owner should be told.
    pub may_name_old: bool,
}

/// Follows the file or folder at the vault path `from` to `to`, in `inFolder`, and where a file's
/// `path` or `folder` is compared or tried with `startsWith`. Links are left to the link rewriter.
pub fn follow_move(yaml: &str, from: &str, to: &str) -> Followed {
    follow(yaml, Change::Move, from, to)
}

/// Follows the tag `from`, and those nested in it, to `to`: in `hasTag`, and where `tags` or
/// `file.tags` is compared or searched. The names may have a `#`.
pub fn follow_tag(yaml: &str, from: &str, to: &str) -> Followed {
    let from = from.trim_start_matches('#');
    let to = to.trim_start_matches('#');

    follow(yaml, Change::Retag, from, to)
}

fn follow(yaml: &str, change: Change, from: &str, to: &str) -> Followed {
    let mut follower = Follower {
        change,
        from,
        to,
        telltale: telltale(change, from, to),
        may_name_old: false,
    };

    match document::rewrite(yaml, &mut follower) {
        Ok(text) => Followed {
            text,
            may_name_old: follower.may_name_old,
        },
        Err(_) => Followed {
            text: yaml.to_owned(),
            may_name_old: follower.is_mentioned_in(yaml),
        },
    }
}

#[derive(Clone, Copy)]
enum Change {
    Move,
    Retag,
}

/// The least that a string must hold to look like the old name, as a [`path::key`].
fn telltale(change: Change, from: &str, to: &str) -> String {
    let is_renamed = path::name(from) != path::name(to);

    path::key(match change {
        Change::Move if is_renamed => path::name(path::without_md(from)),
        Change::Move => path::without_md(from),
        Change::Retag => from,
    })
}

struct Follower<'a> {
    change: Change,
    from: &'a str,
    to: &'a str,
    telltale: String,
    may_name_old: bool,
}

impl Editor for Follower<'_> {
    fn edits(&mut self, role: StringRole, text: &str) -> Vec<Edit> {
        match role {
            StringRole::Expression | StringRole::Summary => return self.in_expression(text),
            // Such as the folder for new notes.
            StringRole::Setting => self.may_name_old |= self.is_within_old(text),
            _ => {}
        }
        Vec::new()
    }
}

impl Follower<'_> {
    fn in_expression(&mut self, source: &str) -> Vec<Edit> {
        let tokens = Tokens::new(source);

        let mut edits = Vec::new();
        for (index, token) in tokens.all().iter().enumerate() {
            if token.kind == Kind::Regex {
                self.may_name_old |= self.is_mentioned_in(&token.written.replace('\\', ""));
            }
            let Some(text) = token.text() else {
                continue;
            };

            let meaning = meaning(&tokens, index);
            match self.followed(meaning, &text) {
                Some(new) => edits.push(token.with_text(&new)),
                None => self.may_name_old |= self.is_doubtful(meaning, &text),
            }
        }
        edits
    }

    /// What a literal must say from now on. `None` if it stays.
    fn followed(&self, meaning: Meaning, text: &str) -> Option<String> {
        match (self.change, meaning) {
            (Change::Move, Meaning::Folder) => self.after_marks('/', text),
            (Change::Move, Meaning::Path | Meaning::PathStart) => self.renamed(text, path::nfc),
            (Change::Retag, Meaning::Tag) => self.after_marks('#', text),
            _ => None,
        }
    }

    /// Renames, in any case, what follows the `mark`s that `text` starts with.
    fn after_marks(&self, mark: char, text: &str) -> Option<String> {
        let name = text.trim_start_matches(mark);
        let marks = &text[..text.len() - name.len()];

        Some(format!("{marks}{}", self.renamed(name, path::key)?))
    }

    /// `name` with its start replaced, if that is the old name once both are `normalised`.
    fn renamed(&self, name: &str, normalised: fn(&str) -> String) -> Option<String> {
        let depth = self.from.matches('/').count();
        let slash = name.match_indices('/').nth(depth);
        let (start, below) = name.split_at(slash.map_or(name.len(), |(at, _)| at));

        (normalised(start) == normalised(self.from)).then(|| format!("{}{below}", self.to))
    }

    /// Whether a literal that stays may still have meant the old name.
    fn is_doubtful(&self, meaning: Meaning, text: &str) -> bool {
        match (self.change, meaning) {
            (_, Meaning::Unknown) => self.is_mentioned_in(text),
            (Change::Move, Meaning::Path) => self.is_within_old(text),
            (Change::Move, Meaning::PathStart) => self.is_within_old(text) || self.is_cut_off(text),
            _ => false,
        }
    }

    fn is_within_old(&self, text: &str) -> bool {
        let name = path::key(text.trim_start_matches(['/', '#']));
        path::is_within(&name, &path::key(self.from))
    }

    /// Whether `start` ends inside a name of the old path, and does not fit the new one.
    fn is_cut_off(&self, start: &str) -> bool {
        let is_folder_above = path::is_within(self.from, start.trim_end_matches('/'));
        self.from.starts_with(start) && !self.to.starts_with(start) && !is_folder_above
    }

    /// Latin words must match whole. Japanese has no spaces to go by.
    fn is_mentioned_in(&self, text: &str) -> bool {
        let text = path::key(text);
        let is_latin = |c: char| c.is_ascii_alphanumeric();

        text.match_indices(&self.telltale).any(|(start, found)| {
            let before = &text[..start];
            let after = &text[start + found.len()..];
            !before.ends_with(is_latin) && !after.starts_with(is_latin)
        })
    }
}
