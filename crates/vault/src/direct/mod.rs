//! The owner's limits for a program that accesses the disk directly, such as a client's own tools.
//!
//! Such a program names a path on disk. Symlinks can give that path several names in the vault, and
//! the policy is asked about each.

mod names;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub use names::{Relation, relation, resolved};
use notes::{Result, bail, path};
use protocol::Switch;

use crate::files::Identity;
use crate::policy::Policy;
use crate::reading::Reader;
use walk::Descend;

/// Dot folders that keep old copies of notes under names that no limit matches.
const ARCHIVES: [&str; 4] = [".trash", ".git", ".stversions", ".smart-env"];

/// What a program is about to do with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Read this one file.
    Read,
    /// Name what is directly in this folder.
    List,
    /// Name or read all that is below it.
    Search,
    /// Make this file or change it in any way.
    Write,
    /// Add to its end.
    Append,
    /// Delete it, with all that is in it.
    Remove,
    /// Take it away to another path.
    MoveFrom,
    /// Put here what was at another path.
    MoveTo,
}

impl Access {
    /// Whether it changes anything.
    pub fn writes(self) -> bool {
        !matches!(self, Access::Read | Access::List | Access::Search)
    }

    fn takes_away(self) -> bool {
        matches!(self, Access::Remove | Access::MoveFrom)
    }

    /// The switches that must be on for this access. The effect of a write is not known beforehand,
    /// so it needs every switch for edits.
    fn switches(self, exists: bool) -> &'static [Switch] {
        match (self, exists) {
            (Access::Read | Access::List | Access::Search, _) => &[],
            (Access::Write | Access::Append, false) => &[Switch::Create],
            (Access::Write, true) => &[Switch::Rewrite, Switch::Append, Switch::Frontmatter],
            (Access::Append, true) => &[Switch::Append],
            (Access::Remove, _) | (Access::MoveTo, true) => &[Switch::Delete],
            (Access::MoveFrom, _) | (Access::MoveTo, false) => &[Switch::Rename],
        }
    }

    fn tools(self) -> &'static str {
        match self {
            Access::Read => "read_note",
            Access::List | Access::Search => "search_notes, search_content or list_notes",
            Access::Write => "str_replace_note, edit_section or create_note",
            Access::Append => "append_note",
            Access::Remove => "delete_note",
            Access::MoveFrom | Access::MoveTo => "rename_note",
        }
    }
}

/// Judges what other programs are about to do to one vault.
pub struct AccessChecker<'a> {
    reader: &'a Reader<'a>,
}

impl<'a> AccessChecker<'a> {
    /// Under the limits that `reader` has.
    pub fn new(reader: &'a Reader<'a>) -> AccessChecker<'a> {
        AccessChecker { reader }
    }

    /// Refuses what the limits forbid at an absolute `path`. It never says where a symlink leads.
    pub fn check(&self, path: &Path, access: Access) -> Result<()> {
        let real = resolved(path);
        let mut names = self.names(path)?;
        let reaches_down = access == Access::Search || access.takes_away();
        if reaches_down && relation(&real, self.root()) == Relation::Above {
            names.push(String::new());
        }

        self.check_token(path, &real, access)?;
        for name in &names {
            if access.writes() {
                self.check_write(path, name, access)?;
            } else {
                self.check_read(path, name, access)?;
            }
        }
        Ok(())
    }

    /// Checks a move. Moving a file out of the vault's notes counts as a deletion, and moving one
    /// in as a creation.
    pub fn check_move(&self, from: &Path, to: &Path) -> Result<()> {
        match (self.vault_path(from), self.vault_path(to)) {
            (Some(_), None) => self.check(from, Access::Remove),
            (None, Some(_)) => self.check(to, Access::Write),
            _ => Ok(()),
        }
    }

    /// Refuses any write to the vault, whatever the limits are, and names the MCP tool to use.
    pub fn check_no_write(&self, path: &Path, access: Access) -> Result<()> {
        if access.writes() && !self.names(path)?.is_empty() {
            bail!(
                Forbidden,
                "the owner has every change to the vault go through My Bridge; use {}",
                access.tools()
            );
        }
        Ok(())
    }

    /// Whether the owner limits anything but commands.
    pub fn has_limits(&self) -> bool {
        let mut on_files = Switch::ALL.into_iter().filter(|&it| it != Switch::Command);
        let policy = self.policy();
        policy.limits_paths() || on_files.any(|switch| policy.check_switch(switch).is_err())
    }

    /// The topmost hidden files and folders that are on disk. For the owner alone.
    pub fn hidden_places(&self) -> Vec<PathBuf> {
        let mut places = Vec::new();
        if self.policy().hides_anything() {
            let _ = walk::below(self.root(), "", &mut |name, disk| {
                if !self.is_secret(name) {
                    return ControlFlow::Continue(Descend::unless_dotted(name));
                }
                places.push(disk.to_owned());
                ControlFlow::Continue(Descend::No)
            });
        }
        places.sort();
        places
    }

    /// The files, hidden ones included, whose path ends with `end` and whose name is the last part
    /// of `end`.
    pub fn files_ending_with(&self, end: &str) -> Vec<PathBuf> {
        let end = path::key(end);
        let mut files = Vec::new();
        let _ = walk::below(self.root(), "", &mut |name, disk| {
            let whole = || path::key(&disk.to_string_lossy().replace('\\', "/"));
            if path::key(path::name(name)) == path::name(&end) && whole().ends_with(&end) {
                files.push(disk.to_owned());
            }
            ControlFlow::Continue(Descend::unless_dotted(name))
        });
        files
    }

    fn policy(&self) -> &Policy {
        &self.reader.policy
    }

    fn root(&self) -> &Path {
        self.reader.parts.files.root()
    }

    /// Guards the plugin's folder, which contains the token and the limits themselves.
    fn check_token(&self, path: &Path, real: &Path, access: Access) -> Result<()> {
        let config = &self.reader.parts.config;
        let data = resolved(&config.plugin_folder().join("data.json"));
        let is_in_config = relation(real, &resolved(config.folder())) == Relation::Inside;
        let takes_folder = access == Access::Search || access.takes_away();

        let is_reached = relation(real, &data) == Relation::Inside
            || (takes_folder && is_in_config && relation(real, &data) == Relation::Above);
        if is_reached {
            bail!(
                Forbidden,
                "{} holds My Bridge's token and the owner's limits; vault_info tells the limits",
                path.display()
            );
        }
        Ok(())
    }

    fn check_read(&self, path: &Path, name: &str, access: Access) -> Result<()> {
        if !self.policy().hides_anything() {
            return Ok(());
        }
        let (shown, tools) = (path.display(), access.tools());

        if self.is_secret(name) || self.has_hard_link_to(name, |twin| self.policy().is_hidden(twin))
        {
            bail!(
                Forbidden,
                "the owner keeps {shown} from agents; use {tools} for the notes that you may see"
            );
        }
        if access != Access::Read && self.holds(name, |inner| self.is_secret(inner)) {
            bail!(
                Forbidden,
                "{shown} holds notes that the owner keeps from agents; use {tools}, or name a narrower folder"
            );
        }
        Ok(())
    }

    fn check_write(&self, path: &Path, name: &str, access: Access) -> Result<()> {
        let (policy, disk) = (self.policy(), self.root().join(name));
        let (shown, tools) = (path.display(), access.tools());
        let takes_folder = access.takes_away() && disk.is_dir();
        let covers = |is_limited: &dyn Fn(&str) -> bool| {
            (!name.is_empty() && is_limited(name))
                || (!access.takes_away() && self.has_hard_link_to(name, is_limited))
                || (takes_folder && self.holds(name, is_limited))
        };

        let is_off_limits = |name: &str| !policy.is_writable(name) || self.is_secret(name);
        if policy.limits_paths()
            && (covers(&is_off_limits) || (takes_folder && policy.guards_inside(name)))
        {
            bail!(
                Forbidden,
                "the owner has put {shown} off limits for changes; use {tools} on another path"
            );
        }

        for &switch in access.switches(disk.exists()) {
            if let Err(off) = policy.check_switch(switch) {
                bail!(
                    Forbidden,
                    "{}. What the owner allows can be done with {tools}",
                    off.message
                );
            }
        }

        // `mkdir -p` of a folder that is there changes nothing, whatever is reviewed inside it.
        let is_idle = access == Access::Write && disk.is_dir();
        if policy.limits_paths() && !is_idle && covers(&|name| policy.is_reviewed(name)) {
            bail!(
                Forbidden,
                "changes to {shown} wait for the owner's approval; propose yours with {tools}"
            );
        }

        // A write to Obsidian's plugins or to a client's settings could remove every limit.
        if name.starts_with('.') && self.has_limits() && self.is_settings(name) {
            bail!(
                Forbidden,
                "{shown} holds settings that could get around the owner's limits; ask them to change it"
            );
        }
        Ok(())
    }

    fn is_settings(&self, name: &str) -> bool {
        const OF_CLIENTS: [&str; 5] = [
            ".claude/settings.json",
            ".claude/settings.local.json",
            ".codex/config.toml",
            ".codex/hooks.json",
            ".gemini/settings.json",
        ];
        let key = path::key(name);
        let config = self.reader.parts.config.folder();

        relation(&self.root().join(name), config) == Relation::Inside
            || OF_CLIENTS.iter().any(|file| path::is_within(file, &key))
    }

    /// Whether the path `name` is hidden, or is in one of the [`ARCHIVES`] while anything is
    /// hidden.
    fn is_secret(&self, name: &str) -> bool {
        let top = name.split('/').next().unwrap_or_default();
        let is_archive = ARCHIVES.iter().any(|it| it.eq_ignore_ascii_case(top));

        let policy = self.policy();
        !name.is_empty() && policy.hides_anything() && (is_archive || policy.is_hidden(name))
    }

    /// Whether anything below the folder `name` is limited, by its own name or behind a symlink.
    fn holds(&self, name: &str, is_limited: impl Fn(&str) -> bool) -> bool {
        let mut folders = vec![name.to_owned()];
        let mut done = 0;

        while let Some(folder) = folders.get(done).cloned() {
            done += 1;
            let found = walk::below(&self.root().join(&folder), &folder, &mut |inner, _| {
                if is_limited(inner) {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(Descend::Yes)
            });
            let ControlFlow::Continue(symlinks) = found else {
                return true;
            };

            for target in symlinks.iter().flat_map(|link| self.names_behind(link)) {
                if !target.is_empty() && is_limited(&target) {
                    return true;
                }
                if !folders.contains(&target) {
                    folders.push(target);
                }
            }
        }
        false
    }

    /// Whether the file `name` is a hard link to one that is limited.
    fn has_hard_link_to(&self, name: &str, is_limited: impl Fn(&str) -> bool) -> bool {
        let disk = self.root().join(name);
        let shared = Identity::of(&disk).ok().filter(|it| it.names > 1);
        let Some(identity) = shared.filter(|_| disk.is_file()) else {
            return false;
        };

        let found = walk::below(self.root(), "", &mut |other, disk| {
            if is_limited(other) && Identity::of(disk).is_ok_and(|it| it.is_same_as(&identity)) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(Descend::unless_dotted(other))
        });
        found.is_break()
    }
}
