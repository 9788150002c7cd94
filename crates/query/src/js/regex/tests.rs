//! Each expected value without a flag of our own is what Node gives.

use notes::Code;

use super::{EditTemplate, Flags, Refusal, Regex, replace_all, split_literal};
use crate::meter::Meter;

fn compiled(literal: &str) -> Result<Regex, Refusal> {
    let (source, letters) = split_literal(literal).unwrap();
    Regex::new(source, Flags::parse(letters)?)
}

fn replaced(text: &str, literal: &str, template: &str) -> String {
    let regex = compiled(literal).unwrap();
    regex.replace(text, template, &Meter::default()).unwrap()
}

#[test]
fn a_replacement_is_javascripts() {
    for (text, literal, template, expected) in [
        ("5 USD", "/USD/", "$USD", "5 $USD"),
        ("ab", "/(a)/", "$$1$2$0$10$&", "$1$2$0a0ab"),
        ("abc", "/(?<x>b)/", "[$`$<x>$<y>$']", "a[abc]c"),
        ("ab", "/(a)/", r"\1${1}$<x>", r"\1${1}$<x>b"),
        ("1234567", r"/\B(?=(\d{3})+(?!\d))/g", ",", "1,234,567"),
        ("a/b/c", "/[/]/", "-", "a-b/c"),
        ("語tea語 teas", r"/\btea\b/g", "-", "語-語 teas"),
        ("語tea語 teas", r"/\btea\b(?!x)/g", "-", "語-語 teas"),
        ("１1é", r"/\d|\w/g", "-", "１-é"),
        ("aA", "/a/gi", "-", "--"),
        ("aA bb", r"/(\w)\1/gi", "-", "- -"),
        ("b", r"/(a)?b\1/", "-", "-"),
        ("ab", r"/(a\1)b/", "-", "-"),
        ("$5 €6", r"/(?<=\$\s*)\d/g", "-", "$- €6"),
        ("a\nb\r\nc", "/^.$/gm", "-", "-\n-\r\n-"),
        ("a\nb\r\nc", "/^(?!x).$/gm", "-", "-\n-\r\n-"),
        ("a\nb", "/^.$|a.b/g", "-", "a\nb"),
        ("a\nb", "/a.b/s", "-", "-"),
        ("a語😀", r"/\p{Script=Han}|\u{1f600}/gu", "-", "a--"),
        ("語 p{L}", r"/\p{L}/g", "-", "語 -"),
        ("語é", r"/\B/g", "-", "-語-é-"),
    ] {
        assert_eq!(replaced(text, literal, template), expected, "{literal}");
    }

    let plain = replace_all("a.b.", ".", "$&$$$1", &Meter::default());
    assert_eq!(plain.unwrap(), "a.$$1b.$$1");
}

#[test]
fn an_edit_fills_in_groups_and_keeps_plain_dollars() {
    for (literal, template, expected) in [
        ("/a(b)/", "[$0|$&|$1|$01|${1}0|$1st]", "[ab|ab|b|b|b0|bst]"),
        ("/a(?<x>b)/", "$<x>${x}$1 $$x $", "bbb $x $"),
        ("/a(b)(c)?/", "[$2]", "[]"),
        ("/a(?=(b))b/", "$1", "b"),
        ("/a(b)/", "$$5 $$$1 $$1 $$$$", "$5 $b $1 $$"),
        ("/ab/", "5 $ or $USD, $é", "5 $ or $USD, $é"),
        ("/ab/", r"$\alpha$ \\ \$ \", r"$\alpha$ \\ \$ \"),
        ("/a(b)/", r"C:${\}2024${\}$1", r"C:\2024\b"),
    ] {
        let regex = compiled(literal).unwrap();
        let parsed = EditTemplate::parse(template, &regex).unwrap();
        let edits = regex.replacements("xab", &parsed, &Meter::default());
        assert_eq!(edits.unwrap(), [(1..3, expected.to_owned())], "{template}");
    }
}

#[test]
fn an_edit_refuses_a_template_of_unclear_meaning() {
    for (literal, template, cause, advice) in [
        ("/a/", "costs $5", "has no groups", "write $$5 for"),
        ("/(a)/", "$2", "has only $1;", "write $$2 for"),
        ("/(a)/", "$10", "no such group", "${1}0 for group 1"),
        ("/(a)/", "$99999999999999999999", "has only $1;", "$$999"),
        ("/(a)(?<x>b)/", "$<y>", "only $1 to $2, $<x>;", "$$<y>"),
        ("/(a)/", "$<y>", "has only $1;", "write $$<y> for"),
        ("/(a)/", "${y}", "has only $1;", "write $${y} for"),
        ("/(a)/", "${2}", "has only $1;", "write $${2} for"),
        ("/(a)/", "${}", "has only $1;", "write $${} for"),
        ("/(a)/", "${1", "without its }", "write $${ for"),
        ("/(?<x>a)/", "$x", "a group or text", "write $<name>"),
        ("/(?<x>a)|(?<x>b)/", "$<x>", "several groups", "its own"),
        ("/a/", "`$`", "copies all the text", "write $$` for"),
        ("/a/", "$x$'s", "copies all the text", "write $$' for"),
        ("/(a)/", r"\1", r"has \1, but a backslash", "write $1"),
        ("/(a)/", r"\\1", r"has \1, but a backslash", r"${\}"),
        ("/(a)/", r"\g<1>", r"has \g<, but a backslash", "$<name>"),
        ("/(a)/", r"\$1", r"has \$1, but a backslash", "write $$"),
    ] {
        let regex = compiled(literal).unwrap();
        let refusal = EditTemplate::parse(template, &regex).err().expect(template);

        assert_eq!(refusal.code, Code::Invalid);
        assert!(refusal.message.contains(cause), "{template}: {refusal}");
        assert!(refusal.message.contains(advice), "{template}: {refusal}");
    }
}

#[test]
fn a_split_keeps_groups_and_makes_no_empty_ends() {
    let split = |text, literal| compiled(literal).unwrap().split(text, &Meter::default());

    assert_eq!(split("a1b", r"/(\d)/").unwrap(), ["a", "1", "b"]);
    assert_eq!(split("aBcD", "/(?=[A-Z])/").unwrap(), ["a", "Bc", "D"]);
    assert_eq!(split("ab", "/x*/").unwrap(), ["a", "b"]);
}

#[test]
fn a_refusal_names_its_cause() {
    for (literal, cause) in [
        ("/(a/", "has a `(` that is not closed"),
        ("/a)/", "has a `)` that closes nothing"),
        ("/*a/", "with nothing to repeat"),
        ("/[z-a]/", "has a range that runs backwards"),
        ("/a{2,1}/", "has a count that runs backwards"),
        ("/(?i)a/", "has an unknown kind of group"),
        ("/a/x", "has an unknown flag"),
        (r"/\1(a)/", "cannot run here with a back-reference"),
        (r"/(?<=\ba+)b/", "cannot run here with a look-behind"),
        ("/((a{100}){100}){100}/", "is too large"),
    ] {
        let refusal = compiled(literal).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{literal}: {refusal}");
    }
}

#[test]
fn a_look_around_runs_on_a_long_text() {
    let text = format!("{}call bob", "call alice, and so on\n".repeat(5000));
    let text = "filler ".repeat(200_000) + &text;

    let found = compiled("/call(?! alice)/")
        .unwrap()
        .find(&text, &Meter::default());
    assert_eq!(found.unwrap(), Some(text.len() - 8..text.len() - 4));
}

#[test]
fn endless_backtracking_ends_the_work() {
    let meter = Meter::default();
    let outcome = compiled(r"/(a*)*\1b/")
        .unwrap()
        .is_match(&("a".repeat(60) + "cb"), &meter);

    let cause = outcome.unwrap_err();
    assert_eq!(cause.code, Code::TooLarge);
    assert!(cause.message.contains("backtracks too much"), "{cause}");
    assert!(meter.check().is_err());
}
