//! Line numbers across the edits of a plan.

use notes::Result;
use notes::path::VaultPath;

use super::edit::Edit;
use super::merge::renumbered;
use super::{Plan, Step};

/// Where the lines that a file had before the plan stand after some of its edits.
#[derive(Clone)]
pub(super) struct LineTrail {
    edits_followed: usize,
    text: String,
    /// By the number that each line had.
    numbers: Vec<Option<usize>>,
}

impl Plan {
    /// Records the line that the caller named for the next edits of the file at `path`.
    pub fn name_line(&mut self, path: &VaultPath, line: Option<usize>) {
        self.named_line = line.map(|line| (path.clone(), line));
    }

    /// The number that the file's line `line` has after the plan, which leaves `text` at `path`.
    /// `None` if the plan takes that line away, or the file had none.
    pub fn line_after(
        &mut self,
        path: &VaultPath,
        text: &str,
        line: usize,
    ) -> Result<Option<usize>> {
        let edits = edits_of(&self.steps, path);
        let Some(&(first_step, _)) = edits.first() else {
            return Ok(Some(line));
        };

        // Each step of a long transaction calls this, so the result is cached and each edit is
        // followed once.
        let mut trail = match self.line_trails.remove(&first_step) {
            Some(trail) => trail,
            None => LineTrail::before(&edits, text)?,
        };
        for (_, edit) in &edits[trail.edits_followed..] {
            trail.follow(edit)?;
        }

        let number = trail.numbers.get(line).copied().flatten();
        self.line_trails.insert(first_step, trail);
        Ok(number)
    }
}

impl LineTrail {
    fn before(edits: &[(usize, &Edit)], text_after: &str) -> Result<LineTrail> {
        let mut text = text_after.to_owned();
        for (_, edit) in edits.iter().rev() {
            text = edit.inverse().apply(Some(text.as_bytes()))?;
        }

        let lines = notes::text::Lines::new(&text).number(text.len());
        Ok(LineTrail {
            edits_followed: 0,
            numbers: (0..=lines).map(Some).collect(),
            text,
        })
    }

    fn follow(&mut self, edit: &Edit) -> Result<()> {
        let new = edit.apply(Some(self.text.as_bytes()))?;
        let after = renumbered(&self.text, &new, edit.named_line);

        for number in &mut self.numbers {
            *number = number.and_then(|number| *after.get(number)?);
        }
        self.edits_followed += 1;
        self.text = new;
        Ok(())
    }
}

/// The edits of the file that `steps` leave at `path`, in order, each with its index in `steps`.
fn edits_of<'s>(steps: &'s [Step], path: &VaultPath) -> Vec<(usize, &'s Edit)> {
    let mut place = path.clone();
    let mut edits = Vec::new();

    for (index, step) in steps.iter().enumerate().rev() {
        match step {
            Step::Edit { edit, .. } if edit.path == place => edits.push((index, edit)),
            Step::Move { from, to, .. } => place = place.after_move(to, from),
            Step::Create { path, .. } if *path == place => break,
            _ => {}
        }
    }
    edits.reverse();
    edits
}
