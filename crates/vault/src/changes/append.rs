//! Adding text at the end of a note.

use notes::Result;
use notes::edit::body;
use notes::parse::Note;
use notes::path::{self, Kind, VaultPath};
use notes::text::{line_ending, with_line_ending, without_bom};
use protocol::Switch;

use super::create::{add_text_file, check_is_really_missing, create_blank, report_created};
use super::find::require_note;
use crate::draft::{Draft, WriteLookup};
use crate::plan::Via;

/// Adds `content` on a new line of the note `name`, which is made if it is missing.
pub fn append(draft: &mut Draft<'_>, name: &str, content: &str) -> Result<()> {
    let note = match draft.look_up(name)? {
        WriteLookup::File(file) => file,
        WriteLookup::Nothing(missing) if missing.periodic.is_some() => {
            create_blank(draft, &missing)?
        }
        WriteLookup::Nothing(missing) => {
            check_is_really_missing(draft, &missing)?;
            let via = way_to_append(draft, &missing.path)?;
            let place = draft.place_for_new_name(&missing.path)?;

            add_text_file(draft, &place, content, via)?;
            report_created(draft, &place, &missing);
            return Ok(());
        }
    };
    let via = way_to_append(draft, note.path())?;

    let old = draft.text(&note)?;
    let new = match note.kind() {
        Kind::Note => appended(draft, &old, content),
        _ => with_lines_added(&old, content),
    };
    draft.replace(&note, &old, &new, via)
}

/// The plugin appends only to notes, so a plain text file is written whole.
fn way_to_append(draft: &Draft<'_>, file: &VaultPath) -> Result<Via> {
    if !path::is_text_file(file) {
        require_note(file)?;
        return Ok(Via::Append);
    }

    draft.reader.policy.check_switch(Switch::Append)?;
    Ok(Via::Whole)
}

/// No rule of Markdown applies, since a blank line would be a row of a CSV file.
fn with_lines_added(old: &str, content: &str) -> String {
    let ending = line_ending(old);
    let is_open = !without_bom(old).is_empty() && !old.ends_with(['\n', '\r']);
    let gap = if is_open && !content.is_empty() {
        ending
    } else {
        ""
    };

    format!("{old}{gap}{}", with_line_ending(content, ending))
}

/// Adding text above the end of a note needs the `rewrite` switch. If that is off, text can still
/// go below link and footnote definitions, but not below a plugin's data, where it would be lost.
fn appended(draft: &Draft<'_>, old: &str, content: &str) -> String {
    let may_rewrite = draft.reader.policy.check_switch(Switch::Rewrite).is_ok();
    if may_rewrite || Note::parse(old).owner.is_some() {
        body::append(old, content)
    } else {
        format!("{old}{}", body::appendix(old, content))
    }
}

#[cfg(test)]
mod tests {
    use super::append;
    use crate::changes::tests::move_note;
    use crate::fixture::{DATA_JSON, Fixture, assert_refused};

    #[test]
    fn a_text_file_gets_its_line_and_no_blank_one() {
        let vault = Fixture::new(&[("d.csv", "a,b\r\n> 1,2")]);

        vault
            .write(|draft| append(draft, "d.csv", "3,4\n"))
            .unwrap();
        assert_eq!(vault.text("d.csv"), "a,b\r\n> 1,2\r\n3,4\r\n");
    }

    #[test]
    fn a_very_long_note_is_judged_and_indexed_as_any_other() {
        const LINES: usize = 1_200;
        let log = format!("- {}\n", "word ".repeat(200)).repeat(LINES);
        let vault = Fixture::new(&[
            ("N.md", &format!("{log}\n[^1]: n\n")),
            ("Open.md", &format!("```\n{log}")),
        ]);

        let outcome = vault.write(|draft| append(draft, "N", "- [[Nope]]"));
        assert_eq!(outcome.unwrap().unresolved, ["Nope"]);
        assert!(vault.text("N.md") == format!("{log}- [[Nope]]\n\n[^1]: n\n"));
        let reader = vault.reader();
        let links = &reader.snapshot().get("N.md").unwrap().summary().links;
        assert_eq!(links[0].line as usize, LINES + 1);

        assert_refused(
            vault.write(|draft| append(draft, "N", "```")),
            &format!(
                "invalid: this would leave the code block or comment on line {}",
                LINES + 3
            ),
        );
        assert_refused(
            vault.write(|draft| append(draft, "Open", "- x")),
            "invalid: the code block or comment on line 1 ",
        );
    }

    #[test]
    fn a_note_that_a_waiting_change_moves_is_not_made_again() {
        let vault = Fixture::new(&[
            (DATA_JSON, r#"{"version":2,"reviewed":["**"]}"#),
            ("A.md", "a"),
        ]);
        vault.write(|draft| move_note(draft, "A", "B")).unwrap();

        let refused = vault.write(|draft| append(draft, "A.md", "more"));
        assert_refused(
            refused,
            "conflict: A.md is moved or deleted by a change of yours",
        );
    }

    #[test]
    fn a_note_made_by_a_slip_is_reported_with_the_near_name() {
        let vault = Fixture::new(&[("Garden.md", "")]);
        let outcome = vault.write(|draft| append(draft, "Gardne", "x")).unwrap();

        assert_eq!(outcome.created.len(), 1);
        assert!(outcome.remarks.concat().contains("Garden.md"));
    }

    #[test]
    fn text_goes_below_definitions_only_where_rewriting_is_off() {
        for (settings, after) in [
            ("{}", "a\nb\n\n[^1]: n\n"),
            (r#"{"disabled":["rewrite"]}"#, "a\n\n[^1]: n\n\nb"),
        ] {
            let vault = Fixture::new(&[(DATA_JSON, settings), ("N.md", "a\n\n[^1]: n\n")]);

            vault.write(|draft| append(draft, "N", "b")).unwrap();
            assert_eq!(vault.text("N.md"), after);
        }
    }
}
