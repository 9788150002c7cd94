#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    fuzz::notes_exercise::note(text);
    fuzz::search_tests::exercise::searched_note(text);
});
