//! What vault-wide questions need to know of a file, small enough to keep for every note.

use std::sync::LazyLock;

use crate::canvas::Canvas;
use crate::links::{self, Link, LinkableParts, NameId};
use crate::parse::{Note, pieces};
use crate::path::Kind;
use crate::queries::{self, Initials, Language, Query, Syntax};
use crate::text::{Edit, Lines, cr_as_lf};
use crate::{Properties, nested, tags};

/// What is kept of one file.
#[derive(Default)]
pub struct Summary {
    /// Links and embeds, in the order of the text.
    pub links: Box<[LinkSummary]>,
    /// Those that only plugins and HTML show, which Obsidian does not count.
    pub plugin_links: Box<[LinkSummary]>,
    /// What links into the note can name.
    pub parts: LinkableParts,
    /// Every use of a tag, without `#`.
    pub tags: Box<[Box<str>]>,
    /// The tags in admonitions and on cards, which Obsidian does not count.
    pub nested_tags: Box<[Box<str>]>,
    /// The `aliases` property.
    pub aliases: Box<[Box<str>]>,
    /// Whether any list item has a checkbox.
    pub has_tasks: bool,
    /// Its queries under the default [`Syntax`], so that a rename reads only the files that it concerns.
    pub queries: Box<[Query]>,
    /// Tells whether the file may have queries under a syntax other than the default.
    pub code_initials: Initials,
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
        let text = &*cr_as_lf(text);
        let mut first = None;
        let mut nested = Nested::default();
        let (mut links, mut plugin_links, mut tags) = (Vec::new(), Vec::new(), Vec::new());
        let mut parts = LinkableParts::default();
        let mut has_tasks = false;

        let mut lines_above = 0;
        for piece in pieces(text) {
            let note = Note::parse(piece);
            let own_tags = nested.tags.len()..nested.tags.len() + note.tags.len();
            nested::visit_note(piece, &note, &mut |text, note| nested.add(text, note));
            // The note's own tags come first.
            nested.tags.drain(own_tags);

            let placed = |links: &[Link]| {
                let in_piece = summarize_links(path, piece, links).into_vec();
                in_piece.into_iter().map(move |link| LinkSummary {
                    line: link.line + lines_above,
                    ..link
                })
            };
            links.extend(placed(&note.links));
            plugin_links.extend(placed(&note.plugin_links(piece)));
            tags.extend(note.all_tags(piece).into_iter().map(Box::from));
            parts.add(piece, &note);
            has_tasks |= note.items.iter().any(|item| item.status.is_some());

            lines_above += memchr::memchr_iter(b'\n', piece.as_bytes()).count() as u32;
            first.get_or_insert(note.frontmatter);
        }

        let frontmatter = first.unwrap_or_default();
        let json = serde_json::to_string(&frontmatter.properties()).unwrap_or_default();
        Summary {
            links: links.into(),
            plugin_links: plugin_links.into(),
            parts,
            tags: tags.into(),
            aliases: frontmatter.aliases().into_iter().map(Box::from).collect(),
            has_tasks,
            yaml_error: frontmatter.error.map(|cause| cause.message.into()),
            properties: json.as_str().into(),
            ..nested.into_summary()
        }
    }

    fn of_canvas(path: &str, text: &str, canvas: &Canvas) -> Summary {
        let mut nested = Nested::default();
        nested::visit_canvas(canvas, &mut |text, note| nested.add(text, note));

        Summary {
            links: summarize_links(path, text, &canvas.links()),
            plugin_links: summarize_links(path, text, &canvas.plugin_links()),
            ..nested.into_summary()
        }
    }

    fn of_base(path: &str, text: &str) -> Summary {
        Summary {
            queries: Box::new([Query::new(Language::Base, text)]),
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

    /// As [`Self::has_tag`], also where Obsidian does not count it.
    pub fn has_tag_anywhere(&self, wanted: &str) -> bool {
        self.has_tag(wanted)
            || self
                .nested_tags
                .iter()
                .any(|tag| tags::matches(tag, wanted))
    }

    /// Whether the note has the tag `wanted`, or one nested in it.
    pub fn has_tag(&self, wanted: &str) -> bool {
        self.tags.iter().any(|tag| tags::matches(tag, wanted))
    }
}

/// What all the runs of Markdown in a file hold.
#[derive(Default)]
struct Nested {
    tags: Vec<Box<str>>,
    queries: Vec<Query>,
    code_initials: Initials,
}

impl Nested {
    fn add(&mut self, text: &str, note: &Note) -> Vec<Edit> {
        static USUAL: LazyLock<Syntax> = LazyLock::new(Syntax::default);

        let tags = note.tags.iter().map(|span| text[span.clone()].into());
        self.tags.extend(tags);
        self.code_initials.add(text, note);

        queries::visit(text, note, &USUAL, &mut |language, source| {
            self.queries.push(Query::new(language, source));
            None
        })
    }

    fn into_summary(self) -> Summary {
        Summary {
            nested_tags: self.tags.into(),
            queries: self.queries.into(),
            code_initials: self.code_initials,
            ..Summary::default()
        }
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
        let end = memchr::memchr(b'\n', self.text.as_bytes());
        &self.text[..end.unwrap_or(self.text.len())]
    }

    /// The text that is shown in place of the target.
    pub fn label(&self) -> Option<&str> {
        self.text.split_once('\n').map(|(_, label)| label)
    }

    /// The file part. It is empty for a link into the same note.
    pub fn path(&self) -> &str {
        let end = memchr::memchr2(b'#', b'\n', self.text.as_bytes());
        &self.text[..end.unwrap_or(self.text.len())]
    }

    /// What follows the first `#`.
    pub fn subpath(&self) -> Option<&str> {
        self.target().split_once('#').map(|(_, subpath)| subpath)
    }
}

/// A hash that is equal for a file and for every link that could resolve to it.
pub fn name_hash(path_or_link: &str) -> u32 {
    NameId::of(path_or_link).0 as u32
}
