//! Text that a plugin would drop when it next saves its note.

use std::collections::HashSet;

use super::{Edited, Version};
use crate::board::Board;
use crate::parse::{Frontmatter, Owner};
use crate::spans::filled_lines;
use crate::text::head;
use crate::{Result, bail};

const MAX_QUOTED_CHARS: usize = 60;

pub(super) fn check_nothing_is_dropped(file: &Edited<'_>) -> Result<()> {
    let text = file.new.text;
    match Owner::of(text, &Frontmatter::locate(text)) {
        // A template for boards is no board yet.
        Some(Owner::Kanban) if !text.contains("<%") => check_board(file),
        Some(Owner::Excalidraw) => check_drawing(file),
        _ => Ok(()),
    }
}

fn check_board(file: &Edited<'_>) -> Result<()> {
    let (old, new) = (dropped_lines(&file.old), dropped_lines(&file.new));
    if new.len() <= old.len() {
        return Ok(());
    }

    let known: HashSet<&str> = old.into_iter().collect();
    let first = new
        .iter()
        .find(|line| !known.contains(*line))
        .unwrap_or(&new[0]);
    bail!(
        Invalid,
        "{} is a board, and Kanban would drop {:?} at its next save; a board keeps only lanes and \
         their cards, so write `- [ ] text` in one list under a lane's heading, and indent any further lines",
        file.path,
        head(first, MAX_QUOTED_CHARS)
    )
}

fn dropped_lines<'a>(version: &Version<'a>) -> Vec<&'a str> {
    let text = version.text;
    let board = Board::of(text, version.note());
    let lines = board.map_or(Vec::new(), |board| board.dropped_lines(text));

    lines.into_iter().map(|line| &text[line]).collect()
}

/// Excalidraw regenerates its data from the shapes, so lines that are added without changing a
/// shape would be lost.
fn check_drawing(file: &Edited<'_>) -> Result<()> {
    let Edited { old, new, .. } = file;
    if old.note().owner != Some(Owner::Excalidraw) {
        return Ok(());
    }
    let start = old.note().drawing_start(old.text).unwrap_or(old.text.len());
    let data_lines = |version: &Version<'_>| {
        let text = version.text;
        filled_lines(text, version.note().data_start(text)..text.len()).count()
    };

    if new.text.contains(old.text[start..].trim_end()) && data_lines(new) > data_lines(old) {
        bail!(
            Invalid,
            "that place in {} is the drawing's data, where Excalidraw would drop the text; put it above `# Excalidraw Data`",
            file.path
        );
    }
    Ok(())
}
