//! Updating the owner's lists after a rename, so that the moved files keep their limits.

use protocol::settings::{Move, Settings};

use crate::bridge::Bridge;
use crate::words::{self, notify};

/// Saves the lists with the new path, if the move concerns them, and tells the user.
pub async fn follow(bridge: &Bridge, from: &str, to: &str, is_folder: bool) {
    let vault_folder = bridge.vault_folder();

    // Obsidian reports each file of a folder, and most moves concern no list.
    let mut followed = Settings::clone(&bridge.settings());
    followed.follow(&Move::new(from, to, is_folder, None::<&str>), &vault_folder);
    if followed == *bridge.settings() {
        return;
    }

    let files = bridge.app.vault().files().unwrap_or_default();
    let moved = Move::new(from, to, is_folder, files.iter().map(|file| file.path()));
    let follow = |settings: &mut Settings| settings.follow(&moved, &vault_folder);

    match bridge.settings_file.change(follow).await {
        Ok(()) => notify(&format!("{} {from} → {to}", words::FOLLOWED.local())),
        Err(cause) => notify(&format!("{from} → {to}: {}", cause.message)),
    }
    bridge.shown_rows.refresh();
}
