//! A Kanban board as its plugin reads it.
//!
//! Kanban writes the whole note anew at each save, from the lanes and cards that it understood.
//! A lane is a heading, and its cards are the first list under it. All else is dropped.

use pulldown_cmark::{Event, Tag};
use serde_json::Value;

use crate::Span;
use crate::date::is_date;
use crate::parse::{BOARD_SETTINGS, COMMENT_MARK, ListItem, Note, Owner, events};
use crate::spans::{Spans, filled_lines};
use crate::text::{line_start, trim_span_end};

/// What marks a lane that completes its cards, in each of the languages that Kanban has.
const COMPLETE_WORDS: [&str; 8] = [
    "Complete",
    "完了",
    "完成",
    "완료됨",
    "Fertiggestellt",
    "Completato",
    "Concluído",
    "Выполнено",
];
const ISO_FORMAT: &str = "YYYY-MM-DD";
const DATE_TOKENS: [&str; 3] = ["YYYY", "MM", "DD"];

/// A note that Kanban owns.
pub struct Board {
    /// In the order of the text, the archive included.
    pub lanes: Vec<Lane>,
    /// The comment that holds the board's settings.
    settings: Span,
    body: Span,
}

/// A heading with its cards.
pub struct Lane {
    /// From the heading to the next, or to the settings.
    pub span: Span,
    /// What becomes of a card that is moved here.
    pub role: Role,
    /// The parts that Kanban keeps.
    kept: Vec<Span>,
    has_list: bool,
}

/// What a lane is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Nothing special.
    Plain,
    /// A card is ticked on its way in, and reopened on its way to a plain lane.
    Completes,
    /// Its cards are put away as they are.
    Archive,
}

impl Board {
    /// `None` unless `note`, which was parsed from `text`, is a board.
    pub fn of(text: &str, note: &Note) -> Option<Board> {
        if note.owner != Some(Owner::Kanban) {
            return None;
        }

        let start = note.frontmatter.body_start;
        let settings = settings_span(text, note);
        let mut lanes: Vec<Lane> = Vec::new();
        for (event, span) in outermost_blocks(text, start..settings.start) {
            match (event, lanes.last_mut()) {
                (Event::Start(Tag::Heading { .. }), last) => {
                    if let Some(last) = last {
                        last.span.end = span.start;
                    }
                    lanes.push(Lane::new(text, note, span, settings.start));
                }
                (event, Some(lane)) => lane.take(text, &event, span),
                (_, None) => {}
            }
        }

        Some(Board {
            lanes,
            body: start..text.len(),
            settings,
        })
    }

    /// The lane that holds `offset`.
    pub fn lane_at(&self, offset: usize) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.span.contains(&offset))
    }

    /// The lines that Kanban would drop at its next save.
    pub(crate) fn dropped_lines(&self, text: &str) -> Vec<Span> {
        let in_lanes = self.lanes.iter().flat_map(|lane| lane.kept.clone());
        let kept: Spans = in_lanes.chain([self.settings.clone()]).collect();

        let lines = filled_lines(text, self.body.clone());
        lines.filter(|line| !kept.overlaps(line)).collect()
    }

    /// How dates are written on this board. Its own settings come before the `plugin`'s.
    pub fn dates(&self, text: &str, plugin: &Value) -> Dates {
        let written = &text[self.settings.clone()];
        let json = written.find('{').zip(written.rfind('}'));
        let json = json.and_then(|(start, end)| written.get(start..=end));
        let own: Value = json.and_then(|it| it.parse().ok()).unwrap_or_default();

        let setting = |name: &str| own.get(name).or(plugin.get(name));
        let text_or = |name: &str, usual: &str| {
            let given = setting(name).and_then(Value::as_str);
            given
                .filter(|it| !it.is_empty())
                .unwrap_or(usual)
                .to_owned()
        };
        Dates {
            trigger: text_or("date-trigger", "@"),
            format: text_or("date-format", ISO_FORMAT),
            are_links: setting("link-date-to-daily-note") == Some(&Value::Bool(true)),
        }
    }
}

impl Lane {
    fn new(text: &str, note: &Note, heading: Span, end: usize) -> Lane {
        let rule = note.data_start(text);
        let mut lane = Lane {
            span: heading.start..end,
            role: Role::Plain,
            kept: vec![heading.clone()],
            has_list: false,
        };

        if text.get(rule..heading.start).map(str::trim) == Some("***") {
            lane.role = Role::Archive;
            lane.kept.push(rule..heading.start);
        }
        lane
    }

    fn take(&mut self, text: &str, event: &Event<'_>, span: Span) {
        if self.has_list {
            return;
        }

        let bold = text[span.clone()].strip_prefix("**");
        let word = bold.and_then(|rest| rest.strip_suffix("**"));
        if let Event::Start(Tag::List(_)) = event {
            self.has_list = true;
            self.kept.push(span);
        } else if self.role == Role::Plain && word.is_some_and(|it| COMPLETE_WORDS.contains(&it)) {
            self.role = Role::Completes;
            self.kept.push(span);
        }
    }

    /// The items that are, or are meant as, its cards. `note` was parsed from `text`.
    pub fn cards<'a>(&self, text: &'a str, note: &'a Note) -> impl Iterator<Item = &'a ListItem> {
        let items_before = |at| note.items.partition_point(|item| item.span.start < at);
        let items = &note.items[items_before(self.span.start)..items_before(self.span.end)];

        items.iter().filter(|item| {
            let margin = &text[line_start(text, item.span.start)..item.span.start];
            item.parent.is_none() && margin.trim().is_empty()
        })
    }
}

/// From the opening line to the `%%` that closes it. It is empty at the end if there is none.
fn settings_span(text: &str, note: &Note) -> Span {
    let mut starts = note.data_starts.iter().copied();
    let Some(start) = starts.find(|&at| text[at..].starts_with(BOARD_SETTINGS)) else {
        return text.len()..text.len();
    };

    let mut lines = filled_lines(text, start..text.len());
    let closing = lines.find(|line| &text[line.clone()] == COMMENT_MARK);
    start..closing.map_or(text.len(), |line| line.end)
}

fn outermost_blocks(text: &str, within: Span) -> Vec<(Event<'_>, Span)> {
    let mut blocks = Vec::new();
    let mut depth = 0;
    for (event, span) in events(&text[within.clone()]) {
        let is_outermost = depth == 0;
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }

        if is_outermost {
            let span = within.start + span.start..within.start + span.end;
            blocks.push((event, trim_span_end(text, span)));
        }
    }
    blocks
}

/// How a board writes a card's date, such as `@{2031-02-03}` or `@[[2031-02-03]]`.
pub struct Dates {
    trigger: String,
    format: String,
    are_links: bool,
}

/// Where a date stands in a card's text.
pub(crate) struct CardDate {
    /// With its trigger and brackets.
    pub whole: Span,
    pub value: Span,
}

impl Dates {
    /// The date of a card, as `YYYY-MM-DD`.
    pub fn read(&self, card: &str) -> Option<String> {
        let written = &card[self.find(card)?.value];

        let part = |token: &str| {
            let start = self.format.find(token)?;
            written.get(start..start + token.len())
        };
        let parts: Option<Vec<&str>> = DATE_TOKENS.into_iter().map(part).collect();
        let own = parts.map(|parts| parts.join("-"));

        // Kanban takes the daily notes' format where it has none of its own.
        let usual = written.replace(['/', '.'], "-");
        own.into_iter().chain([usual]).find(|date| is_date(date))
    }

    /// The first date in a card's text. A time, as in `@@{10:00}`, is none.
    pub(crate) fn find(&self, card: &str) -> Option<CardDate> {
        card.match_indices(&self.trigger).find_map(|(start, _)| {
            let rest = &card[start + self.trigger.len()..];
            let (opening, closing) = [("{", "}"), ("[[", "]]")]
                .into_iter()
                .find(|(opening, _)| rest.starts_with(opening))?;

            let first = card.len() - rest.len() + opening.len();
            let value = first..first + card[first..].find(closing)?;
            let is_time =
                card[..start].ends_with(&self.trigger) || card[value.clone()].contains(':');
            (!is_time).then(|| CardDate {
                whole: start..value.end + closing.len(),
                value,
            })
        })
    }

    /// The `YYYY-MM-DD` of `date` in the board's format. `None` if that needs more than its digits.
    pub(crate) fn spell(&self, date: &str) -> Option<String> {
        let mut spelled = self.format.clone();
        for (token, digits) in DATE_TOKENS.into_iter().zip(date.split('-')) {
            spelled = spelled.replacen(token, digits, 1);
        }
        Some(spelled).filter(|it| !it.contains(|c: char| c.is_ascii_alphabetic()))
    }

    /// A `spelled` date with its trigger and brackets.
    pub(crate) fn enclose(&self, spelled: &str) -> String {
        let trigger = &self.trigger;
        if self.are_links {
            format!("{trigger}[[{spelled}]]")
        } else {
            format!("{trigger}{{{spelled}}}")
        }
    }
}
