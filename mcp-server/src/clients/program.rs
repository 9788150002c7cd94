//! Running a client's own program.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Client;

/// On Windows, what npm installs is a script, which `Command` does not look for.
pub(super) fn find(client: Client) -> Option<PathBuf> {
    let extensions: &[&str] = if cfg!(windows) {
        &["exe", "cmd"]
    } else {
        &[""]
    };

    let folders = env::var_os("PATH")?;
    let files = env::split_paths(&folders).flat_map(|folder| {
        let file = folder.join(client.name());
        extensions.iter().map(move |it| file.with_extension(it))
    });
    let found = files.into_iter().find(|file| file.is_file())?;
    std::path::absolute(found).ok()
}

/// The client's program, run in `folder` so that no project's settings apply.
pub(super) fn command(client: Client, folder: &Path) -> Result<Command> {
    let (name, title) = (client.name(), client.title());
    let program = find(client)
        .with_context(|| format!("`{name}` is not on your PATH; install {title} first"))?;

    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    Ok(command)
}

/// Gives what it printed.
pub(super) fn run(client: Client, words: &[String], folder: &Path) -> Result<String> {
    let line = format!("{} {}", client.name(), words.join(" "));
    let output = command(client, folder)?.args(words).output();
    let output = output.with_context(|| format!("`{line}` cannot be started"))?;

    let [printed, complaint] =
        [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(
        output.status.success(),
        "`{line}` failed: {}",
        format!("{printed}{complaint}").trim()
    );
    Ok(printed.into_owned())
}

/// The arguments in `line`, and then `last` as one.
pub(super) fn words(line: &str, last: impl AsRef<Path>) -> Vec<String> {
    let last = last.as_ref().to_string_lossy();
    line.split(' ').chain([&*last]).map(String::from).collect()
}

/// The folder that `variable` names, else `usual` in the home folder.
pub(super) fn folder(variable: &str, usual: &str) -> PathBuf {
    let given = env::var_os(variable).filter(|folder| !folder.is_empty());
    given.map_or_else(
        || dirs::home_dir().unwrap_or_default().join(usual),
        PathBuf::from,
    )
}
