//! The check of a file before and after a change, and the edits that are made right instead.

use notes::edit::conform;
use notes::harm::Edited;

const BOARD: &str = "---\nkanban-plugin: board\n---\n";
const SETTINGS: &str = "\n%% kanban:settings\n```\n{}\n```\n%%";

/// What the check says, which is the same for both kinds of line ending.
#[track_caller]
fn verdict(old: &str, new: &str) -> String {
    let [lf, crlf] = ["\n", "\r\n"].map(|ending| {
        let (old, new) = (old.replace('\n', ending), new.replace('\n', ending));
        let checked = Edited::new("N.md", Some(&old), &new).check();
        checked.err().map_or(String::new(), |cause| cause.message)
    });
    assert_eq!(lf, crlf);
    lf
}

#[track_caller]
fn assert_refused(old: &str, new: &str, cause: &str) {
    let verdict = verdict(old, new);
    assert!(verdict.contains(cause), "{new:?} gave {verdict:?}");
}

#[track_caller]
fn assert_passes(old: &str, new: &str) {
    assert_eq!(verdict(old, new), "", "{new:?}");
}

#[test]
fn no_link_goes_inside_another() {
    for nested in [
        "[[Ann|[[Ann|Ann Lee]]]]",
        "[[[[Ann]]]]",
        "[[[Ann]] Lee]]x [[[[Ann]] Lee]]",
        "[[Lee|[Ann](a.md)]]",
        "[[[Ann]]](https://e.example)",
        "[a [Ann](b.md) c](d.md)",
    ] {
        assert_refused("a\n", &format!("a\n{nested}\n"), "inside another on line 2");
        assert_passes(&format!("a {nested}"), &format!("b {nested}"));
    }

    for sound in [
        "[![a](b.png)](c.md) [![[b.png]]](c.md)",
        "[up:: [[Ann]]] ([[a]], [[b]]) [[[Ann]]] [[1, 2], [3]]",
        "`[[a|[[b]]]]` [[<% f('[[a]]') %>]]",
        "- [ ] [[a]](note)",
    ] {
        assert_passes("", sound);
    }
}

#[test]
fn nothing_is_swallowed_by_a_block_that_is_left_open() {
    for open in ["```sh\nmake\n", "~~~\n", "<!-- a\n", "%%\nhidden\n"] {
        let old = format!("# Log\n{open}");
        assert_refused(
            &old,
            &format!("{old}- [ ] water"),
            "line 2 of N.md is never closed",
        );
        assert_refused("# Log\n", &old, "on line 2 of N.md open");
    }
    assert_refused("```\na\n", "```\na\n```js\nb\n```\n", "never closed");

    assert_passes("```\na\n", "```\na\nb\n```\ntext");
    assert_passes("```\na\n", "text\n```\nb\n");
    assert_passes("> ```\n> a\n", "> ```\n> a\n\ntext");
    assert_passes("%% a %%\n", "%% a %%\n%%\nb\n%%\ntext");
}

#[test]
fn no_text_turns_into_code() {
    let below = "# B\ntext\n```js\ncode\n```\n";
    assert_refused(
        below,
        &format!("```\n{below}"),
        "turn line 2 of N.md into code",
    );
    assert_refused(
        &format!("a\n{below}z"),
        &format!("a\n```\n{below}y"),
        "into code",
    );
    assert_refused("# A\n- a\n\t- b\n", "# A\n\t- b\n", "turn line 2");
    assert_refused("# A\n- a\n\t- b\n\nz", "# A\n\t- b\n\ny", "turn line 2");

    assert_passes("a\nb\nc\n", "a\n```\nb\n```\nc\n");
    assert_passes("a\nb\nc\n", "a\n%%\nb\n%%\nc\n");
    assert_passes(
        "```\na\n\ntext\n```\nb\n```\n",
        "```\na\n```\ntext\n```\nb\n```\n",
    );
}

#[test]
fn a_note_gets_no_second_frontmatter_and_loses_no_first() {
    let own = "---\na: 1\n---\n";
    for rest in [
        own,
        "\n---\nb: [2]\n---\n",
        "<%* f() -%>\n---\nb: <% x %>: y\n---\n",
    ] {
        let old = if rest == own { own } else { rest };
        assert_refused(old, &format!("---\nk: 1\n---\n{rest}"), "second block");
    }
    assert_refused(
        own,
        &format!("# Title\n{own}"),
        "turn the properties of N.md into text",
    );

    assert_passes(own, &format!("{own}---\nA slide\n---\n"));
    assert_passes(own, "text");

    let slide = "\n---\nlayout: wide\n---\nb\n";
    assert_refused("a\n", &format!("a\n{slide}"), "second block");
    assert_passes(&format!("a\n{slide}"), &format!("a\n{slide}{slide}"));
    assert_passes("a\n", "a\n\n---\nNote: b\n\n---\n");
}

#[test]
fn a_board_gets_no_text_that_kanban_would_drop() {
    let board = |lanes: &str| format!("{BOARD}{lanes}\n***\n\n## Archive\n\n- [x] z\n{SETTINGS}");
    let old = board("## A\n\n**完了**\n- a\n");

    for (lanes, dropped) in [
        ("- top\n\n## A\n\n**完了**\n- a\n", "- top"),
        ("## A\n\n**完了**\n- a\n\nremark\n", "remark"),
        ("## A\n\n**完了**\n* b\n- a\n", "- a"),
        ("## A\n\n- a\n\n**完了**\n", "**完了**"),
        ("## A\n\n**Urgent**\n- a\n", "**Urgent**"),
    ] {
        assert_refused(&old, &board(lanes), &format!("would drop {dropped:?}"));
    }
    assert_refused(&old, &format!("{old}\n- last"), "would drop \"- last\"");
    assert_refused("text", &format!("{BOARD}text"), "would drop");

    assert_passes(&old, &board("## A\n\n- a\n  more\n\t- b\n\n- c\n\n## B\n"));
    assert_passes(&board("[[A]]\n"), &board("[[B]]\n"));
}

#[test]
fn a_drawing_gets_no_text_among_its_data() {
    let sketch = |own: &str, texts: &str| {
        format!(
            "---\nexcalidraw-plugin: parsed\n---\n{own}# Excalidraw Data\n## Text Elements\n{texts}\n\n\
             ## Drawing\n```json\n{{}}\n```\n"
        )
    };

    assert_refused(
        &sketch("", "a ^1"),
        &sketch("", "a ^1\nb"),
        "drawing's data",
    );
    assert_passes(&sketch("", "a ^1"), &sketch("b\n", "c ^1"));
}

#[test]
fn a_new_card_joins_its_lanes_list() {
    let board = |cards: &str| format!("{BOARD}## A\n{cards}\n## B\n* z\n");

    for (written, meant) in [
        ("* n\n- a\n", "- n\n- a\n"),
        ("- a\n1. n\n   * m\n+ o\n", "- a\n- n\n   * m\n- o\n"),
        ("* n\n- o\n", "* n\n* o\n"),
    ] {
        assert_eq!(conform(&board("- a\n"), &board(written)), board(meant));
    }
    assert_eq!(conform("- a\n", "* n\n- a\n"), "* n\n- a\n");
}

#[test]
fn a_new_link_in_a_table_stays_in_its_cell() {
    let split = "| h | i |\n|---|---|\n| [[Old|o]] |\n";

    for (old, written, meant) in [
        ("", "| [[A|a]] | b |\n|-|-|\n", "| [[A\\|a]] | b |\n|-|-|\n"),
        (
            split,
            &format!("{split}| ![[p.png|9]] | [[B\\|b]] |"),
            &format!("{split}| ![[p.png\\|9]] | [[B\\|b]] |"),
        ),
        (
            split,
            &split.replace("Old", "New"),
            &split.replace("Old", "New"),
        ),
        ("", "[[A|a]] | no table", "[[A|a]] | no table"),
    ] {
        assert_eq!(conform(old, written), meant);
    }
}
