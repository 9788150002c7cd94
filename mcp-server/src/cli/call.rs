//! `my-bridge call`: a tool from a shell.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use notes::Properties;
use query::Budget;
use vault::{Limits, Role};

use crate::framework::{Lead, Reply, Request, Server};

/// What the history calls a shell.
pub const CLIENT: &str = "command line";

/// Prints what an agent would get.
pub fn run(server: &Server, tool: &str, pairs: &[String]) -> Result<ExitCode> {
    let reply = match from_shell(server, tool, parse_arguments(pairs)?) {
        Ok(reply) => reply,
        Err(cause) => {
            eprintln!("{cause}");
            return Ok(ExitCode::FAILURE);
        }
    };

    // Not `print`, which would strip escape sequences from a note's text.
    writeln!(io::stdout(), "{}{}", lead_lines(reply.lead), reply.json)?;
    Ok(ExitCode::SUCCESS)
}

fn from_shell(server: &Server, tool: &str, arguments: Properties) -> notes::Result<Reply> {
    server.call(Request {
        tool,
        arguments,
        client: server.client_name.as_deref().unwrap_or(CLIENT),
        role: Role::Agent,
        limits: Limits::default(),
        budget: &Budget::unlimited(),
    })
}

fn parse_arguments(pairs: &[String]) -> Result<Properties> {
    let mut arguments = Properties::new();
    for pair in pairs {
        let (key, value) = pair
            .split_once('=')
            .with_context(|| format!("{pair:?} has no value; write key=value"))?;
        arguments.insert(key.to_owned(), value.into());
    }
    Ok(arguments)
}

/// What comes before the JSON, in whole lines, so that the JSON starts on a line of its own.
fn lead_lines(lead: Option<Lead>) -> String {
    match lead {
        Some(Lead::Text(text)) if text.ends_with('\n') => text,
        Some(Lead::Text(text)) => text + "\n",
        Some(Lead::Image { bytes, mime_type }) => format!("({mime_type}, {} bytes)\n", bytes.len()),
        None => String::new(),
    }
}
