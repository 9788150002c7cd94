//! What a call can learn of one file: which file a name means, and what is in it.

mod app_cache;
mod folder;
mod fragment;
mod names;
mod obsidian;
mod overlay;
mod pdfs;
mod periodic;
mod reader;
mod span;
mod templates;
#[cfg(test)]
mod tests;

pub use folder::Folder;
pub use fragment::Fragment;
pub use names::todays_note;
pub(crate) use names::{Literal, Named, Names};
pub use obsidian::Obsidian;
pub(crate) use overlay::{ExternalChange, Overlay, Rewrite};
pub(crate) use pdfs::Pdfs;
pub(crate) use periodic::Periodic;
pub(crate) use reader::Parts;
pub use reader::{Corrections, Reader};
pub(crate) use templates::{fill_commands, fill_template};
