#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| fuzz::search_tests::exercise::query(text));
