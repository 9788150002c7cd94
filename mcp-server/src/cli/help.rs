//! Which of the shared flags each subcommand's `--help` lists. All accept them all, so that one set
//! of flags serves for the server and for the owner's own commands.

use clap::{Arg, Command};

/// The subcommands that use only some of the shared flags, with those that they use.
const USED_FLAGS: [(&str, &str); 11] = [
    ("completions", ""),
    ("token", "state-dir"),
    ("disconnect", "state-dir"),
    ("grants", "state-dir"),
    ("install", "config-dir"),
    (
        "embed",
        "within hide allow-link config-dir state-dir cache-mb",
    ),
    (
        "log",
        "backend within hide allow-link config-dir plugin-url state-dir locale daily-format",
    ),
    ("reject", "config-dir state-dir"),
    (
        "approve",
        "backend protect within hide allow-link config-dir plugin-url state-dir",
    ),
    (
        "review",
        "backend protect within hide review allow-link config-dir plugin-url state-dir",
    ),
    (
        "undo",
        "backend read-only disable only protect within hide allow-link config-dir plugin-url state-dir",
    ),
];

/// `command`, with the flags that a subcommand does not use hidden from its help.
pub fn without_unused_flags(command: Command) -> Command {
    let shared = command.get_arguments().filter(|flag| flag.is_global_set());
    let shared: Vec<Arg> = shared.cloned().collect();

    command.mut_subcommands(|subcommand| hide_unused(subcommand, &shared))
}

fn hide_unused(mut subcommand: Command, shared: &[Arg]) -> Command {
    let name = subcommand.get_name();
    let Some((_, used)) = USED_FLAGS.into_iter().find(|(known, _)| *known == name) else {
        return subcommand;
    };

    // clap hands a global flag down only to a subcommand that has no copy of it.
    for flag in shared {
        if !used.split(' ').any(|long| flag.get_long() == Some(long)) {
            subcommand = subcommand.arg(flag.clone().hide(true));
        }
    }
    subcommand
}
