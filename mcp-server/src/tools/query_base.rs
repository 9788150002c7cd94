use answers::{Part, bases};
use notes::path::Kind;
use notes::text::head;
use notes::{Properties, Result, bail};
use query::bases::View;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use vault::{Folder, Readable, Reader};

use crate::framework::{Call, Page, Reply, Tool};

const MAX_VIEWS_NAMED: usize = 30;
const MAX_VIEW_NAME_CHARS: usize = 60;

/// The rows of a view of an Obsidian Base. Give a .base file, or a base's YAML for a query of your own.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Such as Films.base, or Films.base#View
    path: Option<String>,
    yaml: Option<String>,
    /// Default: the first
    view: Option<String>,
    /// The note that `this` stands for
    this: Option<String>,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let base = match (args.path, args.yaml) {
        (Some(name), None) => Base::in_file(call.reader, &name)?,
        (None, Some(yaml)) => Base {
            yaml,
            file: None,
            view: None,
        },
        _ => bail!(
            Invalid,
            "the base is not clear; give either `path` or `yaml`"
        ),
    };
    let view_name = args.view.or(base.view);
    let view = View::parse(&base.yaml, view_name.as_deref())?;

    let this = match args.this {
        Some(name) => Some(call.reader.find(&name)?),
        None => base.file,
    };
    let rows = bases::rows(call.reader, &view, this.as_ref(), page.range())?;

    let views = if view_name.is_none() {
        other_views(&view)
    } else {
        Value::Null
    };
    let summaries = by_column(rows.summaries, page);
    let display_names = by_column(view.display_names(), page);

    let page = page
        .beside(&views)
        .beside(&summaries)
        .beside(&display_names);
    let reply = page.of_part(Part {
        total: rows.total,
        items: rows.items,
    });
    Ok(call
        .with_unreadable(reply, &Folder::default())
        .with("summaries", summaries)
        .with("display_names", display_names)
        .with("views", views))
}

/// A field of the reply. One that is empty is left out.
fn by_column(values: Properties, page: Page) -> Value {
    if values.is_empty() {
        return Value::Null;
    }
    page.within_share(values.into())
}

struct Base {
    yaml: String,
    file: Option<Readable>,
    /// The view that its name picked, as in `Films.base#Unseen`.
    view: Option<String>,
}

impl Base {
    fn in_file(reader: &Reader<'_>, written: &str) -> Result<Base> {
        let embed = written.trim_start_matches(['!', '[']).trim_end_matches(']');
        let (name, view) = match embed.split_once(".base#") {
            Some((stem, view)) => (format!("{stem}.base"), Some(view.to_owned())),
            None => (written.to_owned(), None),
        };

        // A base is often the namesake of a note.
        let file = reader
            .find(&format!("[[{name}.base]]"))
            .or_else(|_| reader.find(&name))?;
        if file.kind() != Kind::Base {
            bail!(
                Invalid,
                "{file} is not a .base file; give one, or give the YAML of a base block as `yaml`"
            );
        }
        Ok(Base {
            yaml: reader.read(&file)?.content,
            file: Some(file),
            view,
        })
    }
}

/// The names of all the views, if there is a choice.
fn other_views(view: &View) -> Value {
    if view.names.len() < 2 {
        return Value::Null;
    }
    let names = view.names.iter().take(MAX_VIEWS_NAMED);
    names
        .map(|name| json!(head(name, MAX_VIEW_NAME_CHARS)))
        .collect()
}
