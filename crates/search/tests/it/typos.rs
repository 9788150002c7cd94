//! Which mistyped words are corrected, and to what.

use crate::world::Memory;

const FILES: [(&str, &str); 5] = [
    (
        "Graph view.md",
        "The view shows a vein of templates, and 2026.",
    ),
    (
        "Plans.md",
        "A garden with a view. Obsidianのプラグインを同期する。",
    ),
    ("Dessert.md", "Crème brûlée, tag, encryption, привет"),
    ("Hidden/Diary.md", "okapis warden warden harden"),
    ("Hidden/More.md", "warden gardn"),
];

#[track_caller]
fn check(typed: &str, corrected: &str) {
    assert_eq!(
        Memory::new(&FILES).correct(typed).as_deref(),
        Some(corrected)
    );
}

#[track_caller]
fn check_unchanged(typed: &str) {
    assert_eq!(Memory::new(&FILES).correct(typed), None);
}

#[test]
fn each_kind_of_typo_is_corrected() {
    check("templtes", "templates");
    check("templattes", "templates");
    check("tenplates", "templates");
    check("Graph veiw", "Graph view");
    check("tga", "tag");
    check("vew", "view");
    check("desert", "dessert");
}

#[test]
fn a_long_word_may_have_two_typos_and_a_short_one_not() {
    check("encrytpoin", "encryption");
    check_unchanged("grdem");
    check_unchanged("teg");
}

#[test]
fn other_scripts_are_corrected_too() {
    check("brûlle", "brulee");
    check("првиет", "привет");
    check("obsidainのプラグイソ", "obsidianのプラグイン");
    check("ﾌﾟﾗｸﾞｲｿ", "プラグイン");
}

#[test]
fn what_a_note_has_stays_and_so_do_numbers_and_kanji() {
    for typed in [
        "vein",
        "templ",
        "CREME",
        "2027",
        "同斯する",
        "zzqxjkv",
        "then",
    ] {
        check_unchanged(typed);
    }
}

#[test]
fn only_free_words_are_corrected() {
    for typed in [
        "\"veiw\"",
        "-veiw",
        "-(a veiw)",
        "tag:veiw",
        "[veiw]",
        "[a:veiw]",
        "/veiw/",
        "[[veiw]]",
        "match-case:veiw",
        "\"veiw",
    ] {
        check_unchanged(typed);
    }

    check(
        "(veiw OR tga) -veiw path:veiw",
        "(view OR tag) -veiw path:veiw",
    );
    check("where is the veiw? :)", "where is the view? :)");
}

#[test]
fn hidden_notes_have_no_say() {
    check_unchanged("okapiz");
    // Neither that a hidden note has the typed word, nor how many have a rival.
    check("gardn", "garden");
    check("xarden", "garden");
}

#[test]
fn of_two_words_as_near_the_commoner_wins() {
    check("viem", "view");

    let memory = Memory::new(&[("A.md", "cart"), ("B.md", "card"), ("C.md", "cart")]);
    assert_eq!(memory.correct("carx").as_deref(), Some("cart"));
}

#[test]
fn a_skipped_letter_is_likelier_than_a_wrong_one() {
    let memory = Memory::new(&[("A.md", "table"), ("B.md", "tale"), ("C.md", "tale")]);

    assert_eq!(memory.correct("tabe").as_deref(), Some("table"));
}
