//! An operation and its diff, as the terminal shows them.

use anstyle::{AnsiColor, Style};
use jiff::tz::TimeZone;
use notes::text::listing;
use vault::{HistoryEntry, OpId, OperationState};

use crate::printable::printable;

/// The title, any reason for a rejection, the summary, the diff and an empty line.
pub fn render(entry: &HistoryEntry, diff: &str) -> String {
    let heading = AnsiColor::Yellow.on_default();
    let mut text = painted(heading, &title(entry));

    if let Some(why) = &entry.why {
        text += &painted(heading, &format!("why: {why}"));
    }
    text += &painted(Style::new(), &entry.operation.summary().to_string());
    if !entry.operation.skipped.is_empty() {
        let skipped = listing(&entry.operation.skipped);
        text += &painted(heading, &format!("skipped: {skipped}"));
    }
    for limit in entry
        .operation
        .observed
        .iter()
        .flat_map(|it| &it.broken_limits)
    {
        text += &painted(
            AnsiColor::Red.on_default(),
            &format!("broke a limit: {limit}"),
        );
    }
    if !entry.operation.uncopied().is_empty() {
        let uncopied = listing(entry.operation.uncopied());
        text += &painted(heading, &format!("no copy was kept of: {uncopied}"));
    }
    for line in diff.lines() {
        text += &painted(style_of(line), line);
    }
    text + "\n"
}

fn title(entry: &HistoryEntry) -> String {
    let operation = &entry.operation;
    let local = operation.time.to_zoned_datetime(TimeZone::system());
    let when = format!("{} {:.0}", local.date(), local.time());

    let tool = &operation.author.tool;
    let undone = operation.undoes.as_ref().map(OpId::as_str);
    let what = match undone.or(operation.command.as_deref()) {
        Some(detail) => format!("{tool} {detail}"),
        None => tool.clone(),
    };

    let client = &operation.author.client;
    let state = match entry.state {
        OperationState::Done if !entry.undone_by.is_empty() => "  (partly undone)",
        OperationState::Done => "",
        OperationState::Undone => "  (undone)",
        OperationState::Waiting => "  (waiting)",
        OperationState::Rejected => "  (rejected)",
        OperationState::Withdrawn => "  (withdrawn)",
    };
    format!("{}  {when}  {what}  by {client}{state}", operation.id())
}

fn style_of(line: &str) -> Style {
    if line.starts_with("--- ") || line.starts_with("+++ ") {
        Style::new().bold()
    } else if line.starts_with('+') {
        AnsiColor::Green.on_default()
    } else if line.starts_with('-') {
        AnsiColor::Red.on_default()
    } else {
        AnsiColor::Cyan.on_default()
    }
}

fn painted(style: Style, line: &str) -> String {
    format!("{style}{}{style:#}\n", printable(line))
}
