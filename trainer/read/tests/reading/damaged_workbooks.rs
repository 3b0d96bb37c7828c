use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{Format, Workbook};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::*;

const REMEDY: &str = "Save it again as .xlsx";

/// A small workbook with `new` for each `old` in its XML, uncompressed and with true checksums.
fn edited(old: &str, new: &str) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["Question", "Answer"]).unwrap();
    sheet.write_column(1, 0, ["q", "r", "s"]).unwrap();
    sheet
        .merge_range(1, 1, 2, 1, "At nine", &Format::new())
        .unwrap();
    let price = Format::new().set_num_format("0.000");
    sheet.write_with_format(3, 1, 4.5, &price).unwrap();

    let mut archive = ZipArchive::new(Cursor::new(book.save_to_buffer().unwrap())).unwrap();
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut part, mut xml) = (archive.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut xml).unwrap();
        copy.start_file(part.name().unwrap(), stored).unwrap();
        copy.write_all(xml.replace(old, new).as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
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
        assert_refuses(
            "a.xlsx",
            edited(old, new),
            &["a.xlsx cannot be read", REMEDY],
        );
    }
}

#[test]
fn impossible_values_are_refused_by_cell() {
    for (old, new) in [
        ("<v>4.5<", "<v>NaN<"),
        ("<v>4.5<", "<v>1e999<"),
        ("0.000", &"0".repeat(300)),
    ] {
        assert_refuses("a.xlsx", edited(old, new), &["cell B4", "as text"]);
    }
}

#[test]
fn a_false_count_of_texts_reserves_no_memory() {
    let file = edited("uniqueCount=\"", "uniqueCount=\"99999999999999");
    assert_reads("a.xlsx", file, &["q > At nine", "r > At nine", "s > 4.500"]);
}

#[test]
fn a_changed_byte_or_a_cut_is_noticed() {
    let mut file = edited("", "");
    for length in (0..file.len()).step_by(997) {
        assert_refuses("a.xlsx", &file[..length], &[REMEDY]);
    }
    let letter = file.windows(7).position(|text| text == b"At nine").unwrap();
    file[letter + 3] = b'w';
    assert_refuses("a.xlsx", file, &["checksum", REMEDY]);
}
