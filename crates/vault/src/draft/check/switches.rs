//! Checks the owner's switches against a plan's effect on each note, whichever kind of step causes
//! it.

use notes::parse::Frontmatter;
use notes::path::{Kind, VaultPath};
use notes::text::cr_as_lf;
use notes::{Error, Result};
use protocol::Switch;

use crate::draft::Draft;
use crate::plan::{ChangeKind, Edit, Plan, Step, Via};
use crate::reading::Rewrite;

pub(super) fn check(draft: &Draft<'_>, rewrites: &[Rewrite<'_>]) -> Result<()> {
    let policy = &draft.reader.policy;
    let notes = rewrites
        .iter()
        .filter(|file| file.path.kind() == Kind::Note);
    let edited =
        notes.filter_map(|file| Some((file.path, cr_as_lf(file.old?), cr_as_lf(file.new))));

    if let Err(off) = policy.check_switch(Switch::Append)
        && let Some((path, ..)) = edited
            .clone()
            .find(|(_, old, new)| only_adds_lines(old, new))
    {
        return Err(because(off, "add to the end of", path));
    }

    if let Err(off) = policy.check_switch(Switch::Frontmatter) {
        let edits = edited.filter_map(|(path, old, new)| edit_of_properties(path, &old, &new));
        let moves = draft.plan.steps().iter().filter(|step| step.is_move());

        // Updating a link in a property after a move does not count as changing the property.
        let plan: Plan = moves.cloned().chain(edits).collect();
        let changes = plan.by_file(|_| None);
        if let Some(change) = changes
            .iter()
            .find(|it| matches!(it.kind, ChangeKind::Edit))
        {
            return Err(because(off, "change the properties of", &change.path));
        }
    }
    Ok(())
}

fn only_adds_lines(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| &text[Frontmatter::locate(text).body_start..]);
    let Some(added) = new.strip_prefix(old) else {
        return false;
    };

    let starts_a_line = old.ends_with('\n') || added.starts_with(['\r', '\n']);
    starts_a_line && !old.trim().is_empty() && !added.trim().is_empty()
}

/// The change to a note's YAML alone, unless its properties stay the same.
fn edit_of_properties(path: &VaultPath, old: &str, new: &str) -> Option<Step> {
    let (before, after) = (Frontmatter::parse(old), Frontmatter::parse(new));
    let old_yaml = &old[before.yaml.clone().unwrap_or_default()];
    let new_yaml = &new[after.yaml.clone().unwrap_or_default()];

    let is_readable = before.error.is_none() && after.error.is_none();
    let is_same =
        old_yaml == new_yaml || (is_readable && before.properties() == after.properties());
    (!is_same).then(|| Step::Edit {
        edit: Edit::new(path, old_yaml, new_yaml),
        via: Via::Whole,
    })
}

fn because(off: Error, effect: &str, path: &VaultPath) -> Error {
    Error {
        message: format!("this would {effect} {path}, and {}", off.message),
        ..off
    }
}

#[cfg(test)]
mod tests {
    use crate::changes::tests::{move_note, new_note, set_text};
    use crate::fixture::{DATA_JSON, Fixture, assert_refused};

    const NOTE: &str = "---\nstatus: draft\nup: \"[[A]]\"\n---\nrough\n";

    fn without(switch: &str) -> Fixture {
        let settings = format!(r#"{{"disabled":["{switch}"]}}"#);
        Fixture::new(&[
            (DATA_JSON, &settings),
            ("N.md", NOTE),
            ("A.md", "a"),
            ("B.md", "b"),
        ])
    }

    #[test]
    fn no_edit_changes_a_property_while_that_is_switched_off() {
        let vault = without("frontmatter");
        for (name, text) in [
            ("N", &*NOTE.replace("draft", "done")),
            ("N", &NOTE.replace("[[A]]", "[[B]]")),
            ("N", "rough\n"),
            ("A", "---\nnew: 1\n---\na"),
        ] {
            let edited = vault.write(|draft| {
                move_note(draft, "B", "Sub/B")?;
                set_text(draft, name, text)
            });
            assert_refused(edited, "forbidden: this would change the properties of");
        }

        vault
            .write(|draft| set_text(draft, "N", &NOTE.replace("rough", "smooth")))
            .unwrap();
        vault.write(|draft| new_note(draft, "New", NOTE)).unwrap();
    }

    #[test]
    fn a_link_in_a_property_still_follows_a_move_and_its_undo() {
        let vault = without("frontmatter");

        vault.write(|draft| move_note(draft, "A", "Z")).unwrap();
        assert_eq!(vault.text("N.md"), NOTE.replace("[[A]]", "[[Z]]"));

        vault.undo(None).unwrap();
        assert_eq!(vault.changes(), "");
    }

    #[test]
    fn no_edit_adds_lines_at_the_end_while_appending_is_switched_off() {
        let vault = without("append");

        for (name, text) in [("N", &*format!("{NOTE}more\n")), ("A", "a\nmore")] {
            let edited = vault.write(|draft| set_text(draft, name, text));
            assert_refused(edited, "forbidden: this would add to the end of");
        }
        vault.write(|draft| set_text(draft, "A", "a word")).unwrap();
    }
}
