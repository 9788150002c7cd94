//! No operator of a search is lost because of the text beside it.

use query::meter::Meter;
use search::{Case, Options, Pattern, Search, Syntax};

use crate::world::Memory;

fn found(query: &str) -> Result<String, String> {
    let memory = Memory::new(&[
        ("A.md", "#work call bob - /usr/bin foo() 語tea語"),
        ("B.md", "call alice - /usr/bin foo() - [x] done file:///x"),
    ]);
    let search = Search::new(query, Options::default()).map_err(|cause| cause.to_string())?;

    let mut paths: Vec<&str> = memory.search(search).iter().map(|hit| hit.path).collect();
    paths.sort_unstable();
    Ok(paths.join(" "))
}

#[test]
fn a_regex_is_javascripts() {
    for query in [
        "/call(?! alice)/",
        r"/(?<=#)(\w)ork/",
        r"/\btea\b/",
        "/BOB/i",
        r"/\p{Han}/",
    ] {
        assert_eq!(found(query).unwrap(), "A.md", "{query}");
    }
}

#[test]
fn an_operator_holds_beside_a_path_or_a_dash() {
    for query in [
        "tag:work /usr/bin",
        "bob - -alice",
        "/usr/bin -alice",
        "\"call bob\" - foo",
    ] {
        assert_eq!(found(query).unwrap(), "A.md", "{query}");
    }
}

#[test]
fn broken_syntax_beside_an_operator_is_refused() {
    for (query, cause) in [
        ("tag:work /call(/", "/call(/ has a `(` that is not closed"),
        (r"/(?<=\bc+)a/", "cannot run here with a look-behind"),
        ("tag:work (call", "a `(` that is not closed"),
        ("-alice \"call", "a `\"` that is not closed"),
        ("[due date:soon] foo()", "without a term"),
        ("tag:work NOT tag:home", "`NOT` is not search syntax"),
        ("call -folder:Old", "no such operator"),
        ("call -path:Old/*", "no wildcards"),
        ("call path:", "an operator with nothing after it"),
    ] {
        let refusal = found(query).unwrap_err();
        assert!(
            refusal.starts_with("invalid") && refusal.contains(cause),
            "{refusal}"
        );
    }
}

#[test]
fn text_without_an_operator_is_plain_words() {
    assert_eq!(found("foo()").unwrap(), "A.md B.md");
    assert_eq!(found("file:///x").unwrap(), "B.md");
    assert_eq!(found("- [x] done").unwrap(), "B.md");
    assert_eq!(found("a / (b / c)").unwrap(), "");
}

#[test]
fn a_sentence_keeps_its_operators_in_brackets_and_its_regexes() {
    for query in ["soil (tag:a OR tag:b)", "soil /b.b/"] {
        let (words, _) = Search::split_off_filter(query).unwrap().unwrap();
        assert_eq!(words, "soil");
    }
}

#[test]
fn a_search_by_line_reads_what_grep_does() {
    let text = "日本語\ncafé １２\nTEA\na\u{200b}b";
    for (source, lines) in [
        (r"^\w+$", vec![0, 2]),
        (r"\bcafé\b \d+", vec![1]),
        (r"(?i)(?P<x>t)[[:alpha:]]+\z", vec![2]),
        (r"\x{65e5}\p{Han}", vec![0]),
        (r"\<\w+(?= )", vec![1]),
    ] {
        let pattern = Pattern::new(source, Syntax::Regex, Case::Exact).unwrap();
        assert_eq!(
            pattern.lines(text, &Meter::default()).unwrap(),
            lines,
            "{source}"
        );
    }

    for (text_to_find, lines) in [("\u{200b}", [3]), ("ab", [3])] {
        let pattern = Pattern::new(text_to_find, Syntax::Text, Case::Folded).unwrap();
        assert_eq!(pattern.lines(text, &Meter::default()).unwrap(), lines);
    }
}
