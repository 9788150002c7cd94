//! Summaries, display names, and a view as a Markdown table.

use insta::assert_snapshot;
use notes::{Code, Result};
use query::bases::{Run, View, markdown_table};
use serde_json::{Value, json};

use crate::world::Memory;

fn books() -> Memory {
    Memory::new(&[
        (
            "a.md",
            "---\nn: 1\nday: 2026-01-11\nread: true\nby: \"a|b\\nc\"\n---\n",
        ),
        (
            "b.md",
            "---\nn: 7\nday: 2026-01-01\nread: false\nby: [x, y]\n---\n",
        ),
        ("c.md", "---\nn: 1\nread: true\n---\n"),
        ("d.md", "---\nn: 3\n---\n"),
        ("e.md", ""),
    ])
}

fn summaries(base: &str) -> Result<Value> {
    let books = books();
    let view = View::parse(base, None)?;
    let run = Run::new(&view, &books, None);

    run.summaries(&books.rows(&run)?).map(Value::from)
}

fn summary(column: &str, name: &str) -> Value {
    let base = format!("views: [{{summaries: {{{column}: {name}}}}}]");
    summaries(&base).unwrap()[column].clone()
}

#[test]
fn each_built_in_summary_passes_over_what_is_not_its_type() {
    let cases = [
        ("n", "Average", json!(3)),
        ("n", "Min", json!(1)),
        ("n", "Max", json!(7)),
        ("n", "sum", json!(12)),
        ("n", "Range", json!(6)),
        ("n", "Median", json!(2)),
        ("n", "Stddev", json!(6f64.sqrt())),
        ("n", "Unique", json!(3)),
        ("day", "Earliest", json!("2026-01-01")),
        ("day", "Latest", json!("2026-01-11")),
        ("day", "Range", json!("10 days")),
        ("day", "Empty", json!(3)),
        ("day", "Filled", json!(2)),
        ("day", "Average", json!(null)),
        ("read", "Checked", json!(2)),
        ("read", "Unchecked", json!(1)),
    ];

    for (column, name, expected) in cases {
        assert_eq!(summary(column, name), expected, "{name} of {column}");
    }
}

#[test]
fn a_custom_summary_reads_the_values_and_takes_its_column_s_key() {
    let base = "
formulas: {twice: n * 2}
summaries: {Third: (values.sum() / 3).round(1)}
views:
  - order: [n]
    limit: 2
    summaries: {note.n: Third, formula.twice: Sum}
";

    assert_eq!(
        summaries(base).unwrap(),
        json!({ "n": 2.7, "formula.twice": 16 })
    );
}

#[test]
fn a_faulty_summary_holds_its_error() {
    let base = "
formulas: {f: n.lower()}
summaries: {Bad: values.(}
views: [{summaries: {n: Total, day: Bad, formula.f: Sum}}]
";

    assert_snapshot!(format!("{:#}", summaries(base).unwrap()), @r#"
    {
      "n": {
        "error": "there is no summary \"Total\"; define it, or use one such as Sum or Average"
      },
      "day": {
        "error": "unexpected \"(\" in `values.(`; correct that expression"
      },
      "formula.f": {
        "error": "on a.md, a number has no lower() with these arguments; correct the expression or the property"
      }
    }
    "#);
}

#[test]
fn a_summary_that_does_too_much_work_fails_the_view() {
    let base = "summaries: {S: '\"x\".repeat(999999999)'}\nviews: [{summaries: {n: S}}]";

    assert_eq!(summaries(base).unwrap_err().code, Code::TooLarge);
}

#[test]
fn display_names_go_by_the_keys_of_the_columns() {
    let base = "
properties: {note.n: {displayName: Pages}, path: {displayName: Trail}, unused: {displayName: X}}
display: {file.name: Book, n: Older}
views: [{order: [file.name, n, path, day]}]
";

    assert_eq!(
        json!(View::parse(base, None).unwrap().display_names()),
        json!({ "file.name": "Book", "n": "Pages", "note.path": "Trail" })
    );
}

#[test]
fn a_table_keeps_each_row_on_its_line_and_counts_the_rest() {
    let base = "
properties: {n: {displayName: Pages}}
views: [{order: [file.name, n, by], summaries: {n: Sum}}]
";
    let books = books();
    let view = View::parse(base, None).unwrap();
    let run = Run::new(&view, &books, None);

    assert_snapshot!(markdown_table(&run, &books.rows(&run).unwrap(), 3).unwrap(), @r"
    | file.name | Pages | by |
    | --- | --- | --- |
    | [[a]] | 1 | a\|b<br>c |
    | [[b]] | 7 | x, y |
    | [[c]] | 1 |  |

    2 more rows

    - Pages (Sum): 12
    ");
}
