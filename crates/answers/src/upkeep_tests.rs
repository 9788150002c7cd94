//! The questions that come before tidying up a vault.

use serde_json::{Value, json};
use vault::Folder;
use vault::fixture::{Fixture, hiding};

use crate::{checks, metadata, overview, properties, tasks};

#[test]
fn the_links_to_a_missing_name_are_counted() {
    let vault = Fixture::new(&[
        ("Trees/Willow.md", "[[wilow#Bark]] [[./Elm]]\n# Bark\n"),
        ("Trees/Elm.md", "[a](Wilow.md) [[#Roots]] ![[Wilow|w]]"),
    ]);
    let reader = vault.reader();
    let links = checks::broken_links(&reader, &Folder::default()).unwrap();
    let (targets, names) = (checks::by_target(&links), checks::FileNames::new(&reader));
    assert_eq!(
        json!(
            targets
                .iter()
                .map(|it| names.explain_target(it))
                .collect::<Vec<_>>()
        ),
        json!([
            { "target": "Wilow.md", "count": 3, "near": "Trees/Willow.md" },
            { "target": "Trees/Elm.md#Roots", "count": 1 },
        ])
    );
}

#[test]
fn the_spellings_of_a_value_are_shown() {
    let vault = Fixture::new(&[
        ("A.md", "---\nsoil:\n  - clay\n  - Clay\n  - sand\n---\n"),
        ("B.md", "---\nSoil: CLAY\n---\n"),
        ("C.md", "---\nsoil: [clay, Loam]\n---\n"),
        ("D.md", "---\nsoil: clayey\n---\n"),
    ]);
    let filter = metadata::Filter::default();
    let counts = json!(
        properties::value_counts(&vault.reader(), "soil", &filter, &Folder::default()).unwrap()
    );
    assert_eq!(
        counts[0],
        json!({ "value": "clay", "count": 3, "spellings": ["clay", "Clay", "CLAY"] })
    );
    assert_eq!(counts[1]["spellings"], Value::Null);
}

#[test]
fn the_first_visible_rules_are_shown_up_to_a_length() {
    let long = "則".repeat(4001);
    let files = [("AGENTS.md", "secret"), ("CLAUDE.md", &long)];
    let vault = Fixture::limited(&files, hiding("AGENTS.md"));

    let rules = &overview::describe(&vault.reader()).unwrap()["rules"];
    assert_eq!(
        *rules,
        json!({ "path": "CLAUDE.md", "text": "則".repeat(4000), "next_offset": 4000 })
    );
}

#[test]
fn the_owners_statuses_say_which_tasks_are_open() {
    let statuses = json!([{"symbol": "!", "type": "IN_PROGRESS"}, {"symbol": "d", "type": "DONE"}]);
    let settings = json!({"statusSettings": {"customStatuses": statuses}}).to_string();
    let vault = Fixture::new(&[
        (
            ".obsidian/plugins/obsidian-tasks-plugin/data.json",
            &settings,
        ),
        ("N.md", "- [d] a\n- [!] b\n- [x] c\n"),
    ]);

    let open = tasks::list(
        &vault.reader(),
        &tasks::Filter::default(),
        &Folder::default(),
    );
    let expected = json!([{"path": "N.md", "line": 2, "text": "b", "status": "!"}]);
    assert_eq!(json!(open.unwrap()), expected);
}

#[test]
fn a_cards_date_is_read_as_its_board_writes_it() {
    let own = r#""date-trigger":"!","date-format":"DD/MM/YYYY""#;

    for (settings, date) in [
        ("", "@{2031-02-03}"),
        ("", "@[[2031-02-03]]"),
        ("", "📅 2031-02-03"),
        (own, "!{03/02/2031}"),
    ] {
        let board = format!(
            "---\nkanban-plugin: board\n---\n## Todo\n- [ ] z\n- [ ] sand {date}\n\n\
             %% kanban:settings\n```\n{{{settings}}}\n```\n%%"
        );
        let vault = Fixture::new(&[("B.md", &board)]);
        let filter = tasks::Filter {
            due_after: Some("2031-02-02"),
            ..tasks::Filter::default()
        };

        let found = json!(tasks::list(&vault.reader(), &filter, &Folder::default()).unwrap());
        assert_eq!(found[0]["due"], "2031-02-03");
    }
}
