//! A whole note: its frontmatter, its structure and its running text, put together.

use std::borrow::Cow;
use std::mem;

use super::frontmatter::Frontmatter;
use super::markup::Markup;
use super::parts::{Block, Heading, ListItem};
use super::plugin_data::Owner;
use super::{inline, structure};
use crate::Span;
use crate::link::Link;
use crate::text::{cr_as_lf, splice};
use crate::yaml::{EscapedOffsets, Quoting};

/// Everything that Obsidian knows of a note. Spans are bytes of the text that was parsed.
#[derive(Default)]
pub struct Note {
    /// The properties, and where the body starts.
    pub frontmatter: Frontmatter,
    /// The headings that start sections, in the order of the text.
    pub headings: Vec<Heading>,
    /// Links and embeds in the order of the text, those in properties first.
    pub links: Vec<Link>,
    /// The names of the tags in the body, without `#`.
    pub tags: Vec<Span>,
    /// The blocks that have an id, in the order of their ids in the text.
    pub blocks: Vec<Block>,
    /// The items of all lists, each before those nested in it.
    pub items: Vec<ListItem>,
    /// The footnote and link definitions outside lists and quotes, in the order of the text.
    pub definitions: Vec<Span>,
    /// The plugin that keeps its data in the note.
    pub owner: Option<Owner>,
    /// Where each part of that data starts.
    pub(crate) data_starts: Vec<usize>,
    /// The rules, such as `---`, outside lists and quotes.
    pub(crate) rules: Vec<Span>,
    pub(crate) markup: Markup,
}

impl Note {
    /// Parses the whole text of a note.
    pub fn parse(text: &str) -> Note {
        let text = &*cr_as_lf(text);
        let frontmatter = Frontmatter::parse(text);
        let links = property_links(text, &frontmatter);

        let mut note = Note {
            owner: Owner::of(text, &frontmatter),
            frontmatter,
            links,
            ..Note::default()
        };
        note.read_body(text);

        if let Some(owner) = note.owner {
            note.data_starts = owner.data_starts(text, note.frontmatter.body_start, &note.headings);
        }
        note
    }

    /// Parses Markdown that has no properties, such as a card on a canvas.
    pub fn parse_fragment(text: &str) -> Note {
        let mut note = Note::default();
        note.read_body(text);
        note
    }

    fn read_body(&mut self, text: &str) {
        let start = self.frontmatter.body_start;
        let mut layout = structure::read(text, start);

        // Maths with a blank line or a lone `=` in it has been taken for Markdown.
        let maths = inline::maths_blocks(text, start, &layout.literal);
        let text = &*masked(text, &maths, 'x');
        if !maths.is_empty() {
            layout = structure::read(text, start);
        }

        self.links.extend(inline::links(text, start, &layout));
        self.tags = inline::tags(text, start, &layout, &self.links);

        self.markup = mem::take(&mut layout.markup);

        let mark = inline::MATHS_MARK.len();
        let with_marks = |inside: &Span| inside.start - mark..inside.end + mark;
        self.markup.maths.extend(maths.iter().map(with_marks));
        self.markup.maths.sort_by_key(|span| span.start);

        // A `%%` block hides all but its links and tags, and ends the lists around it.
        let comments = inline::block_comments(text, start, &layout.literal);
        if !comments.is_empty() {
            layout = structure::read(&masked(text, &comments, ' '), start);
        }

        self.markup.block_comments = comments;
        self.blocks = layout.blocks;
        self.headings = layout.headings;
        self.items = layout.items;
        self.definitions = layout.outer_definitions;
        self.rules = layout.rules;
    }

    /// Every use of a tag, without `#`: those in properties, then those in the body.
    pub fn all_tags<'a>(&self, text: &'a str) -> Vec<Cow<'a, str>> {
        let in_properties = self.frontmatter.tags().into_iter().map(Cow::Owned);
        let in_body = self.tags.iter().map(|span| text[span.clone()].into());
        in_properties.chain(in_body).collect()
    }

    /// The first block with this id, in any case and without `^`.
    pub fn block(&self, text: &str, id: &str) -> Option<&Block> {
        let has_id = |block: &&Block| text[block.id.clone()].eq_ignore_ascii_case(id);
        self.blocks.iter().find(has_id)
    }
}

// This needs the whole parser, which itself builds on `Link`.
impl Link {
    /// The link that is the whole of `value`.
    pub fn parse_whole(value: &str) -> Option<Link> {
        let is_plausible = value.starts_with('[') && value.ends_with([']', ')']);
        if !is_plausible {
            return None;
        }

        let last = Note::parse_fragment(value).links.pop();
        last.filter(|link| link.span == (0..value.len()))
    }
}

/// The values of properties that are one link and nothing else.
fn property_links(text: &str, frontmatter: &Frontmatter) -> Vec<Link> {
    let Some(root) = &frontmatter.root else {
        return Vec::new();
    };

    let mut links = Vec::new();
    root.each_string("", &mut |key, value, scalar, quoting| {
        if let Some(link) = Link::parse_whole(value) {
            let mut link = placed_in_scalar(link, text, scalar, quoting);
            link.property = Some(key.to_owned());
            links.push(link);
        }
    });
    links
}

/// Moves the spans of `link` from a YAML value to `scalar`, where that value is written.
pub(crate) fn placed_in_scalar(link: Link, text: &str, scalar: &Span, quoting: Quoting) -> Link {
    let start = scalar.end.min(scalar.start + quoting.mark().len());
    let offsets = EscapedOffsets::new(&text[start..scalar.end], quoting);

    // Folded lines shift the offsets in ways that are not followed, so keep them inside the scalar.
    link.placed(quoting, |offset| {
        let written = start + offsets.written(offset);
        text.floor_char_boundary(written.min(scalar.end))
    })
}

/// `text` with each byte of `spans`, but for line breaks, turned into `filler`.
fn masked<'a>(text: &'a str, spans: &[Span], filler: char) -> Cow<'a, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }

    let mask = |byte: u8| if byte == b'\n' { '\n' } else { filler };
    let mut edits = Vec::new();
    for span in spans {
        let filled = text[span.clone()].bytes().map(mask).collect();
        edits.push((span.clone(), filled));
    }
    Cow::Owned(splice(text, edits))
}
