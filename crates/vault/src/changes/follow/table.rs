//! Each kind of rename against each place that can name the renamed thing.
//!
//! A place is written once, with `NAME` in it. It must read the same with the new name afterwards.

use notes::Result;
use notes::transplant::Part;
use serde_json::json;

use crate::Draft;
use crate::changes::tests::move_note;
use crate::changes::{
    Force, Selection, find_note, move_part, rename_heading, rename_property_where, rename_tag,
};
use crate::fixture::Fixture;

const FERN: &str = "---\nrating: 3\n---\n## Goals\n#tea\n\nfact ^fact\n";
const DATAVIEW_SETTINGS: &str = ".obsidian/plugins/dataview/data.json";

struct Rename {
    plan: fn(&mut Draft<'_>) -> Result<()>,
    /// `NAME` before and after.
    names: [&'static str; 2],
    /// Markdown that names it.
    prose: &'static [&'static str],
    /// Dataview blocks, then an inline expression.
    dataview: &'static [&'static str],
    inline: &'static str,
    /// Blocks of the Tasks plugin.
    tasks: &'static [&'static str],
    /// A filter of a base.
    base: &'static str,
    /// What can name it and cannot be rewritten.
    script: &'static str,
    setting: &'static str,
}

const LINKS: &[&str] = &[
    "[[NAME]] ![[NAME|shown]]",
    "| a |\n|---|\n| [[NAME\\|shown]] |",
    "[shown](NAME) %% [[NAME]] %%",
    "<a href=\"NAME\">shown</a>",
];

const RENAMES: [Rename; 7] = [
    Rename {
        plan: |draft| move_note(draft, "Books/Fern", "Books/羊歯"),
        names: ["Books/Fern", "Books/羊歯"],
        prose: LINKS,
        dataview: &["LIST FROM \"NAME\"", "LIST FROM outgoing([[NAME]])"],
        inline: "[[NAME]].rating",
        tasks: &["path includes NAME.md", "description includes [[NAME]]"],
        base: "file.hasLink(\"NAME\")",
        script: "dv.page('NAME')",
        setting: "NAME.md",
    },
    Rename {
        plan: |draft| move_note(draft, "Books/map.png", "Art/map.png"),
        names: ["Books/map.png", "Art/map.png"],
        prose: &["![[NAME|300]] ![](NAME)", "<img src='NAME' width=9>"],
        dataview: &["TABLE embed([[NAME]])"],
        inline: "embed([[NAME]])",
        tasks: &["description includes ![[NAME]]"],
        base: "file.path == \"NAME\"",
        script: "show('NAME')",
        setting: "NAME",
    },
    Rename {
        plan: |draft| move_note(draft, "Books", "Shelf"),
        names: ["Books", "Shelf"],
        prose: &["[[NAME/Fern#Goals]] <img src=\"NAME/map.png\">"],
        dataview: &["LIST FROM \"NAME\" OR -\"NAME/Fern\""],
        inline: "[[NAME/Fern]].rating",
        tasks: &[
            "not done\nPATH includes NAME/Fern",
            "(root includes NAME/) OR \\\n  NOT (folder does not include NAME)",
        ],
        base: "file.inFolder(\"NAME\")",
        script: "dv.pages('\"NAME\"')",
        setting: "NAME/Fern.md",
    },
    Rename {
        plan: |draft| {
            let note = find_note(draft, "Fern")?;
            rename_heading(draft, &note, 0, "Aims", Force::Off)
        },
        names: ["Fern#Goals", "Fern#Aims"],
        prose: LINKS,
        dataview: &["TASK WHERE section = [[NAME]]"],
        inline: "[[NAME]]",
        tasks: &["description includes [[NAME]]"],
        base: "up == link(\"NAME\")",
        script: "dv.span('[[NAME]]')",
        setting: "Books/Fern.md#Goals",
    },
    Rename {
        plan: |draft| {
            let note = find_note(draft, "Fern")?;
            move_part(draft, &note, Part::Block("fact"), "Facts", Force::Off)
        },
        names: ["Fern#^fact", "Facts#^fact"],
        prose: LINKS,
        dataview: &["LIST WHERE source = [[NAME]]"],
        inline: "[[NAME]]",
        tasks: &["description includes [[NAME]]"],
        base: "up == link(\"NAME\")",
        script: "dv.span('[[NAME]]')",
        setting: "Books/Fern.md#^fact",
    },
    Rename {
        plan: |draft| rename_tag(draft, "tea", "茶", Force::Off),
        names: ["tea", "茶"],
        prose: &["#NAME and #NAME/green, not #teapot"],
        dataview: &["LIST FROM #NAME/green"],
        inline: "contains(this.file.tags, \"#NAME\")",
        tasks: &["tags include #NAME/green\n[tag does not include NAME] AND [done]"],
        base: "file.hasTag(\"NAME\")",
        script: "dv.pages('#NAME')",
        setting: "#NAME",
    },
    Rename {
        plan: |draft| rename_property_where(draft, &Selection::parse("*")?, "rating", "stars"),
        names: ["rating", "stars"],
        prose: &[],
        dataview: &["TABLE NAME WHERE NAME > 2"],
        inline: "this.NAME",
        tasks: &[],
        base: "note.NAME > 2",
        script: "dv.current().NAME",
        setting: "[NAME:3]",
    },
];

fn fenced(language: &str, code: &str) -> String {
    format!("```{language}\n{code}\n```")
}

fn with_margin(margin: &str, markdown: &str) -> String {
    format!("{margin}{}", markdown.replace('\n', &format!("\n{margin}")))
}

impl Rename {
    fn markdown(&self, prefix: &str) -> Vec<String> {
        let mut all: Vec<String> = self.prose.iter().map(|&it| it.to_owned()).collect();
        all.extend(self.dataview.iter().map(|query| fenced("dataview", query)));
        all.extend(self.tasks.iter().map(|query| fenced("tasks", query)));
        all.push(format!("It is `{prefix} {}`.", self.inline));
        all.push(fenced("", &format!("{prefix} {}", self.inline)));
        all.push(fenced("base", &format!("filters: {}", self.base)));
        all
    }

    /// Each file with `NAME` in it, by its path.
    fn files(&self, prefix: &str) -> Vec<(String, String)> {
        let mut files = vec![("All.base".to_owned(), format!("filters: {}\n", self.base))];

        for (index, markdown) in self.markdown(prefix).iter().enumerate() {
            let admonition = format!("````ad-note\ntitle: A\n\n{markdown}\n````");
            let card = json!({ "nodes": [{ "id": "1", "type": "text", "text": markdown }] });
            let places = [
                ("plain.md", markdown.clone()),
                (
                    "windows.md",
                    format!("\u{feff}{markdown}\n").replace('\n', "\r\n"),
                ),
                (
                    "old mac.md",
                    format!("a\n\n{markdown}\n").replace('\n', "\r"),
                ),
                (
                    "callout.md",
                    format!("> [!note]\n>\n{}\n", with_margin("> ", markdown)),
                ),
                (
                    "list.md",
                    format!("- item\n\n{}\n", with_margin("  ", markdown)),
                ),
                ("admonition.md", admonition.clone()),
                ("quoted admonition.md", with_margin("> ", &admonition)),
                (
                    "nested admonition.md",
                    format!("`````ad-tip\n{admonition}\n`````"),
                ),
                ("card.canvas", card.to_string()),
            ];
            files.extend(places.map(|(place, text)| (format!("{index} {place}"), text)));
        }

        if self.prose == LINKS {
            let note = "---\nup: \"[[NAME]]\"\nall:\n  - '[a](NAME)'\n---\n";
            files.push(("properties.md".to_owned(), note.to_owned()));
        }
        files
    }

    /// Runs the rename in a vault that also has `files`, and gives its remarks.
    fn run(&self, files: &[(String, String)]) -> (Fixture, String) {
        let named = files
            .iter()
            .map(|(path, text)| (path, text.replace("NAME", self.names[0])));
        let named: Vec<_> = named.collect();

        let mut all = vec![("Books/Fern.md", FERN), ("Books/map.png", "")];
        all.extend(
            named
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_str())),
        );
        let vault = Fixture::new(&all);

        let outcome = vault.write(self.plan).unwrap();
        assert!(outcome.broken.is_empty() && outcome.unresolved.is_empty());
        (vault, outcome.remarks.join("\n"))
    }
}

#[test]
fn each_rename_is_followed_in_each_place() {
    for rename in &RENAMES {
        for prefix in ["=", "dv:"] {
            let mut files = rename.files(prefix);
            let settings = json!({ "inlineQueryPrefix": prefix }).to_string();
            files.push((DATAVIEW_SETTINGS.to_owned(), settings));

            let (vault, remarks) = rename.run(&files);
            for (path, text) in &files {
                assert_eq!(
                    vault.text(path),
                    text.replace("NAME", rename.names[1]),
                    "{path}"
                );
            }
            assert!(!remarks.contains("still name"), "{remarks}");
        }
    }
}

#[test]
fn code_that_is_no_query_stays() {
    for rename in &RENAMES {
        let code = format!(
            "`= {}`\n\n{}",
            rename.inline,
            fenced("md", "[[NAME]] #NAME")
        );
        let settings = json!({ "inlineQueryPrefix": "dv:" }).to_string();
        let files = [
            ("Code.md".to_owned(), code),
            (DATAVIEW_SETTINGS.to_owned(), settings),
        ];

        let (vault, remarks) = rename.run(&files);
        assert_eq!(
            vault.text("Code.md"),
            files[0].1.replace("NAME", rename.names[0])
        );
        assert!(!remarks.contains("Code.md"), "{remarks}");
    }
}

#[test]
fn what_cannot_follow_is_named() {
    for rename in &RENAMES {
        let (path, subpath) = rename
            .setting
            .split_at(rename.setting.find(".md#").map_or(0, |at| at + 3));
        let bookmark = match path {
            "" => json!({ "path": subpath, "query": subpath }),
            _ => json!({ "path": path, "subpath": subpath }),
        };
        let files = [
            ("Script.md", fenced("dataviewjs", rename.script)),
            ("Span.md", format!("`$= {}`", rename.script)),
            (
                "Template.md",
                format!(
                    "<%* {} %>",
                    rename.script.replace("[[", "").replace("]]", "")
                ),
            ),
            (
                "Broken.md",
                "---\ntags: [NAME]\nNAME: \"[[NAME]]\n---\n".to_owned(),
            ),
            (
                ".obsidian/bookmarks.json",
                json!({ "items": [{ "items": [bookmark] }] }).to_string(),
            ),
            (
                ".obsidian/plugins/quickadd/data.json",
                json!({ "a": [rename.setting] }).to_string(),
            ),
        ];
        let files = files.map(|(path, text)| (path.to_owned(), text));

        let (vault, remarks) = rename.run(&files);
        for holder in [
            "Script.md",
            "Span.md",
            "Template.md",
            "Broken.md",
            "Bookmarks",
            "quickadd",
        ] {
            assert!(remarks.contains(holder), "{holder} is not in {remarks}");
        }
        for (path, text) in &files {
            assert_eq!(vault.text(path), text.replace("NAME", rename.names[0]));
        }
    }
}

#[test]
fn a_tasks_filter_that_also_finds_other_notes_stays_and_is_named() {
    let query = fenced(
        "tasks",
        "path includes Books\npath includes Books/Fern\npath regex matches /^Books/",
    );
    let vault = Fixture::new(&[
        ("Books/Fern.md", ""),
        ("Notebooks.md", ""),
        ("Q.md", &query),
    ]);

    let outcome = vault
        .write(|draft| move_note(draft, "Books", "Shelf"))
        .unwrap();
    assert_eq!(
        vault.text("Q.md"),
        query.replace("Books/Fern", "Shelf/Fern")
    );
    assert_eq!(
        outcome.remarks,
        ["queries in Q.md may still name Books; check them"]
    );
}

#[test]
fn a_folder_note_follows_its_folder() {
    for (settings, old, new) in [
        (json!({}), "a/Trips/Trips.md", "b/Travel/Travel.md"),
        (
            json!({ "folderNoteName": "_{{folder_name}}" }),
            "a/Trips/_Trips.md",
            "b/Travel/_Travel.md",
        ),
        (
            json!({ "storageLocation": "parentFolder" }),
            "a/Trips.md",
            "b/Travel.md",
        ),
        (
            json!({ "syncFolderName": false }),
            "a/Trips/Trips.md",
            "b/Travel/Trips.md",
        ),
    ] {
        let vault = Fixture::new(&[
            (
                ".obsidian/plugins/folder-notes/data.json",
                &settings.to_string(),
            ),
            (old, "all"),
            ("a/Trips/Lake.md", ""),
            ("In.md", &format!("[[{old}]]")),
        ]);

        vault
            .write(|draft| move_note(draft, "a/Trips/", "b/Travel"))
            .unwrap();
        assert_eq!(vault.text(new), "all");
        assert_eq!(vault.text("In.md"), format!("[[{new}]]"));

        vault.undo(None).unwrap();
        assert_eq!(vault.text(old), "all");
    }
}
