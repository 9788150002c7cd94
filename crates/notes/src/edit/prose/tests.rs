use super::replace;

/// In `template`, `~` is a match in prose, and `Acme` is one that must be left.
#[track_caller]
fn check(template: &str) {
    for ending in ["\n", "\r\n"] {
        let template = template.replace('\n', ending);
        let done = replace(&template.replace('~', "Acme"), "Acme", "Zenith").unwrap();

        assert_eq!(done.text, template.replace('~', "Zenith"));
        assert_eq!(done.replaced, template.matches('~').count());
        assert_eq!(done.left, template.matches("Acme").count());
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
    assert_eq!((done.replaced, done.left), (0, 1));

    let done = replace("see\r\nit", "see\nit", "a\nb").unwrap();
    assert_eq!(done.text, "a\r\nb");
}
