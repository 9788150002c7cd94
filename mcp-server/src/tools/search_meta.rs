use answers::metadata::{self, Filter};
use answers::properties;
use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use vault::Folder;

use crate::framework::{Call, Page, Reply, Tool};

/// Find notes by tag or property. Nested tags count, and `value` also matches an item of a list.
#[derive(Deserialize, JsonSchema)]
struct Args {
    tag: Option<String>,
    key: Option<String>,
    value: Option<String>,
    folder: Option<String>,
    /// Count the keys, or the values of `key`
    #[serde(default)]
    counts: bool,
    /// Also key:: value fields
    #[serde(default)]
    inline: bool,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let folder = Folder::parse(args.folder.as_deref())?;

    let reply = answer(call, &args, &folder, page)?;
    Ok(call.with_unreadable(reply, &folder))
}

fn answer(call: &Call<'_>, args: &Args, folder: &Folder, page: Page) -> Result<Reply> {
    let filter = Filter {
        tag: args.tag.as_deref(),
        key: args.key.as_deref(),
        value: args.value.as_deref(),
        inline: args.inline,
    };
    if args.counts {
        return Ok(match filter.key {
            Some(key) => page.of(&properties::value_counts(
                call.reader,
                key,
                &filter,
                folder,
            )?),
            None => page.of(&properties::key_counts(call.reader, &filter, folder)?),
        });
    }

    let found = metadata::find(call.reader, &filter, folder)?;

    Ok(page.describing(&found, |found| {
        let mut item = json!({ "path": found.entry.path });
        let Some(property) = &found.property else {
            return item;
        };

        if args.key.is_none() {
            item["key"] = json!(property.key);
        }
        item["value"] = property.value.clone();
        if property.is_inline {
            item["inline"] = true.into();
        }
        item
    }))
}
