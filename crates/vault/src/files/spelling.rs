//! How the disk spells a name.
//!
//! Many disks open a file under names that it does not have: in another case, with a dot or a
//! space after it, or by a short name such as `DIARY~1`. Which ones do is not up to the operating
//! system, since Linux mounts Windows' disks too. So a name counts only once its folder lists it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notes::{Result, bail, path};
use parking_lot::Mutex;

/// For this long, another program's change of only the case of a name may go unseen.
const LISTING_LIFE: Duration = Duration::from_secs(1);

/// The names in a folder. Tests stand in for disks that this machine does not have.
pub(super) trait Directory {
    fn path(&self) -> &Path;
    fn names(&self) -> Vec<String>;
    /// Whether the system finds anything under `name`.
    fn can_open(&self, name: &str) -> bool;
    /// What the system says that `name` is really called.
    fn real_name(&self, name: &str) -> Option<String>;
}

/// Remembers listings for a moment, so that a change to many files lists each folder once.
#[derive(Default)]
pub(super) struct Spellings {
    listings: Mutex<HashMap<PathBuf, Listing>>,
}

struct Listing {
    made: Instant,
    /// From each name in NFC to the disk's own spelling.
    spelled: HashMap<String, String>,
}

impl Spellings {
    /// How `folder` spells `name`: exactly, else in another normal form or case, else not at all.
    pub fn in_folder(&self, folder: &impl Directory, name: &str) -> Result<String> {
        if tells_cases_apart(folder, name) {
            return Ok(name.to_owned());
        }
        if let Some(spelled) = self.remembered(folder, name) {
            return Ok(spelled);
        }

        let names = self.list(folder);
        if let Some(spelled) = best_match(&names, name)? {
            return Ok(spelled);
        }
        if !folder.can_open(name) {
            return Ok(name.to_owned());
        }

        match folder.real_name(name) {
            Some(real) if names.contains(&real) => Ok(real),
            // Another program has made it since the folder was listed.
            _ if folder.names().iter().any(|listed| listed == name) => Ok(name.to_owned()),
            _ => bail!(
                Invalid,
                "{name:?} is a device, or another name for something else on this disk; use the name that list_notes gives"
            ),
        }
    }

    /// For after a rename, which may have changed only the case of a name.
    pub fn forget(&self) {
        self.listings.lock().clear();
    }

    fn remembered(&self, folder: &impl Directory, name: &str) -> Option<String> {
        let listings = self.listings.lock();
        let listing = listings.get(folder.path())?;

        let is_current = listing.made.elapsed() < LISTING_LIFE;
        let spelled = listing.spelled.get(name).filter(|_| is_current)?;
        folder.can_open(spelled).then(|| spelled.clone())
    }

    fn list(&self, folder: &impl Directory) -> Vec<String> {
        let names = folder.names();
        // Start the clock after the listing, or a slow listing would expire before its first use.
        let made = Instant::now();

        // Of two names that differ only in normal form, the NFC one wins.
        let mut spelled = HashMap::new();
        for name in &names {
            let nfc = path::nfc(name);
            if nfc == *name || !spelled.contains_key(&nfc) {
                spelled.insert(nfc, name.clone());
            }
        }

        let mut listings = self.listings.lock();
        listings.retain(|_, listing| listing.made.elapsed() < LISTING_LIFE);
        listings.insert(folder.path().to_owned(), Listing { made, spelled });
        names
    }
}

/// Whether any name in `folder` shows that its disk is case-sensitive.
#[cfg(target_os = "linux")]
pub(super) fn minds_case(folder: &PathBuf) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names.any(|name| tells_cases_apart(folder, &name))
}

/// Whether `name` exists and the same name in the other case does not. Such a disk accepts only
/// exact names.
fn tells_cases_apart(folder: &impl Directory, name: &str) -> bool {
    let other_case = |c: char| {
        if c.is_ascii_lowercase() {
            c.to_ascii_uppercase()
        } else {
            c.to_ascii_lowercase()
        }
    };
    let flipped: String = name.chars().map(other_case).collect();

    flipped != name && folder.can_open(name) && !folder.can_open(&flipped)
}

fn best_match(names: &[String], name: &str) -> Result<Option<String>> {
    let key = path::key(name);
    let mut alike: Vec<&str> = names
        .iter()
        .map(String::as_str)
        .filter(|found| path::key(found) == key)
        .collect();
    alike.sort_by_key(|&found| (found != name, path::nfc(found) != name));

    if let [best, _, ..] = alike[..]
        && path::nfc(best) != name
    {
        bail!(
            Ambiguous,
            "several names differ only in case ({}); spell one exactly",
            alike.join(", ")
        );
    }
    Ok(alike.first().map(|&best| best.to_owned()))
}

impl Directory for PathBuf {
    fn path(&self) -> &Path {
        self
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }

    fn can_open(&self, name: &str) -> bool {
        self.join(name).symlink_metadata().is_ok()
    }

    fn real_name(&self, name: &str) -> Option<String> {
        let real = dunce::canonicalize(self.join(name)).ok()?;
        let is_in_this_folder = real.parent() == Some(self);
        Some(real.file_name()?.to_str()?.to_owned()).filter(|_| is_in_this_folder)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    use super::*;
    use crate::fixture::assert_refused;

    /// A Windows disk as Linux mounts it: it bends names, and does not say what they really are.
    struct LenientDisk {
        names: RefCell<Vec<String>>,
        listed: Cell<usize>,
    }

    impl LenientDisk {
        fn with(names: &[&str]) -> LenientDisk {
            LenientDisk {
                names: RefCell::new(names.iter().map(|name| name.to_string()).collect()),
                listed: Cell::new(0),
            }
        }
    }

    impl Directory for LenientDisk {
        fn path(&self) -> &Path {
            Path::new("/mnt/c/Notes")
        }

        fn names(&self) -> Vec<String> {
            self.listed.set(self.listed.get() + 1);
            self.names.borrow().clone()
        }

        fn can_open(&self, name: &str) -> bool {
            let bent = name
                .trim_end_matches("::$DATA")
                .trim_end_matches("::$data")
                .trim_end_matches(['.', ' ']);
            let bent = bent.to_uppercase().replace("~1", "");
            bent == "NUL"
                || self
                    .names
                    .borrow()
                    .iter()
                    .any(|name| name.to_uppercase() == bent)
        }

        fn real_name(&self, name: &str) -> Option<String> {
            Some(name.to_owned())
        }
    }

    #[test]
    fn another_case_gives_the_listed_name() {
        let folder = LenientDisk::with(&["Diary", "Plan.md"]);
        let spelled = |name| Spellings::default().in_folder(&folder, name).unwrap();

        assert_eq!(
            [spelled("diary"), spelled("Plan.md"), spelled("New.md")],
            ["Diary", "Plan.md", "New.md"]
        );
    }

    #[test]
    fn a_name_that_opens_and_is_not_listed_is_refused() {
        let folder = LenientDisk::with(&["Diary", "Secrets", "日記"]);

        for name in [
            "Diary.",
            "Diary ",
            "DIARY~1",
            "Diary::$DATA",
            "ſecrets",
            "日記.",
            "nul",
        ] {
            assert_refused(Spellings::default().in_folder(&folder, name), "invalid");
        }
    }

    #[test]
    fn a_folder_is_listed_once_until_something_is_renamed() {
        let folder = LenientDisk::with(&["A.md", "か\u{3099}.md"]);
        let spellings = Spellings::default();

        assert_eq!(spellings.in_folder(&folder, "A.md").unwrap(), "A.md");
        assert_eq!(
            spellings.in_folder(&folder, "が.md").unwrap(),
            "か\u{3099}.md"
        );
        assert_eq!(folder.listed.get(), 1);

        folder.names.borrow_mut()[0] = "a.md".to_owned();
        spellings.forget();
        assert_eq!(spellings.in_folder(&folder, "A.md").unwrap(), "a.md");
    }
}
