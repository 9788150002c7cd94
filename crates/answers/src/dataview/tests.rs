use std::fs;

use serde_json::json;
use vault::MAX_FILE_BYTES;
use vault::fixture::{Fixture, assert_refused, hiding};

use super::*;

const SHOWN: [(&str, &str); 3] = [
    ("Fern.md", "---\npages: 120\n---\n[[Moss]] [[Zebra]]\n"),
    ("Moss.md", "pages:: few\n"),
    ("ok.csv", "k\nkiwi\n"),
];

fn items(vault: &Fixture, query: &str) -> Result<Value> {
    let page = rows(&vault.reader(), query, None, 0..100)?;
    Ok(page.part.items.into())
}

#[test]
fn what_is_hidden_answers_as_what_is_absent() {
    let hidden = [
        ("Diary/Zebra.md", "pages:: 7\n[[Moss]]\n- [ ] okapi\n"),
        ("Diary/d.csv", "k\nokapi\n"),
    ];
    let with = Fixture::limited(&[&SHOWN[..], &hidden].concat(), hiding("Diary"));
    let without = Fixture::new(&SHOWN);

    for query in [
        "TABLE file.inlinks, file.outlinks, file.outlinks.pages",
        "TABLE link(\"Zebra\"), [[Diary/Zebra]].file.size",
        "LIST FROM outgoing([[Fern]]) OR outgoing([[Zebra]]) OR [[Moss]]",
        "TABLE k FROM csv(\"Diary/d.csv\")",
        "TASK",
    ] {
        let told = |vault| items(vault, query).map_err(|cause| cause.to_string());
        assert_eq!(told(&with), told(&without), "{query}");
    }
}

#[test]
fn the_start_of_a_long_answer_is_that_of_the_whole() {
    let widening: String = (0..3000)
        .map(|row| format!("茶{}\n", "x".repeat(row / 100)))
        .collect();
    let vault = Fixture::new(&[("long.csv", &format!("k\n{widening}"))]);

    for query in [
        "TABLE k FROM csv(\"long.csv\")",
        "LIST k FROM csv(\"long.csv\")",
    ] {
        let text = |enough| markdown(&vault.reader(), query, None, enough).unwrap().text;
        let whole = text(usize::MAX);
        assert_eq!(whole.matches('茶').count(), 3000);

        for enough in [1, 15_000] {
            let start = text(enough);
            assert!(start.chars().count() >= enough && start.len() < whole.len());
            assert!(whole.starts_with(&start));
        }
    }
}

#[test]
fn backlinks_are_the_same_for_few_notes_and_for_many() {
    let vault = Fixture::new(&[]);
    for number in 10..30 {
        let next = number + 1;
        vault.put(&format!("{number}.md"), &format!("[[{next}]] [[{next}]]"));
    }

    let query = "LIST WITHOUT ID file.inlinks WHERE file.name != \"10\"";
    let expected: Vec<_> = (10..29)
        .map(|it| json!([[format!("[[{it}.md]]")]]))
        .collect();
    assert_eq!(items(&vault, query).unwrap(), json!(expected));
}

#[test]
fn a_csv_file_is_read_up_to_the_limit_on_files() {
    let vault = Fixture::new(&SHOWN);
    let query = "LIST WITHOUT ID k FROM csv(\"ok.csv\")";
    assert_eq!(items(&vault, query).unwrap(), json!([["kiwi"]]));

    let file = fs::File::create(vault.file("ok.csv")).unwrap();
    file.set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_refused(items(&vault, query), "too_large");
}

#[cfg(unix)]
#[test]
fn a_csv_file_behind_a_symlink_out_of_the_vault_is_absent() {
    use vault::fixture::refusal;

    let vault = Fixture::new(&SHOWN);
    let query = "LIST k FROM csv(\"out.csv\")";
    let absent = refusal(items(&vault, query));

    fs::write(vault.file("../outside.csv"), "k\nokapi\n").unwrap();
    std::os::unix::fs::symlink("../outside.csv", vault.file("out.csv")).unwrap();
    assert_eq!(refusal(items(&vault, query)), absent);
}

#[test]
fn the_owners_settings_and_bookmarks_count() {
    let vault = Fixture::new(&SHOWN);
    let group = json!({ "type": "group", "items": [{ "type": "file", "path": "Moss.md" }] });
    vault.put(
        ".obsidian/bookmarks.json",
        &json!({ "items": [group] }).to_string(),
    );
    vault.put(
        ".obsidian/plugins/dataview/data.json",
        r#"{"tableIdColumnName": "本"}"#,
    );

    let page = rows(&vault.reader(), "TABLE WHERE file.starred", None, 0..9).unwrap();
    assert_eq!(page.headers, ["本"]);
    assert_eq!(page.part.items, [json!(["[[Moss.md]]"])]);
}

#[test]
fn dropped_rows_are_counted_and_explained() {
    let vault = Fixture::new(&SHOWN);
    let answer = markdown(&vault.reader(), "LIST pages - 1", None, usize::MAX).unwrap();
    let dropped = answer.dropped.unwrap();

    assert_eq!(answer.text, "- [[Fern.md|Fern]]: 119\n");
    assert_eq!(dropped.rows, 1);
    assert!(dropped.cause.contains("Moss.md"), "{}", dropped.cause);
}

#[test]
fn a_query_is_taken_with_its_fences_and_javascript_is_not() {
    for fenced in [
        "```dataview\nLIST\n```",
        "\n  ~~~\r\nLIST\r\n~~~\r\n",
        "> ```dataview\n> LIST\n> ```",
    ] {
        assert_eq!(unfenced(fenced).unwrap().trim(), "LIST", "{fenced}");
    }
    for script in ["```dataviewjs\nx()\n```", "`$= 1`", "$= 1", "dv.pages()"] {
        assert_refused(unfenced(script), "invalid: Dataview's JavaScript");
    }
    assert_refused(unfenced("```\nLIST\n```\n```\nTASK\n```"), "invalid");
}
