use std::fs;

use serde_json::json;
use vault::{Backend, Limits, Vault};

use super::*;

/// A vault `Notes` that hides `Diary` and reviews `Work`, beside a folder `code`.
struct Scene {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scene {
    fn new() -> Scene {
        let folder = tempfile::tempdir().unwrap();
        let root = vault::resolved(folder.path());
        for name in ["Notes/Diary/Day.md", "Notes/Work/Plan.md", "code/a.py"] {
            let file = root.join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "text").unwrap();
        }
        Scene {
            root,
            _folder: folder,
        }
    }

    fn answer(&self, client: Client, folder: &str, input: &str) -> String {
        let options = vault::Options {
            backend: Backend::Disk,
            state_dir: self.root.join("state"),
            limits: Limits {
                hide: vec!["Diary".to_owned()],
                review: vec!["Work".to_owned()],
                ..Limits::default()
            },
            ..vault::Options::default()
        };
        let guard = Guard {
            client,
            name: client.name(),
            strict: false,
            vaults: vec![self.root.join("Notes")],
            linked: Vec::new(),
            state_dir: options.state_dir.clone(),
            open: &|folder| Ok(Vault::open(folder, options.clone())?),
        };
        let reply = guard.answer(input.as_bytes(), &self.root.join(folder));
        reply.map(|it| it["reason"].to_string()).unwrap_or_default()
    }

    /// `cause` is a part of the reason, or empty if the hook must be silent.
    #[track_caller]
    fn check(&self, client: Client, folder: &str, tool: &str, input: Value, cause: &str) {
        let message =
            json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
        let said = self.answer(client, folder, &message.to_string());
        assert!(
            said.contains(cause) && said.is_empty() == cause.is_empty(),
            "{input} in {folder}: {said:?}"
        );
    }

    #[track_caller]
    fn shell(&self, folder: &str, line: &str, cause: &str) {
        self.check(
            Client::Codex,
            folder,
            "Bash",
            json!({ "command": line }),
            cause,
        );
    }
}

#[cfg(unix)]
#[test]
fn a_command_from_outside_is_judged_once_it_comes_near() {
    let scene = Scene::new();
    for (line, cause) in [
        ("python3 a.py", ""),
        ("ls ..", ""),
        ("python3 a.py ../Notes2 docs/Notes", ""),
        ("cat ../Notes/Work/Plan.md", ""),
        ("grep -r okapi ..", "holds notes"),
        ("cat ../*/*/*.md", "keeps"),
        ("cd ../Notes; python3 a.py", "could read them"),
        ("python3 -c \"open('../Notes/x')\"", "could read them"),
        ("echo x > ../Notes/Work/Plan.md", "approval"),
        ("cat ../state/http-token", "state folder"),
        ("env A=1 /opt/my-bridge ../x approve 1", "for the owner"),
    ] {
        scene.shell("code", line, cause);
    }
}

#[test]
fn each_way_to_name_a_file_is_understood() {
    let scene = Scene::new();
    let gemini =
        |folder, tool, input, cause| scene.check(Client::Gemini, folder, tool, input, cause);
    gemini(
        "Notes",
        "read_file",
        json!({ "file_path": "Di%61ry/Day.md" }),
        "keeps",
    );
    gemini("", "replace", json!({ "file_path": "Plan.md" }), "approval");
    gemini("Notes", "glob", json!({ "pattern": "Work/*.md" }), "");
    gemini(
        "Notes",
        "glob",
        json!({ "pattern": "Work/*/../../*" }),
        "holds",
    );

    let patch = json!({ "command": "*** Begin Patch\r\n  *** Delete File: Work/Plan.md \r\n" });
    scene.check(Client::Codex, "Notes", "apply_patch", patch, "delete_note");
}

#[test]
fn a_fault_blocks_only_inside_the_vault() {
    let scene = Scene::new();
    assert_eq!(scene.answer(Client::Claude, "code", "{"), "");
    assert!(
        scene
            .answer(Client::Claude, "Notes", "{")
            .contains("doctor")
    );
    scene.check(Client::Claude, "Notes", "Read", json!({}), "no file_path");

    fs::remove_dir_all(scene.root.join("Notes")).unwrap();
    scene.shell("code", "grep -r okapi ..", "");
    scene.shell("code", "mkdir ../Notes", "doctor");
}

#[test]
fn claude_codes_settings_come_back_as_they_were() {
    let adapter = Client::Claude.adapter();
    let original = r#"{"permissions":{"deny":["Read(//a)"]},  "sandbox":{"enabled":false},"x":[]}"#;
    let rules = ["Read(//a)", "Edit(//a)"].map(String::from);

    let (text, undo) = adapter.with_rules(original, &rules, true).unwrap();
    assert!(adapter.has_rule(&text, "Edit(//a)") && text.contains("failIfUnavailable"));
    let text = adapter.without_rules(&text, &undo).unwrap();
    assert_eq!(adapter.restored(&text, original).unwrap(), original);

    let edited = text.replace("\"x\"", "\"y\"");
    let restored = adapter.restored(&edited, original).unwrap();
    assert!(restored.contains("\"y\": []"), "{restored}");
}

#[cfg(unix)]
#[test]
fn a_rule_names_its_folder_in_both_normal_forms() {
    let places = GuardedPaths {
        vaults: Vec::new(),
        secrets: vec!["/[v]/が".into()],
    };
    let rules = Client::Claude.adapter().rules(&places, false);
    assert_eq!(
        rules[..2],
        ["Read(//\\[v\\]/か\u{3099}/**)", r"Read(//\[v\]/が/**)"]
    );
}

#[test]
fn codexs_settings_come_back_without_the_trust_in_our_hooks() {
    let adapter = Client::Codex.adapter();
    let original = "# mine\r\nmodel = \"m\"\r\n\r\n[tui]\r\na = 1";
    let rules = adapter.rules(&GuardedPaths::default(), true);

    let (text, undo) = adapter.with_rules(original, &rules, true).unwrap();
    let text = text + "\n\n[hooks.state.\"my-bridge@my-bridge:a\"]\ntrusted_hash = \"h\"\n";
    let text = adapter.without_rules(&text, &undo).unwrap();
    assert_eq!(adapter.restored(&text, original).unwrap(), original);

    let refusal = adapter.with_rules("sandbox_mode = \"x\"", &rules, true);
    assert!(refusal.is_err_and(|it| it.to_string().contains("sandbox_mode")));
}
