//! A plan file by file, for the owner to read.

use std::collections::HashMap;

use notes::parse::Note;
use notes::path::{self, Kind, VaultPath};
use notes::text::{Lines, cr_as_lf};
use protocol::Version;
use serde::{Deserialize, Serialize};

use super::Plan;
use super::content::Content;
use super::edit::Edit;
use super::hunk::Hunk;
use super::link_update::{Retargeted, retargeted_links};
use super::step::Step;

/// The most edits that are shown with context, which costs reading the whole note.
const MAX_EDITS_WITH_CONTEXT: usize = 100;

/// What one step does to one file or folder.
pub struct FileChange {
    /// The file, or where a move starts.
    pub path: VaultPath,
    /// What happens to it.
    pub kind: ChangeKind,
    /// The text that comes and goes. A move has none.
    pub passages: Vec<DiffPassage>,
}

/// What can happen to a file.
#[derive(Debug, PartialEq)]
pub enum ChangeKind {
    /// It is made.
    Create,
    /// Its text changes.
    Edit,
    /// It goes to the trash.
    Trash,
    /// It is an empty folder that is made.
    MakeFolder,
    /// It is an empty folder that is removed.
    RemoveFolder,
    /// It moves to this path.
    Move(VaultPath),
    /// Only its links change, to follow the move that is listed before it.
    LinkUpdate,
    /// A move brings it into a reviewed path, with this content.
    Arrive,
}

/// A file that a move brings into a reviewed path, as the owner is shown it. These fields are a
/// stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Arrival {
    pub path: VaultPath,
    pub version: Version,
    pub size: usize,
    /// `None` if it is not text.
    pub text: Option<String>,
}

impl Arrival {
    pub fn as_change(&self) -> FileChange {
        let whole = |text: &String| ChangedLines {
            line: 1,
            new: cr_as_lf(text).into(),
            ..ChangedLines::default()
        };
        let text = self.text.as_ref().map(whole);

        FileChange {
            path: self.path.clone(),
            kind: ChangeKind::Arrive,
            passages: vec![text.map_or(DiffPassage::Binary(self.size), DiffPassage::Text)],
        }
    }
}

/// A run of lines that is replaced.
pub enum DiffPassage {
    /// Lines of a text file.
    Text(ChangedLines),
    /// The whole of a file that is not text, by its size in bytes.
    Binary(usize),
}

/// Old lines and the new ones in their place. Either may be empty.
#[derive(Default)]
pub struct ChangedLines {
    /// The line at which `new` starts in the new text.
    pub line: usize,
    /// What goes.
    pub old: String,
    /// What comes.
    pub new: String,
    /// The line before, if it is still known.
    pub above: Option<String>,
    /// The line after, if it is still known.
    pub below: Option<String>,
    /// The heading that it stands under, if that is still known and is not the line before.
    pub heading: Option<String>,
}

impl Plan {
    /// The steps in order, except that link updates follow their move. `text_of` gives a text that
    /// an edit leaves, if that is at hand.
    pub fn by_file(&self, text_of: impl Fn(&Version) -> Option<String>) -> Vec<FileChange> {
        let mut moves = Moves::of(self.steps());
        let mut groups: Vec<Vec<FileChange>> = self.steps().iter().map(|_| Vec::new()).collect();
        let mut edits = 0;

        for (index, step) in self.steps().iter().enumerate() {
            let (kind, passages) = match step {
                Step::Create { content, .. } => (ChangeKind::Create, vec![made(content)]),
                Step::Trash { content, .. } => (ChangeKind::Trash, vec![trashed(content)]),
                Step::MakeFolder { .. } => (ChangeKind::MakeFolder, Vec::new()),
                Step::RemoveFolder { .. } => (ChangeKind::RemoveFolder, Vec::new()),
                Step::Move { to, .. } => {
                    moves.nearest = Some(index);
                    (ChangeKind::Move(to.clone()), Vec::new())
                }
                Step::Edit { edit, .. } => {
                    if let Some(cause) = moves.cause_of(edit) {
                        groups[cause].push(link_update(edit));
                        continue;
                    }

                    edits += 1;
                    let text = match edits {
                        ..=MAX_EDITS_WITH_CONTEXT => text_of(&edit.after),
                        _ => None,
                    };
                    (ChangeKind::Edit, passages_of(edit, text.as_deref()))
                }
            };

            let change = FileChange {
                path: step.path().clone(),
                kind,
                passages,
            };
            // An undo restores the links before it moves the file.
            groups[index].insert(0, change);
        }
        groups.into_iter().flatten().collect()
    }
}

/// The moves of a plan, each with its index among the steps.
struct Moves {
    renames: HashMap<Renaming, usize>,
    /// The last that has been passed, else the first.
    nearest: Option<usize>,
}

impl Moves {
    fn of(steps: &[Step]) -> Moves {
        let mut renames = HashMap::new();
        for (index, step) in steps.iter().enumerate() {
            if let Step::Move { from, to, .. } = step {
                renames.insert(Renaming::new(from, to), index);
            }
        }

        Moves {
            renames,
            nearest: steps.iter().position(Step::is_move),
        }
    }

    /// The move that explains all of `edit`. A link that now names an unrelated note is not a link
    /// update.
    fn cause_of(&self, edit: &Edit) -> Option<usize> {
        let mut cause = self.nearest?;

        for hunk in &edit.hunks {
            for Retargeted { old, new } in
                retargeted_links(&cr_as_lf(&hunk.old), &cr_as_lf(&hunk.new))?
            {
                let renaming = Renaming::new(&old, &new);
                if renaming.old != renaming.new {
                    cause = *self.renames.get(&renaming)?;
                }
            }
        }
        Some(cause)
    }
}

/// A file's name before and after, in the form in which a link and a path agree.
#[derive(PartialEq, Eq, Hash)]
struct Renaming {
    old: String,
    new: String,
}

impl Renaming {
    fn new(old: &str, new: &str) -> Renaming {
        let name_key = |target: &str| path::key(path::without_md(path::name(target)));
        Renaming {
            old: name_key(old),
            new: name_key(new),
        }
    }
}

fn link_update(edit: &Edit) -> FileChange {
    FileChange {
        path: edit.path.clone(),
        kind: ChangeKind::LinkUpdate,
        passages: passages_of(edit, None),
    }
}

fn made(content: &Content) -> DiffPassage {
    match content.text() {
        Some(text) => DiffPassage::Text(ChangedLines {
            line: 1,
            new: cr_as_lf(text).into(),
            ..ChangedLines::default()
        }),
        None => DiffPassage::Binary(content.0.len()),
    }
}

fn trashed(content: &Content) -> DiffPassage {
    match content.text() {
        Some(text) => DiffPassage::Text(ChangedLines {
            line: 1,
            old: cr_as_lf(text).into(),
            ..ChangedLines::default()
        }),
        None => DiffPassage::Binary(content.0.len()),
    }
}

fn passages_of(edit: &Edit, text_after: Option<&str>) -> Vec<DiffPassage> {
    let text_after = cr_as_lf(text_after.unwrap_or_default());
    let lines: Vec<&str> = text_after.lines().collect();
    let line = |number: usize| Some((*lines.get(number.checked_sub(1)?)?).to_owned());

    let headings = match edit.path.kind() {
        Kind::Note => headings_of(&text_after),
        _ => Vec::new(),
    };
    let heading_above = |line: usize| {
        let above = &headings[..headings.partition_point(|(own, _)| *own < line)];
        // A heading on the line directly above is already shown as context.
        let (_, text) = above.last().filter(|(own, _)| own + 1 < line)?;
        Some((*text).to_owned())
    };

    let passage = |hunk: &Hunk| {
        DiffPassage::Text(ChangedLines {
            line: hunk.line,
            old: cr_as_lf(&hunk.old).into(),
            new: cr_as_lf(&hunk.new).into(),
            heading: heading_above(hunk.line),
            above: line(hunk.line.saturating_sub(1)),
            below: line(hunk.line + cr_as_lf(&hunk.new).lines().count()),
        })
    };
    edit.hunks.iter().map(passage).collect()
}

/// Each heading's line and text.
fn headings_of(text: &str) -> Vec<(usize, &str)> {
    let lines = Lines::new(text);
    let headings = Note::parse(text).headings.into_iter();
    headings
        .map(|it| (lines.number(it.span.start), &text[it.text]))
        .collect()
}
