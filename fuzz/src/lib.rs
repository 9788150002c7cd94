//! The fuzz targets run the same code as the property tests.

#[path = "../../crates/notes/tests/it/exercise.rs"]
pub mod notes_exercise;

#[path = "../../crates/query/tests/it"]
pub mod query_tests {
    pub mod exercise;
    mod world;
}

#[path = "../../crates/search/tests/it"]
pub mod search_tests {
    pub mod exercise;
    #[allow(dead_code, reason = "only the tests look at what a search found")]
    mod world;
}
