//! An operation and its diff, as the terminal shows them.

use anstyle::{AnsiColor, Style};
use jiff::tz::TimeZone;
use notes::text::listing;
use vault::{Logged, OpId, State};

use crate::printable::printable;

/// The title, any reason for a rejection, the summary, the diff and an empty line.
pub fn entry(logged: &Logged, diff: &str) -> String {
    let heading = AnsiColor::Yellow.on_default();
    let mut entry = painted(heading, &title(logged));

    if let Some(why) = &logged.why {
        entry += &painted(heading, &format!("why: {why}"));
    }
    entry += &painted(Style::new(), &logged.operation.summary().to_string());
    if !logged.operation.skipped.is_empty() {
        let skipped = listing(&logged.operation.skipped);
        entry += &painted(heading, &format!("skipped: {skipped}"));
    }
    for passed in logged
        .operation
        .observed
        .iter()
        .flat_map(|it| &it.passed_limits)
    {
        entry += &painted(
            AnsiColor::Red.on_default(),
            &format!("passed a limit: {passed}"),
        );
    }
    if !logged.operation.uncopied().is_empty() {
        let uncopied = listing(logged.operation.uncopied());
        entry += &painted(heading, &format!("no copy was kept of: {uncopied}"));
    }
    for line in diff.lines() {
        entry += &painted(style_of(line), line);
    }
    entry + "\n"
}

fn title(logged: &Logged) -> String {
    let operation = &logged.operation;
    let local = operation.time.to_zoned_datetime(TimeZone::system());
    let when = format!("{} {:.0}", local.date(), local.time());

    let tool = &operation.author.tool;
    let undone = operation.undoes.as_ref().map(OpId::as_str);
    let what = match undone.or(operation.command.as_deref()) {
        Some(detail) => format!("{tool} {detail}"),
        None => tool.clone(),
    };

    let client = &operation.author.client;
    let state = match logged.state {
        State::Done if !logged.undone_by.is_empty() => "  (partly undone)",
        State::Done => "",
        State::Undone => "  (undone)",
        State::Waiting => "  (waiting)",
        State::Rejected => "  (rejected)",
        State::Withdrawn => "  (withdrawn)",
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
