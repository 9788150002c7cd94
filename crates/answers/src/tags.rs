//! How often each tag is used.

use notes::{Result, tags};
use rayon::prelude::*;
use vault::{Folder, Reader};

use crate::included::included;

/// Each tag with its count, most used first.
pub fn counts(reader: &Reader<'_>) -> Result<Vec<(String, usize)>> {
    match reader.tags_from_app()? {
        Some(counts) => Ok(counts),
        None => from_index(reader),
    }
}

fn from_index(reader: &Reader<'_>) -> Result<Vec<(String, usize)>> {
    // The snapshot does not know when the exclusions change, so it keeps only the counts without any.
    if !reader.config().excluded()?.is_empty() {
        return count(reader);
    }

    let cached = &reader.snapshot().tags;
    if let Some(counts) = cached.get() {
        return Ok(counts.clone());
    }
    let counts = count(reader)?;
    Ok(cached.get_or_init(|| counts).clone())
}

fn count(reader: &Reader<'_>) -> Result<Vec<(String, usize)>> {
    let whole_vault = Folder::default();
    let by_file = included(reader, &whole_vault)?.map(|entry| &entry.summary().tags);
    let by_file: Vec<_> = by_file.filter(|tags| !tags.is_empty()).collect();

    let mut counter = tags::Counter::default();
    for tag in by_file.into_iter().flatten() {
        counter.add(tag);
    }
    Ok(counter.finish())
}
