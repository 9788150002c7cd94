//! What the owner asked `connect` for.

use std::path::PathBuf;

use super::Client;

/// The client to connect, and the command by which it is to start the server and the hooks.
pub struct ConnectRequest {
    pub client: Client,
    pub binary: String,
    pub vaults: Vec<PathBuf>,
    /// The limits and other options, each as one word.
    pub flags: Vec<String>,
    pub strict: bool,
    /// The client starts our server already, so the plugin brings none.
    pub has_server: bool,
}

impl ConnectRequest {
    /// The arguments that both the server and the hook are started with.
    pub(super) fn arguments(&self) -> Vec<String> {
        let vaults = self.vaults.iter().map(|it| it.to_string_lossy().into());
        vaults.chain(self.flags.iter().cloned()).collect()
    }
}
