//! The parts of a note that are not prose, though its parser finds no link or tag in them.

use memchr::memchr2_iter;
use pulldown_cmark::{Event, Tag};

use super::markdown::events;
use crate::Span;

/// What the name after a query's fence starts with.
const QUERY_LANGUAGES: [&str; 4] = ["dataview", "base", "tasks", "query"];
const MIN_FENCE: usize = 3;

/// Code, maths, HTML, and links to the web.
pub fn code_spans(text: &str) -> impl Iterator<Item = Span> {
    let is_code = |event: &Event<'_>| {
        matches!(
            event,
            Event::Code(_)
                | Event::InlineMath(_)
                | Event::DisplayMath(_)
                | Event::InlineHtml(_)
                | Event::Start(
                    Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Link { .. } | Tag::Image { .. }
                )
        )
    };
    events(text)
        .filter(move |(event, _)| is_code(event))
        .map(|(_, span)| span)
}

/// Whether any code in `text` starts as a query does. It is quick, since it parses nothing.
pub(crate) fn may_have_queries(text: &str) -> bool {
    memchr2_iter(b'`', b'~', text.as_bytes()).any(|at| {
        let (up_to_mark, code) = text.split_at(at + 1);
        let code = code.trim_start();

        (up_to_mark.ends_with('`') && starts_inline_query(code))
            || (starts_with_language(code) && ends_in_fence(up_to_mark))
    })
}

/// No expression starts with `=`, and notes on Markdown often show a `==highlight==` as code.
fn starts_inline_query(code: &str) -> bool {
    code.starts_with("$=") || (code.starts_with('=') && !code.starts_with("=="))
}

fn starts_with_language(code: &str) -> bool {
    QUERY_LANGUAGES.iter().any(|language| {
        let start = code.get(..language.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(language))
    })
}

fn ends_in_fence(text: &str) -> bool {
    let last = text.as_bytes().last_chunk::<MIN_FENCE>();
    last.is_some_and(|marks| marks.iter().all(|mark| b"`~".contains(mark)))
}

#[cfg(test)]
mod tests {
    use super::may_have_queries;

    #[test]
    fn only_code_that_starts_as_a_query_counts() {
        for query in ["```base\n", "> ~~~~ DataviewJS", "`= a`", "``\t$= a``"] {
            assert!(may_have_queries(query), "{query}");
        }
        for other in ["`query`", "`base:`", "`==a==`", "~~= a~~", "```js\n"] {
            assert!(!may_have_queries(other), "{other}");
        }
    }
}
