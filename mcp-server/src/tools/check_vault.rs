use answers::{checks, pdfs};
use notes::path::Kind as FileKind;
use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use vault::Folder;

use crate::framework::{Call, Page, Reply, Tool};

/// Find links to missing files, headings or blocks (rename_note with merge repairs a misspelt name); notes that nothing
/// links to; attachments that nothing uses; or PDFs that search cannot read.
#[derive(Deserialize, JsonSchema)]
struct Args {
    kind: Kind,
    folder: Option<String>,
    /// Group broken links by target
    #[serde(default)]
    counts: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    BrokenLinks,
    Orphans,
    UnusedAttachments,
    PdfsWithoutText,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let folder = Folder::parse(args.folder.as_deref())?;

    let unlinked = match args.kind {
        Kind::BrokenLinks => return broken_links(call, &args, &folder, page),
        _ if args.counts => bail!(
            Invalid,
            "only broken_links can be counted by target; leave out `counts`"
        ),
        Kind::PdfsWithoutText => return pdfs_without_text(call, &folder, page),
        Kind::Orphans => checks::unlinked(call.reader, FileKind::Note, &folder),
        Kind::UnusedAttachments => checks::unlinked(call.reader, FileKind::Attachment, &folder),
    };

    // A note in any folder may be the one that links to a file.
    let reply = page.describing(&unlinked, |path| json!({ "path": path }));
    Ok(call.with_unreadable(reply, &Folder::default()))
}

fn pdfs_without_text(call: &Call<'_>, folder: &Folder, page: Page) -> Result<Reply> {
    call.counting_pdfs(folder, || {
        Ok(page.of(&pdfs::without_text(call.reader, folder)?))
    })
}

fn broken_links(call: &Call<'_>, args: &Args, folder: &Folder, page: Page) -> Result<Reply> {
    let links = checks::broken_links(call.reader, folder)?;
    let names = checks::FileNames::new(call.reader);

    let reply = if args.counts {
        page.describing(&checks::by_target(&links), |target| {
            json!(names.explain_target(target))
        })
    } else {
        page.describing(&links, |link| names.explain(link))
    };
    Ok(call.with_unreadable(reply, folder))
}
