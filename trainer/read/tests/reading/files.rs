//! Makes files in the formats that are not text.

use std::io::{Cursor, Write};

/// One of `tests/files`.
#[allow(clippy::disallowed_methods)]
pub fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Uncompressed, so that a test can find a text in it.
pub fn zipped(parts: &[(impl AsRef<str>, impl AsRef<str>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in parts {
        archive.start_file(name.as_ref(), options).unwrap();
        archive.write_all(text.as_ref().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A Word document of these paragraphs and tables. List 1 has numbers, and list 2 letters from c.
pub fn word(body: &str) -> Vec<u8> {
    let styles = r#"<w:styles><w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>
        <w:style w:styleId="Own"><w:basedOn w:val="Titre2"/></w:style>
        <w:style w:styleId="TM1"><w:name w:val="toc 1"/></w:style></w:styles>"#;
    let lists = r#"<numbering><abstractNum abstractNumId="3"><lvl ilvl="0"><numFmt val="decimal"/></lvl>
        </abstractNum><num numId="1"><abstractNumId val="3"/></num><num numId="2"><abstractNumId val="3"/>
        <lvlOverride ilvl="0"><startOverride val="3"/><lvl ilvl="0"><numFmt val="lowerLetter"/></lvl>
        </lvlOverride></num></numbering>"#;
    zipped(&[
        ("word/styles.xml", styles),
        ("word/numbering.xml", lists),
        ("word/document.xml", &format!("<body>{body}</body>")),
    ])
}

/// An OpenDocument sheet of these `rows`, under a header.
pub fn ods(rows: &str) -> Vec<u8> {
    let header = "<table-row><table-cell><p>Question</p></table-cell><table-cell><p>Answer</p></table-cell></table-row>";
    zipped(&[("content.xml", format!("<table>{header}{rows}</table>"))])
}

/// A PDF from lines that are operators, or else a text after its x, y, font and size.
///
/// The line `page` starts the next page, and `form` the form `/F`. `/P` is a picture. `/R` is a regular
/// font, `/B` a bold one, and `/C` names no letters.
pub fn pdf(lines: &str) -> Vec<u8> {
    let operators = |line: &str| match Vec::from_iter(line.splitn(5, ' '))[..] {
        [x, y, font, size, text] if x.parse::<u32>().is_ok() => {
            format!("BT {font} {size} Tf {x} {y} Td [({text})] TJ ET\n")
        }
        _ => format!("{line}\n"),
    };
    let stream = |more: &str, lines: &str| {
        let text = String::from_iter(lines.lines().map(operators));
        format!("<<{more}/Length {}>>stream\n{text}\nendstream", text.len())
    };
    let font =
        |name| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>");
    let (pages, form) = lines.split_once("\nform\n").unwrap_or((lines, ""));
    let pages = Vec::from_iter(pages.split("\npage\n"));
    let kids = String::from_iter((0..pages.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)));
    let (regular, bold, count) = (font("Helvetica"), font("Helvetica-Bold"), pages.len());
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type/Pages/Count {count}/Kids[{kids}]/Resources<</Font<</R{regular}/B{bold}/C\
             <</Type/Font/Subtype/Type0/Encoding/Identity-H/DescendantFonts[<<>>]>>>>/XObject<</P 3 0 R/F 4 0 R>>>>>>"
        ),
        stream("/Subtype/Image", ""),
        stream("/Subtype/Form", form),
    ];
    for page in pages {
        let next = objects.len() + 2;
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {next} 0 R>>"));
        objects.push(stream("", page));
    }
    let (size, mut file, mut table) = (objects.len() + 1, "%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let end = format!(
        "trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF",
        file.len()
    );
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{table}{end}").into()
}
