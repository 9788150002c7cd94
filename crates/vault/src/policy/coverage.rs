//! How many files each of the owner's limits covers, so that a typo is noticed.

use std::collections::BTreeSet;
use std::path::Path;

use notes::{Result, path, text};
use protocol::settings::{Key, List, Settings};

use super::paths::{Paths, read_entry};
use crate::options::Limits;

const NEAR_NAMES: usize = 3;

/// Where the owner wrote a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitSource {
    /// On the server's command line, or in its environment.
    Flag,
    /// In the plugin's settings tab.
    Tab,
}

/// One entry of one list, and what it covers.
#[derive(Debug)]
pub struct Coverage {
    /// The entry, as the owner wrote it.
    pub entry: String,
    /// The list that it is in.
    pub list: List,
    /// Where the owner wrote it.
    pub source: LimitSource,
    /// How many files it covers.
    pub files: usize,
    /// Of several paths on one line, those that cover no file.
    pub idle_parts: Vec<String>,
    /// Files and folders whose names are like whatever covers no file.
    pub near: Vec<String>,
}

impl Coverage {
    /// Whether the entry, or a part of it, covers no file.
    pub fn is_idle(&self) -> bool {
        self.files == 0 || !self.idle_parts.is_empty()
    }
}

/// Every entry of every list, measured against `paths`, which are all the files of the vault.
pub(super) fn of_all(
    limits: &Limits,
    settings: &Settings,
    root: &Path,
    paths: &[&str],
) -> Result<Vec<Coverage>> {
    let files = AllFiles {
        root,
        paths,
        keys: paths.iter().map(|path| Key::of(path)).collect(),
    };

    let mut all = Vec::new();
    for list in List::ALL {
        for flag in flags_for(limits, list) {
            all.push(files.measure(flag, list, LimitSource::Flag)?);
        }
        for entry in settings.entries(list) {
            all.push(files.measure(entry, list, LimitSource::Tab)?);
        }
    }

    all.retain(|coverage| !coverage.entry.trim().is_empty());
    Ok(all)
}

fn flags_for(limits: &Limits, list: List) -> &[String] {
    match list {
        List::Protected => &limits.protect,
        List::Hidden => &limits.hide,
        List::Reviewed => &limits.review,
    }
}

struct AllFiles<'a> {
    root: &'a Path,
    paths: &'a [&'a str],
    keys: Vec<Key>,
}

impl AllFiles<'_> {
    fn measure(&self, entry: &str, list: List, source: LimitSource) -> Result<Coverage> {
        let only = [entry.to_owned()];
        let alone = match source {
            LimitSource::Flag => Paths::new(&only, &[], self.root)?,
            LimitSource::Tab => Paths::new(&[], &only, self.root)?,
        };
        let files = self.paths.iter().filter(|path| alone.covers(path)).count();
        let idle_parts = read_entry(entry, self.root).idle_parts(&self.keys);

        let mut near = Vec::new();
        for part in &idle_parts {
            near.extend(self.near(part));
        }
        if files == 0 && idle_parts.is_empty() {
            near = self.near(entry);
        }

        Ok(Coverage {
            entry: entry.to_owned(),
            list,
            source,
            files,
            idle_parts,
            near,
        })
    }

    /// Paths similar to `written`. Only the last name is compared, since a common mistake is to
    /// leave out the folders.
    fn near(&self, written: &str) -> Vec<String> {
        let entry = read_entry(written, self.root);
        let wanted = last_name(entry.likely_path());

        let places = self.paths.iter().flat_map(|path| path::ancestors(path));
        let places: BTreeSet<&str> = places.collect();

        let near = text::nearest(
            wanted,
            places.into_iter(),
            |place| last_name(place),
            NEAR_NAMES,
        );
        near.into_iter().map(str::to_owned).collect()
    }
}

fn last_name(path: &str) -> &str {
    path::name(path::without_md(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{DATA_JSON, Fixture, hiding};

    #[test]
    fn each_entry_has_its_list_source_count_and_near_names() {
        let settings = r#"{"protected": ["Tempaltes", "x{y", " ", "Diary, Pay"]}"#;
        let files = [
            (DATA_JSON, settings),
            ("Diary/a.md", ""),
            ("Diary/b.png", ""),
            ("Templates/c.md", ""),
            ("Work/Pay/d.md", ""),
        ];
        let all = Fixture::limited(&files, hiding("D*"))
            .vault
            .coverage()
            .unwrap();

        let describe = |it: &Coverage| {
            let near = it.near.first().map_or("", String::as_str);
            format!(
                "{} {:?} {}: {} {:?} {near}",
                it.list.name(),
                it.source,
                it.entry,
                it.files,
                it.idle_parts
            )
        };
        assert_eq!(
            all.iter().map(describe).collect::<Vec<_>>(),
            [
                "protected Tab Tempaltes: 0 [] Templates",
                "protected Tab x{y: 0 [] ",
                "protected Tab Diary, Pay: 2 [\"Pay\"] Work/Pay",
                "hidden Flag D*: 2 [] ",
            ]
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_full_path_may_reach_the_vault_through_a_symlink() {
        let vault = Fixture::new(&[("Diary/a.md", ""), ("b.md", "")]);
        let link = vault.vault.root().with_file_name("shortcut");
        std::os::unix::fs::symlink(vault.vault.root(), &link).unwrap();

        let server = vault.other_server(hiding(&format!("{}/Diary", link.display())));

        assert_eq!(server.coverage().unwrap()[0].files, 1);
    }
}
