//! What a plan does to the links in one file, and to the parts of it that links can name.

use std::collections::HashMap;

use notes::harm::Edited;
use notes::links::{self, Link, Parsed};
use notes::path::{Kind, VaultPath};

/// One file that the plan edits or makes.
pub(super) struct LinkDiff<'a> {
    /// After the plan.
    pub path: &'a VaultPath,
    /// Includes the links that only plugins show.
    pub links: LinkLists,
    /// The targets of the links that Obsidian counts, as they are written.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Whether a link to one of its headings or blocks may reach something else now.
    pub may_lose_part: bool,
}

/// A file's links on either side of the plan.
pub(super) struct LinkLists {
    pub old: Vec<Link>,
    pub new: Vec<Link>,
}

impl<'a> LinkDiff<'a> {
    pub fn of(path: &'a VaultPath, file: Edited<'_>) -> LinkDiff<'a> {
        let (old_text, new_text) = (file.old.text, file.new.text);
        if path.kind() != Kind::Note {
            let [old, new] = [old_text, new_text].map(|text| links::in_file(path, text));
            return LinkDiff::new(path, [targets(&old), targets(&new)], LinkLists { old, new });
        }

        let (mut old, mut new) = (file.old.into_note(), file.new.into_note());
        let [before, after] =
            [(old_text, &old), (new_text, &new)].map(|(text, note)| Parsed { text, note });
        let may_lose_part = !left_over(parts(before), &parts(after)).is_empty()
            || links::may_displace(before, after);

        let counted = [targets(&old.links), targets(&new.links)];
        let links = LinkLists {
            old: links::in_note(old_text, &mut old),
            new: links::in_note(new_text, &mut new),
        };
        LinkDiff {
            may_lose_part,
            ..LinkDiff::new(path, counted, links)
        }
    }

    fn new(path: &'a VaultPath, [old, new]: [Vec<String>; 2], links: LinkLists) -> LinkDiff<'a> {
        LinkDiff {
            path,
            links,
            added: left_over(new.clone(), &old),
            removed: left_over(old, &new),
            may_lose_part: false,
        }
    }
}

pub(super) fn targets(links: &[Link]) -> Vec<String> {
    links.iter().map(Link::target).collect()
}

/// Each heading with its level, and each block id.
fn parts(Parsed { text, note }: Parsed<'_>) -> Vec<String> {
    let headings = note.headings.iter();
    let headings =
        headings.map(|heading| format!("{}{}", heading.level, &text[heading.text.clone()]));
    let blocks = note
        .blocks
        .iter()
        .map(|block| format!("^{}", &text[block.id.clone()]));

    headings.chain(blocks).collect()
}

/// `items` minus `others`, as multisets.
pub(super) fn left_over(mut items: Vec<String>, others: &[String]) -> Vec<String> {
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    for other in others {
        *unmatched.entry(other).or_default() += 1;
    }

    items.retain(|item| match unmatched.get_mut(item.as_str()) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    items
}
