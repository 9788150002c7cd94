//! What a hook answers. Before a call it blocks what the limits forbid, and after one it records
//! what changed. It never allows a call, so the client's own questions to the owner stay.

mod mention;
mod record;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use notes::bail;
use query::Budget;
use serde_json::{Value, json};
use vault::{Access, AccessChecker, Relation, Vault, relation, resolved};

use super::Client;
use super::call::{FileAccesses, HookMessage, Phase};
use super::connection::GuardedPaths;
use super::plugin::{HOOK_SECONDS, SKILL_FILE};

/// Less than the client waits, since Gemini CLI lets a call through once it gives up on a hook.
const TIME_TO_ANSWER: Duration = Duration::from_secs(HOOK_SECONDS / 2);

/// Answers the hook messages of one client.
pub struct Guard<'a> {
    pub client: Client,
    /// The client's name in history.
    pub name: &'a str,
    /// Whether every write to a vault must go through our tools.
    pub strict: bool,
    /// The vaults' folders, as absolute paths. They need not be there.
    pub vaults: Vec<PathBuf>,
    /// The folders outside that their symlinks may lead to.
    pub linked: Vec<PathBuf>,
    pub state_dir: PathBuf,
    /// Called only for a call that comes near that vault.
    pub open: &'a dyn Fn(&Path) -> Result<Vault>,
}

impl Guard<'_> {
    /// The reply to `input`, if there is anything to say.
    pub fn answer(&self, input: &[u8], own_folder: &Path) -> Option<Value> {
        let text = String::from_utf8_lossy(input);
        let text = notes::text::without_bom(&text);
        let mut message: HookMessage = match serde_json::from_str(text) {
            Ok(message) => message,
            Err(cause) => return self.not_understood(text, own_folder, &cause.into()),
        };
        message.cwd = own_folder.join(&message.cwd);
        let phase = message.phase()?;

        let folders = self.vaults.iter().chain(&self.linked);
        let watched = folders.chain([&self.state_dir]).map(|it| resolved(it));
        let watched: Vec<PathBuf> = watched.collect();
        let reach = match self.client.adapter().reach(&message, &watched) {
            Ok(reach) => reach?,
            Err(_) if phase == Phase::After => return None,
            Err(cause) => return self.not_understood(text, &message.cwd, &cause),
        };

        let budget = Budget::unlimited().within(TIME_TO_ANSWER);
        match phase {
            Phase::Before => self.before(&message, &reach, &budget).err().map(block),
            Phase::After => {
                let context = self.after(&message, &reach, &budget)?;
                let event = &message.hook_event_name;
                let output = json!({ "hookEventName": event, "additionalContext": context });
                Some(json!({ "hookSpecificOutput": output }))
            }
        }
    }

    fn not_understood(&self, text: &str, folder: &Path, cause: &anyhow::Error) -> Option<Value> {
        let reach = FileAccesses {
            line: Some(text.to_owned()),
            folders: vec![folder.to_owned()],
            is_opaque: true,
            ..FileAccesses::default()
        };
        let is_inside = |vault: &PathBuf| self.nearness(&reach, vault) == Relation::Inside;
        let is_inside = self.vaults.iter().any(is_inside);
        is_inside.then(|| block(fault(cause)))
    }

    /// The error is the reason to block the call.
    fn before(
        &self,
        message: &HookMessage,
        reach: &FileAccesses,
        budget: &Budget,
    ) -> Result<(), String> {
        self.check_owner_only(reach).map_err(|it| it.message)?;

        let mut written = Vec::new();
        for folder in &self.vaults {
            let nearness = self.nearness(reach, folder);
            if nearness == Relation::Apart {
                continue;
            }
            let vault = match (self.open)(folder) {
                Ok(vault) => vault,
                // A search from further up finds nothing in a vault that is gone.
                Err(_) if nearness == Relation::Above && !folder.exists() => continue,
                Err(cause) => return Err(fault(&cause)),
            };
            let reader = match vault.reader(budget) {
                Ok(reader) => reader,
                Err(_) if nearness == Relation::Above && is_empty(folder) => continue,
                Err(cause) => return Err(fault(&cause.into())),
            };

            let direct = AccessChecker::new(&reader);
            self.check_uses(&direct, reach).map_err(|it| it.message)?;
            if reach.is_opaque && nearness == Relation::Inside && reader.policy().hides_anything() {
                self.check_sandbox(message, &vault, &direct)?;
            }

            drop(reader);
            if record::may_change(reach, nearness) {
                written.push(vault);
            }
        }

        for vault in &written {
            let begun = self.begin_record(vault, message, reach, budget);
            begun.map_err(|cause| fault(&cause))?;
        }
        Ok(())
    }

    /// What is the owner's alone, whatever the limits.
    fn check_owner_only(&self, reach: &FileAccesses) -> notes::Result<()> {
        if let Some(name) = &reach.owners_subcommand {
            bail!(
                Forbidden,
                "`my-bridge {name}` is for the owner to run; ask them, or use My Bridge's tools, such as history and undo"
            );
        }

        let state = resolved(&self.state_dir);
        let is_private = |(path, access): &(PathBuf, Access)| {
            let is_skill = *access == Access::Read && path.ends_with(SKILL_FILE);
            !is_skill && relation(&resolved(path), &state) == Relation::Inside
        };
        if reach.uses.iter().any(is_private) || mention::names(reach, &self.state_dir) {
            bail!(
                Forbidden,
                "My Bridge's state folder is the owner's alone; use history, or read_note with `before`"
            );
        }
        Ok(())
    }

    fn check_uses(&self, direct: &AccessChecker<'_>, reach: &FileAccesses) -> notes::Result<()> {
        let searched_suffix = reach.searched_suffix.iter();
        let found = searched_suffix.flat_map(|end| direct.files_ending_with(end));
        let found = found.map(|path| (path, Access::Write));

        for (from, to) in &reach.moves {
            direct.check_move(from, to)?;
        }
        for (path, access) in reach.uses.iter().cloned().chain(found) {
            direct.check(&path, access)?;
            if self.strict {
                direct.check_no_write(&path, access)?;
            }
        }
        Ok(())
    }

    fn check_sandbox(
        &self,
        message: &HookMessage,
        vault: &Vault,
        direct: &AccessChecker<'_>,
    ) -> Result<(), String> {
        let places = || GuardedPaths::of(vault, direct, &self.state_dir);
        if self.client.adapter().is_sandboxed(message, &places) {
            return Ok(());
        }
        Err(format!(
            "the owner hides some notes in {}, and this command could read them; use search_notes, \
             read_note and My Bridge's other tools, or simple commands such as cat, grep and mv on named files",
            vault.name()
        ))
    }

    /// How near a call comes to the vault at `folder`, judged without opening it.
    fn nearness(&self, reach: &FileAccesses, folder: &Path) -> Relation {
        let tops = self.linked.iter().map(PathBuf::as_path).chain([folder]);
        let tops: Vec<PathBuf> = tops.flat_map(|top| [top.into(), resolved(top)]).collect();
        let lies = |path: &Path, wanted: Relation| {
            let mut places = [path.to_owned(), resolved(path)].into_iter();
            // `Notes/../code` only passes through the vault.
            places.any(|place| {
                let passes = place.components().any(|it| it.as_os_str() == "..");
                !passes && tops.iter().any(|top| relation(&place, top) == wanted)
            })
        };

        let used = reach.uses.iter().map(|(path, _)| path);
        let is_inside = |path: &PathBuf| lies(path, Relation::Inside);
        let is_named = |top: &PathBuf| mention::names(reach, top);
        if used.chain(&reach.folders).any(is_inside) || tops.iter().any(is_named) {
            return Relation::Inside;
        }

        let goes_down =
            |access| matches!(access, Access::Search | Access::Remove | Access::MoveFrom);
        let deep = reach.uses.iter().filter(|(_, access)| goes_down(*access));
        let sought_in = reach
            .folders
            .iter()
            .filter(|_| reach.searched_suffix.is_some());
        let mut deep = deep.map(|(path, _)| path).chain(sought_in);
        match deep.any(|path| lies(path, Relation::Above)) {
            true => Relation::Above,
            false => Relation::Apart,
        }
    }
}

/// Such as the mount point of a disk that is not there.
fn is_empty(folder: &Path) -> bool {
    !folder.read_dir().is_ok_and(|mut it| it.next().is_some())
}

fn block(reason: String) -> Value {
    json!({ "decision": "block", "reason": format!("My Bridge: {reason}") })
}

fn fault(cause: &anyhow::Error) -> String {
    format!(
        "this call cannot be checked against the owner's limits ({cause:#}). \
         Ask the owner to run `my-bridge doctor`, or `my-bridge disconnect` with this client's name"
    )
}
