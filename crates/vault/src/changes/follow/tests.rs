use crate::changes::tests::{move_note, set_text};
use crate::changes::{Force, Selection, delete, rename_property_where, rename_tag};
use crate::fixture::{Fixture, hiding, protecting};
use crate::{Draft, Outcome};

fn block(query: &str) -> String {
    format!("```dataview\n{query}\n```\n")
}

/// What becomes of the note `Q.md`, beside a book and its author.
fn after(note: &str, change: impl Fn(&mut Draft<'_>) -> notes::Result<()>) -> (String, Outcome) {
    let book = "---\nrating: 3\nDue Date: x\n---\n#tea/green";
    let vault = Fixture::new(&[("Books/Fern.md", book), ("Ann.md", ""), ("Q.md", note)]);

    let outcome = vault.write(change).unwrap();
    (vault.text("Q.md"), outcome)
}

fn rekey(draft: &mut Draft<'_>, from: &str, to: &str) -> notes::Result<()> {
    rename_property_where(draft, &Selection::parse("*")?, from, to)
}

#[test]
fn a_folder_is_followed_in_every_source_that_names_it() {
    let query = r#"LIST FROM "Books" OR -"Books/Fern" OR "Bookshelf" OR [[Books/Fern#Top|x]]"#;
    let (text, outcome) = after(&block(query), |draft| move_note(draft, "Books", "a/本"));

    assert_eq!(
        text,
        block(r#"LIST FROM "a/本" OR -"a/本/Fern" OR "Bookshelf" OR [[a/本/Fern#Top|x]]"#)
    );
    assert_eq!(outcome.remarks, [""; 0]);
}

#[test]
fn a_base_is_named_if_its_prefix_also_fitted_another_folder() {
    let remarks = |other| {
        let base = "filters: file.path.startsWith(\"Book\")\n";
        let vault = Fixture::new(&[("Book/A.md", ""), (other, ""), ("B.base", base)]);

        let outcome = vault.write(|draft| move_note(draft, "Book", "Read"));
        outcome.unwrap().remarks.join("")
    };

    assert!(remarks("Books/B.md").contains("B.base"));
    assert_eq!(remarks("Cooks/B.md"), "");
}

#[test]
fn a_highlight_that_is_shown_as_code_is_no_query() {
    let remarks = |note| {
        after(note, |draft| move_note(draft, "Ann", "Bea"))
            .1
            .remarks
    };

    assert_eq!(remarks("`==Ann==` `= 1`"), [""; 0]);
    assert_eq!(remarks("`= (Ann`").len(), 1);
}

#[test]
fn a_note_is_followed_in_callouts_inline_queries_and_base_blocks() {
    let note = |name: &str| {
        format!(
            "> ```dataview\r\n> LIST FROM \"{name}\"\r\n> WHERE by = [[{name}]]\r\n> ```\r\n\r\n\
             `= [[{name}]].age` `[[Ann]]`\r\n\
             ```base\r\nfilters: file.hasLink(\"{name}\")\r\n```"
        )
    };
    let (text, _) = after(&note("Ann"), |draft| move_note(draft, "Ann", "Bea"));

    assert_eq!(text, note("Bea"));
}

#[test]
fn a_base_follows_its_folder() {
    let base = |folder: &str| format!("filters: file.inFolder(\"{folder}\") # mine\n");
    let vault = Fixture::new(&[("Books/Fern.md", ""), ("All.base", &base("Books"))]);

    vault
        .write(|draft| move_note(draft, "Books", "Shelf"))
        .unwrap();
    assert_eq!(vault.text("All.base"), base("Shelf"));
}

#[test]
fn what_is_not_plainly_a_path_is_named_and_left() {
    for note in [
        block(r#"LIST WHERE contains(file.path, "Books")"#),
        block(r#"LIST FROM "Books" WHERE ("#),
        "```dataviewjs\ndv.pages('\"Books\"')\n```".to_owned(),
        "~~~tasks\npath regex matches /Books/\n~~~".to_owned(),
    ] {
        let (text, outcome) = after(&note, |draft| move_note(draft, "Books", "Shelf"));

        assert_eq!(text, note);
        assert_eq!(
            outcome.remarks,
            ["queries in Q.md may still name Books; check them"]
        );
    }
}

#[test]
fn a_query_that_was_written_a_moment_ago_follows() {
    let vault = Fixture::new(&[("Books/Fern.md", ""), ("Q.md", &block("LIST"))]);
    let move_folder = |from, to| vault.write(|draft| move_note(draft, from, to)).unwrap();
    move_folder("Books", "Shelf");

    vault.put("Q.md", &block(r#"LIST FROM "Shelf""#));
    move_folder("Shelf", "Attic");

    assert_eq!(vault.text("Q.md"), block(r#"LIST FROM "Attic""#));
}

#[test]
fn a_protected_query_is_named_and_a_hidden_one_is_not() {
    let query = block(r#"LIST FROM "Books""#);
    let files = [("Books/Fern.md", ""), ("Q.md", &query)];

    for (limits, remarks) in [(protecting("Q.md"), 1), (hiding("Q.md"), 0)] {
        let vault = Fixture::limited(&files, limits);
        let outcome = vault.write(|draft| move_note(draft, "Books", "Shelf"));

        assert_eq!(outcome.unwrap().remarks.len(), remarks);
        assert_eq!(vault.text("Q.md"), query);
    }
}

#[test]
fn a_tag_is_followed_with_those_nested_in_it() {
    let query = |tag: &str| {
        block(&format!(
            r##"LIST FROM #{tag} OR #{tag}/green OR #teapot WHERE contains(file.tags, "#{tag}")"##
        ))
    };
    let (text, _) = after(&query("tea"), |draft| {
        rename_tag(draft, "tea", "茶", Force::Off)
    });

    assert_eq!(text, query("茶"));
}

#[test]
fn a_property_is_followed_by_its_key_or_its_short_form() {
    let query = block(r#"TABLE rating AS "Rating", due-date SORT row["rating"]"#);

    let (text, _) = after(&query, |draft| rekey(draft, "rating", "Star Count"));
    assert_eq!(
        text,
        block(r#"TABLE star-count AS "Rating", due-date SORT row["Star Count"]"#)
    );

    let (text, _) = after(&query, |draft| rekey(draft, "Due Date", "when"));
    assert_eq!(text, query.replace("due-date", "when"));
}

#[test]
fn a_name_that_may_not_be_the_property_is_left() {
    for note in [
        block("TASK WHERE rating"),
        block("TABLE rating FLATTEN marks AS rating"),
        block("TABLE map(marks, (rating) => rating)"),
        format!("rating:: 4\n{}", block("TABLE rating")),
    ] {
        let (text, outcome) = after(&note, |draft| rekey(draft, "rating", "stars"));

        assert_eq!(text, note);
        assert!(outcome.remarks.concat().contains("Q.md"), "{note}");
    }
}

#[test]
fn a_query_is_named_when_what_it_links_to_goes() {
    let vault = Fixture::new(&[
        ("N.md", "# Goals\n# Rest\n"),
        ("chart.js", ""),
        ("Q.md", "`= [[N#Goals]]` `$= dv.view('chart')`"),
        ("R.md", "`= [[N#Rest]]`"),
    ]);
    let remarks =
        |plan: &dyn Fn(&mut Draft<'_>) -> notes::Result<()>| vault.preview(plan).unwrap().remarks;

    assert_eq!(
        remarks(&|draft| set_text(draft, "N", "# Rest\n")),
        ["queries in Q.md link to a part of N.md that is gone; check them"]
    );
    assert_eq!(
        remarks(&|draft| delete(draft, "chart.js", Force::Off)),
        ["queries, scripts or properties in Q.md may still name chart.js; check them"]
    );
}
