//! Following a file through the moves that came after a step.

use notes::path::{self, VaultPath};
use protocol::Version;

use crate::plan::Step;

/// The inverse of `step`, for the files where they are after `later`.
pub(super) fn inverse_after<'a>(
    step: &Step,
    later: impl Iterator<Item = &'a Step> + Clone,
) -> Step {
    let mut inverse = step.inverse();
    match &mut inverse {
        Step::Edit { edit, .. } => edit.path = of_file(&edit.path, later),
        Step::Trash { path, .. } | Step::RemoveFolder { path } => *path = of_file(path, later),
        Step::Create { path, .. } | Step::MakeFolder { path } => {
            *path = of_empty_place(path, later)
        }
        Step::Move { from, to, .. } => {
            *from = of_file(from, later.clone());
            *to = of_empty_place(to, later);
        }
    }
    inverse
}

/// Whether the file that `step` edited was trashed later, and another now has its name.
pub(super) fn is_replaced<'a>(step: &Step, later: impl Iterator<Item = &'a Step>) -> bool {
    step.is_edit() && FollowedFile::follow(step.path(), later).is_name_taken
}

fn of_file<'a>(start: &VaultPath, later: impl Iterator<Item = &'a Step>) -> VaultPath {
    FollowedFile::follow(start, later).place
}

/// One file, followed through later steps. While it is in the trash, another file may take its name
/// and be moved.
struct FollowedFile {
    place: VaultPath,
    /// What it held, if it is in the trash.
    trashed: Option<Version>,
    is_name_taken: bool,
}

impl FollowedFile {
    fn follow<'a>(start: &VaultPath, later: impl Iterator<Item = &'a Step>) -> FollowedFile {
        let mut file = FollowedFile {
            place: start.clone(),
            trashed: None,
            is_name_taken: false,
        };
        for step in later {
            file.take(step);
        }
        file
    }

    fn take(&mut self, step: &Step) {
        let is_in_trash = self.trashed.is_some();
        match step {
            Step::Move { from, .. } if is_in_trash && *from == self.place => {
                self.is_name_taken = false
            }
            Step::Move { to, .. } if is_in_trash && *to == self.place => self.is_name_taken = true,
            Step::Move { from, to, .. } => self.place = self.place.after_move(from, to),
            Step::Trash { path, content } if *path == self.place => {
                self.trashed.get_or_insert_with(|| content.version());
                self.is_name_taken = false;
            }
            Step::Create { path, content, .. } if *path == self.place => {
                self.trashed
                    .take_if(|version| *version == content.version());
                self.is_name_taken = self.trashed.is_some();
            }
            _ => {}
        }
    }
}

/// A place without a file moves only with its folder.
fn of_empty_place<'a>(start: &VaultPath, later: impl Iterator<Item = &'a Step>) -> VaultPath {
    let mut place = start.clone();
    for step in later {
        if let Step::Move { from, to, .. } = step
            && path::is_within(path::parent(&place), from)
        {
            place = place.after_move(from, to);
        }
    }
    place
}
