#![no_main]

#[path = "../../crates/query/tests/it/tasks_exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|text: &str| exercise::tasks(text));
