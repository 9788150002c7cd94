//! Bases: a `.base` file's filters, formulas and views, evaluated over the vault's files.
//!
//! The caller shows the vault as a [`World`], and runs a [`View`] in four steps:
//!
//! 1. [`View::parse`] reads the base.
//! 2. [`Run::row`] tries one file.
//! 3. [`Run::arrange`] sorts and limits the rows.
//! 4. [`Run::cells`] works out the columns of each row that is shown, and [`Run::summaries`] sums
//!    up all rows.
//!
//! [`rename_property`], [`follow_move`] and [`follow_tag`] keep a base working after a rename.

mod compare;
mod context;
mod cost;
mod duration;
mod eval;
mod expr;
mod fields;
mod functions;
mod markdown;
mod methods;
mod operators;
mod rank;
mod rewrite;
mod run;
mod summaries;
mod syntax;
mod value;
mod view;
mod world;
mod written;

pub use markdown::markdown_table;
pub use rewrite::{Followed, follow_move, follow_tag, rename_property};
pub use run::{Row, Run};
pub use view::View;
pub use world::{FileFacts, World};
