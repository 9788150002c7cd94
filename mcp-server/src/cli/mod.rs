//! The command line. Each subcommand has a module of its name, and `serve` runs when there is none.

mod call;
mod completions;
mod connect;
mod doctor;
#[cfg(feature = "meaning")]
mod embed;
mod grants;
mod hook;
mod install;
mod log;
mod reference;
mod review;
mod serve;
mod snapshot;
mod token;
mod undo;

// What several subcommands share.
mod bundled_plugin;
mod help;
mod launch;
mod open;
mod output;
mod render;
mod stop;

use std::env;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use notes::pdf::Wanted;

use crate::clients::Client;
use crate::config::{Options, Remote};
use crate::logging;
use review::Browser;

/// Lets AI agents read, search and edit an Obsidian vault, over MCP.
///
/// Without a subcommand it serves MCP on standard input and output. Start with `my-bridge install`.
#[derive(Parser)]
#[command(name = "my-bridge", version, subcommand_precedence_over_arg = true)]
struct Cli {
    /// The vaults' folders [env: VAULT_PATH]
    #[arg(value_name = "VAULT")]
    vaults: Vec<PathBuf>,

    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    options: Options,

    #[command(flatten, next_help_heading = "Remote")]
    remote: Remote,
}

#[derive(Subcommand)]
enum Command {
    /// Put the plugin in a vault, and show how to register the server. Without a vault, list the known ones
    Install { vault: Option<PathBuf> },
    /// Give a client the server, a skill, and hooks that hold its own file tools to the limits. Begins tracking
    Connect(connect::ConnectArgs),
    /// Remove from a client what `connect` added
    Disconnect { client: Client },
    /// Answer one of a client's hook messages, from standard input. `connect` sets this up
    Hook {
        client: Client,
        /// Block every write to the vault by the client's own tools
        #[arg(long)]
        strict: bool,
    },
    /// Check each layer of the set-up, and say how to repair the first that fails
    Doctor { vaults: Vec<PathBuf> },
    /// Run a tool, as in `call search_notes query=tea limit=3`
    Call {
        tool: String,
        #[arg(value_name = "KEY=VALUE")]
        arguments: Vec<String>,
    },
    /// Show what agents changed, newest first
    Log {
        /// Only this file or folder
        path: Option<String>,
        /// How many operations to show
        #[arg(short = 'n', long, default_value_t = 10)]
        limit: usize,
        /// The vault's name, if there are several
        #[arg(long)]
        vault: Option<String>,
    },
    /// Reverse an operation from the log, by default the newest that stands
    Undo {
        #[command(flatten)]
        target: undo::UndoArgs,
        /// The vault's name, if there are several
        #[arg(long)]
        vault: Option<String>,
    },
    /// Record what has changed, whoever changed it. The first one copies the vault's text into the state folder
    Snapshot {
        vaults: Vec<PathBuf>,
        #[command(flatten)]
        choice: snapshot::SnapshotArgs,
    },
    /// Open the owner's page: changes that wait, history, limits and grants
    Review {
        vaults: Vec<PathBuf>,
        /// Print the page's address, and start no browser
        #[arg(long)]
        no_open: bool,
        /// Print the waiting changes, and open no page
        #[arg(long, conflicts_with = "no_open")]
        list: bool,
    },
    /// Apply a change that waits
    Approve {
        op: String,
        /// Leave out this file or folder, and what depends on it. Repeatable
        #[arg(long, value_name = "GLOB")]
        skip: Vec<String>,
        /// The vault's name, if there are several
        #[arg(long)]
        vault: Option<String>,
    },
    /// Turn down a change that waits
    Reject {
        op: String,
        /// The reason, which the agent can read
        #[arg(long, value_name = "TEXT")]
        why: Option<String>,
        /// The vault's name, if there are several
        #[arg(long)]
        vault: Option<String>,
    },
    /// Download a model and embed the notes, for search by meaning. Can be interrupted and resumed
    #[cfg(feature = "meaning")]
    Embed {
        vaults: Vec<PathBuf>,
        /// A model's name on Hugging Face, or a folder. Without it, an earlier choice stands
        #[arg(long, env = "MY_BRIDGE_MODEL")]
        model: Option<String>,
    },
    /// List the hosted clients that have been granted access
    Grants {
        /// End this grant at once
        #[arg(long, value_name = "ID")]
        revoke: Option<String>,
    },
    /// Print the bearer token for --http
    Token,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the tools and options as Markdown
    #[command(hide = true)]
    Reference,
    // The server runs this itself, to read a PDF in a process of its own.
    #[command(hide = true)]
    PdfPages { first_page: u32, chars: usize },
}

/// Does what this process's arguments ask for.
pub fn run() -> Result<ExitCode> {
    let matches = help::without_unused_flags(Cli::command()).get_matches();
    let mut cli = Cli::from_arg_matches(&matches)?;
    logging::start()?;

    let Some(command) = cli.command else {
        serve::run(&cli.options, &cli.remote, &cli.vaults)?;
        return Ok(ExitCode::SUCCESS);
    };

    let limits = &mut cli.options.limits;
    limits.keep_earlier(Cli::command(), env::args_os());
    run_subcommand(command, &cli.options, cli.vaults)
}

/// `given` holds the vaults that were named before the subcommand.
fn run_subcommand(command: Command, options: &Options, given: Vec<PathBuf>) -> Result<ExitCode> {
    match command {
        // These two report their own failures.
        Command::Call { tool, arguments } => {
            // Freeing the index would only delay the exit.
            let server = ManuallyDrop::new(open::server(options, &given)?);
            return call::run(&server, &tool, &arguments);
        }
        Command::Doctor { vaults } => return doctor::run(options, &[given, vaults].concat()),

        Command::Install { vault } => match vault.or(given.into_iter().next()) {
            Some(vault) => install::run(options, vault)?,
            None => install::list_known_vaults()?,
        },
        Command::Connect(wanted) => connect::connect(options, &given, &wanted)?,
        Command::Disconnect { client } => connect::disconnect(options, client)?,
        Command::Hook { client, strict } => hook::run(options, &given, client, strict)?,
        Command::Log { path, limit, vault } => {
            let server = open::server(options, &given)?;
            log::run(server.vault(vault.as_deref())?, path.as_deref(), limit)?;
        }
        Command::Undo { target, vault } => {
            let server = open::server(options, &given)?;
            undo::run(server.vault(vault.as_deref())?, &server.tools, &target)?;
        }
        Command::Snapshot { vaults, choice } => {
            for vault in &open::server(options, &[given, vaults].concat())?.vaults {
                snapshot::run(vault, &choice)?;
            }
        }
        Command::Review {
            vaults,
            no_open,
            list,
        } => {
            let server = open::server(options, &[given, vaults].concat())?;
            if list {
                review::list(&server)?;
            } else if no_open {
                review::serve_page(server, options.state_dir()?, Browser::Leave)?;
            } else {
                review::serve_page(server, options.state_dir()?, Browser::Open)?;
            }
        }
        Command::Approve { op, skip, vault } => {
            let server = open::server(options, &given)?;
            review::approve(server.vault(vault.as_deref())?, &op, &skip)?;
        }
        Command::Reject { op, why, vault } => {
            let server = open::server(options, &given)?;
            review::reject(server.vault(vault.as_deref())?, &op, why.as_deref())?;
        }
        #[cfg(feature = "meaning")]
        Command::Embed { vaults, model } => {
            let server = open::server(options, &[given, vaults].concat())?;
            embed::run(&server, model.as_deref())?;
        }
        Command::Grants { revoke: None } => grants::list(&options.state_dir()?)?,
        Command::Grants { revoke: Some(id) } => grants::revoke(&options.state_dir()?, &id)?,
        Command::Token => token::run(&options.state_dir()?)?,
        Command::Completions { shell } => completions::run(shell, Cli::command())?,
        Command::Reference => reference::run(&Cli::command())?,
        Command::PdfPages { first_page, chars } => media::pdf::serve(Wanted { first_page, chars })?,
    }
    Ok(ExitCode::SUCCESS)
}
