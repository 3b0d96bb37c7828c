use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

use crate::*;

/// A workbook with the header in row 1, then whatever `fill` writes.
fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Workbook {
    let mut workbook = Workbook::new();
    fill(
        workbook
            .add_worksheet()
            .write_row(0, 0, ["Question", "Answer"])
            .unwrap(),
    );
    workbook
}

fn saved(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    workbook(fill).save_to_buffer().unwrap()
}

fn with_number(number: f64, format: &Format) -> Vec<u8> {
    saved(|sheet| {
        sheet
            .write(1, 0, "q")
            .unwrap()
            .write_with_format(1, 1, number, format)
            .unwrap();
    })
}

#[test]
fn numbers_read_as_displayed() {
    for (number, code, displayed) in [
        (42.0, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (447_700_900_123.0, "General", "447700900123"),
        (12.5, "\"£\"#,##0.00", "£12.50"),
        (1234.5, "[$$-409]#,##0.00", "$1,234.50"),
        (12.5, "#,##0.00\\ [$€-407]", "12.50 €"),
        (
            12.5,
            r#"_-"£"* #,##0.00_-;\-"£"* #,##0.00_-;_-"£"* "-"??_-;_-@_-"#,
            "£12.50",
        ),
        (0.15, "0%", "15%"),
        (501.0, "00000", "00501"),
        (9.5 / 24.0, "hh:mm", "09:30"),
        (17.5 / 24.0, "h:mm AM/PM", "5:30 PM"),
        (45_352.0, "dd/mm/yyyy", "01/03/2024"),
        (45_352.0, "[$-809]d mmmm yyyy;@", "1 March 2024"),
    ] {
        let file = with_number(number, &Format::new().set_num_format(code));
        assert_eq!(
            pairs(&read("a.xlsx", file)),
            [format!("q > {displayed}")],
            "{code}"
        );
    }
}

#[test]
fn regional_formats_and_errors_are_refused_by_cell() {
    for format in [
        Format::new().set_num_format_index(14),
        Format::new().set_num_format("[$-F800]dddd, mmmm dd, yyyy"),
        Format::new().set_num_format("[$-407]d. mmmm"),
    ] {
        assert_refuses(
            "a.xlsx",
            with_number(45_352.0, &format),
            &["a.xlsx:2", "cell B2", "as text"],
        );
    }
    let error = |column| {
        saved(|sheet| {
            sheet.write_row(1, 0, ["q", "a"]).unwrap();
            sheet
                .write(1, column, Formula::new("=NA()").set_result("#N/A"))
                .unwrap();
        })
    };
    assert_refuses("a.xlsx", error(1), &["cell B2", "#N/A"]);
    assert_reads("a.xlsx", error(2), &["q > a"]);
}

#[test]
fn a_merged_answer_covers_its_rows_and_no_more() {
    let file = saved(|sheet| {
        sheet
            .merge_range(1, 0, 1, 1, "Visiting", &Format::new())
            .unwrap();
        sheet.write_column(2, 0, ["q", "r", "s"]).unwrap();
        sheet
            .merge_range(2, 1, 3, 1, "Nine\r\nto five", &Format::new())
            .unwrap();
    });
    assert_refuses("a.xlsx", &file, &["cell B5", "--fill-down"]);
    let data = read("a.xlsx --fill-down", &file);
    assert_eq!(
        pairs(&data),
        ["q", "r", "s"].map(|question| format!("{question} > Nine\nto five"))
    );
    assert_eq!(
        data.notes,
        ["a.xlsx:2: left out a heading between the rows"]
    );
}

#[test]
fn several_sheets_need_a_choice() {
    let mut book = workbook(|sheet| {
        sheet.write_row(1, 0, ["q", "a"]).unwrap();
    });
    book.add_worksheet();
    assert_reads("a.xlsx", book.save_to_buffer().unwrap(), &["q > a"]);

    book.add_worksheet()
        .set_name("Read me")
        .unwrap()
        .write(0, 0, "Keep it short")
        .unwrap();
    let data = read("a.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(pairs(&data), ["q > a"]);
    assert!(data.notes[0].contains("left out the sheet \"Read me\""));

    let rows = [["Our FAQ", ""], ["text", "label"], ["r", "b"]];
    book.add_worksheet()
        .set_name("Shop")
        .unwrap()
        .write_row_matrix(2, 3, rows)
        .unwrap();
    let file = book.save_to_buffer().unwrap();
    assert_refuses(
        "a.xlsx",
        &file,
        &["\"Sheet1\", \"Read me\", \"Shop\"", "--sheet"],
    );
    assert_refuses("a.xlsx --sheet cafe", &file, &["no sheet \"cafe\""]);
    let shop = read("a.xlsx --sheet shop", &file);
    assert_eq!(
        (pairs(&shop), lines(&shop)),
        (vec!["r > b".to_owned()], vec![5])
    );
}

#[test]
fn a_stray_cell_in_the_last_corner_is_only_noted() {
    let file = saved(|sheet| {
        sheet
            .write_row(1, 0, ["q", "a"])
            .unwrap()
            .write(1_048_575, 16_383, "x")
            .unwrap();
    });
    assert_eq!(
        read("a.xlsx", file).notes,
        ["a.xlsx:1048576: left out a row with neither question nor answer"]
    );
}

#[test]
fn other_files_are_not_taken_for_workbooks() {
    assert_refuses(
        "a.xlsx",
        "question,answer\n",
        &["cannot be read as a workbook"],
    );
    assert_refuses("a.numbers", "", &["Save it as .xlsx"]);
}
