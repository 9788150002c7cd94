//! A base computes as JavaScript does. Each expected value is what Node gives.

use serde_json::{Value, json};

use crate::world::Memory;

#[track_caller]
fn each_gives(cases: &[(&str, Value)]) {
    for (source, expected) in cases {
        let base = json!({ "formulas": { "f": source }, "views": [{ "order": ["formula.f"] }] });
        let rows = Memory::new(&[("a.md", "")]).query(&base.to_string(), "a.md");

        assert_eq!(rows.unwrap()[0]["formula.f"], *expected, "{source}");
    }
}

#[test]
fn numbers_are_rounded_and_written() {
    each_gives(&[
        ("(1.45).toFixed(1)", json!("1.4")),
        ("(2.5).toFixed(0)", json!("3")),
        ("(-2.5).toFixed(0)", json!("-3")),
        ("(-0.001).toFixed(2)", json!("-0.00")),
        ("(1 / 0).toFixed(2)", json!("Infinity")),
        ("(-2.5).round()", json!(-2)),
        ("(0.49999999999999994).round()", json!(0)),
        ("(1 / 10000000).toString()", json!("1e-7")),
        (r#""" + 1000000000000000000000"#, json!("1e+21")),
    ]);
}

#[test]
fn text_is_replaced_split_and_sliced() {
    each_gives(&[
        (r#""5 USD".replace(/USD/, "$USD")"#, json!("5 $USD")),
        (r#""a/b".replace(/(?<x>a)[/]/, "$<x>$$")"#, json!("a$b")),
        (r#""a.b.".replace(".", "[$&]")"#, json!("a[.]b[.]")),
        (r#""a1b".split(/(\d)/, -1)"#, json!(["a", "1", "b"])),
        (r#"/^(?!draft)/i.matches("Draft")"#, json!(false)),
        (r#""😀 tea".slice(3)"#, json!("tea")),
        (r#"/\d/g.toString()"#, json!(r"/\d/g")),
    ]);
}

#[test]
fn text_is_sorted_by_its_letters_and_numbers() {
    each_gives(&[(
        r#"["Zoo", "カ", "a10", "き", "Émile", "a9", "_x", "1", "eve", "~"].sort()"#,
        json!([
            "_x", "~", "1", "a9", "a10", "Émile", "eve", "Zoo", "カ", "き"
        ]),
    )]);
}
