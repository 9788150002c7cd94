#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| fuzz::query_tests::exercise::date_format(text));
