//! Running a query that an agent wrote, and that could take any time.

use std::time::Duration;

use notes::{Result, error};
use query::Budget;
use rayon::ThreadPool;
use rayon::prelude::*;
use vault::Reader;

/// The time limit of a query. Stopping takes some time too, so a reply comes within 15 s.
pub(crate) const EVALUATION_TIME: Duration = Duration::from_secs(10);

/// Runs `evaluate` under a short budget, on threads of its own so that it holds up no other call.
pub(crate) fn bounded<T: Send>(
    reader: &Reader<'_>,
    evaluate: impl FnOnce(&Budget) -> Result<T> + Send,
) -> Result<T> {
    let threads = prepared_threads(reader)?;
    let budget = reader.budget().within(EVALUATION_TIME);

    threads.install(|| evaluate(&budget))
}

/// Threads for queries, once every file's summary has been read.
pub(crate) fn prepared_threads(reader: &Reader<'_>) -> Result<ThreadPool> {
    // Done first, so that a slow disk does not use up the query's time limit.
    reader.snapshot().par_files().try_for_each(|entry| {
        if !entry.has_summary() {
            reader.budget().check()?;
            entry.summary();
        }
        Ok::<(), notes::Error>(())
    })?;

    let threads = rayon::ThreadPoolBuilder::new().build();
    threads.map_err(|cause| error!(Internal, "no thread could be started ({cause}); try again"))
}
