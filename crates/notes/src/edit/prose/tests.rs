use super::Replaced;
use crate::Result;

fn replace(text: &str, old: &str, new: &str) -> Result<Replaced> {
    super::replace("Note.md", text, old, new)
}

/// In `template`, `~` is a match in prose, and `Acme` is one that must be left.
#[track_caller]
fn check(template: &str) {
    for ending in ["\n", "\r\n"] {
        let template = template.replace('\n', ending);
        let done = replace(&template.replace('~', "Acme"), "Acme", "Zenith").unwrap();

        assert_eq!(done.text, template.replace('~', "Zenith"));
        assert_eq!(done.replaced, template.matches('~').count());
        assert_eq!(done.left.len(), template.matches("Acme").count());
    }
}

#[test]
fn labels_change_and_targets_stay() {
    check("\u{feff}# ~\n[[Acme]] [[Acme#Acme|the ~]] ![[Acme.png|~]] [*~*](Acme.md \"Acme\")~\n");
    check("[![~](Acme.png)](https://e.example/Acme)~ [~][Acme] [Acme]\n\n[Acme]: Acme.md\n");
    check("| ~ |\n|---|\n| [[Acme\\|~]] |\n\n[[a|b [[Acme]]\n");
}

#[test]
fn addresses_stay() {
    check("<https://Acme.example> (https://e.example/a_(Acme)/Acme)~ www.Acme.example\n");
    check("https://e.example/資料/Acme、~です。Acme@Acme.example @~\n");
}

#[test]
fn code_and_maths_stay() {
    check("`Acme` $Acme$ ~\n\n> ```Acme\n> Acme\n> ```\n\n    Acme\n\n$$\nAcme\n\nAcme\n$$\n~\n");
    check("$5 for ~ or $6\n\n<%* Acme\n\nAcme %> ~ {{date:Acme}}\n");
}

#[test]
fn html_keeps_its_tags_and_code() {
    check("<b title=\"Acme\">~</b> <CODE>Acme</CODE>\n\n<div title=\"a > Acme\">\n~'s\n</div>\n");
    check("<style>\n.Acme {}\n</style>\n\n<!-- a > Acme -->\n\n~\n");
}

#[test]
fn names_stay() {
    check("#Acme #x/Acme ~[^Acme] ^[~] ^Acme\n\n> [!Acme] ~\n\n[^Acme]: ~ too\n");
}

#[test]
fn properties_and_a_plugins_data_stay() {
    check("---\nkanban-plugin: Acme\n---\n## ~\n- [ ] ~\n\n%% kanban:settings\nAcme\n%%");
    check("---\nbroken: 'Acme\n---\n~");
}

#[test]
fn a_mark_is_replaced_whole_or_not_at_all() {
    let text = "> [!note] a note &amp; amp";
    let replaced = |old, new| replace(text, old, new).unwrap().text;

    assert_eq!(replaced("[!note]", "[!tip]"), "> [!tip] a note &amp; amp");
    assert_eq!(replaced("amp", "volt"), "> [!note] a note &amp; volt");
}

#[test]
fn a_match_that_reaches_into_a_link_is_left() {
    let done = replace("see [[A]]\r\nsee\r\nit", "see [[", "").unwrap();
    assert_eq!((done.replaced, done.left.len()), (0, 1));

    let done = replace("see\r\nit", "see\nit", "a\nb").unwrap();
    assert_eq!(done.text, "a\r\nb");
}

#[test]
fn the_keys_of_inline_fields_stay() {
    check("Acme:: ~\n\n- **Acme rate**:: ~\n\nThe ~ [Acme:: ~] (Acme:: ~)\n");
}

#[test]
fn the_fields_of_tasks_and_cards_stay() {
    check("- [ ] ~ 🔁 every Acme 📅 2031-01-01 🆔 Acme ⛔ a,Acme 🏁 Acme\n\n~ 🔁 ~\n");
    check("- [ ] ~ [repeat:: every Acme] [priority:: Acme] [who:: ~]\n");
    check("---\nkanban-plugin: board\n---\n## ~\n\n**Acme**\n- [ ] ~ @{Acme} @@{Acme}\n");
    check("{{yesterday:Acme}} {{Acme}} ~\n");
}

#[test]
fn a_link_goes_into_no_label_and_splits_no_cell() {
    let text = "Ann [[B|Ann]] [Ann](https://e.example)\n\n| a |\n|---|\n| Ann |\n";
    let done = replace(text, "Ann", "[[A|Ann]]").unwrap();

    assert_eq!(
        done.text,
        "[[A|Ann]] [[B|Ann]] [Ann](https://e.example)\n\n| a |\n|---|\n| [[A\\|Ann]] |\n"
    );
    assert_eq!(done.left.len(), 2);
    assert_eq!(
        replace("Hi!Ann [Ann]", "Ann", "[[Ann]]")
            .unwrap()
            .left
            .len(),
        2
    );
}

#[test]
fn what_makes_a_line_a_task_or_a_table_stays() {
    let replaced = |text, old, new| replace(text, old, new).unwrap().text;

    assert_eq!(replaced("- [x] x-ray", "x", "y"), "- [x] y-ray");
    assert_eq!(replaced("- [ ] a", "[ ]", "[x]"), "- [x] a");
    assert_eq!(replaced("1. 1", "1", "one"), "1. one");
    assert_eq!(
        replaced("- a-b\n\n---\n\n|a-b|\n|-|\n", "-", "–"),
        "- a–b\n\n---\n\n|a–b|\n|-|\n"
    );
    assert_eq!(replaced("## Old", "## Old", "### New"), "### New");
}

#[test]
fn decomposed_text_is_the_same_as_composed() {
    let replaced = |text, old| replace(text, old, "X").unwrap().text;

    assert_eq!(replaced("が か\u{3099} か", "が"), "X X か");
    assert_eq!(replaced("が か\u{3099} か", "か\u{3099}"), "X X か");
    assert_eq!(replaced("が か\u{3099} か", "か"), "が か\u{3099} X");
    assert_eq!(
        replaced("cafe cafe\u{301} café", "cafe"),
        "X cafe\u{301} café"
    );
    assert_eq!(
        replaced("\u{1112}\u{1161}\u{11ab} 하", "하"),
        "\u{1112}\u{1161}\u{11ab} X"
    );
    assert_eq!(replaced("\u{fa19} \u{795e}", "\u{795e}"), "\u{fa19} X");
}
