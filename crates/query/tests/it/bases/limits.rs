//! No row, and no set of rows, may take unbounded time or memory.

use notes::{Code, Properties, Result};
use serde_json::json;

use crate::world::Memory;

/// A note with many links, tags and list items.
fn crowded() -> Memory {
    let list = "x, ".repeat(20_000);
    let body = "[[gone]] #t ".repeat(2000);
    Memory::new(&[("a.md", format!("---\nlist: [{list}]\n---\n{body}"))])
}

fn filtered(filter: &str) -> Result<Vec<Properties>> {
    crowded().query(&json!({ "filters": filter }).to_string(), "a.md")
}

#[track_caller]
fn assert_too_large(outcome: Result<Vec<Properties>>) {
    assert_eq!(outcome.err().map(|cause| cause.code), Some(Code::TooLarge));
}

#[test]
fn comparing_each_item_with_each_is_paid_for() {
    assert_too_large(filtered(
        r#""a".repeat(20000).split("").containsAny("b".repeat(20000).split(""))"#,
    ));
    assert_too_large(filtered(r#"file.hasTag("b".repeat(20000).split(""))"#));
}

#[test]
fn a_regular_expression_pays_for_its_worst_case() {
    assert_too_large(filtered(
        r#""A".repeat(100000).replace(/.*[^A-Z]|[A-Z]/g, "")"#,
    ));
    assert_too_large(filtered(r#""A".repeat(100000).split(/.*[^A-Z]|[A-Z]/)"#));
    assert_too_large(filtered(r#"/a[ab]{999}c/.matches("ab".repeat(500000))"#));
}

#[test]
fn a_view_compiles_only_so_many_regular_expressions() {
    assert_too_large(filtered(&format!("[{}/a/]", "/a/, ".repeat(500))));
}

#[test]
fn a_long_date_format_is_refused() {
    assert_too_large(filtered(r#"now().format("llll".repeat(500000))"#));
}

#[test]
fn sorting_is_paid_for() {
    assert_too_large(filtered(r#""ba".repeat(500000).split("").sort()"#));
}

#[test]
fn reading_a_file_again_and_again_is_paid_for() {
    for question in [r#"file.hasProperty("n")"#, r#"file.hasLink("other")"#] {
        assert_too_large(filtered(&format!("list.map({question})")));
    }
}

#[test]
fn a_column_that_runs_out_of_room_fails_the_view() {
    let base = "formulas: {f: '\"x\".repeat(999999999)'}\nviews: [{order: [formula.f]}]";

    assert_too_large(crowded().query(base, "a.md"));
}

#[test]
fn the_keys_of_all_rows_share_one_limit() {
    let files: Vec<_> = (0..9).map(|n| (format!("{n}.md"), "")).collect();
    let base = "formulas: {f: '\"x\".repeat(5000000)'}\nviews: [{groupBy: {property: formula.f}}]";

    assert!(Memory::new(&files[..1]).query(base, "0.md").is_ok());
    assert_too_large(Memory::new(&files).query(base, "0.md"));
}

#[test]
fn heavy_but_useful_work_is_done() {
    let filters = [
        "list.sort().unique().length == 1",
        r#"list.containsAll("x", "x")"#,
        r#""a b ".repeat(1000).replace(/\s+/g, "").length == 2000"#,
        "file.links.slice(0, 200).filter(file.links.slice(0, 200).contains(value)).length == 200",
    ];

    for filter in filters {
        assert_eq!(filtered(filter).unwrap().len(), 1, "{filter}");
    }
}
