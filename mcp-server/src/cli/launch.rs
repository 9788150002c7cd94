//! A server's vaults and options as words, for a client to start it with later.
//!
//! They are read from the definition of the flags, so that no new limit can be left out.

use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{FalseyValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches};
use serde_json::Value;

use super::{Cli, open};
use crate::clients::Connection;
use crate::config::split_list;
use crate::framework::Server;

/// Flags whose value is a folder, which a client would look for from its own working folder.
const FOLDER_FLAGS: [&str; 2] = ["state-dir", "allow-link"];

type Variable<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Launch {
    pub vaults: Vec<PathBuf>,
    /// Each as `--name=value` or `--name`, whether a flag or a variable gave it.
    pub flags: Vec<String>,
    /// Those of them that are limits, sorted.
    pub limits: Vec<String>,
}

impl Launch {
    pub fn of_this_process() -> Result<Launch> {
        Launch::read(env::args_os().collect(), &|name| env::var(name).ok())
    }

    /// Reads a server entry from a client's settings, if it starts this program.
    pub fn of_entry(entry: &Value) -> Option<Launch> {
        let program = PathBuf::from(entry["command"].as_str()?);
        if program.file_stem()? != "my-bridge" {
            return None;
        }

        let arguments = entry["args"].as_array().into_iter().flatten();
        let arguments = arguments.filter_map(Value::as_str).map(OsString::from);
        let words = [program.into()].into_iter().chain(arguments).collect();
        Launch::read(words, &|name| entry["env"][name].as_str().map(String::from)).ok()
    }

    fn read(words: Vec<OsString>, variable: Variable<'_>) -> Result<Launch> {
        let command = Cli::command();
        let without_variables = command.clone().mut_args(|flag| flag.env(None));
        let last = without_variables.clone().try_get_matches_from(&words)?;
        // clap drops what stood before the subcommand if the flag comes again after it.
        let earlier = without_variables.mut_args(|flag| flag.global(false));
        let earlier = earlier.ignore_errors(true).get_matches_from(&words);

        let mut launch = Launch {
            vaults: last
                .get_many("vaults")
                .unwrap_or_default()
                .cloned()
                .collect(),
            flags: Vec::new(),
            limits: Vec::new(),
        };
        if launch.vaults.is_empty() {
            let folder = variable("VAULT_PATH").or_else(|| variable("MY_BRIDGE_VAULT_PATH"));
            launch.vaults.extend(folder.map(PathBuf::from));
        }

        for flag in command.get_arguments().filter(|flag| flag.is_global_set()) {
            let words = words_for(flag, [&earlier, &last], variable)?;
            if flag.get_help_heading() == Some("Limits") {
                launch.limits.extend(words.iter().cloned());
            }
            launch.flags.extend(words);
        }
        launch.limits.sort();
        Ok(launch)
    }
}

fn words_for(flag: &Arg, matches: [&ArgMatches; 2], variable: Variable<'_>) -> Result<Vec<String>> {
    let (id, long) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
    let name = format!("MY_BRIDGE_{}", long.to_uppercase().replace('-', "_"));
    let variable = variable(&name).filter(|value| !value.is_empty());

    let [earlier, last] = matches.map(|matches| {
        let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
        let values = matches.get_raw(id).filter(|_| is_typed).unwrap_or_default();
        Vec::from_iter(values.map(|value| value.to_string_lossy().into_owned()))
    });

    let mut values = match flag.get_action() {
        ArgAction::SetTrue => {
            let is_true = |value: String| {
                FalseyValueParser::new().parse_ref(&Command::default(), None, value.as_ref())
            };
            let is_set = !last.is_empty() || variable.map(is_true).transpose()? == Some(true);
            return Ok(Vec::from_iter(is_set.then(|| format!("--{long}"))));
        }
        // The lists whose variable adds to the flag.
        ArgAction::Append if flag.get_env().is_none() => {
            let mut lists = vec![earlier, last, split_list(&variable.unwrap_or_default())];
            lists.retain(|list| list.iter().any(|item| !item.trim().is_empty()));
            lists.dedup();
            // Joined into one list, these two would allow more than either did.
            ensure!(
                !["only", "within"].contains(&long) || lists.len() < 2,
                "--{long} is given in several places; give it once"
            );
            lists
                .concat()
                .iter()
                .map(|it| it.trim().to_owned())
                .collect()
        }
        _ if last.is_empty() => Vec::from_iter(variable),
        _ => last,
    };

    values.retain(|value| !value.is_empty());
    if FOLDER_FLAGS.contains(&long) {
        for value in &mut values {
            *value = path::absolute(&value)?.to_string_lossy().into_owned();
        }
    }
    Ok(values.iter().map(|it| format!("--{long}={it}")).collect())
}

/// The server that a connected client starts.
pub fn server_of(connection: &Connection) -> Result<Server> {
    let flags = connection.flags.iter().map(String::as_str);
    let matches = Cli::command().try_get_matches_from(["my-bridge"].into_iter().chain(flags))?;
    open::server(
        &Cli::from_arg_matches(&matches)?.options,
        &connection.vaults,
    )
}

/// This program's full path.
pub fn binary() -> Result<String> {
    let binary = dunce::canonicalize(env::current_exe()?)?;
    Ok(binary.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_limit_is_kept_wherever_it_was_given() {
        let entry = json!({
            "command": "/bin/my-bridge",
            "args": ["--hide", "A", "connect", "claude", "--hide=-B", "--cache-mb", "1"],
            "env": { "VAULT_PATH": "/v", "MY_BRIDGE_HIDE": "C, {D,E}", "MY_BRIDGE_READ_ONLY": "1" },
        });
        let launch = Launch::of_entry(&entry).unwrap();

        assert_eq!(launch.vaults, [PathBuf::from("/v")]);
        assert_eq!(
            launch.flags.join(" "),
            "--read-only --hide=A --hide=-B --hide=C --hide={D,E} --cache-mb=1"
        );
        assert_eq!(launch.limits.len(), 5);
    }
}
