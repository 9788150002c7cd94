//! The hook as a client meets it: a message before a call, and one after.

// Their commands are those of a POSIX shell.
#[cfg(unix)]
mod commands;

use std::cell::Cell;
use std::fs;

use vault::fixture::{hiding, reviewing};
use vault::{Backend, Limits, Options};

use super::*;

/// A vault `Notes`, beside a folder `code` and a folder `shared` that the vault's `Team` links to.
struct Desk {
    root: PathBuf,
    limits: Limits,
    strict: bool,
    /// How often the hook has opened the vault.
    opened: Cell<usize>,
    _folder: tempfile::TempDir,
}

fn shell(line: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": line }, "tool_use_id": "1" })
}

fn patch(headers: &str) -> Value {
    json!({ "tool_name": "apply_patch", "tool_input": { "command": headers } })
}

fn gemini(tool: &str, key: &str, value: &str) -> Value {
    json!({ "tool_name": tool, "tool_input": { key: value } })
}

fn hiding_diary_and_reviewing_work() -> Limits {
    Limits {
        hide: hiding("Diary").hide,
        ..reviewing("Work")
    }
}

impl Desk {
    fn new(limits: Limits) -> Desk {
        let folder = tempfile::tempdir().unwrap();
        let desk = Desk {
            root: resolved(folder.path()),
            limits,
            strict: false,
            opened: Cell::new(0),
            _folder: folder,
        };
        for (name, text) in [
            ("Notes/Home.md", "[[Plan]]\n"),
            ("Notes/Work/Plan.md", "plan\n"),
            ("Notes/Diary/Day.md", "day\n"),
            ("shared/Pay.md", "pay\n"),
            ("code/a.py", ""),
        ] {
            desk.put(name, text);
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("../shared", desk.root.join("Notes/Team")).unwrap();
        desk
    }

    fn put(&self, name: &str, text: &str) {
        let file = self.root.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    fn open(&self, folder: &Path) -> Result<Vault> {
        let options = Options {
            backend: Backend::Disk,
            state_dir: self.root.join("state"),
            limits: self.limits.clone(),
            linked_folders: vec![self.root.join("shared")],
            ..Options::default()
        };
        Ok(Vault::open(folder, options)?)
    }

    fn answer(&self, client: Client, folder: &str, input: &str) -> Value {
        let guard = Guard {
            client,
            name: "agent",
            strict: self.strict,
            vaults: vec![self.root.join("Notes")],
            linked: vec![self.root.join("shared")],
            state_dir: self.root.join("state"),
            open: &|folder| {
                self.opened.set(self.opened.get() + 1);
                self.open(folder)
            },
        };
        let reply = guard.answer(input.as_bytes(), &self.root.join(folder));
        reply.unwrap_or_default()
    }

    fn send(&self, event: &str, folder: &str, call: &Value) -> Value {
        let client = match call["tool_name"].as_str() {
            Some("Read") => Client::Claude,
            Some("Bash" | "apply_patch") => Client::Codex,
            _ => Client::Gemini,
        };
        let mut message = call.clone();
        message["hook_event_name"] = event.into();

        self.answer(client, folder, &message.to_string())
    }

    /// `cause` is a part of the reason for blocking the call, or empty if it must pass.
    #[track_caller]
    fn before(&self, folder: &str, call: &Value, cause: &str) {
        let reply = self.send("PreToolUse", folder, call);
        let reason = reply["reason"].as_str().unwrap_or_default();
        let is_as_expected = match cause {
            "" => reply.is_null(),
            _ => reply["decision"] == "block" && reason.contains(cause),
        };
        assert!(is_as_expected, "{call} in {folder}: {reply}");
    }
}

#[test]
fn each_way_to_name_a_file_is_understood() {
    let desk = Desk::new(hiding_diary_and_reviewing_work());

    let encoded = gemini("read_file", "file_path", "Di%61ry/Day.md");
    desk.before("Notes", &encoded, "keeps");
    desk.before("", &gemini("replace", "file_path", "Plan.md"), "approval");

    let padded = patch("*** Begin Patch\r\n  *** Delete File: Work/Plan.md \r\n");
    desk.before("Notes", &padded, "delete_note");
}

#[test]
fn a_glob_is_a_search_of_the_folder_above_its_first_wildcard() {
    let desk = Desk::new(hiding("Diary"));
    for (pattern, cause) in [
        ("Work/Plan.md", ""),
        ("Work/P*", ""),
        ("Work/*/../../*", "holds notes"),
        ("Work*", "holds notes"),
        ("Diary/{a,b}", "keeps"),
    ] {
        desk.before("Notes", &gemini("glob", "pattern", pattern), cause);
    }
    desk.before("Notes", &gemini("list_directory", "dir_path", "Work"), "");
    desk.before("Notes", &gemini("list_directory", "", ""), "holds notes");
}

#[test]
fn a_fault_blocks_only_inside_the_vault() {
    let desk = Desk::new(hiding("Diary"));
    assert!(desk.answer(Client::Claude, "code", "{").is_null());
    for (folder, cut_short) in [("Notes", "{"), ("code", r#"{"file_path": "../Notes/A"#)] {
        let reply = desk.answer(Client::Claude, folder, cut_short);
        assert!(reply["reason"].to_string().contains("doctor"), "{reply}");
    }
    desk.before("Notes", &json!({ "tool_name": "Read" }), "no file_path");

    fs::remove_dir_all(desk.root.join("Notes")).unwrap();
    desk.before("code", &shell("grep -r okapi .."), "");
    desk.before("code", &shell("mkdir ../Notes"), "doctor");
}
