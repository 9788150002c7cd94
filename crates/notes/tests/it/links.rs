//! What links reach, and how they follow a move or a new heading.

use insta::assert_snapshot;
use notes::links::{Move, Resolver, Retitled, Retitles, relink};
use notes::path::Kind;
use notes::{Code, Result};

/// `files` are separated by commas.
fn resolver(files: &str) -> Resolver {
    Resolver::new(files.split(',').map(Into::into))
}

#[test]
fn ties_break_as_in_the_real_app() {
    let few = "zzzz/Note.md,a/b/Note.md";
    let many = "zzzz/Note.md,a/b/Note.md,b/Note.md,aaaaaaaa/Note.md";

    for (files, link, source, expected) in [
        ("Note.md,zzzz/Note.md", "Note", "zzzz/S.md", Some("Note.md")),
        (few, "b/note", "S.md", Some("a/b/Note.md")),
        (few, "Note", "zzzz/S.md", Some("zzzz/Note.md")),
        (few, "Note.md", "S.md", Some("a/b/Note.md")),
        (many, "Note", "zzzz/deep/S.md", Some("b/Note.md")),
        (many, "b/Note", "a/b/S.md", Some("b/Note.md")),
        (many, "../Note", "zzzz/deep/S.md", Some("zzzz/Note.md")),
        (many, "./Note", "S.md", None),
    ] {
        let resolver = resolver(files);
        let reached = resolver.resolve(link, source);
        assert_eq!(reached, expected, "{link} from {source}");
    }
}

#[test]
fn links_follow_a_move_in_the_style_they_were_written() {
    let moved = Move {
        from: "a/Old.md",
        to: "b/It's (new).md",
        before: &resolver("a/Old.md,far/It's (new).md"),
        after: &resolver("b/It's (new).md,far/It's (new).md"),
        is_secret: &|_| false,
    };

    for (source, old, new) in [
        (
            "S.md",
            "[[old#H|x]] `[[Old]]`",
            "[[b/It's (new)#H|x]] `[[Old]]`",
        ),
        (
            "S.md",
            "[[US$5]] [[Old|US$5]]",
            "[[US$5]] [[b/It's (new)|US$5]]",
        ),
        ("S.md", "[[It's (new)]]", "[[far/It's (new)]]"),
        (
            "a/S.md",
            "![](./Old.md) [x](<Old.md> \"t\")",
            "![](../b/It's%20(new).md) [x](<b/It's (new).md> \"t\")",
        ),
        (
            "S.md",
            "\u{feff}---\r\nup: '[[Old]]'\r\n---\r\n",
            "\u{feff}---\r\nup: '[[b/It''s (new)]]'\r\n---\r\n",
        ),
        (
            "S.md",
            "[x][1] ![2] [3]\r\n\r\n[1]: Old.md#H 't'\r\n[2]:\r\n <a/Old.md>\r\n[3]: [[Old]]\r\n[unused]: Old",
            "[x][1] ![2] [3]\r\n\r\n[1]: b/It's%20(new).md#H 't'\r\n[2]:\r\n <b/It's (new).md>\r\n[3]: [[b/It's (new)]]\r\n[unused]: Old",
        ),
        (
            "S.md",
            "|a|\n|-|\n|[[Old\\|x]]|",
            "|a|\n|-|\n|[[b/It's (new)\\|x]]|",
        ),
        (
            "C.canvas",
            r#"{"nodes":[{"text":"\u8a9e\n[[Old]]"},{"file":"a/Old.md"}]}"#,
            r#"{"nodes":[{"text":"\u8a9e\n[[b/It's (new)]]"},{"file":"b/It's (new).md"}]}"#,
        ),
        (
            "S.md",
            "<img SRC='a/Old.md?v=1'> <a href=a/Old.md#H>x</a> <a href=\"Old.md\"> <!-- <a href=Old> -->",
            "<img SRC='b/It%27s (new).md?v=1'> <a href=b/It%27s%20(new).md#H>x</a> <a href=\"b/It%27s (new).md\"> <!-- <a href=Old> -->",
        ),
        (
            "B.base",
            "filters: 'up == link(\"Old\")'",
            "filters: 'up == link(\"b/It''s (new)\")'",
        ),
    ] {
        assert_eq!(
            relink(&moved, source, Kind::of(source), old).unwrap().text,
            new
        );
    }
}

/// `links` once the note that they all reach has changed from `before` to `after`.
fn retitled(before: &str, after: &str, links: &str) -> Result<String> {
    let change = Retitled::in_place(before, after).or(Retitled::displaced(before, after));
    let retitles = Retitles {
        files: &resolver("N.md"),
        notes: [("N.md", change.unwrap())].into(),
    };
    Ok(relink(&retitles, "L.md", Kind::Note, links)?.text)
}

#[test]
fn links_keep_their_heading_when_one_is_renamed() {
    let links = "[[N#a|x]] ![[N#^a]] [m](N.md#A)";
    let relinked = retitled("# A\np ^a", "# B: c\np ^a", links).unwrap();
    assert_eq!(relinked, "[[N#B: c|x]] ![[N#^a]] [m](N.md#B:%20c)");
}

#[test]
fn a_link_gains_a_parent_where_a_namesake_would_capture_it() {
    let after = "# P\n## M\n# Q\n## M";
    for (before, relinked) in [
        ("# P\n## M\n# Q\n## Z", "[[N#Q#M]] [[N#M]]"),
        ("# P\n## Z\n# Q\n## M", "[[N#M]] [[N#Q#M]]"),
    ] {
        assert_eq!(
            retitled(before, after, "[[N#Z]] [[N#M]]").unwrap(),
            relinked
        );
    }
}

#[test]
fn a_heading_that_no_link_could_single_out_is_refused() {
    let refusal = retitled("# A\n# B", "# B\n# B", "[[N#B]]").unwrap_err();
    assert_eq!(refusal.code, Code::Invalid);
}

#[test]
fn links_to_several_retitled_notes_each_follow_their_own() {
    let one = Retitled::in_place("# A\n# Kept", "# B\n# Kept").unwrap();
    let two = Retitled::in_place("# A\n# B", "# C d\n# A").unwrap();
    let retitles = Retitles {
        files: &resolver("One.md,Two.md"),
        notes: [("One.md", one), ("Two.md", two)].into(),
    };
    let text = "\
up [[One#A]] [[One#Kept]] [[One]]
down [x](Two.md#A) [[Two#B]]
own [[#A]]
other [[Three#A]] `[[One#A]]`";

    let relinked = relink(&retitles, "Two.md", Kind::Note, text).unwrap();

    assert_snapshot!(relinked.text, @"
    up [[One#B]] [[One#Kept]] [[One]]
    down [x](Two.md#C%20d) [[Two#A]]
    own [[#C d]]
    other [[Three#A]] `[[One#A]]`
    ");
    assert_eq!(relinked.rewritten, 4);
    assert!(!relinked.withheld);
}

#[test]
fn a_link_keeps_its_heading_when_a_namesake_is_put_above_it() {
    let monday = "# Mon\n## Notes\nrain\n";
    let links = "[[N#Notes]] [[N#Mon]]";

    let relinked = retitled(monday, &format!("# Tue\n## Notes\nsun\n{monday}"), links);
    assert_eq!(relinked.unwrap(), "[[N#Mon#Notes]] [[N#Mon]]");

    let refusal = retitled(monday, &format!("# Mon\nagain\n{monday}"), links).unwrap_err();
    assert!(refusal.message.contains("could no longer tell \"Mon\""));
    assert!(Retitled::displaced(monday, &format!("{monday}## Notes\nsun\n")).is_none());
}

#[test]
fn a_link_is_spelled_out_when_a_namesake_comes_just_as_near() {
    let moved = Move {
        from: "Work",
        to: "Old",
        before: &resolver("Lib/Plan.md,Work/Plan.md"),
        after: &resolver("Lib/Plan.md,Old/Plan.md"),
        is_secret: &|_| false,
    };
    let relinked = relink(&moved, "S.md", Kind::Note, "[[Plan]]").unwrap();
    assert_eq!(relinked.text, "[[Lib/Plan]]");
}
