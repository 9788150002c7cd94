//! Obsidian's "Excluded files", which searches and counts leave out.

use notes::{Result, bail, path};
use query::js::{Flags, Refusal, Regex};
use query::meter::Meter;

/// Each regular expression is a pass over every path, and none may be very long.
const STARTS_IN_A_REGEX: usize = 16;

/// The patterns of Obsidian's "Excluded files" setting.
pub struct Excluded(Vec<Regex>);

impl Excluded {
    /// Each filter is a `/pattern/`, or the start of a path.
    pub(super) fn new<'a>(filters: impl Iterator<Item = &'a str>) -> Result<Excluded> {
        let flags = Flags {
            ignore_case: true,
            ..Flags::default()
        };

        let mut regexes = Vec::new();
        for source in sources(filters) {
            match Regex::new(&source, flags) {
                Ok(regex) => regexes.push(regex),
                // JavaScript refuses it too, so it excludes nothing in Obsidian either.
                Err(Refusal::Syntax(_)) => {}
                Err(refusal) => bail!(
                    Invalid,
                    "a pattern in the vault's \"Excluded files\" {refusal}; the owner can rewrite it in Obsidian's settings"
                ),
            }
        }
        Ok(Excluded(regexes))
    }

    /// Whether nothing is excluded.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A path on which a pattern backtracks without end counts as not matched.
    pub fn covers(&self, path: &str) -> bool {
        let matches = |regex: &Regex| regex.is_match(path, &Meter::default()).unwrap_or(false);
        self.0.iter().any(matches)
    }
}

fn sources<'a>(filters: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut sources = Vec::new();
    let mut starts = Vec::new();
    for filter in filters.map(|filter| path::nfc(filter.trim())) {
        match filter.strip_prefix('/').and_then(|it| it.strip_suffix('/')) {
            _ if filter.trim_matches('/').is_empty() => {}
            Some(pattern) => sources.push(pattern.to_owned()),
            None => starts.push(Regex::escape(&filter)),
        }
    }

    let joined = starts.chunks(STARTS_IN_A_REGEX);
    sources.extend(joined.map(|starts| format!("^(?:{})", starts.join("|"))));
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::assert_refused;

    #[test]
    fn a_pattern_is_javascripts() {
        let filters = [r"/^Old\/(?!keep)/", "/(/", r"/^\d+\.md/", "C++ (e\u{301})/"];
        let excluded = Excluded::new(filters.into_iter()).unwrap();

        let paths = [
            "old/a.md",
            "Old/keep.md",
            "12.md",
            "１２.md",
            "c++ (é)/a.md",
        ];
        assert_eq!(
            paths.map(|path| excluded.covers(path)),
            [true, false, true, false, true]
        );
    }

    #[test]
    fn a_pattern_that_only_obsidian_can_run_is_not_passed_over() {
        assert_refused(
            Excluded::new([r"/(?<=\ba+)b/"].into_iter()),
            "invalid: a pattern in the vault's \"Excluded files\" cannot run here",
        );
    }
}
