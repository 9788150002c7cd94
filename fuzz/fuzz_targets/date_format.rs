#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| fuzz::exercise::date_format(text));
