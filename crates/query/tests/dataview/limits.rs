//! Queries that ask for too much end as a whole.

use notes::Code;
use query::Budget;
use query::dataview::Query;

use crate::check;
use crate::world::Memory;

/// Only the second note is asked for too much, so a dropped row would go unnoticed.
fn vault() -> Memory {
    Memory::new(&[("A.md", "n:: 1"), ("B.md", "n:: 1000000000")])
}

#[track_caller]
fn is_too_large(query: &str, cause: &str) {
    let got = check(&vault(), query);

    assert!(
        got.starts_with("too_large") && got.contains(cause),
        "{got:.200}"
    );
}

#[test]
fn too_many_rows() {
    let flatten = format!(" FLATTEN [{}] AS v", ["1"; 60].join(","));

    is_too_large(&format!("TABLE v{}", flatten.repeat(7)), "rows");
}

#[test]
fn too_large_a_value() {
    for expression in [
        r#""x" * n"#,
        r#"padleft("x", n)"#,
        r#"replace("x" * 1000, "x", "y" * (n / 1000))"#,
        r#"map(split("x" * 100, ""), (c) => c * (n / 1000))"#,
        r#"[[n, 1], 2][0]["x" * n]"#,
    ] {
        is_too_large(&format!("LIST {expression}"), "MB");
    }
}

#[test]
fn a_value_that_doubles_by_sharing() {
    let doubled = format!(
        r#"FLATTEN "x" * 100000 AS v{}"#,
        " FLATTEN list([v, v]) AS v".repeat(60)
    );

    is_too_large(&format!("LIST v {doubled}"), "MB");
    is_too_large(&format!("LIST string(v) {doubled}"), "MB");
    is_too_large(&format!("LIST v = v {doubled}"), "steps");
}

#[test]
fn too_much_in_all_rows_together() {
    let rows = r#"FLATTEN split("x" * 100, "") AS c"#;

    is_too_large(
        &format!(r#"TABLE ("y" * 1000) * 5000 {rows}"#),
        "the rows hold",
    );
}

#[test]
fn too_deep_a_query() {
    for opener in ["(", "[ ", "!", "f(", "{a:", "(x) =>", "a["] {
        is_too_large(&format!("LIST {}", opener.repeat(5000)), "nests");
    }
    is_too_large(&format!("LIST FROM {}", "-(".repeat(5000)), "nests");
}

#[test]
fn too_deep_a_value_or_a_call() {
    for expression in [
        "((f) => [f][0](f))((f) => [f][0](f))",
        "map([(f) => map([f], f)], (f) => map([f], f))",
        r#"reduce(split("x" * 5000, ""), (a, b) => [a])"#,
        r#"reduce(split("x" * 5000, ""), (a, b) => () => a)"#,
    ] {
        is_too_large(&format!("LIST {expression}"), "nest");
    }
}

#[test]
fn too_costly_a_regular_expression() {
    for expression in [
        r#"regextest("(a*)*\1b", "a" * 60 + "cb")"#,
        r#"regextest("((a{100}){100}){100}", "a")"#,
        r#"regextest("(" * 500 + ")" * 500, "a")"#,
    ] {
        is_too_large(&format!("LIST {expression}"), "regular expression");
    }
}

#[test]
fn a_long_chain_is_not_a_deep_one() {
    let chain = ["1"; 10_000].join(" + ");

    assert_eq!(check(&vault(), &format!("= {chain}")), "10000");
}

#[test]
fn what_a_lambda_no_longer_holds_is_not_counted() {
    let lengths = r#"map(split("x" * 100, ""), (c) => startswith(c * 1000 * 1000, c))"#;

    assert_eq!(check(&vault(), &format!("= all({lengths})")), "true");
}

#[test]
fn the_budget_ends_a_query() {
    let budget = Budget::unlimited();
    budget.cancel();

    let vault = vault();
    let outcome = Query::parse("LIST WHERE n")
        .unwrap()
        .run(&vault, None, &budget);
    assert_eq!(outcome.err().map(|error| error.code), Some(Code::Conflict));
}
