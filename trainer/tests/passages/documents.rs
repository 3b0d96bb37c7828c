//! Manuals as PDF files and web pages.

use hcnn_pipeline::read::passages::{self, Manual};
use hcnn_pipeline::read::{ReadOptions, Source};

/// A PDF with these pages' operators. `/R` is a regular font and `/B` a bold one; `/P` is a picture,
/// and `/F` a form with the operators `form`.
fn pdf(pages: &[String], form: &str) -> Vec<u8> {
    let stream = |more: &str, text: &str| {
        format!("<<{more}/Length {}>>stream\n{text}\nendstream", text.len())
    };
    let font =
        |name| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>");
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
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/Contents {} 0 R>>",
            objects.len() + 2
        ));
        objects.push(stream("", page));
    }
    let size = objects.len() + 1;
    let (mut file, mut table) = (
        "%PDF-1.4\n".to_owned(),
        format!("xref\n0 {size}\n0000000000 65535 f \n"),
    );
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF",
        file.len()
    )
    .into()
}

fn line(font: &str, y: usize, text: &str) -> String {
    format!("BT {font} Tf 70 {y} Td [({text})] TJ ET\n")
}

fn read(name: &str, file: &[u8]) -> hcnn_pipeline::Result<Manual> {
    passages::read(&Source::new(name, file)?, &ReadOptions::default())
}

fn fields(manual: &Manual) -> Vec<[&str; 3]> {
    (manual
        .passages
        .iter()
        .map(|own| [&*own.id, &*own.title, &*own.text]))
    .collect()
}

fn manual() -> Vec<u8> {
    let bodies = [
        vec![
            line("/R 10", 700, "Brakes . . . . . . . 2"),
            line("/B 16", 600, "Tyres"),
            line(
                "/R 10",
                570,
                "Check the pres)20(sure)-300(each week, and be-",
            ),
            line("/R 10", 558, "fore every long ride of the year."),
            line("/R 10", 530, "A soft tyre wears out quickly, and so"),
        ],
        vec![
            line("/R 10", 600, "does the caf\\351 racer's rear rim."),
            line("/B 16", 560, "Brakes"),
            line("/B 10", 530, "Pads"),
            line("/R 10", 516, "Change them like this:"),
            line("/R 10", 504, "1. Undo the pin."),
            "q 1 0 0 1 0 -8 cm /F Do Q BT /R 60 Tf 1 1 -1 1 90 90 Tm (DRAFT) Tj ET ".into(),
        ],
        vec!["/P Do ".into()],
    ];
    let pages = (1..).zip(bodies).map(|(number, body)| {
        line("/R 8", 800, "Bicycle manual")
            + &body.concat()
            + &line("/R 8", 30, &format!("Page {number} of 3"))
    });
    pdf(
        &Vec::from_iter(pages),
        &line("/R 10", 500, "2. Pull them out."),
    )
}

#[test]
fn a_pdf_keeps_its_pages_and_sections_and_loses_its_margins() {
    let manual = read("a.pdf", &manual()).unwrap();
    assert_eq!(
        fields(&manual),
        [
            [
                "page-1/tyres",
                "Tyres",
                "Check the pressure each week, and before every long ride of the year."
            ],
            [
                "page-1/tyres/2",
                "Tyres",
                "A soft tyre wears out quickly, and so does the café racer's rear rim."
            ],
            [
                "page-2/pads",
                "Brakes / Pads",
                "Change them like this:\n\n1. Undo the pin.\n2. Pull them out."
            ],
        ]
    );
    assert!(manual.notes[0].ends_with("as scans are: 3"));
    assert!(manual.notes[1].contains("6 lines of running headers"));
}

#[test]
fn a_pdf_that_cannot_be_read_is_refused_with_the_cause() {
    let stamped = format!("/P Do {}", line("/R 8", 30, "Scanned by X"));
    let endless = "/F Do ".repeat(20);
    for (file, cause) in [
        (pdf(&[stamped], ""), "is a scanned PDF"),
        (
            pdf(&[line("/C 10", 30, "abcdefgh")], ""),
            "which letters its fonts draw",
        ),
        (
            pdf(std::slice::from_ref(&endless), &endless),
            "expands to more than 128 MiB",
        ),
        (b"%PDF-1.4".into(), "cannot be read as a PDF"),
    ] {
        let error = read("a.pdf", &file).unwrap_err().to_string();
        assert!(
            error.starts_with("a.pdf ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_web_page_is_cut_like_markdown() {
    let page = "<nav>Home</nav><h1>Guide</h1><ul><li><a href=#t>Tyres</a></ul><h2 id=t>Tyres ¶</h2><p>Pump them.\
        <table><tr><td>Front<td>3 bar<tr><td>Rear<td>4 bar</table><p><b>Valves</b><p>Keep the caps on.<pre>\na  b</pre>";
    let manual = read("a.html", page.as_bytes()).unwrap();
    assert_eq!(
        fields(&manual),
        [
            ["t", "Tyres", "Pump them.\n\nFront | 3 bar\nRear | 4 bar"],
            ["valves", "Tyres / Valves", "Keep the caps on.\n\na  b"]
        ]
    );
}
