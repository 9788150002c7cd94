use base64::prelude::{BASE64_STANDARD, Engine};
use notes::{Result, bail, error};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::changes::{self, IfExists, NewNote};
use vault::{Draft, Outcome, Writer};

use crate::framework::Tool;

/// Create a note, canvas, base, picture, PDF or text file, with its folders. To change a note that exists, prefer a partial edit.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
    #[serde(default)]
    content: String,
    /// A note to start from; content follows it
    template: Option<String>,
    /// Replace the whole note. Needs if_version
    #[serde(default)]
    overwrite: bool,
    /// For a picture or PDF
    encoding: Option<Encoding>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Encoding {
    Base64,
}

pub fn tool() -> Tool {
    Tool::edit(plan).unless_done_by(with_templater)
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let if_exists = if args.overwrite {
        IfExists::Overwrite
    } else {
        IfExists::Refuse
    };

    match (args.encoding, args.template.as_deref()) {
        (None, template) => changes::create(
            draft,
            &args.path,
            NewNote {
                template,
                content: &args.content,
            },
            if_exists,
        ),
        (Some(Encoding::Base64), None) => {
            changes::save_bytes(draft, &args.path, &decode(&args.content)?, if_exists)
        }
        (Some(_), Some(_)) => bail!(
            Invalid,
            "a template makes text; leave out `template` or `encoding`"
        ),
    }
}

/// Base64 as programs write it: in lines, or as a `data:` address.
fn decode(content: &str) -> Result<Vec<u8>> {
    let encoded = content
        .split_once(";base64,")
        .map_or(content, |(_, encoded)| encoded);
    let encoded: String = encoded.split_whitespace().collect();

    BASE64_STANDARD.decode(encoded).map_err(|cause| {
        error!(
            Invalid,
            "`content` is not base64 ({cause}); encode it again"
        )
    })
}

/// Templater makes only new notes, and only from the template alone.
fn with_templater(writer: &Writer<'_>, args: Args) -> Result<Option<Outcome>> {
    match args.template {
        Some(template) if args.content.is_empty() && !args.overwrite && args.encoding.is_none() => {
            writer.create_with_templater(&args.path, &template)
        }
        _ => Ok(None),
    }
}
