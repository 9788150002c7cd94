//! A note's block structure, from pulldown-cmark's events.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::code::{Code, CodeForm};
use super::markdown::events;
use super::markup::{MarkdownLink, Markup, Table};
use super::parts::{Block, Heading, ListItem, trailing_id};
use crate::Span;
use crate::text::{splice, trim_span_end, without_bom};

/// What plain Markdown says of a note's body.
#[derive(Default)]
pub(super) struct Layout {
    pub headings: Vec<Heading>,
    pub items: Vec<ListItem>,
    pub blocks: Vec<Block>,
    /// Code, maths and HTML, in order. Nothing in them is a link or a tag.
    pub literal: Vec<Span>,
    pub markup: Markup,
    /// Each `[id]: destination` that a `[label][id]` uses.
    pub definitions: Vec<Span>,
    /// The footnote and link definitions at the top level, in order.
    pub outer_definitions: Vec<Span>,
    /// The rules at the top level.
    pub rules: Vec<Span>,
    /// What Markdown takes for maths and Obsidian does not, since a digit follows its closing `$`.
    between_prices: Vec<Span>,
}

/// Reads the body, which begins at `start`.
pub(super) fn read(text: &str, start: usize) -> Layout {
    let layout = read_as_markdown(text, start);
    if layout.between_prices.is_empty() {
        return layout;
    }

    // Parse again without those `$`, to find the links and code between them.
    let mut edits = Vec::new();
    for span in layout.between_prices {
        edits.push((span.start..span.start + 1, ",".to_owned()));
        edits.push((span.end - 1..span.end, ",".to_owned()));
    }
    read_as_markdown(&splice(text, edits), start)
}

fn read_as_markdown(text: &str, start: usize) -> Layout {
    let in_text = |span: &Span| start + span.start..start + span.end;
    let mut reader = Reader {
        text,
        ..Reader::default()
    };

    let mut events = events(&text[start..]);
    while let Some((event, span)) = events.next() {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = &event
            && let Some(definition) = events.reference_definitions().get(id)
        {
            reader.layout.definitions.push(in_text(&definition.span));
        }
        reader.take(event, in_text(&span));
    }

    reader.layout.definitions.sort_by_key(|span| span.start);
    reader.layout.definitions.dedup();

    for (_, definition) in events.reference_definitions().iter() {
        reader.take_definition(in_text(&definition.span), &definition.dest);
    }
    reader.finish()
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    layout: Layout,
    /// How many elements are open.
    depth: usize,
    /// The index of each list item that is open, the outermost first.
    open_items: Vec<usize>,
    /// How each link that is open is written, the outermost first.
    open_links: Vec<LinkType>,
    /// The last top-level block, which an id on a line of its own names.
    previous_block: Option<Span>,
    /// How far the events have come. When a link closes, this is the end of its label.
    position: usize,
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) {
        let reached = match event {
            Event::Start(_) => span.start,
            _ => span.end,
        };

        match event {
            Event::Start(tag) => self.open(&tag, span),
            Event::End(tag) => self.close(tag, span),
            Event::InlineMath(_) if self.is_before_digit(&span) => {
                self.layout.between_prices.push(span);
            }
            Event::Code(_) => self.take_code(CodeForm::Span, span),
            Event::InlineMath(_) | Event::DisplayMath(_) => {
                self.layout.markup.maths.push(span.clone());
                self.layout.literal.push(span);
            }
            Event::InlineHtml(_) => self.take_html(span),
            Event::Rule if self.depth == 0 => {
                self.layout.rules.push(trim_span_end(self.text, span));
            }
            _ => {}
        }
        self.position = reached;
    }

    fn take_code(&mut self, form: CodeForm, span: Span) {
        self.layout.literal.push(span.clone());
        self.layout.markup.code.push(Code { form, span });
    }

    fn take_html(&mut self, span: Span) {
        self.layout.literal.push(span.clone());
        self.layout.markup.html.push(span);
    }

    fn take_link(&mut self, span: Span) {
        let has_label = matches!(
            self.open_links.pop(),
            Some(LinkType::Inline | LinkType::Reference)
        );
        let bracket = self.text[span.clone()].find('[').filter(|_| has_label);
        let label = bracket.map(|at| {
            let start = span.start + at + 1;
            start..self.position.max(start)
        });

        self.layout.markup.links.push(MarkdownLink { span, label });
    }

    fn is_before_digit(&self, span: &Span) -> bool {
        self.text[span.end..].starts_with(|c: char| c.is_ascii_digit())
    }

    /// A line of prose such as `[10:00]: lunch` is a definition to Markdown, but not to its writer.
    fn take_definition(&mut self, span: Span, destination: &str) {
        self.layout.markup.link_definitions.push(span.clone());

        let used = &self.layout.definitions;
        let is_used = used
            .binary_search_by_key(&span.start, |used| used.start)
            .is_ok();
        let is_address = destination.contains(['/', '.', '#']);

        let before = without_bom(&self.text[..span.start]);
        let starts_line = before.is_empty() || before.ends_with('\n');
        if starts_line && (is_used || is_address) {
            self.layout.outer_definitions.push(span);
        }
    }

    fn open(&mut self, tag: &Tag<'_>, span: Span) {
        if self.depth == 0 {
            self.open_top_level(tag, span.clone());
        }
        self.depth += 1;

        match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => self.take_code(CodeForm::Fenced, span),
            Tag::CodeBlock(CodeBlockKind::Indented) => self.take_code(CodeForm::Indented, span),
            Tag::HtmlBlock => self.take_html(span),
            Tag::Link { link_type, .. } | Tag::Image { link_type, .. } => {
                self.open_links.push(*link_type);
                if *link_type == LinkType::Autolink {
                    self.layout.literal.push(span);
                }
            }
            Tag::Table(columns) => self.layout.markup.tables.push(Table {
                span: trim_span_end(self.text, span),
                columns: columns.len(),
            }),
            Tag::Item => self.open_item(span),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd, span: Span) {
        self.depth = self.depth.saturating_sub(1);

        match tag {
            TagEnd::Item => {
                self.open_items.pop();
            }
            TagEnd::Link | TagEnd::Image => self.take_link(span),
            _ => {}
        }
    }

    fn open_top_level(&mut self, tag: &Tag<'_>, span: Span) {
        let span = trim_span_end(self.text, span);

        // Headings count only here: one inside a callout or a list starts no section.
        if let Tag::Heading { level, .. } = tag {
            let heading = Heading::at(self.text, span.clone(), *level as usize);
            self.layout.headings.push(heading);
        }

        if let Tag::FootnoteDefinition(_) = tag {
            self.layout.outer_definitions.push(span.clone());
        }

        // An id at the end of code is code, and one at the end of a list names its last item.
        let can_have_id = !matches!(tag, Tag::CodeBlock(_) | Tag::List(_));
        if can_have_id && let Some(mut block) = trailing_id(self.text, &span) {
            if block.content.is_empty()
                && let Some(previous) = &self.previous_block
            {
                block.content = previous.clone();
            }
            self.layout.blocks.push(block);
        }

        self.previous_block = Some(span);
    }

    fn open_item(&mut self, span: Span) {
        let parent = self.open_items.last().copied();
        let item = ListItem::at(self.text, span, parent);
        if let Some(parent) = parent {
            self.layout.items[parent].end_before(self.text, item.span.start);
        }

        self.open_items.push(self.layout.items.len());
        self.layout.items.push(item);
    }

    fn finish(self) -> Layout {
        let mut layout = self.layout;

        layout.outer_definitions.sort_by_key(|span| span.start);
        layout
            .markup
            .link_definitions
            .sort_by_key(|span| span.start);

        // Only now is it known where each item's own text ends.
        for item in &layout.items {
            if let Some(block) = trailing_id(self.text, &item.span) {
                layout.blocks.push(block);
            }
        }
        layout.blocks.sort_by_key(|block| block.id.start);
        layout.blocks.dedup_by_key(|block| block.id.start);

        layout.items = with_items_inside_tasks(self.text, layout.items);
        layout
    }
}

/// Puts each item that stands inside a task's text after that task.
fn with_items_inside_tasks(text: &str, items: Vec<ListItem>) -> Vec<ListItem> {
    let mut all = Vec::with_capacity(items.len());
    let mut new_indices = Vec::with_capacity(items.len());

    for mut item in items {
        let index = all.len();
        new_indices.push(index);
        item.parent = item.parent.map(|parent| new_indices[parent]);

        let inner = item.item_inside_task(text);
        all.push(item);
        if let Some(span) = inner {
            all.push(ListItem {
                span,
                parent: Some(index),
                status: None,
            });
        }
    }
    all
}
