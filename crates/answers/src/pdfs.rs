//! What PDFs add to a search: how many of them it could not cover.

use notes::Result;
use vault::{Entry, Folder, Reader};

use crate::included::Included;
use crate::listing::Skipped;

/// How many PDFs in the searched folder a search missed.
#[derive(Debug, Default, PartialEq)]
pub struct Missed {
    /// Those not yet read.
    pub pending: usize,
    /// Scans, and those that could not be read.
    pub without_text: usize,
}

/// Runs a search of `folder`, and counts the PDFs that it missed.
pub fn around<T>(
    reader: &Reader<'_>,
    folder: &Folder,
    search: impl FnOnce() -> Result<T>,
) -> Result<(T, Missed)> {
    let pdfs = included_pdfs(reader, folder)?;
    reader.await_pdfs(&pdfs)?;

    // Counted first, since one that is read during the search may come too late for it.
    let mut missed = Missed::default();
    for pdf in &pdfs {
        if pdf.is_pending_pdf() {
            missed.pending += 1;
        } else if !pdf.has_prose() {
            missed.without_text += 1;
        }
    }
    let found = search()?;

    for pdf in pdfs {
        if reader.requeue_if_lost(pdf) {
            missed.pending += 1;
        }
    }
    Ok((found, missed))
}

/// The PDFs below `folder` of which a search misses some text or all, each with the reason.
pub fn without_text(reader: &Reader<'_>, folder: &Folder) -> Result<Vec<Skipped>> {
    let explained = |pdf: &Entry| {
        Some(Skipped {
            path: pdf.path.to_string(),
            reason: pdf.pdf_shortfall()?,
        })
    };

    let pdfs = included_pdfs(reader, folder)?;
    Ok(pdfs.into_iter().filter_map(explained).collect())
}

fn included_pdfs<'a>(reader: &'a Reader<'_>, folder: &Folder) -> Result<Vec<&'a Entry>> {
    let all = reader.snapshot().pdfs();
    if all.is_empty() {
        return Ok(Vec::new());
    }

    let included = Included::new(reader, folder)?;
    let pdfs = all.iter().map(|pdf| &**pdf);
    Ok(pdfs.filter(|pdf| included.covers(pdf)).collect())
}
