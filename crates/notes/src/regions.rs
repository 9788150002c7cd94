//! What each span of a note is. Whatever no region covers is prose.
//!
//! Edits and checks ask here before they treat text as prose. If in doubt, text gets a region.

use serde_json::Value;

use crate::Span;
use crate::board::Board;
use crate::fields::{Fields, Spelling};
use crate::parse::{Note, all_wikilinks, complete_mark, html, trailing_id};
use crate::spans::{Spans, between, filled_lines, within_lines};
use crate::task_fields;
use crate::text::{line_end, next_line};

/// The HTML elements that hold code, each by its opening and its closing.
const CODE_ELEMENTS: [(&str, &str); 4] = [
    ("<code", "</code>"),
    ("<pre", "</pre>"),
    ("<script", "</script>"),
    ("<style", "</style>"),
];
/// Each of these stands somewhere in a web or mail address.
const ADDRESS_SIGNS: [&str; 3] = ["://", "www.", "@"];
/// Japanese puts no space after an address.
const ADDRESS_ENDS: &str = "<>\"`|、。，「」『』（）【】！？";

/// What a span is. Regions may overlap, as a link's label does with a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// The frontmatter, with its fences.
    Properties,
    /// A drawing, or a board's archive and settings.
    PluginData,
    /// A code span or block, whether or not it is a query.
    Code,
    /// A formula.
    Maths,
    /// An HTML tag with its attributes, a comment, or an element that holds code.
    Html,
    /// `<% command %>` or `{{variable}}`
    Template,
    /// All of a link or a definition but its label.
    LinkTarget,
    /// The text that a link shows.
    LinkLabel,
    /// A web or mail address in running text.
    Address,
    /// A tag, with its `#`.
    Tag,
    /// A block's `^id`, or a footnote's `[^name]`.
    Id,
    /// An inline field's key and `::`, and the brackets around the field.
    FieldKey,
    /// A date, rule or other field of the Tasks plugin, with its value.
    TaskField,
    /// A lane's `**Complete**`, or a card's date or time.
    BoardMark,
    /// A task's `[ ]`.
    Checkbox,
    /// A callout's `[!type]`, or an entity such as `&amp;`.
    Token,
    /// What makes a line a list item, a heading, a rule or a table's second row.
    Marker,
    /// A whole table, whose cells are prose.
    Table,
}

/// The regions of one note.
pub struct Regions(Vec<(Region, Span)>);

impl Regions {
    /// `note` was parsed from `text`.
    pub fn of(text: &str, note: &Note) -> Regions {
        let body = note.frontmatter.body_start..text.len();
        let mut regions = Regions(vec![
            (Region::Properties, 0..body.start),
            (Region::PluginData, note.data_start(text)..text.len()),
        ]);

        regions.add_literals(text, note);
        regions.add_links(text, note);
        regions.add_names(text, note);
        regions.add_markers(text, note);
        regions.add_fields(text, note);
        regions.add_board_marks(text, note);
        regions
    }

    /// Where the note is one of the `wanted`.
    pub fn select(&self, wanted: &[Region]) -> Spans {
        let selected = self.0.iter().filter(|(region, _)| wanted.contains(region));
        selected.map(|(_, span)| span.clone()).collect()
    }

    fn add(&mut self, region: Region, spans: impl IntoIterator<Item = Span>) {
        self.0.extend(spans.into_iter().map(|span| (region, span)));
    }

    fn add_literals(&mut self, text: &str, note: &Note) {
        let markup = &note.markup;
        self.add(Region::Code, markup.code.iter().map(|it| it.span.clone()));
        self.add(Region::Maths, markup.maths.clone());

        for span in &markup.html {
            self.add(Region::Html, html::tags(text, span.clone()));
        }
        if let Some(first) = markup.html.first() {
            let lowercase = text.to_ascii_lowercase();
            for (opening, closing) in CODE_ELEMENTS {
                let elements = between(&lowercase, first.start..text.len(), opening, closing);
                self.add(Region::Html, elements);
            }
        }

        self.add(Region::Template, between(text, 0..text.len(), "<%", "%>"));
        self.add(
            Region::Template,
            within_lines(text, 0..text.len(), "{{", "}}"),
        );
    }

    fn add_links(&mut self, text: &str, note: &Note) {
        let start = note.frontmatter.body_start;
        for link in &note.markup.links {
            self.add_link(link.span.clone(), link.label.clone());
        }

        for link in all_wikilinks(text, start) {
            let end = link.span.end - "]]".len();
            let label = text[link.span.start..end].split_once('|');
            let label = label.filter(|(_, label)| !(link.embed && is_size(label)));
            self.add_link(link.span, label.map(|(_, label)| end - label.len()..end));
        }

        self.add(Region::LinkTarget, note.markup.link_definitions.clone());
        self.add(Region::Address, addresses(text, start));
    }

    fn add_link(&mut self, link: Span, label: Option<Span>) {
        let label = label.unwrap_or(link.end..link.end);
        let around = [link.start..label.start, label.end..link.end];

        self.add(Region::LinkTarget, around);
        self.add(Region::LinkLabel, [label]);
    }

    fn add_names(&mut self, text: &str, note: &Note) {
        let body = note.frontmatter.body_start..text.len();
        let tags = note
            .tags
            .iter()
            .map(|name| name.start - "#".len()..name.end);
        self.add(Region::Tag, tags);

        // Plugins also read an id at the end of a line within a block.
        let ids = filled_lines(text, body.clone()).filter_map(|line| trailing_id(text, &line));
        self.add(Region::Id, ids.map(|block| block.marker()));
        self.add(Region::Id, within_lines(text, body.clone(), "[^", "]"));

        let mut callouts = within_lines(text, body, "[!", "]");
        callouts.retain(|mark| text[..mark.start].trim_end_matches(' ').ends_with('>'));
        self.add(Region::Token, callouts);
        self.add(Region::Token, entities(text));
    }

    fn add_markers(&mut self, text: &str, note: &Note) {
        for heading in &note.headings {
            let before = heading.span.start..heading.text.start;
            let hashes = before.start..before.start + text[before].trim_end().len();
            self.add(Region::Marker, [hashes, heading.text.end..heading.span.end]);
        }
        self.add(Region::Marker, note.items.iter().map(|it| it.marker(text)));
        self.add(Region::Marker, note.rules.clone());

        for table in &note.markup.tables {
            let second_row = filled_lines(text, table.span.clone()).nth(1);
            self.add(Region::Marker, second_row);
            self.add(Region::Table, [table.span.clone()]);
        }
    }

    fn add_fields(&mut self, text: &str, note: &Note) {
        for status in note.items.iter().filter_map(|item| item.status.as_ref()) {
            let checkbox = status.start - "[".len()..status.end + "]".len();
            let start = checkbox.end;
            let fields = task_fields::spans(&text[start..line_end(text, start)]);

            self.add(Region::Checkbox, [checkbox]);
            let in_note = |span: Span| start + span.start..start + span.end;
            self.add(Region::TaskField, fields.into_iter().map(in_note));
        }

        if !text.contains("::") {
            return;
        }
        for field in Fields::read(text, note).fields {
            let opening = text[field.span.start..field.value.start].trim_end();
            let key = field.span.start..field.span.start + opening.len();
            self.add(Region::FieldKey, [key]);
            if field.spelling != Spelling::Line {
                let closing = field.span.end - 1..field.span.end;
                self.add(Region::FieldKey, [closing]);
            }
        }
    }

    fn add_board_marks(&mut self, text: &str, note: &Note) {
        let Some(board) = Board::of(text, note) else {
            return;
        };

        for lane in &board.lanes {
            let below_heading = next_line(text, lane.span.start).min(lane.span.end);
            let mark = complete_mark(text, below_heading..lane.span.end);
            self.add(Region::BoardMark, mark);
            self.add(
                Region::BoardMark,
                within_lines(text, lane.span.clone(), "@{", "}"),
            );
        }

        let dates = board.dates(text, &Value::Null);
        for line in filled_lines(text, note.frontmatter.body_start..text.len()) {
            let date = dates.find(&text[line.clone()]).map(|date| date.whole);
            let in_note = |span: Span| line.start + span.start..line.start + span.end;
            self.add(Region::BoardMark, date.map(in_note));
        }
    }
}

/// As in `![[photo.png|300x200]]`.
fn is_size(label: &str) -> bool {
    label.chars().all(|c| c.is_ascii_digit() || c == 'x')
}

/// Web and mail addresses that stand without brackets in the body, which begins at `body_start`.
fn addresses(text: &str, body_start: usize) -> Vec<Span> {
    let is_lead = |c: char| c.is_ascii_alphanumeric() || "+-._".contains(c);

    let mut spans = Vec::new();
    for sign in ADDRESS_SIGNS {
        let mut done = body_start;
        while let Some(offset) = text[done..].find(sign) {
            let at = done + offset;
            let start = done + text[done..at].trim_end_matches(is_lead).len();
            let rest = &text[at + sign.len()..];

            let length = match sign {
                "@" => rest.len() - rest.trim_start_matches(is_lead).len(),
                _ => address_length(rest),
            };
            done = at + sign.len() + length;

            // `@name` is a mention.
            let is_mail = start < at && rest[..length].contains('.');
            if sign != "@" || is_mail {
                spans.push(start..done);
            }
        }
    }
    spans
}

/// An address ends before a bracket that it did not open.
fn address_length(rest: &str) -> usize {
    let mut depth = 0;
    for (at, character) in rest.char_indices() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            ')' | ']' => return at,
            _ if character.is_whitespace() || ADDRESS_ENDS.contains(character) => return at,
            _ => {}
        }
    }
    rest.len()
}

/// Such as `&amp;` and `&#38;`.
fn entities(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for (at, _) in text.match_indices('&') {
        let rest = &text[at + 1..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
        if after.len() < rest.len() && after.starts_with(';') {
            spans.push(at..text.len() - after.len() + 1);
        }
    }
    spans
}
