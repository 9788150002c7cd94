//! Tells which tokens read a property, as the evaluator would.

use std::iter;

use super::role::StringRole;
use super::tokens::{Kind, Tokens};

/// Alone, these never name a property.
pub(super) const KEYWORDS: [&str; 7] = ["file", "note", "this", "formula", "true", "false", "null"];
/// Alone, these name a property only where no list method or summary gives them a meaning.
pub(super) const VARIABLES: [&str; 4] = ["value", "index", "acc", "values"];
/// After `this.`, these name no property.
pub(super) const FIELDS_OF_THIS: [&str; 2] = ["file", "note"];

/// No expression that nests deeper can be evaluated.
const MAX_NESTING: usize = 100;

/// One step in a chain such as `note["a b"].length`.
pub(super) struct Access {
    pub name: String,
    pub form: Form,
    /// The index of the token that holds the name.
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// `name`, which starts a chain.
    Bare,
    /// `.name`
    Dotted,
    /// `["name"]`
    Indexed,
}

impl Access {
    /// The step whose last token is at `end`.
    pub fn ending_at(tokens: &Tokens<'_>, end: usize) -> Option<Access> {
        let token = tokens.all().get(end)?;

        if token.kind == Kind::Name && tokens.at(end + 1) != "(" {
            let form = match tokens.before(end, 1) {
                "." => Form::Dotted,
                _ => Form::Bare,
            };
            return Some(Access {
                name: token.written.to_owned(),
                form,
                at: end,
            });
        }

        let [.., owner, opener, key, closer] = &tokens.all()[..=end] else {
            return None;
        };
        if !owner.ends_operand() || opener.written != "[" || closer.written != "]" {
            return None;
        }
        Some(Access {
            name: key.text()?,
            form: Form::Indexed,
            at: end - 1,
        })
    }

    /// The step before this one, unless that is a call or some other expression.
    pub fn owner(&self, tokens: &Tokens<'_>) -> Option<Access> {
        Access::ending_at(tokens, self.owner_end()?)
    }

    fn owner_end(&self) -> Option<usize> {
        match self.form {
            Form::Bare => None,
            Form::Dotted | Form::Indexed => self.at.checked_sub(2),
        }
    }

    pub fn is_bare(&self, name: &str) -> bool {
        self.form == Form::Bare && self.name == name
    }

    /// Whether it reads a property of some note.
    pub fn is_property(&self, tokens: &Tokens<'_>, role: StringRole) -> bool {
        if self.form == Form::Bare {
            return !KEYWORDS.contains(&self.name.as_str()) && !self.is_variable(tokens, role);
        }
        let Some(owner) = self.owner(tokens) else {
            return false;
        };

        match (owner.form, owner.name.as_str()) {
            (Form::Bare, "note") => true,
            (Form::Bare, "this") => !FIELDS_OF_THIS.contains(&self.name.as_str()),
            (_, "note") => owner.owner(tokens).is_some_and(|root| root.is_bare("this")),
            (_, "properties") => owner.is_of_file(tokens),
            _ => false,
        }
    }

    /// Whether it reads a field of what can be a file. A property's value never is one.
    pub fn is_of_file(&self, tokens: &Tokens<'_>) -> bool {
        let Some(owner) = self.owner(tokens) else {
            let last = self.owner_end().map(|end| tokens.at(end));
            return matches!(last, Some(")" | "]"));
        };

        match (owner.form, owner.name.as_str()) {
            (_, "file") | (Form::Bare, "value" | "acc") => true,
            _ => owner
                .owner(tokens)
                .is_some_and(|root| root.is_bare("formula")),
        }
    }

    fn is_variable(&self, tokens: &Tokens<'_>, role: StringRole) -> bool {
        let methods: &[&str] = match self.name.as_str() {
            "values" => return role == StringRole::Summary,
            "value" | "index" => &["filter", "map", "reduce"],
            "acc" => &["reduce"],
            _ => return false,
        };

        let all = tokens.all();
        let outward = iter::successors(all[self.at].within, |inner| all[inner.opener].within);
        for brackets in outward.take(MAX_NESTING) {
            if brackets.argument == 0
                && let Some(method) = tokens.method_opened_at(brackets.opener)
                && methods.contains(&method)
            {
                return true;
            }
        }
        false
    }
}
