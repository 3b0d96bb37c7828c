//! Workbooks that are made here, whole or damaged.

use std::io::{Cursor, read_to_string};

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet, XlsxError};

use crate::*;

type Filled<'a> = Result<&'a mut Worksheet, XlsxError>;

const DAMAGED: [&str; 2] = ["a.xlsx cannot be read", "damaged or locked. Save it again"];

/// A workbook with the header in row 1, then whatever `fill` writes.
fn saved(fill: impl FnOnce(&mut Worksheet) -> Filled<'_>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    fill(sheet.write_row(0, 0, ["Question", "Answer"]).unwrap()).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn with_number(number: f64, format: &Format) -> Vec<u8> {
    saved(|own| {
        own.write(1, 0, "q")?
            .write_with_format(1, 1, number, format)
    })
}

/// A workbook of these sheets: each one's name, and its rows with commas between their cells.
fn of_sheets(sheets: &[[&str; 2]]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for &[name, rows] in sheets {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        let rows = rows.lines().map(|row| row.split(','));
        sheet.write_row_matrix(0, 0, rows).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

/// A small workbook with `new` for each `old` in its XML, and with true checksums.
fn edited(old: &str, new: &str) -> Vec<u8> {
    let file = saved(|sheet| {
        sheet.write_column(1, 0, ["q", "r", "s"])?;
        sheet.merge_range(1, 1, 2, 1, "At nine", &Format::new())?;
        sheet.write_with_format(3, 1, 4.5, &Format::new().set_num_format("0.000"))
    });
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    let parts = (0..archive.len()).map(|index| {
        let part = archive.by_index(index).unwrap();
        let name = part.name().unwrap().into_owned();
        (name, read_to_string(part).unwrap().replace(old, new))
    });
    files::zipped(&Vec::from_iter(parts))
}

#[test]
fn numbers_read_as_displayed() {
    let accounts = r#"_-"£"* #,##0.00_-;\-"£"* #,##0.00_-;_-"£"* "-"??_-;_-@_-"#;
    for (number, code, displayed) in [
        (42.0, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (447_700_900_123.0, "General", "447700900123"),
        (12.5, "\"£\"#,##0.00", "£12.50"),
        (1234.5, "[$$-409]#,##0.00", "$1,234.50"),
        (12.5, "#,##0.00\\ [$€-407]", "12.50 €"),
        (12.5, accounts, "£12.50"),
        (0.15, "0%", "15%"),
        (501.0, "00000", "00501"),
        (9.5 / 24.0, "hh:mm", "09:30"),
        (17.5 / 24.0, "h:mm AM/PM", "5:30 PM"),
        (45_352.0, "dd/mm/yyyy", "01/03/2024"),
        (45_352.0, "[$-809]d mmmm yyyy;@", "1 March 2024"),
    ] {
        let file = with_number(number, &Format::new().set_num_format(code));
        assert_eq!(pairs(&read("a.xlsx", file)), [format!("q > {displayed}")]);
    }
}

#[test]
fn regional_formats_errors_and_impossible_values_are_refused_by_cell() {
    for format in [
        Format::new().set_num_format_index(14),
        Format::new().set_num_format("[$-F800]dddd, mmmm dd, yyyy"),
        Format::new().set_num_format("[$-407]d. mmmm"),
    ] {
        let file = with_number(45_352.0, &format);
        assert_refuses("a.xlsx", file, &["a.xlsx:2", "cell B2", "as text"]);
    }
    let failed = Formula::new("=NA()").set_result("#N/A");
    let error = |at| saved(|own| own.write_row(1, 0, ["q", "a"])?.write(1, at, &failed));
    assert_refuses("a.xlsx", error(1), &["cell B2", "#N/A"]);
    assert_eq!(pairs(&read("a.xlsx", error(2))), ["q > a"]);
    let long = "0".repeat(300);
    for (old, new) in [(">4.5<", ">NaN<"), (">4.5<", ">1e999<"), ("0.000", &long)] {
        assert_refuses("a.xlsx", edited(old, new), &["cell B4", "as text"]);
    }
}

#[test]
fn a_merged_answer_covers_its_rows_and_no_more() {
    let file = saved(|sheet| {
        sheet.merge_range(1, 0, 1, 1, "Visiting", &Format::new())?;
        sheet.write_column(2, 0, ["q", "r", "s"])?;
        sheet.merge_range(2, 1, 3, 1, "Nine\r\nto five", &Format::new())
    });
    assert_refuses("a.xlsx", &file, &["cell B5", "--fill-down"]);
    let data = read("a.xlsx --fill-down", &file);
    let expected = ["q", "r", "s"].map(|own| format!("{own} > Nine\nto five"));
    assert_eq!(pairs(&data), expected);
    let note = "a.xlsx:2: left out a heading between the rows";
    assert_eq!(data.notes, [note]);
    let hidden = edited("<row r=\"2\"", "<row hidden=\"1\" r=\"2\"");
    assert_eq!(pairs(&read("a.xlsx", hidden)), ["r > At nine", "s > 4.500"]);
}

#[test]
fn several_sheets_need_a_choice() {
    let sheets = [
        ["Sheet1", "Question,Answer\nq,a"],
        ["Empty", ""],
        ["Read me", "Keep it short"],
        ["Shop", "\n\n,,,Our FAQ\n,,,text,label\n,,,r,b"],
    ];
    assert_eq!(pairs(&read("a.xlsx", of_sheets(&sheets[..2]))), ["q > a"]);
    let data = read("a.xlsx", of_sheets(&sheets[..3]));
    assert_eq!(pairs(&data), ["q > a"]);
    assert!(data.notes[0].contains("left out the sheet \"Read me\""));
    let (file, names) = (of_sheets(&sheets), "\"Sheet1\", \"Read me\", \"Shop\"");
    assert_refuses("a.xlsx", &file, &[names, "--sheet"]);
    assert_refuses("a.xlsx --sheet cafe", &file, &["no sheet \"cafe\""]);
    let shop = read("a.xlsx --sheet shop", &file);
    assert_eq!(pairs(&shop), ["r > b"]);
    assert_eq!(shop.questions[0].place.line, 5);
}

#[test]
fn synonyms_are_on_the_only_sheet_or_the_one_called_so() {
    let groups = |sheets: &[_]| {
        let source = Source::new("s.xlsx", &of_sheets(sheets)[..])?;
        data::synonyms::read(&source, &ReadOptions::default())
    };
    let (faq, rows) = (["FAQ", "a,b"], "ER,emergency room; A&E\n\n,toilet,loo");
    let both = [&["ER", "emergency room", "A&E"][..], &["toilet", "loo"]];
    assert_eq!(groups(&[["Sheet1", rows]]).unwrap(), both);
    assert_eq!(groups(&[faq, ["synonyms", rows]]).unwrap(), both);
    let error = groups(&[faq, ["Words", rows]]).unwrap_err().to_string();
    assert!(error.contains("Call the one to read \"Synonyms\""));
}

#[test]
fn a_stray_cell_or_a_false_count_of_texts_reserves_no_memory() {
    let file = saved(|own| {
        own.write_row(1, 0, ["q", "a"])?
            .write(1_048_575, 16_383, "x")
    });
    let note = "a.xlsx:1048576: left out a row with neither question nor answer";
    assert_eq!(read("a.xlsx", file).notes, [note]);
    let file = edited("uniqueCount=\"", "uniqueCount=\"99999999999999");
    let expected = ["q > At nine", "r > At nine", "s > 4.500"];
    assert_eq!(pairs(&read("a.xlsx", file)), expected);
}

#[test]
fn impossible_cells_and_merges_are_refused() {
    for (old, new) in [
        ("r=\"B4\"", "r=\"Besponsstr\""),
        // In 32 bits, these two wrap round to B4.
        ("r=\"B4\"", "r=\"MWLQKWX4\""),
        ("r=\"B4\"", "r=\"B4294967300\""),
        ("r=\"B4\"", "r=\"A4\""),
        ("r=\"A4\"", "r=\"A2\""),
        ("B2:B3", "B2:B99999999999"),
        ("</mergeCells>", "<mergeCell ref=\"B3:B4\"/></mergeCells>"),
        ("sheetData>", "lost>"),
    ] {
        assert_refuses("a.xlsx", edited(old, new), &DAMAGED);
    }
}

#[test]
fn a_changed_byte_or_a_cut_is_noticed() {
    let mut file = edited("", "");
    for length in (0..file.len()).step_by(997) {
        assert_refuses("a.xlsx", &file[..length], &DAMAGED);
    }
    let letter = file.windows(7).position(|text| text == b"At nine").unwrap();
    file[letter + 3] = b'w';
    assert_refuses("a.xlsx", file, &DAMAGED);
    let file = files::stored("old-excel.xls");
    for position in (0..file.len()).step_by(3) {
        let mut damaged = file.clone();
        damaged[position] ^= 0x7f;
        if let Err(error) = try_read("a.xls", damaged) {
            assert!(error.to_string().starts_with("a.xls"), "{error}");
        }
    }
}
