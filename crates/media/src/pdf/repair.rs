//! Rewrites the parts of fonts that `pdf-extract` misreads. Wrong widths would put spaces inside words.

use pdf_extract::{Dictionary, Document, Object};

use super::fonts::field;

/// Longer ranges are of kanji, which have the default width anyway.
const MAX_GLYPHS_IN_RANGE: usize = 1024;
/// `pdf-extract` takes every width to be in thousandths of the font's size.
const UNITS_IN_AN_EM: f32 = 1000.0;

pub fn repair_fonts(document: &mut Document) {
    let mut repairs = Vec::new();
    for (&id, object) in &document.objects {
        let Ok(font) = object.as_dict() else {
            continue;
        };

        let fields = [
            ("W", widths_without_ranges(document, font)),
            ("Widths", scaled_widths(document, font)),
            ("Encoding", missing_encoding(document, font)),
        ];
        for (key, value) in fields {
            repairs.extend(value.map(|value| (id, key, value)));
        }
    }

    for (id, key, value) in repairs {
        if let Ok(font) = document.get_dictionary_mut(id) {
            font.set(key, value);
        }
    }
}

/// A CID font lists widths as `first [width …]` or `first last width`. `pdf-extract` reads only the
/// former.
fn widths_without_ranges(document: &Document, font: &Dictionary) -> Option<Object> {
    field(document, font, "CIDSystemInfo")?;
    let widths = field(document, font, "W")?.as_array().ok()?;
    let mut items = widths
        .iter()
        .filter_map(|item| Some(document.dereference(item).ok()?.1));

    let mut spelled: Vec<Object> = Vec::new();
    while let (Some(&Object::Integer(first)), Some(second)) = (items.next(), items.next()) {
        let list = match *second {
            Object::Array(ref list) => list.clone(),
            Object::Integer(last) => {
                let width = items.next()?;
                let glyphs = (first..=last).take(MAX_GLYPHS_IN_RANGE);
                glyphs.map(|_| width.clone()).collect()
            }
            _ => break,
        };
        spelled.extend([first.into(), list.into()]);
    }
    Some(spelled.into())
}

/// A Type 3 font, which browsers use for bold Japanese, gives its widths in the units of its
/// `FontMatrix`.
fn scaled_widths(document: &Document, font: &Dictionary) -> Option<Object> {
    let matrix = field(document, font, "FontMatrix")?.as_array().ok()?;
    let scale = matrix.first()?.as_float().ok()? * UNITS_IN_AN_EM;

    let widths = field(document, font, "Widths")?.as_array().ok()?;
    let scaled = |width: &Object| Object::Real(width.as_float().unwrap_or(0.0) * scale);
    Some(Object::Array(widths.iter().map(scaled).collect()))
}

/// In a CFF font without an `Encoding`, one glyph that maps to no text would lose the rest of its page.
fn missing_encoding(document: &Document, font: &Dictionary) -> Option<Object> {
    let descriptor = field(document, font, "FontDescriptor")?.as_dict().ok()?;
    let is_missing = descriptor.has(b"FontFile3") && !font.has(b"Encoding");

    is_missing.then(|| Dictionary::new().into())
}
