//! The reply to a write.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};
use vault::{OperationState, Outcome};

use super::reply::{Reply, SMALL_FIELD};
use super::room::{fitting, json_head, shrunk, size};

/// A change to a thousand notes has a short reply. `history` has the rest.
const MAX_PATHS_NAMED: usize = 100;
const MAX_BROKEN_NAMED: usize = 20;

/// Each list gets a share of the room, and a dry run's diff gets what is left.
pub(super) fn report(mut outcome: Outcome, room: usize) -> Reply {
    let total = outcome.changed.len();
    let changed = first_that_fit(&outcome.changed, MAX_PATHS_NAMED, room / 3);
    let broken = first_that_fit(&outcome.broken, MAX_BROKEN_NAMED, room / 8);
    let unresolved = first_that_fit(&outcome.unresolved, MAX_BROKEN_NAMED, room / 16);
    let created = first_that_fit(&outcome.created, usize::MAX, room / 16);

    let mut seen = HashSet::new();
    outcome.remarks.retain(|remark| seen.insert(remark.clone()));

    let mut reply = Reply::fitted(json!({}))
        .with("op", outcome.op)
        .with(
            "state",
            outcome.is_waiting.then_some(OperationState::Waiting),
        )
        .with("changed_total", (changed.len() < total).then_some(total))
        .with_count("links_rewritten", outcome.links_rewritten)
        .with_count("links_broken", outcome.broken.len())
        .with("broken", broken)
        .with("unresolved", unresolved)
        .with("created", created)
        .with("ids", shrunk(outcome.ids.into(), room / 16))
        .with("remarks", shrunk(outcome.remarks.into(), room / 4));
    // Unlike the other lists, this one is there even when it is empty.
    reply.json["changed"] = changed.into();

    let Some(diff) = outcome.diff else {
        return reply;
    };
    let shown = json_head(&diff, room.saturating_sub(size(&reply.json) + SMALL_FIELD));
    reply
        .with("diff", shown)
        .with("diff_cut", shown.len() < diff.len())
}

fn first_that_fit(items: &[impl Serialize], most: usize, room: usize) -> Vec<Value> {
    fitting(items.iter().take(most).map(|item| json!(item)), room)
}
