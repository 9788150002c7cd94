//! The `my-bridge` binary. Each layer uses only those above it.
//!
//! | Layer | Modules | Job |
//! |---|---|---|
//! | Configuration | `config`, `logging` | What the owner asked for, in flags and variables |
//! | The tool framework | `framework` | What a tool is, and how one is run on a vault |
//! | Tools | `tools`, `resources` | What agents can do, one file a tool |
//! | MCP | `caller`, `handler` | Who is calling, and the tools as the protocol sees them |
//! | OAuth | `network`, `secret`, `oauth` | Whom the owner has let in. It knows no transport. |
//! | Pages | `printable`, `page` | The look, languages and headers of all that the owner sees in a browser |
//! | The owner's page | `owner` | What waits, what was done, the limits and the grants, and who may see them |
//! | Transports | `transport` | How messages arrive: standard input, or HTTP |
//! | Clients | `clients` | The hooks and settings of clients that have file tools of their own |
//! | The command line | `cli` | Puts the rest together, one module a subcommand |

mod config;
mod logging;

// Public so that no helper turns into a dead-code warning when the owner deletes a tool's line.
#[doc(hidden)]
pub mod framework;

mod resources;
mod tools;

mod caller;
mod handler;

mod network;
mod oauth;
mod secret;

mod page;
mod printable;

mod owner;

mod transport;

mod clients;

mod cli;

pub use cli::run;

const VERSION: &str = env!("CARGO_PKG_VERSION");
