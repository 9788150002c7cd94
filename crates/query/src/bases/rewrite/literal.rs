//! Tells what a string literal plainly stands for, by what it is passed to or compared with.

use super::access::Access;
use super::role::StringRole;
use super::tokens::{Kind, Tokens};

/// The links that these take are rewritten along with all other links.
const LINKING_FUNCTIONS: [&str; 3] = ["link", "file", "hasLink"];
/// What can stand beside an operand of `==` without being part of it. Nothing is the edge.
const EDGES: [&str; 10] = ["", "(", ")", "[", "]", ",", "&&", "||", "==", "!="];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// The argument of `inFolder`, in which case and outer slashes do not matter.
    Folder,
    /// All of a file's path or folder, spelled exactly.
    Path,
    /// The start of one.
    PathStart,
    Tag,
    Link,
    Unknown,
}

/// What a literal is compared with.
#[derive(Clone, Copy)]
enum Subject {
    Path,
    Tags,
}

/// The meaning of the token at `index`.
pub(super) fn meaning(tokens: &Tokens<'_>, index: usize) -> Meaning {
    let is_whole_operand =
        EDGES.contains(&tokens.before(index, 1)) && EDGES.contains(&tokens.at(index + 1));
    if !is_whole_operand {
        return Meaning::Unknown;
    }

    let other_end = if is_equality(tokens.before(index, 1)) {
        index.checked_sub(2)
    } else if is_equality(tokens.at(index + 1)) {
        chain_end(tokens, index + 2)
    } else {
        return as_argument(tokens, index).unwrap_or(Meaning::Unknown);
    };

    match other_end.and_then(|end| whole_subject(tokens, end)) {
        Some(Subject::Path) => Meaning::Path,
        Some(Subject::Tags) => Meaning::Tag,
        None => Meaning::Unknown,
    }
}

fn is_equality(sign: &str) -> bool {
    matches!(sign, "==" | "!=")
}

fn as_argument(tokens: &Tokens<'_>, index: usize) -> Option<Meaning> {
    let mut brackets = tokens.all()[index].within?;

    // A list that is an argument stands for its items.
    if tokens.at(brackets.opener) == "[" && matches!(tokens.before(brackets.opener, 1), "(" | ",") {
        brackets = tokens.all()[brackets.opener].within?;
    }
    let is_first = brackets.opener + 1 == index;
    if is_first && LINKING_FUNCTIONS.contains(&tokens.before(brackets.opener, 1)) {
        return Some(Meaning::Link);
    }

    let method = tokens.method_opened_at(brackets.opener)?;
    let receiver = subject(tokens, brackets.opener.checked_sub(3)?);
    match (method, receiver) {
        ("inFolder", _) => Some(Meaning::Folder),
        ("startsWith", Some(Subject::Path)) => Some(Meaning::PathStart),
        ("hasTag", _) => Some(Meaning::Tag),
        ("contains" | "containsAny" | "containsAll", Some(Subject::Tags)) => Some(Meaning::Tag),
        _ => None,
    }
}

/// The last token of a chain of names, such as `this.file.path`, that is a whole operand.
fn chain_end(tokens: &Tokens<'_>, start: usize) -> Option<usize> {
    let rest = tokens.all().get(start..)?.iter();
    let chain = rest.take_while(|token| token.kind == Kind::Name || token.written == ".");
    let end = start + chain.count().checked_sub(1)?;

    let next = tokens.at(end + 1);
    (EDGES.contains(&next) && !matches!(next, "(" | "[")).then_some(end)
}

/// [`subject`], unless something is added before it, as in `"a" + file.path`.
fn whole_subject(tokens: &Tokens<'_>, end: usize) -> Option<Subject> {
    let mut first = Access::ending_at(tokens, end)?;
    while let Some(owner) = first.owner(tokens) {
        first = owner;
    }

    if tokens.before(first.at, 1) == "+" {
        return None;
    }
    subject(tokens, end)
}

/// What the expression whose last token is at `end` reads, with or without `list()` around it.
fn subject(tokens: &Tokens<'_>, end: usize) -> Option<Subject> {
    let last = tokens.all().get(end)?;
    let is_listed = last.written == ")" && tokens.before(last.within?.opener, 1) == "list";
    let access = Access::ending_at(tokens, end - usize::from(is_listed))?;

    let is_of_file = access.is_of_file(tokens);
    let is_tags_property = access.name.eq_ignore_ascii_case("tags")
        && access.is_property(tokens, StringRole::Expression);
    match access.name.as_str() {
        "path" | "folder" if is_of_file => Some(Subject::Path),
        "tags" if is_of_file => Some(Subject::Tags),
        _ if is_tags_property => Some(Subject::Tags),
        _ => None,
    }
}
