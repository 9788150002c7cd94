mod neighbours;

use notes::path::Kind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use query::Budget;

use super::{IfPresent, MergeTexts, Merged, merge, renumbered};

fn merge_as(kind: Kind, if_present: IfPresent, [base, changed, current]: [&str; 3]) -> Merged {
    let texts = MergeTexts {
        base,
        changed,
        current,
    };
    merge(texts, kind, if_present, &Budget::unlimited()).unwrap()
}

fn merged(texts: [&str; 3]) -> Merged {
    merge_as(Kind::Note, IfPresent::Skip, texts)
}

/// Each case is the base, the stored change, today's text and the result, with `|` for a line ending.
#[track_caller]
fn assert_merges(if_present: IfPresent, cases: &[[&str; 4]]) {
    for case in cases {
        let [base, changed, current, expected] = case.map(|text| text.replace('|', "\n"));
        let result = merge_as(Kind::Note, if_present, [&base, &changed, &current]);
        assert_eq!(result, Merged::Text(expected), "{case:?}");
    }
}

#[track_caller]
fn assert_refuses(cases: &[[&str; 3]]) {
    for case in cases {
        let [base, changed, current] = case.map(|text| text.replace('|', "\n"));
        let result = merged([&base, &changed, &current]);
        assert!(matches!(result, Merged::Refused(_)), "{case:?}: {result:?}");
    }
}

#[test]
#[rustfmt::skip]
fn edits_side_by_side_are_both_kept() {
    assert_merges(IfPresent::Skip, &[
        ["a|b|c|", "a|B|c|", "A|b|C|", "A|B|C|"],
        ["log|", "log|agent|", "log|owner|", "log|owner|agent|"],
        ["a|b|", "a|b|c|", "A|B|", "A|B|c|"],
        ["a|b|", "a|x|b|", "a|B|", "a|x|B|"],
        ["a|b|", "a|x|b|", "A|b|", "A|x|b|"],
        ["log|x|", "log|", "log|x|x|", "log|x|"],
        ["a||b|", "a||x||b|", "a||own||b|", "a||own||x||b|"],
        ["intro||- pill|- pill|", "intro||- pill|", "other||- pill|- pill|", "other||- pill|"],
        ["***|a|***|Sum|", "***|a|", "***|A|***|Sum|", "***|A|"],
        ["a|", "top|a|", "---|k: v|---|a|", "---|k: v|---|top|a|"],
        ["a|", "---|k: v|---|a|", "top|a|", "---|k: v|---|top|a|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_file_stays_as_it_was_saved() {
    assert_merges(IfPresent::Skip, &[
        ["a|b|", "a|B|", "top\r|a|b|", "top\r|a|B|"],
        ["log|x", "log|", "log|x|y", "log|y"],
        ["log|x", "log", "top|log|x", "top|log"],
        ["log\r|x", "log\r|", "log\r|x\r|y\r|", "log\r|y\r|"],
        ["log\r|x", "log\r|x\r|y", "x", "x\r|y"],
        ["\u{feff}a|b|", "\u{feff}A|b|", "\u{feff}top|a|b|", "\u{feff}top|A|b|"],
        ["a|b|", "a|B|", "top\r|a\r|b\r|", "top\r|a\r|B\r|"],
        ["a\rb\r", "a\rB\r", "top\ra\rb\r", "top\ra\rB\r"],
        ["", "a", "b", "b|a"],
        ["a|b|", "a|b", "top|a|b|", "top|a|b"],
        ["a|", "a|b|", "a", "a|b"],
        ["a", "a|b|", "top\r|a", "top\r|a\r|b\r|"],
        ["a|b|", "\u{feff}a|b|", "a|B|", "\u{feff}a|B|"],
        ["a|b|", "a|B|", "\u{feff}a|b|", "\u{feff}a|B|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_change_follows_its_heading_its_parent_item_and_its_neighbours() {
    assert_merges(IfPresent::Skip, &[
        ["# A|no|# B|no|", "# A|no|# B|yes|", "# B|no|# A|no|", "# B|yes|# A|no|"],
        ["# A|- x||# B|- x|", "# A|- x||# B|- x|- y|", "# B|- x||# A|- x|", "# B|- x|- y||# A|- x|"],
        ["# A|- x|", "# A|- x|- y|", "# A|- x||# B|- x|", "# A|- x|- y||# B|- x|"],
        ["- A|  - [ ] x|- B|  - [ ] x|", "- A|  - [x] x|- B|  - [ ] x|", "- B|  - [ ] x|- A|  - [ ] x|", "- B|  - [ ] x|- A|  - [x] x|"],
        ["- [ ] A|  - x|", "- [ ] A|  - y|", "- [x] A ✅ 2031-01-01|  - x|", "- [x] A ✅ 2031-01-01|  - y|"],
        ["- [ ] A|  - x|", "- [x] A|  - x|", "- [ ] A|  - x|  - y|", "- [x] A|  - x|  - y|"],
        ["- a|- b|", "- a|- x|- b|", "- a|  - own|- b|", "- a|  - own|- x|- b|"],
        ["Ann|Paid: no||Bob|Paid: yes|", "Ann|Paid: no||Bob|Paid: half|", "Bob|Paid: yes||Ann|Paid: yes|", "Bob|Paid: half||Ann|Paid: yes|"],
        ["Mon|- run|", "Mon|- run|- swim|", "Mon|- run||Tue|- run|", "Mon|- run|- swim||Tue|- run|"],
        ["> [!a] A|> no||> [!a] B|> no|", "> [!a] A|> yes||> [!a] B|> no|", "> [!a] B|> no||> [!a] A|> no|", "> [!a] B|> no||> [!a] A|> yes|"],
        ["## Call|Ann|no|", "## Call|Ann|yes|", "## Call|Bob|no|## Call|Ann|no|", "## Call|Bob|no|## Call|Ann|yes|"],
        ["---|a:|- x|b:|- x|---|", "---|a:|- x|b:|- y|---|", "---|b:|- x|a:|- x|---|", "---|b:|- y|a:|- x|---|"],
        ["a|## B|b|", "A|## B|B|", "# Title|a|## B|b|", "# Title|A|## B|B|"],
        ["# Goals|a|", "# Aims|a|", "# Goals|a|b|", "# Aims|a|b|"],
        ["```|# A|```|x|", "```|# A|```|y|", "```|# B|```|x|", "```|# B|```|y|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_change_whose_place_is_gone_or_in_doubt_is_refused() {
    assert_refuses(&[
        ["# Mon|- [ ] run|", "# Mon|- [x] run|", "# Tue|- [ ] run|"],
        ["# Week 1|- [ ] run|", "# Week 1|- [x] run|", "# Week 10|- [ ] run|"],
        ["# Mon|## Jobs|- run|", "# Mon|## Jobs|- run|- swim|", "# Tue|## Jobs|- run|"],
        ["Mon|- [ ] run||Tue|- [ ] run|", "Mon|- [x] run||Tue|- [ ] run|", "Tue|- [ ] run||Wed|- [ ] run|"],
        ["Mon|- run||Tue|- run|", "Mon|- run||Tue|- run|- swim|", "Mon|- run|"],
        ["M|[x] run|", "M|[ ] run|", "M|[x] run far|T|[x] run|"],
        ["Ann|Paid: no||Bob|Paid: yes|", "Ann|Paid: no||Bob|Paid: half|", "Bob|Paid: no||Ann|Paid: yes|"],
        ["## Day|1|no|## Day|2|no|", "## Day|1|yes|## Day|2|no|", "## Day|2|no|## Day|3|no|"],
        // The card has gone to another lane, and was not removed.
        ["# Todo|- a|- b|# Done|", "# Todo|- a|# Done|", "# Todo|- a|# Done|- b|"],
        // The later line would pass to another heading, or to another item.
        ["# A|# B|- x|", "# A|", "# A|# B|- x|- own|"],
        ["- a|- b|", "- a|", "- a|- b|  - own|"],
        ["# A|- [ ] x|# B|- [ ] x|", "# B|- [ ] x|# A|- [ ] x|", "# A|- [x] x|# B|- [ ] x|"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_change_that_is_there_already_counts_only_in_its_own_place() {
    assert_merges(IfPresent::Skip, &[
        ["log|", "log|x|", "log|x|", "log|x|"],
        ["a|b|", "a|B|", "a|B|c|", "a|B|c|"],
        ["a|b|c|", "a|c|", "top|a|c|", "top|a|c|"],
        ["# A|a|", "# A|a|x|", "# A|a|# B|x|", "# A|a|x|# B|x|"],
    ]);
    assert_merges(IfPresent::Add, &[
        ["log|", "log|x|", "log|x|", "log|x|x|"],
        ["log", "log|x", "log|x", "log|x|x"],
        ["", "# A|x|", "# A|x|", "# A|x|# A|x|"],
        ["---|a: 1|---|", "---|a: 1|b: 2|---|", "---|a: 1|b: 2|---|x", "---|a: 1|b: 2|---|x"],
    ]);
    assert_merges(IfPresent::Repeat, &[["log|x|x|", "log|x|", "log|x|", "log|"]]);
}

#[test]
fn a_card_of_a_canvas_is_told_from_its_twin() {
    let canvas = |cards: [(&str, u8); 2]| {
        let card = |(id, x): (&str, u8)| {
            format!(
                "  {{\n   \"id\": \"{id}\",\n   \"type\": \"text\",\n   \"x\": {x},\n   \"y\": 0\n  }}"
            )
        };
        format!("{{\n \"nodes\": [\n{}\n ]\n}}", cards.map(card).join(",\n"))
    };
    let texts = [
        [("a", 0), ("b", 0)],
        [("a", 5), ("b", 0)],
        [("b", 0), ("a", 0)],
    ]
    .map(canvas);

    assert_eq!(
        merge_as(
            Kind::Canvas,
            IfPresent::Skip,
            texts.each_ref().map(String::as_str)
        ),
        Merged::Text(canvas([("b", 0), ("a", 5)]))
    );
}

#[test]
fn an_overlap_names_its_lines_in_the_current_text() {
    assert_eq!(
        merged(["a\nb\nc\n", "a\nB\nc\n", "top\na\nb, by hand\nc\n"]),
        Merged::Refused(Some(3..=3))
    );
}

#[test]
fn a_cancelled_merge_stops() {
    let budget = Budget::unlimited();
    budget.cancel();
    let texts = MergeTexts {
        base: "a\n",
        changed: "b\n",
        current: "a\nc\n",
    };

    let stopped = merge(texts, Kind::Note, IfPresent::Skip, &budget);
    crate::fixture::assert_refused(stopped, "conflict: the call was cancelled");
}

#[test]
#[rustfmt::skip]
fn a_line_keeps_its_identity_through_an_edit() {
    for (old, new, named, expected) in [
        ("- a|- b|- c", "- b|- c", None, [0, 1, 2]),
        ("- x|- x|- x|", "- x|- x|", Some(1), [0, 1, 2]),
        ("- [ ] a 1|- b|- c|", "- [ ] a 2|- [x] a 1 ✅|- b|- c|", Some(1), [2, 3, 4]),
        ("- buy milk|- b|- c|", "- buy oat milk|- z|- c|", None, [1, 0, 3]),
        ("- a|# H|- b|", "# H|- b|- a|", None, [3, 1, 2]),
        ("# A|- x|# B|- x|", "# B|- x|# A|- x|", None, [3, 4, 1]),
        ("- a|- x|- x|", "- a|- x|", Some(2), [1, 0, 2]),
        ("- x|- x|- x|", "- x|", Some(1), [0, 0, 1]),
        ("- a\r- b\r- c\r", "- a\r- c\r", None, [1, 0, 2]),
    ] {
        let numbers = renumbered(&old.replace('|', "\n"), &new.replace('|', "\n"), named);
        let numbers: Vec<usize> = numbers[1..=3].iter().map(|line| line.unwrap_or(0)).collect();
        assert_eq!(numbers, expected, "{old} to {new}");
    }
}

/// A day of a week whose days all have the same tasks.
#[derive(Clone, Debug, PartialEq)]
struct Day {
    number: usize,
    /// Each task's name, and whether it is ticked.
    tasks: Vec<(&'static str, bool)>,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Tick(usize, &'static str),
    Remove(usize, &'static str),
    Append(usize, &'static str),
    Swap(usize, usize),
    /// The first day goes, and a fresh one comes last.
    Roll,
}

const DAYS: usize = 4;
const TASKS: [&str; 3] = ["run", "read", "cook"];

impl Day {
    fn new(number: usize) -> Day {
        let tasks = TASKS.map(|name| (name, false)).to_vec();
        Day { number, tasks }
    }
}

/// Does to the model what a writer means. `None` if its day or task is not there.
fn act(week: &mut Vec<Day>, action: Action) -> Option<()> {
    let place = |week: &[Day], number| week.iter().position(|day| day.number == number);
    match action {
        Action::Tick(number, name) | Action::Remove(number, name) => {
            let day = place(week, number)?;
            let tasks = &mut week[day].tasks;
            let task = tasks.iter().position(|task| task.0 == name);
            match action {
                Action::Tick(..) => tasks[task?].1 = true,
                _ => tasks.retain(|task| task.0 != name),
            }
        }
        Action::Append(number, name) => {
            let day = place(week, number)?;
            week[day].tasks.push((name, false));
        }
        Action::Swap(one, other) => week.swap(one, other),
        Action::Roll => {
            let next = week.iter().map(|day| day.number).max()? + 1;
            week.remove(0);
            week.push(Day::new(next));
        }
    }
    Some(())
}

fn written(week: &[Day], (title, indent): (&str, &str)) -> String {
    let mut text = String::new();
    for day in week {
        text += &format!("{title}Day {}\n", day.number);
        for (name, is_ticked) in &day.tasks {
            let mark = if *is_ticked { 'x' } else { ' ' };
            text += &format!("{indent}- [{mark}] {name}\n");
        }
        text += "\n";
    }
    text
}

fn edit(added: &'static [&str]) -> impl Strategy<Value = Action> {
    let task = || (0..DAYS, prop::sample::select(&TASKS[..]));
    prop_oneof![
        task().prop_map(|(day, name)| Action::Tick(day, name)),
        task().prop_map(|(day, name)| Action::Remove(day, name)),
        (0..DAYS, prop::sample::select(added)).prop_map(|(day, name)| Action::Append(day, name)),
    ]
}

fn reordering() -> impl Strategy<Value = Action> {
    prop_oneof![
        (0..DAYS, 0..DAYS).prop_map(|(one, other)| Action::Swap(one, other)),
        Just(Action::Roll),
    ]
}

fn day_of(action: &Action) -> Option<usize> {
    match action {
        Action::Tick(day, _) | Action::Remove(day, _) | Action::Append(day, _) => Some(*day),
        Action::Swap(..) | Action::Roll => None,
    }
}

/// What one side does to a line of the base: keep, drop or replace it, or add a line above it.
fn edited(side: &str, edits: &[u8]) -> String {
    let line = |(number, edit): (usize, &u8)| match edit {
        0 => String::new(),
        1 => format!("{side} {number}\r\n"),
        2 => format!("{side} above {number}\r\nbase {number}\r\n"),
        _ => format!("base {number}\r\n"),
    };
    edits.iter().enumerate().map(line).collect()
}

fn any_note() -> impl Strategy<Value = String> {
    let line = prop::sample::select(vec![
        "", "a", "a b", "# H", "## H", "- [ ] a", "- [x] a", "  - a", "k: 1", "k: 2", "---", "```",
        "> [!a]", "> a", "語\r",
    ]);
    prop::collection::vec(line, 0..10).prop_map(|lines| lines.join("\n"))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn a_change_lands_on_its_own_day_or_is_refused(
        style in prop::sample::select(vec![("## ", ""), ("- ", "\t"), ("", "")]),
        stored in prop::collection::vec(edit(&["swim", "walk"]), 1..3),
        later in prop::collection::vec(prop_oneof![edit(&["swim", "sing"]), reordering()], 0..5),
    ) {
        let base: Vec<Day> = (0..DAYS).map(Day::new).collect();
        let (mut changed, mut current) = (base.clone(), base.clone());
        // A tick of a task that goes later is no part of the change.
        let mut stored = stored;
        stored.sort_by_key(|action| !matches!(action, Action::Remove(..)));
        stored.retain(|&action| act(&mut changed, action).is_some());
        for &action in &later {
            act(&mut current, action);
        }
        let mut meant = current.clone();
        let has_place = stored.iter().all(|&action| act(&mut meant, action).is_some());

        let texts = [&base, &changed, &current].map(|week| written(week, style));
        match merge_as(Kind::Note, IfPresent::Add, texts.each_ref().map(String::as_str)) {
            Merged::Text(text) => {
                prop_assert!(has_place, "{text}");
                // Two that add to one list may do so in either order.
                let sorted = |text: &str| -> Vec<Vec<String>> {
                    let days = text.split("\n\n").map(|day| day.lines().map(str::to_owned).collect());
                    days.map(|mut lines: Vec<String>| { lines.sort(); lines }).collect()
                };
                prop_assert_eq!(sorted(&text), sorted(&written(&meant, style)));
            }
            Merged::Refused(_) => {
                let is_shared = |own: &Action| later.iter().any(|other| day_of(other) == day_of(own));
                prop_assert!(!has_place || stored.iter().any(is_shared), "{texts:?}");
            }
        }
    }

    #[test]
    fn no_later_edit_is_ever_lost(ours in prop::collection::vec(0..16u8, 12), theirs in prop::collection::vec(0..16u8, 12)) {
        let base = edited("", &[9; 12]);
        let (changed, current) = (edited("agent", &ours), edited("owner", &theirs));

        match merged([&base, &changed, &current]) {
            Merged::Text(merged) => {
                let is_kept = |line: &&str| line.starts_with("owner") || changed.lines().any(|own| own == *line);
                let kept: Vec<&str> = current.lines().filter(is_kept).collect();
                let (added, others): (Vec<&str>, Vec<&str>) = merged.lines().partition(|line| line.starts_with("agent"));

                prop_assert_eq!(others, kept);
                prop_assert_eq!(added, changed.lines().filter(|line| line.starts_with("agent")).collect::<Vec<_>>());
            }
            Merged::Refused(_) => {
                // Lines added between two that the other side has changed are an overlap too.
                let is_met = |one: &[u8], other: &[u8], at: usize| {
                    one[at] < 2 && (other[at] < 2 || (other[at] == 2 && (at == 0 || one[at - 1] < 2)))
                };
                prop_assert!((0..12).any(|at| is_met(&ours, &theirs, at) || is_met(&theirs, &ours, at)));
            }
        }
    }

    #[test]
    fn any_three_notes_merge_without_losing_a_later_line(base in any_note(), changed in any_note(), current in any_note()) {
        renumbered(&base, &changed, Some(2));
        for if_present in [IfPresent::Skip, IfPresent::Repeat] {
            if let Merged::Text(text) = merge_as(Kind::Note, if_present, [&base, &changed, &current]) {
                let has = |note: &str, line: &str| note.split(['\r', '\n']).any(|own| own == line);
                for line in current.split(['\r', '\n']).filter(|line| !line.is_empty() && !has(&base, line)) {
                    prop_assert!(has(&text, line), "{line:?} is not in {text:?}");
                }
            }
        }
    }
}

#[test]
#[rustfmt::skip]
fn a_later_edit_is_not_left_behind_when_its_section_moves() {
    assert_refuses(&[
        ["# A|x|# B|x|x|", "# B|x|x|# A|x|", "# A|x|new|# B|x|x|"],
        ["# A|x|y|# B|x|y|", "# B|x|y|# A|x|y|", "# A|x|y done|# B|x|y|"],
        ["# A|x|y|# B|x|y|", "# B|x|y|# A|x|y|", "# A|x|# B|x|y|"],
    ]);
}
