//! Attachments in the forms that a model can take in.

pub mod picture;
pub mod pdf;
