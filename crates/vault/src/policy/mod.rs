//! The owner's limits: the flags and the plugin's settings together, the narrower winning.

mod access;
mod area;
mod coverage;
mod paths;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use access::{Locate, Located, WriteTarget};
pub use access::{Readable, Writable};
use area::Area;
pub use coverage::{Coverage, LimitSource};
use globset::{Glob, GlobSet, GlobSetBuilder};
use notes::{Result, bail};
use parking_lot::Mutex;
pub(crate) use paths::Paths;
use paths::{bad_glob, read_entry};
use protocol::Switch;
use protocol::settings::Settings;
use serde_json::{Value, json};

use crate::files::{FolderLink, other_names};
use crate::options::Limits;

const MAX_CLIENT_POLICIES: usize = 16;

/// What agents may see and do, as of the start of one call.
pub struct Policy {
    root: PathBuf,
    limits: Limits,
    settings: Settings,
    protected: Paths,
    hidden: Paths,
    reviewed: Paths,
    within: Vec<Area>,
    allowed_commands: GlobSet,
    /// Two links to one outside folder give its files two names, and a limit on either holds.
    links: Vec<FolderLink>,
    /// A cache of the policies of clients with their own limits. It keeps their addresses stable,
    /// by which snapshots identify a policy.
    of_clients: Mutex<Vec<(Limits, Arc<Policy>)>>,
}

impl Policy {
    pub(crate) fn new(limits: &Limits, settings: Settings, root: &Path) -> Result<Policy> {
        let mut allowed_commands = GlobSetBuilder::new();
        for pattern in &limits.allow_commands {
            allowed_commands.add(Glob::new(pattern).map_err(bad_glob)?);
        }

        let within = limits.within.iter().map(|list| Area::new(list, root));
        Ok(Policy {
            within: within.collect::<Result<_>>()?,
            of_clients: Mutex::default(),
            protected: Paths::new(&limits.protect, &settings.protected, root)?,
            hidden: Paths::new(&limits.hide, &settings.hidden, root)?,
            reviewed: Paths::new(&limits.review, &settings.reviewed, root)?,
            allowed_commands: allowed_commands.build().map_err(bad_glob)?,
            root: root.to_owned(),
            limits: limits.clone(),
            settings,
            links: Vec::new(),
        })
    }

    pub(crate) fn with_links(self, links: Vec<FolderLink>) -> Policy {
        Policy { links, ..self }
    }

    /// This policy under another server's flags too.
    pub(crate) fn narrowed_by(&self, limits: &Limits) -> Result<Policy> {
        let limits = self.limits.with(limits);
        let policy = Policy::new(&limits, self.settings.clone(), &self.root)?;

        Ok(policy.with_links(self.links.clone()))
    }

    /// This policy under one client's own limits too.
    pub(crate) fn for_client(self: Arc<Self>, own: &Limits) -> Result<Arc<Policy>> {
        if *own == Limits::default() {
            return Ok(self);
        }

        let mut known = self.of_clients.lock();
        if let Some((_, policy)) = known.iter().find(|(limits, _)| limits == own) {
            return Ok(Arc::clone(policy));
        }

        let policy = Arc::new(self.narrowed_by(&Limits {
            allow_commands: self.limits.allow_commands.clone(),
            ..own.clone()
        })?);
        known.insert(0, (own.clone(), Arc::clone(&policy)));
        known.truncate(MAX_CLIENT_POLICIES);
        Ok(policy)
    }

    /// The limits that do not come from the plugin's settings.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// This policy with another server's `--hide` flags in place of its own, and no `--within`.
    pub(crate) fn with_hide_flags(&self, hide: Vec<String>) -> Result<Policy> {
        let limits = Limits {
            hide,
            within: Vec::new(),
            ..self.limits.clone()
        };
        let policy = Policy::new(&limits, self.settings.clone(), &self.root)?;

        Ok(policy.with_links(self.links.clone()))
    }

    /// This policy with nothing protected.
    pub(crate) fn without_protection(&self) -> Result<Policy> {
        let (mut limits, mut settings) = (self.limits.clone(), self.settings.clone());
        limits.protect.clear();
        settings.protected.clear();

        Ok(Policy::new(&limits, settings, &self.root)?.with_links(self.links.clone()))
    }

    pub(crate) fn links(&self) -> &[FolderLink] {
        &self.links
    }

    /// Whether `holds` is true of `path` or of another name for the same place.
    fn for_any_name(&self, path: &str, holds: impl Fn(&str) -> bool) -> bool {
        holds(path)
            || other_names(&self.links, path)
                .iter()
                .any(|name| holds(name))
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether the plugin's settings limit anything.
    pub fn has_saved_limits(&self) -> bool {
        self.settings.only_limits() != Settings::default()
    }

    /// Whether there is any limit on what agents see.
    pub fn hides_anything(&self) -> bool {
        !self.hidden.is_empty() || !self.within.is_empty()
    }

    /// Whether `path` does not exist for agents.
    pub fn is_hidden(&self, path: &str) -> bool {
        self.for_any_name(path, |name| self.hides_name(name))
    }

    fn hides_name(&self, name: &str) -> bool {
        self.hidden.covers(name) || self.within.iter().any(|area| !area.holds(name))
    }

    pub(crate) fn is_writable(&self, path: &str) -> bool {
        !self.for_any_name(path, |name| {
            self.protected.covers(name) || self.hides_name(name)
        })
    }

    /// Whether a change to `path`, or a move of the folder at `path`, waits for the owner.
    pub(crate) fn is_reviewed(&self, path: &str) -> bool {
        self.for_any_name(path, |name| {
            self.reviewed.covers(name) || self.reviewed.reaches_into(name)
        })
    }

    /// Whether `folder` holds a protected or hidden path, even an empty one.
    pub(crate) fn guards_inside(&self, folder: &str) -> bool {
        self.for_any_name(folder, |name| {
            self.protected.reaches_into(name) || self.hidden.reaches_into(name)
        })
    }

    /// Checks one of the plugin's switches, and the flag that matches it.
    pub(crate) fn check_switch(&self, switch: Switch) -> Result<()> {
        let dropped = match switch {
            _ if self.limits.no_writes => "change the vault",
            Switch::Delete if self.limits.no_trash => "trash files",
            Switch::Rename if self.limits.no_moves => "move files",
            Switch::Command if self.limits.no_commands => "run commands",
            _ => return self.settings.check_on(switch),
        };
        bail!(
            Forbidden,
            "the owner does not let this server {dropped}; ask them to do it"
        )
    }

    /// Whether the settings or a flag have turned `switch` off.
    pub fn is_off(&self, switch: Switch) -> bool {
        self.check_switch(switch).is_err()
    }

    /// A command can do anything, so under any other limit it must be allowed by name.
    pub(crate) fn check_command(&self, id: &str) -> Result<()> {
        self.check_switch(Switch::Command)?;

        if self.restricts_commands() && !self.allowed_commands.is_match(id) {
            bail!(
                Forbidden,
                "{id} could get around the owner's limits; they can allow it with --allow-command {id}"
            );
        }
        Ok(())
    }

    fn restricts_commands(&self) -> bool {
        self.is_off(Switch::Delete) || self.is_off(Switch::Rename) || self.limits_paths()
    }

    /// Whether anything is hidden, protected or reviewed.
    pub(crate) fn limits_paths(&self) -> bool {
        self.hides_anything() || !self.protected.is_empty() || !self.reviewed.is_empty()
    }

    /// Every entry of the owner's lists, with how many of `paths` it covers.
    pub(crate) fn coverage(&self, paths: &[&str]) -> Result<Vec<Coverage>> {
        coverage::of_all(&self.limits, &self.settings, &self.root, paths)
    }

    fn names_hidden(&self, entry: &str) -> bool {
        let entry = read_entry(entry, &self.root);
        entry.paths().any(|path| self.is_hidden(path))
    }

    /// The limits in force, as an agent may know them. What is hidden is not named.
    pub fn describe(&self) -> Value {
        let off = Switch::ALL
            .into_iter()
            .filter(|&switch| self.is_off(switch));
        let off: Vec<&str> = off.map(Switch::name).collect();

        let protected = self.limits.protect.iter().chain(&self.settings.protected);
        let protected: Vec<&String> = protected
            .filter(|entry| !self.names_hidden(entry))
            .collect();

        let commands = if self.restricts_commands() {
            json!(self.limits.allow_commands)
        } else {
            json!("any")
        };

        let reviewed = self.limits.review.iter().chain(&self.settings.reviewed);
        let reviewed: Vec<&String> = reviewed.filter(|entry| !self.names_hidden(entry)).collect();

        let mut limits = json!({
            "off": off,
            "protected": protected,
            "some_hidden": self.hides_anything(),
            "commands": commands,
        });
        if !reviewed.is_empty() {
            limits["reviewed"] = json!(reviewed);
        }
        // With several lists, an entry of one may be hidden by another.
        let within = self.limits.within.iter().flatten();
        let within: Vec<&String> = within.filter(|entry| !self.names_hidden(entry)).collect();
        if !within.is_empty() {
            limits["within"] = json!(within);
        }
        limits
    }
}

impl Limits {
    /// Refuses an invalid entry before it is stored.
    pub fn check(&self) -> Result<()> {
        Policy::new(self, Settings::default(), Path::new("")).map(drop)
    }
}
