//! What the Tasks plugin runs as JavaScript: an instruction `by function`, and a placeholder.

use notes::parse::Frontmatter;
use serde_json::Value;

pub(super) const PLUGIN: &str = "obsidian-tasks-plugin";
/// The plugin puts this property before each query in the note.
const EXTRA_INSTRUCTIONS: &str = "TQ_extra_instructions";

/// What `{{query.file.…}}` can ask of the note's path.
const PARTS_OF_A_PATH: [&str; 6] = [
    "path",
    "pathWithoutExtension",
    "root",
    "folder",
    "filename",
    "filenameWithoutExtension",
];
const TEXT_FILTERS: [&str; 4] = [
    "includes ",
    "include ",
    "does not include ",
    "do not include ",
];

/// The instructions of a query that run code.
pub(super) fn scripts_in_query(query: &str) -> Vec<String> {
    let mut instructions = Vec::new();
    let mut instruction = String::new();

    for line in query.lines() {
        instruction += line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        instruction.truncate(instruction.trim_end().len());
        if instruction.ends_with('\\') {
            instruction.push('\n');
        } else {
            instructions.push(std::mem::take(&mut instruction));
        }
    }

    instructions.push(instruction);
    instructions.retain(|instruction| runs_code(instruction));
    instructions
}

/// The code that a note's properties can bring into its queries.
pub(super) fn scripts_in_properties(text: &str, front: &Frontmatter) -> Vec<String> {
    // Obsidian may read YAML that we cannot.
    if let (Some(_), Some(yaml)) = (&front.error, front.yaml.clone()) {
        let may_count = text.contains(EXTRA_INSTRUCTIONS) || reads_properties(text);
        return if may_count {
            scripts_in_query(&text[yaml])
        } else {
            Vec::new()
        };
    }

    let reads_any = reads_properties(text);
    let mut scripts = Vec::new();
    for (name, value) in front.properties() {
        if reads_any || name.eq_ignore_ascii_case(EXTRA_INSTRUCTIONS) {
            let items = value
                .as_array()
                .map_or(std::slice::from_ref(&value), Vec::as_slice);
            let texts = items.iter().filter_map(Value::as_str);
            scripts.extend(texts.flat_map(scripts_in_query));
        }
    }
    scripts
}

/// The plugin expands again what a placeholder gives, so a path with one in it is code too.
pub(super) fn is_code_in_path(path: &str) -> bool {
    path.contains("{{")
}

fn reads_properties(text: &str) -> bool {
    text.contains("query.file.property")
}

fn runs_code(instruction: &str) -> bool {
    let words = instruction.split(|c: char| c.is_whitespace() || c == '\\');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();

    words.join(" ").to_lowercase().contains("by function") || has_unsafe_placeholder(instruction)
}

fn has_unsafe_placeholder(instruction: &str) -> bool {
    instruction.match_indices("{{").any(|(at, _)| {
        let expression = instruction[at + "{{".len()..].split_once("}}");
        !expression.is_some_and(|(expression, _)| is_safe(&instruction[..at], expression.trim()))
    })
}

/// A placeholder is an expression, and its value is read as instructions. It is safe as the owner's
/// own preset, as a template's date, or as a part of the path where that is the text to look for.
fn is_safe(before: &str, expression: &str) -> bool {
    let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_preset = before.is_empty() && expression.strip_prefix("preset.").is_some_and(is_word);

    let is_format = |format: &str| format.chars().all(|c| ":YMDGgWwQ-".contains(c));
    let is_date = expression.strip_prefix("date").is_some_and(is_format);

    let is_path = expression
        .strip_prefix("query.file.")
        .is_some_and(|part| PARTS_OF_A_PATH.contains(&part));
    let is_text_filter = before.split_once(' ').is_some_and(|(field, rest)| {
        is_word(field) && TEXT_FILTERS.iter().any(|filter| rest.starts_with(filter))
    });
    is_preset || is_date || (is_path && is_text_filter)
}
