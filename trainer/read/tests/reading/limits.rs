use hcnn_read::read::limits::{MAX_ANSWERS, MAX_COLUMNS, MAX_ROW_BYTES};

use crate::*;

#[test]
fn a_long_row_is_refused_by_its_line() {
    let long = "a".repeat(MAX_ROW_BYTES + 1);
    for (name, file) in [
        ("a.csv", format!("question,answer\nq,{long}\n")),
        ("a.jsonl", format!("\n[\"{long}\", \"a\"]")),
        ("a.txt", format!("\n__label__a {long}")),
        ("a.md", format!("\n# q?\n{long}")),
    ] {
        assert_refuses(name, file, &[&format!("{name}:2"), "longer than 1 MiB"]);
    }
    assert_refuses(
        "a.csv",
        format!("question,answer\nq,a{}", ",".repeat(MAX_COLUMNS)),
        &["16384 columns"],
    );
    assert_refuses("a.yml", "[".repeat(100_000), &["64 deep"]);
}

#[test]
fn a_model_holds_65535_answers() {
    let file: String = (0..MAX_ANSWERS)
        .map(|answer| format!("__label__{answer} q\n"))
        .collect();
    assert_eq!(read("a.txt", &file).answers.len(), MAX_ANSWERS);
    assert_refuses(
        "a.txt",
        file + "__label__x q",
        &["a.txt:65536", "more than 65535 answers"],
    );
}

#[test]
fn a_small_file_that_expands_too_far_is_refused() {
    let cells = r#"<table-row number-rows-repeated="999999"><table-cell number-columns-repeated="999"><p>a</p></table-cell></table-row>"#;
    let aliases = (1..30).map(|own| format!("- &a{own} [*a{0}, *a{0}]\n", own - 1));
    let yaml = format!("- &a0 {}\n{}", "a".repeat(9999), String::from_iter(aliases));
    // The central directory states each part's size, 24 bytes into its entry.
    let stating = |size: u32| {
        let mut file = documents::word("");
        let entry = file
            .windows(4)
            .rposition(|own| own == b"PK\x01\x02")
            .unwrap();
        file[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        file
    };
    for (name, file) in [
        ("a.ods", documents::ods(cells)),
        ("a.yml", yaml.into()),
        ("a.docx", stating(129 << 20)),
    ] {
        assert_refuses(name, file, &[name, "expands to more than 128 MiB"]);
    }
    assert_refuses("a.docx", stating(9), &["cannot be read as a Word document"]);
}
