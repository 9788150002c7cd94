use std::cell::{Cell, RefCell};
use std::fs;
use std::path::{Path, PathBuf};

use notes::pdf::{Failure, PdfText, Wanted};
use search::{Case, Options, Pattern, Search, Syntax};
use serde_json::{Value, json};
use vault::fixture::{DATA_JSON, Fixture, hiding, reader_of};
use vault::{Folder, Limits, Vault};

use crate::pdfs::{self, Missed};
use crate::{lines, ranked};

thread_local! {
    /// The content of each PDF that was handed to [`read_pretend_pdf`].
    static READ: RefCell<Vec<String>> = RefCell::default();
    /// On a busy machine, how many pages are read before the time runs out.
    static PAGES_IN_TIME: Cell<Option<usize>> = Cell::default();
}

/// These PDFs are text, with `|` between the pages.
fn read_pretend_pdf(bytes: &[u8], _: Wanted) -> Result<PdfText, Failure> {
    let content = str::from_utf8(bytes).unwrap();
    READ.with_borrow_mut(|read| read.push(content.to_owned()));

    match content {
        "torn" => Err(Failure::Lasting("it is broken".to_owned())),
        "unlucky" => Err(Failure::Passing("the reader was stopped".to_owned())),
        _ => {
            let mut text = PdfText::new(content.split('|').count() as u32, 1);
            let in_time = PAGES_IN_TIME.get();
            for page in content.split('|').take(in_time.unwrap_or(usize::MAX)) {
                text.push(page);
            }
            match in_time {
                Some(pages) => Err(Failure::Busy((pages > 0).then_some(text))),
                None => Ok(text),
            }
        }
    }
}

fn newly_read() -> Vec<String> {
    READ.take()
}

fn start(vault: &Fixture, limits: Limits) -> Vault {
    vault.other_server_with(|options| {
        options.limits = limits;
        options.read_pdf = Some(read_pretend_pdf);
    })
}

fn server(vault: &Fixture) -> Vault {
    start(vault, Limits::default())
}

fn search(server: &Vault, query: &str) -> (Value, Missed) {
    let (reader, folder) = (reader_of(server), Folder::default());
    let run = || {
        let found = ranked::find(&reader, query, Options::default(), &folder)?;
        let hits = found.hits(0..usize::MAX).map(|hit| json!(hit));
        Ok(hits.collect())
    };
    pdfs::around(&reader, &folder, run).unwrap()
}

fn first_path(server: &Vault, query: &str) -> Value {
    search(server, query).0[0]["path"].clone()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return vec![folder.to_owned()];
    };
    let below = entries.flat_map(|entry| files_below(&entry.unwrap().path()));
    below.collect()
}

fn cached_with(vault: &Fixture, word: &str) -> Vec<PathBuf> {
    let mut files = files_below(&vault.state_dir());
    files.retain(|file| fs::read_to_string(file).is_ok_and(|text| text.contains(word)));
    files
}

#[test]
fn a_hit_has_the_page_of_the_best_match_and_an_excerpt_from_it_alone() {
    let vault = Fixture::new(&[(
        "P.PDF",
        &format!("fig {}||kiwi fig|end", "soil ".repeat(40)),
    )]);

    let (hits, missed) = search(&server(&vault), "fig kiwi");
    let hit = json!({ "path": "P.PDF", "matchedIn": "content", "excerpt": "kiwi fig", "page": 3 });
    assert_eq!(hits, json!([hit]));
    assert_eq!(missed, Missed::default());
}

#[test]
fn the_best_page_has_the_most_words_and_then_the_most_matches() {
    let vault = Fixture::new(&[("P.pdf", "kiwi one|fig, kiwi|plum|plum and plum|plum")]);
    let server = server(&vault);
    let page = |query| search(&server, query).0[0]["page"].clone();

    assert_eq!(page("kiwi fig"), 2);
    assert_eq!(page("plum"), 4);
    assert_eq!(page("/pl.m/"), 3);
}

#[test]
fn a_scan_is_found_by_its_name() {
    let vault = Fixture::new(&[("Tax invoice.pdf", "")]);

    let (hits, missed) = search(&server(&vault), "invoice");
    assert_eq!(
        hits,
        json!([{ "path": "Tax invoice.pdf", "matchedIn": "name", "excerpt": "" }])
    );
    assert_eq!(missed.without_text, 1);
}

#[test]
fn lines_are_counted_within_their_page() {
    let vault = Fixture::new(&[("P.pdf", "kiwi 1\nfig|kiwi 2\nkiwi 3")]);
    let server = server(&vault);
    let (reader, folder) = (reader_of(&server), Folder::default());
    let grep = lines::Grep {
        pattern: Pattern::new("^kiwi", Syntax::Regex, Case::Folded).unwrap(),
        context: 1,
    };

    let run = || lines::find(&reader, &grep, &folder, 1..2);
    let (found, _) = pdfs::around(&reader, &folder, run).unwrap();
    assert_eq!(found.lines.total, 3);
    assert_eq!(
        json!(found.lines.items),
        json!([{
            "path": "P.pdf", "page": 2, "line": 1, "text": "kiwi 2", "before": [], "after": ["kiwi 3"],
        }])
    );
}

#[test]
fn a_search_by_name_before_the_text_is_there_does_not_hide_the_text() {
    let vault = Fixture::new(&[("P.pdf", "kiwi")]);
    let server = server(&vault);
    let reader = reader_of(&server);

    let early = ranked::find(&reader, "file:P", Options::default(), &Folder::default());
    assert_eq!(early.unwrap().ranked.len(), 1);
    assert_eq!(first_path(&server, "kiwi"), "P.pdf");
    assert_eq!(search(&server, "file:P").0.as_array().unwrap().len(), 1);
}

#[test]
fn the_search_that_others_build_on_gives_no_pdfs() {
    let vault = Fixture::new(&[("P.pdf", "kiwi")]);
    let server = server(&vault);
    assert_eq!(first_path(&server, "kiwi"), "P.pdf");

    let reader = reader_of(&server);
    let mut kiwi = Search::new("kiwi", Options::default()).unwrap();
    let found = ranked::run(&reader, &mut kiwi, &Folder::default()).unwrap();
    assert!(found.is_empty());
}

#[test]
fn only_a_passing_failure_is_tried_again() {
    let vault = Fixture::new(&[
        ("A.pdf", "kiwi"),
        ("B.pdf", "torn"),
        ("C.pdf", "unlucky"),
        ("D.pdf", "|"),
    ]);
    let first = server(&vault);
    assert_eq!(search(&first, "kiwi").1.without_text, 3);
    assert_eq!(newly_read().len(), 4);

    let reasons = pdfs::without_text(&reader_of(&first), &Folder::default()).unwrap();
    assert_eq!(
        json!(reasons),
        json!([
            { "path": "B.pdf", "reason": "it is broken" },
            { "path": "C.pdf", "reason": "the reader was stopped" },
            { "path": "D.pdf", "reason": "no text was found; it may be a scan" },
        ])
    );

    assert_eq!(first_path(&server(&vault), "kiwi"), "A.pdf");
    assert_eq!(newly_read(), ["unlucky"]);
}

/// Edits the header of the cache's only record.
fn edit_record(vault: &Fixture, edit: impl FnOnce(&mut Value)) {
    let file = &cached_with(vault, "checksum")[0];
    let record = fs::read_to_string(file).unwrap();
    let (header, prose) = record.split_once('\n').unwrap();

    let mut header = serde_json::from_str(header).unwrap();
    edit(&mut header);
    fs::write(file, format!("{header}\n{prose}")).unwrap();
}

/// Whether a new server reads the PDF, if its last try was this many seconds ago.
fn is_retried_after(vault: &Fixture, seconds: i64) -> bool {
    let last_try = jiff::Timestamp::now() - jiff::SignedDuration::from_secs(seconds);
    edit_record(vault, |header| {
        header["retry"]["later"]["last_try"] = json!(last_try);
    });

    newly_read();
    search(&server(vault), "kiwi");
    !newly_read().is_empty()
}

#[test]
fn a_timeout_on_a_busy_machine_is_retried_and_loses_no_page() {
    let vault = Fixture::new(&[("A.pdf", "plum|kiwi|fig")]);
    PAGES_IN_TIME.set(Some(2));
    assert_eq!(first_path(&server(&vault), "kiwi"), "A.pdf");
    assert_eq!(first_path(&server(&vault), "fig"), Value::Null);

    for fewer_pages in [1, 0] {
        PAGES_IN_TIME.set(Some(fewer_pages));
        assert!(is_retried_after(&vault, 3600));
        assert_eq!(first_path(&server(&vault), "kiwi"), "A.pdf");
    }

    PAGES_IN_TIME.set(None);
    assert!(is_retried_after(&vault, 3600));
    assert_eq!(first_path(&server(&vault), "fig"), "A.pdf");
    edit_record(&vault, |header| assert_eq!(header["retry"], "never"));
}

#[test]
fn all_servers_share_one_growing_pause_between_retries() {
    let vault = Fixture::new(&[("A.pdf", "kiwi")]);
    PAGES_IN_TIME.set(Some(0));
    assert_eq!(search(&server(&vault), "kiwi").1.without_text, 1);

    for pause in [10, 60, 600, 3600, 86_400, 86_400] {
        assert!(!is_retried_after(&vault, pause / 10), "{pause}");
        assert!(is_retried_after(&vault, pause), "{pause}");
    }
    let clock_set_back = -1_000_000;
    assert!(is_retried_after(&vault, clock_set_back));
}

#[test]
fn reading_a_pdf_that_timed_out_does_not_wait_for_the_retry() {
    let vault = Fixture::new(&[("A.pdf", "kiwi|fig")]);
    let server = server(&vault);
    PAGES_IN_TIME.set(Some(0));
    search(&server, "kiwi");

    let reader = reader_of(&server);
    let file = reader.find("A.pdf").unwrap();
    let read = || reader.read_pdf(&file, b"kiwi|fig", None, 99);
    let refusal = read().unwrap_err().message;
    assert!(refusal.contains("timed out on a busy machine; try again"));

    PAGES_IN_TIME.set(Some(1));
    assert_eq!(read().unwrap().prose, "kiwi");
}

#[test]
fn a_record_of_the_first_release_is_retried_if_it_may_be_of_a_timeout() {
    let extent = |read| json!({ "pages": 2, "first": 1, "read": read, "broken": [] });
    for (key, value, is_retried) in [
        ("failure", json!("it takes over 15 s to read"), true),
        ("failure", json!("it needs a password"), false),
        ("extent", extent(1), true),
        ("extent", extent(2), false),
    ] {
        let vault = Fixture::new(&[("A.pdf", "kiwi|fig")]);
        PAGES_IN_TIME.set(Some(1));
        search(&server(&vault), "kiwi");
        edit_record(&vault, |header| {
            *header = json!({ "version": 1, "checksum": header["checksum"], key: value });
        });

        PAGES_IN_TIME.set(None);
        let has_last_page = first_path(&server(&vault), "fig") == "A.pdf";
        assert_eq!(has_last_page, is_retried, "{value}");
    }
}

#[test]
fn a_moved_pdf_is_not_read_again_and_old_text_is_dropped() {
    let vault = Fixture::new(&[("A.pdf", "kiwi"), ("B.pdf", "okapi"), ("C.pdf", "plum")]);
    search(&server(&vault), "kiwi");
    newly_read();

    fs::rename(vault.file("A.pdf"), vault.file("Moved.pdf")).unwrap();
    fs::remove_file(vault.file("B.pdf")).unwrap();
    vault.put("C.pdf", "pears");

    assert_eq!(first_path(&server(&vault), "kiwi"), "Moved.pdf");
    assert_eq!(newly_read(), ["pears"]);
    assert!(cached_with(&vault, "okapi").is_empty());
    assert!(cached_with(&vault, "plum").is_empty());
}

#[test]
fn a_hidden_pdf_is_neither_read_nor_counted() {
    let vault = Fixture::new(&[("Diary/A.pdf", "okapi"), ("Diary/B.pdf", "torn")]);

    let found = search(&start(&vault, hiding("Diary")), "okapi");
    assert_eq!(found, (json!([]), Missed::default()));
    assert!(newly_read().is_empty());
}

#[test]
fn text_that_a_flag_hides_stays_only_while_another_server_sees_it() {
    let vault = Fixture::new(&[("Diary/A.pdf", "okapi")]);
    let open = server(&vault);
    search(&open, "okapi");

    let limited = start(&vault, hiding("Diary"));
    assert_eq!(search(&limited, "okapi").0, json!([]));
    assert_eq!(cached_with(&vault, "okapi").len(), 1);

    drop(open);
    search(&limited, "okapi");
    assert!(cached_with(&vault, "okapi").is_empty());
}

#[test]
fn text_stays_for_a_server_that_nobody_has_asked_yet() {
    let vault = Fixture::new(&[("Diary/A.pdf", "okapi")]);
    search(&server(&vault), "okapi");
    let unasked = server(&vault);
    unasked.keep_warm_with_pdfs();

    search(&start(&vault, hiding("Diary")), "okapi");
    assert_eq!(cached_with(&vault, "okapi").len(), 1);
}

#[test]
fn text_that_the_settings_hide_is_dropped_and_comes_back_when_they_allow() {
    let vault = Fixture::new(&[("Diary/A.pdf", "okapi")]);
    let server = server(&vault);
    search(&server, "okapi");

    vault.put(DATA_JSON, r#"{"hidden":["Diary"]}"#);
    assert_eq!(search(&server, "okapi").0, json!([]));
    assert!(cached_with(&vault, "okapi").is_empty());

    vault.put(DATA_JSON, "{}");
    assert_eq!(first_path(&server, "okapi"), "Diary/A.pdf");
}

#[test]
fn a_torn_cache_is_made_again() {
    let vault = Fixture::new(&[("A.pdf", "kiwi|okapi")]);
    let running = server(&vault);
    let tear = || {
        let file = &cached_with(&vault, "okapi")[0];
        fs::write(file, fs::read_to_string(file).unwrap().replace("api", "")).unwrap();
    };
    search(&running, "okapi");

    tear();
    assert_eq!(search(&running, "okapi").1.pending, 1);
    assert_eq!(search(&running, "okapi").0[0]["excerpt"], "okapi");

    tear();
    assert_eq!(search(&server(&vault), "okapi").0[0]["excerpt"], "okapi");
}

#[test]
fn reading_a_page_uses_the_cache() {
    let vault = Fixture::new(&[("A.pdf", "kiwi|fig")]);
    let server = server(&vault);
    search(&server, "kiwi");
    newly_read();

    let reader = reader_of(&server);
    let file = reader.find("A.pdf").unwrap();
    let text = reader.read_pdf(&file, b"kiwi|fig", Some(2), 99).unwrap();
    assert_eq!(text.show("A.pdf", Some(2)).unwrap(), "fig");
    assert!(newly_read().is_empty());
}

#[cfg(unix)]
#[test]
fn the_cache_is_private() {
    use std::os::unix::fs::MetadataExt;

    let vault = Fixture::new(&[("A.pdf", "kiwi")]);
    search(&server(&vault), "kiwi");

    let files = files_below(&vault.state_dir());
    assert_eq!(files.len(), 5);
    for file in files {
        assert_eq!(file.metadata().unwrap().mode() & 0o077, 0, "{file:?}");
    }
}
