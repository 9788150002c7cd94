//! Reads a PDF's pages within this process.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use notes::pdf::Wanted;
use notes::text::head;
use pdf_extract::{Document, ObjectId, output_doc_page};

use super::fonts::Fonts;
use super::lines::Lines;
use super::repair::repair_fonts;
use super::{Message, content, reflow};

/// Far more than a page can show.
const MAX_PAGE_CHARS: usize = 1_000_000;

/// Sends how many pages there are, and then the wanted ones. A broken page does not stop the rest.
pub(super) fn read(
    bytes: &[u8],
    wanted: Wanted,
    mut send: impl FnMut(Message) -> io::Result<()>,
) -> io::Result<()> {
    let mut pdf = match catch_unwind(|| Pdf::open(bytes)).unwrap_or(Err("it is broken")) {
        Ok(pdf) => pdf,
        Err(cause) => return send(Message::Refused(cause.to_owned())),
    };
    let pages = pdf.document.get_pages();
    send(Message::Opened(pages.len() as u32))?;
    if !pages.contains_key(&wanted.first_page) {
        return Ok(());
    }

    let mut chars = 0;
    for (&number, &id) in pages.range(wanted.first_page..) {
        let mut lines = Lines::default();
        let drawn = catch_unwind(AssertUnwindSafe(|| pdf.draw(number, id, &mut lines)));

        let whole_text = reflow::text_of(&lines.finish());
        let text = head(&whole_text, MAX_PAGE_CHARS).to_owned();
        chars += text.chars().count();

        if matches!(drawn, Ok(Ok(()))) && text == whole_text {
            send(Message::Page(text))?;
        } else {
            send(Message::BrokenPage(text))?;
        }
        if chars >= wanted.chars {
            break;
        }
    }
    Ok(())
}

struct Pdf {
    document: Document,
    fonts: Fonts,
}

impl Pdf {
    fn open(bytes: &[u8]) -> Result<Pdf, &'static str> {
        let mut document = Document::load_mem(bytes).map_err(|_| "it is broken")?;
        if document.is_encrypted() {
            return Err("it needs a password");
        }
        if document.page_iter().next().is_none() {
            return Err("it has no pages");
        }

        content::simplify_shared(&mut document);
        repair_fonts(&mut document);
        Ok(Pdf {
            fonts: Fonts::of(&document),
            document,
        })
    }

    fn draw(&mut self, number: u32, id: ObjectId, lines: &mut Lines) -> anyhow::Result<()> {
        content::simplify_page(&mut self.document, id)?;
        self.fonts.embed_cmaps(&mut self.document, id);

        Ok(output_doc_page(&self.document, lines, number)?)
    }
}
