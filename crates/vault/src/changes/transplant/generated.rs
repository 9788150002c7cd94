//! Merges and moves between generated notes, whose names clash as often as can be.
//!
//! Each line of text holds a word of its own, such as `w17`, by which it is found again. A heading
//! is known by the word below it, and a link by the word that is its label.

use std::collections::{BTreeMap, BTreeSet};

use notes::Result;
use notes::edit::section;
use notes::links::{Link, Resolver, missing_part};
use notes::parse::Note;
use notes::tasks;
use notes::transplant::Part;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use regex::Regex;

use super::tests::plan_merge;
use crate::Draft;
use crate::changes::{Force, find_note, move_part};
use crate::fixture::Fixture;
use crate::index::{SourcedLink, links_in};

const PATHS: [&str; 4] = ["a/S.md", "b/T.md", "In.md", "a/deep/T.md"];
const DESTINATIONS: [&str; 7] = [
    "b/T", "b/T#New", "b/T#Last", "S", "#New", "a/In.md", "c/N#New",
];

/// Each `@` becomes a new word.
const BLOCKS: [&str; 15] = [
    "# One\n@",
    "## Two\n@",
    "### One\n@",
    "## 見出し\n@",
    "Two\n===\n@",
    "@ ^p",
    "> @\n\n^q",
    "- [ ] @ ^p\n\t- [ ] @[^1] ^q\n\t\t- @\n- [x] @",
    "@[^1] and @[^2]",
    "[@][r]",
    "```\n@ [[S#One]]\n```",
    "@\n\n---",
    "LINK LINK",
    "- [ ] @ LINK",
    "LINK",
];
const FILES: [&str; 8] = ["", "", "S", "a/S", "T", "b/T", "In", "./deep/T"];
const SUBPATHS: [&str; 8] = [
    "",
    "#One",
    "#two",
    "#One#Two",
    "#Two#One",
    "#見出し",
    "#^p",
    "#^q",
];
const PROPERTIES: [&str; 3] = [
    "",
    "---\ntags: [@]\nby: @\n---\n",
    "---\nup: \"[[S#One|@]]\"\n---\n",
];
/// The links in these definitions are sound, since a copy of a broken one would count twice.
const ENDING: &str = "## Last\n@\n\n[^1]: @ [[#Last|@]]\n[^2]: @[^1]\n\n[r]: S.md#Last\n";

fn link() -> impl Strategy<Value = String> {
    let forms = select(&["[[TO|@]]", "![[TO|@]]", "[@](TO)"][..]);
    let parts = (forms, select(&FILES[..]), select(&SUBPATHS[..]));
    parts.prop_map(|(form, file, subpath)| form.replace("TO", &format!("{file}{subpath}")))
}

fn block() -> impl Strategy<Value = String> {
    let parts = (select(&BLOCKS[..]), link(), link());
    parts.prop_map(|(block, a, b)| block.replacen("LINK", &a, 1).replace("LINK", &b))
}

fn note() -> impl Strategy<Value = String> {
    let blocks = prop::collection::vec(block(), 3..12);
    let parts = (select(&PROPERTIES[..]), blocks, select(&["\n", "\r\n"][..]));
    parts.prop_map(|(properties, blocks, ending)| {
        let body = blocks.join("\n\n");
        format!("{properties}{body}\n\n{ENDING}").replace('\n', ending)
    })
}

fn with_words(notes: &[String]) -> Vec<String> {
    let mut numbers = 0..;
    let mut fill = |c: char| match c {
        '@' => format!("w{}", numbers.next().unwrap()),
        _ => c.to_string(),
    };
    notes
        .iter()
        .map(|note| note.chars().map(&mut fill).collect())
        .collect()
}

/// The notes of a vault, as a reader follows them.
struct Web {
    texts: BTreeMap<String, String>,
    resolver: Resolver,
    word: Regex,
}

impl Web {
    fn of(vault: &Fixture) -> Web {
        let mut texts = vault.contents();
        texts.retain(|path, _| path.ends_with(".md"));
        Web {
            resolver: Resolver::new(texts.keys().map(|path| path.as_str().into())),
            texts,
            word: Regex::new("w[0-9]+").unwrap(),
        }
    }

    fn words(&self) -> BTreeSet<&str> {
        let found = self
            .texts
            .values()
            .flat_map(|text| self.word.find_iter(text));
        found.map(|word| word.as_str()).collect()
    }

    fn first_word(&self, text: &str) -> Option<String> {
        Some(self.word.find(text)?.as_str().to_owned())
    }

    /// The path of the note that `link` reaches, or the first word of its heading or block.
    fn follow(&self, link: &Link, from: &str) -> Option<String> {
        let path = self.resolver.resolve(&link.path, from)?;
        let text = &self.texts[path];
        let note = Note::parse(text);
        let Some(subpath) = &link.subpath else {
            return Some(path.to_owned());
        };

        let start = match subpath.strip_prefix('^') {
            Some(id) => note.block(text, id)?.content.start,
            None => {
                note.headings[*section::follow(text, &note, subpath)?.last()?]
                    .span
                    .end
            }
        };
        self.first_word(&text[start..])
    }

    /// The word of each link and use of a definition, with what it reaches.
    fn meanings(&self) -> BTreeSet<(String, String)> {
        let reference = Regex::new(r"(w[0-9]+)\]?(\[[\^r][-0-9]*\])").unwrap();
        let mut meanings = BTreeSet::new();

        for (path, text) in &self.texts {
            let links = Note::parse(text).links;
            for link in &links {
                meanings.extend(link.label.clone().zip(self.follow(link, path)));
            }
            for found in reference.captures_iter(text) {
                let Some(at) = text.find(&format!("{}:", &found[2])) else {
                    continue;
                };
                let reached = if found[2].starts_with("[^") {
                    self.first_word(&text[at..])
                } else {
                    let link = links.iter().find(|link| link.span.start > at);
                    link.and_then(|link| self.follow(link, path))
                };
                meanings.extend(reached.map(|reached| (found[1].to_owned(), reached)));
            }
        }
        meanings
    }
}

fn broken(vault: &Fixture) -> usize {
    let reader = vault.reader();
    let snapshot = reader.snapshot();
    let is_broken = |found: &SourcedLink<'_>| {
        let Some(target) = snapshot.target_of(*found) else {
            return true;
        };
        let text = vault.text(target);
        let part = found.link.subpath();
        part.is_some_and(|part| missing_part(&text, &Note::parse(&text), part).is_some())
    };

    let links = snapshot.files().iter().flat_map(|file| links_in(file));
    links.filter(is_broken).count()
}

fn plan_move(draft: &mut Draft<'_>, choice: Index, to: &str) -> Result<()> {
    let source = find_note(draft, PATHS[0])?;
    let text = draft.text(&source)?;
    let note = Note::parse(&text);

    let mut parts: Vec<Part<'_>> = (0..note.headings.len()).map(Part::Section).collect();
    parts.extend(
        note.blocks
            .iter()
            .map(|block| Part::Block(&text[block.id.clone()])),
    );
    parts.extend(
        tasks::list(&text, &note)
            .iter()
            .map(|task| Part::Task(task.line)),
    );
    move_part(draft, &source, *choice.get(&parts), to, Force::Off)
}

/// `heir` is the note that links to the whole source reach afterwards.
fn check(notes: &[String], heir: &str, plan: impl Fn(&mut Draft<'_>) -> Result<()>) {
    let texts = with_words(notes);
    let files: Vec<(&str, &str)> = PATHS
        .into_iter()
        .zip(texts.iter().map(String::as_str))
        .collect();
    let vault = Fixture::new(&files);
    let before = Web::of(&vault);
    let broken_before = broken(&vault);

    let outcome = vault.write(plan).unwrap();
    let after = Web::of(&vault);
    let changes = vault.changes();
    assert_eq!(after.words(), before.words(), "{changes}");
    assert!(broken(&vault) <= broken_before, "{changes}");

    let meanings = after.meanings();
    for (word, reached) in before.meanings() {
        let meaning = (word, reached.replace(PATHS[0], heir));
        assert!(
            meanings.contains(&meaning),
            "{meaning:?} in {texts:?}\n{changes}"
        );
    }

    // A part may have been moved to where it stood.
    if let Some(op) = &outcome.op {
        vault.undo(Some(op)).unwrap();
    }
    assert_eq!(vault.changes(), "");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_merge_keeps_all_text_and_links_and_can_be_undone(notes in [note(), note(), note(), note()]) {
        check(&notes, PATHS[1], |draft| plan_merge(draft, PATHS[0], PATHS[1], Force::Off));
    }

    #[test]
    fn a_move_keeps_all_text_and_links_and_can_be_undone(
        notes in [note(), note(), note(), note()],
        choice: Index,
        to in select(&DESTINATIONS[..]),
    ) {
        check(&notes, PATHS[0], |draft| plan_move(draft, choice, to));
    }
}
