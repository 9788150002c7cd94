//! How the lines around a change decide where it lands, and whether it is there already.

use super::*;

#[test]
#[rustfmt::skip]
fn new_lines_stay_beside_the_neighbour_that_they_were_written_against() {
    assert_merges(IfPresent::Skip, &[
        ["a|", "top|a|", "|a|", "top||a|"],
        ["b|", "- x|b|", "a|b|", "a|- x|b|"],
        ["a||b|", "a||x|b|", "A||b|", "A||x|b|"],
        ["a||b||c|", "a||b|x||c|", "a||B||c|", "a||B|x||c|"],
        ["a|", "a|- x|", "a|own|", "a|own|- x|"],
        ["- a|", "- a|- x|", "- a|own|", "- a|- x|own|"],
        ["Mon|- a|- b|", "Mon|- a|- b|- x|", "Mon|- a|", "Mon|- a|- x|"],
        ["# A|", "# A|x|", "# A||own|", "# A||own|x|"],
        ["> [!a] A|> x|", "> [!a] A|> x|> y|", "> [!a] A|> x||own|", "> [!a] A|> x|> y||own|"],
        ["---|k: 1|---|", "---|k: 1|---|x|", "---|k: 1|m: 2|---|", "---|k: 1|m: 2|---|x|"],
    ]);
    assert_refuses(&[
        ["a||b||c|", "a||b|x||c|", "a||c|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_blank_line_goes_with_the_line_above_or_else_the_one_below() {
    assert_merges(IfPresent::Skip, &[
        ["a||b|", "a|b|", "a||B|", "a|B|"],
        ["a||b|", "a|b|", "A||b|", "A|b|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn later_lines_go_along_when_their_parent_is_rewritten_or_their_siblings_get_another() {
    assert_merges(IfPresent::Skip, &[
        ["- a|  - x|", "- a|- b|  - x|", "- a|  - x|  - own|", "- a|- b|  - x|  - own|"],
        ["- a|- b|", "- x|- y|", "- a|- b|  - own|", "- x|- y|  - own|"],
        ["- a|- b|", "- x|- y|- b more|", "- a|- b|  - own|", "- x|- y|- b more|  - own|"],
        ["- a|  - x|- b|- c|- d|", "- b|- c|- d|- a|  - x|", "- a|  - x|- b|- C|- d|", "- b|- C|- d|- a|  - x|"],
    ]);
    assert_refuses(&[
        ["- a|- b|", "- x|- y|- z|", "- a|- b|  - own|"],
        ["- a|- b|", "- x|", "- a|- b|  - own|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_repeated_line_is_known_by_the_record_that_it_is_in() {
    assert_merges(IfPresent::Skip, &[
        ["To: Ann|Paid: no||To: Bob|Paid: no|", "To: Ann|Paid: yes||To: Bob|Paid: no|", "To: Bob|Paid: no||To: Ann|Paid: no|", "To: Bob|Paid: no||To: Ann|Paid: yes|"],
        ["Ann|Due: 1|Paid: no||Bob|Due: 1|Paid: no|", "Ann|Due: 1|Paid: yes||Bob|Due: 1|Paid: no|", "Ann|Due: 2|Paid: no||Bob|Due: 1|Paid: no|", "Ann|Due: 2|Paid: yes||Bob|Due: 1|Paid: no|"],
        ["Mon|- [ ] a||Tue|- [ ] a|", "Mon|- [ ] a||Tue|- [ ] a|  - x|", "Mon|- [ ] a||Tue|- [x] a|", "Mon|- [ ] a||Tue|- [x] a|  - x|"],
        ["1. a|  - x|2. b|  - x|", "1. a|  - y|2. b|  - x|", "1. b|  - x|2. a|  - x|", "1. b|  - x|2. a|  - y|"],
        ["- a|  - x|\t- z|  - y|\t- z|", "- a|  - x|\t- Z|  - y|\t- z|", "- a|  - y|\t- z|  - x|\t- z|", "- a|  - y|\t- z|  - x|\t- Z|"],
    ]);
    assert_refuses(&[
        ["To: Ann|Paid: no||To: Bob|Paid: no|", "To: Ann|Paid: yes||To: Bob|Paid: no|", "To: Cy|Paid: no||To: Bob|Paid: no|"],
        ["a|c|a|", "a|a|", "c|a|c|a|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn one_of_two_equal_headings_is_known_only_if_it_keeps_most_of_its_lines() {
    assert_merges(IfPresent::Skip, &[
        ["# Day|a|b|c|# Day|d|", "# Day|a|b|C|# Day|d|", "# Day|b|c|own|# Day|d|", "# Day|b|C|own|# Day|d|"],
    ]);
    assert_refuses(&[
        ["# Day|a|b|c|# Day|d|", "# Day|a|b|C|# Day|d|", "# Day|c|own|# Day|d|"],
        ["# Day|a|b|# Day|c|d|", "# Day|A|b|# Day|c|d|", "# Day|a|b|c|d|"],
        ["# Day|a|b|", "# Day|A|b|", "# Day|a|# Day|b|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_change_counts_as_made_only_if_it_is_there_whole() {
    assert_merges(IfPresent::Skip, &[
        ["- [ ] a|", "- [x] a|", "- [x] a|- own|", "- [x] a|- own|"],
        ["- a|- b|", "- b|- a|", "- b|- a|own|", "- b|- a|own|"],
        ["a||b|", "a||B|", "a||B|c|", "a||B|c|"],
        ["a|b|", "a||b|", "a||b|c|", "a||b|c|"],
        ["a|", "a||x||", "a|x|", "a|x|"],
        ["a|b|", "a|", "top|a|", "top|a|"],
    ]);
    assert_merges(IfPresent::Repeat, &[
        ["log|x|y|x|y|", "log|x|y|", "log|x|y|", "log|"],
        ["log|y|x|", "log|y|", "log|y|", "log|y|"],
    ]);
    assert_refuses(&[
        ["a|b|c|", "a|c|", "a|B|c|"],
        ["a|b|c|d|", "a|d|", "a|b|own|c|d|"],
        ["a|b|c|d|", "a|d|", "a|c|b|d|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn edits_that_do_not_touch_are_refused_if_the_file_would_not_be_sound() {
    for (kind, texts) in [
        (Kind::Note, ["---|k: 1|---|", "---|m: 2|k: 1|---|", "---|k: 1|m: 3|---|"]),
        (Kind::Note, ["---|k:|- a|---|", "---|k: 1|---|", "---|k:|- a|- b|---|"]),
        (Kind::Base, ["a: 1|", "b: 2|a: 1|", "a: 1|b: 3|"]),
        (Kind::Canvas, ["{\"nodes\":[|]}", "{\"nodes\":[|{\"id\":\"a\"}|]}", "{\"nodes\":[|{\"id\":\"b\"}|]}"]),
    ] {
        let texts = texts.map(|text| text.replace('|', "\n"));
        let result = merge_as(kind, IfPresent::Skip, texts.each_ref().map(String::as_str));
        assert_eq!(result, Merged::Refused(None), "{texts:?}");
    }
    assert_merges(IfPresent::Skip, &[
        ["---|k:|- a|---|", "---|k:|- a|- b|---|", "---|k:|- c|- a|---|", "---|k:|- c|- a|- b|---|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_refusal_names_all_the_lines_that_are_in_the_way() {
    for (texts, lines) in [
        (["a|b|c|d|", "a|x|d|", "a|B||C|d|"], 2..=4),
        (["Mon|- a||Tue|- b|", "Mon|- a||Tue|- b|- x|", "Mon|- a|"], 2..=2),
        (["# A|x|# B|y|z|", "# B|y|z|# A|x|", "# A|X|# B|y|z|"], 1..=2),
        (["# A|# B|- x|", "# A|", "top|# A|# B|- x|- own|"], 5..=5),
        (["# A|- [ ] x|# B|- [ ] x|", "# B|- [ ] x|# A|- [ ] x|", "# A|- [x] x|# B|- [ ] x|"], 2..=3),
    ] {
        let texts = texts.map(|text| text.replace('|', "\n"));
        let result = merged(texts.each_ref().map(String::as_str));
        assert_eq!(result, Merged::Refused(Some(lines)), "{texts:?}");
    }
}
