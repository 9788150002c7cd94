//! The parts of a body that Obsidian's cache does not list, and that edits must know of.

use super::code::Code;
use crate::Span;

/// Each list is in the order of the text.
#[derive(Default)]
pub(crate) struct Markup {
    pub code: Vec<Code>,
    pub maths: Vec<Span>,
    /// Blocks of HTML, and tags in running text.
    pub html: Vec<Span>,
    /// The `%%` comments that take several lines.
    pub block_comments: Vec<Span>,
    /// The links and pictures in Markdown's own syntax, wherever they lead.
    pub links: Vec<MarkdownLink>,
    /// Every `[id]: destination`, used or not.
    pub link_definitions: Vec<Span>,
    pub tables: Vec<Table>,
}

pub(crate) struct MarkdownLink {
    pub span: Span,
    /// `None` where the text that is shown is also the target, as in `[id]` and `<https://…>`.
    pub label: Option<Span>,
}

pub(crate) struct Table {
    pub span: Span,
    pub columns: usize,
}
