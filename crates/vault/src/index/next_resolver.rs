//! Carries a resolver over to the next snapshot, since building one takes a look at every name.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use notes::links::Resolver;

use super::Entry;

/// Past this many, a new resolver pays, since each plan makes copies of it.
const MAX_CHANGED_NAMES: usize = 500;

/// The resolver for `new`, or an empty cell if one is to be built. The files are in order of path.
pub(super) fn next_resolver(
    known: &OnceLock<Resolver>,
    old: &[Arc<Entry>],
    new: &[Arc<Entry>],
) -> OnceLock<Resolver> {
    let patched = known.get().and_then(|known| patched(known, old, new));
    patched.map(OnceLock::from).unwrap_or_default()
}

fn patched(known: &Resolver, mut old: &[Arc<Entry>], mut new: &[Arc<Entry>]) -> Option<Resolver> {
    let mut resolver = known.clone();

    while resolver.changed_names() <= MAX_CHANGED_NAMES {
        let order = match (old.first(), new.first()) {
            (None, None) => return Some(resolver),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(was), Some(is)) if Arc::ptr_eq(was, is) => Ordering::Equal,
            (Some(was), Some(is)) => was.path.cmp(&is.path),
        };

        match order {
            Ordering::Less => resolver.remove(&old.split_off_first()?.path),
            Ordering::Greater => resolver.insert(&new.split_off_first()?.path),
            Ordering::Equal => (old, new) = (&old[1..], &new[1..]),
        }
    }
    None
}
