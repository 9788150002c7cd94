//! Gemini CLI. Its hooks see a path as the model typed it, before the client has corrected it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use vault::Access;

use super::call::{FileAccesses, HookMessage};
use super::connection::{AddedSettings, GuardedPaths};
use super::plugin::Hooks;
use super::program::{self, words};
use super::shell::{self, Dialect};
use super::{Adapter, NAME, settings};

pub(super) struct Gemini;

fn folder() -> PathBuf {
    program::folder("GEMINI_CLI_HOME", "").join(".gemini")
}

fn is_linked() -> bool {
    folder().join("extensions").join(NAME).is_dir()
}

impl Adapter for Gemini {
    fn accesses(&self, message: &HookMessage, watched: &[PathBuf]) -> Result<Option<FileAccesses>> {
        let file = || anyhow::Ok(meanings(message, message.text("file_path")?));
        let folders = || meanings(message, message.text("dir_path").unwrap_or_default());

        Ok(Some(match message.tool_name.as_str() {
            _ if message.hook_event_name == "BeforeAgent" => mentions(message),
            "read_file" => FileAccesses::of(file()?, Access::Read),
            "write_file" => FileAccesses::of(file()?, Access::Write),
            "replace" => {
                let typed = message.text("file_path")?;
                let is_missing = Path::new(typed).is_relative() && !message.path(typed).exists();
                let name = typed.trim_start_matches('@').replace('\\', "/");
                FileAccesses {
                    searched_suffix: is_missing.then_some(name),
                    folders: Vec::from_iter(is_missing.then(|| message.cwd.clone())),
                    ..FileAccesses::of(file()?, Access::Write)
                }
            }
            "list_directory" => FileAccesses::of(folders(), Access::List),
            "grep_search" => FileAccesses::of(folders(), Access::Search),
            "glob" => globs(&folders(), &[message.text("pattern")?]),
            "read_many_files" => {
                let include = message.tool_input["include"].as_array().into_iter();
                let patterns: Vec<&str> = include.flatten().filter_map(Value::as_str).collect();
                globs(&folders(), &patterns)
            }
            "run_shell_command" => {
                let (line, folder) = (message.text("command")?, message.path_or_here("dir_path"));
                shell::accesses(line, Dialect::NATIVE, &folder, watched)
            }
            _ => return Ok(None),
        }))
    }

    fn hooks(&self) -> Hooks {
        Hooks {
            prompt: Some("BeforeAgent"),
            before: "BeforeTool",
            after: &["AfterTool"],
            readers: "read_file|read_many_files|grep_search|glob|list_directory",
            writers: "write_file|replace|run_shell_command",
        }
    }

    fn servers(&self) -> Result<Map<String, Value>> {
        let text = settings::read(&self.settings_file())?.unwrap_or_default();
        match parse(&text) {
            Ok(value) => Ok(settings::servers_in(&value)),
            Err(_) if !text.contains(NAME) => Ok(Map::new()),
            Err(cause) => Err(cause.context(self.settings_file().display().to_string())),
        }
    }

    fn settings_file(&self) -> PathBuf {
        folder().join("settings.json")
    }

    fn install(&self, folder: &Path) -> Vec<Vec<String>> {
        // Gemini CLI refuses to link an extension twice, and an earlier link may lead to another
        // state folder.
        let mut commands = self.uninstall();
        commands.retain(|_| is_linked());
        commands.push(words("extensions link --consent", folder.join("plugin")));
        commands
    }

    fn uninstall(&self) -> Vec<Vec<String>> {
        vec![words("extensions uninstall", NAME)]
    }

    /// `--consent` made Gemini CLI trust its working folder, which was the plugin's.
    fn tidy(&self, plugin: &Path) -> Result<()> {
        let plugin = vault::resolved(plugin);
        settings::edit(&folder().join("trustedFolders.json"), |trusted| {
            if let Value::Object(trusted) = trusted {
                trusted.retain(|folder, _| Path::new(folder) != plugin);
            }
        })?;

        // This file is signed as a whole, so our entry can go only if it is the only one.
        let hashes = folder().join("extension_integrity.json");
        let store = settings::read_json(&hashes)?["store"].take();
        match store.as_object().is_some_and(|it| it.keys().eq([NAME])) {
            true => settings::remove(&hashes),
            false => Ok(()),
        }
    }

    fn strict_notice(&self) -> Result<&'static str> {
        bail!(
            "My Bridge cannot have Gemini CLI's sandbox deny writes to a vault; connect without --strict"
        )
    }

    fn next_step(&self) -> &'static str {
        "Restart Gemini CLI."
    }

    fn rules(&self, _: &GuardedPaths, _: bool) -> Vec<String> {
        Vec::new()
    }

    fn has_rule(&self, _: &str, _: &str) -> bool {
        false
    }

    fn with_rules(&self, text: &str, _: &[String], _: bool) -> Result<(String, AddedSettings)> {
        Ok((text.to_owned(), AddedSettings::default()))
    }

    fn without_rules(&self, text: &str, _: &AddedSettings) -> Result<String> {
        Ok(text.to_owned())
    }

    fn restored(&self, text: &str, _: &str) -> Result<String> {
        Ok(text.to_owned())
    }

    fn check(&self, text: &str, _: bool) -> Result<()> {
        ensure!(is_linked(), "the extension {NAME} is not installed");

        let enablement = folder().join("extensions/extension-enablement.json");
        let enablement = settings::read_json(&enablement)?;
        let overrides = enablement[NAME]["overrides"].as_array().into_iter();
        let mut overrides = overrides.flatten().filter_map(Value::as_str);
        if let Some(place) = overrides.find_map(|rule| rule.strip_prefix('!')) {
            bail!("the extension {NAME} is disabled in {place}");
        }

        let hooks = &parse(text).unwrap_or_default()["hooksConfig"];
        let mut disabled = hooks["disabled"].as_array().into_iter().flatten();
        ensure!(
            hooks["enabled"] != false && disabled.all(|name| name != NAME),
            "hooksConfig in its settings turns the hooks off; remove that"
        );
        Ok(())
    }
}

/// Its settings may have comments.
fn parse(text: &str) -> Result<Value> {
    let lines = text.lines().filter(|line| !line.trim().starts_with("//"));
    settings::parse(&lines.collect::<Vec<_>>().join("\n"))
}

/// The paths that `typed` may mean. Gemini CLI accepts a leading `@`, a URL, and `%20` for a space.
fn meanings(message: &HookMessage, typed: &str) -> Vec<PathBuf> {
    let bare = typed.trim().trim_start_matches('@').replace('\0', "");
    let of_url = url::Url::parse(&bare).ok();
    let of_url = of_url.and_then(|url| url.to_file_path().ok());
    let decoded = percent_decode_str(&bare).decode_utf8_lossy();

    let mut paths = Vec::from([typed, &bare, &decoded].map(|text| message.path(text)));
    paths.extend(of_url);
    paths.dedup();
    paths
}

/// The files that `@file` put into a prompt. No tool hook fires for them, but the prompt has a
/// heading for each.
fn mentions(message: &HookMessage) -> FileAccesses {
    let headings = message.prompt.split("Content from @").skip(1);
    let names = headings.filter_map(|rest| rest.lines().next()?.trim_end().strip_suffix(':'));
    FileAccesses::of(names.map(|name| message.path(name)), Access::Read)
}

fn globs(folders: &[PathBuf], patterns: &[&str]) -> FileAccesses {
    let mut accesses = FileAccesses::default();
    for folder in folders {
        for pattern in patterns {
            accesses
                .uses
                .extend(FileAccesses::of_glob(folder, pattern).uses);
        }
    }
    accesses
}
