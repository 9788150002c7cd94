use notes::transplant::Part;

use crate::changes::append;
use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{Force, move_part};
use crate::fixture::{Fixture, assert_refused, hiding};
use crate::{Draft, Limits};

const PLUGINS: (&str, &str) = (
    ".obsidian/community-plugins.json",
    r#"["templater-obsidian","dataview"]"#,
);
const CODE: [&str; 11] = [
    "<% tp.user.run() %>",
    "<%+ run() %>",
    "&lt;%+ run() %&gt;",
    "\\<%_ *+ run() %>",
    "```dataviewjs\nrun()\n```",
    "> - ~~~~ DataviewJS\n>   run()",
    "```dataview&#106;s\nrun()\n```",
    "`$= run()`",
    "```\n$= run()\n```",
    "<code>$= run()</code>",
    "<CODE><b></b>$= run()</CODE>",
];

#[test]
fn an_agent_under_limits_writes_no_code_by_any_road() {
    let vault = Fixture::limited(&[PLUGINS, ("N.md", "n\n")], hiding("Diary"));
    for code in CODE {
        let card = serde_json::json!({ "nodes": [{ "id": "1", "type": "text", "text": code }] })
            .to_string();

        assert_refused(
            vault.write(|draft| new_note(draft, "New", code)),
            "forbidden",
        );
        assert_refused(vault.write(|draft| append(draft, "N", code)), "forbidden");
        assert_refused(
            vault.write(|draft| new_note(draft, "C.canvas", &card.replace('<', "\\u003c"))),
            "forbidden",
        );
    }
}

#[test]
fn code_cannot_be_put_together_or_changed_in_steps() {
    let block = "```dataviewjs\nown()\n```\n``$= `a` ``\n";
    let vault = Fixture::limited(
        &[PLUGINS, ("N.md", "<% run()"), ("Own.md", block)],
        hiding("Diary"),
    );

    assert_refused(vault.write(|draft| append(draft, "N", "%>")), "forbidden");
    for (old, new) in [
        ("own()", "own(); run()"),
        ("own()\n", "own()\n    ```\nrun()\n"),
        ("`a` ", "`a`; run() "),
    ] {
        assert_refused(
            vault.write(|draft| set_text(draft, "Own", &block.replace(old, new))),
            "forbidden",
        );
    }
}

#[test]
fn the_owners_code_stays_and_comes_with_a_template() {
    let own = "<% tp.user.own() %>\r\n```dataviewjs\r\nown()\r\n```";
    let daily = (".obsidian/daily-notes.json", r#"{"template":"Own"}"#);
    let vault = Fixture::limited(&[PLUGINS, daily, ("Own.md", own)], hiding("Diary"));

    vault
        .write(|draft| append(draft, "Own", "`= this.file.name` costs $5"))
        .unwrap();
    vault
        .write(|draft| append(draft, "daily:2031-02-03", "tea"))
        .unwrap();
    vault.undo(None).unwrap();

    vault.put(
        ".obsidian/plugins/templater-obsidian/data.json",
        r#"{"trigger_on_file_creation":true}"#,
    );
    assert_refused(
        vault.write(|draft| append(draft, "daily:2031-02-03", "tea")),
        "forbidden",
    );
}

#[test]
fn the_owners_code_cannot_be_moved_into_a_note_that_would_run_it() {
    let trigger = (
        ".obsidian/plugins/templater-obsidian/data.json",
        r#"{"trigger_on_file_creation":true}"#,
    );
    let own = ("Own.md", "- [ ] <% tp.date.now() %>\n");
    let vault = Fixture::limited(&[PLUGINS, trigger, own], hiding("Diary"));

    let moved = vault.write(|draft| {
        let note = crate::changes::find_note(draft, "Own")?;
        move_part(draft, &note, Part::Task(1), "New", Force::Off)
    });
    assert_refused(moved, "forbidden");
}

#[test]
fn code_is_only_text_where_it_is_allowed_or_cannot_run() {
    let allowed = Limits {
        allow_commands: vec!["templater".to_owned()],
        ..hiding("Diary")
    };
    let write_all = |draft: &mut Draft<'_>| new_note(draft, "New", &CODE.join("\n\n"));

    Fixture::new(&[PLUGINS]).write(write_all).unwrap();
    Fixture::limited(&[PLUGINS], allowed)
        .write(write_all)
        .unwrap();
    Fixture::limited(&[(PLUGINS.0, "[]")], hiding("Diary"))
        .write(write_all)
        .unwrap();
}

const DRAWING_AND_TASKS: [(&str, &str); 2] = [
    (
        PLUGINS.0,
        r#"["obsidian-excalidraw-plugin","obsidian-tasks-plugin"]"#,
    ),
    (
        ".obsidian/plugins/obsidian-excalidraw-plugin/data.json",
        r#"{"startupScriptPath":"Start"}"#,
    ),
];
const NO_CODE: &str = "forbidden: this would put code";

fn with_drawings_and_tasks(notes: &[(&str, &str)]) -> Fixture {
    Fixture::limited(&[&DRAWING_AND_TASKS, notes].concat(), hiding("Diary"))
}

#[test]
fn no_script_of_excalidraw_is_made_changed_or_moved_into_place() {
    let vault =
        with_drawings_and_tasks(&[("Excalidraw/Scripts/Own.md", "own()"), ("Mine/N.md", "n")]);

    for path in ["Start", "excalidraw/scripts/Deep/New"] {
        assert_refused(vault.write(|draft| new_note(draft, path, "run()")), NO_CODE);
        assert_refused(
            vault.write(|draft| move_note(draft, "Mine/N", path)),
            NO_CODE,
        );
    }
    assert_refused(vault.write(|draft| append(draft, "Own", "run()")), NO_CODE);
    let as_folder = vault.write(|draft| move_note(draft, "Mine", "Excalidraw/Scripts/Mine"));
    assert_refused(as_folder, NO_CODE);

    vault
        .write(|draft| new_note(draft, "Excalidraw/Starting", "run()"))
        .unwrap();
}

#[test]
fn no_code_for_excalidraw_or_tasks_is_written_into_a_note() {
    let vault = with_drawings_and_tasks(&[]);
    for code in [
        "---\nexcalidraw-onload-script: run()\n---\n",
        "---\n\"excalidraw-onload-scrip\\x74\": run()\n---\n",
        "---\nexcalidraw-onload-script: run()\nbroken: [\n---\n",
        "```tasks\nfilter by function run()\n```",
        "> ```tasks\r\n> (done) OR (Filter BY function run())\r\n> ```",
        "```tasks\nsort by \\\n  function run()\n```",
        "```tasks\npath includes {{run()}}\n```",
        "```tasks\n{{query.file.filenameWithoutExtension}}\n```",
        "---\nTQ_extra_instructions: |\n  done\n  group by function run()\n---\n",
    ] {
        assert_refused(vault.write(|draft| new_note(draft, "New", code)), NO_CODE);
    }

    let plain = "---\nabout: sort by function\n---\n```tasks\ndue {{date:YYYY-MM-DD}}\npath includes {{query.file.path}}\n```\nWe group by function.";
    vault.write(|draft| new_note(draft, "New", plain)).unwrap();
    assert_refused(
        vault.write(|draft| move_note(draft, "New", "{{run()}}")),
        NO_CODE,
    );
}

#[test]
fn the_owners_query_may_change_around_its_code_but_is_given_none() {
    let own = "---\nmore: done\n---\n```tasks\n{{query.file.property('more')}}\nsort by function own()\n```\n";
    let vault = with_drawings_and_tasks(&[("Own.md", own)]);
    let replace = |old, new| vault.write(|draft| set_text(draft, "Own", &own.replace(old, new)));

    assert_refused(replace("own()", "own() \\\n+ run()"), NO_CODE);
    assert_refused(replace("done", "filter by function run()"), NO_CODE);
    replace("own()\n", "own()\nlimit 5\n").unwrap();
}
