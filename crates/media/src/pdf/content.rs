//! Strips a page's content stream down to its text. `pdf-extract` panics on many colours and pictures,
//! and skips two of the operators that show text.

use anyhow::Result;
use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream};

/// The operators that place and show text, besides `'` and `"`.
const FOR_TEXT: [&str; 18] = [
    "BT", "ET", "Tc", "Tw", "Tz", "TL", "Tf", "Ts", "Td", "TD", "Tm", "T*", "Tj", "TJ", "q", "Q",
    "cm", "Do",
];

/// Simplifies the form and image XObjects, which any page may draw.
pub fn simplify_shared(document: &mut Document) {
    for object in document.objects.values_mut() {
        let Object::Stream(stream) = object else {
            continue;
        };

        match stream.dict.get(b"Subtype").and_then(Object::as_name) {
            Ok(b"Image") => stream.set_plain_content(Vec::new()),
            Ok(b"Form") => _ = simplify_form(stream),
            _ => {}
        }
    }
}

pub fn simplify_page(document: &mut Document, page: ObjectId) -> Result<()> {
    let text = only_text(&document.get_page_content(page)?)?;
    let stream = document.add_object(Stream::new(Dictionary::new(), text));

    document.get_dictionary_mut(page)?.set("Contents", stream);
    Ok(())
}

fn simplify_form(form: &mut Stream) -> Result<()> {
    let text = only_text(&form.get_plain_content()?)?;
    form.set_plain_content(text);
    Ok(())
}

fn only_text(content: &[u8]) -> Result<Vec<u8>> {
    let mut operations = Vec::new();
    for mut operation in Content::decode(content)?.operations {
        match operation.operator.as_str() {
            // Both show their last operand on the next line.
            "'" | "\"" => {
                let shown = operation.operands.pop().into_iter().collect();
                operations.push(Operation::new("T*", Vec::new()));
                operations.push(Operation::new("Tj", shown));
            }
            operator if FOR_TEXT.contains(&operator) => operations.push(operation),
            _ => {}
        }
    }
    Ok(Content { operations }.encode()?)
}
