//! From the text of a query to its instructions, one to a line.

use notes::text::{cr_as_lf, listing};
use notes::{Properties, Result, bail, error, path};
use serde_json::Value;

use super::settings::Settings;
use super::task::{folder_of, root_of};
use super::text::after;

/// With all presets and placeholders filled in.
const MAX_BYTES: usize = 100_000;
/// How deep presets and placeholders may hold each other.
const MAX_DEPTH: usize = 10;
const IGNORE_GLOBAL_QUERY: &str = "ignore global query";
/// The property whose lines go before each query in its note.
const EXTRA_INSTRUCTIONS: &str = "TQ_extra_instructions";

/// The note that a query stands in.
pub struct This<'a> {
    /// Its path in the vault.
    pub path: &'a str,
    /// Its frontmatter.
    pub properties: Properties,
}

impl This<'_> {
    /// As text. `None` if it is missing or empty.
    fn property(&self, name: &str) -> Option<String> {
        let (_, value) = self
            .properties
            .iter()
            .find(|(key, _)| path::key(key) == path::key(name))?;
        (!value.is_null()).then(|| as_text(value))
    }

    /// The value of `query.file.` followed by `member`.
    fn member(&self, member: &str) -> Result<Option<String>> {
        if let Some(name) = argument_of(member, "property") {
            let missing = || {
                error!(
                    Invalid,
                    "{} has no property {name:?}; set it, or change the query", self.path
                )
            };
            return self.property(name).map(Some).ok_or_else(missing);
        }
        if let Some(name) = argument_of(member, "hasProperty") {
            return Ok(Some(self.property(name).is_some().to_string()));
        }

        let part = match member {
            "path" => self.path,
            "pathWithoutExtension" => path::without_md(self.path),
            "root" => root_of(self.path),
            "folder" => folder_of(self.path),
            "filename" => path::name(self.path),
            "filenameWithoutExtension" => path::stem(self.path),
            _ => return Ok(None),
        };
        Ok(Some(part.to_owned()))
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// The `k` of `function('k')`.
fn argument_of<'a>(call: &'a str, function: &str) -> Option<&'a str> {
    let quoted = call
        .strip_prefix(function)?
        .strip_prefix('(')?
        .strip_suffix(')')?
        .trim();
    ['\'', '"'].into_iter().find_map(|quote| {
        let name = quoted.strip_prefix(quote)?.strip_suffix(quote)?;
        (!name.contains(quote)).then_some(name)
    })
}

/// Those of the global query, of the note's property, and of `text`.
pub(super) fn instructions(
    text: &str,
    this: Option<&This<'_>>,
    settings: &Settings,
) -> Result<Vec<String>> {
    let mut expander = Expander {
        this,
        settings,
        bytes: 0,
    };
    let extra = this.and_then(|this| this.property(EXTRA_INSTRUCTIONS));

    let mut own = expander.lines(&extra.unwrap_or_default(), 0)?;
    own.extend(expander.lines(text, 0)?);

    let ignores_global = |line: &String| after(line, IGNORE_GLOBAL_QUERY).is_some();
    let mut all = if own.iter().any(ignores_global) {
        Vec::new()
    } else {
        expander.lines(&settings.global_query, 0)?
    };
    all.extend(own);
    all.retain(|line| !ignores_global(line));
    Ok(all)
}

struct Expander<'a> {
    this: Option<&'a This<'a>>,
    settings: &'a Settings,
    /// How much text has been read or made.
    bytes: usize,
}

impl Expander<'_> {
    fn lines(&mut self, text: &str, depth: usize) -> Result<Vec<String>> {
        if depth > MAX_DEPTH {
            bail!(
                Invalid,
                "presets or placeholders hold each other without end; break the circle"
            );
        }
        self.count(text)?;

        let mut lines = Vec::new();
        for line in joined_lines(text) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }

            if let Some(filled) = self.filled(&line)? {
                lines.extend(self.lines(&filled, depth + 1)?);
            } else if let Some(name) = after(&line, "preset ") {
                let preset = self.preset(name.trim())?;
                lines.extend(self.lines(&preset, depth + 1)?);
            } else {
                lines.push(path::nfc(&line));
            }
        }
        Ok(lines)
    }

    fn count(&mut self, text: &str) -> Result<()> {
        self.bytes += text.len() + 1;
        if self.bytes > MAX_BYTES {
            bail!(
                TooLarge,
                "the query is over {} KB with its presets; shorten it",
                MAX_BYTES / 1000
            );
        }
        Ok(())
    }

    /// `None` if `line` has no placeholder.
    fn filled(&mut self, line: &str) -> Result<Option<String>> {
        let mut filled = String::new();
        let mut rest = line;
        while let Some((before, opened)) = rest.split_once("{{")
            && let Some((expression, later)) = opened.split_once("}}")
        {
            let value = self.value(expression.trim())?;
            self.count(&value)?;
            filled.extend([before, &value]);
            rest = later;
        }
        Ok((rest.len() < line.len()).then(|| filled + rest))
    }

    fn value(&self, expression: &str) -> Result<String> {
        if let Some(name) = expression.strip_prefix("preset.") {
            return self.preset(name);
        }

        let value = match (expression.strip_prefix("query.file."), self.this) {
            (Some(member), Some(this)) => this.member(member)?,
            (Some(_), None) => bail!(
                Invalid,
                "{{{{{expression}}}}} needs the note that the query stands in; give `this`"
            ),
            (None, _) => None,
        };
        value.ok_or_else(|| error!(
            Invalid,
            "{{{{{expression}}}}} is no known placeholder, and JavaScript is never run; write its value instead"
        ))
    }

    fn preset(&self, name: &str) -> Result<String> {
        let presets = &self.settings.presets;
        presets.get(name).cloned().ok_or_else(|| {
            error!(
                Invalid,
                "there is no preset {name:?}; use one of {}",
                listing(presets.keys())
            )
        })
    }
}

/// A final `\` joins the next line, and a final `\\` is one backslash.
fn joined_lines(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut joined = String::new();

    for line in cr_as_lf(text).lines().map(str::trim) {
        match line.strip_suffix('\\') {
            Some(start) if !start.ends_with('\\') => joined.extend([start.trim_end(), " "]),
            unescaped => {
                joined += unescaped.unwrap_or(line);
                lines.push(joined.trim().to_owned());
                joined.clear();
            }
        }
    }
    lines.push(joined.trim().to_owned());
    lines
}
