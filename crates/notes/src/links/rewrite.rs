//! The one way in which links are rewritten, whatever has changed.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::find::in_text;
use crate::link::{Link, Style, without_markdown_escapes};
use crate::parse::all_wikilinks;
use crate::path::Kind;
use crate::text::splice;
use crate::{Result, bail};

/// A change after which some links must be rewritten to keep their targets.
pub trait Retarget: Sync {
    /// What becomes of `link`, in the file that is at `source` after the change.
    fn retarget(&self, source: &str, link: &Link) -> Result<Spelling>;
}

/// How a link is to be spelled from now on.
pub enum Spelling {
    /// As it is.
    Same,
    /// Unchanged, though it loses its target, since the right spelling would reveal a hidden path.
    Withheld,
    /// With these parts replaced.
    New {
        /// `None` if it stays.
        path: Option<String>,
        /// The same.
        subpath: Option<String>,
    },
}

/// A text whose links have been rewritten.
pub struct Relinked {
    /// The whole new text.
    pub text: String,
    /// How many links changed.
    pub rewritten: usize,
    /// Whether any link was [`Spelling::Withheld`].
    pub withheld: bool,
}

/// Rewrites the links of `text`, which is read as a file of this `kind`, and stands in `source`.
pub fn relink(change: &dyn Retarget, source: &str, kind: Kind, text: &str) -> Result<Relinked> {
    rewrite(change, source, text, |text| in_text(kind, text))
}

/// The same for code in which only `[[wikilinks]]` count.
pub fn relink_code(change: &dyn Retarget, source: &str, code: &str) -> Result<Relinked> {
    rewrite(change, source, code, |code| all_wikilinks(code, 0))
}

fn rewrite(
    change: &dyn Retarget,
    source: &str,
    text: &str,
    find: impl Fn(&str) -> Vec<Link>,
) -> Result<Relinked> {
    let mut links = find(text);
    let mut edits = Vec::new();
    let mut rewritten = 0;
    let mut withheld = false;

    for link in &mut links {
        let (path, subpath) = match change.retarget(source, link)? {
            Spelling::New { path, subpath } => (path, subpath),
            Spelling::Same => continue,
            Spelling::Withheld => {
                withheld = true;
                continue;
            }
        };

        rewritten += 1;
        if let Some(subpath) = subpath {
            edits.push((link.subpath_span.clone(), encode(&subpath, link, text)));
            link.subpath = Some(subpath);
        }
        if let Some(path) = path {
            edits.push((link.path_span.clone(), encode(&path, link, text)));
            link.path = path;
        }
    }

    let text = splice(text, edits);
    if rewritten > 0 {
        check_reads_back(source, &find(&text), &links)?;
    }
    Ok(Relinked {
        text,
        rewritten,
        withheld,
    })
}

/// Checks that the rewritten links parse as intended. A name can contain characters that end the
/// link, or the string around it.
fn check_reads_back(source: &str, found: &[Link], expected: &[Link]) -> Result<()> {
    let is_same = |(a, b): (&Link, &Link)| a.path == b.path && a.subpath == b.subpath;
    if found.len() != expected.len() || !found.iter().zip(expected).all(is_same) {
        bail!(
            Invalid,
            "a link in {source} cannot hold the new name; choose a plainer one"
        );
    }
    Ok(())
}

/// Spells a new path or subpath as `link`, and the string that holds it in `text`, require.
fn encode(part: &str, link: &Link, text: &str) -> String {
    let spelled = match link.style {
        Style::Markdown => with_ampersands_kept(encode_for_markdown(part, link, text)),
        Style::Bracketed => with_ampersands_kept(part.replace('%', "%25")),
        Style::Html => encode_for_html(part, link, text),
        Style::Wiki | Style::ExactPath => part.to_owned(),
    };
    link.quoting.escape(&spelled)
}

/// Spaces stay where the old address was quoted and had none encoded.
fn encode_for_html(part: &str, link: &Link, text: &str) -> String {
    let is_quoted = text[..link.span.start].ends_with(['"', '\'']);
    let spelled = if is_quoted && !text[link.span.clone()].contains('%') {
        part.replace('%', "%25")
    } else {
        encode_for_markdown(part, link, text)
    };

    with_ampersands_kept(spelled).replace('\'', "%27")
}

/// Escapes each `&` of a name that holds what Markdown would read as an entity.
fn with_ampersands_kept(spelled: String) -> String {
    if without_markdown_escapes(&spelled) == spelled {
        spelled
    } else {
        spelled.replace('&', "&amp;")
    }
}

fn encode_for_markdown(part: &str, link: &Link, text: &str) -> String {
    /// With all that is outside ASCII.
    const ENCODED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

    let encodes_unicode = text[link.path_span.clone()].is_ascii() && !link.path.is_ascii();
    let spelled = if encodes_unicode {
        utf8_percent_encode(part, ENCODED).to_string()
    } else {
        part.replace('%', "%25").replace(' ', "%20")
    };

    if has_paired_parentheses(part) {
        spelled
    } else {
        spelled.replace('(', "%28").replace(')', "%29")
    }
}

fn has_paired_parentheses(text: &str) -> bool {
    let mut open = 0usize;
    for c in text.chars() {
        match c {
            '(' => open += 1,
            ')' if open == 0 => return false,
            ')' => open -= 1,
            _ => {}
        }
    }
    open == 0
}
