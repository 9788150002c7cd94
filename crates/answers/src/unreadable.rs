//! How many notes and canvases an answer about the whole vault has missed.

use vault::{Folder, Reader};

/// The visible notes and canvases below `folder` that could not be read, or not even be listed.
pub fn count(reader: &Reader<'_>, folder: &Folder) -> usize {
    let snapshot = reader.snapshot();
    let listed = if folder.is_whole_vault() {
        snapshot.count_unreadable()
    } else {
        snapshot.count_unreadable_among(&|path| folder.holds(path))
    };

    listed + count_unlisted(reader, folder)
}

/// As [`count`], but only those that could not be listed. It reads no file.
pub fn count_unlisted(reader: &Reader<'_>, folder: &Folder) -> usize {
    let is_wanted = |path: &str| folder.holds(path) || folder.is_within(path);
    reader.snapshot().count_unlisted(is_wanted)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use vault::fixture::{Fixture, hiding};

    use super::*;

    const SHIFT_JIS: &[u8] = b"\x93\xfa\x96\x7b";

    fn counted(vault: &Fixture, folder: &str) -> usize {
        count(&vault.reader(), &Folder::parse(Some(folder)).unwrap())
    }

    #[test]
    fn notes_and_canvases_count_unless_they_are_hidden() {
        let files = [
            ("Empty.md", ""),
            ("Old/Torn.canvas", "{"),
            ("Diary/Torn.canvas", "{"),
        ];
        let vault = Fixture::limited(&files, hiding("Diary"));
        for name in ["A.md", "Diary/B.md", "C.txt", "D.base"] {
            fs::write(vault.file(name), SHIFT_JIS).unwrap();
        }
        let counts = || ["Old", "Diary", ""].map(|folder| counted(&vault, folder));
        assert_eq!(counts(), [1, 0, 2]);

        // The next snapshot takes them from the catalog, which has the hidden ones too.
        vault.catalogue();
        vault.put("A.md", "corrected");
        vault.mark_stale("A.md");
        assert_eq!(counts(), [1, 0, 1]);
    }

    /// Other systems' disks refuse such names, or take the twins for one.
    #[cfg(target_os = "linux")]
    #[test]
    fn names_that_no_path_reaches_count_unless_they_are_hidden() {
        use std::ffi::OsStr;
        use std::os::unix::ffi::OsStrExt;

        use crate::listing::skipped;

        let files = [
            ("é.md", "composed"),
            ("e\u{301}.md", "decomposed"),
            ("Diary/é.md", ""),
            ("Diary/e\u{301}.md", ""),
        ];
        let vault = Fixture::limited(&files, hiding("Diary"));
        let at = |name: &[u8]| vault.vault.root().join(OsStr::from_bytes(name));
        fs::create_dir(at(b"\xfd")).unwrap();
        let names: [&[u8]; 6] = [
            b"\xfe.md",
            b"\xff.md",
            b"\xff.png",
            b".\xff.md",
            b"\xfd/A.md",
            b"Diary/\xff.md",
        ];
        for name in names {
            fs::write(at(name), "").unwrap();
        }
        assert_eq!(counted(&vault, ""), 4);

        let reader = vault.reader();
        assert!(
            skipped(&reader)
                .iter()
                .all(|file| !file.path.contains("Diary"))
        );

        vault.put("é.md", "edited");
        vault.mark_stale("é.md");
        assert_eq!(counted(&vault, ""), 4);

        fs::remove_file(vault.file("e\u{301}.md")).unwrap();
        vault.mark_stale("é.md");
        assert_eq!(counted(&vault, ""), 3);
    }
}
