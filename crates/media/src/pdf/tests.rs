use notes::pdf::{PdfText, Wanted};
use pdf_extract::{Dictionary, Document, Object, Stream, dictionary};

use super::letters::as_typed;
use super::parent::gather;

const UNICODE: &str = "UniJIS-UCS2-H";
const SHIFT_JIS: &str = "90ms-RKSJ-H";
/// Asks for a font that the file does not have.
const BROKEN_PAGE: &str = "BT /Missing 12 Tf <41> Tj ET";

/// A page's content, which draws the codes in `hex`.
fn drawing(hex: &str) -> String {
    format!("BT /F 12 Tf 10 10 Td <{hex}> Tj ET")
}

/// A Japanese font that only names its map.
fn font(encoding: &str) -> Dictionary {
    let system = dictionary! {
        "Registry" => Object::string_literal("Adobe"),
        "Ordering" => Object::string_literal("Japan1"),
    };
    let glyphs = dictionary! {
        "Subtype" => "CIDFontType0",
        "CIDSystemInfo" => system,
        "FontDescriptor" => Dictionary::new(),
    };
    dictionary! {
        "Type" => "Font",
        "Subtype" => "Type0",
        "BaseFont" => "Mincho",
        "Encoding" => encoding,
        "DescendantFonts" => vec![glyphs.into()],
    }
}

fn pdf(encoding: &str, contents: &[&str]) -> Vec<u8> {
    let mut document = Document::with_version("1.4");
    let font = document.add_object(font(encoding));
    let tree = document.new_object_id();

    let mut pages: Vec<Object> = Vec::new();
    for content in contents {
        let content = Stream::new(Dictionary::new(), content.as_bytes().to_vec());
        let page = dictionary! {
            "Type" => "Page",
            "Parent" => tree,
            "MediaBox" => vec![0.into(), 0.into(), 99.into(), 99.into()],
            "Resources" => dictionary! { "Font" => dictionary! { "F" => font } },
            "Contents" => document.add_object(content),
        };
        pages.push(document.add_object(page).into());
    }

    let root = dictionary! { "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages };
    document.set_object(tree, root);
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);

    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

fn read(pdf: &[u8], wanted: Wanted) -> Result<PdfText, String> {
    let mut messages = Vec::new();
    let send = |message| {
        messages.push(message);
        Ok(())
    };
    super::text::read(pdf, wanted, send).unwrap();
    gather(messages, wanted)
}

fn shown(pdf: &[u8], page: Option<u32>) -> notes::Result<String> {
    let read = read(pdf, Wanted::page_or_start(page, usize::MAX)).unwrap();
    Ok(read.show("P.pdf", page)?.into_owned())
}

fn text(pdf: &[u8], page: Option<u32>) -> String {
    shown(pdf, page).unwrap()
}

fn refusal(pdf: &[u8], page: Option<u32>) -> String {
    shown(pdf, page).unwrap_err().message
}

/// The text of a page that draws each part at its place. Every glyph is a square of 10.
fn laid_out(encoding: &str, parts: &[(i32, i32, &str)]) -> String {
    let mut content = String::new();
    for (x, y, text) in parts {
        let codes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        content += &format!("BT /F 10 Tf {x} {y} Td <{}> Tj ET\n", hex::encode(codes));
    }
    text(&pdf(encoding, &[&content]), None)
}

/// The text of a page with these lines, each below the last.
fn reflowed(lines: &[&str]) -> String {
    let places = (0..).zip(lines).map(|(row, line)| (0, -15 * row, *line));
    laid_out(UNICODE, &places.collect::<Vec<_>>())
}

#[test]
fn a_font_that_only_names_its_map_is_read() {
    for (encoding, codes) in [
        (SHIFT_JIS, "4182a0889f"),
        ("UniJIS-UCS2-H", "004130424e9c"),
        ("Identity-H", "0022034b0465"),
    ] {
        let file = pdf(encoding, &[&drawing(codes)]);
        assert_eq!(text(&file, None), "Aあ亜", "{encoding}");
    }
}

#[test]
fn pages_are_labelled_unless_one_is_asked_for() {
    let file = pdf(SHIFT_JIS, &[&drawing("41"), &drawing("42")]);

    assert_eq!(text(&file, None), "[page 1]\nA\n\n[page 2]\nB\n\n");
    assert_eq!(text(&file, Some(2)), "B");
    assert!(refusal(&file, Some(0)).ends_with("its pages are 1 to 2"));
    assert!(refusal(&file, Some(3)).ends_with("its pages are 1 to 2"));
}

#[test]
fn reading_stops_once_there_is_enough() {
    let file = pdf(SHIFT_JIS, &[&drawing("41"), &drawing("42")]);

    let text = read(&file, Wanted::page_or_start(None, 1)).unwrap();
    assert_eq!(text.prose, "A");
    assert!(text.stops_before(2));
}

#[test]
fn a_broken_page_does_not_hide_the_others() {
    let file = pdf(SHIFT_JIS, &[BROKEN_PAGE, &drawing("42")]);

    assert_eq!(
        text(&file, None),
        "[page 1 could not be read]\n\n\n[page 2]\nB\n\n"
    );
    assert!(refusal(&file, Some(1)).contains("the page is broken"));
}

#[test]
fn a_file_is_blank_only_if_all_its_pages_are() {
    let is_blank = |contents: &[&str]| {
        let text = read(&pdf(SHIFT_JIS, contents), Wanted::ALL).unwrap();
        text.is_blank()
    };

    assert!(is_blank(&[""]));
    assert!(is_blank(&["", ""]));
    assert!(!is_blank(&[&drawing("41"), ""]));
}

#[test]
fn what_has_no_pages_to_read_is_refused() {
    let refusal = |file: &[u8]| read(file, Wanted::ALL).unwrap_err();

    assert_eq!(refusal(b"%PDF-1.4\n"), "it is broken");
    assert_eq!(refusal(&pdf(SHIFT_JIS, &[])), "it has no pages");
}

#[test]
fn glyphs_become_what_someone_would_type() {
    assert_eq!(as_typed("\u{2ed1}\u{2f47}\u{2e80}Ａ"), "長日\u{2e80}Ａ");
    assert_eq!(as_typed("o\u{fb03}ce\u{a0}\0\x0c"), "office  ");
}

#[test]
fn text_is_read_past_an_unknown_colour_and_from_every_operator() {
    let content = "/Missing cs BT /F 10 Tf 15 TL <41> Tj <42> ' 0 0 <43> \" ET";

    assert_eq!(text(&pdf(SHIFT_JIS, &[content]), None), "A\nB\nC");
}

#[test]
fn a_line_end_cuts_no_word_or_phrase() {
    assert_eq!(
        reflowed(&["明日は京都で会", "議があります。", "次の段落です"]),
        "明日は京都で会議があります。\n次の段落です"
    );
    assert_eq!(
        reflowed(&["it is inter-", "national and", "open"]),
        "it is international and open"
    );
    assert_eq!(
        reflowed(&["a well-known one is well-", "known"]),
        "a well-known one is well-known"
    );
}

#[test]
fn short_lines_stay_apart() {
    assert_eq!(reflowed(&["茶", "米", "tea", "rice"]), "茶\n米\ntea\nrice");
    assert_eq!(
        reflowed(&["今日の予定", "明日は京都で会議があります"]),
        "今日の予定\n明日は京都で会議があります"
    );
}

#[test]
fn a_small_gap_is_a_space_except_in_japanese() {
    assert_eq!(laid_out(UNICODE, &[(0, 0, "ab"), (23, 0, "c")]), "ab c");
    assert_eq!(
        laid_out(UNICODE, &[(0, 0, "京都"), (23, 0, "府")]),
        "京都府"
    );
}

#[test]
fn a_space_that_takes_no_room_is_left_out() {
    assert_eq!(laid_out(UNICODE, &[(0, 0, "in "), (20, 0, "to")]), "into");
    assert_eq!(laid_out(UNICODE, &[(0, 0, "in "), (23, 0, "to")]), "in to");
}

#[test]
fn furigana_does_not_cut_its_word() {
    let content = "BT /F 10 Tf <4eac> Tj /F 5 Tf 10 10 Td <3068> Tj /F 10 Tf 0 -10 Td <90fd> Tj ET";

    assert_eq!(text(&pdf(UNICODE, &[content]), None), "京都\nと");
}

#[test]
fn fonts_are_put_in_forms_that_the_extractor_reads() {
    let numbers = |all: &[i32]| Object::Array(all.iter().map(|&n| n.into()).collect());
    let mut document = Document::new();
    let ranged = document.add_object(dictionary! {
        "CIDSystemInfo" => Dictionary::new(),
        "W" => numbers(&[3, 4, 500]),
    });
    let drawn = document.add_object(dictionary! {
        "FontMatrix" => vec![0.5.into()],
        "Widths" => numbers(&[2]),
    });
    let compact = document.add_object(dictionary! {
        "FontDescriptor" => dictionary! { "FontFile3" => 0 },
    });

    super::repair::repair_fonts(&mut document);
    let field = |font, key: &str| {
        let value = document.get_dictionary(font).unwrap().get(key.as_bytes());
        format!("{:?}", value.unwrap())
    };
    assert_eq!(field(ranged, "W"), "[3 [500 500]]");
    assert_eq!(field(drawn, "Widths"), "[1000]");
    assert_eq!(field(compact, "Encoding"), "<<>>");
}

#[test]
fn vertical_text_is_read_down_and_then_to_the_left() {
    let columns = [(90, 90, "明日は"), (90, 60, "京都で会"), (73, 90, "議です")];
    assert_eq!(laid_out("UniJIS-UCS2-V", &columns), "明日は京都で会議です");

    let glyphs = [(90, 90, "京"), (90, 80, "都"), (73, 90, "府")];
    assert_eq!(laid_out(UNICODE, &glyphs), "京都府");
}

#[cfg(unix)]
#[test]
fn only_a_fault_in_the_file_is_lasting() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{ExitStatus, Output};
    use std::time::Duration;

    use notes::pdf::Failure;

    let ended = |wait_status: i32, printed: &str| {
        let output = Output {
            status: ExitStatus::from_raw(wait_status),
            stdout: printed.into(),
            stderr: Vec::new(),
        };
        super::parent::outcome(&output, Wanted::ALL)
    };
    let timeout = |cpu_seconds| super::child::timeout_code(Duration::from_secs(cpu_seconds)) << 8;
    let (aborted, killed, out_of_time, busy) = (6, 9, timeout(14), timeout(13));
    let one_page = "a warning\n{\"Opened\":2}\n{\"Page\":\"A\"}\n{\"Pa";

    assert!(matches!(ended(aborted, ""), Err(Failure::Lasting(_))));
    assert!(matches!(ended(killed, one_page), Err(Failure::Passing(_))));
    assert_eq!(ended(out_of_time, one_page).unwrap().prose, "A");
    assert_eq!(
        ended(out_of_time, "{\"Opened\":2}"),
        Err(Failure::Lasting("it takes over 15 s to read".to_owned()))
    );

    assert_eq!(ended(busy, ""), Err(Failure::Busy(None)));
    assert_eq!(ended(busy, "{\"Opened\":2}"), Err(Failure::Busy(None)));
    let first_page = ended(out_of_time, one_page).ok();
    assert_eq!(ended(busy, one_page), Err(Failure::Busy(first_page)));
}
