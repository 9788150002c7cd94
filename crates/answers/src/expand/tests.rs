use vault::fixture::{Fixture, assert_refused, hiding};

use super::expander::{MAX_ADDED_BYTES, MAX_DEPTH};
use super::runner::MAX_ROWS;
use super::*;

const QUOTE: &str = "---\nn: 1\n---\n# Best\nkiwi ^k\n\n# Rest\n- plum ^p\n  - ripe\n- fig\n";
const BASE: &str = "filters: n > 0\nviews: [{name: A, order: [n]}]";

fn vault(home: &str) -> Fixture {
    Fixture::new(&[
        ("Home.md", home),
        ("Quote.md", QUOTE),
        ("All.base", BASE),
        ("a.png", ""),
    ])
}

fn home_in(vault: &Fixture) -> Expanded {
    let reader = vault.reader();
    let file = reader.find("Home").unwrap();
    let text = vault.text("Home.md");

    note(&reader, &file, &text, 0..text.len()).unwrap()
}

#[track_caller]
fn check(home: &str, expected: &str) {
    assert_eq!(home_in(&vault(home)).text, expected);
}

#[track_caller]
fn assert_remark(expanded: &Expanded, words: &str) {
    let remarks = &expanded.remarks;
    assert!(remarks.iter().any(|it| it.contains(words)), "{remarks:?}");
}

#[test]
fn an_embed_shows_a_body_a_section_or_a_block() {
    let body = QUOTE.trim_start_matches("---\nn: 1\n---\n").trim_end();

    for (subpath, shown) in [
        ("", body),
        ("#Best", "# Best\nkiwi ^k"),
        ("#^k", "kiwi"),
        ("#^p", "- plum ^p\n  - ripe"),
    ] {
        check(
            &format!("![[Quote{subpath}]]\n"),
            &format!("<!-- embed: Quote.md{subpath} -->\n{shown}\n<!-- /embed -->\n"),
        );
    }
}

#[test]
fn a_base_is_shown_from_a_file_or_a_block() {
    let table = "| n |\n| --- |\n| 1 |\n<!-- /base -->";
    check(
        "![[All.base]]",
        &format!("<!-- base: All.base -->\n{table}"),
    );
    check(
        &format!("```base\n{BASE}\n```"),
        &format!("<!-- base: Home.md line 1 -->\n{table}"),
    );

    let vault = vault("![[Own.base#B]]");
    let views = "views: [{name: A, order: [n]}, {name: B, order: [formula.f]}]";
    vault.put(
        "Own.base",
        &format!("filters: n > 0\nformulas: {{f: this.file.path}}\n{views}"),
    );
    let text = home_in(&vault).text;
    assert!(text.contains("| Home.md |"), "{text}");
}

#[test]
fn a_result_stays_in_its_callout_list_or_table() {
    check(
        "> [!tip]\r\n> 1. ```dataview\r\n>    LIST\r\n>    WHERE n\r\n>    ```\r\nend",
        "> [!tip]\r\n> 1. <!-- dataview: Home.md line 2 -->\r\n\
         >    - [[Quote.md|Quote]]\r\n>    <!-- /dataview -->\r\nend",
    );
    check(
        "| a |\n| - |\n| `= [[Quote]].file.link` |\n",
        "| a |\n| - |\n| [[Quote.md\\|Quote]] | <!-- `= [[Quote]].file.link` -->\n",
    );
}

#[test]
fn an_inline_query_reads_on_and_knows_the_note_that_holds_it() {
    let vault = vault("I am `= this.file.name`.\n![[Other]]");
    vault.put("Other.md", "\u{feff}`= this.file.name + \"-->\"`");

    assert_eq!(
        home_in(&vault).text,
        "I am Home. <!-- `= this.file.name` -->\n<!-- embed: Other.md -->\n\
         Other--> <!-- `= this.file.name + \"--&gt;\"` -->\n<!-- /embed -->"
    );
}

#[test]
fn without_the_plugin_a_span_is_only_code() {
    let vault = vault("`=A1`");
    vault.put(".obsidian/community-plugins.json", "[\"calendar\"]");

    assert_eq!(home_in(&vault).text, "`=A1`");
}

#[test]
fn pictures_code_comments_and_properties_stay() {
    let home = "---\na: \"![[Quote]]\"\n---\n![[a.png]] `![[Quote]]` %% ![[Quote]] %%\n\
        ````\n![[Quote]]\n```dataview\nLIST\n```\n````\n%%\n```dataview\nLIST\n```\n%%\n";

    check(home, home);
}

#[test]
fn javascript_stays_and_a_remark_says_so() {
    for home in ["```dataviewjs\ndv.list([])\n```\n", "`$= 1 + 1`"] {
        let expanded = home_in(&vault(home));

        assert_eq!(expanded.text, home);
        assert_remark(&expanded, "JavaScript");
    }
}

#[test]
fn a_failure_is_told_in_place_and_the_rest_goes_on() {
    let home = "> ```dataview\n> LIST FROM\n> ```\n\n![[Quote#Nope]] `= 1 + 1`";
    let text = home_in(&vault(home)).text;

    assert!(
        text.contains("> LIST FROM\n> ```\n> <!-- not expanded: "),
        "{text}"
    );
    assert!(
        text.contains("]]<!-- not expanded: there is no heading"),
        "{text}"
    );
    assert!(text.ends_with(" 2 <!-- `= 1 + 1` -->"), "{text}");
}

#[test]
fn a_hidden_target_looks_like_a_missing_one() {
    let home = (
        "Home.md",
        "![[Day]] ![[Diary/Day#Nope]] ![[D.base]] `= [[Day]].n`",
    );
    let files = [home, ("Diary/Day.md", "n:: 7"), ("Diary/D.base", BASE)];
    let hidden = home_in(&Fixture::limited(&files, hiding("Diary")));
    let missing = home_in(&Fixture::new(&[home]));

    assert_eq!(hidden.text, missing.text);
    assert_eq!(hidden.remarks, missing.remarks);
    assert_remark(&missing, "reach no file");
}

#[test]
fn a_cycle_ends_and_another_part_of_the_same_note_is_none() {
    let vault = vault("![[B]]");
    vault.put("B.md", "![[Home]]");
    assert_eq!(
        home_in(&vault).text,
        "<!-- embed: B.md -->\n![[Home]]<!-- not expanded: it would hold itself -->\n<!-- /embed -->"
    );

    check(
        "![[#A]]\n# A\na",
        "<!-- embed: Home.md#A -->\n# A\na\n<!-- /embed -->\n# A\na",
    );
}

#[test]
fn depth_is_capped() {
    let vault = vault("![[1]]");
    for level in 1..MAX_DEPTH + 3 {
        vault.put(&format!("{level}.md"), &format!("![[{}]]", level + 1));
    }
    let expanded = home_in(&vault);

    assert_eq!(expanded.text.matches("<!-- embed").count(), MAX_DEPTH);
    assert_remark(&expanded, "deep");
}

#[test]
fn size_is_capped() {
    let vault = vault(&"![[Ten]]\n".repeat(10));
    vault.put("Ten.md", &"![[Long]]\n".repeat(10));
    vault.put("Long.md", &"x".repeat(MAX_ADDED_BYTES / 15));
    let expanded = home_in(&vault);

    assert!((MAX_ADDED_BYTES / 2..MAX_ADDED_BYTES).contains(&expanded.text.len()));
    assert_remark(&expanded, "2 MB");
}

#[test]
fn a_long_answer_is_cut() {
    let vault = vault("```dataview\nLIST n FROM csv(\"n.csv\")\n```");
    vault.put("n.csv", &format!("n\n{}", "1\n".repeat(MAX_ROWS + 3)));

    assert!(home_in(&vault).text.contains("<!-- 3 more lines"));
}

#[test]
fn running_out_of_time_is_told_and_a_cancelled_call_fails() {
    let home = "![[Quote]]";
    let vault = vault(home);
    let reader = vault.reader();
    let file = reader.find("Home").unwrap();

    let mut expander = Expander::new(&reader);
    expander.use_up_time();
    let text = expander.expand(&Page::new(file.clone(), home), 0..home.len());
    assert_eq!(text.unwrap(), home);
    assert!(expander.remarks()[0].starts_with("time ran out"));

    reader.budget().cancel();
    assert_refused(note(&reader, &file, home, 0..home.len()), "conflict");
}

#[test]
fn a_drawing_keeps_its_words_and_loses_its_data() {
    let words = "---\nexcalidraw-plugin: parsed\n---\n## Text Elements\nPump ^aB3dE6gH\n\n";
    let expanded = home_in(&vault(&format!(
        "{words}%%\n## Drawing\n```json\n{{}}\n```\n%%"
    )));

    assert_eq!(expanded.text, words);
    assert_remark(&expanded, "drawing");
}

#[test]
fn a_tasks_block_shows_the_visible_tasks_with_their_places() {
    let home =
        "```tasks\nis not blocked\ngroup by filename\n```\n```tasks\nfilter by function 1\n```";
    let files = [
        ("Home.md", home),
        ("Bed.md", "\n- [/] sow ⛔ k"),
        ("Own/A.md", "- [ ] dig 🆔 k"),
    ];
    let text = home_in(&Fixture::limited(&files, hiding("Own"))).text;

    let answer = "<!-- tasks: Home.md line 1 -->\n#### [[Bed]]\n- [/] sow ⛔ k (Bed.md line 2)\n<!-- /tasks -->\n";
    assert!(text.starts_with(answer), "{text}");
    assert!(text.contains("JavaScript, which is never run"), "{text}");
}
