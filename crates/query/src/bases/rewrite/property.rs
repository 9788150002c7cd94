//! Renames a property wherever a base refers to it.

use notes::{Result, bail, path};

use super::Edit;
use super::access::{Access, FIELDS_OF_THIS, Form, KEYWORDS, VARIABLES};
use super::document::{self, Editor};
use super::role::StringRole;
use super::tokens::{Tokens, literal};
use crate::bases::syntax::is_in_name;

/// Before a column's name, these say that it is a property. Early versions wrote the second.
const PROPERTY_PREFIXES: [&str; 2] = ["note.", "property."];
const OTHER_PREFIXES: [&str; 2] = ["file.", "formula."];

/// The base `yaml`, with its references to the property `from` turned into ones to `to`.
///
/// Case and normal form do not matter in `from`. It can be a nested key such as `a.b`, and `to` is
/// then `c` or `a.c`.
///
/// Fails if the base mentions `from` but cannot be read, or if anything else would change.
pub fn rename_property(yaml: &str, from: &str, to: &str) -> Result<String> {
    if from.is_empty() || to.is_empty() {
        bail!(Invalid, "a property's name is empty; give both names");
    }

    let mut renaming = Renaming {
        from: path::key(from),
        to,
    };
    match document::rewrite(yaml, &mut renaming) {
        // A broken base that has nothing to do with the property must not stand in the way.
        Err(_) if !renaming.may_be_in(yaml) => Ok(yaml.to_owned()),
        outcome => outcome,
    }
}

struct Renaming<'a> {
    /// As a [`path::key`].
    from: String,
    to: &'a str,
}

impl Editor for Renaming<'_> {
    fn edits(&mut self, role: StringRole, text: &str) -> Vec<Edit> {
        match role {
            StringRole::Expression | StringRole::Summary => self.in_expression(text, role),
            StringRole::Column | StringRole::Sort => Vec::from_iter(self.in_column(text)),
            StringRole::Setting => Vec::from_iter(self.after_prefix(text)),
            _ => Vec::new(),
        }
    }
}

impl Renaming<'_> {
    fn is_old(&self, name: &str) -> bool {
        path::key(name) == self.from
    }

    /// Quoting and folded lines can part a name, but leave its words whole.
    fn may_be_in(&self, yaml: &str) -> bool {
        let yaml = path::key(yaml);
        let mut words = self.from.split(|c: char| !c.is_alphanumeric());
        words.all(|word| yaml.contains(word))
    }

    fn in_column(&self, column: &str) -> Option<Edit> {
        if has_prefix(column) {
            return self.after_prefix(column);
        }
        if !self.is_old(column) {
            return None;
        }

        let prefix = if has_prefix(self.to) { "note." } else { "" };
        Some((0..column.len(), format!("{prefix}{}", self.to)))
    }

    fn after_prefix(&self, column: &str) -> Option<Edit> {
        let mut prefixes = PROPERTY_PREFIXES.iter();
        let name = prefixes.find_map(|prefix| column.strip_prefix(prefix))?;

        let span = column.len() - name.len()..column.len();
        self.is_old(name).then(|| (span, self.to.to_owned()))
    }

    fn in_expression(&self, source: &str, role: StringRole) -> Vec<Edit> {
        let tokens = Tokens::new(source);

        let mut edits = Vec::new();
        for (index, token) in tokens.all().iter().enumerate() {
            if let Some(access) = Access::ending_at(&tokens, index)
                && let Some(name) = self.new_name(&tokens, &access, role)
            {
                edits.push(renamed(&tokens, &access, name));
            }

            if is_asked_for(&tokens, index) && token.text().is_some_and(|name| self.is_old(&name)) {
                edits.push(token.with_text(self.to));
            }
        }
        edits
    }

    /// `None` if the step keeps its name.
    fn new_name(&self, tokens: &Tokens<'_>, access: &Access, role: StringRole) -> Option<&str> {
        if self.is_old(&access.name) && access.is_property(tokens, role) {
            return Some(self.to);
        }

        let (parents, key) = self.from.rsplit_once('.')?;
        if path::key(&access.name) != key || !is_nested_in(tokens, access, parents, role) {
            return None;
        }
        match self.to.rsplit_once('.') {
            Some((new_parents, new_key)) if path::key(new_parents) == parents => Some(new_key),
            _ => Some(self.to),
        }
    }
}

fn has_prefix(column: &str) -> bool {
    let mut prefixes = PROPERTY_PREFIXES.iter().chain(&OTHER_PREFIXES);
    prefixes.any(|prefix| column.starts_with(prefix))
}

/// Whether the token at `index` is the whole argument of `hasProperty`.
fn is_asked_for(tokens: &Tokens<'_>, index: usize) -> bool {
    let method = index
        .checked_sub(1)
        .and_then(|at| tokens.method_opened_at(at));
    method == Some("hasProperty") && tokens.at(index + 1) == ")"
}

/// Whether the steps before `access` are the property and the keys that `parents` spells.
fn is_nested_in(tokens: &Tokens<'_>, access: &Access, parents: &str, role: StringRole) -> bool {
    let Some(owner) = access.owner(tokens) else {
        return false;
    };
    let name = path::key(&owner.name);

    match parents.rsplit_once('.') {
        Some((outer, inner)) => name == inner && is_nested_in(tokens, &owner, outer, role),
        None => name == parents && owner.is_property(tokens, role),
    }
}

/// Keeps the step's form, unless `name` would be misread in it.
fn renamed(tokens: &Tokens<'_>, access: &Access, name: &str) -> Edit {
    let token = &tokens.all()[access.at];
    let is_of_this = access
        .owner(tokens)
        .is_some_and(|owner| owner.is_bare("this"));
    let is_reserved = KEYWORDS.contains(&name) || VARIABLES.contains(&name);

    if access.form == Form::Bare {
        let written = if is_identifier(name) && !is_reserved {
            name.to_owned()
        } else {
            format!("note{}", step(name))
        };
        return (token.span.clone(), written);
    }

    let start = tokens.all()[access.at - 1].span.start;
    let end = match access.form {
        Form::Indexed => tokens.all()[access.at + 1].span.end,
        _ => token.span.end,
    };
    match access.form {
        _ if is_of_this && FIELDS_OF_THIS.contains(&name) => (start..end, format!(".note.{name}")),
        Form::Indexed => token.with_text(name),
        _ if is_identifier(name) => (token.span.clone(), name.to_owned()),
        _ => (start..end, step(name)),
    }
}

/// `.name`, or else `["name"]`.
fn step(name: &str) -> String {
    if is_identifier(name) {
        format!(".{name}")
    } else {
        format!("[{}]", literal(name, '"'))
    }
}

/// Symbols outside ASCII are read here as part of a name, but the app may not read them so.
fn is_identifier(name: &str) -> bool {
    let is_plain = |c: char| is_in_name(c) && (c.is_ascii() || c.is_alphanumeric());
    name.chars().all(is_plain) && !name.starts_with(char::is_numeric)
}
