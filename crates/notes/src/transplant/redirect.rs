//! Rewrites links so that each reaches the same text after a [`Transplant`].

use std::collections::BTreeSet;

use super::cut::{Reach, Shape};
use super::labels::label;
use super::moved::Transplant;
use super::{doubled, properties};
use crate::link::{Link, Style};
use crate::links::{
    Move, Outline, PathChange, Relinked, Resolver, Retarget, Spelling, in_file, relink,
};
use crate::path::Kind;
use crate::{Result, headings, path};

/// The vault's files on either side of the move, which may make one note and remove another.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    /// The files before the move.
    pub before: &'a Resolver,
    /// The files after it.
    pub after: &'a Resolver,
    /// Whether a file's path must not be written into a link.
    pub is_secret: &'a (dyn Fn(&str) -> bool + Sync),
}

/// The two notes after the move, with their links rewritten.
pub struct Finished {
    /// What is left of the source. `None` if it is gone, or is the target.
    pub source: Option<String>,
    /// The whole text of the target.
    pub target: String,
    /// How many links changed in them.
    pub rewritten: usize,
    /// Whether a link was left as it is, because rewriting it would spell out a secret path.
    pub withheld: bool,
    /// What the caller should be told.
    pub remarks: Vec<String>,
}

/// Knows where each heading, block and footnote of the two notes ends up.
pub struct Redirect<'a> {
    moved: &'a Transplant<'a>,
    files: Files<'a>,
    old_source: Outline<'a>,
    old_target: Outline<'a>,
    new_source: Outline<'a>,
    new_target: Outline<'a>,
}

/// One of the two notes. Where a part stays in its note, that is the source before the move and
/// the target after it.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Source,
    Target,
}

/// Where a link leads after the move.
struct Aim {
    side: Side,
    /// `None` if the link's own will do.
    subpath: Option<String>,
}

impl Retarget for Redirect<'_> {
    fn retarget(&self, source: &str, link: &Link) -> Result<Spelling> {
        let source_path = PathChange {
            old: source,
            new: source,
        };
        self.spelling(source_path, link)
    }
}

/// The same change, for the links that move along with the piece.
struct InPiece<'r, 'a>(&'r Redirect<'a>);

impl Retarget for InPiece<'_, '_> {
    fn retarget(&self, target: &str, link: &Link) -> Result<Spelling> {
        let way = PathChange {
            old: self.0.moved.source.path,
            new: target,
        };
        self.0.spelling(way, link)
    }
}

impl<'a> Redirect<'a> {
    /// Reads the outlines of the two notes, before and after.
    pub fn new(moved: &'a Transplant<'a>, files: Files<'a>) -> Redirect<'a> {
        Redirect {
            moved,
            files,
            old_source: Outline::new(moved.source.text),
            old_target: Outline::new(moved.target.text),
            new_source: Outline::new(&moved.cut.rest),
            new_target: Outline::new(&moved.joined),
        }
    }

    /// The titles and `^ids` of the headings and blocks that go to another note.
    pub fn names_that_left(&self) -> Vec<String> {
        if self.moved.reach == Reach::SameNote {
            return Vec::new();
        }

        let headings = self.moved.cut.headings.clone();
        let titles = headings.map(|index| self.old_source.linkable_title(index));
        let ids: BTreeSet<String> = self
            .moved
            .cut
            .ids
            .iter()
            .map(|id| format!("^{id}"))
            .collect();
        titles.chain(ids).collect()
    }

    fn relink(&self, path: &str, text: &str) -> Result<Relinked> {
        relink(self, path, Kind::Note, text)
    }

    /// Relinks the two notes, and puts the part in its place.
    pub fn finish(&self) -> Result<Finished> {
        let Transplant {
            source,
            target,
            cut,
            ..
        } = self.moved;
        let piece = relink(&InPiece(self), target.path, Kind::Note, &cut.piece)?;
        let host = self.relink(target.path, &self.moved.host)?;

        let mut finished = Finished {
            source: None,
            target: self.moved.landing.join(&host.text, &piece.text)?,
            rewritten: piece.rewritten + host.rewritten,
            withheld: piece.withheld || host.withheld,
            remarks: self.moved.remarks.clone(),
        };

        if cut.shape == Shape::Note {
            let united = properties::unite(&finished.target, &piece.text)?;
            let remarks = [
                united.remark,
                doubled::remark(&host.text, &piece.text),
                self.remark_on_self_embed(&united.text),
            ];
            finished.target = united.text;
            finished.remarks.extend(remarks.into_iter().flatten());
        } else if self.moved.reach == Reach::OtherNote {
            let rest = self.relink(source.path, &cut.rest)?;
            finished.source = Some(rest.text);
            finished.rewritten += rest.rewritten;
            finished.withheld |= rest.withheld;
        }

        Ok(finished)
    }

    /// One of two merged notes may have shown the other.
    fn remark_on_self_embed(&self, merged: &str) -> Option<String> {
        let path = self.moved.target.path;
        let shows_itself = |link: &Link| {
            let is_whole_note = link.embed && link.subpath.is_none();
            is_whole_note && self.files.after.resolve(&link.path, path) == Some(path)
        };

        in_file(path, merged).into_iter().find(shows_itself)?;
        Some(format!("{path} now embeds itself; remove that embed"))
    }

    /// For a link that goes from one file to another, or stays in its own.
    fn spelling(&self, source_path: PathChange<'_>, link: &Link) -> Result<Spelling> {
        let Some(old_file) = self.files.before.resolve(&link.path, source_path.old) else {
            return Ok(Spelling::Same);
        };
        let aim = self.aim(old_file, link.subpath.as_deref())?;
        let new_file = aim.as_ref().map_or(old_file, |aim| self.path_of(aim.side));
        let path = self.new_path(link, source_path, old_file, new_file);
        let subpath = aim.and_then(|aim| aim.subpath);

        Ok(if path.is_none() && subpath.is_none() {
            Spelling::Same
        } else if (self.files.is_secret)(old_file) {
            Spelling::Withheld
        } else {
            Spelling::New { path, subpath }
        })
    }

    /// To one link, the move is as if its file had been renamed. `None` if its path can stay.
    fn new_path(
        &self,
        link: &Link,
        source_path: PathChange<'_>,
        from: &str,
        to: &str,
    ) -> Option<String> {
        if link.style == Style::ExactPath && from == to {
            return None;
        }

        let renamed = Move {
            from,
            to,
            before: self.files.before,
            after: self.files.after,
            is_secret: self.files.is_secret,
        };
        let spelled = renamed.new_path(link, source_path)?;

        // `[label](#Heading)` shows no spelling to follow, and such links usually end in `.md`.
        let is_first_path = link.path.is_empty() && link.style != Style::Wiki;
        if is_first_path && path::without_md(&spelled) == spelled {
            return Some(format!("{spelled}.md"));
        }
        Some(spelled)
    }

    fn path_of(&self, side: Side) -> &'a str {
        match side {
            Side::Source => self.moved.source.path,
            Side::Target => self.moved.target.path,
        }
    }

    /// `None` for a link to any other file than the two notes.
    fn aim(&self, file: &str, subpath: Option<&str>) -> Result<Option<Aim>> {
        let subpath = subpath.unwrap_or_default();
        let side = if file == self.moved.source.path {
            Side::Source
        } else if file == self.moved.target.path {
            Side::Target
        } else {
            return Ok(None);
        };

        let aim = if !subpath.starts_with('^') && !subpath.starts_with("[^") {
            self.aim_at_heading(side, subpath)?
        } else if side == Side::Source {
            self.aim_at_block(subpath)
                .or_else(|| self.aim_at_footnote(subpath))
        } else {
            None
        };

        // All else stays with its note, and after a merge that is the target.
        let is_merged = self.moved.cut.shape == Shape::Note;
        Ok(aim.or(Some(Aim {
            side: if is_merged { Side::Target } else { side },
            subpath: None,
        })))
    }

    fn aim_at_block(&self, subpath: &str) -> Option<Aim> {
        let id = subpath.strip_prefix('^')?.to_ascii_lowercase();
        self.moved.cut.ids.get(&id)?;

        let suffix = self.moved.id_suffixes.get(&id);
        Some(Aim {
            side: Side::Target,
            subpath: suffix.map(|suffix| format!("{subpath}{suffix}")),
        })
    }

    fn aim_at_footnote(&self, subpath: &str) -> Option<Aim> {
        let opened = subpath.trim_end_matches(']');
        let label = label(opened.strip_prefix('[')?);
        self.moved.cut.labels.get(&label)?;

        let suffix = self.moved.label_suffixes.get(&label);
        let closing = &subpath[opened.len()..];
        Some(Aim {
            side: Side::Target,
            subpath: suffix.map(|suffix| format!("{opened}{suffix}{closing}")),
        })
    }

    fn aim_at_heading(&self, old_side: Side, subpath: &str) -> Result<Option<Aim>> {
        let steps = match old_side {
            Side::Source => self.old_source.follow(subpath),
            Side::Target => self.old_target.follow(subpath),
        };
        let Some(&last) = steps.last() else {
            return Ok(None);
        };

        let (side, heading) = self.new_place(old_side, last);
        let outline = match side {
            Side::Source => &self.new_source,
            Side::Target => &self.new_target,
        };
        if outline.reaches(subpath, heading) {
            return Ok(Some(Aim {
                side,
                subpath: None,
            }));
        }

        // Those of the link's parents that are still above the heading.
        let mut chain = Vec::new();
        for step in steps {
            let (step_side, index) = self.new_place(old_side, step);
            let is_above = |index| headings::subsections(&outline.note, index).contains(&heading);
            if step_side == side && (index == heading || is_above(index)) {
                chain.push(index);
            }
        }
        Ok(Some(Aim {
            side,
            subpath: Some(subpath_through(outline, &chain, heading)?),
        }))
    }

    /// The note and the index that heading `index` has after the move.
    fn new_place(&self, side: Side, index: usize) -> (Side, usize) {
        let leaving = &self.moved.cut.headings;
        let first_of_piece = self.moved.landing.headings_above;
        let in_target = |index: usize| {
            let added = self.moved.added_headings;
            let is_above = index + added < first_of_piece;
            let shift = if is_above { 0 } else { added + leaving.len() };
            (Side::Target, index + shift)
        };

        if side == Side::Target {
            return in_target(index);
        }
        if leaving.contains(&index) {
            return (Side::Target, first_of_piece + index - leaving.start);
        }

        let in_rest = if index < leaving.start {
            index
        } else {
            index - leaving.len()
        };
        match self.moved.reach {
            Reach::SameNote => in_target(in_rest),
            Reach::OtherNote => (Side::Source, in_rest),
        }
    }
}

/// A subpath that reaches `heading`: the titles of `chain`, if need be after that of one parent.
fn subpath_through(outline: &Outline<'_>, chain: &[usize], heading: usize) -> Result<String> {
    let titles: Vec<String> = chain.iter().map(|&it| outline.linkable_title(it)).collect();
    let subpath = titles.join("#");
    if outline.reaches(&subpath, heading) {
        return Ok(subpath);
    }

    let mut outermost = chain.first().copied().unwrap_or(heading);
    while let Some(parent) = headings::parent(&outline.note, outermost) {
        let qualified = format!("{}#{subpath}", outline.linkable_title(parent));
        if outline.reaches(&qualified, heading) {
            return Ok(qualified);
        }
        outermost = parent;
    }
    outline.shortest_subpath(heading)
}
