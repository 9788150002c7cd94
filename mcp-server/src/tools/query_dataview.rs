use answers::dataview::{self, Markdown, QueryType, Rows};
use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use vault::{Backend, Folder, Obsidian};

use crate::framework::{Call, Page, Reply, TextPage, Tool};

/// Run a Dataview (DQL) query.
#[derive(Deserialize, JsonSchema)]
struct Args {
    query: String,
    /// The note that `this` stands for
    this: Option<String>,
    /// Only json takes `limit`
    #[serde(default)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    #[default]
    Markdown,
    Json,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let reply = answer(call, args, page)?;
    Ok(call.with_unreadable(reply, &Folder::default()))
}

fn answer(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let reader = call.reader;
    let query = dataview::unfenced(&args.query)?;
    let this = args.this.map(|name| reader.find(&name)).transpose()?;

    if args.format == Format::Json {
        let rows = dataview::rows(reader, &query, this.as_ref(), page.range())?;
        return Ok(json_reply(rows, page));
    }

    // The plugin's endpoint takes no `this`.
    let markdown = if reader.backend() == Backend::App && this.is_none() {
        Markdown {
            text: Obsidian::dataview(reader, &query)?,
            dropped: None,
        }
    } else {
        // A page is shorter than the reply, so this also tells whether more follows.
        let enough = page.offset.saturating_add(call.room);
        dataview::markdown(reader, &query, this.as_ref(), enough)?
    };
    Ok(markdown_reply(&markdown, page, call.room))
}

/// Here `offset` counts characters.
fn markdown_reply(markdown: &Markdown, page: Page, room: usize) -> Reply {
    let dropped = page.within_share(json!(markdown.dropped));
    let text_room = page.beside(&dropped).item_room();
    let part = TextPage::in_json(&markdown.text, page.offset, text_room);

    Reply::json(json!({ "markdown": part.text }), room)
        .with("next_offset", part.next_offset)
        .with("dropped", dropped)
}

fn json_reply(rows: Rows, page: Page) -> Reply {
    let dropped = page.within_share(json!(rows.dropped));
    let headers = page.within_share(json!(rows.headers));

    let mut reply = page.beside(&dropped).beside(&headers).of_part(rows.part);
    if rows.kind == QueryType::Table {
        reply.json["headers"] = headers;
    }
    reply.with("type", rows.kind).with("dropped", dropped)
}
