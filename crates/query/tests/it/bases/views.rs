//! The order and the cells of a view's rows.

use insta::assert_snapshot;
use serde_json::json;

use super::films;
use crate::world::Memory;

/// A line of JSON for each row.
fn table(memory: &Memory, base: &str) -> String {
    let rows = memory.query(base, "Film.md").unwrap();
    let lines: Vec<String> = rows.iter().map(|row| json!(row).to_string()).collect();
    lines.join("\n")
}

#[test]
fn a_view_filters_and_sorts_with_empty_values_last() {
    let base = "
filters: kind == this
formulas:
  twice: rating * 2
views:
  - order: [formula.twice]
    sort: [{property: rating, direction: DESC}]
";

    assert_snapshot!(table(&films(), base), @r#"
    {"path":"b.md","formula.twice":20}
    {"path":"a.md","formula.twice":6}
    {"path":"c.md","formula.twice":null}
    "#);
}

#[test]
fn a_limit_keeps_the_first_rows_in_order() {
    let base = "views: [{limit: 2, sort: [{property: rating}]}]";

    assert_snapshot!(table(&films(), base), @r#"
    {"path":"a.md"}
    {"path":"d.md"}
    "#);
}

#[test]
fn groups_that_differ_in_case_stay_apart() {
    let memory = Memory::new(&[
        ("a.md", "---\nkind: x\n---\n"),
        ("b.md", "---\nkind: X\n---\n"),
        ("c.md", "---\nkind: x\n---\n"),
    ]);

    assert_snapshot!(table(&memory, "views: [{groupBy: {property: kind}}]"), @r#"
    {"path":"b.md","group":"X"}
    {"path":"a.md","group":"x"}
    {"path":"c.md","group":"x"}
    "#);
}

#[test]
fn a_group_order_picks_and_orders_the_groups_before_the_limit() {
    let base = r#"
views:
  - groupBy: {property: kind, direction: DESC}
    groupOrder: ["[[Book]]", null, "[[Film]]"]
    sort: [{property: rating, direction: DESC}]
    limit: 4
"#;
    let only_some = "views: [{groupBy: {property: rating}, groupOrder: [10, 3]}]";

    assert_snapshot!(table(&films(), base), @r#"
    {"path":"d.md","group":"[[Book]]"}
    {"path":"Film.md","group":null}
    {"path":"b.md","group":"[[film]]"}
    {"path":"a.md","group":"[[Film]]"}
    "#);
    assert_snapshot!(table(&films(), only_some), @r#"
    {"path":"b.md","group":10}
    {"path":"a.md","group":3}
    "#);
}

#[test]
fn the_faults_of_other_views_do_not_matter() {
    let base = "
views:
  - filters: rating == 3
  - filters: broken((
  - filters:
      and:
        - ! rating
";

    assert_eq!(table(&films(), base), r#"{"path":"a.md"}"#);
}
