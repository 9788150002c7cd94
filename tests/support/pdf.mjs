// Small PDFs with one font. An object's number is its place in the file, from 1.

const FIRST_PAGE_OBJECT = 6;

/**
 * A PDF with a page for each string of hex codes. The font says what the codes mean by the name of
 * its `encoding`, and by a `toUnicode` map if there is one.
 */
export function pdf({ pages, encoding, toUnicode = "" }) {
  const kids = pages.map((_, index) => `${pageObject(index)} 0 R`).join(" ");
  const mapping = toUnicode ? `/${encoding} /ToUnicode 5 0 R` : `/${encoding}`;

  return assemble([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] >>`,
    `<< /Type /Font /Subtype /Type0 /BaseFont /F /DescendantFonts [4 0 R] /Encoding ${mapping} >>`,
    "<< /Type /Font /Subtype /CIDFontType0 /BaseFont /F /FontDescriptor << /FontName /F >> " +
      "/CIDSystemInfo << /Ordering (Japan1) >> >>",
    stream(toUnicode),
    ...pages.flatMap(pageAndContents),
  ]);
}

/** A PDF with a line of any text on each page. */
export function pdfOf(...texts) {
  const codes = (text) => Buffer.from(text, "utf16le").swap16().toString("hex");
  return pdf({ pages: texts.map(codes), encoding: "UniJIS-UCS2-H" });
}

/**
 * A PDF whose first page says `first`, and whose second draws a form that draws `repeats` of the
 * next, to the given depth. Without a depth, the form draws itself.
 */
export function pdfOfForms(first, { depth, repeats = 1 } = {}) {
  const page = (contents) =>
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] " +
    `/Resources << /Font << /F 3 0 R >> /XObject << /X 8 0 R >> >> /Contents ${contents} 0 R >>`;
  const form = (next) =>
    stream(
      "/X Do ".repeat(repeats),
      `/Subtype /Form /Resources << /XObject << /X ${next} 0 R >> >>`,
    );
  const chain = Array.from({ length: depth ?? 0 }, (_, level) => form(9 + level));

  return assemble([
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Count 2 /Kids [4 0 R 5 0 R] >>",
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    page(6),
    page(7),
    stream(`BT /F 12 Tf 50 700 Td (${first}) Tj ET`),
    stream("/X Do"),
    ...chain,
    depth ? stream("", "/Subtype /Form") : form(8),
  ]);
}

function pageObject(index) {
  return FIRST_PAGE_OBJECT + 2 * index;
}

function pageAndContents(codes, index) {
  const page =
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >> " +
    `/Contents ${pageObject(index) + 1} 0 R >>`;
  return [page, stream(`BT /F 12 Tf 50 700 Td <${codes}> Tj ET`)];
}

function stream(body, fields = "") {
  return `<< ${fields} /Length ${body.length} >>\nstream\n${body}\nendstream`;
}

/** Numbers the objects, and adds the table of their offsets. */
function assemble(objects) {
  let body = "%PDF-1.4\n";
  let offsets = "0000000000 65535 f \n";
  for (const [index, object] of objects.entries()) {
    offsets += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }

  const size = objects.length + 1;
  const table = `xref\n0 ${size}\n${offsets}`;
  const trailer = `trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return body + table + trailer;
}
