//! Putting new names into a query of the Tasks plugin, with every other byte kept.

use notes::queries::Language;
use notes::text::splice;
use notes::{links, path, tags};

use super::{Fate, MovedPath, Names, Renamed};
use crate::bases::Followed;
use crate::tasks::mentions::{self, Subject};

/// `None` if a new name would not be read as it is written, as one that ends in a bracket may not.
pub(super) fn rewrite(renamed: &Renamed<'_>, file: &str, source: &str) -> Option<Followed> {
    let mut edits = Vec::new();
    let mut expected = Vec::new();
    let mut is_in_doubt = false;

    for mention in mentions::in_query(source) {
        let old = &source[mention.span.clone()];
        match fate_of(renamed, file, mention.subject, old) {
            Fate::Becomes(new) => {
                expected.push(new.clone());
                edits.push((mention.span, new));
            }
            fate => {
                is_in_doubt |= matches!(fate, Fate::InDoubt);
                expected.push(old.to_owned());
            }
        }
    }

    let rest = splice(
        source,
        edits.iter().map(|(span, _)| (span.clone(), String::new())),
    );
    let text = splice(source, edits);
    let reread = mentions::in_query(&text)
        .into_iter()
        .map(|it| &text[it.span]);

    reread
        .eq(expected.iter().map(String::as_str))
        .then(|| Followed {
            may_name_old: is_in_doubt || renamed.may_be_in(Language::Tasks, &rest),
            text: text.clone(),
        })
}

fn fate_of(renamed: &Renamed<'_>, file: &str, subject: Subject, text: &str) -> Fate {
    match (renamed, subject) {
        (Renamed::Tag(names), Subject::Tags) => in_tag(*names, text),
        (Renamed::Tag(names), Subject::Description) if text.starts_with('#') => {
            in_tag(*names, text)
        }
        (
            Renamed::Path(moved_path),
            Subject::Path | Subject::Folder | Subject::Root | Subject::Filename,
        ) => in_path(moved_path, subject, text),
        // The links in the tasks change, so the text that finds them must too.
        (_, Subject::Description) => match renamed
            .links()
            .map(|change| links::relink_code(change, file, text))
        {
            Some(Ok(relinked)) if relinked.text != text => Fate::Becomes(relinked.text),
            _ => Fate::Stays,
        },
        _ => Fate::Stays,
    }
}

fn in_tag(Names { from, to }: Names<'_>, text: &str) -> Fate {
    let name = text.trim_start_matches('#');
    if !tags::matches(name, from) {
        return Fate::Stays;
    }
    let mark = &text[..text.len() - name.len()];
    Fate::Becomes(format!("{mark}{}", tags::renamed(name, from, to)))
}

/// A filter looks for a part of a path, so `text` may start at any folder above the one that moved.
fn in_path(moved_path: &MovedPath<'_>, subject: Subject, text: &str) -> Fate {
    let is_note = path::without_md(moved_path.moved.from) != moved_path.moved.from;
    let old: Vec<&str> = path::without_md(moved_path.moved.from).split('/').collect();
    let new: Vec<&str> = path::without_md(moved_path.moved.to).split('/').collect();

    let unslashed = text.trim_start_matches('/');
    let bare = if is_note {
        path::without_md(unslashed)
    } else {
        unslashed
    };
    let written: Vec<&str> = bare.split('/').collect();

    let names_last = |&count: &usize| {
        let is_same = |(a, b): (&&str, &&str)| path::key(a) == path::key(b);
        written.iter().zip(&old[old.len() - count..]).all(is_same)
    };
    let Some(count) = (1..=old.len().min(written.len())).rev().find(names_last) else {
        return Fate::Stays;
    };

    let fits_subject = match subject {
        Subject::Filename => is_note && written.len() == 1,
        Subject::Folder => !is_note,
        Subject::Root => !is_note && old.len() == 1 && new.len() == 1,
        _ => !is_note || count == written.len(),
    };
    if !fits_subject {
        return Fate::Stays;
    }

    let is_whole = count == old.len() && subject != Subject::Filename && unslashed == text;
    let kept = if is_whole {
        new.len()
    } else {
        count.min(new.len())
    };
    let names = [&new[new.len() - kept..], &written[count..]]
        .concat()
        .join("/");
    let (slash, extension) = (
        &text[..text.len() - unslashed.len()],
        &unslashed[bare.len()..],
    );
    let respelled = format!("{slash}{names}{extension}");

    let has_lost_slash = !slash.is_empty() && kept == new.len();
    if respelled != text && (has_lost_slash || (moved_path.is_in_other_path)(text)) {
        return Fate::InDoubt;
    }
    Fate::Becomes(respelled)
}
