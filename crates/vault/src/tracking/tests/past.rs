//! Reading a file as it was.

use std::time::Duration;

use jiff::Timestamp;

use super::*;
use crate::fixture::assert_refused;

#[test]
fn a_note_is_found_by_its_old_and_its_new_name_and_when_it_is_gone() {
    let vault = tracked(&[("F/A.md", "first\n")]);
    vault.put("F/A.md", "second\n");
    let edit = newest(&vault.vault);
    mv(&vault, "F/A.md", "B.md");
    let rename = newest(&vault.vault);

    let read = |name, op| text_before(&vault.vault, name, op).unwrap();
    assert_eq!([read("B", &edit), read("F/A.md", &edit)], ["first\n"; 2]);
    rm(&vault, "B.md");
    assert_eq!([read("B", &rename), read("a", &rename)], ["second\n"; 2]);
}

#[test]
fn a_time_counts_from_the_change_and_not_from_the_snapshot_that_found_it() {
    let vault = tracked(&[("A.md", "first\n")]);
    let before = Timestamp::now();
    vault.put("A.md", "second\n");
    vault.put("New.md", "new\n");
    std::thread::sleep(Duration::from_millis(50));
    let after = Timestamp::now();

    let read = |name, time| text_before(&vault.vault, name, time);
    assert_eq!(read("A", before).unwrap(), "first\n");
    assert_eq!(read("A", after).unwrap(), "second\n");
    assert_eq!(read("New", after).unwrap(), "new\n");
    assert_refused(read("New", before), "not_found: there was no New then");
}

#[test]
fn what_is_not_on_record_is_refused() {
    let vault = Fixture::new(&[("A.md", "a\n"), ("p.png", "p")]);
    let read = |name, before| text_before(&vault.vault, name, before);
    assert_refused(read("A", "1d"), "invalid: earlier texts are kept only once");

    snapshot(&vault.vault);
    assert_refused(
        read("A", "7d"),
        "not_found: the record of this vault begins at",
    );
    assert_refused(read("A", "lately"), "invalid: \"lately\" is not a time");
    assert_refused(read("A", "1a2b09ee654"), "not_found: there is no operation");
    assert_refused(
        read("p.png", "0s"),
        "not_found: what p.png held then is not on record",
    );
}
