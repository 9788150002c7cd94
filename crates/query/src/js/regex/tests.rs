//! Each expected value without a flag of our own is what Node gives.

use notes::Code;

use super::{Flags, Refusal, Regex, replace_all, split_literal};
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
fn in_an_edit_group_zero_is_the_whole_match() {
    let regex = compiled("/a(b)/").unwrap();
    let edits = regex.replacements("xab", "[$0|$1|$01|$$0]", &Meter::default());
    assert_eq!(edits.unwrap(), [(1..3, "[ab|b|b|$0]".to_owned())]);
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
