//! Renaming the block ids, labels and headings of a piece that clash with the target's.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::cut::ids_of;
use super::labels::{Label, Labels, label, without_definitions};
use crate::edit::definitions::bracketed;
use crate::headings::{MAX_LEVEL, link_key};
use crate::parse::{Heading, Note};
use crate::text::{insertion, listing, splice, with_line_ending};
use crate::{Result, bail};

const FIRST_NUMBER: usize = 2;

/// What is added to each name that had to change, by the form in which names are equal.
pub(super) type Suffixes = BTreeMap<String, String>;

/// A piece on its way into the note `target`.
pub(super) struct Fitting<'a> {
    target: &'a str,
    note: Note,
    pub piece: String,
    /// Each new name, as `old -> new`.
    renamed: Vec<String>,
}

impl<'a> Fitting<'a> {
    pub fn new(piece: String, target: &'a str) -> Fitting<'a> {
        Fitting {
            target,
            note: Note::parse(target),
            piece,
            renamed: Vec::new(),
        }
    }

    pub fn remark(&self) -> Option<String> {
        if self.renamed.is_empty() {
            return None;
        }
        let renamed = listing(&self.renamed);
        Some(format!(
            "renamed, since the target has them already: {renamed}"
        ))
    }

    /// Renames the block ids that the target has too.
    pub fn rename_ids(&mut self) -> Suffixes {
        let note = Note::parse(&self.piece);
        let theirs = ids_of(self.target, &self.note);
        let mut names = Names::new(&theirs | &ids_of(&self.piece, &note));

        let mut suffixes = Suffixes::new();
        let mut edits = Vec::new();
        for block in &note.blocks {
            let id = self.piece[block.id.clone()].to_ascii_lowercase();
            if theirs.contains(&id) {
                let suffix = suffixes
                    .entry(id)
                    .or_insert_with_key(|id| names.claim(id, "-"));
                edits.push(insertion(block.id.end, suffix.clone()));
            }
        }

        for (id, suffix) in &suffixes {
            self.renamed.push(format!("^{id} -> ^{id}{suffix}"));
        }
        self.piece = splice(&self.piece, edits);
        suffixes
    }

    /// Renames the footnotes and link definitions whose labels mean something else in the target.
    pub fn rename_labels(&mut self) -> Suffixes {
        let theirs = Labels::read(self.target, &self.note);
        let shared = self.shared_definitions(&theirs);
        let in_target: HashSet<Label> = bracketed(self.target).map(|it| label(&it)).collect();
        let in_piece: HashSet<Label> = bracketed(&self.piece).map(|it| label(&it)).collect();
        let mut names = Names::new(&in_target | &in_piece);

        // A footnote that the piece never defines must not pick up the target's text. Markdown
        // sees it only if it is defined.
        let mut padded = self.piece.clone();
        for footnote in theirs.defined().iter().filter(|it| it.starts_with('^')) {
            padded += &format!("\n\n[{footnote}]: -");
        }
        let ours = Labels::read(&padded, &Note::parse(&padded));

        let mut suffixes = Suffixes::new();
        let mut edits = Vec::new();
        for mention in ours.uses.iter().chain(&ours.definitions) {
            let label = &mention.label;
            let is_clash = in_target.contains(label) && !shared.contains(label);
            if is_clash && mention.span.start < self.piece.len() {
                let entry = suffixes.entry(label.clone());
                let suffix = entry.or_insert_with(|| names.claim(label, "-"));
                edits.push(mention.suffixed(&padded, suffix));
            }
        }

        for (label, suffix) in &suffixes {
            self.renamed.push(format!("[{label}] -> [{label}{suffix}]"));
        }
        let renamed = splice(&self.piece, edits);
        self.piece = without_definitions(&renamed, |label| shared.contains(label));
        suffixes
    }

    /// The labels that both define in the same words, which mean the same in any note.
    fn shared_definitions(&self, theirs: &Labels) -> HashSet<Label> {
        let mut their_texts = HashMap::new();
        for definition in &theirs.definitions {
            let text = with_line_ending(&self.target[definition.span.clone()], "\n");
            their_texts.entry(&definition.label).or_insert(text);
        }

        let note = Note::parse(&self.piece);
        let ours = Labels::read(&self.piece, &note);
        let mut shared = ours.defined();
        for definition in &ours.definitions {
            let text = with_line_ending(&self.piece[definition.span.clone()], "\n");
            if their_texts.get(&definition.label) != Some(&text) {
                shared.remove(&definition.label);
            }
        }

        let links = note.links.iter().map(|link| link.span.start);
        let uses = ours.uses.iter().map(|mention| mention.span.start);
        for offset in links.chain(uses) {
            if let Some(definition) = ours.definition_at(offset) {
                shared.remove(&definition.label);
            }
        }
        shared
    }

    /// Puts the piece's first heading one level below `parent_level`, and the others in step.
    pub fn nest_under(&mut self, parent_level: usize) -> Result<()> {
        let note = Note::parse(&self.piece);
        let Some(top) = note.headings.first().map(|first| first.level) else {
            return Ok(());
        };

        let mut edits = Vec::new();
        for heading in &note.headings {
            let level = parent_level + 1 + heading.level.saturating_sub(top);
            if level > MAX_LEVEL {
                bail!(
                    Invalid,
                    "its headings would be more than {MAX_LEVEL} levels deep there; name a higher heading"
                );
            }
            if level != heading.level {
                let words: Vec<&str> = heading.title(&self.piece).lines().collect();
                let line = format!("{} {}", "#".repeat(level), words.join(" "));
                edits.push((heading.span.clone(), line));
            }
        }

        self.piece = splice(&self.piece, edits);
        Ok(())
    }

    /// Numbers each heading that links could not tell from one of the target's. One that a link
    /// can reach as `Parent#Child` keeps its text, unless it would stand above its namesake.
    pub fn number_headings(&mut self, headings_above: usize) {
        let note = Note::parse(&self.piece);
        let ours = heading_keys(&self.piece, &note);
        let theirs = heading_keys(self.target, &self.note);
        let anywhere: HashSet<&String> = theirs.iter().collect();
        let below: HashSet<&String> = theirs.iter().skip(headings_above).collect();
        let mut names = Names::new(ours.iter().chain(&theirs).cloned().collect());

        let mut seen = HashSet::new();
        let mut top_level = MAX_LEVEL;
        let mut is_top_reachable = false;
        let mut edits = Vec::new();
        for (heading, key) in note.headings.iter().zip(&ours) {
            let is_top = heading.level <= top_level;
            let is_first = seen.insert(key);
            let can_be_qualified = !is_top && is_top_reachable && !below.contains(key);
            let is_numbered = anywhere.contains(key) && !can_be_qualified && !key.is_empty();

            if is_numbered {
                let suffix = names.claim(key, " ");
                let title = heading.title(&self.piece);
                self.renamed.push(format!("#{title} -> #{title}{suffix}"));
                edits.push(insertion(words_end(&note, heading), suffix));
            }
            if is_top {
                top_level = heading.level;
                is_top_reachable = is_first || is_numbered;
            }
        }
        self.piece = splice(&self.piece, edits);
    }
}

fn heading_keys(text: &str, note: &Note) -> Vec<String> {
    let titles = note.headings.iter().map(|heading| heading.title(text));
    titles.map(link_key).collect()
}

/// Where a heading's text ends, before any block id.
fn words_end(note: &Note, heading: &Heading) -> usize {
    let end = heading.text.end;
    match note.blocks.binary_search_by_key(&end, |block| block.id.end) {
        Ok(index) => note.blocks[index].content.end,
        Err(_) => end,
    }
}

/// The names that are in use, which gives out new ones by numbering.
pub(super) struct Names {
    taken: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl Names {
    pub fn new(taken: HashSet<String>) -> Names {
        Names {
            taken,
            last_numbers: HashMap::new(),
        }
    }

    /// The suffix, such as `-2`, that makes `name` free.
    pub fn claim(&mut self, name: &str, separator: &str) -> String {
        let entry = self.last_numbers.entry(name.to_owned());
        let number = entry.or_insert(FIRST_NUMBER);
        while !self.taken.insert(format!("{name}{separator}{number}")) {
            *number += 1;
        }
        format!("{separator}{number}")
    }
}
