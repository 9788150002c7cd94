//! Makes the fonts of Japanese PDFs readable to `pdf-extract`, which knows only the CMaps that are
//! embedded in the file.

use std::collections::BTreeSet;
use std::{iter, slice};

use hayro_cmap::{BfString, CMap, CMapName, CidFamily, CodespaceRange, load_embedded};
use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream};

/// Adobe's CMap puts a variation selector after some kanji, which would keep a search from matching.
const FIRST_VARIATION_SELECTOR: char = '\u{e0100}';

/// The fonts that only name one of Adobe's predefined CMaps, such as `90ms-RKSJ-H`.
pub struct Fonts {
    named: Vec<(ObjectId, CMaps)>,
    /// The codes in the form XObjects, which any page may draw.
    in_forms: BTreeSet<CharCode>,
}

/// Adobe's CMaps for one font: from a character code to a CID, and from there to text.
struct CMaps {
    to_glyph: CMap,
    to_text: CMap,
}

/// A character code: the bytes in a string that select one glyph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CharCode {
    value: u32,
    byte_count: u8,
}

impl Fonts {
    pub fn of(document: &Document) -> Fonts {
        let mut named = Vec::new();
        for (&id, object) in &document.objects {
            if let Ok(font) = object.as_dict()
                && let Some(maps) = CMaps::of(document, font)
            {
                named.push((id, maps));
            }
        }

        let in_forms = if named.is_empty() {
            BTreeSet::new()
        } else {
            codes_in_forms(document)
        };
        Fonts { named, in_forms }
    }

    /// Embeds in each font the part of its CMaps that `page` needs. `pdf-extract` is slow to parse
    /// a whole CMap.
    pub fn embed_cmaps(&self, document: &mut Document, page: ObjectId) {
        if self.named.is_empty() {
            return;
        }
        let mut used = codes_in(&document.get_page_content(page).unwrap_or_default());
        used.extend(&self.in_forms);

        for (id, maps) in &self.named {
            let encoding = add_stream(document, maps.encoding_cmap());
            let to_unicode = add_stream(document, maps.to_unicode_cmap(&used));
            if let Ok(font) = document.get_dictionary_mut(*id) {
                font.set("Encoding", encoding);
                font.set("ToUnicode", to_unicode);
            }
        }
    }
}

impl CMaps {
    /// `None` if `pdf-extract` can read `font` as it is, or if `font` uses no predefined CMap.
    fn of(document: &Document, font: &Dictionary) -> Option<CMaps> {
        let encoding = field(document, font, "Encoding")?.as_name().ok()?;
        let is_identity = encoding.starts_with(b"Identity");
        let has_to_unicode = matches!(field(document, font, "ToUnicode"), Some(Object::Stream(_)));
        if is_identity && has_to_unicode {
            return None;
        }

        let to_text = standard_map(glyph_family(document, font)?.ucs2_cmap()?)?;
        let to_glyph = if is_identity {
            CMap::identity_h()
        } else {
            standard_map(CMapName::from_bytes(encoding))?
        };
        Some(CMaps { to_glyph, to_text })
    }

    /// A CMap that says how a string divides into codes, and leaves each code as it is.
    fn encoding_cmap(&self) -> String {
        let mut spaces = Vec::new();
        for range in self.code_ranges() {
            // `pdf-extract` takes a range to be half as wide as it is written.
            let digits = usize::from(range.byte_len()) * 4;
            spaces.push(format!(
                "<{:0digits$x}> <{:0digits$x}>",
                range.low(),
                range.high()
            ));
        }

        let unchanged = ["<0000> <ffff> 0".to_owned()];
        section("codespacerange", &spaces) + &section("cidrange", &unchanged)
    }

    /// A `ToUnicode` CMap from each code that is `used` to its text.
    fn to_unicode_cmap(&self, used: &BTreeSet<CharCode>) -> String {
        let mut entries = Vec::new();
        for &code in used {
            if let Some(text) = self.text_of(code) {
                let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                entries.push(format!("<{:04x}> <{}>", code.value, hex::encode(utf16)));
            }
        }
        section("bfchar", &entries)
    }

    fn text_of(&self, code: CharCode) -> Option<String> {
        if !self.code_ranges().any(|range| code.is_in(range)) {
            return None;
        }

        let glyph = self.to_glyph.lookup_cid_code(code.value, code.byte_count)?;
        let mut text = match self.to_text.lookup_bf_string(glyph)? {
            BfString::Char(c) => c.to_string(),
            BfString::String(text) => text,
        };
        text.retain(|c| c < FIRST_VARIATION_SELECTOR);
        Some(text)
    }

    /// The ranges of valid codes, with those of the CMaps that this one inherits from.
    fn code_ranges(&self) -> impl Iterator<Item = &CodespaceRange> {
        iter::successors(Some(&self.to_glyph), |map| map.base()).flat_map(CMap::codespace_ranges)
    }
}

impl CharCode {
    fn new(bytes: &[u8]) -> CharCode {
        let mut value = 0;
        for &byte in bytes {
            value = (value << 8) | u32::from(byte);
        }
        CharCode {
            value,
            byte_count: bytes.len() as u8,
        }
    }

    fn is_in(self, range: &CodespaceRange) -> bool {
        self.byte_count == range.byte_len() && (range.low()..=range.high()).contains(&self.value)
    }
}

fn codes_in_forms(document: &Document) -> BTreeSet<CharCode> {
    let mut codes = BTreeSet::new();
    for object in document.objects.values() {
        if let Ok(stream) = object.as_stream()
            && is_form(stream)
        {
            codes.extend(codes_in(&stream.get_plain_content().unwrap_or_default()));
        }
    }
    codes
}

fn is_form(stream: &Stream) -> bool {
    let subtype = stream.dict.get(b"Subtype").and_then(Object::as_name);
    subtype.is_ok_and(|name| name == b"Form")
}

/// Each run of one or two bytes in the strings of `content`. Only the font knows which are codes.
fn codes_in(content: &[u8]) -> BTreeSet<CharCode> {
    let mut codes = BTreeSet::new();
    let Ok(content) = Content::decode(content) else {
        return codes;
    };

    for operation in &content.operations {
        for string in operation.operands.iter().flat_map(strings_in) {
            codes.extend(string.windows(1).map(CharCode::new));
            codes.extend(string.windows(2).map(CharCode::new));
        }
    }
    codes
}

/// Text is drawn from a string, or from an array of strings and gaps.
fn strings_in(operand: &Object) -> impl Iterator<Item = &[u8]> {
    let items = match operand {
        Object::Array(items) => items.as_slice(),
        single => slice::from_ref(single),
    };
    items.iter().filter_map(|item| item.as_str().ok())
}

/// The collection that the font's glyphs are numbered by, such as Adobe-Japan1.
fn glyph_family(document: &Document, font: &Dictionary) -> Option<CidFamily> {
    let descendants = field(document, font, "DescendantFonts")?.as_array().ok()?;
    let (_, descendant) = document.dereference(descendants.first()?).ok()?;
    let system = field(document, descendant.as_dict().ok()?, "CIDSystemInfo")?;
    let ordering = field(document, system.as_dict().ok()?, "Ordering")?;
    Some(CidFamily::from_registry_ordering(
        b"Adobe",
        ordering.as_str().ok()?,
    ))
}

/// The value of `key`, or the object that it refers to.
pub fn field<'a>(
    document: &'a Document,
    dictionary: &'a Dictionary,
    key: &str,
) -> Option<&'a Object> {
    dictionary.get_deref(key.as_bytes(), document).ok()
}

fn standard_map(name: CMapName<'_>) -> Option<CMap> {
    CMap::parse(load_embedded(name)?, load_embedded)
}

fn section(name: &str, lines: &[String]) -> String {
    let count = lines.len();
    format!("{count} begin{name}\n{}\nend{name}\n", lines.join("\n"))
}

fn add_stream(document: &mut Document, content: String) -> ObjectId {
    document.add_object(Stream::new(Dictionary::new(), content.into_bytes()))
}
