//! Saving a picture, a PDF or another file that is not text.

use notes::path::{self, VaultPath};
use notes::{Result, bail};

use super::create::{IfExists, NewNote, create};
use super::follow::add_file;
use crate::draft::Draft;
use crate::plan::Via;
use crate::reading::Literal;

/// Saves `bytes` at exactly `name`, which must have the extension of a kind of file that cannot run.
pub fn save_bytes(
    draft: &mut Draft<'_>,
    name: &str,
    bytes: &[u8],
    if_exists: IfExists,
) -> Result<()> {
    let wanted = Literal::parse(draft.reader, name)?.path;
    if !path::is_media(&wanted) {
        return save_as_text(draft, &wanted, bytes, if_exists);
    }
    check_picture_has_no_script(&wanted, bytes)?;

    let target = draft.target(&wanted)?;
    if target.is_file && if_exists == IfExists::Overwrite {
        if !draft.expects_version() {
            bail!(
                Invalid,
                "overwriting needs `if_version`; read {} first",
                target.path
            );
        }
        // The history stores edits as lines, so a binary file is replaced by trashing it and
        // creating a new one.
        draft.check_version_to_overwrite(&target.path)?;
        draft.trash(&target.path)?;
    } else if !target.is_file {
        draft.check_version(&target.path)?;
    }

    let file = draft.place_for_new_name(&wanted)?;
    add_file(draft, &file, bytes.into(), Via::Whole)
}

fn save_as_text(
    draft: &mut Draft<'_>,
    wanted: &VaultPath,
    bytes: &[u8],
    if_exists: IfExists,
) -> Result<()> {
    // `run.bat` would become a note of that name, which is not what was meant.
    if wanted.as_new_file() != *wanted {
        bail!(
            Invalid,
            "{wanted} is not a kind of file that can be saved; use the extension of a note, picture, PDF or text file such as .csv"
        );
    }
    let Ok(content) = str::from_utf8(bytes) else {
        bail!(
            Invalid,
            "{wanted} would not be UTF-8 text; convert it first"
        );
    };

    create(
        draft,
        wanted,
        NewNote {
            template: None,
            content,
        },
        if_exists,
    )
}

/// A browser runs what an SVG file holds, once the user opens it there.
fn check_picture_has_no_script(path: &VaultPath, bytes: &[u8]) -> Result<()> {
    if !path::extension(path).eq_ignore_ascii_case("svg") {
        return Ok(());
    }

    let text = html_escape::decode_html_entities(&String::from_utf8_lossy(bytes)).to_lowercase();
    // A NUL suggests UTF-16, in which the other markers would not match.
    let markers = [
        "<script", ":script", "script:", "<!entity", "<iframe", "<embed", "<object", "\0",
    ];
    let has_marker = markers.iter().any(|marker| text.contains(marker));
    if has_marker || has_event_handler(&text) {
        bail!(
            Invalid,
            "{path} would hold a script; save the picture without it"
        );
    }
    Ok(())
}

/// An attribute such as `onload=`.
fn has_event_handler(svg: &str) -> bool {
    let word_starts = svg
        .match_indices("on")
        .filter(|(at, _)| svg[..*at].ends_with(char::is_whitespace));

    word_starts.map(|(at, _)| &svg[at..]).any(|word| {
        let after_name = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        after_name.trim_start().starts_with('=')
    })
}

#[cfg(test)]
mod tests {
    use protocol::Version;

    use super::*;
    use crate::changes::tests::{new_note, set_text};
    use crate::fixture::{Fixture, assert_refused};

    #[test]
    fn pictures_and_data_get_their_own_names() {
        let vault = Fixture::new(&[]);
        let plan = |draft: &mut Draft<'_>| {
            save_bytes(draft, "p.png", b"png", IfExists::Refuse)?;
            save_bytes(
                draft,
                "Flow.svg",
                b"<svg><desc>description</desc></svg>",
                IfExists::Refuse,
            )?;
            new_note(draft, "data.csv", "a")?;
            set_text(draft, "data.csv", "b")?;
            new_note(draft, "Node.js", "")
        };
        vault.write(plan).unwrap();

        assert_eq!(
            Vec::from_iter(vault.contents().into_keys()),
            ["Flow.svg", "Node.js.md", "data.csv", "p.png"]
        );
        assert_eq!(vault.text("data.csv"), "b");
    }

    #[test]
    fn nothing_that_could_run_is_saved() {
        let vault = Fixture::new(&[("old.js", "")]);
        for name in [
            "run.bat",
            "x.js",
            "x.png.exe",
            "x.lnk",
            "x.html",
            "Makefile",
        ] {
            assert_refused(
                vault.write(|draft| save_bytes(draft, name, b"x", IfExists::Refuse)),
                "invalid",
            );
        }
        for svg in [
            "<svg><SCRIPT>",
            "<svg\nonload = 'x'>",
            "<a href='java&#115;cript:x'>",
            "<h:script>",
        ] {
            assert_refused(
                vault.write(|draft| save_bytes(draft, "x.svg", svg.as_bytes(), IfExists::Refuse)),
                "invalid",
            );
        }
        assert_refused(
            vault.write(|draft| set_text(draft, "old.js", "x")),
            "invalid",
        );
        assert_refused(
            vault.write(|draft| new_note(draft, "x.png", "text")),
            "invalid",
        );
    }

    #[test]
    fn an_overwritten_picture_comes_back() {
        let vault = Fixture::new(&[("p.png", "old")]);
        assert_refused(
            vault.write(|draft| save_bytes(draft, "p.png", b"new", IfExists::Refuse)),
            "exists",
        );

        let overwrite = |draft: &mut Draft<'_>| {
            draft.expect_version(Some(Version::of("old")));
            save_bytes(draft, "p.png", b"new", IfExists::Overwrite)
        };
        vault.write(overwrite).unwrap();
        assert_eq!(vault.text("p.png"), "new");

        vault.undo(None).unwrap();
        assert_eq!(vault.changes(), "");
    }
}
