//! The endpoints that make, change and delete one file.

use base64::prelude::{BASE64_STANDARD, Engine};
use notes::edit::property;
use notes::path::Kind;
use notes::{Result, bail, error};
use protocol::{Delete, SetProperty, Switch, Write};

use super::reply::{DONE, Done};
use crate::bridge::Bridge;
use crate::files;
use crate::guard::check_deadline;
use crate::input::Input;
use crate::js::finished;
use crate::lookup::{self, Naming};
use crate::obsidian::private;

pub async fn create(bridge: &Bridge, input: &Input) -> Result<Done> {
    let request: Write = input.body()?;
    let entry = lookup::writable(bridge, &request.path, naming_of(&request)).await?;
    let bytes = bytes_of(&request)?;

    files::create(&bridge.app, &entry, &bytes, &request.guard).await?;
    Ok(DONE)
}

pub async fn append(bridge: &Bridge, input: &Input) -> Result<Done> {
    let request: Write = input.body()?;
    if request.base64 {
        bail!(Invalid, "only text can be appended; leave out `base64`");
    }
    let entry = lookup::writable(bridge, &request.path, Naming::MdOptional).await?;

    let is_new_note = !entry.exists() && entry.path.kind() == Kind::Note;
    if is_new_note {
        bridge.settings().check_on(Switch::Create)?;
        let bytes = request.content.as_bytes();
        files::create(&bridge.app, &entry, bytes, &request.guard).await?;
    } else {
        let append = |old: &str| Ok([old, &request.content].concat());
        files::rewrite_text(&bridge.app, entry.note()?, &request.guard, append).await?;
    }
    Ok(DONE)
}

pub async fn frontmatter(bridge: &Bridge, input: &Input) -> Result<Done> {
    let request: SetProperty = input.body()?;
    let entry = lookup::writable(bridge, &request.path, Naming::MdOptional).await?;

    let edit = |old: &str| property::edit(old, &request.key, request.action, &request.value);
    files::rewrite_text(&bridge.app, entry.note()?, &request.guard, edit).await?;
    Ok(DONE)
}

pub async fn rewrite(bridge: &Bridge, input: &Input) -> Result<Done> {
    let request: Write = input.body()?;
    if request.guard.if_version.is_none() {
        bail!(
            Invalid,
            "`ifVersion` is missing; send the version that GET /note gave"
        );
    }
    let entry = lookup::writable(bridge, &request.path, naming_of(&request)).await?;

    if request.base64 {
        let bytes = bytes_of(&request)?;
        files::rewrite_bytes(&bridge.app, &entry, &bytes, &request.guard).await?;
    } else {
        let replace = |_: &str| Ok(request.content.clone());
        files::rewrite_text(&bridge.app, entry.file()?, &request.guard, replace).await?;
    }
    Ok(DONE)
}

pub async fn delete(bridge: &Bridge, input: &Input) -> Result<Done> {
    let app = &bridge.app;
    let request: Delete = input.body()?;
    let entry = lookup::writable(bridge, &request.path, Naming::MdOptional).await?;
    let file = entry.file()?;

    files::save_editors_of(app, file).await?;
    files::check_unchanged(app, &entry, &request.guard).await?;
    check_deadline(&request.guard)?;

    // `trashFile` would obey the setting that deletes for good.
    let to_system_trash = private::prefers_system_trash(app)?;
    finished(app.vault().trash(file, to_system_trash)).await?;
    Ok(DONE)
}

/// Bytes may be any kind of file, so their path never gains `.md`.
fn naming_of(request: &Write) -> Naming {
    if request.base64 {
        Naming::Exact
    } else {
        Naming::MdOptional
    }
}

fn bytes_of(request: &Write) -> Result<Vec<u8>> {
    if !request.base64 {
        return Ok(request.content.as_bytes().to_vec());
    }

    BASE64_STANDARD
        .decode(&request.content)
        .map_err(|cause| error!(Invalid, "`content` is not base64 ({cause}); encode it"))
}
