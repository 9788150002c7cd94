//! Whole queries over a small vault.

use std::sync::atomic::Ordering;

use insta::assert_snapshot;
use query::Budget;
use query::dataview::Query;
use serde_json::json;

use crate::check;
use crate::world::Memory;

const FILES: [(&str, &str); 5] = [
    ("Home.md", "[[Sencha]], ![[Assam]] and [[Nowhere]]\n"),
    (
        "Tea/Assam.md",
        "---\ntags: tea/black\ngrams: 250\nshop: {town: Leeds}\n---\nSteep Time:: 4 min\nnotes:: \"malt\", \"oak\"\n",
    ),
    (
        "Tea/Sencha.md",
        "---\ntags: [Tea]\ngrams: 80\nopened: 2026-07-01\n---\nGoes with [after:: [[Assam]]].\n\n\
         # To do\n- [ ] Order 📅 2026-08-10\n  more\n    - ask\n        - [x] Phone ^call\n- [x] Taste\n",
    ),
    ("Tea/白茶.md", "#tea\n"),
    (
        "Tea/stock.csv",
        "\u{feff}Tea Name,kg,due\r\n# old\r\n\"[[Assam]]\",1.5,2026-09-01\r\n\r\n\"a, b\",,TRUE\r\n",
    ),
];

fn vault() -> Memory {
    Memory::new(&FILES)
}

#[test]
fn a_table_shows_lists_and_objects_in_its_cells() {
    assert_snapshot!(check(&vault(), r#"TABLE notes, shop, steep-time AS "a|b" FROM #tea LIMIT 2"#), @r#"
    | File                      | notes                              | shop                                 | a\|b      |
    | ------------------------- | ---------------------------------- | ------------------------------------ | --------- |
    | [[Tea/Assam.md\|Assam]]   | <ul><li>malt</li><li>oak</li></ul> | <ul><li><b>town</b>: Leeds</li></ul> | 4 minutes |
    | [[Tea/Sencha.md\|Sencha]] | \-                                 | \-                                   | \-        |

    ["[[Tea/Assam.md]]",["malt","oak"],{"town":"Leeds"},{"seconds":240}]
    ["[[Tea/Sencha.md]]",null,null,null]
    "#);
}

#[test]
fn a_list_puts_a_groups_rows_below_its_key() {
    assert_snapshot!(check(&vault(), "LIST rows.file.name FROM \"Tea\" SORT file.name DESC GROUP BY grams > 100"), @r#"
    - false:
        - 白茶
        - Sencha
    - true:
        - Assam

    [false,["白茶","Sencha"]]
    [true,["Assam"]]
    "#);
}

#[test]
fn a_task_is_shown_once_with_all_that_is_below_it() {
    assert_snapshot!(check(&vault(), "TASK WHERE grams = 80 GROUP BY meta(section).subpath"), @r#"
    # To do

    - [ ] Order 📅 2026-08-10 more
        - ask
            - [x] Phone ^call
    - [x] Taste

    {"path":"Tea/Sencha.md","line":9,"text":"Order 📅 2026-08-10\nmore","status":" "}
    {"path":"Tea/Sencha.md","line":12,"text":"Phone ^call","status":"x"}
    {"path":"Tea/Sencha.md","line":13,"text":"Taste","status":"x"}
    "#);
}

#[test]
fn a_calendar_has_only_items() {
    assert_snapshot!(check(&vault(), "CALENDAR opened FROM outgoing([[]])"), @r#"
    invalid: a CALENDAR has no Markdown form; ask for format=json, or use TABLE
    ["[[Tea/Sencha.md]]","2026-07-01"]
    ["[[Tea/Assam.md]]",null]
    "#);
}

#[test]
fn sources_combine_from_the_left() {
    assert_snapshot!(check(&vault(), "LIST FROM [[Assam]] OR #tea/black AND -[[Nowhere]]"), @r#"
    - [[Tea/Assam.md|Assam]]
    - [[Tea/Sencha.md|Sencha]]

    ["[[Tea/Assam.md]]"]
    ["[[Tea/Sencha.md]]"]
    "#);
}

#[test]
fn a_csv_file_gives_a_typed_row_for_each_record() {
    assert_snapshot!(check(&vault(), r#"TABLE tea-name.grams, kg, due FROM csv("Tea/stock.csv") WHERE kg"#), @r#"
    | File            | tea-name.grams | kg  | due                |
    | --------------- | -------------- | --- | ------------------ |
    | Tea/stock.csv#0 | 250            | 1.5 | September 01, 2026 |

    ["Tea/stock.csv#0",250,1.5,"2026-09-01"]
    "#);
    assert_snapshot!(check(&vault(), r#"LIST FROM csv("../Tea/stock.csv")"#), @r#"invalid: there is no file "../Tea/stock.csv" in the vault; give its path from the vault's root"#);
}

#[test]
fn failed_rows_are_counted_unless_all_fail() {
    assert_snapshot!(check(&vault(), "LIST WITHOUT ID grams / 10"), @r"
    - 25
    - 8

    [25]
    [8]
    dropped 2: `/` does not take null and number, in Home.md
    ");
    assert_snapshot!(check(&vault(), "LIST lowr(file.name)"), @r"invalid: every row failed, the first because there is no function `lowr`, in Home.md; correct the expression");
}

#[test]
fn a_parse_error_says_where_and_what_was_expected() {
    let queries = [
        "SELECT *",
        "TABLE 種類,\r\n  名前 +\r\nFROM #a",
        "LIST FROM Tea",
        "LIST WHERE f(a b)",
        "LIST WHERE a FROM #b",
        "LIST SORT a",
        "LIST \"open",
    ];
    assert_snapshot!(queries.map(|query| check(&vault(), query)).join("\n"), @r#"
    invalid: line 1, column 1: found `SELECT *`; expected TABLE, LIST, TASK or CALENDAR
    invalid: line 3, column 1: found `FROM #a`; expected an expression (a field of this name is row["FROM"])
    invalid: line 1, column 11: found `Tea`; expected #tag, "folder", [[note]], outgoing([[note]]) or csv("file")
    invalid: line 1, column 16: found `b)`; expected `,` or `)`
    invalid: line 1, column 14: found `FROM #b`; expected WHERE, SORT, GROUP BY, FLATTEN, LIMIT or the end (FROM comes right after the header)
    invalid: line 1, column 6: found `SORT a`; expected a column, or FROM "" before SORT
    invalid: line 1, column 6: found `"open`; expected a string, opened and closed by `"`
    "#);
}

#[test]
fn a_list_item_knows_its_place() {
    let query = "LIST WITHOUT ID extract(L, \"link\", \"parent\", \"list\", \"position\") \
                 FLATTEN file.lists AS L WHERE L.blockId";
    assert_snapshot!(check(&vault(), query), @r#"
    - { link: [[Tea/Sencha.md#^call|Sencha > call]], parent: 10, list: 8, position: { start: { line: 11, col: 8, offset: 140 }, end: { line: 11, col: 25, offset: 157 } } }

    [{"link":"[[Tea/Sencha.md#^call]]","parent":10,"list":8,"position":{"start":{"line":11,"col":8,"offset":140},"end":{"line":11,"col":25,"offset":157}}}]
    "#);
}

#[test]
fn crlf_and_a_bom_change_no_answer() {
    let saved = FILES.map(|(path, text)| (path, format!("\u{feff}{}", text.replace('\n', "\r\n"))));

    for query in [
        "TASK",
        "TABLE steep-time, notes, after, file.tags, file.lists.text, file.lists.list",
    ] {
        assert_eq!(check(&Memory::new(&saved), query), check(&vault(), query));
    }
}

#[test]
fn the_plugins_settings_apply_to_tables_but_not_to_lists() {
    let mut vault = vault();
    vault.settings = serde_json::from_value(json!({
        "renderNullAs": "none",
        "defaultDateFormat": "yyyy/M/d",
        "tableIdColumnName": "Note",
        "allowHtml": false,
        "refreshInterval": 2500,
    }))
    .unwrap();

    assert_snapshot!(check(&vault, "TABLE opened, notes FROM #tea LIMIT 2"), @r#"
    | Note                      | opened   | notes     |
    | ------------------------- | -------- | --------- |
    | [[Tea/Assam.md\|Assam]]   | none     | malt, oak |
    | [[Tea/Sencha.md\|Sencha]] | 2026/7/1 | none      |

    ["[[Tea/Assam.md]]",null,["malt","oak"]]
    ["[[Tea/Sencha.md]]","2026-07-01",null]
    "#);
    assert_snapshot!(check(&vault, "LIST opened FROM #tea LIMIT 2"), @r#"
    - [[Tea/Assam.md|Assam]]: \-
    - [[Tea/Sencha.md|Sencha]]: July 01, 2026

    ["[[Tea/Assam.md]]",null]
    ["[[Tea/Sencha.md]]","2026-07-01"]
    "#);
}

#[test]
fn a_range_gives_only_its_items() {
    let vault = vault();
    let query = Query::parse("LIST").unwrap();
    let answer = query.run(&vault, None, &Budget::unlimited()).unwrap();

    assert_eq!(answer.total(), 4);
    assert_eq!(answer.items(1..2).unwrap(), [json!(["[[Tea/Assam.md]]"])]);
    assert!(answer.items(4..9).unwrap().is_empty());
}

#[test]
fn a_text_is_read_only_for_its_lists_and_only_once() {
    let vault = vault();

    check(
        &vault,
        "TABLE grams, file.outlinks, file.inlinks WHERE file = this.file",
    );
    assert_eq!(vault.texts_read.load(Ordering::Relaxed), 0);

    check(&vault, "TABLE file.tasks, file.lists");
    assert_eq!(vault.texts_read.load(Ordering::Relaxed), 1);
}
