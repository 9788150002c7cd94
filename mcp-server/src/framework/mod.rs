//! What a tool is, and how it is called.
//!
//! A tool's file gives its arguments and one function. Paging, dry runs, versions, the lock and the
//! conversion of arguments sent as strings are added here, so that no tool can forget them. A
//! reading tool gets a [`Call`], from which nothing can be written. A writing tool gets a draft, or
//! the `Writer` for work that has no plan, such as running a command.

mod arguments;
mod call;
mod intent;
mod invocation;
mod page;
mod reply;
mod report;
mod room;
mod schema;
mod server;
mod set;
mod tool;

pub use call::{Call, OperationContext};
pub use page::Page;
pub(crate) use reply::Lead;
pub use reply::Reply;
pub use room::{TextPage, json_head};
pub(crate) use server::{Request, Server};
pub(crate) use set::Toolset;
pub use tool::Tool;
