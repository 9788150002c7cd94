//! Updates one file's links, tags and queries after something that they name is renamed.
//!
//! Only clear references are rewritten, and no other byte changes. Text that merely resembles the
//! old name stays, and is reported.

mod dataview;
mod field;
mod heading;
mod moved_path;
mod tag;
mod tasks;

use notes::Result;
use notes::edit::{tag as note_tags, untag};
use notes::links::{self, Relinked, Retarget};
use notes::path::{self, Kind};
use notes::queries::{self, Language, Query, Syntax};

use self::dataview::Fate;
pub use self::heading::Heading;
pub use self::moved_path::MovedPath;
use crate::bases::{self, Followed};

/// Something that has a new name.
pub enum Renamed<'a> {
    /// A file or folder has moved, or a note has been merged into another.
    Path(MovedPath<'a>),
    /// Headings or blocks have new names, or have moved to another note.
    Heading(Heading<'a>),
    /// A new file has the name of an existing one, so links to the existing file need a longer
    /// path.
    Namesake(&'a dyn Retarget),
    /// A tag, with those nested in it. The names are without `#`.
    Tag(Names<'a>),
    /// A tag that goes, with those nested in it. Queries keep it, and are reported.
    RemovedTag(&'a str),
    /// A property's key.
    Property {
        /// The keys.
        names: Names<'a>,
        /// Whether the key is also used by inline fields. Those keep it, so a rewritten Dataview
        /// query would miss them.
        is_inline_too: bool,
    },
}

/// An old and a new name.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    /// The old one.
    pub from: &'a str,
    /// The new one.
    pub to: &'a str,
}

/// Which parts of a file to update.
#[derive(Clone, Copy, PartialEq)]
pub enum Parts {
    /// Links, tags and queries.
    All,
    /// Only these, where the links have been rewritten already.
    Queries,
}

/// A file after it has followed a rename.
pub struct FollowedFile {
    /// The whole new text.
    pub text: String,
    /// How many links changed, outside queries.
    pub links: usize,
    /// Whether a link, a tag or a base's property changed. Without `force`, such a change may not
    /// be skipped.
    pub is_needed: bool,
    /// Whether a link was left as it is, since its new spelling would show a secret path.
    pub is_withheld: bool,
    /// The languages of the queries that were left unchanged, but may contain the old name.
    pub in_doubt: Vec<Language>,
}

/// Follows `renamed` in the note, canvas or base that is now at `file`.
pub fn follow(
    renamed: &Renamed<'_>,
    syntax: &Syntax,
    file: &str,
    text: &str,
    parts: Parts,
) -> Result<FollowedFile> {
    let kind = Kind::of(file);
    let relinked = match (parts, renamed.links(), renamed) {
        (Parts::All, Some(change), _) => links::relink(change, file, kind, text)?,
        (Parts::All, _, Renamed::Tag(Names { from, to })) => {
            without_new_links(note_tags::rename(kind, text, from, to))
        }
        (Parts::All, _, Renamed::RemovedTag(name)) => {
            without_new_links(untag::remove(file, text, name)?)
        }
        _ => without_new_links(text.to_owned()),
    };

    let mut is_needed = relinked.text != text;
    let mut in_doubt = Vec::new();
    let text = queries::rewrite(kind, &relinked.text, syntax, |language, source| {
        let followed = renamed.in_query(file, language, source);
        if followed.may_name_old {
            in_doubt.push(language);
        }

        let is_property = matches!(renamed, Renamed::Property { .. });
        is_needed |= is_property && language == Language::Base && followed.text != source;
        Some(followed.text)
    });

    Ok(FollowedFile {
        text,
        links: relinked.rewritten,
        is_needed,
        is_withheld: relinked.withheld,
        in_doubt,
    })
}

fn without_new_links(text: String) -> Relinked {
    Relinked {
        text,
        rewritten: 0,
        withheld: false,
    }
}

impl Renamed<'_> {
    /// The old name, as the caller knows it. `None` if nothing has lost its name.
    pub fn old_name(&self) -> Option<String> {
        match self {
            Renamed::Path(moved_path) => Some(moved_path.moved.from.to_owned()),
            Renamed::Heading(heading) => heading.old_name(),
            Renamed::Namesake(_) => None,
            Renamed::Tag(Names { from, .. }) | Renamed::RemovedTag(from) => {
                Some(format!("#{from}"))
            }
            Renamed::Property { names, .. } => Some(format!("{:?}", names.from)),
        }
    }

    /// Whether `query`, which is in `file`, would be rewritten or reported.
    pub fn concerns(&self, file: &str, query: &Query) -> bool {
        let followed = self.in_query(file, query.language, &query.source);
        followed.may_name_old || followed.text != *query.source
    }

    /// Whether `query`, which is in `file`, would be rewritten.
    pub fn rewrites(&self, file: &str, query: &Query) -> bool {
        self.in_query(file, query.language, &query.source).text != *query.source
    }

    fn links(&self) -> Option<&dyn Retarget> {
        match self {
            Renamed::Path(moved_path) => Some(moved_path.links),
            Renamed::Heading(heading) => Some(heading.links),
            Renamed::Namesake(links) => Some(*links),
            Renamed::Tag(_) | Renamed::RemovedTag(_) | Renamed::Property { .. } => None,
        }
    }

    fn in_query(&self, file: &str, language: Language, source: &str) -> Followed {
        let parsed = match language {
            Language::Base => self.in_base(file, source),
            Language::Dataview | Language::InlineDataview => {
                self.in_dataview(file, language, source)
            }
            Language::Tasks => tasks::rewrite(self, file, source),
            _ => None,
        };

        parsed.unwrap_or_else(|| Followed {
            text: source.to_owned(),
            may_name_old: self.may_be_in(language, source),
        })
    }

    /// `None` if it cannot be rewritten.
    fn in_base(&self, file: &str, yaml: &str) -> Option<Followed> {
        let mut followed = match self {
            Renamed::Path(moved_path) => moved_path.in_base(yaml),
            Renamed::Tag(Names { from, to }) => bases::follow_tag(yaml, from, to),
            Renamed::RemovedTag(name) => {
                let trial = bases::follow_tag(yaml, name, &format!("{name}/gone"));
                Followed {
                    text: yaml.to_owned(),
                    may_name_old: trial.may_name_old || trial.text != yaml,
                }
            }
            Renamed::Property { names, .. } => {
                surely(bases::rename_property(yaml, names.from, names.to).ok()?)
            }
            Renamed::Heading(_) | Renamed::Namesake(_) => surely(yaml.to_owned()),
        };

        // The links of a base that is a file follow with all other links.
        if let Some(change) = self.links().filter(|_| Kind::of(file) != Kind::Base) {
            let relinked = links::relink(change, file, Kind::Base, &followed.text);
            followed.text = relinked.ok()?.text;
        }
        Some(followed)
    }

    /// `None` if it cannot be rewritten.
    fn in_dataview(&self, file: &str, language: Language, source: &str) -> Option<Followed> {
        let relinked = match self.links() {
            Some(change) => links::relink_code(change, file, source).ok()?.text,
            None => source.to_owned(),
        };

        let rewrite =
            |fate_of: &dyn Fn(&_) -> Fate| dataview::rewrite(language, &relinked, fate_of);
        let followed = match self {
            Renamed::Path(moved_path) => rewrite(&|mention| moved_path.in_dataview(mention)),
            Renamed::Heading(heading) => rewrite(&|mention| heading.in_dataview(mention)),
            Renamed::Namesake(_) => rewrite(&|_| Fate::Stays),
            Renamed::Tag(names) => rewrite(&|mention| tag::in_dataview(*names, mention)),
            Renamed::RemovedTag(_)
            | Renamed::Property {
                is_inline_too: true,
                ..
            } => None,
            Renamed::Property { names, .. } => field::in_dataview(*names, language, source),
        }?;

        // A backtick would end an inline query.
        let backticks = |text: &str| text.matches('`').count();
        (backticks(&followed.text) <= backticks(source)).then_some(followed)
    }

    /// Whether code that cannot be rewritten looks as if it had the old name.
    fn may_be_in(&self, language: Language, code: &str) -> bool {
        match self {
            Renamed::Path(moved_path) => moved_path.may_be_in(code),
            Renamed::Heading(heading) => heading.may_be_in(code),
            Renamed::Namesake(_) => false,
            Renamed::Tag(Names { from, .. }) | Renamed::RemovedTag(from) => {
                tag::may_be_in(from, language, code)
            }
            Renamed::Property { names, .. } => has_key(code, names.from),
        }
    }
}

fn surely(text: String) -> Followed {
    Followed {
        text,
        may_name_old: false,
    }
}

/// Whether a property's `key` stands in `code`. Dataview also knows `Due Date` as `due-date`.
pub fn has_key(code: &str, key: &str) -> bool {
    has_word(code, key) || has_word(code, &key.replace(' ', "-"))
}

/// Whether `word` stands in `code` by itself, in any case.
pub fn has_word(code: &str, word: &str) -> bool {
    let code = path::key(code);
    let word = path::key(word);
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';

    code.match_indices(&word).any(|(at, _)| {
        !code[..at].ends_with(is_in_word) && !code[at + word.len()..].starts_with(is_in_word)
    })
}
