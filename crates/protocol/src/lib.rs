//! What the plugin and the server agree on: the endpoints' types, `data.json`, versions,
//! switches, and the proof of the token.

#![deny(missing_docs)]

mod dataview;
mod endpoints;
mod list_edit;
mod path_list;
mod secret;
pub mod settings;
mod switch;
mod version;

pub use endpoints::*;
pub use secret::{is_secret, proof};
pub use switch::Switch;
pub use version::Version;
