//! The query language of the Tasks plugin.

use jiff::civil::date;
use notes::Result;
use notes::parse::Note;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use query::Budget;
use query::tasks::{Query, Settings, Task, This};
use serde_json::{Value, json};

const GARDEN: &str = "\
---
crop: bean
---
# Beds
- [ ] sow #bean 🆔 s ⏫ 📅 2031-05-09
    - [/] water #bean #pea ⛔ s 🛫 2031-05-20 📅 2031-06-01
- [x] dig 🔁 every monday 📅 2031-05-01 ✅ 2031-05-02
# Shed
> - [X] oil 📅 2031-02-30
- [-] **fix** (roof) 🔽

%%
- [ ] unseen
%%
";

/// The first word of each task, after its groups, on Wednesday 7 May 2031.
fn answer_with(settings: &Value, query: &str) -> Result<String> {
    let settings = Settings::new(settings);
    let path = "Home/Garden 2031-05-07.md";
    let note = Note::parse(GARDEN);
    let tasks = Task::all_in(&path.into(), GARDEN, &note, &settings);

    let this = This {
        path,
        properties: note.frontmatter.properties(),
    };
    let query = Query::parse(query, Some(&this), &settings, date(2031, 5, 7))?;

    let mut words = Vec::new();
    for group in query.run(&tasks, |_| true, &Budget::unlimited())? {
        words.extend(group.names.iter().map(|name| format!("{name}:")));
        for index in group.tasks {
            words.extend(
                tasks[index]
                    .text
                    .split(' ')
                    .next()
                    .map(|it| it.replace('*', "")),
            );
        }
    }
    Ok(words.join(" "))
}

fn check(cases: &[(&str, &str)]) {
    for (query, expected) in cases {
        assert_eq!(
            answer_with(&Value::Null, query).unwrap(),
            *expected,
            "{query}"
        );
    }
}

#[test]
fn filters_pick_tasks() {
    check(&[
        ("", "water sow oil dig fix"),
        ("NOT DONE\nexclude sub-items", "sow oil"),
        ("status.name includes unknown", "oil"),
        ("priority is below none", "fix"),
        ("is blocked", "water"),
        ("is blocking", "sow"),
        ("recurrence includes week on Monday", "dig"),
        ("tags do not include PEA\nhas tags", "sow"),
        ("heading regex matches /^sh(?!o)/i", "oil fix"),
        ("due date is invalid", "oil"),
        ("starts before today\nhas tags", "sow"),
        (
            "(done) XOR (heading includes Shed) AND NOT (is recurring)",
            "oil",
        ),
        ("[description includes (roof)] OR \\\n  [has id]", "sow fix"),
        (
            "# a {{note}}\ntags include {{query.file.property('Crop')}}\npreset this_folder",
            "water sow",
        ),
    ]);
}

#[test]
fn dates_are_read_from_words() {
    check(&[
        ("due this week", "sow"),
        ("due in 2 days", "sow"),
        ("due friday", "sow"),
        ("due last thursday", "dig"),
        ("due 6 days ago", "dig"),
        ("due after two weeks", "water"),
        ("due on 1st June", "water"),
        ("due May 9, 2031 [[2031-04-30]]", "sow dig"),
        ("due 2031-05-01 to 2031-05-09", "dig"),
        ("due in or before 2031-W18", "dig"),
        ("happens in 2031-Q2", "water sow dig"),
    ]);
}

#[test]
fn answers_are_sorted_limited_and_grouped() {
    check(&[
        ("sort by description", "dig fix oil sow water"),
        (
            "sort by due reverse\nlimit to 2 tasks\nhide tags",
            "fix water",
        ),
        ("sort by tag 2", "water sow oil dig fix"),
        (
            "group by tags\nlimit groups 1",
            "(No tags): oil #bean: water #pea: water",
        ),
        (
            "done\ngroup by heading reverse\ngroup by priority",
            "Shed: Low priority: fix Beds: Normal priority: dig",
        ),
        (
            "not done\ngroup by due",
            "Invalid due date: oil 2031-05-09 Friday: sow 2031-06-01 Sunday: water",
        ),
        ("has id\ngroup by urgency", "13.89: sow"),
    ]);
}

#[test]
fn the_settings_apply_to_each_query() {
    for (settings, query, expected) in [
        (json!({ "globalFilter": "#bean" }), "no tags", "sow"),
        (json!({ "globalQuery": "done" }), "", "dig fix"),
        (
            json!({ "globalQuery": "done" }),
            "has id\nignore global query",
            "sow",
        ),
        (
            json!({ "presets": { "mine": "has id" } }),
            "NOT ({{preset.mine}})\nhas tags",
            "water",
        ),
        (json!({ "taskFormat": "dataview" }), "has due date", ""),
        (
            json!({ "useFilenameAsScheduledDate": true }),
            "scheduled today",
            "fix",
        ),
    ] {
        assert_eq!(
            answer_with(&settings, query).unwrap(),
            expected,
            "{settings}"
        );
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let settings = json!({ "presets": { "loop": "preset loop" } });
    for (query, cause) in [
        (
            "done\noverdue",
            "\"overdue\", an instruction is not understood",
        ),
        (
            "(done) OR (filter by function true)",
            "JavaScript, which is never run",
        ),
        ("due 30 February", "the date is not understood"),
        ("due before 3 days", "the date is not understood"),
        ("path regex matches /(a+)?/", "nested quantifiers"),
        ("((done) OR (has id)", "brackets do not pair up"),
        ("preset loop", "without end"),
        (
            "path includes {{query.file.property('x')}}",
            "has no property \"x\"",
        ),
        (
            &format!("{}done{}", "(".repeat(999), ")".repeat(999)),
            "nest more than",
        ),
        (&"done\n".repeat(30_000), "over 100 KB"),
    ] {
        let message = answer_with(&settings, query).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

const PIECES: &[&str] = &[
    "\n",
    " ",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "{{",
    "}}",
    "\\",
    "/",
    "*",
    ",",
    " AND ",
    " OR ",
    "NOT ",
    "done",
    "due ",
    "before ",
    "in ",
    "next ",
    "week",
    "3 ",
    "days",
    "friday",
    "May ",
    "2031",
    "-02",
    "-W07",
    "9999-12-31",
    "sort by ",
    "group by ",
    "limit ",
    "tags",
    "tag",
    "urgency",
    " include ",
    "path regex matches ",
    "#a",
    "preset b",
    "query.file.path",
    "📅 2031-02-03",
    "⏫",
    "\u{fe0f}",
    "🔁 every day",
    "[due:: 2031-02-03]",
    " ^id",
    "庭",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_query_or_task_panics(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..9)) {
        crate::tasks_exercise::tasks(&pieces.concat());
    }
}
