//! Codex. It reads through its shell and edits by patches, and runs only the hooks that its user trusts.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use vault::Access;

use super::call::{FileAccesses, HookMessage};
use super::connection::{AddedSettings, GuardedPaths};
use super::plugin::Hooks;
use super::program::{self, words};
use super::shell::{self, Dialect};
use super::{Adapter, Client, NAME, PLUGIN_ID, settings};

const TIME_TO_LIST_HOOKS: Duration = Duration::from_secs(30);

pub(super) struct Codex;

fn folder() -> PathBuf {
    program::folder("CODEX_HOME", ".codex")
}

impl Adapter for Codex {
    fn accesses(&self, message: &HookMessage, watched: &[PathBuf]) -> Result<Option<FileAccesses>> {
        Ok(Some(match message.tool_name.as_str() {
            "Bash" => {
                let line = message.text("command")?;
                shell::accesses(line, Dialect::NATIVE, &message.cwd, watched)
            }
            "apply_patch" => patch(message.text("command")?, &message.cwd),
            "view_image" => FileAccesses::of([message.path(message.text("path")?)], Access::Read),
            _ => return Ok(None),
        }))
    }

    fn hooks(&self) -> Hooks {
        Hooks {
            prompt: None,
            before: "PreToolUse",
            after: &["PostToolUse"],
            readers: "view_image",
            writers: "Bash|apply_patch",
        }
    }

    fn servers(&self) -> Result<Map<String, Value>> {
        let listed = program::run(
            Client::Codex,
            &words("mcp list", "--json"),
            &env::temp_dir(),
        )?;
        let listed: Vec<Value> = serde_json::from_str(&listed)?;

        // The list has our plugin's server too.
        let text = settings::read(&self.settings_file())?.unwrap_or_default();
        let is_users = |name: &str| name != NAME || text.contains(&format!("mcp_servers.{NAME}"));
        let servers = listed.iter().filter(|it| it["enabled"] != false);
        let servers = servers.filter_map(|it| {
            let name = it["name"].as_str().filter(|name| is_users(name))?;
            Some((name.to_owned(), it["transport"].clone()))
        });
        Ok(servers.collect())
    }

    fn settings_file(&self) -> PathBuf {
        folder().join("config.toml")
    }

    fn install(&self, folder: &Path) -> Vec<Vec<String>> {
        vec![
            words("plugin marketplace add", folder),
            words("plugin add", PLUGIN_ID),
        ]
    }

    fn uninstall(&self) -> Vec<Vec<String>> {
        vec![
            words("plugin remove", PLUGIN_ID),
            words("plugin marketplace remove", NAME),
        ]
    }

    fn tidy(&self, _: &Path) -> Result<()> {
        settings::remove(&folder().join("plugins/cache").join(NAME))
    }

    fn strict_notice(&self) -> Result<&'static str> {
        Ok(
            "--strict gives Codex a read-only sandbox in ALL your projects, since any other lets it \
            write in a vault that it is started in. It will ask before each change to a file. \
            Starting it with --sandbox or --yolo drops that sandbox for the session.",
        )
    }

    fn next_step(&self) -> &'static str {
        "Start `codex` and trust the hooks when it asks. Until then it skips them, and says nothing."
    }

    /// Two lines of TOML, whose strings are written as JSON's are.
    fn rules(&self, places: &GuardedPaths, strict: bool) -> Vec<String> {
        if !strict {
            return Vec::new();
        }
        let secrets = places.secrets.iter().filter(|place| place.exists());
        let denied = secrets.map(|place| format!(r#"{} = "deny""#, json!(pattern(place))));
        let denied = denied.collect::<Vec<_>>().join(", ");

        vec![
            format!(r#"default_permissions = "{NAME}""#),
            format!(
                r#"permissions.{NAME} = {{ extends = ":read-only", filesystem = {{ {denied} }} }}"#
            ),
        ]
    }

    fn has_rule(&self, text: &str, rule: &str) -> bool {
        text.lines()
            .any(|line| line.trim_matches([' ', '\u{feff}']) == rule)
    }

    /// The rules go at the top of the file, outside every TOML table.
    fn with_rules(&self, text: &str, rules: &[String], _: bool) -> Result<(String, AddedSettings)> {
        for key in ["default_permissions", "sandbox_mode", "[permissions]"] {
            ensure!(
                rules.is_empty() || !text.lines().any(|line| line.trim().starts_with(key)),
                "it has {key}, which --strict would override; remove that, or connect without --strict"
            );
        }

        let body = notes::text::without_bom(text);
        let bom = &text[..text.len() - body.len()];
        let lines: String = rules.iter().map(|rule| format!("{rule}\n")).collect();
        let undo = AddedSettings {
            rules: rules.to_vec(),
            ..AddedSettings::default()
        };
        Ok((format!("{bom}{lines}{body}"), undo))
    }

    fn without_rules(&self, text: &str, undo: &AddedSettings) -> Result<String> {
        let is_ours = |line: &str| undo.rules.iter().any(|rule| self.has_rule(line, rule));
        Ok(text
            .split_inclusive('\n')
            .filter(|it| !is_ours(it))
            .collect())
    }

    /// Codex keeps the user's trust in each hook as a table, which outlives the plugin.
    fn restored(&self, text: &str, original: &str) -> Result<String> {
        let our_table = format!(r#"[hooks.state."{PLUGIN_ID}:"#);
        let mut is_ours = false;
        let kept = text.split_inclusive('\n').filter(|line| {
            if line.starts_with('[') {
                is_ours = line.starts_with(&our_table);
            }
            !is_ours || line.starts_with('#')
        });
        let kept: String = kept.collect();

        let meaning = |text| {
            let lines = notes::text::without_bom(text).lines().map(str::trim);
            lines.filter(|line| !["", "[hooks]", "[hooks.state]"].contains(line))
        };
        match meaning(&kept).eq(meaning(original)) {
            true => Ok(original.to_owned()),
            false => Ok(kept.clone()),
        }
    }

    fn check(&self, _: &str, _: bool) -> Result<()> {
        let listed = list_hooks().context("it does not list its hooks")?;
        let hooks = listed["data"][0]["hooks"].as_array().into_iter().flatten();
        let ours: Vec<&Value> = hooks.filter(|it| it["pluginId"] == PLUGIN_ID).collect();

        if ours.is_empty() || ours.iter().any(|hook| hook["enabled"] == false) {
            bail!("the hooks of the plugin {PLUGIN_ID} are missing or turned off");
        }
        ensure!(
            ours.iter().all(|hook| hook["trustStatus"] == "trusted"),
            "it skips the hooks, which are not trusted yet; start `codex` and trust them when it asks"
        );
        Ok(())
    }
}

/// A path with a wildcard's character in it is read as a glob, which matches files and not folders.
fn pattern(place: &Path) -> String {
    let path = place.to_string_lossy();
    if !path.contains(['[', ']', '*', '?']) {
        return path.into_owned();
    }

    let glob = glob::Pattern::escape(&path);
    let glob = glob.replace('{', "[{]").replace('}', "[}]");
    if place.is_dir() { glob + "/**" } else { glob }
}

/// Codex trims each line before it looks for a header.
fn patch(text: &str, folder: &Path) -> FileAccesses {
    let mut accesses = FileAccesses::default();

    for line in text.lines() {
        let header = line.trim().strip_prefix("*** ");
        let Some((kind, path)) = header.and_then(|header| header.split_once(':')) else {
            continue;
        };
        let path = folder.join(path.trim());

        let access = match kind {
            "Add File" | "Update File" => Access::Write,
            "Delete File" => Access::Remove,
            "Move to" => {
                if let Some((from, _)) = accesses.uses.last().cloned() {
                    accesses.moves.push((from.clone(), path.clone()));
                    accesses.uses.push((from, Access::MoveFrom));
                }
                Access::MoveTo
            }
            _ => continue,
        };
        accesses.uses.push((path, access));
    }
    accesses
}

/// Only its app server tells whether a hook is trusted.
fn list_hooks() -> Result<Value> {
    let mut command = program::command(Client::Codex, &folder())?;
    command.arg("app-server").stderr(Stdio::null());
    let mut server = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let pipes = server.stdin.take().zip(server.stdout.take());
    let (mut requests, replies) = pipes.context("it has no pipes")?;

    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = BufReader::new(replies).lines().map_while(Result::ok);
        let mut replies = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        sender.send(replies.find(|reply| reply["id"] == 2))
    });

    let client = json!({ "name": NAME, "version": crate::VERSION });
    for request in [
        json!({ "id": 1, "method": "initialize", "params": { "clientInfo": client } }),
        json!({ "method": "initialized" }),
        json!({ "id": 2, "method": "hooks/list", "params": {} }),
    ] {
        writeln!(requests, "{request}")?;
    }
    let reply = receiver.recv_timeout(TIME_TO_LIST_HOOKS);

    // The app server exits when its input is closed.
    drop(requests);
    if reply.is_err() {
        server.kill()?;
    }
    server.wait()?;
    Ok(reply?.context("it ended early")?["result"].take())
}
