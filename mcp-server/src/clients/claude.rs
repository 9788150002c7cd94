//! Claude Code. Its deny rules also cover `@file`, which fires no hook, and its sandbox obeys them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use notes::path::{nfc, nfd};
use serde_json::{Map, Value};
use vault::Access;

use super::call::{FileAccesses, HookMessage};
use super::connection::{AddedSettings, GuardedPaths};
use super::plugin::Hooks;
use super::program::{self, words};
use super::shell::{self, Dialect};
use super::{Adapter, NAME, PLUGIN_ID, settings};

/// A sandbox that no command can opt out of.
const SANDBOX: [(&str, bool); 3] = [
    ("enabled", true),
    ("allowUnsandboxedCommands", false),
    ("failIfUnavailable", true),
];

/// What we or its plugin commands may have added to the settings, the innermost first.
const TOUCHED: [&str; 8] = [
    "/permissions/deny",
    "/permissions",
    "/sandbox/filesystem/denyRead",
    "/sandbox/filesystem/denyWrite",
    "/sandbox/filesystem",
    "/sandbox",
    "/enabledPlugins",
    "/extraKnownMarketplaces",
];

/// What a rule's pattern must escape.
const SPECIAL: [char; 5] = ['\\', '[', ']', '*', '?'];

pub(super) struct Claude;

fn folder() -> PathBuf {
    program::folder("CLAUDE_CONFIG_DIR", ".claude")
}

/// Claude Code's state file, which lists the user's MCP servers.
fn state_file() -> PathBuf {
    program::folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")
}

impl Adapter for Claude {
    fn accesses(&self, message: &HookMessage, watched: &[PathBuf]) -> Result<Option<FileAccesses>> {
        let file =
            |key, access| anyhow::Ok(FileAccesses::of([message.path(message.text(key)?)], access));
        let command = |dialect| {
            let line = message.text("command")?;
            anyhow::Ok(shell::accesses(line, dialect, &message.cwd, watched))
        };

        Ok(Some(match message.tool_name.as_str() {
            "Read" => file("file_path", Access::Read)?,
            "Edit" | "MultiEdit" | "Write" => file("file_path", Access::Write)?,
            "NotebookEdit" => file("notebook_path", Access::Write)?,
            "Grep" => FileAccesses::of([message.path_or_here("path")], Access::Search),
            "Glob" => {
                FileAccesses::of_glob(&message.path_or_here("path"), message.text("pattern")?)
            }
            "Bash" => command(Dialect::Posix)?,
            "Monitor" if message.text("command").is_ok() => command(Dialect::Posix)?,
            "PowerShell" => command(Dialect::PowerShell)?,
            _ => return Ok(None),
        }))
    }

    /// Checks the settings on every call: a note that was hidden since the last `connect` has no
    /// rule, and a project can loosen the sandbox.
    fn is_sandboxed(&self, message: &HookMessage, places: &dyn Fn() -> GuardedPaths) -> bool {
        let Ok(user) = settings::read_json(&self.settings_file()) else {
            return false;
        };
        let sandbox = &user["sandbox"];
        let mut lists = sandbox["filesystem"].as_object().into_iter().flatten();
        let is_loosened = !sandbox["excludedCommands"].is_null()
            || lists.any(|(list, _)| !list.starts_with("deny"));
        if cfg!(windows) || !has_sandbox(&user) || is_loosened {
            return false;
        }

        let project = env::var_os("CLAUDE_PROJECT_DIR").map_or(message.cwd.clone(), PathBuf::from);
        let leaves_it = |name| {
            let own = settings::read_json(&project.join(".claude").join(name));
            own.is_ok_and(|own| own["sandbox"].is_null() || own == user)
        };
        let is_denied = |rule: &String| has_rule(&user, rule);

        ["settings.json", "settings.local.json"]
            .into_iter()
            .all(leaves_it)
            && self.rules(&places(), false).iter().all(is_denied)
    }

    fn hooks(&self) -> Hooks {
        Hooks {
            prompt: None,
            before: "PreToolUse",
            after: &["PostToolUse", "PostToolUseFailure"],
            readers: "Read|Grep|Glob",
            writers: "Edit|MultiEdit|Write|NotebookEdit|Bash|Monitor|PowerShell",
        }
    }

    fn servers(&self) -> Result<Map<String, Value>> {
        Ok(settings::servers_in(&settings::read_json(&state_file())?))
    }

    fn settings_file(&self) -> PathBuf {
        folder().join("settings.json")
    }

    fn install(&self, folder: &Path) -> Vec<Vec<String>> {
        vec![
            words("plugin marketplace add", folder),
            words("plugin install", PLUGIN_ID),
        ]
    }

    fn uninstall(&self) -> Vec<Vec<String>> {
        vec![
            words("plugin uninstall", PLUGIN_ID),
            words("plugin marketplace remove", NAME),
        ]
    }

    fn tidy(&self, _: &Path) -> Result<()> {
        settings::edit(&state_file(), |state| {
            if let Some(Value::Array(declined)) = state.get_mut("declinedPlugins") {
                declined.retain(|plugin| plugin != PLUGIN_ID);
            }
        })?;
        settings::remove(&folder().join("plugins/cache").join(NAME))
    }

    fn strict_notice(&self) -> Result<&'static str> {
        ensure!(
            !cfg!(windows),
            "Claude Code has no sandbox on Windows; connect without --strict, or use it in WSL"
        );
        Ok(
            "--strict turns on Claude Code's sandbox in ALL your projects. There a shell command can \
            write only inside the project, needs your leave for each host on the network, and cannot \
            leave the sandbox. On Linux, Claude Code then needs bubblewrap and socat to start.",
        )
    }

    fn next_step(&self) -> &'static str {
        "Restart Claude Code."
    }

    /// A `Read` rule alone would let `rm -r` remove a folder. Rules ignore letter case, but not the
    /// Unicode normal form.
    fn rules(&self, places: &GuardedPaths, strict: bool) -> Vec<String> {
        let secrets = places.secrets.iter();
        let denied = secrets.flat_map(|place| [("Read", place), ("Edit", place)]);
        let vaults = places.vaults.iter().filter(|_| strict);

        let mut rules = Vec::new();
        for (tool, place) in denied.chain(vaults.map(|vault| ("Edit", vault))) {
            let rule = format!("{tool}({})", pattern(place));
            let mut forms = vec![nfc(&rule), nfd(&rule), rule];
            forms.sort();
            forms.dedup();
            rules.extend(forms);

            // The sandbox silently drops a rule that contains an escape, but accepts a plain path.
            let path = place.to_string_lossy();
            if !cfg!(windows) && path.contains(SPECIAL) {
                let list = if tool == "Read" {
                    "denyRead"
                } else {
                    "denyWrite"
                };
                rules.push(format!("sandbox.filesystem.{list}: {path}"));
            }
        }
        rules
    }

    fn has_rule(&self, text: &str, rule: &str) -> bool {
        settings::parse(text).is_ok_and(|value| has_rule(&value, rule))
    }

    fn with_rules(
        &self,
        text: &str,
        rules: &[String],
        strict: bool,
    ) -> Result<(String, AddedSettings)> {
        let mut value = settings::parse(text)?;
        let mut undo = AddedSettings::default();

        for rule in rules {
            if !has_rule(&value, rule) {
                let (keys, entry) = place_of(rule);
                settings::list_at(&mut value, &keys)?.push(entry.into());
                undo.rules.push(rule.clone());
            }
        }

        if strict {
            let sandbox = settings::object_at(&mut value, "sandbox")?;
            for (key, wanted) in SANDBOX {
                let earlier = std::mem::replace(&mut sandbox[key], wanted.into());
                undo.sandbox.insert(key.to_owned(), earlier);
            }
        }
        Ok((settings::pretty(&value), undo))
    }

    fn without_rules(&self, text: &str, undo: &AddedSettings) -> Result<String> {
        let mut value = settings::parse(text)?;

        for rule in &undo.rules {
            if has_rule(&value, rule) {
                let (keys, entry) = place_of(rule);
                settings::list_at(&mut value, &keys)?.retain(|it| it != entry);
            }
        }
        if let Some(Value::Object(sandbox)) = value.get_mut("sandbox") {
            for (key, ours) in SANDBOX {
                // Keep a value that the user has changed since `connect`.
                let is_ours = sandbox.get(key) == Some(&ours.into());
                match undo.sandbox.get(key).filter(|_| is_ours) {
                    Some(Value::Null) => sandbox.shift_remove(key),
                    Some(earlier) => sandbox.insert(key.to_owned(), earlier.clone()),
                    None => None,
                };
            }
        }
        Ok(settings::pretty(&value))
    }

    fn restored(&self, text: &str, original: &str) -> Result<String> {
        let (mut value, before) = (settings::parse(text)?, settings::parse(original)?);
        for pointer in TOUCHED {
            settings::prune(&mut value, &before, pointer);
        }

        match value == before {
            true => Ok(original.to_owned()),
            false => Ok(settings::pretty(&value)),
        }
    }

    fn check(&self, text: &str, strict: bool) -> Result<()> {
        let value = settings::parse(text)?;
        ensure!(
            value["enabledPlugins"][PLUGIN_ID] == true,
            "the plugin {PLUGIN_ID} is not enabled"
        );
        ensure!(
            value["disableAllHooks"] != true,
            "its settings have disableAllHooks; remove that"
        );
        ensure!(!strict || has_sandbox(&value), "its sandbox is off");
        Ok(())
    }
}

fn has_sandbox(settings: &Value) -> bool {
    let mut keys = SANDBOX.into_iter();
    keys.all(|(key, wanted)| settings["sandbox"][key] == wanted)
}

/// The keys of the list that a rule belongs in, and its entry there.
fn place_of(rule: &str) -> (Vec<&str>, &str) {
    let named = rule
        .split_once(": ")
        .filter(|_| rule.starts_with("sandbox."));
    let (list, entry) = named.unwrap_or(("permissions.deny", rule));
    (list.split('.').collect(), entry)
}

fn has_rule(settings: &Value, rule: &str) -> bool {
    let (keys, entry) = place_of(rule);
    let list = keys.iter().fold(settings, |value, &key| &value[key]);
    list.as_array().into_iter().flatten().any(|it| it == entry)
}

/// A rule's pattern is as in `.gitignore`. Two slashes start a full path, and `C:\` is `//c/`.
fn pattern(place: &Path) -> String {
    let mut path = place.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace('\\', "/");
        if let Some((drive, rest)) = path.split_once(':') {
            path = format!("/{}{rest}", drive.to_lowercase());
        }
    }

    let mut pattern = String::from("/");
    for character in path.chars() {
        if SPECIAL.contains(&character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }

    let is_file = place.is_file() || (!place.exists() && place.ends_with("data.json"));
    if is_file { pattern } else { pattern + "/**" }
}
