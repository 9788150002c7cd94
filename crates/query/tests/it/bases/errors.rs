//! What cannot be evaluated is an error that names it.

use insta::assert_snapshot;

use super::films;

/// A line for the error of each base.
fn errors(bases: &[&str]) -> String {
    let mut lines = Vec::new();
    for base in bases {
        lines.push(films().query(base, "a.md").unwrap_err().message);
    }
    lines.join("\n")
}

#[test]
fn a_faulty_expression_is_named() {
    let bases = [
        "filters: missing()",
        "filters: formula.none",
        "filters: rating.lower()",
        "filters: escapeHTML(1, 2)",
        "filters: file.mtime >= \"2026-12\"",
    ];

    assert_snapshot!(errors(&bases), @r#"
    unknown function "missing" in `missing()`; correct that expression
    on a.md, there is no formula "none"; define it
    on a.md, a number has no lower() with these arguments; correct the expression or the property
    on a.md, escapeHTML() cannot take these arguments: 1, 2; correct the expression or the property
    on a.md, a date cannot be compared with "2026-12"; write it as YYYY-MM-DD
    "#);
}

#[test]
fn a_slip_that_would_give_the_wrong_rows_is_refused() {
    let bases = [
        "filters: true\nFilters: false",
        "filters: true\nlimit: 1",
        "views:\n  - filters:\n      and:\n        - ! rating",
    ];

    assert_snapshot!(errors(&bases), @r#"
    the base has the key `Filters`; write `filters`
    `limit` belongs to a view; put it in an item under `views`
    YAML takes the ! in "- ! rating" for a tag; put that expression in quotes
    "#);
}

#[test]
fn work_without_bound_is_refused() {
    let bases = [
        "filters: '\"x\".repeat(999999999)'",
        "filters: formula.a\nformulas: {a: formula.b, b: formula.a}",
    ];

    assert_snapshot!(errors(&bases), @r#"
    on a.md, a value or the reply would be over 64 MB; narrow the query, or ask for less
    on a.md, the formula "a" refers to itself; break the cycle
    "#);
}
