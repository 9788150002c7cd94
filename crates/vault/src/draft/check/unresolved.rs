//! The links that a plan itself writes, and that lead nowhere.

use std::collections::{HashMap, HashSet};

use notes::links;

use super::differences::{LinkDiff, targets};
use super::view::LinkView;
use crate::draft::{BrokenLink, Draft};
use crate::plan::Step;

/// The targets of those links as written, without duplicates. A hidden file counts as missing.
pub(super) fn find(
    draft: &Draft<'_>,
    files: &[LinkDiff<'_>],
    broken: &[BrokenLink],
) -> Vec<String> {
    if draft.is_undo() || files.iter().all(|file| file.added.is_empty()) {
        return Vec::new();
    }
    let overlay = draft.overlay();
    let after = LinkView::after(overlay, overlay.resolver_over(draft.reader.snapshot()));

    let mut removed = Removed::by(draft, files);
    let mut told: HashSet<&str> = broken.iter().map(|link| link.target.as_str()).collect();
    let mut unresolved = Vec::new();
    for file in files {
        for target in file.added.iter().filter(|it| !links::is_templated(it)) {
            let (path, subpath) = split(target);
            let is_dangling = after.reach(path, subpath, file.path).is_none();
            let is_file_missing = || after.files.resolve(path, file.path).is_none();

            if is_dangling && !removed.take(target, is_file_missing()) && told.insert(target) {
                unresolved.push(target.clone());
            }
        }
    }
    unresolved
}

fn split(target: &str) -> (&str, Option<&str>) {
    match target.split_once('#') {
        Some((path, subpath)) => (path, Some(subpath)),
        None => (target, None),
    }
}

/// The links that the plan removes. A link that is only moved or rewritten does not count as new.
#[derive(Default)]
struct Removed {
    targets: HashMap<String, usize>,
    subpaths: HashMap<String, usize>,
}

impl Removed {
    fn by(draft: &Draft<'_>, files: &[LinkDiff<'_>]) -> Removed {
        let mut all: Vec<String> = files.iter().flat_map(|file| file.removed.clone()).collect();
        for step in draft.plan.steps() {
            if let Step::Trash { path, content } = step {
                all.extend(targets(&links::in_file(
                    path,
                    content.text().unwrap_or_default(),
                )));
            }
        }

        let mut removed = Removed::default();
        for target in all {
            if let (_, Some(subpath)) = split(&target) {
                *removed.subpaths.entry(subpath.to_owned()).or_default() += 1;
            }
            *removed.targets.entry(target).or_default() += 1;
        }
        removed
    }

    /// Consumes a removed link that `target` may be a rewrite of, and says whether there was one. A
    /// link to an existing file may have a new path.
    fn take(&mut self, target: &str, is_file_missing: bool) -> bool {
        let count = match split(target) {
            (_, Some(subpath)) if !is_file_missing => self.subpaths.get_mut(subpath),
            _ => self.targets.get_mut(target),
        };
        count
            .filter(|count| **count > 0)
            .map(|count| *count -= 1)
            .is_some()
    }
}
