//! Attachments in the forms that a model can take in.

pub mod pdf;
pub mod picture;
