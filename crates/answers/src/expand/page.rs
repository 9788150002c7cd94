//! The embeds and queries of one note.

use notes::edit::{block, section};
use notes::links::Link;
use notes::parse::{Note, Snippet, comments, snippets};
use notes::text::{Lines, bom_len, cr_as_lf};
use notes::{Result, Span};
use vault::{Fragment, Readable};

/// A parsed note.
pub struct Page {
    pub file: Readable,
    pub text: String,
    note: Note,
    lines: Lines,
    /// Where a drawing's data starts, if the note is one.
    pub drawing_start: Option<usize>,
}

/// An embed, or code that may be a query.
pub enum Candidate<'a> {
    Embed(&'a Link),
    Code(Snippet),
}

impl Candidate<'_> {
    pub fn span(&self) -> Span {
        match self {
            Candidate::Embed(link) => link.span.clone(),
            Candidate::Code(snippet) => snippet.span.clone(),
        }
    }
}

impl Page {
    pub fn new(file: Readable, text: &str) -> Page {
        let text = cr_as_lf(text).into_owned();
        let note = Note::parse(&text);

        Page {
            file,
            lines: Lines::new(&text),
            drawing_start: note.drawing_start(&text),
            note,
            text,
        }
    }

    /// The note and the line of `offset`, for a mark.
    pub fn place_of(&self, offset: usize) -> String {
        format!("{} line {}", self.file, self.lines.number(offset))
    }

    /// `part` without a drawing's data.
    pub fn shown(&self, part: Span) -> Span {
        let end = self.drawing_start.unwrap_or(part.end);
        part.start..end.clamp(part.start, part.end)
    }

    /// The embeds and the code that lie wholly in `part` and in no comment, in order.
    pub fn candidates(&self, part: &Span) -> Vec<Candidate<'_>> {
        let body_start = self.note.frontmatter.body_start;
        let code = snippets(&self.text, body_start);
        let comments = comments(&self.text, body_start, &code);

        let mut candidates: Vec<_> = code.into_iter().map(Candidate::Code).collect();
        for link in &self.note.links {
            if link.embed && link.property.is_none() {
                candidates.push(Candidate::Embed(link));
            }
        }

        candidates.retain(|candidate| {
            let span = candidate.span();
            let passed = comments.partition_point(|comment| comment.end <= span.start);
            let is_commented = comments.get(passed).is_some_and(|it| it.start < span.start);

            part.start <= span.start && span.end <= part.end && !is_commented
        });
        candidates.sort_by_key(|candidate| candidate.span().start);
        candidates
    }

    /// What an embed with this subpath shows: the body, a section with its heading, or a block.
    pub fn embedded(&self, subpath: Option<&str>) -> Result<Span> {
        match subpath.and_then(Fragment::parse) {
            None | Some(Fragment::Page(_)) => {
                let start = self.note.frontmatter.body_start.max(bom_len(&self.text));
                Ok(start..self.text.len())
            }
            Some(Fragment::Heading(heading)) => {
                let index = section::find(&self.text, &self.note, &heading, Some(1))?;
                let title = &self.note.headings[index].span;
                let body = section::body(&self.text, &self.note, index);

                Ok(title.start..body.end.max(title.end))
            }
            Some(Fragment::Block(id)) => {
                let block = block::find(&self.text, &self.note, &id)?;
                Ok(self.with_nested_items(block.content.clone()))
            }
        }
    }

    /// A list item is shown with all that is nested in it.
    fn with_nested_items(&self, mut block: Span) -> Span {
        let items = &self.note.items;
        let Some(index) = items.iter().position(|it| it.span.start == block.start) else {
            return block;
        };

        for item in block::nested_in(&self.note, index) {
            block.end = block.end.max(item.span.end);
        }
        block
    }
}
