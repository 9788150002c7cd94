use notes::Result;

use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{Force, Links, Rename, append, delete, edit, find, rename};
use crate::fixture::{Fixture, assert_refused, hiding, protecting, refusal, reviewing};
use crate::{BrokenLink, Draft, Limits};

/// The links that `plan` breaks in a small vault, as `path:line target`.
fn broken(plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Vec<String> {
    let files = [
        ("N.md", "# Plan\nfact ^f\n\n[[#Plan]]\n"),
        (
            "In.md",
            "[[N]]\n[[N#Plan]] ![[N#^f]]\n[[N#Never]] [[Nowhere]]\n",
        ),
        ("far/N.md", ""),
        ("Diary/D.md", "[[N#Plan]]"),
    ];
    let vault = Fixture::limited(&files, hiding("Diary"));

    listed(&vault.preview(plan).unwrap().broken)
}

fn listed(links: &[BrokenLink]) -> Vec<String> {
    let describe = |link: &BrokenLink| format!("{}:{} {}", link.path, link.line, link.target);
    links.iter().map(describe).collect()
}

fn move_without_relinking(draft: &mut Draft<'_>, from: &str, to: &str) -> Result<()> {
    let request = Rename {
        from,
        to,
        links: Links::Leave,
        force: Force::Off,
    };
    rename(draft, &request)
}

#[test]
fn links_into_a_lost_heading_or_block_are_broken() {
    assert_eq!(
        broken(|draft| set_text(draft, "N.md", "Plan\nfact ^f\n\n[[#Plan]]\n")),
        ["In.md:2 N#Plan", "N.md:4 #Plan"]
    );
    assert_eq!(
        broken(|draft| set_text(draft, "N.md", "# Plan\n")),
        ["In.md:2 N#^f"]
    );
}

#[test]
fn a_link_that_comes_to_reach_a_namesake_is_broken() {
    assert_eq!(
        broken(|draft| delete(draft, "N.md", Force::On)),
        ["In.md:1 N", "In.md:2 N#Plan", "In.md:2 N#^f"]
    );
}

#[test]
fn a_good_link_that_is_edited_into_a_dangling_one_is_broken() {
    let edited = "[[Zenith]]\n[[N#Plan]] ![[N#^f]]\n[[N#Never]] [[Nowhere]]\n";
    assert_eq!(
        broken(|draft| set_text(draft, "In", edited)),
        ["In.md:1 Zenith"]
    );
}

#[test]
fn new_removed_and_repaired_links_are_not_broken() {
    assert!(broken(|draft| append(draft, "In", "[[Future]]")).is_empty());
    assert!(broken(|draft| set_text(draft, "In", "nothing")).is_empty());
    assert!(broken(|draft| move_note(draft, "In", "deep/In")).is_empty());

    let replace_whole = |draft: &mut Draft<'_>| {
        delete(draft, "N.md", Force::On)?;
        new_note(draft, "N", "# Plan\nx ^f")
    };
    assert!(broken(replace_whole).is_empty());
}

#[test]
fn a_sound_file_is_not_spoiled() {
    let vault = Fixture::new(&[
        ("N.md", "---\ntitle: Plan\n---\nx\n"),
        ("B.base", "views: []\n"),
        ("d.json", "{}"),
    ]);

    assert_refused(
        vault.write(|draft| append(draft, "d.json", "{}")),
        "invalid",
    );
    assert_refused(vault.write(|draft| append(draft, "N", "a\0b")), "invalid");
    assert_refused(
        vault.write(|draft| set_text(draft, "N", "---\ntitle: Plan: B\n---\nx\n")),
        "invalid",
    );
    assert_refused(
        vault.write(|draft| set_text(draft, "N", "---\ntitle: Plan\nx\n")),
        "invalid",
    );
    assert_refused(
        vault.write(|draft| set_text(draft, "B.base", "views: [\n")),
        "invalid",
    );
    vault.write(|draft| set_text(draft, "N", "x\n")).unwrap();
}

#[test]
fn a_note_with_cr_line_ends_is_not_spoiled_either() {
    let vault = Fixture::new(&[("N.md", "---\rtitle: Plan\rn: 1\r---\rx\r")]);

    let broken = "---\rtitle: Plan: B\rn: 1\r---\rx\r";
    assert_refused(vault.write(|draft| set_text(draft, "N", broken)), "invalid");

    let sound = "---\rtitle: Plan\rn: 2\r---\r";
    let outcome = vault.write(|draft| new_note(draft, "M", sound)).unwrap();
    assert_eq!(outcome.remarks, [""; 0]);
}

#[test]
fn a_broken_file_can_be_edited_repaired_and_brought_back() {
    let vault = Fixture::new(&[("N.md", "---\nt: 'oops\n---\n\0")]);

    vault.write(|draft| append(draft, "N", "more")).unwrap();
    vault
        .write(|draft| set_text(draft, "N", "---\nt: repaired\n---\n"))
        .unwrap();
    vault.undo(None).unwrap();
    assert_eq!(vault.text("N.md"), "---\nt: 'oops\n---\n\0\nmore");
}

#[test]
fn a_new_note_with_broken_properties_gets_a_remark() {
    let outcome = Fixture::new(&[])
        .write(|draft| new_note(draft, "N", "---\nt: 'oops\n---\n"))
        .unwrap();
    assert!(outcome.remarks[0].starts_with("Obsidian cannot read the YAML of N.md"));
}

#[test]
fn a_write_names_its_own_links_that_lead_nowhere() {
    let files = [
        ("Ann.md", "# Work\n"),
        ("Old.md", "[[Lost]] [[Ann#Never]]"),
        ("Diary/Secret.md", ""),
    ];
    let vault = Fixture::limited(&files, hiding("Diary"));
    let unresolved = |plan: &dyn Fn(&mut Draft<'_>) -> Result<()>| {
        let outcome = vault.preview(plan).unwrap();
        assert!(outcome.broken.is_empty());
        outcome.unresolved
    };

    let content = "[[Ann#Work]] [[Nope]] [[Ann#Play]] [[Nope]] [[Secret]] [[{{date}}]] [[Map]]";
    assert_eq!(
        unresolved(&|draft| new_note(draft, "Map", content)),
        ["Nope", "Ann#Play", "Secret"]
    );
    assert_eq!(
        unresolved(&|draft| append(draft, "Old", "[[Lost]]")),
        ["Lost"]
    );
    assert_eq!(
        unresolved(&|draft| append(draft, "Old", "[[Ann]]")),
        [""; 0]
    );
    assert_eq!(unresolved(&|draft| move_note(draft, "Ann", "Bea")), [""; 0]);
}

#[test]
fn a_new_note_takes_over_no_link_or_query() {
    let plan = |name: &str| format!("![[{name}]] [[{name}#Total]] `= [[{name}]].sum`\n");
    let vault = Fixture::new(&[("Lib/Budget.md", "# Total\n"), ("Plan.md", &plan("Budget"))]);

    let outcome = vault.write(|draft| append(draft, "./Far/Away/Budget", "9"));
    assert_eq!(outcome.unwrap().changed.len(), 1);

    vault
        .write(|draft| new_note(draft, "Budget", "999"))
        .unwrap();
    assert_eq!(vault.text("Plan.md"), plan("Lib/Budget"));

    assert!(vault.undo(None).unwrap().broken.is_empty());
    assert_eq!(vault.text("Plan.md"), plan("Budget"));
}

#[test]
fn a_new_note_that_would_take_over_a_guarded_link_is_refused() {
    let files = [("Lib/Budget.md", ""), ("Keep/K.md", "[[Budget]]")];
    for limits in [hiding("Keep"), protecting("Keep"), hiding("Lib")] {
        let vault = Fixture::limited(&files, limits);
        let refused = refusal(vault.write(|draft| new_note(draft, "Budget", "")));

        assert!(
            refused.starts_with("forbidden") && refused.ends_with("choose another name"),
            "{refused}"
        );
        assert!(!refused.contains("Lib"), "{refused}");
        assert_eq!(vault.changes(), "");
    }
}

#[test]
fn a_plan_does_not_tell_which_names_a_hidden_note_links_to() {
    let files = [
        ("A.md", ""),
        ("Diary/D.md", "[[Lawyer]] [[Lawyer#Fee]] [[Own]]"),
        ("Diary/Own.md", ""),
    ];
    let vault = Fixture::limited(&files, hiding("Diary"));

    for name in ["Lawyer", "Own"] {
        let made_and_deleted = |draft: &mut Draft<'_>| {
            new_note(draft, name, "# Fee")?;
            delete(draft, name, Force::Off)
        };
        let moved_twice = |draft: &mut Draft<'_>| {
            move_note(draft, "A", name)?;
            move_note(draft, name, "B")
        };
        for outcome in [vault.preview(made_and_deleted), vault.preview(moved_twice)] {
            let outcome = outcome.unwrap();
            assert!(outcome.broken.is_empty() && outcome.remarks.is_empty());
        }
    }
}

#[test]
fn a_namesake_takes_no_link_from_a_heading_or_block() {
    let monday = "# Mon\n## Notes\nrain ^w\n";
    let vault = Fixture::new(&[("Log.md", monday), ("In.md", "![[Log#Notes]] ![[Log#^w]]")]);
    let prepend = |top: &str| {
        vault.write(|draft| {
            let log = find(draft, "Log")?;
            edit(draft, &log, |text| Ok(format!("{top}{text}")))
        })
    };

    let refused = refusal(prepend("sun ^w\n\n"));
    assert!(
        refused.contains("the link to Log#^w in In.md would lead to a namesake"),
        "{refused}"
    );

    prepend("# Tue\n## Notes\nsun\n").unwrap();
    assert_eq!(vault.text("In.md"), "![[Log#Mon#Notes]] ![[Log#^w]]");
}

#[test]
fn a_link_is_broken_when_its_heading_goes_and_a_namesake_stays() {
    let vault = Fixture::new(&[("N.md", "# A\none\n# A\ntwo\n"), ("In.md", "[[N#A]]")]);
    let broken = |text| {
        vault
            .preview(|draft| set_text(draft, "N", text))
            .unwrap()
            .broken
            .len()
    };

    assert_eq!(broken("# A\ntwo\n"), 1);
    assert_eq!(broken("# A\none\n"), 0);
    assert_eq!(broken("# A\ntwo\n# A\ntwo\n"), 0);
}

#[test]
fn two_notes_can_swap_names() {
    let vault = Fixture::new(&[("A.md", "a"), ("B.md", "b"), ("In.md", "[[A]] then [[B]]")]);
    let swap = |draft: &mut Draft<'_>| {
        move_note(draft, "A", "C")?;
        move_note(draft, "B", "A")?;
        move_note(draft, "C", "B")
    };

    assert!(vault.write(swap).unwrap().broken.is_empty());
    assert_eq!(vault.text("In.md"), "[[B]] then [[A]]");
}

#[test]
fn a_note_at_the_old_place_of_a_moved_one_takes_over_no_link() {
    let vault = Fixture::new(&[("Lib/Plan.md", ""), ("In.md", "[[Plan]]")]);
    let plan = |draft: &mut Draft<'_>| {
        move_note(draft, "Lib", "Old")?;
        new_note(draft, "Lib/Plan", "")
    };

    vault.write(plan).unwrap();
    assert_eq!(vault.text("In.md"), "[[Old/Plan]]");
}

#[test]
fn text_is_not_swallowed_in_a_note_that_the_same_plan_makes() {
    let plan = |draft: &mut Draft<'_>| {
        new_note(draft, "N", "```\ncode")?;
        append(draft, "N", "- [ ] task")
    };
    assert!(refusal(Fixture::new(&[]).write(plan)).contains("is never closed"));
}

#[test]
fn a_link_that_is_left_is_broken_by_a_namesake_that_is_nearer_or_newly_as_near() {
    for (others, to, expected) in [
        (&["a/N.md"][..], "N", &["In.md:1 N"][..]),
        (&["a/N.md"], "b/N", &["In.md:1 N"]),
        (&["a/N.md"], "far/away/N", &[]),
        (&["a/N.md", "b/N.md"], "c/N", &[]),
    ] {
        let mut files = vec![("In.md", "[[N]]\n"), ("X.md", "")];
        files.extend(others.iter().map(|&name| (name, "")));
        let vault = Fixture::new(&files);

        for edits_the_linking_note in [false, true] {
            let outcome = vault.preview(|draft| {
                if edits_the_linking_note {
                    append(draft, "In", "more")?;
                }
                move_without_relinking(draft, "X", to)
            });
            assert_eq!(listed(&outcome.unwrap().broken), expected, "{to}");
        }
    }
}

#[test]
fn a_note_that_moves_without_relinking_breaks_its_own_relative_links() {
    let vault = Fixture::new(&[("a/N.md", "[[./M]] [[M]]"), ("a/M.md", "")]);
    let outcome = vault.preview(|draft| move_without_relinking(draft, "a/N", "b/N"));

    assert_eq!(listed(&outcome.unwrap().broken), ["b/N.md:1 ./M"]);
}

#[test]
fn a_view_of_a_base_is_not_taken_for_a_heading() {
    let vault = Fixture::new(&[("B.base", "views: []\n"), ("In.md", "![[B.base#Table]]")]);
    let outcome = vault.preview(|draft| {
        set_text(draft, "B.base", "formulas: {}\nviews: []\n")?;
        move_note(draft, "B.base", "Sub/B.base")
    });

    assert_eq!(listed(&outcome.unwrap().broken), [""; 0]);
}

#[test]
fn a_broken_link_is_guarded_in_a_hidden_protected_or_reviewed_note() {
    let files = [
        ("N.md", "# Plan\n"),
        ("Keep/K.md", "[[N#Plan]]"),
        ("Open.md", "[[N#Plan]]"),
    ];
    let guarded = |limits| {
        let vault = Fixture::limited(&files, limits);
        let reader = vault.reader();
        let mut draft = Draft::new(&reader).unwrap();
        set_text(&mut draft, "N", "text\n").unwrap();
        listed(&draft.check().unwrap().guarded)
    };

    for limit in [hiding, protecting, reviewing] {
        assert_eq!(guarded(limit("Keep")), ["Keep/K.md:1 N#Plan"]);
    }
    assert_eq!(guarded(Limits::default()), [""; 0]);
}

#[test]
fn a_dangling_link_that_only_changes_places_is_not_the_writes_own() {
    let vault = Fixture::new(&[("Old.md", "[[Lost]] [[Ann#Never]]"), ("Ann.md", "")]);

    for (content, expected) in [
        ("[[Lost]] [[./Ann#Never]]", &[][..]),
        ("[[Lost]] [[Lost]]", &["Lost"]),
        ("[[Nobody#Never]]", &["Nobody#Never"]),
    ] {
        let emptied = vault.preview(|draft| {
            set_text(draft, "Old", "")?;
            new_note(draft, "New", content)
        });
        let deleted = vault.preview(|draft| {
            delete(draft, "Old", Force::Off)?;
            new_note(draft, "New", content)
        });
        assert_eq!(emptied.unwrap().unresolved, expected, "{content}");
        assert_eq!(deleted.unwrap().unresolved, expected, "{content}");
    }
}

#[test]
fn a_dangling_link_that_an_undo_brings_back_is_not_its_own() {
    let vault = Fixture::new(&[("N.md", "[[Lost]]")]);
    vault.write(|draft| set_text(draft, "N", "text")).unwrap();

    assert_eq!(vault.undo(None).unwrap().unresolved, [""; 0]);
}
