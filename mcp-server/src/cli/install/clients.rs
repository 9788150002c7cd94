//! How each MCP client is told about the server.

use serde_json::json;

use crate::clients::{Client, command_line};

const NAME: &str = "my-obsidian";

/// For each client, the command or the settings that make it start `binary` on `vault`.
pub fn registration(binary: &str, vault: &str, config_dir: Option<&str>) -> String {
    let launch = ServerCommand::new(binary, vault, config_dir);
    let clients = [
        ("Claude Code", launch.claude_code()),
        (
            "Claude Desktop: Settings > Developer > Edit Config",
            launch.mcp_json(),
        ),
        (
            "Cursor: .cursor/mcp.json in your home folder",
            launch.mcp_json(),
        ),
        ("Codex", launch.codex()),
        (
            r#"VS Code: the command "MCP: Open User Configuration""#,
            launch.vs_code(),
        ),
        ("Gemini CLI", launch.gemini()),
        ("IBM Bob", launch.bob()),
    ];

    let paragraphs = clients.map(|(client, how)| format!("{client}\n  {how}\n"));
    launch.connect_lines() + &paragraphs.join("\n")
}

/// How to start the server. The arguments and the variables are equivalent, so a client needs only
/// one of the two.
struct ServerCommand<'a> {
    binary: &'a str,
    arguments: Vec<&'a str>,
    variables: Vec<String>,
}

impl<'a> ServerCommand<'a> {
    fn new(binary: &'a str, vault: &'a str, config_dir: Option<&'a str>) -> ServerCommand<'a> {
        let mut arguments = vec![vault];
        let mut variables = vec![format!("VAULT_PATH={vault}")];
        if let Some(name) = config_dir {
            arguments.extend(["--config-dir", name]);
            variables.push(format!("MY_BRIDGE_CONFIG_DIR={name}"));
        }

        ServerCommand {
            binary,
            arguments,
            variables,
        }
    }

    /// Empty unless a client that `connect` knows is installed.
    fn connect_lines(&self) -> String {
        let mut lines = String::new();
        for client in Client::ALL.into_iter().filter(|it| it.is_installed()) {
            let words = [
                &[self.binary],
                &self.arguments[..],
                &["connect", client.name()],
            ];
            lines += &format!("  {}\n", command_line(&words.concat()));
        }

        if lines.is_empty() {
            return lines;
        }
        format!(
            "For the clients on this computer, one command also covers their own file tools:\n\
             {lines}\nOr register the server alone:\n\n"
        )
    }

    fn claude_code(&self) -> String {
        // On Windows, `--env` before the command fails.
        let mut words = vec!["claude", "mcp", "add", NAME, self.binary];
        for variable in &self.variables {
            words.extend(["--env", variable]);
        }
        words.extend(["-s", "user"]);
        command_line(&words)
    }

    fn codex(&self) -> String {
        let mut words = vec!["codex", "mcp", "add", NAME, "--", self.binary];
        words.extend(&self.arguments);
        command_line(&words)
    }

    fn gemini(&self) -> String {
        // Use arguments, since Gemini CLI's `-e` cuts a variable's value at the first `=`.
        let mut words = vec!["gemini", "mcp", "add", "-s", "user", NAME, self.binary];
        words.extend(&self.arguments);
        command_line(&words)
    }

    fn bob(&self) -> String {
        let mut words = vec!["bob", "mcp", "add", NAME, "-s", "global", "--", self.binary];
        words.extend(&self.arguments);
        command_line(&words)
    }

    fn mcp_json(&self) -> String {
        let server = json!({ "command": self.binary, "args": self.arguments });
        json!({ "mcpServers": { NAME: server } }).to_string()
    }

    fn vs_code(&self) -> String {
        let server = json!({ "type": "stdio", "command": self.binary, "args": self.arguments });
        json!({ "servers": { NAME: server } }).to_string()
    }
}
