//! What is blocked before a command, and what is recorded after it.

use vault::{HistoryFilter, IfMissing};

use super::*;

impl Desk {
    fn tracked() -> Desk {
        let desk = Desk::new(Limits::default());
        let vault = desk.open(&desk.root.join("Notes")).unwrap();
        let begun = vault.snapshot(IfMissing::Await, &|_, _| (), &Budget::unlimited());
        begun.unwrap();
        desk
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.root.join(from), self.root.join(to)).unwrap();
    }

    /// What the agent is told.
    fn after(&self, folder: &str, call: &Value) -> Option<String> {
        let reply = self.send("PostToolUse", folder, call);
        let told = reply["hookSpecificOutput"]["additionalContext"].as_str();
        assert_eq!(told.is_none(), reply.is_null(), "{reply}");
        told.map(str::to_owned)
    }

    /// Each operation's client, tool and files, the oldest first.
    fn history(&self) -> Vec<String> {
        let vault = self.open(&self.root.join("Notes")).unwrap();
        let reader = vault.reader(&Budget::unlimited()).unwrap();
        let logged = vault.history(&reader).operations(&HistoryFilter::default());

        let operations = logged.unwrap().into_iter().rev().map(|it| it.operation);
        let describe = |it: vault::Operation| {
            let mut files = it.changed;
            files.sort();
            let files = notes::text::listing(files);
            match it.author.client.as_str() {
                "agent" => format!("{}: {files}", it.author.tool),
                other => format!("{other}: {files}"),
            }
        };
        operations.map(describe).collect()
    }
}

#[test]
fn a_command_from_outside_is_judged_once_it_comes_near() {
    let desk = Desk::new(hiding_diary_and_reviewing_work());
    for (line, cause) in [
        ("python3 a.py ../Notes2 docs/Notes", ""),
        ("cat ../Notes/Work/Plan.md", ""),
        ("grep -r okapi ..", "holds notes"),
        ("cat ../*/*/*.md", "keeps"),
        ("cd ../Notes; python3 a.py", "could read them"),
        ("python3 -c \"open('../Notes/x')\"", "could read them"),
        ("echo x > ../Notes/Work/Plan.md", "approval"),
        ("env A=1 /opt/my-bridge ../x approve 1", "for the owner"),
    ] {
        desk.before("code", &shell(line), cause);
    }
}

#[test]
fn a_glob_that_climbs_out_of_its_folder_is_judged_by_what_it_matches() {
    let desk = Desk::new(hiding("Diary"));
    desk.put("code/src/b.py", "");

    desk.before("code", &shell("cat */../../Notes/D*/*"), "keeps");
    desk.before("code", &shell("rm */../../N*/D*/*"), "keeps");
    desk.before("code", &shell("cat */../../Notes/W*/*"), "");
}

#[test]
fn a_script_is_blocked_only_if_it_names_the_vault_itself() {
    let desk = Desk::new(hiding("Diary"));
    let full = desk.root.join("Notes").display().to_string();

    for (folder, named, is_blocked) in [
        ("", "Notes", true),
        ("", "./Notes/x", true),
        ("", "no'\"t\"'es", true),
        ("", "shared", true),
        ("code", "../Notes", true),
        ("code", &full, true),
        ("code", &format!("file://{full}"), true),
        ("code", &format!("/backup{full}"), false),
        ("code", "Notes", false),
        ("", "MyNotes", false),
        ("", "old-Notes", false),
        ("", "Notes.txt", false),
        ("", "docs/Notes", false),
    ] {
        let cause = if is_blocked { "could read them" } else { "" };
        desk.before(folder, &shell(&format!("node -e 'f({named})'")), cause);
    }
    desk.before("", &shell("echo Notes"), "");
}

#[test]
fn a_script_may_run_in_the_vault_while_nothing_is_hidden() {
    Desk::new(Limits::default()).before("Notes", &shell("python3 a.py"), "");
}

#[test]
fn a_call_that_stays_away_opens_no_vault() {
    let desk = Desk::new(hiding("Diary"));
    for line in ["python3 a.py", "ls ..", "rm ../Notes/../code/a.py"] {
        desk.before("code", &shell(line), "");
        assert_eq!(desk.after("code", &shell(line)), None);
    }
    assert_eq!(desk.opened.get(), 0);
}

#[test]
fn a_limit_holds_from_above_and_in_a_linked_folder() {
    let desk = Desk::new(hiding("Team/Pay"));
    for (line, cause) in [
        ("cat ../shared/Pay.md", "keeps"),
        ("cat ../shared/P*", "keeps"),
        ("rm -r ..", "off limits"),
        ("mv .. ../../elsewhere", "off limits"),
    ] {
        desk.before("code", &shell(line), cause);
    }
}

#[test]
fn of_the_state_folder_only_the_skill_may_be_read() {
    let desk = Desk::new(Limits::default());
    for (line, cause) in [
        (format!("cat state/clients/codex/{SKILL_FILE}"), ""),
        (
            format!("rm state/clients/codex/{SKILL_FILE}"),
            "state folder",
        ),
        ("cat state/oauth.json".to_owned(), "state folder"),
        ("node -e 'f(state/x)'".to_owned(), "state folder"),
    ] {
        desk.before("", &shell(&line), cause);
    }
}

#[test]
fn strict_blocks_every_write_to_the_vault_and_nothing_else() {
    let desk = Desk {
        strict: true,
        ..Desk::new(Limits::default())
    };
    for (line, cause) in [
        ("touch New.md", "go through My Bridge; use str_replace_note"),
        ("rm Home.md", "go through My Bridge; use delete_note"),
        ("cp Home.md ../code", ""),
    ] {
        desk.before("Notes", &shell(line), cause);
    }
}

#[test]
fn a_move_out_of_the_vault_is_a_deletion() {
    let desk = Desk::new(Limits {
        no_trash: true,
        ..Limits::default()
    });
    desk.before("Notes", &shell("mv Home.md Work"), "");
    desk.before("Notes", &shell("mv Home.md ../code"), "trash files");
}

#[test]
fn a_vault_that_cannot_be_read_blocks_a_search_from_above_unless_it_is_empty() {
    let desk = Desk::tracked();
    let (search, write) = (shell("grep -r tea .."), shell("touch ../Notes/A.md"));

    desk.put("Notes/.obsidian/plugins/my-bridge/data.json", "{");
    desk.before("code", &search, "doctor");

    // The mount point of a disk that is not there.
    desk.rename("Notes", "Away");
    fs::create_dir(desk.root.join("Notes")).unwrap();
    desk.before("code", &search, "");
    desk.before("code", &write, "doctor");

    fs::remove_dir(desk.root.join("Notes")).unwrap();
    desk.put("Notes", "a file");
    desk.before("code", &search, "doctor");
}

#[test]
fn a_failure_to_record_is_told_only_of_a_call_in_the_vault() {
    let desk = Desk::new(Limits::default());
    desk.rename("Notes", "Away");

    let told = desk.after("code", &shell("rm ../Notes/Home.md")).unwrap();
    assert!(told.contains("has not recorded"), "{told}");
    assert_eq!(desk.after("code", &shell("tar c ..")), None);
    assert_eq!(desk.after("code", &shell("cat ../Notes/Home.md")), None);
    assert_eq!(desk.after("Notes", &json!({ "tool_name": "Bash" })), None);
}

#[test]
fn what_changed_before_a_call_is_not_put_down_to_the_client() {
    for (folder, call, tool) in [
        ("Notes", shell("echo x > Home.md"), "Bash"),
        ("Notes", shell("python3 a.py"), "Bash"),
        ("code", shell("tar x .."), "Bash"),
        ("Notes", patch("*** Update File: Home.md"), "apply_patch"),
        ("", gemini("replace", "file_path", "Home.md"), "replace"),
    ] {
        let desk = Desk::tracked();
        desk.put("Notes/Home.md", "by hand\n");
        desk.before(folder, &call, "");
        desk.put("Notes/Home.md", "by the client\n");

        assert_eq!(desk.after(folder, &call), None);
        let by_client = format!("{tool}: Home.md");
        assert_eq!(desk.history(), ["outside: Home.md", &by_client], "{call}");
    }
}

#[test]
fn a_call_takes_along_no_change_that_it_cannot_have_made() {
    for (folder, call) in [
        ("Notes", shell("cat Home.md")),
        ("code", shell("grep -r tea ..")),
        ("Notes", patch("*** Update File: Work/Plan.md")),
    ] {
        let desk = Desk::tracked();
        desk.before(folder, &call, "");
        desk.put("Notes/Home.md", "by hand\n");

        assert_eq!(desk.after(folder, &call), None);
        assert_eq!(desk.history(), [""; 0], "{call}");
    }
}

#[test]
fn links_follow_a_move_by_a_command_that_ends_outside_the_vault() {
    for leaving in ["cd ../code", "pushd ../code", "popd"] {
        let desk = Desk::tracked();
        let call = shell(&format!("mv Work/Plan.md Work/Aims.md; {leaving}"));
        desk.before("Notes", &call, "");
        desk.rename("Notes/Work/Plan.md", "Notes/Work/Aims.md");

        let told = desk.after("code", &call).unwrap();
        assert!(told.contains("followed the move in:\n- Home.md"), "{told}");

        // The first hook's marker serves once.
        desk.put("Notes/Home.md", "by hand\n");
        desk.after("code", &call);
        assert_eq!(
            desk.history(),
            ["Bash: Home.md, Work/Aims.md, Work/Plan.md"]
        );
    }
}

#[test]
fn links_follow_a_move_that_a_patch_names_though_it_rewrites_the_note() {
    let desk = Desk::tracked();
    let call = patch("*** Update File: Work/Plan.md\n*** Move to: Aims.md");
    desk.before("Notes", &call, "");
    desk.put("Notes/Aims.md", "nothing like it\n");
    fs::remove_file(desk.root.join("Notes/Work/Plan.md")).unwrap();

    desk.after("Notes", &call);
    let home = fs::read_to_string(desk.root.join("Notes/Home.md")).unwrap();
    assert_eq!(home, "[[Aims]]\n");
}

#[test]
fn each_clients_events_come_before_or_after_a_call() {
    let desk = Desk::new(hiding("Diary"));
    let call = shell("rm Diary/Day.md");
    for event in ["PreToolUse", "BeforeTool"] {
        assert_eq!(desk.send(event, "Notes", &call)["decision"], "block");
    }

    desk.rename("Notes", "Away");
    for event in ["PostToolUse", "PostToolUseFailure", "AfterTool"] {
        let reply = desk.send(event, "Notes", &call);
        assert_eq!(reply["hookSpecificOutput"]["hookEventName"], event);
    }
    assert!(desk.send("SessionStart", "Notes", &call).is_null());
}
