//! The tools that the owner left in.

use notes::text::{head, listing, nearest};
use notes::{Result, bail};
use vault::Limits;

use super::tool::Tool;
use crate::config::ToolChoice;

/// The name for the twelve tools that each have an endpoint of their own.
const CORE_NAME: &str = "core";
const CORE: [&str; 12] = [
    "list_notes",
    "read_note",
    "search_notes",
    "get_headings",
    "list_tags",
    "list_commands",
    "create_note",
    "append_note",
    "set_frontmatter",
    "rename_note",
    "run_command",
    "delete_note",
];

pub(crate) struct Toolset {
    offered: Vec<Tool>,
    dropped: Vec<&'static str>,
}

impl ToolChoice {
    fn check_names(&self, all: &[Tool]) -> Result<()> {
        for name in self.only.iter().flatten().chain(&self.disable) {
            if name != CORE_NAME && all.iter().all(|tool| tool.name() != name) {
                let near = listing(nearest(name, all.iter().map(Tool::name), |name| name, 3));
                bail!(
                    Invalid,
                    "there is no tool {name:?} (near names: {near}); correct --only or --disable"
                );
            }
        }
        Ok(())
    }

    fn includes(&self, tool: &Tool) -> bool {
        let is_in = |list: &[String]| {
            list.iter().any(|name| {
                name == tool.name() || (name == CORE_NAME && CORE.contains(&tool.name()))
            })
        };

        let is_allowed = !(self.read_only && tool.writes());
        is_allowed
            && !is_in(&self.disable)
            && self.only.iter().all(|list| list.is_empty() || is_in(list))
    }
}

impl Toolset {
    pub fn choose(all: Vec<Tool>, choice: &ToolChoice) -> Result<Toolset> {
        choice.check_names(&all)?;

        let (offered, dropped): (Vec<Tool>, Vec<Tool>) =
            all.into_iter().partition(|tool| choice.includes(tool));
        Ok(Toolset {
            offered,
            dropped: dropped.iter().map(Tool::name).collect(),
        })
    }

    pub fn offered(&self) -> &[Tool] {
        &self.offered
    }

    pub fn dropped(&self) -> &[&'static str] {
        &self.dropped
    }

    /// A tool that the owner dropped is `forbidden`, and one that never existed is `invalid`.
    pub fn get(&self, name: &str) -> Result<&Tool> {
        if let Some(tool) = self.offered.iter().find(|tool| tool.name() == name) {
            return Ok(tool);
        }
        if self.dropped.contains(&name) {
            bail!(
                Forbidden,
                "the owner has dropped {name} from this server; ask them to do it"
            );
        }

        let offered = listing(self.offered.iter().map(Tool::name));
        bail!(
            Invalid,
            "there is no tool {:?}; use one of {offered}",
            head(name, 80)
        )
    }

    pub fn offers(&self, name: &str) -> bool {
        self.get(name).is_ok()
    }

    /// The limits that follow from dropped tools, so that no other tool can do the same thing.
    pub fn implied_limits(&self) -> Limits {
        Limits {
            no_writes: !self.offered.iter().any(Tool::writes),
            no_trash: !self.offers("delete_note"),
            no_moves: !self.offers("rename_note"),
            no_commands: !self.offers("run_command"),
            ..Limits::default()
        }
    }
}
