//! What a call asks for, in the few words that its summary in the history needs.

use notes::Properties;
use notes::text::head;
use serde_json::Value;
use vault::{Grouping, Intent};

const MAX_QUOTED_CHARS: usize = 60;

/// `None` where the files that change say it all. `where` is left out, since it may name what is
/// hidden from those who read the history.
pub(super) fn asked(tool: &str, arguments: &Properties) -> Option<Intent> {
    let word = |name: &str| arguments.get(name).filter(|it| !it.is_null()).map(quoted);
    let only_sets = word("action").is_none_or(|action| action == "set" || action.is_empty());

    Some(match tool {
        "str_replace_note" => Intent::Replace(word("old")?, word("new")?),
        "append_note" | "prepend_note" => Intent::Add(word("content")?),
        "rename_tag" => Intent::RenameTag(word("from")?, word("to")?),
        "set_frontmatter" => Intent::Property(word("key")?, word("value").filter(|_| only_sets)),
        "edit_section" => Intent::Section(word("heading").filter(|it| !it.is_empty())?),
        "update_task" => Intent::Task,
        _ => return None,
    })
}

/// Whether the owner may take some of the files that `tool` changes, and leave others.
pub(super) fn grouping(tool: &str) -> Grouping {
    match tool {
        "str_replace_note" | "set_frontmatter" | "rename_tag" => Grouping::Separate,
        _ => Grouping::Together,
    }
}

/// The start of a value, on one line.
fn quoted(value: &Value) -> String {
    let text = value.as_str().map_or_else(
        || value.to_string(),
        |text| head(text, 10 * MAX_QUOTED_CHARS).to_owned(),
    );
    let line = text
        .trim_matches(['\r', '\n'])
        .replace("\r\n", " ")
        .replace(char::is_control, " ");

    match head(&line, MAX_QUOTED_CHARS) {
        start if start.len() < line.len() => format!("{start}…"),
        _ => line,
    }
}
