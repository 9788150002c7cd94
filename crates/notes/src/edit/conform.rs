//! Adapts new text to the table or Kanban lane that it is inserted into, if the intent is clear.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::table::escape_new_links;
use crate::board::{Board, Lane};
use crate::parse::{Frontmatter, ListItem, Note, Owner};
use crate::text::{Edit, line_end, splice};

/// `new`, which is an edit of the note `old`, with each new link in a table kept in its cell and
/// each new card in its lane's list.
pub fn conform<'a>(old: &str, new: &'a str) -> Cow<'a, str> {
    let mut edits = escape_new_links(old, new);
    if Owner::of(new, &Frontmatter::locate(new)) == Some(Owner::Kanban) {
        edits.extend(join_new_cards(old, new));
    }

    if edits.is_empty() {
        new.into()
    } else {
        splice(new, edits).into()
    }
}

/// An item with another marker starts another list, and Kanban keeps only a lane's first.
fn join_new_cards(old: &str, new: &str) -> Vec<Edit> {
    let (old_note, new_note) = (Note::parse(old), Note::parse(new));
    let old_lanes = Board::of(old, &old_note).map_or(Vec::new(), |board| board.lanes);
    let new_lanes = Board::of(new, &new_note).map_or(Vec::new(), |board| board.lanes);

    let mut old_cards: HashMap<&str, HashSet<&str>> = HashMap::new();
    for lane in &old_lanes {
        let lines = lane.cards(old, &old_note).map(|card| first_line(old, card));
        old_cards.entry(title(old, lane)).or_default().extend(lines);
    }

    let mut edits = Vec::new();
    for lane in &new_lanes {
        let known = old_cards.get(title(new, lane));
        let was_there =
            |card: &&ListItem| known.is_some_and(|it| it.contains(first_line(new, card)));
        let (kept, added): (Vec<_>, Vec<_>) = lane.cards(new, &new_note).partition(was_there);

        let Some(model) = kept.first().or(added.first()) else {
            continue;
        };
        let marker = &new[model.marker(new)];
        let is_alike = |own: &str| own.chars().next_back() == marker.chars().next_back();

        let others = added.iter().map(|card| card.marker(new));
        let others = others.filter(|span| !is_alike(&new[span.clone()]));
        edits.extend(others.map(|span| (span, marker.to_owned())));
    }
    edits
}

fn title<'a>(text: &'a str, lane: &Lane) -> &'a str {
    &text[lane.span.start..line_end(text, lane.span.start)]
}

fn first_line<'a>(text: &'a str, card: &ListItem) -> &'a str {
    &text[card.span.start..line_end(text, card.span.start)]
}
