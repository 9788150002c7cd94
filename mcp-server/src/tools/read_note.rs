use answers::expand;
use media::picture;
use notes::edit::{block, section};
use notes::parse::Note;
use notes::path::{self, Kind};
use notes::text::cr_as_lf;
use notes::{Result, Span, bail};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use protocol::Version;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use vault::{Fragment, Readable};

use crate::framework::{Call, Reply, Tool};

/// All but the unreserved characters of a URL. Brackets would end a Markdown link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Read a note, or only one section, block or range of lines. Also reads canvases, images and PDFs.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Path, name, Note#Heading or daily:today
    path: String,
    /// Heading text, or Parent#Child
    heading: Option<String>,
    /// Among equal headings, from 1
    occurrence: Option<usize>,
    /// Block id
    block: Option<String>,
    start_line: Option<usize>,
    end_line: Option<usize>,
    /// Page of a PDF
    page: Option<u32>,
    /// Show the results of embeds and queries
    #[serde(default)]
    expand: bool,
    /// As it was before this op or time
    before: Option<String>,
    /// next_offset of the last reply
    #[serde(default)]
    offset: usize,
}

pub fn tool() -> Tool {
    Tool::read(run).reads_one_note().always_loaded()
}

fn run(call: &Call<'_>, mut args: Args) -> Result<Reply> {
    if let Some(before) = args.before.take() {
        return earlier(call, args, &before);
    }

    let (file, fragment) = call.reader.find_part(&args.path)?;
    // In a base, the part after `#` is a view.
    let mut view = None;
    match fragment {
        Some(Fragment::Heading(name)) if file.kind() == Kind::Base => view = Some(name),
        Some(fragment) if file.kind() != Kind::Base => args.narrow_to(fragment),
        _ => {}
    }

    if file.kind() == Kind::Attachment {
        return attachment(call, &file, &args);
    }

    let note = call.reader.read(&file)?;
    let text = &note.content;
    let part = part(text, &args)?;

    let expanded = match file.kind() {
        Kind::Note if args.expand => expand::note(call.reader, &file, text, part)?,
        Kind::Base if args.expand => expand::base(call.reader, &file, text, view.as_deref())?,
        _ => {
            let about =
                json!({ "path": file.path(), "version": note.version, "url": url(call, &file) });
            return Ok(Reply::text(&text[part], args.offset, about, call.room));
        }
    };

    // It has no version, since this text must never be written back.
    let mut about = json!({ "path": file.path(), "url": url(call, &file) });
    if !expanded.remarks.is_empty() {
        about["remarks"] = Reply::json(json!(expanded.remarks), call.room / 2).json;
    }
    Ok(Reply::text(&expanded.text, args.offset, about, call.room))
}

/// It has no version, which would only be good for a write to today's text.
fn earlier(call: &Call<'_>, mut args: Args, before: &str) -> Result<Reply> {
    if args.expand {
        bail!(
            Invalid,
            "embeds and queries can only be shown as they are today; give `expand` or `before`"
        );
    }

    let past = call.text_before(&args.path, before)?;
    if let Some(fragment) = past.fragment.filter(|_| past.path.kind() != Kind::Base) {
        args.narrow_to(fragment);
    }
    let text = &past.text[part(&past.text, &args)?];
    Ok(Reply::text(
        text,
        args.offset,
        json!({ "path": past.path }),
        call.room,
    ))
}

/// The address that opens `file` in Obsidian.
fn url(call: &Call<'_>, file: &Readable) -> String {
    format!(
        "obsidian://open?vault={}&file={}",
        utf8_percent_encode(&call.reader.vault_name(), ESCAPED),
        utf8_percent_encode(file.path(), ESCAPED)
    )
}

impl Args {
    /// A part that is named by an argument of its own wins over one in the path.
    fn narrow_to(&mut self, fragment: Fragment) {
        let names_part = self.heading.is_some()
            || self.block.is_some()
            || self.start_line.or(self.end_line).is_some();
        match fragment {
            Fragment::Page(page) => self.page = self.page.or(Some(page)),
            _ if names_part => {}
            Fragment::Heading(heading) => self.heading = Some(heading),
            Fragment::Block(id) => self.block = Some(id),
        }
    }
}

/// The part of `text` that the arguments name.
fn part(text: &str, args: &Args) -> Result<Span> {
    match (
        &args.heading,
        &args.block,
        args.start_line.or(args.end_line),
    ) {
        (None, None, None) => Ok(0..text.len()),
        (Some(heading), None, None) => {
            let note = Note::parse(text);
            let index = section::find(text, &note, heading, args.occurrence)?;
            Ok(section::body(text, &note, index))
        }
        (None, Some(id), None) => {
            let note = Note::parse(text);
            Ok(block::find(text, &note, id)?.content.clone())
        }
        (None, None, Some(_)) => lines(
            text,
            args.start_line.unwrap_or(1),
            args.end_line.unwrap_or(usize::MAX),
        ),
        _ => bail!(
            Invalid,
            "several parts are named; give only one of `heading`, `block` and the lines"
        ),
    }
}

fn lines(text: &str, first: usize, last: usize) -> Result<Span> {
    let text = &*cr_as_lf(text);
    let count = text.lines().count().max(1);
    if first == 0 || first > last.min(count) {
        bail!(
            Invalid,
            "those lines are not in the note; give lines from 1 to {count}, the start first"
        );
    }

    let end_of = |line: usize| {
        text.split_inclusive('\n')
            .take(line)
            .map(str::len)
            .sum::<usize>()
    };
    Ok(end_of(first - 1)..end_of(last))
}

fn attachment(call: &Call<'_>, file: &Readable, args: &Args) -> Result<Reply> {
    let bytes = call.reader.read_bytes(file)?;
    let about =
        json!({ "path": file.path(), "version": Version::of(&bytes), "url": url(call, file) });
    let extension = path::extension(file.path()).to_lowercase();

    if picture::is_picture(&extension) {
        let picture = picture::fit(file.path(), bytes)?;
        return Ok(Reply::image(picture.bytes, picture.mime_type, about)
            .with("scaled_from", picture.original));
    }
    if extension == "pdf" {
        return pdf_text(call, file, &bytes, about, args);
    }

    let Ok(text) = String::from_utf8(bytes) else {
        bail!(
            Invalid,
            "{file} is not UTF-8 text, a PDF, or an image of a usual kind; open it in Obsidian"
        );
    };
    Ok(Reply::text(
        &text[part(&text, args)?],
        args.offset,
        about,
        call.room,
    ))
}

fn pdf_text(
    call: &Call<'_>,
    file: &Readable,
    bytes: &[u8],
    mut about: Value,
    args: &Args,
) -> Result<Reply> {
    let enough = args.offset.saturating_add(call.room);
    let read = call.reader.read_pdf(file, bytes, args.page, enough)?;
    let text = read.show(file.path(), args.page)?;
    about["pages"] = read.extent.pages.into();

    let next_page = read.next_page();
    let has_no_more = text.chars().count() <= enough;
    if args.page.is_none() && has_no_more && read.stops_before(next_page) {
        about["remarks"] = json!([format!(
            "reading stopped at page {next_page}; give `page` for a later one"
        )]);
    } else if read.is_blank() || text.is_empty() {
        about["remarks"] = json!(["no text was found; it may be a scan"]);
    }
    Ok(Reply::text(&text, args.offset, about, call.room))
}
