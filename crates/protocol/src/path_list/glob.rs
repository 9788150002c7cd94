//! Globs: `*`, `?`, `[a-z]`, `[!a-z]`, `{a,b}` and `**`. The usual crate for them brings a regex
//! engine, for which the plugin has no room.

use std::ops::RangeInclusive;

/// Braces multiply, so a short glob can stand for very many.
const MAX_EXPANSIONS: usize = 1024;

/// A glob without braces. It matches a path name by name, and a name character by character.
#[derive(Clone, Debug)]
pub struct Glob(Vec<Piece<Name>>);

type Name = Vec<Piece<CharClass>>;

#[derive(Clone, Debug)]
enum Piece<T> {
    One(T),
    /// `*` among characters, and `**` among names.
    AnyNumber,
}

#[derive(Clone, Debug)]
enum CharClass {
    Any,
    Only(char),
    Among(Vec<RangeInclusive<char>>),
    Except(Vec<RangeInclusive<char>>),
}

impl Glob {
    /// The globs that `text` stands for. A plain name, or a malformed glob, stands for none.
    pub fn all_in(text: &str) -> Vec<Glob> {
        if !text.contains(['*', '?', '[', '{']) {
            return Vec::new();
        }

        let expansions = expand_braces(text).unwrap_or_default();
        let globs = expansions.iter().filter_map(|text| Glob::parse(text));
        globs.collect()
    }

    fn parse(text: &str) -> Option<Glob> {
        let mut names = Vec::new();
        for name in text.split('/') {
            if name == "**" {
                names.push(Piece::AnyNumber);
            } else {
                names.push(Piece::One(parse_name(name)?));
            }
        }

        // `Plan/**` is what lies in that folder, and not the note `Plan.md`.
        if matches!(names.last(), Some(Piece::AnyNumber)) {
            names.push(Piece::One(vec![Piece::AnyNumber]));
        }
        Some(Glob(names))
    }

    pub fn matches(&self, path: &str) -> bool {
        let fits_name = |pattern: &Name, name: &str| fits(pattern, name.chars(), CharClass::has);
        fits(&self.0, path.split('/'), fits_name)
    }
}

impl CharClass {
    fn has(&self, c: char) -> bool {
        match self {
            CharClass::Any => true,
            CharClass::Only(only) => *only == c,
            CharClass::Among(ranges) => ranges.iter().any(|range| range.contains(&c)),
            CharClass::Except(ranges) => !ranges.iter().any(|range| range.contains(&c)),
        }
    }
}

/// Wildcard matching. Only the latest wildcard is ever retried, so the time cannot grow
/// exponentially.
fn fits<P, T>(
    pattern: &[Piece<P>],
    mut items: impl Iterator<Item = T> + Clone,
    fits_one: impl Fn(&P, T) -> bool,
) -> bool {
    let mut at = 0;
    let mut latest_wildcard = None;

    loop {
        if let Some(Piece::AnyNumber) = pattern.get(at) {
            at += 1;
            latest_wildcard = Some((at, items.clone()));
            continue;
        }

        let Some(item) = items.next() else {
            return at == pattern.len();
        };
        if let Some(Piece::One(wanted)) = pattern.get(at)
            && fits_one(wanted, item)
        {
            at += 1;
            continue;
        }

        // Let the wildcard take one more item, and go on from there.
        let Some((after_wildcard, untaken)) = &mut latest_wildcard else {
            return false;
        };
        untaken.next();
        items = untaken.clone();
        at = *after_wildcard;
    }
}

/// `None` if a brace has no partner, or there would be too many.
fn expand_braces(text: &str) -> Option<Vec<String>> {
    let mut expanded = Vec::new();
    let mut waiting = vec![text.to_owned()];

    for _ in 0..MAX_EXPANSIONS {
        let Some(text) = waiting.pop() else {
            return Some(expanded);
        };
        // The last pair to open has no other inside it.
        let Some((before, rest)) = text.rsplit_once('{') else {
            expanded.push(text);
            continue;
        };

        let (choices, after) = rest.split_once('}')?;
        for choice in choices.split(',') {
            waiting.push(format!("{before}{choice}{after}"));
            // People put a space after a comma.
            if choice != choice.trim() {
                waiting.push(format!("{before}{}{after}", choice.trim()));
            }
        }
    }
    None
}

/// `None` if a `[` is never closed.
fn parse_name(text: &str) -> Option<Name> {
    let mut pieces = Vec::new();
    let mut chars = text.chars();

    while let Some(c) = chars.next() {
        let piece = match c {
            '*' => Piece::AnyNumber,
            '?' => Piece::One(CharClass::Any),
            '[' => {
                let (class, rest) = parse_class(chars.as_str())?;
                chars = rest.chars();
                Piece::One(class)
            }
            _ => Piece::One(CharClass::Only(c)),
        };
        pieces.push(piece);
    }
    Some(pieces)
}

/// Reads what follows a `[`, and also gives the text after its `]`.
fn parse_class(text: &str) -> Option<(CharClass, &str)> {
    let negated = text.strip_prefix(['!', '^']);
    let members = negated.unwrap_or(text);

    // A `]` that comes first is a member.
    let (end, _) = members.match_indices(']').find(|(at, _)| *at > 0)?;
    let ranges = parse_ranges(&members[..end]);

    let class = match negated {
        Some(_) => CharClass::Except(ranges),
        None => CharClass::Among(ranges),
    };
    Some((class, &members[end + 1..]))
}

fn parse_ranges(members: &str) -> Vec<RangeInclusive<char>> {
    let members: Vec<char> = members.chars().collect();
    let mut rest = members.as_slice();

    let mut ranges = Vec::new();
    loop {
        match rest {
            [first, '-', last, after @ ..] => {
                ranges.push(*first..=*last);
                rest = after;
            }
            [only, after @ ..] => {
                ranges.push(*only..=*only);
                rest = after;
            }
            [] => return ranges,
        }
    }
}
