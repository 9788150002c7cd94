//! Moving a section, a block or a task. A card is ticked or reopened on its way, as in Kanban.

use notes::Result;
use notes::board::{Board, Role};
use notes::edit::{block, section, task};
use notes::parse::Note;
use notes::tasks::{self, Task};
use notes::transplant::Part;

use super::force::Force;
use super::task::{TaskEdit, change_task};
use super::transplant::{Destination, transplant};
use crate::draft::Draft;
use crate::policy::Writable;

/// Changes the status or the fields of a task in `note`, and then moves it.
pub fn update_task(draft: &mut Draft<'_>, note: &Writable, edit: TaskEdit<'_>) -> Result<()> {
    let text = draft.text(note)?;
    let all = tasks::list(&text, &Note::parse(&text));
    let line = edit.line.map(|line| draft.line_as_read(note, line));
    let found = task::find(&all, line.transpose()?, edit.text)?;

    let line = match edit.move_to {
        Some(_) if edit.change().is_empty() => found.line,
        _ => change_task(draft, note, found, edit)?,
    };

    match edit.move_to {
        None => Ok(()),
        // A status that the caller gives overrides the lane's.
        Some(to) if edit.status.is_some() => {
            let destination = Destination::find(draft, note, to)?;
            transplant(draft, note, Part::Task(line), destination, edit.force)
        }
        Some(to) => move_part(draft, note, Part::Task(line), to, edit.force),
    }
}

/// Moves `part` of a note to the end of `to`, which is `Note` or `Note#Heading`. A note or a
/// heading that is missing is made.
pub fn move_part(
    draft: &mut Draft<'_>,
    note: &Writable,
    mut part: Part<'_>,
    to: &str,
    force: Force,
) -> Result<()> {
    let destination = Destination::find(draft, note, to)?;
    let text = draft.text(note)?;
    let parsed = Note::parse(&text);

    if let Some(task) = task_of(part, &text, &parsed) {
        let old_lane = role_of_card(&text, &parsed, &task);
        let new_lane = role_of_lane(&draft.text(&destination.note)?, &destination);

        if let Some(status) = new_status(&task, old_lane, new_lane) {
            let edit = TaskEdit {
                status: Some(status),
                move_to: Some(to),
                ..TaskEdit::default()
            };
            part = Part::Task(change_task(draft, note, &task, edit)?);
        }
    }
    transplant(draft, note, part, destination, force)
}

fn task_of<'a>(part: Part<'_>, text: &'a str, note: &Note) -> Option<Task<'a>> {
    let mut all = tasks::list(text, note).into_iter();
    match part {
        Part::Task(line) => all.find(|task| task.line == line),
        Part::Block(id) => {
            let start = block::find(text, note, id).ok()?.content.start;
            let item = note.items.iter().find(|item| item.span.start == start)?;
            all.find(|task| Some(task.offset()) == item.status.as_ref().map(|it| it.start))
        }
        Part::Whole | Part::Section(_) => None,
    }
}

/// The role of the Kanban lane in which `task` is a card.
fn role_of_card(text: &str, note: &Note, task: &Task<'_>) -> Option<Role> {
    let board = Board::of(text, note)?;
    let lane = board.lane_at(task.offset())?;

    let mut cards = lane.cards(text, note);
    cards
        .any(|card| card.span.contains(&task.offset()))
        .then_some(lane.role)
}

/// `None` unless the destination, whose note has `text`, is on a board.
fn role_of_lane(text: &str, destination: &Destination) -> Option<Role> {
    let note = Note::parse(text);
    let board = Board::of(text, &note)?;

    let lane = match &destination.heading {
        None => board.lanes.iter().rfind(|lane| lane.role != Role::Archive),
        Some(name) => {
            let index = section::find(text, &note, name, None).ok();
            index.and_then(|index| board.lane_at(note.headings[index].span.start))
        }
    };
    Some(lane.map_or(Role::Plain, |lane| lane.role))
}

fn new_status(task: &Task<'_>, from: Option<Role>, to: Option<Role>) -> Option<&'static str> {
    let is_ticked = task.status.eq_ignore_ascii_case("x");
    match (from, to?) {
        (_, Role::Completes) if !is_ticked => Some("done"),
        (Some(Role::Completes), Role::Plain) if is_ticked => Some("open"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::changes::find_note;
    use crate::fixture::Fixture;

    fn board(todo: &str, done: &str, settings: &str) -> String {
        format!(
            "---\nkanban-plugin: board\n---\n## Todo\n- [ ] z\n{todo}\n## Done\n**完了**\n- [x] y\n{done}\n\
             ***\n\n## Archive\n- [x] x\n\n%% kanban:settings\n```\n{{{settings}}}\n```\n%%"
        )
    }

    /// The board after `edit` of the card `sand`.
    fn edited(board: &str, edit: TaskEdit<'_>) -> String {
        let vault = Fixture::new(&[("B.md", board)]);
        let edit = TaskEdit {
            text: Some("sand"),
            ..edit
        };

        let plan = |draft: &mut Draft<'_>| {
            let note = find_note(draft, "B")?;
            update_task(draft, &note, edit)
        };
        vault.write(plan).unwrap();
        vault.text("B.md")
    }

    #[test]
    fn a_card_is_ticked_on_its_way_in_and_reopened_on_its_way_out() {
        let (open, ticked) = (board("- [ ] sand\n", "", ""), board("", "- [x] sand\n", ""));
        let to = |lane| TaskEdit {
            move_to: Some(lane),
            ..TaskEdit::default()
        };

        assert_eq!(edited(&open, to("#Done")), ticked);
        assert_eq!(edited(&ticked, to("#Todo")), open);
        assert!(edited(&ticked, to("#Archive")).contains("- [x] x\n- [x] sand"));

        let cancelled = TaskEdit {
            status: Some("-"),
            ..to("#Done")
        };
        assert_eq!(edited(&open, cancelled), board("", "- [-] sand\n", ""));
    }

    #[test]
    fn a_card_that_moves_as_a_block_is_ticked_too() {
        let vault = Fixture::new(&[("B.md", &board("", "", "")), ("N.md", "* [ ] sand ^id\n")]);
        let plan = |draft: &mut Draft<'_>| {
            let note = find_note(draft, "N")?;
            move_part(draft, &note, Part::Block("id"), "B#Done", Force::Off)
        };

        vault.write(plan).unwrap();
        assert_eq!(vault.text("B.md"), board("", "- [x] sand ^id\n", ""));
    }

    #[test]
    fn the_date_of_a_card_is_its_due_date() {
        let own = r#""date-format":"DD/MM/YYYY","date-trigger":"!""#;
        for (settings, before, after) in [
            (
                "",
                "sand @@{10:00} @{2031-01-01} ^id",
                "sand @@{10:00} @{2031-02-03} ^id",
            ),
            ("", "sand @[[2031-01-01]]", "sand @[[2031-02-03]]"),
            ("", "sand ^id", "sand @{2031-02-03} ^id"),
            ("", "sand 📅 2031-01-01", "sand 📅 2031-02-03"),
            (own, "sand !{01/01/2031}", "sand !{03/02/2031}"),
        ] {
            let with = |card: &str| board(&format!("- [ ] {card}\n"), "", settings);
            let due = |due| TaskEdit {
                due: Some(due),
                ..TaskEdit::default()
            };
            assert_eq!(edited(&with(before), due("2031-02-03")), with(after));
            assert!(!edited(&with(after), due("none")).contains("2031"));
        }
    }
}
