//! The hook's decisions. Before a call it blocks what the limits forbid, and after one it records
//! what changed. It never answers "allow", so the client still shows its own permission prompts.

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

/// Shorter than the client's timeout, since Gemini CLI lets a call through when its hook times out.
const TIME_TO_ANSWER: Duration = Duration::from_secs(HOOK_SECONDS / 2);

/// Answers the hook messages of one client.
pub struct Guard<'a> {
    pub client: Client,
    /// The client's name in history.
    pub name: &'a str,
    /// Whether every write to a vault must go through our tools.
    pub strict: bool,
    /// The vaults' folders, as absolute paths. They need not exist.
    pub vaults: Vec<PathBuf>,
    /// The folders of `--allow-link`: those outside the vaults that a symlink may lead to.
    pub linked: Vec<PathBuf>,
    pub state_dir: PathBuf,
    /// Opens a vault. It is called only if the tool call may touch that vault.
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
        let accesses = match self.client.adapter().accesses(&message, &watched) {
            Ok(accesses) => accesses?,
            Err(_) if phase == Phase::After => return None,
            Err(cause) => return self.not_understood(text, &message.cwd, &cause),
        };

        let budget = Budget::unlimited().within(TIME_TO_ANSWER);
        match phase {
            Phase::Before => self.before(&message, &accesses, &budget).err().map(block),
            Phase::After => {
                let context = self.after(&message, &accesses, &budget)?;
                let event = &message.hook_event_name;
                let output = json!({ "hookEventName": event, "additionalContext": context });
                Some(json!({ "hookSpecificOutput": output }))
            }
        }
    }

    fn not_understood(&self, text: &str, folder: &Path, cause: &anyhow::Error) -> Option<Value> {
        let accesses = FileAccesses {
            line: Some(text.to_owned()),
            folders: vec![folder.to_owned()],
            is_opaque: true,
            ..FileAccesses::default()
        };
        let is_inside = |vault: &PathBuf| self.nearness(&accesses, vault) == Relation::Inside;
        let is_inside = self.vaults.iter().any(is_inside);
        is_inside.then(|| block(fault(cause)))
    }

    /// Checks a call before it runs, and prepares to record it. The error is the reason to block
    /// the call.
    fn before(
        &self,
        message: &HookMessage,
        accesses: &FileAccesses,
        budget: &Budget,
    ) -> Result<(), String> {
        self.check_owner_only(accesses).map_err(|it| it.message)?;

        let mut written = Vec::new();
        for folder in &self.vaults {
            let nearness = self.nearness(accesses, folder);
            if nearness == Relation::Apart {
                continue;
            }
            let vault = match (self.open)(folder) {
                Ok(vault) => vault,
                // A search of a parent folder cannot find anything in a vault that is missing.
                Err(_) if nearness == Relation::Above && !folder.exists() => continue,
                Err(cause) => return Err(fault(&cause)),
            };
            let reader = match vault.reader(budget) {
                Ok(reader) => reader,
                Err(_) if nearness == Relation::Above && is_empty(folder) => continue,
                Err(cause) => return Err(fault(&cause.into())),
            };

            let checker = AccessChecker::new(&reader);
            self.check_uses(&checker, accesses)
                .map_err(|it| it.message)?;
            if accesses.is_opaque
                && nearness == Relation::Inside
                && reader.policy().hides_anything()
            {
                self.check_sandbox(message, &vault, &checker)?;
            }

            drop(reader);
            if record::may_change(accesses, nearness) {
                written.push(vault);
            }
        }

        for vault in &written {
            let begun = self.begin_record(vault, message, accesses, budget);
            begun.map_err(|cause| fault(&cause))?;
        }
        Ok(())
    }

    /// Refuses the owner's subcommands and the state folder, whatever the limits are.
    fn check_owner_only(&self, accesses: &FileAccesses) -> notes::Result<()> {
        if let Some(name) = &accesses.owners_subcommand {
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
        if accesses.uses.iter().any(is_private) || mention::names(accesses, &self.state_dir) {
            bail!(
                Forbidden,
                "My Bridge's state folder is the owner's alone; use history, or read_note with `before`"
            );
        }
        Ok(())
    }

    fn check_uses(
        &self,
        checker: &AccessChecker<'_>,
        accesses: &FileAccesses,
    ) -> notes::Result<()> {
        let searched_suffix = accesses.searched_suffix.iter();
        let found = searched_suffix.flat_map(|end| checker.files_ending_with(end));
        let found = found.map(|path| (path, Access::Write));

        for (from, to) in &accesses.moves {
            checker.check_move(from, to)?;
        }
        for (path, access) in accesses.uses.iter().cloned().chain(found) {
            checker.check(&path, access)?;
            if self.strict {
                checker.check_no_write(&path, access)?;
            }
        }
        Ok(())
    }

    fn check_sandbox(
        &self,
        message: &HookMessage,
        vault: &Vault,
        checker: &AccessChecker<'_>,
    ) -> Result<(), String> {
        let places = || GuardedPaths::of(vault, checker, &self.state_dir);
        if self.client.adapter().is_sandboxed(message, &places) {
            return Ok(());
        }
        Err(format!(
            "the owner hides some notes in {}, and this command could read them; use search_notes, \
             read_note and My Bridge's other tools, or simple commands such as cat, grep and mv on named files",
            vault.name()
        ))
    }

    /// Whether a call touches the vault at `folder`, a folder above it, or neither. The vault is
    /// not opened.
    fn nearness(&self, accesses: &FileAccesses, folder: &Path) -> Relation {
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

        let used = accesses.uses.iter().map(|(path, _)| path);
        let is_inside = |path: &PathBuf| lies(path, Relation::Inside);
        let is_named = |top: &PathBuf| mention::names(accesses, top);
        if used.chain(&accesses.folders).any(is_inside) || tops.iter().any(is_named) {
            return Relation::Inside;
        }

        let goes_down =
            |access| matches!(access, Access::Search | Access::Remove | Access::MoveFrom);
        let deep = accesses
            .uses
            .iter()
            .filter(|(_, access)| goes_down(*access));
        let sought_in = accesses
            .folders
            .iter()
            .filter(|_| accesses.searched_suffix.is_some());
        let mut deep = deep.map(|(path, _)| path).chain(sought_in);
        match deep.any(|path| lies(path, Relation::Above)) {
            true => Relation::Above,
            false => Relation::Apart,
        }
    }
}

/// Whether `folder` is empty or unreadable, like the mount point of an absent disk.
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
