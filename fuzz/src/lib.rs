//! The fuzz targets run the same code as the property tests.

#[path = "../../crates/notes/tests/it/exercise.rs"]
pub mod exercise;
#[path = "../../crates/notes/tests/it/world.rs"]
mod world;
