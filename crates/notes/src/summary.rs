//! What vault-wide questions need to know of a file, small enough to keep for every note.

use crate::canvas::Canvas;
use crate::code_blocks::{self, Language, Query};
use crate::links::{self, Link, NameId};
use crate::parse::Note;
use crate::path::Kind;
use crate::text::Lines;
use crate::{Properties, tags};

/// What is kept of one file.
#[derive(Default)]
pub struct Summary {
    /// Links and embeds, in the order of the text.
    pub links: Box<[LinkSummary]>,
    /// Those that only plugins show, which Obsidian does not count.
    pub plugin_links: Box<[LinkSummary]>,
    /// Every use of a tag, without `#`.
    pub tags: Box<[Box<str>]>,
    /// The `aliases` property.
    pub aliases: Box<[Box<str>]>,
    /// Whether any list item has a checkbox.
    pub has_tasks: bool,
    /// Its queries, so that a rename reads only the files that it concerns. A base is one query.
    pub queries: Box<[Query]>,
    /// Why the file could not be read or parsed at all.
    pub problem: Option<Box<str>>,
    /// Why a note that was read has no properties, though it has a block for them.
    pub yaml_error: Option<Box<str>>,
    /// JSON text, which takes a tenth of the memory of a parsed value.
    properties: Box<str>,
}

impl Summary {
    /// Reads `text` as the kind of file that `path` names.
    pub fn new(path: &str, text: &str) -> Summary {
        match Kind::of(path) {
            Kind::Note => Summary::of_note(path, text),
            Kind::Canvas => match Canvas::parse(text) {
                Ok(canvas) => Summary::of_canvas(path, text, &canvas),
                Err(cause) => Summary::unreadable(cause.message),
            },
            Kind::Base => Summary::of_base(path, text),
            Kind::Attachment => Summary::of_links(path, text, &links::in_file(path, text)),
        }
    }

    fn of_note(path: &str, text: &str) -> Summary {
        let note = Note::parse(text);
        let aliases = note.frontmatter.aliases();
        let json = serde_json::to_string(&note.frontmatter.properties()).unwrap_or_default();

        Summary {
            links: summarize_links(path, text, &note.links),
            plugin_links: summarize_links(path, text, &note.plugin_links(text)),
            tags: note.all_tags(text).into_iter().map(Box::from).collect(),
            aliases: aliases.into_iter().map(Box::from).collect(),
            has_tasks: note.items.iter().any(|item| item.status.is_some()),
            queries: code_blocks::queries(text).into(),
            problem: None,
            yaml_error: note.frontmatter.error.map(|cause| cause.message.into()),
            properties: json.as_str().into(),
        }
    }

    fn of_canvas(path: &str, text: &str, canvas: &Canvas) -> Summary {
        Summary {
            queries: code_blocks::queries(&canvas.prose()).into(),
            ..Summary::of_links(path, text, &canvas.links())
        }
    }

    fn of_base(path: &str, text: &str) -> Summary {
        let query = Query {
            language: Language::Base,
            source: text.into(),
        };

        Summary {
            queries: Box::new([query]),
            ..Summary::of_links(path, text, &links::in_file(path, text))
        }
    }

    fn of_links(path: &str, text: &str, links: &[Link]) -> Summary {
        Summary {
            links: summarize_links(path, text, links),
            ..Summary::default()
        }
    }

    /// The summary of a file of which nothing is known but why.
    pub fn unreadable(cause: String) -> Summary {
        Summary {
            problem: Some(cause.into()),
            ..Summary::default()
        }
    }

    /// The note's properties, which each call parses anew.
    pub fn properties(&self) -> Properties {
        serde_json::from_str(&self.properties).unwrap_or_default()
    }

    /// Obsidian's links, then those of plugins.
    pub fn all_links(&self) -> impl Iterator<Item = &LinkSummary> {
        self.links.iter().chain(&self.plugin_links)
    }

    /// Whether the note has the tag `wanted`, or one nested in it.
    pub fn has_tag(&self, wanted: &str) -> bool {
        self.tags.iter().any(|tag| tags::matches(tag, wanted))
    }
}

fn summarize_links(source: &str, text: &str, links: &[Link]) -> Box<[LinkSummary]> {
    if links.is_empty() {
        return Box::default();
    }

    let lines = Lines::new(text);
    let summarize = |link| LinkSummary::new(link, source, &lines);
    links.iter().map(summarize).collect()
}

/// What is kept of one link.
pub struct LinkSummary {
    /// The target, then a line break and the label if there is one.
    text: Box<str>,
    /// The [`name_hash`] of the target, which picks out a file's possible backlinks quickly.
    pub name: u32,
    /// The number of the line that the link starts on, from 1.
    pub line: u32,
    /// Whether the target is shown in place.
    pub embed: bool,
}

impl LinkSummary {
    fn new(link: &Link, source: &str, lines: &Lines) -> LinkSummary {
        let text = match &link.label {
            Some(label) => format!("{}\n{label}", link.target()),
            None => link.target(),
        };
        let file = if link.path.is_empty() {
            source
        } else {
            &link.path
        };

        LinkSummary {
            text: text.into(),
            name: name_hash(file),
            line: lines.number(link.span.start) as u32,
            embed: link.embed,
        }
    }

    /// The path with its subpath.
    pub fn target(&self) -> &str {
        self.text.split('\n').next().unwrap_or_default()
    }

    /// The text that is shown in place of the target.
    pub fn label(&self) -> Option<&str> {
        self.text.split_once('\n').map(|(_, label)| label)
    }

    /// The file part. It is empty for a link into the same note.
    pub fn path(&self) -> &str {
        self.target().split('#').next().unwrap_or_default()
    }

    /// What follows the first `#`.
    pub fn subpath(&self) -> Option<&str> {
        self.target().split_once('#').map(|(_, subpath)| subpath)
    }
}

/// Equal for a file and for every link that could reach it.
pub fn name_hash(path_or_link: &str) -> u32 {
    NameId::of(path_or_link).0 as u32
}
