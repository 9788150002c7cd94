//! What a filter picks for a change, and what it refuses.

use insta::assert_snapshot;

use crate::world::{EVERY_WAY, Memory};

/// Each query picks just these files, whether or not their words are in an index.
#[track_caller]
fn check(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    for caching in EVERY_WAY {
        let memory = Memory::with(caching, files);
        for (query, expected) in cases {
            let picked = memory.picked(query).unwrap().join(" ");
            assert_eq!(picked, *expected, "{query}, {caching:?}");
        }
    }
}

#[test]
fn a_word_is_whole_and_keeps_its_accents() {
    let files = [
        ("1.md", "Feliz AÑO! _plan_ #résumé/old"),
        ("2.md", "el piano, ano, planet, #resume коты"),
        ("3.md", "an\u{303}o кот λόγος"),
        ("4.md", "毎週のplan会議録 Kom\u{ad}post λόγοσι aa a a"),
        ("Plan B.md", ""),
    ];

    check(
        &files,
        &[
            ("año", "1.md 3.md"),
            ("an\u{303}o", "1.md 3.md"),
            ("/año/", "1.md 3.md"),
            ("match-case:año", "3.md"),
            ("ano", "2.md"),
            ("plan", "1.md 4.md Plan B.md"),
            ("content:plan -line:(plan feliz)", "4.md"),
            ("/plan/ -plan", "2.md"),
            ("\"el pian\"", ""),
            ("\"a a\"", "4.md"),
            ("кот", "3.md"),
            ("ΛΌΓΟΣ", "3.md"),
            ("会議", "4.md"),
            ("kompost -post", "4.md"),
            ("tag:résumé", "1.md"),
            ("tag:#resume", "2.md"),
            ("md", ""),
            ("* -año -ano", "4.md Plan B.md"),
        ],
    );
}

#[test]
fn a_path_is_whole_names() {
    let files = [
        "Books.md",
        "Books/A.md",
        "Notebooks/My Books.md",
        "Old/Books/v1.2.md",
    ]
    .map(|path| (path, ""));

    check(
        &files,
        &[
            ("path:books", "Books.md Books/A.md Old/Books/v1.2.md"),
            ("path:Books/", "Books/A.md Old/Books/v1.2.md"),
            ("path:/Books/A", "Books/A.md"),
            ("path:Old\\Books", "Old/Books/v1.2.md"),
            ("path:Books/A.md", "Books/A.md"),
            ("-path:Books", "Notebooks/My Books.md"),
            ("path:(Book OR v1)", ""),
            ("file:Books", "Books.md"),
            ("file:v1.2 OR file:a.md", "Books/A.md Old/Books/v1.2.md"),
            ("file:\"my books\"", "Notebooks/My Books.md"),
            ("path:/^note/", "Notebooks/My Books.md"),
        ],
    );
}

#[test]
fn a_value_is_whole_or_an_item_or_a_links_name() {
    let files = [
        (
            "1.md",
            "---\ns: Done\nn: 5.5\nk: \"[[Kinds/Films#Old|cinema]]\"\n---\n",
        ),
        (
            "2.md",
            "---\ns: not done\nn: -5\nk: [\"[[Short Films]]\", b]\n---\n",
        ),
        (
            "3.md",
            "---\ns: [done, late]\nn: 55\nk: \"[x](Caf%C3%A9.md)\"\né: \"\"\n---\n",
        ),
    ];

    check(
        &files,
        &[
            ("[s:done]", "1.md 3.md"),
            ("[s:not done]", "2.md"),
            ("[s:late done]", "3.md"),
            ("[s:/done/]", "1.md 2.md 3.md"),
            ("[k:films]", "1.md"),
            ("[k:[[Films]]]", "1.md"),
            ("[k:Kinds/Films]", "1.md"),
            ("[k:Short Films]", "2.md"),
            ("[k:café]", "3.md"),
            ("[k:cinema] OR [k:cafe] OR [e] OR [n:5]", ""),
            ("[n:5.50] OR [n:-5]", "1.md 2.md"),
            ("[n:>=5.5]", "1.md 3.md"),
            ("[é:\"\"]", "3.md"),
        ],
    );
}

#[test]
fn what_only_looks_like_syntax_is_refused() {
    let memory = Memory::new(&[("A.md", "")]);
    let queries = [
        "tag:a NOT tag:b",
        "tag:a or tag:b",
        "tag:a - tag:b",
        "tag:a OR",
        "-folder:Old",
        "-path:Old/*",
        "-path:“My Books”",
        "-tag:a,b",
        "-[n:> 5]",
        "-[s=done]",
        "-/old",
        "path:\"\"",
        "path: tag:a",
        "(a",
        "a)",
        "\"a",
        "/(/",
    ];

    let refusals = queries.map(|query| {
        let refusal = memory.picked(query).unwrap_err().to_string();
        refusal.replace("; correct it, or put text to find in quotes", "")
    });
    assert_snapshot!(refusals.join("\n"), @r#"
    invalid: `NOT` is not search syntax: a space means and, OR means or, and a minus means not
    invalid: `or` is not search syntax: a space means and, OR means or, and a minus means not
    invalid: `-` is not search syntax: a minus has no space after it
    invalid: the query has brackets or an OR without a term
    invalid: `folder:Old` is not search syntax: there is no such operator
    invalid: `Old/*` is not search syntax: there are no wildcards, but a /regex/ matches loosely
    invalid: `“My` is not search syntax: only " makes a phrase
    invalid: `a,b` is not search syntax: no tag has that name
    invalid: `>` is not search syntax: a comparison is written as in [key:5] or [key:>5]
    invalid: `s=done` is not search syntax: a comparison is written as in [key:5] or [key:>5]
    invalid: `/old` is not search syntax: a /regex/ ends with a slash
    invalid: the query has an empty phrase
    invalid: the query has an operator with nothing after it
    invalid: the query has a `(` that is not closed
    invalid: the query has a `)` that closes nothing
    invalid: the query has a `"` that is not closed
    invalid: the regular expression /(/ has a `(` that is not closed
    "#);
}
