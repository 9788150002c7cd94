//! Expressions, run as inline queries.

use crate::check;
use crate::world::Memory;

fn vault() -> Memory {
    Memory::new(&[
        ("Home.md", "up:: [[Plan]]\n"),
        ("Work/Plan.md", "size:: 3\n"),
    ])
}

#[track_caller]
fn each_gives(vault: &Memory, cases: &[(&str, &str)]) {
    let got: Vec<_> = cases
        .iter()
        .map(|(text, _)| check(vault, &format!("= {text}")))
        .collect();
    let wanted: Vec<_> = cases.iter().map(|(_, wanted)| *wanted).collect();

    assert_eq!(got, wanted);
}

#[test]
fn an_inline_query_has_this_but_no_row() {
    each_gives(
        &vault(),
        &[
            ("this.file.name", "Home"),
            ("file.name", "\\-"),
            ("this.up", "[[Work/Plan.md|Plan]]"),
            ("this.up.size * 2", "6"),
            (
                "[this.file.starred, this.file.cday]",
                "true, August 04, 2026",
            ),
            ("this.up = [[Plan]]", "true"),
        ],
    );
}

#[test]
fn numbers_are_written_and_rounded_as_in_javascript() {
    each_gives(
        &vault(),
        &[
            (
                "[1 / 10000000, 0 * -1, 0 / 0, -1 / 0]",
                "1e-7, 0, NaN, -Infinity",
            ),
            (
                "[round(0.25, 1), round(-0.25, 1), round(-0.5)]",
                "0.3, -0.3, 0",
            ),
            ("currencyformat(1234567.005, \"gbp\")", "£1,234,567.01"),
        ],
    );
}

#[test]
fn strings_sort_by_letter_before_accent_case_and_kana() {
    each_gives(
        &vault(),
        &[
            (
                r#"sort(["f", "É", "e", "é", "E", "1", "😀", "-"])"#,
                "-, 😀, 1, e, E, é, É, f",
            ),
            (
                r#"sort(["がく", "カク", "本", "かさ", "かく"])"#,
                "かく, カク, がく, かさ, 本",
            ),
            ("\"が\" = \"か\u{3099}\"", "true"),
        ],
    );
}

#[test]
fn days_follow_the_local_calendar_across_a_change_of_clocks() {
    let mut vault = vault();
    let zone = jiff::tz::TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
    vault.now = vault.now.with_time_zone(zone);

    each_gives(
        &vault,
        &[
            ("date(2026-03-29) + dur(1 day)", "March 30, 2026"),
            ("date(2026-03-29) + dur(24 h)", "1:00 AM - March 30, 2026"),
            ("date(2026-03-30) - date(2026-03-28)", "2 days"),
            (
                "localtime(date(2026-01-01T23:30:00Z))",
                "12:30 AM - January 02, 2026",
            ),
            (
                "[date(now).hour, date(sow).day, date(eom).day]",
                "14, 3, 31",
            ),
        ],
    );
}

#[test]
fn a_date_is_read_in_a_format() {
    each_gives(
        &vault(),
        &[
            (r#"date("2026-W01", "kkkk-'W'WW")"#, "December 29, 2025"),
            (r#"date("12 mar", "d MMM")"#, "March 12, 2026"),
            (r#"date("12:05 am", "t")"#, "12:05 AM - August 05, 2026"),
            (r#"date("61-2", "yy-q")"#, "April 01, 1961"),
            (
                r#"date("30.2.2026", "d.M.y")"#,
                r#"invalid: "30.2.2026" is no date in the format "d.M.y"; correct the expression"#,
            ),
        ],
    );
}

#[test]
fn regular_expressions_are_javascripts() {
    each_gives(
        &vault(),
        &[
            (r#"regexreplace("{a} [b]", "{|}|[[\]]", "")"#, "a b"),
            (r#"regexreplace("語tea語", "\btea\b", "-")"#, "語-語"),
            (r#"regexreplace("ab", "x*", "-")"#, "-a-b-"),
            (r#"regexreplace("a😀b", "[\uD800-\uDFFF]", "")"#, "ab"),
            (r#"regexmatch("(?<x>a)(b)\2\k<x>", "abba")"#, "true"),
            (r#"regextest("[\w-.]&&", "-&&")"#, "true"),
            (
                r#"regextest("(?i)a", "A")"#,
                r#"invalid: "(?i)a" is not a valid regular expression; correct the expression"#,
            ),
        ],
    );
}

#[test]
fn display_strips_markup_but_not_plain_text() {
    each_gives(
        &vault(),
        &[
            (
                r###"display("## *a* __b__ ~~c~~ `d` [[x/E.md]] <i>f</i> ==g==")"###,
                "a b c d E f g",
            ),
            (
                r#"display("snake_case_name, 2 * 3 * 4 < 5")"#,
                "snake_case_name, 2 * 3 * 4 < 5",
            ),
        ],
    );
}
