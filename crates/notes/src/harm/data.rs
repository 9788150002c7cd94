//! YAML and JSON that could no longer be read.

use serde::de::IgnoredAny;

use super::{Edited, Version};
use crate::canvas::Canvas;
use crate::parse::Frontmatter;
use crate::path::{self, Kind};
use crate::text::without_bom;
use crate::{Error, Result, bail, yaml};

pub(super) fn check_still_parses(file: &Edited<'_>) -> Result<()> {
    let path = file.path;
    if Kind::of(path) == Kind::Canvas {
        Canvas::parse(file.new.text)?;
    }

    if !file.is_new && is_sound_data(path, file.old.text) && !is_sound_data(path, file.new.text) {
        bail!(
            Invalid,
            "{path} could no longer be parsed; put the text in its place with str_replace_note"
        );
    }
    Ok(())
}

/// Whether it is a JSON or YAML file that parses.
fn is_sound_data(file: &str, text: &str) -> bool {
    match path::extension(file).to_lowercase().as_str() {
        "json" => serde_json::from_str::<IgnoredAny>(without_bom(text)).is_ok(),
        "yaml" | "yml" => yaml_fault(Kind::Base, text).is_none(),
        _ => false,
    }
}

/// The YAML of a note or a base. That of a new file only gets a remark.
pub(super) fn check_yaml(file: &Edited<'_>) -> Result<Option<String>> {
    let (path, kind) = (file.path, Kind::of(file.path));
    if kind == Kind::Note && frontmatter(&file.old) == frontmatter(&file.new) {
        return Ok(None);
    }
    let Some(fault) = yaml_fault(kind, file.new.text) else {
        return Ok(None);
    };

    if file.is_new {
        let cause = fault.message;
        return Ok(Some(format!(
            "Obsidian cannot read the YAML of {path}: {cause}"
        )));
    }
    if yaml_fault(kind, file.old.text).is_none() {
        bail!(
            Invalid,
            "this would break the YAML of {path} ({}); put the value in quotes, or use set_frontmatter",
            fault.message
        );
    }
    Ok(None)
}

fn frontmatter<'a>(version: &Version<'a>) -> &'a str {
    &version.text[..version.text.len() - version.body().len()]
}

fn yaml_fault(kind: Kind, text: &str) -> Option<Error> {
    match kind {
        Kind::Note => Frontmatter::parse(text).error,
        Kind::Base => yaml::parse(without_bom(text), 0..without_bom(text).len()).err(),
        Kind::Canvas | Kind::Attachment => None,
    }
}

/// Frontmatter counts only at the very top, so an edit that pushes it down turns it into text.
pub(super) fn check_frontmatter(file: &Edited<'_>) -> Result<()> {
    let path = file.path;
    let old = file.old.text;
    let properties = Frontmatter::locate(old)
        .yaml
        .map_or("", |span| old[span].trim());
    let top = without_bom(file.new.text).trim_start_matches(['-', '\r', '\n']);
    let is_text_now = Frontmatter::locate(file.new.text).yaml.is_none()
        && (top.starts_with(properties) || file.new.text.contains(frontmatter(&file.old)));
    if !properties.is_empty() && is_text_now {
        bail!(
            Invalid,
            "this would turn the properties of {path} into text; keep them at the very top, between their `---` lines"
        );
    }

    let is_doubled = has_second_frontmatter(&file.new) && !has_second_frontmatter(&file.old);
    if is_doubled || gains_properties_in_body(file) {
        bail!(
            Invalid,
            "this would give {path} a second block of properties, and Obsidian reads only one at the very top; \
             use set_frontmatter, once nothing stands above the note's own `---`"
        );
    }
    Ok(())
}

fn has_second_frontmatter(version: &Version<'_>) -> bool {
    if Frontmatter::locate(version.text).yaml.is_none() {
        return false;
    }

    // A template may run commands above its properties.
    let mut rest = version.body().trim_start();
    while rest.starts_with("<%")
        && let Some((_, after)) = rest.split_once("%>")
    {
        rest = after.trim_start();
    }

    starts_with_properties(rest)
}

/// Whether the body gains a block of properties, as when one note is appended to another. Slides
/// already have such blocks, and may get more.
fn gains_properties_in_body(file: &Edited<'_>) -> bool {
    let fences = |version: &Version<'_>| version.body().matches("---").count();
    let has_any = |version: &Version<'_>| {
        let mut rules = version.note().rules.iter();
        rules.any(|rule| starts_with_properties(&version.text[rule.start..]))
    };

    !file.is_new
        && fences(&file.new) > fences(&file.old)
        && has_any(&file.new)
        && !has_any(&file.old)
}

fn starts_with_properties(text: &str) -> bool {
    let Some(yaml) = Frontmatter::locate(text).yaml.map(|span| &text[span]) else {
        return false;
    };

    // The YAML of a template need not parse, so its first line is judged by its shape.
    let first_line = yaml.lines().next().unwrap_or_default();
    let has_key = first_line.starts_with(char::is_alphabetic) && first_line.contains(':');
    let is_template = yaml.contains("<%") || yaml.contains("{{");
    // A blank line above the second `---` makes it a rule between paragraphs.
    let ends_paragraph = yaml
        .lines()
        .next_back()
        .is_some_and(|line| line.trim().is_empty());

    has_key && !ends_paragraph && (is_template || Frontmatter::parse(text).error.is_none())
}
