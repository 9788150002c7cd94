//! An edit changes a file under all its names, so a limit on any of them holds.

use notes::path::VaultPath;
use notes::{Result, bail};

use crate::files::Identity;
use crate::plan::Plan;
use crate::reading::Reader;

/// Refuses a plan that would reach a limited note through a hard link to it.
pub(super) fn check(reader: &Reader<'_>, plan: &Plan) -> Result<()> {
    let policy = &reader.policy;
    if !policy.limits_paths() {
        return Ok(());
    }

    let identity_of =
        |path: &VaultPath| Identity::of(&reader.parts.files.exactly(path)?.full()).ok();
    for step in plan.steps().iter().filter(|step| step.is_edit()) {
        let path = step.path();
        let Some(identity) = identity_of(path).filter(|identity| identity.names > 1) else {
            continue;
        };

        let is_stricter = |other: &str| {
            !policy.is_writable(other) || (policy.is_reviewed(other) && !policy.is_reviewed(path))
        };
        let snapshot = reader.parts.index.snapshot();
        let mut limited = snapshot
            .files()
            .iter()
            .filter(|other| is_stricter(&other.path));
        if limited.any(|other| identity_of(&other.path).is_some_and(|it| it.is_same_as(&identity)))
        {
            bail!(
                Forbidden,
                "{path} is a hard link to a file that the owner has put limits on; choose another path"
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::changes::append;
    use crate::fixture::{Fixture, assert_refused, protecting};

    #[test]
    fn a_protected_note_is_not_changed_through_a_hard_link() {
        let vault = Fixture::limited(&[("Keep/K.md", "k"), ("A.md", "a")], protecting("Keep"));
        std::fs::hard_link(vault.file("Keep/K.md"), vault.file("Twin.md")).unwrap();
        std::fs::hard_link(vault.file("A.md"), vault.file("B.md")).unwrap();

        let through_link = vault.write(|draft| append(draft, "Twin", "x"));
        assert_refused(through_link, "forbidden: Twin.md is a hard link");
        vault.write(|draft| append(draft, "B", "b")).unwrap();
    }
}
