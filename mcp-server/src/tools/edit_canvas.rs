use notes::edit::canvas::{self, List};
use notes::links::Link;
use notes::path::Kind;
use notes::{Properties, Result, bail, error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use vault::{Draft, Writable, changes};

use crate::framework::Tool;

/// Add, change or remove a node or edge of a .canvas file. A new node takes text, file or url (or only a label, for
/// a group), and is placed clear of the others unless x and y are given.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
    action: Action,
    /// To update or remove. Made up if missing when adding
    id: Option<String>,
    #[serde(flatten)]
    fields: Fields,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    AddNode,
    UpdateNode,
    RemoveNode,
    AddEdge,
    UpdateEdge,
    RemoveEdge,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all(serialize = "camelCase"))]
struct Fields {
    // Without a type, an empty value is not taken for a missing one.
    text: Option<Value>,
    file: Option<String>,
    url: Option<String>,
    x: Option<i32>,
    y: Option<i32>,
    width: Option<i32>,
    height: Option<i32>,
    from_node: Option<String>,
    /// top, right, bottom or left
    from_side: Option<String>,
    to_node: Option<String>,
    to_side: Option<String>,
    label: Option<String>,
    /// 1 to 6, or #rrggbb
    color: Option<String>,
}

pub fn tool() -> Tool {
    Tool::edit(plan)
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let file = find_canvas(draft, &args)?;
    let fields = fields_to_set(draft, &args.fields)?;
    let fields = with_card_text(draft, fields, args.action)?;
    let list = match args.action {
        Action::AddNode | Action::UpdateNode | Action::RemoveNode => List::Nodes,
        Action::AddEdge | Action::UpdateEdge | Action::RemoveEdge => List::Edges,
    };
    let missing_id = || error!(Invalid, "`id` is missing; read_note shows the ids");

    match args.action {
        Action::AddNode | Action::AddEdge => {
            let id = args
                .id
                .unwrap_or_else(|| hex::encode(rand::random::<[u8; 8]>()));
            draft.report_id(&id);
            changes::edit(draft, &file, |text| canvas::add(text, list, &id, fields))
        }
        Action::UpdateNode | Action::UpdateEdge => {
            let id = args.id.ok_or_else(missing_id)?;
            changes::edit(draft, &file, |text| {
                canvas::update(text, list, &id, &fields)
            })
        }
        Action::RemoveNode | Action::RemoveEdge => {
            let id = args.id.ok_or_else(missing_id)?;
            changes::edit(draft, &file, |text| canvas::remove(text, list, &id))
        }
    }
}

/// A first node makes its canvas.
fn find_canvas(draft: &mut Draft<'_>, args: &Args) -> Result<Writable> {
    let may_create = matches!(args.action, Action::AddNode) && Kind::of(&args.path) == Kind::Canvas;
    let file = if may_create {
        changes::find_or_create(draft, &args.path)?
    } else {
        changes::find(draft, &args.path)?
    };

    if file.kind() != Kind::Canvas {
        bail!(Invalid, "{file} is not a canvas; name a .canvas file");
    }
    Ok(file)
}

/// Some clients send an empty string for all that they do not set, so empty text clears a card only
/// where nothing else is asked for.
fn with_card_text(
    draft: &mut Draft<'_>,
    mut fields: Properties,
    action: Action,
) -> Result<Properties> {
    let text = match fields.get("text") {
        None => return Ok(fields),
        Some(Value::String(text)) => text.clone(),
        Some(plain @ (Value::Number(_) | Value::Bool(_))) => plain.to_string(),
        Some(_) => bail!(Invalid, "`text` is not a string; give the card's Markdown"),
    };

    let is_meant = match action {
        _ if !text.is_empty() => true,
        Action::UpdateNode => fields.len() == 1,
        Action::AddNode => !["file", "url", "label"]
            .iter()
            .any(|&other| fields.contains_key(other)),
        _ => false,
    };
    if is_meant {
        fields.insert("text".to_owned(), text.into());
        return Ok(fields);
    }

    if matches!(action, Action::UpdateNode) {
        draft.remark("the empty `text` was ignored; to clear a card, give no other field");
    }
    fields.shift_remove("text");
    Ok(fields)
}

/// The fields that were given, in the canvas's own spelling.
fn fields_to_set(draft: &Draft<'_>, given: &Fields) -> Result<Properties> {
    let mut fields = json!(given).as_object().cloned().unwrap_or_default();

    // A card holds the exact path of its file, and any heading apart from that.
    if let Some(name) = &given.file {
        fields.insert("file".to_owned(), json!(draft.find_to_read(name)?.path()));

        let link = Link::parse_whole(name.trim().trim_start_matches('!'));
        if let Some(subpath) = link.and_then(|link| link.subpath) {
            fields.insert("subpath".to_owned(), format!("#{subpath}").into());
        }
    }

    fields.retain(|_, value| !value.is_null());
    Ok(fields)
}
