//! `tests/steps.test.mjs` adds a kill, a full disk and an outside save at every system call.

use std::fs;

use crate::changes::append;
use crate::changes::tests::move_note;
use crate::fixture::{Fixture, path};

use super::{Replaced, replace};

fn replace_in(vault: &Fixture, old: &str, new: &str) -> Replaced {
    let reader = vault.reader();
    let file = reader.parts.files.locate(&path("N.md")).unwrap().disk;
    replace(&file, old.as_bytes(), new.as_bytes()).unwrap()
}

#[test]
fn content_of_any_length_replaces_the_old_whole() {
    let long = "長い行\n".repeat(20_000);
    let vault = Fixture::new(&[("N.md", "")]);

    for (old, new) in [("", &*long), (&long, "short"), ("short", "")] {
        assert_eq!(replace_in(&vault, old, new), Replaced::Done);
        assert_eq!(vault.text("N.md"), new);
    }
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_file_with_other_content_is_left_alone() {
    let vault = Fixture::new(&[("N.md", "abc")]);

    for old in ["", "ab", "abd", "abcd"] {
        assert_eq!(replace_in(&vault, old, "new"), Replaced::Changed);
    }
    assert_eq!(vault.changes(), "");
}

#[test]
fn both_names_of_a_hard_linked_note_follow_a_rename() {
    let vault = Fixture::new(&[("T.md", ""), ("A.md", "[[T]]")]);
    fs::hard_link(vault.file("A.md"), vault.file("B.md")).unwrap();

    vault.write(|draft| move_note(draft, "T", "U")).unwrap();
    vault.write(|draft| append(draft, "A", "more")).unwrap();

    assert_eq!(vault.text("B.md"), "[[U]]\nmore");
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::io::{Read, Write};
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;

    use rustix::fs::{XattrFlags, getxattr, setxattr};

    use super::*;
    use crate::changes::{Force, delete};

    const ACL: &str = "system.posix_acl_access";

    /// Lets user 1234 read and write, and shuts the group and all others out.
    fn acl() -> Vec<u8> {
        let entries: [(u16, u16, u32); 5] = [
            (0x01, 6, u32::MAX),
            (0x02, 6, 1234),
            (0x04, 0, u32::MAX),
            (0x10, 6, u32::MAX),
            (0x20, 0, u32::MAX),
        ];
        let mut bytes = 2_u32.to_le_bytes().to_vec();
        for (tag, rights, id) in entries {
            bytes.extend(
                [
                    &tag.to_le_bytes()[..],
                    &rights.to_le_bytes(),
                    &id.to_le_bytes(),
                ]
                .concat(),
            );
        }
        bytes
    }

    fn acl_of(file: &std::path::Path) -> Vec<u8> {
        let mut value = [0; 100];
        let length = getxattr(file, ACL, &mut value).unwrap();
        value[..length].to_vec()
    }

    #[test]
    fn an_edit_and_an_undo_keep_the_inode_and_the_acl() {
        let vault = Fixture::new(&[("N.md", "a")]);
        let file = vault.file("N.md");
        setxattr(&file, ACL, &acl(), XattrFlags::empty()).unwrap();
        let identity = || {
            let metadata = file.metadata().unwrap();
            (metadata.ino(), metadata.created().ok(), acl_of(&file))
        };
        let before = identity();

        vault.write(|draft| append(draft, "N", "b")).unwrap();
        assert_eq!(identity(), before);
        vault.undo(None).unwrap();
        assert_eq!(identity(), before);

        vault.write(|draft| delete(draft, "N", Force::Off)).unwrap();
        vault.undo(None).unwrap();
        assert_eq!(identity(), before);
        assert_eq!(vault.changes(), "");
    }

    #[test]
    fn a_stand_in_has_the_acl_too() {
        let vault = Fixture::new(&[("N.md", ""), ("Stand-in.md", "")]);
        setxattr(vault.file("N.md"), ACL, &acl(), XattrFlags::empty()).unwrap();
        let open = |name| fs::File::open(vault.file(name)).unwrap();

        super::super::inherit::from(&open("N.md"), &open("Stand-in.md"));

        assert_eq!(acl_of(&vault.file("Stand-in.md")), acl());
    }

    /// Runs `slowly` a moment into an edit.
    fn while_replacing(vault: &Fixture, slowly: impl FnOnce() + Send) -> Replaced {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(30));
                slowly();
            });
            replace_in(vault, "old old", "new new")
        })
    }

    #[test]
    fn a_program_that_has_read_half_the_note_gets_the_same_text_to_its_end() {
        let vault = Fixture::new(&[("N.md", "old old")]);
        let mut reader = fs::File::open(vault.file("N.md")).unwrap();
        reader.read_exact(&mut [0; 4]).unwrap();

        let mut rest = String::new();
        while_replacing(&vault, || {
            { reader }.read_to_string(&mut rest).unwrap();
        });

        assert_eq!((&*rest, &*vault.text("N.md")), ("old", "new new"));
    }

    #[test]
    fn a_save_by_a_program_that_opened_the_note_first_is_kept() {
        let vault = Fixture::new(&[("N.md", "old old")]);
        let writer = fs::File::options().write(true).open(vault.file("N.md"));

        let replaced = while_replacing(&vault, || writer.unwrap().write_all(b"own").unwrap());

        assert_eq!(replaced, Replaced::Changed);
        assert_eq!(vault.changes(), "N.md: \"own old\"\n");
    }
}
