//! Where a query has the texts that its filters look for, so that a rename can change them.

use notes::Span;

use super::boolean::{self, Token};
pub(crate) use super::filter::Subject;
use super::filter::{Verb, split_text_filter};

/// The text of a filter such as `path includes Work/`.
pub(crate) struct Mention {
    pub subject: Subject,
    pub span: Span,
}

/// In order. Lines with JavaScript or a placeholder are passed over, since they are the owner's code.
pub(crate) fn in_query(source: &str) -> Vec<Mention> {
    // Joined lines keep their length, so that each span fits `source`.
    let joined = source.replace(" \\\r\n", "    ").replace(" \\\n", "   ");

    let mut mentions = Vec::new();
    let mut next_line = 0;
    for line in joined.split_inclusive(['\n', '\r']) {
        let start = next_line + line.len() - line.trim_start().len();
        next_line += line.len();
        if line.contains("{{") || line.to_ascii_lowercase().contains("by function") {
            continue;
        }

        for filter in filters_in(line.trim()) {
            let end = start + filter.end;
            if let Some((subject, Verb::Includes | Verb::Lacks, wanted)) =
                split_text_filter(&line.trim()[filter])
            {
                mentions.push(Mention {
                    subject,
                    span: end - wanted.len()..end,
                });
            }
        }
    }
    mentions
}

fn filters_in(line: &str) -> Vec<Span> {
    let tokens = boolean::tokens(line).unwrap_or_else(|| vec![Token::Filter(0..line.len())]);
    let spans = tokens.into_iter().filter_map(|token| match token {
        Token::Filter(span) => Some(span),
        _ => None,
    });
    spans.collect()
}
