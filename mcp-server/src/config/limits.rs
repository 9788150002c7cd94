//! The owner's limits. However one is written, and wherever, it adds to the others.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ArgMatches;
use clap::builder::FalseyValueParser;

use super::variables::Variables;

/// The limits as the command line gives them.
#[derive(clap::Args)]
pub struct LimitFlags {
    /// Drop every tool that writes
    #[arg(long, global = true, env = "MY_BRIDGE_READ_ONLY")]
    #[arg(value_parser = FalseyValueParser::new())]
    read_only: bool,

    /// Drop these tools [env: MY_BRIDGE_DISABLE]
    #[arg(long, global = true, value_name = "TOOLS", value_delimiter = ',')]
    disable: Vec<String>,

    /// Offer only these tools. `core` is the twelve that have an endpoint each [env: MY_BRIDGE_ONLY]
    #[arg(long, global = true, value_name = "TOOLS", value_delimiter = ',')]
    only: Vec<String>,

    /// What `--only` said before the subcommand.
    #[arg(skip)]
    only_earlier: Vec<String>,

    /// Hide all but this file or folder. Repeatable [env: MY_BRIDGE_WITHIN]
    #[arg(long, global = true, value_name = "GLOB", value_parser = not_blank)]
    within: Vec<String>,

    /// What `--within` said before the subcommand.
    #[arg(skip)]
    within_earlier: Vec<String>,

    /// Let agents read this file or folder, and never change it. Repeatable [env: MY_BRIDGE_PROTECT]
    #[arg(long, global = true, value_name = "GLOB")]
    protect: Vec<String>,

    /// Keep this file or folder out of every answer. Repeatable [env: MY_BRIDGE_HIDE]
    #[arg(long, global = true, value_name = "GLOB")]
    hide: Vec<String>,

    /// Make changes to this file or folder wait for your approval. `**` is everything. Repeatable [env: MY_BRIDGE_REVIEW]
    #[arg(long, global = true, value_name = "GLOB")]
    review: Vec<String>,

    /// A command that may run in spite of other limits. Repeatable
    #[arg(long, global = true, env = "MY_BRIDGE_ALLOW_COMMAND")]
    #[arg(value_name = "GLOB", value_delimiter = ',')]
    allow_command: Vec<String>,

    /// A folder outside the vault that its symlinks may lead to. Repeatable
    #[arg(long, global = true, env = "MY_BRIDGE_ALLOW_LINK")]
    #[arg(value_name = "FOLDER")]
    pub(super) allow_link: Vec<PathBuf>,
}

/// Which tools the owner wants offered.
pub struct ToolChoice {
    /// A tool must be in each of these lists that is not empty.
    pub only: Vec<Vec<String>>,
    pub disable: Vec<String>,
    pub read_only: bool,
}

impl LimitFlags {
    /// Adds the limits that stood before the subcommand in `words`, which clap drops if the flag
    /// comes again after it.
    pub fn keep_earlier(
        &mut self,
        command: clap::Command,
        words: impl IntoIterator<Item = OsString>,
    ) {
        // Once no flag is global, nothing after the subcommand can replace it.
        let earlier = command
            .mut_args(|flag| flag.global(false))
            .ignore_errors(true)
            .get_matches_from(words);

        add_missing(&mut self.disable, values_of(&earlier, "disable"));
        add_missing(&mut self.protect, values_of(&earlier, "protect"));
        add_missing(&mut self.hide, values_of(&earlier, "hide"));
        add_missing(&mut self.review, values_of(&earlier, "review"));
        self.within_earlier = values_of(&earlier, "within");
        self.only_earlier = values_of(&earlier, "only");
    }

    /// Whether no flag takes anything away from agents.
    pub fn is_empty(&self) -> bool {
        !self.read_only
            && self.disable.is_empty()
            && self.only.is_empty()
            && self.within.is_empty()
            && self.protect.is_empty()
            && self.hide.is_empty()
            && self.review.is_empty()
    }

    /// The limits on tools, from the flags and the variables together.
    pub fn tools(&self, variables: &Variables) -> Result<ToolChoice> {
        let only = trimmed(&self.only);
        ensure!(
            self.only.is_empty() || !only.is_empty(),
            "--only names no tool; name some, or leave it out"
        );

        Ok(ToolChoice {
            only: vec![only, trimmed(&self.only_earlier), trimmed(&variables.only)],
            disable: merged(&self.disable, &variables.disable),
            read_only: self.read_only,
        })
    }

    /// The limits on files and commands, added to those `implied` by the choice of tools.
    pub fn in_vaults(
        &self,
        folders: &[PathBuf],
        variables: &Variables,
        implied: vault::Limits,
    ) -> vault::Limits {
        let protect = merged(&self.protect, &variables.protect);
        let hide = merged(&self.hide, &variables.hide);
        let review = merged(&self.review, &variables.review);

        // Keep the two lists apart. Merged, the flag would widen what the variable allows.
        let within =
            [&self.within, &self.within_earlier, &variables.within].map(|list| trimmed(list));
        let mut within = Vec::from_iter(within.into_iter().filter(|list| !list.is_empty()));
        within.dedup();

        vault::Limits {
            within: within
                .into_iter()
                .map(|list| from_vault_root(list, folders))
                .collect(),
            protect: from_vault_root(protect, folders),
            hide: from_vault_root(hide, folders),
            review: from_vault_root(review, folders),
            allow_commands: self.allow_command.clone(),
            ..implied
        }
    }
}

/// An unset variable in a script would otherwise open the whole vault.
fn not_blank(glob: &str) -> Result<String> {
    ensure!(
        !glob.trim().is_empty(),
        "name a file or folder, or leave the flag out"
    );
    Ok(glob.to_owned())
}

fn values_of(matches: &ArgMatches, flag: &str) -> Vec<String> {
    let values = matches.get_many::<String>(flag).unwrap_or_default();
    values.cloned().collect()
}

fn add_missing(list: &mut Vec<String>, mut values: Vec<String>) {
    values.retain(|value| !list.contains(value));
    list.extend(values);
}

fn merged(flags: &[String], variable: &[String]) -> Vec<String> {
    [trimmed(flags), trimmed(variable)].concat()
}

fn trimmed(list: &[String]) -> Vec<String> {
    list.iter()
        .map(|item| item.trim().to_owned())
        .filter(|item| !item.is_empty())
        .collect()
}

/// A shell makes `~/Notes/Diary` a full path, which as a glob would guard nothing.
fn from_vault_root(mut globs: Vec<String>, folders: &[PathBuf]) -> Vec<String> {
    for glob in &mut globs {
        if let Some(inside) = within_a_vault(Path::new(glob), folders) {
            *glob = format!("/{}", inside.display());
        }
    }
    globs
}

fn within_a_vault<'a>(full_path: &'a Path, folders: &[PathBuf]) -> Option<&'a Path> {
    for folder in folders {
        let spellings = [path::absolute(folder), dunce::canonicalize(folder)];
        for root in spellings.into_iter().flatten() {
            if let Ok(inside) = full_path.strip_prefix(root) {
                return Some(inside);
            }
        }
    }
    None
}
