//! What the fuzzer and the property test do with any text. Nothing here may panic.

use jiff::civil::date;
use notes::parse::Note;
use notes::queries::Syntax;
use notes::task_fields::{Field, Format, Priority, Reading, TaskText};
use query::Budget;
use query::follow::{Names, Parts, Renamed, follow};
use query::tasks::{Query, Settings, Task, This};
use serde_json::json;

const NOTE: &str = "# Beds\n- [ ] dig #a #b 🆔 d ⏫ 🔁 every week 📅 2031-02-30\n  - [x] 水やり ⛔ d ⏳ 2031-02-03\n";

/// Takes `text` for a query, and for the text of a task.
pub fn tasks(text: &str) {
    run_query(text);
    follow_a_tag(text);
    for format in [Format::Emoji, Format::Dataview] {
        edit_fields(text, Reading::Plugin(format));
        edit_fields(text, Reading::Anywhere(format));
    }
}

fn run_query(text: &str) {
    let settings = Settings::new(&json!({ "presets": { "a": "done", "b": "preset b" } }));
    let note = format!("{NOTE}- [ ] {text}");
    let tasks = Task::all_in(&"a/b.md".into(), &note, &Note::parse(&note), &settings);

    let this = This {
        path: "a/b.md",
        properties: Note::parse("---\nk: done\n---\n").frontmatter.properties(),
    };
    if let Ok(query) = Query::parse(text, Some(&this), &settings, date(2031, 2, 12))
        && let Ok(groups) = query.run(&tasks, |_| true, &Budget::unlimited())
    {
        for group in groups {
            assert!(
                !group.tasks.is_empty() && group.tasks.iter().all(|&index| index < tasks.len())
            );
        }
    }
}

fn follow_a_tag(text: &str) {
    let renamed = Renamed::Tag(Names {
        from: "a",
        to: "庭",
    });
    let note = format!("```tasks\n{text}\n```");
    _ = follow(&renamed, &Syntax::default(), "q.md", &note, Parts::Queries);
}

fn edit_fields(text: &str, reading: Reading) {
    let mut fields = TaskText::new(text.trim(), reading);
    fields.set(Field::Start, "2031-02-03");
    fields.set_priority(Priority::Low);
    fields.remove(Field::Due);

    // A very long run of fields and tags is read only in part.
    if matches!(reading, Reading::Plugin(_)) && text.len() < 100 {
        assert_eq!(fields.priority(), Some(Priority::Low), "{text:?}");
    }
}
