//! Edits that look harmless and are not. They are judged on the whole plan, whichever tool made it.

use notes::parse::Frontmatter;
use notes::path::{self, Kind};
use notes::text::{cr_as_lf, without_bom};
use notes::{Error, Result, bail, yaml};
use serde::de::IgnoredAny;

use crate::reading::Rewrite;

/// Refuses to spoil a file that was sound. A new file with broken YAML only gets a remark.
pub(super) fn check(file: &Rewrite<'_>) -> Result<Option<String>> {
    let Rewrite { path, old, new, .. } = *file;

    let nuls = |text: &str| memchr::memchr_iter(0, text.as_bytes()).count();
    if nuls(new) > nuls(old.unwrap_or_default()) {
        bail!(
            Invalid,
            "this would write a NUL character into {path}, so that programs take it for binary; leave it out"
        );
    }

    if old.is_some_and(|old| is_sound_data(path, old)) && !is_sound_data(path, new) {
        bail!(
            Invalid,
            "{path} could no longer be parsed; put the text in its place with str_replace_note"
        );
    }

    let Some(fault) = yaml_fault(path.kind(), new) else {
        return check_properties_stay(file).map(|()| None);
    };
    match old {
        None => Ok(Some(format!(
            "Obsidian cannot read the YAML of {path}: {}",
            fault.message
        ))),
        Some(old) if yaml_fault(path.kind(), old).is_some() => Ok(None),
        Some(_) => bail!(
            Invalid,
            "this would break the YAML of {path} ({}); put the value in quotes, or use set_frontmatter",
            fault.message
        ),
    }
}

/// Whether it is a JSON or YAML file that parses.
fn is_sound_data(file: &str, text: &str) -> bool {
    match path::extension(file).to_lowercase().as_str() {
        "json" => serde_json::from_str::<IgnoredAny>(without_bom(text)).is_ok(),
        "yaml" | "yml" => yaml_fault(Kind::Base, text).is_none(),
        _ => false,
    }
}

fn yaml_fault(kind: Kind, text: &str) -> Option<Error> {
    match kind {
        Kind::Note => Frontmatter::parse(&cr_as_lf(text)).error,
        Kind::Base => yaml::parse(without_bom(text), 0..without_bom(text).len()).err(),
        Kind::Canvas | Kind::Attachment => None,
    }
}

/// Properties that lose a `---` are still there as text, and no longer count.
fn check_properties_stay(file: &Rewrite<'_>) -> Result<()> {
    let Some(old) = file.old.filter(|_| file.path.kind() == Kind::Note) else {
        return Ok(());
    };
    let Some(properties) = Frontmatter::locate(old).yaml.map(|span| old[span].trim()) else {
        return Ok(());
    };

    let top = without_bom(file.new).trim_start_matches(['-', '\r', '\n']);
    if !properties.is_empty()
        && top.starts_with(properties)
        && Frontmatter::locate(file.new).yaml.is_none()
    {
        bail!(
            Invalid,
            "this would turn the properties of {} into text; keep the `---` lines around them",
            file.path
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::changes::append;
    use crate::changes::tests::{new_note, set_text};
    use crate::fixture::{Fixture, assert_refused};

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
    fn a_broken_file_can_be_edited_mended_and_brought_back() {
        let vault = Fixture::new(&[("N.md", "---\nt: 'oops\n---\n\0")]);

        vault.write(|draft| append(draft, "N", "more")).unwrap();
        vault
            .write(|draft| set_text(draft, "N", "---\nt: mended\n---\n"))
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
}
