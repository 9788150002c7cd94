//! What an agent needs to find its way in a strange vault, in one small reply.

use std::cmp::Reverse;

use notes::Result;
use notes::path::VaultPath;
use notes::text::{head, without_bom};
use serde::Serialize;
use serde_json::{Map, Value, json};
use vault::{Folder, Reader, text_setting};

use crate::metadata::Filter;
use crate::{folders, properties, tags};

/// The bytes of JSON that each list may take. With the rest of `vault_info` they stay under 6 KB.
const FOLDER_BYTES: usize = 1700;
const PROPERTY_BYTES: usize = 1200;
const TAG_BYTES: usize = 700;
const PLUGIN_BYTES: usize = 500;

/// Where owners write what they want of agents. The first that is visible counts.
const RULE_FILES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const MAX_RULE_CHARS: usize = 4000;

/// The folders, properties, tags, settings and plugins, the most used first.
///
/// A list that was cut has its full length beside it, as in `tags_total`.
pub fn describe(reader: &Reader<'_>) -> Result<Map<String, Value>> {
    let mut overview = Map::new();

    // The outer folders have the first claim on the room, since they show the layout.
    let mut folders = folders::counts(reader);
    let total = folders.len();
    folders.truncate(fitting(&folders, FOLDER_BYTES));
    folders.sort_by_key(|folder| Reverse(folder.notes()));
    insert_list(&mut overview, "folders", &folders, total);

    let keys = typed_properties(reader)?;
    insert_list(
        &mut overview,
        "properties",
        &keys[..fitting(&keys, PROPERTY_BYTES)],
        keys.len(),
    );

    let tags = tags::counts(reader)?;
    let tags: Vec<Value> = tags
        .into_iter()
        .map(|(tag, count)| json!({ "tag": tag, "count": count }))
        .collect();
    insert_list(
        &mut overview,
        "tags",
        &tags[..fitting(&tags, TAG_BYTES)],
        tags.len(),
    );

    let plugins = reader.config().enabled_plugins()?.unwrap_or_default();
    insert_list(
        &mut overview,
        "plugins",
        &plugins[..fitting(&plugins, PLUGIN_BYTES)],
        plugins.len(),
    );

    overview.insert("settings".to_owned(), settings(reader)?);
    if let Some(rules) = RULE_FILES.iter().find_map(|name| rules_in(reader, name)) {
        overview.insert("rules".to_owned(), rules);
    }
    Ok(overview)
}

fn rules_in(reader: &Reader<'_>, name: &str) -> Option<Value> {
    let path = VaultPath::from_listing(name).ok()?;
    let file = reader.file_at(&path).ok()??;
    let text = reader.read(&file).ok()?.content;

    let shown = head(&text, MAX_RULE_CHARS);
    let mut rules = json!({ "path": file.path(), "text": without_bom(shown) });
    if shown.len() < text.len() {
        rules["next_offset"] = MAX_RULE_CHARS.into();
    }
    Some(rules)
}

/// How many of `items` fit in `bytes`.
fn fitting(items: &[impl Serialize], bytes: usize) -> usize {
    let mut used = 0;
    let fits = |item: &&_| {
        used += json!(item).to_string().len() + 1;
        used <= bytes
    };
    items.iter().take_while(fits).count()
}

fn insert_list(
    overview: &mut Map<String, Value>,
    name: &str,
    shown: &[impl Serialize],
    total: usize,
) {
    overview.insert(name.to_owned(), json!(shown));
    if shown.len() < total {
        overview.insert(format!("{name}_total"), total.into());
    }
}

/// A type that the vault declares wins over the one that the values suggest.
fn typed_properties(reader: &Reader<'_>) -> Result<Vec<properties::KeyCount>> {
    let declared = reader.config().json("types.json")?;

    let mut keys = properties::key_counts(reader, &Filter::default(), &Folder::default())?;
    for property in &mut keys {
        property.kind = match declared["types"][&property.key].as_str() {
            Some("text") => "text",
            Some("number") => "number",
            Some("checkbox") => "checkbox",
            Some("date") => "date",
            Some("datetime") => "datetime",
            Some("multitext" | "tags" | "aliases") => "list",
            _ => property.kind,
        };
    }
    Ok(keys)
}

fn settings(reader: &Reader<'_>) -> Result<Value> {
    let config = reader.config();
    let app = config.json("app.json")?;
    let templates = config.json("templates.json")?;
    let templater = config.plugin_settings("templater-obsidian")?;
    let syntax = if app["useMarkdownLinks"] == true {
        "markdown"
    } else {
        "wikilink"
    };

    let mut settings = json!({
        "links": format!("{syntax}, {}", text_setting(&app, "newLinkFormat").unwrap_or("shortest")),
    });
    let paths = [
        ("daily_note", vault::todays_note(reader)),
        (
            "daily_template",
            text_setting(&config.json("daily-notes.json")?, "template").map(str::to_owned),
        ),
        (
            "templates",
            text_setting(&templates, "folder")
                .or(text_setting(&templater, "templates_folder"))
                .map(str::to_owned),
        ),
        (
            "attachments",
            text_setting(&app, "attachmentFolderPath").map(str::to_owned),
        ),
    ];
    for (name, path) in paths {
        if let Some(path) = path.filter(|path| !reader.policy().is_hidden(path.trim_matches('/'))) {
            settings[name] = path.into();
        }
    }
    Ok(settings)
}
