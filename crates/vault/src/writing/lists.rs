//! Updating the owner's lists when a plan moves a listed file or folder, so that it stays under
//! review.
//!
//! Only the owner can approve such a move. The plugin updates the lists too, but only while
//! Obsidian runs.

use notes::{Result, bail};
use protocol::settings::{List, Move, Settings};

use crate::files::{DiskPath, io_error};
use crate::plan::{Plan, Step};
use crate::reading::Parts;
use crate::store::{Replaced, replace};

const FILE_NAME: &str = "My Bridge's data.json";

/// What the lists gain and lose by a plan's moves.
#[derive(Default)]
pub(super) struct ListChanges {
    added: Vec<(List, String)>,
    outdated: Vec<(List, String)>,
}

impl ListChanges {
    /// Lists the new paths before anything moves, so that no crash leaves them uncovered.
    pub fn begin(parts: &Parts, settings: &Settings, plan: &Plan) -> Result<ListChanges> {
        let followed = followed(parts, settings, plan);
        let changes = ListChanges {
            added: missing_from(settings, &followed),
            outdated: missing_from(&followed, settings),
        };

        change_lists(parts, &changes.added, |entries, entry| {
            if !entries.contains(entry) {
                entries.push(entry.clone());
            }
        })?;
        Ok(changes)
    }

    /// Removes the old paths, after the plan was applied.
    pub fn finish(&self, parts: &Parts) {
        remove(parts, &self.outdated);
    }

    /// Removes the new paths, after the plan was rolled back.
    pub fn roll_back(&self, parts: &Parts) {
        remove(parts, &self.added);
    }
}

fn followed(parts: &Parts, settings: &Settings, plan: &Plan) -> Settings {
    let root = parts.files.root().to_string_lossy();
    let mut followed = settings.clone();

    for step in plan.steps() {
        let Step::Move { from, to, .. } = step else {
            continue;
        };
        // One that an earlier step makes is not on the disk yet.
        let is_folder = !parts.files.exactly(from).is_some_and(|file| file.is_file());

        let mut trial = followed.clone();
        trial.follow(&Move::new(from, to, is_folder, None::<&str>), &root);
        if trial != followed {
            let snapshot = parts.index.snapshot();
            let paths = snapshot.files().iter().map(|entry| entry.path.as_str());
            let staying = paths.filter(|path| !notes::path::is_within(path, from));
            followed.follow(&Move::new(from, to, is_folder, staying), &root);
        }
    }
    followed
}

/// The entries of `other` that `settings` lacks.
fn missing_from(settings: &Settings, other: &Settings) -> Vec<(List, String)> {
    let mut missing = Vec::new();
    for list in List::ALL {
        let entries = other.entries(list).iter();
        let lacking = entries.filter(|entry| !settings.entries(list).contains(entry));
        missing.extend(lacking.map(|entry| (list, entry.clone())));
    }
    missing
}

/// Ignores a failure, since a leftover entry only makes a limit cover more.
fn remove(parts: &Parts, entries: &[(List, String)]) {
    let removed = change_lists(parts, entries, |kept, entry| kept.retain(|it| it != entry));
    if let Err(cause) = removed {
        tracing::warn!("an entry that is no longer needed stays in the owner's lists: {cause}");
    }
}

/// Changes the lists as they are saved now, with each of `entries` in turn.
fn change_lists(
    parts: &Parts,
    entries: &[(List, String)],
    change: impl Fn(&mut Vec<String>, &String),
) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let changed = |mut settings: Settings| {
        for (list, entry) in entries {
            let mut listed = settings.entries(*list).to_vec();
            change(&mut listed, entry);
            settings.set_entries(*list, listed);
        }
        settings
    };

    let path = parts.config.plugin_folder().join("data.json");
    if !path.exists() {
        let last_known = parts.state.settings(&parts.config)?;
        parts.state.remember(&changed(last_known));
        return Ok(());
    }

    let failed = |cause| io_error(FILE_NAME, &cause);
    let file = DiskPath::anywhere(&path).map_err(failed)?;
    let old = std::fs::read_to_string(file.full()).map_err(failed)?;
    let settings = changed(Settings::parse(&old)?);
    let new = serde_json::to_vec_pretty(&settings).map_err(|cause| failed(cause.into()))?;

    if replace(&file, old.as_bytes(), &new).map_err(failed)? == Replaced::Changed {
        bail!(Conflict, "{FILE_NAME} is being changed; try again");
    }
    parts.state.remember(&settings);
    Ok(())
}

#[cfg(test)]
mod tests {
    use query::Budget;

    use crate::Limits;
    use crate::changes::append;
    use crate::changes::tests::move_note;
    use crate::fixture::{DATA_JSON, Fixture};

    const NOTES: [(&str, &str); 3] = [
        ("Health/N.md", "n"),
        ("Work/Pay/P.md", "p"),
        ("Plan.md", "x"),
    ];

    fn reviewing(entries: &str) -> Fixture {
        let settings = format!(r#"{{"token":"t","later":1,"reviewed":{entries}}}"#);
        Fixture::new(&[&NOTES[..], &[(DATA_JSON, &settings)]].concat())
    }

    fn approve_move(vault: &Fixture, from: &str, to: &str) -> notes::Result<()> {
        let op = vault.write(|draft| move_note(draft, from, to))?.op.unwrap();
        let reviewer = vault.vault.reviewer(&Budget::unlimited())?;
        reviewer.approve(&op, crate::FileChoice::All).map(drop)
    }

    fn reviewed(vault: &Fixture) -> Vec<String> {
        vault.vault.config().settings().unwrap().reviewed
    }

    #[test]
    fn the_lists_follow_an_approved_move() {
        for (entries, from, to, expected) in [
            (r#"["health/"]"#, "Health", "Body", &["Body"][..]),
            (r#"["Work/Pay"]"#, "Work", "Job", &["Job/Pay"]),
            (r#"["Plan"]"#, "Plan", "Goal", &["Goal.md"]),
            (r#"["Health"]"#, "Health/N", "N", &["Health"]),
            (r#"["**"]"#, "Health", "Body", &["**"]),
        ] {
            let vault = reviewing(entries);
            approve_move(&vault, from, to).unwrap();

            assert_eq!(reviewed(&vault), expected);
            let saved: serde_json::Value = vault.text(DATA_JSON).parse().unwrap();
            assert_eq!((&saved["token"], &saved["later"]), (&"t".into(), &1.into()));
        }
    }

    #[test]
    fn the_last_known_limits_follow_too() {
        let vault = reviewing(r#"["Health"]"#);
        vault.reader();
        std::fs::remove_file(vault.file(DATA_JSON)).unwrap();

        approve_move(&vault, "Health", "Body").unwrap();

        let appended = vault.write(|draft| append(draft, "Body/N", "x"));
        assert!(appended.unwrap().is_waiting);
    }

    #[test]
    fn a_waiting_move_names_what_no_flag_would_cover() {
        for (flags, expected) in [
            (&["Health"][..], &["Body"][..]),
            (&["Health", "Body"], &[]),
            (&["**"], &[]),
        ] {
            let limits = Limits {
                review: flags.iter().map(|&flag| flag.to_owned()).collect(),
                ..Limits::default()
            };
            let vault = Fixture::limited(&NOTES, limits);
            vault
                .write(|draft| move_note(draft, "Health", "Body"))
                .unwrap();

            assert_eq!(vault.vault.waiting()[0].leaves_review, expected);
        }
    }
}
