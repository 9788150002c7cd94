//! Starting a note from a template.

use insta::assert_snapshot;
use query::dates::Locale;
use query::template::{Variables, with_content};

const CONTENT: &str = "---\nid: 007\n---\nbody";

/// Adds [`CONTENT`] to `template`, with either line ending.
#[track_caller]
fn check_joined(template: &str, expected: &str) {
    for ending in ["\n", "\r\n"] {
        let joined = with_content(&template.replace('\n', ending), CONTENT).unwrap();
        assert_eq!(joined, expected.replace('\n', ending));
    }
}

#[test]
fn the_properties_of_new_content_join_those_of_its_template() {
    check_joined(
        "---\nid: 1\nkind: day\n---\n# T\n",
        "---\nkind: day\nid: 007\n---\n# T\nbody",
    );
}

#[test]
fn the_properties_of_new_content_go_above_a_template_that_has_none() {
    check_joined("# T\n", "---\nid: 007\n---\n# T\nbody");
}

#[test]
fn known_variables_are_filled_and_others_stay() {
    let variables = Variables {
        title: "Plan",
        date: &"2026-08-05T09:30[UTC]".parse().unwrap(),
        date_format: "YYYY-MM-DD",
        time_format: "HH:mm",
        locale: &Locale::ENGLISH,
    };
    let template = "\
# {{ Title }}
{{date}} {{time}} {{time:h A}}
{{yesterday}} {{tomorrow:D}} {{date+1M}}
{{sunday}} {{Friday:ddd D}}
{{other}} {{title+1d}} {{date+1x}} {{date";

    assert_snapshot!(variables.fill(template).unwrap(), @r"
    # Plan
    2026-08-05 09:30 9 AM
    2026-08-04 6 2026-09-05
    2026-08-02 Fri 7
    {{other}} {{title+1d}} {{date+1x}} {{date
    ");
}

#[test]
fn only_the_pure_commands_of_templater_are_filled() {
    let templater = query::templater::Templater {
        title: "2031-01-31",
        now: &"2031-05-07T09:30[UTC]".parse().unwrap(),
        locale: &Locale::default(),
    };

    for (template, filled) in [
        (
            "<% tp.file.title %> <%tp.date.now()%>",
            "2031-01-31 2031-05-07",
        ),
        (
            "<% tp.date.tomorrow('ddd, D') %> <% tp.date.yesterday() %>",
            "Thu, 8 2031-05-06",
        ),
        (
            "<% tp.date.now(\"MM\", \"P-1M\") %> <% tp.date.weekday('D', 7) %>",
            "04 11",
        ),
        (
            "<% tp.date.now('M/D', 1, tp.file.title, 'YYYY-MM-DD') %>",
            "2/1",
        ),
        (
            "<% tp.file.creation_date() %>\r\n<%- tp.file.cursor(1) -%>\r\n.",
            "2031-05-07 09:30.",
        ),
    ] {
        assert_eq!(templater.fill(template), filled);
    }
    for code in [
        "<%* tp.file.title %>",
        "<%+ tp.date.now() %>",
        "<% tp.date.now('D' + x) %>",
        "<% tp.date.now('D') + f('x') %>",
    ] {
        assert_eq!(templater.fill(code), code);
    }
}
