//! Judging an edit at the end of a very long note, without parsing all that stands above it.

use notes::parse::split_last_piece;
use notes::path::Kind;

use super::{Findings, unresolved};
use crate::draft::Draft;
use crate::plan::Step;
use crate::reading::Rewrite;

impl Draft<'_> {
    /// The findings, if the plan is such an edit and is harmless. `None` means that the full check
    /// must run.
    pub(super) fn check_ends_only(&self, rewrites: &[Rewrite<'_>]) -> Option<Findings> {
        if !self.plan.steps().iter().all(Step::is_edit) {
            return None;
        }
        let ends: Vec<Option<Rewrite<'_>>> = rewrites.iter().map(edited_end).collect();
        if ends.iter().all(Option::is_none) {
            return None;
        }

        let mut remarks = Vec::new();
        let mut differences = Vec::new();
        for (end, whole) in ends.iter().zip(rewrites) {
            let (remark, difference) = self.check_file(end.as_ref().unwrap_or(whole)).ok()?;
            if difference.may_lose_part || !difference.removed.is_empty() {
                return None;
            }
            remarks.extend(remark);
            differences.push(difference);
        }

        Some(Findings {
            remarks,
            unresolved: unresolved::find(self, &differences, &[]),
            broken: Vec::new(),
            guarded: Vec::new(),
        })
    }
}

/// The last piece of a note, before and after, if all above it stays.
fn edited_end<'a>(file: &Rewrite<'a>) -> Option<Rewrite<'a>> {
    let old = file.old.filter(|_| file.path.kind() == Kind::Note)?;
    let (above, new_end) = split_last_piece(file.new);
    let old_end = old.strip_prefix(above).filter(|_| !above.is_empty())?;

    // The first line is what makes a piece one.
    (old_end.lines().next() == new_end.lines().next()).then_some(Rewrite {
        path: file.path,
        old: Some(old_end),
        new: new_end,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::changes::tests::set_text;
    use crate::fixture::{Fixture, path, refusal};

    /// Over a megabyte, so that it has several pieces.
    fn long_note() -> String {
        let paragraph = format!("{}\n\n", "x".repeat(4000));
        format!("# First\n{}# Last\n[[In]]\n", paragraph.repeat(300))
    }

    #[test]
    fn only_an_edit_within_the_last_piece_of_a_note_is_judged_by_that_piece() {
        let old = long_note();
        let end_of = |name: &str, old: &str, new: &str| {
            let (path, old) = (&path(name), Some(old));
            edited_end(&Rewrite { path, old, new }).map(|end| end.new.to_owned())
        };
        let longer = format!("{old}more\n");
        let (above, end) = split_last_piece(&longer);

        assert!(end_of("N.md", &old, &longer).is_some_and(|found| found == end));
        assert!(end_of("N.txt", &old, &longer).is_none());
        assert!(end_of("N.md", &old, &format!("top\n{longer}")).is_none());
        assert!(end_of("N.md", &format!("{above}  {end}"), &longer).is_none());
        assert!(end_of("N.md", "short\n", "short\nmore\n").is_none());
    }

    #[test]
    fn the_end_of_a_long_note_is_judged_as_that_of_a_short_one() {
        let old = long_note();
        let vault = Fixture::new(&[("N.md", &old), ("In.md", "[[N#Last]]")]);
        let edited = |from, to| vault.preview(|draft| set_text(draft, "N", &old.replace(from, to)));

        let linked = edited("[[In]]", "[[In]] [[#First]] [[Nope]]").unwrap();
        assert_eq!(linked.unresolved, ["Nope"]);
        assert_eq!(edited("# Last", "Last").unwrap().broken[0].target, "N#Last");
        assert_eq!(edited("[[In]]", "[[Im]]").unwrap().broken[0].target, "Im");
        assert!(refusal(edited("# Last", "```\n# Last")).contains("to swallow all"));
    }
}
