//! The tools and vaults of one server, whichever way calls arrive.

use notes::text::{head, listing};
use notes::{Properties, Result, bail, error, path};
use query::Budget;
use serde_json::Value;
use vault::{Author, Limits, Role, Vault};

use super::intent::asked;
use super::invocation::Invocation;
use super::reply::Reply;
use super::set::Toolset;
use super::tool::Tool;

const MAX_CLIENT_NAME_CHARS: usize = 100;

pub(crate) struct Server {
    pub tools: Toolset,
    pub vaults: Vec<Vault>,
    /// The most characters that a reply may have.
    pub max_reply: usize,
    /// The owner's name for its client, which goes before the one that the client gives.
    pub client_name: Option<String>,
    #[cfg(feature = "meaning")]
    pub meaning: meaning::Meaning,
}

/// A call of a tool, as a transport hands it over.
pub(crate) struct Request<'a> {
    pub tool: &'a str,
    pub arguments: Properties,
    /// The client's name, for the history.
    pub client: &'a str,
    pub role: Role,
    /// The client's own, which add to the server's.
    pub limits: Limits,
    pub budget: &'a Budget,
}

impl Server {
    pub fn vault_names(&self) -> Vec<String> {
        self.vaults.iter().map(Vault::name).collect()
    }

    /// The vault of that name. The name may be left out if there is only one.
    pub fn vault(&self, name: Option<&str>) -> Result<&Vault> {
        let names = || listing(self.vault_names());
        match (name, &self.vaults[..]) {
            (None, [only]) => Ok(only),
            (None, _) => bail!(
                Invalid,
                "this server has several vaults; give `vault`, one of {}",
                names()
            ),
            (Some(name), vaults) => {
                let found = vaults
                    .iter()
                    .find(|vault| path::key(&vault.name()) == path::key(name));
                found.ok_or_else(|| {
                    error!(
                        NotFound,
                        "there is no vault {name:?}; give one of {}",
                        names()
                    )
                })
            }
        }
    }

    /// Runs a tool, and blocks until it is done.
    pub fn call(&self, mut request: Request<'_>) -> Result<Reply> {
        let tool = self.tools.get(request.tool)?;
        let vault = self.vault_for(tool, request.arguments.remove("vault"))?;
        let author = Author {
            tool: tool.name().to_owned(),
            client: head(request.client, MAX_CLIENT_NAME_CHARS).replace(char::is_control, " "),
            role: request.role,
            asked: asked(tool.name(), &request.arguments),
            limits: request.limits,
        };

        let invocation = Invocation {
            vault,
            author,
            budget: request.budget,
            max_reply: self.max_reply,
            all_vaults: &self.vaults,
            dropped_tools: self.tools.dropped(),
            plan_step: &|draft, tool, arguments| self.tools.get(tool)?.plan_step(draft, arguments),
            #[cfg(feature = "meaning")]
            meaning: &self.meaning,
        };
        tool.run(&invocation, request.arguments)
    }

    fn vault_for(&self, tool: &Tool, argument: Option<Value>) -> Result<&Vault> {
        let name = match argument {
            None | Some(Value::Null) => None,
            Some(Value::String(name)) => Some(name).filter(|name| !name.is_empty()),
            // A vault can be called 2026.
            Some(other) => Some(other.to_string()),
        };

        match self.vaults.first() {
            Some(first) if name.is_none() && !tool.needs_one_vault() => Ok(first),
            _ => self.vault(name.as_deref()),
        }
    }
}
