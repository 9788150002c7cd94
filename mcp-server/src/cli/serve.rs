//! `my-bridge` without a subcommand: the server, from start-up to its last write.

use std::path::PathBuf;

use anyhow::Result;
use tokio::runtime;

use super::open;
use super::stop::stop_signal;
use crate::config::{Options, Remote};
use crate::handler::Handler;
use crate::transport::http::{self, Site};
use crate::transport::stdio;

/// Tools run on these threads. One more carries all the messages.
const MAX_TOOL_THREADS: usize = 16;

pub fn run(options: &Options, remote: &Remote, vaults: &[PathBuf]) -> Result<()> {
    remote.check()?;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if remote.http.is_some() {
        limit_heaps();
    }

    let server = open::server(options, vaults)?;
    for vault in &server.vaults {
        vault.keep_warm_with_pdfs();
    }
    let vault_names = server.vault_names();
    let handler = Handler::new(server);

    let runtime = runtime::Builder::new_current_thread()
        .max_blocking_threads(MAX_TOOL_THREADS)
        .enable_all()
        .build()?;
    runtime.block_on(serve(&handler, vault_names, options, remote))?;

    // The thread that reads standard input cannot be woken, and freeing the index would only take
    // time.
    runtime.shutdown_background();
    std::mem::forget(handler);
    Ok(())
}

async fn serve(
    handler: &Handler,
    vault_names: Vec<String>,
    options: &Options,
    remote: &Remote,
) -> Result<()> {
    let stop = stop_signal()?;
    match remote.http {
        Some(listen) => {
            let site = Site::new(listen, remote.public_url(), &remote.allow_host)?;
            let state_dir = options.state_dir()?;
            http::serve(handler.clone(), site, vault_names, &state_dir, stop).await?;
        }
        None => stdio::serve(handler.clone(), stop).await?,
    }

    tracing::debug!("stopping, once the writes in progress are done");
    handler.finish_writes().await;
    Ok(())
}

/// glibc gives each busy thread a heap of its own, and under many clients each keeps growing.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
fn limit_heaps() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // SAFETY: this takes no pointer, and no other thread has started yet.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, cores as libc::c_int) };
}
