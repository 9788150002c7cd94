//! The plugin that a client installs: the server, the hooks and the skill.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::quoting::{posix, powershell};
use super::request::ConnectRequest;
use super::settings::pretty;
use super::{Client, NAME};

pub(super) const SKILL_FILE: &str = "plugin/skills/obsidian-vault/SKILL.md";
pub(super) const HOOKS_FILE: &str = "plugin/hooks/hooks.json";
/// How long a client waits for a hook. A move can rewrite thousands of notes.
pub(super) const HOOK_SECONDS: u64 = 120;

const FAILURE_ADVICE: &str = "My Bridge cannot run, so this call in the vault is blocked. Ask the owner to \
    install it again and run my-bridge doctor, or to remove its plugin from this client.";

/// How a client names its hooks.
pub(super) struct Hooks {
    /// The hook that runs before a prompt is sent, for a client in which no deny rule guards
    /// `@file`.
    pub prompt: Option<&'static str>,
    pub before: &'static str,
    pub after: &'static [&'static str],
    /// Its own tools that only read, and those that can write, each as alternatives of a regex.
    pub readers: &'static str,
    pub writers: &'static str,
}

/// Each file's path in the plugin's folder, and its text.
pub(super) fn files(request: &ConnectRequest) -> Vec<(&'static str, String)> {
    let mut servers = Map::new();
    if !request.has_server {
        let server = json!({ "command": request.binary, "args": request.arguments() });
        servers.insert(NAME.to_owned(), server);
    }

    let description = "Your Obsidian vault, within your limits";
    let mut manifest =
        json!({ "name": NAME, "version": crate::VERSION, "description": description });
    let mut files = vec![(HOOKS_FILE, hooks(request))];

    if request.client == Client::Gemini {
        manifest["mcpServers"] = servers.into();
        files.push(("plugin/gemini-extension.json", manifest));
    } else {
        let plugins = [json!({ "name": NAME, "source": "./plugin" })];
        let market = json!({ "name": NAME, "owner": { "name": "My Bridge" }, "plugins": plugins });
        files.extend([
            (".claude-plugin/marketplace.json", market),
            ("plugin/.claude-plugin/plugin.json", manifest),
            ("plugin/.mcp.json", json!({ "mcpServers": servers })),
        ]);
    }

    let files = files.iter().map(|(name, json)| (*name, pretty(json)));
    let skill = (SKILL_FILE, include_str!("skill.md").to_owned());
    files.chain([skill]).collect()
}

fn hooks(request: &ConnectRequest) -> Value {
    let names = request.client.adapter().hooks();
    let entry = |tools: &str, guarded: &[PathBuf]| {
        let mut hook = json!({ "type": "command", "command": command(request, guarded) });
        if request.client == Client::Gemini {
            hook["name"] = NAME.into();
            hook["timeout"] = (HOOK_SECONDS * 1000).into();
        } else {
            hook["timeout"] = HOOK_SECONDS.into();
            // Failing closed adds only the case of a hook that hangs. It is not set for Codex,
            // which would also block every call, in every project, while a changed hook waits to be
            // trusted again.
            if request.client == Client::Claude && !guarded.is_empty() {
                hook["onFailure"] = "block".into();
            }
        }
        json!([{ "matcher": format!("^({tools})$"), "hooks": [hook] }])
    };

    let all = format!("{}|{}", names.readers, names.writers);
    let mut events = json!({ names.before: entry(&all, &request.vaults) });
    for &event in names.after {
        events[event] = entry(names.writers, &[]);
    }
    if let Some(event) = names.prompt {
        events[event] = entry("", &request.vaults);
        events[event][0]["matcher"] = "*".into();
    }
    json!({ "hooks": events })
}

/// Runs the hook. If the binary is gone or crashes, the command blocks a call that runs in one of
/// the `guarded` folders or names it, and is silent for any other.
fn command(request: &ConnectRequest, guarded: &[PathBuf]) -> String {
    let arguments = request.arguments();
    let mut words = vec![request.binary.as_str()];
    words.extend(arguments.iter().map(String::as_str));
    words.extend(["hook", request.client.name()]);
    words.extend(request.strict.then_some("--strict"));

    // Claude Code brings Git Bash to Windows.
    if cfg!(windows) && request.client != Client::Claude {
        in_powershell(&words, guarded)
    } else {
        in_posix_shell(&words, guarded)
    }
}

fn in_posix_shell(words: &[&str], guarded: &[PathBuf]) -> String {
    let run = format!("{} 2>/dev/null", posix(words));
    if guarded.is_empty() {
        return format!("{run} || true");
    }

    let mut patterns = Vec::new();
    for folder in guarded {
        let in_json = json!(folder.to_string_lossy()).to_string();
        let in_json = posix(&[&in_json[1..in_json.len() - 1]]);
        patterns.push(format!("*{in_json}[!A-Za-z0-9._-]*"));
    }
    let (patterns, advice) = (patterns.join("|"), posix(&[FAILURE_ADVICE]));
    format!(r#"{run} || case "$(pwd -P)/$(cat)" in {patterns}) echo {advice} >&2; exit 2;; esac"#)
}

fn in_powershell(words: &[&str], guarded: &[PathBuf]) -> String {
    let text = |text: &str| powershell(&[text]).trim_start_matches("& ").to_owned();
    let is_in = |folder: &PathBuf| {
        let folder = text(&format!("{}\\", folder.display()));
        format!(r"((Get-Location).Path + '\').StartsWith({folder}, 'OrdinalIgnoreCase')")
    };

    let mut fallback = String::new();
    if !guarded.is_empty() {
        let tests: Vec<String> = guarded.iter().map(is_in).collect();
        let (tests, advice) = (tests.join(" -or "), text(FAILURE_ADVICE));
        fallback = format!("if ({tests}) {{ [Console]::Error.WriteLine({advice}); exit 2 }}");
    }
    let run = powershell(words);
    format!("try {{ {run}; if ($LASTEXITCODE) {{ throw }} }} catch {{ {fallback} }}; exit 0")
}
