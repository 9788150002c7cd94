//! What a client does with its own tools.

use super::*;
use crate::fixture::{assert_refused, path, protecting};

#[test]
fn a_call_on_one_file_takes_no_other_change_along() {
    let vault = tracked(&[("A.md", "a\n"), ("B.md", "b\n")]);
    vault.put("B.md", "by hand\n");
    vault.put("A.md", "by the client\n");

    let call_report = after_call(&vault.vault, ScanScope::Files(&[path("a.md")]));
    assert_eq!(call_report.changed, [path("A.md")]);
    assert_eq!(call_report.report(), None);

    vault.undo(call_report.op.as_ref()).unwrap();
    assert_eq!(vault.changes(), "B.md: \"by hand\\n\"\n");
}

#[test]
fn links_and_queries_follow_several_moves_within_the_same_operation() {
    let query = |folder| format!("```dataview\nLIST FROM \"{folder}\"\n```\n");
    let home = format!("[[A]] ![[p.png]]\n{}", query("F"));
    let vault = tracked(&[
        ("A.md", "[b](./B.md)\n"),
        ("B.md", "[a](./A.md)\n"),
        ("F/N.md", "n\n"),
        ("p.png", "p"),
        ("Home.md", &home),
    ]);
    for (from, to) in [
        ("A.md", "X/Z.md"),
        ("B.md", "Y/B.md"),
        ("F", "G"),
        ("p.png", "q.png"),
    ] {
        mv(&vault, from, to);
    }

    let call_report = after_call(&vault.vault, ScanScope::Vault);
    assert_eq!(
        vault.text("Home.md"),
        format!("[[Z]] ![[q.png]]\n{}", query("G"))
    );
    assert_eq!(vault.text("X/Z.md"), "[b](../Y/B.md)\n");
    assert_eq!(vault.text("Y/B.md"), "[a](../X/Z.md)\n");
    assert_eq!(
        (call_report.rewritten.len(), call_report.broken.len()),
        (3, 0)
    );

    assert_eq!(operations(&vault.vault).len(), 1);
    vault.undo(call_report.op.as_ref()).unwrap();
    assert_eq!(vault.changes(), "");
}

#[test]
fn links_do_not_follow_a_backup() {
    let vault = tracked(&[("A.md", "a\n"), ("Home.md", "[[A]]\n")]);
    mv(&vault, "A.md", "A old.md");
    vault.put("A.md", "new\n");

    assert_eq!(after_call(&vault.vault, ScanScope::Vault).report(), None);
    assert_eq!(vault.text("Home.md"), "[[A]]\n");
}

#[test]
fn the_client_hears_what_it_broke() {
    let vault = tracked(&[
        ("N.md", "---\ntitle: a\n---\n# Goals\n"),
        ("Gone.md", "g\n"),
        ("p.png", "p"),
        ("In.md", "[[N#Goals]]\n[[Gone]]\n[[Never there]]\n"),
    ]);
    vault.put("N.md", "---\ntitle: a: b\n---\n# Aims\n");
    rm(&vault, "Gone.md");
    rm(&vault, "p.png");

    let report = after_call(&vault.vault, ScanScope::Vault).report().unwrap();
    for told in [
        "In.md, line 1: N#Goals",
        "In.md, line 2: Gone",
        "YAML of N.md",
        "kept of p.png",
    ] {
        assert!(report.contains(told), "{report}");
    }
    assert!(!report.contains("Never there"), "{report}");
}

#[test]
fn an_edit_alone_may_break_a_link() {
    for (edited, broken) in [
        ("# Aims\n[[In]]\n", &["N#Goals"][..]),
        ("# Goals\n[[Im]]\n", &["Im"]),
        ("# Goals\n", &[]),
    ] {
        let vault = tracked(&[("N.md", "# Goals\n[[In]]\n"), ("In.md", "[[N#Goals]]\n")]);
        vault.put("N.md", edited);

        let links = after_call(&vault.vault, ScanScope::Vault).broken;
        let targets: Vec<String> = links.into_iter().map(|link| link.target).collect();
        assert_eq!(targets, broken, "{edited}");
    }
}

#[test]
fn passing_a_limit_marks_the_operation_and_names_nothing_hidden() {
    let limits = Limits {
        hide: vec!["Diary".to_owned()],
        protect: vec!["Keep".to_owned()],
        review: vec!["Work".to_owned()],
        no_trash: true,
        ..Limits::default()
    };
    let files = ["Diary/D.md", "Keep/K.md", "Work/W.md"].map(|name| (name, "old\n"));
    let vault = tracked_with(&files, limits);
    vault.put("Diary/D.md", "newer\n");
    vault.put("Work/W.md", "newer\n");
    rm(&vault, "Keep/K.md");

    let report = after_call(&vault.vault, ScanScope::Vault).report().unwrap();
    assert!(!report.contains("D.md"), "{report}");
    assert_eq!(
        operations(&vault.vault)[0]
            .observed
            .clone()
            .unwrap()
            .broken_limits,
        [
            "a file that is off limits was changed",
            "changed although protected: Keep/K.md",
            "changed without review: Work/W.md",
            "done although turned off: delete",
        ]
    );
}

#[test]
fn link_updates_obey_the_limits() {
    let limits = Limits {
        protect: vec!["Keep".to_owned()],
        review: vec!["Work".to_owned()],
        ..Limits::default()
    };
    let files = [
        ("A.md", "a"),
        ("Keep/K.md", "[[A]]"),
        ("Work/W.md", "[[A]]"),
    ];
    let vault = tracked_with(&files, limits);
    mv(&vault, "A.md", "B.md");

    let call_report = after_call(&vault.vault, ScanScope::Vault);
    assert_eq!(vault.changes(), "A.md is gone\nB.md: \"a\"\n");
    assert_eq!(call_report.broken.len(), 2);

    let reviewer = vault.vault.reviewer(&Budget::unlimited()).unwrap();
    reviewer
        .approve(&call_report.waiting.unwrap(), crate::FileChoice::All)
        .unwrap();
    assert_eq!(
        [vault.text("Keep/K.md"), vault.text("Work/W.md")],
        ["[[A]]", "[[B]]"]
    );
}

#[test]
fn only_the_owner_can_repair_a_protected_file() {
    let vault = tracked_with(
        &[("Keep/A.md", "a"), ("Keep/B.md", "b")],
        protecting("Keep"),
    );
    vault.put("Keep/A.md", "damaged");
    mv(&vault, "Keep/B.md", "B.md");
    let op = after_call(&vault.vault, ScanScope::Vault).op;
    assert_refused(vault.undo(op.as_ref()), "forbidden: the owner has put");

    let writer = vault
        .vault
        .writer(Author::owner(), &Budget::unlimited())
        .unwrap();
    let history = vault
        .vault
        .history(writer.reader())
        .asked_by(&Author::owner());
    writer
        .write(|draft| crate::changes::undo(draft, &history, op.as_ref()))
        .unwrap();
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_move_is_not_undone_without_its_link_updates() {
    let vault = tracked(&[("A.md", "a"), ("Home.md", "[[A]]"), ("C.md", "c")]);
    mv(&vault, "A.md", "B.md");
    vault.put("C.md", "edited");
    let op = after_call(&vault.vault, ScanScope::Vault).op;

    let (reader, only) = (vault.reader(), crate::FileChoice::Only("B.md"));
    let history = vault.vault.history(&reader);
    vault
        .write(|draft| crate::changes::undo_part(draft, &history, op.as_ref(), only))
        .unwrap();
    assert_eq!(vault.changes(), "C.md: \"edited\"\n");
}
