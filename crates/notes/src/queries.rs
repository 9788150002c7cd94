//! The queries and scripts in a file, wherever they stand.
//!
//! With [`links`](crate::links) and the tags of a [`Note`], this finds all that can name a file, a
//! heading, a block, a tag or a property.

use serde::Deserialize;

use crate::nested;
use crate::parse::{Code, Note, all_wikilinks};
use crate::path::Kind;
use crate::spans::{Spans, between};
use crate::text::{Edit, splice};

/// What a query is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// The YAML of a base.
    Base,
    /// A Dataview block.
    Dataview,
    /// One expression, as in `= this.rating`.
    InlineDataview,
    /// A block of the Tasks plugin.
    Tasks,
    /// An embedded search.
    Search,
    /// Dataview's JavaScript.
    Script,
    /// A command of Templater.
    Templater,
    /// Properties that Obsidian cannot read, or a link among them that it takes for text.
    UnreadProperties,
}

/// One query, as its plugin gets it.
pub struct Query {
    /// What it is written in.
    pub language: Language,
    /// Its text, without fences, margins and prefix.
    pub source: Box<str>,
}

/// Which code is a query. It deserialises from Dataview's settings, and the default is Dataview's.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Syntax {
    inline_query_prefix: String,
    inline_js_query_prefix: String,
    dataview_js_keyword: String,
    enable_inline_dataview: bool,
    inline_queries_in_codeblocks: bool,
}

impl Default for Syntax {
    fn default() -> Syntax {
        Syntax {
            inline_query_prefix: "=".to_owned(),
            inline_js_query_prefix: "$=".to_owned(),
            dataview_js_keyword: "dataviewjs".to_owned(),
            enable_inline_dataview: true,
            inline_queries_in_codeblocks: true,
        }
    }
}

impl Syntax {
    /// The language of `code`, and the end of it that is the query. `fence` is the word after a
    /// block's opening fence, and `None` for a code span.
    pub fn query_in<'a>(&self, fence: Option<&str>, code: &'a str) -> Option<(Language, &'a str)> {
        let Some(name) = fence else {
            return self.inline_query_in(code);
        };

        let is = |known: &str| !known.is_empty() && name.eq_ignore_ascii_case(known);
        let languages = [
            ("base", Language::Base),
            ("dataview", Language::Dataview),
            ("tasks", Language::Tasks),
            ("query", Language::Search),
            (&self.dataview_js_keyword, Language::Script),
        ];
        match languages.into_iter().find(|(known, _)| is(known)) {
            Some((_, language)) => Some((language, code)),
            None if self.inline_queries_in_codeblocks => self.inline_query_in(code),
            None => None,
        }
    }

    fn inline_query_in<'a>(&self, code: &'a str) -> Option<(Language, &'a str)> {
        let after = |prefix: &str| {
            let rest = code.trim_start().strip_prefix(prefix)?.trim_start();
            Some(rest).filter(|_| !prefix.is_empty() && !rest.is_empty())
        };
        if let Some(script) = after(&self.inline_js_query_prefix) {
            return Some((Language::Script, script));
        }

        // No expression starts with `=`, and notes on Markdown often show a `==highlight==` as code.
        let expression = after(&self.inline_query_prefix).filter(|rest| !rest.starts_with('='))?;
        self.enable_inline_dataview
            .then_some((Language::InlineDataview, expression))
    }

    /// Whether code with these initials may hold a query that the default syntax does not find.
    pub fn may_find_more_in(&self, initials: Initials) -> bool {
        let usual = Syntax::default();
        let words = [
            (&self.inline_query_prefix, usual.inline_query_prefix),
            (&self.inline_js_query_prefix, usual.inline_js_query_prefix),
            (&self.dataview_js_keyword, usual.dataview_js_keyword),
        ];
        let mut own = words.into_iter().filter(|(own, usual)| *own != usual);
        own.any(|(own, _)| initials.0 & Initials::of(own).0 != 0)
    }
}

/// The bytes that a file's pieces of code start with, as a Bloom filter. It lets one index serve
/// whichever prefixes the owner chooses later.
#[derive(Clone, Copy, Default)]
pub struct Initials(u32);

impl Initials {
    fn of(word: &str) -> Initials {
        let first = word.trim_start().bytes().next().unwrap_or_default();
        Initials(1 << (first % 32))
    }

    /// Adds the code of one run of Markdown.
    pub(crate) fn add(&mut self, text: &str, note: &Note) {
        for code in &note.markup.code {
            if let Some(content) = code.content(text) {
                let start = content
                    .written
                    .trim_start_matches([' ', '\t', '\r', '\n', '>']);
                self.0 |= Initials::of(start).0 | Initials::of(content.written).0;
                self.0 |= code.language(text).map_or(0, |name| Initials::of(name).0);
            }
        }
    }
}

/// The queries of a note, canvas or base. A base is one query.
pub fn in_file(kind: Kind, text: &str, syntax: &Syntax) -> Vec<Query> {
    let mut queries = Vec::new();
    rewrite(kind, text, syntax, |language, source| {
        queries.push(Query::new(language, source));
        None
    });
    queries
}

/// The file with each query turned into what `change` makes of it. `None` leaves a query alone.
pub fn rewrite(
    kind: Kind,
    text: &str,
    syntax: &Syntax,
    mut change: impl FnMut(Language, &str) -> Option<String>,
) -> String {
    if kind == Kind::Base {
        return change(Language::Base, text).unwrap_or_else(|| text.to_owned());
    }

    let mut visitor = |text: &str, note: &Note| visit(text, note, syntax, &mut change);
    splice(text, nested::visit_file(kind, text, &mut visitor))
}

impl Query {
    pub(crate) fn new(language: Language, source: &str) -> Query {
        Query {
            language,
            source: source.into(),
        }
    }
}

/// Offers each query in one run of Markdown to `change`. Only those in code can be changed.
pub(crate) fn visit(
    text: &str,
    note: &Note,
    syntax: &Syntax,
    change: &mut impl FnMut(Language, &str) -> Option<String>,
) -> Vec<Edit> {
    for unread in unread_properties(text, note) {
        change(Language::UnreadProperties, unread);
    }
    for command in between(text, 0..text.len(), "<%", "%>") {
        change(Language::Templater, &text[command]);
    }

    let code = note.markup.code.iter();
    code.filter_map(|code| visit_code(text, code, syntax, change))
        .collect()
}

fn visit_code(
    text: &str,
    code: &Code,
    syntax: &Syntax,
    change: &mut impl FnMut(Language, &str) -> Option<String>,
) -> Option<Edit> {
    let content = code.content(text)?;
    let fence = code.language(text);
    // Most code is no query, and need not be freed of its margins to show that.
    let start = content
        .written
        .trim_start_matches([' ', '\t', '\r', '\n', '>']);
    syntax
        .query_in(fence, start)
        .or(syntax.query_in(fence, content.written))?;

    let source = content.source();
    let (language, query) = syntax.query_in(fence, &source)?;
    let prefix = &source[..source.len() - query.len()];

    let new = change(language, query).filter(|new| new != query)?;
    let written = content.with_margins(&format!("{prefix}{new}"));
    Some((content.span, written))
}

/// The whole block if it is broken, or else its wikilinks that lack quotes or stand amid other text.
fn unread_properties<'a>(text: &'a str, note: &Note) -> Vec<&'a str> {
    let Some(yaml) = note.frontmatter.yaml.clone() else {
        return Vec::new();
    };
    if note.frontmatter.error.is_some() {
        return vec![&text[yaml]];
    }

    let written = all_wikilinks(&text[..yaml.end], yaml.start);
    let indexed = note.links.iter().take_while(|it| it.property.is_some());
    let indexed: Spans = indexed.map(|link| link.span.clone()).collect();

    // An embed in a property is among the links that plugins show.
    let unread = written
        .into_iter()
        .filter(|link| !link.embed && !indexed.overlaps(&link.span));
    unread.map(|link| &text[link.span]).collect()
}
