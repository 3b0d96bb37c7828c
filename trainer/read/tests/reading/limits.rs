//! Files that are too large, or would become so.

use hcnn_read::read::limits::{MAX_ANSWERS, MAX_COLUMNS, MAX_DIRECTORY_ROWS, MAX_ROW_BYTES};
use hcnn_read::read::{passages, script::Directory};

use crate::*;

fn manual(text: &str) -> hcnn_read::Result<passages::Manual> {
    passages::read(&Source::new("a.txt", text.as_bytes())?, &Default::default())
}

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
    let wide = format!("question,answer\nq,a{}", ",".repeat(MAX_COLUMNS));
    assert_refuses("a.csv", wide, &["16384 columns"]);
    assert_refuses("a.yml", "[".repeat(100_000), &["64 deep"]);
}

#[test]
fn a_model_holds_65535_answers_and_65534_rows() {
    let file = String::from_iter((0..MAX_ANSWERS).map(|own| format!("__label__{own} q\n")));
    assert_eq!(read("a.txt", &file).answers.len(), MAX_ANSWERS);
    let expected = ["a.txt:65536", "more than 65535 answers"];
    assert_refuses("a.txt", file + "__label__x q", &expected);
    let error = manual(&"One.\n\n".repeat(MAX_ANSWERS + 1)).unwrap_err();
    assert!(error.to_string().contains("at most 65535"));
    let table = "name\n".to_owned() + &"Ann\n".repeat(MAX_DIRECTORY_ROWS + 1);
    let table = Source::new("a.csv", table.as_bytes()).unwrap();
    let error = Directory::read(&table, &Default::default()).unwrap_err();
    assert!(error.to_string().contains("a model holds 65534"));
}

#[test]
fn a_headings_length_does_not_depend_on_how_its_accents_are_saved() {
    let [composed, decomposed] =
        ["é", "e\u{301}"].map(|own| manual(&(own.repeat(80) + "\n\nOne.")));
    assert_eq!(composed.unwrap().passages, decomposed.unwrap().passages);
}

#[test]
fn a_small_file_that_expands_too_far_is_refused() {
    let aliases = (1..30).map(|own| format!("- &a{own} [*a{0}, *a{0}]\n", own - 1));
    let yaml = format!("- &a0 {}\n{}", "a".repeat(9999), String::from_iter(aliases));
    // The central directory states each part's size, 24 bytes into its entry.
    let stating = |size: u32| {
        let mut file = files::word("");
        let entry = file.windows(4).rposition(|own| own == b"PK\x01\x02");
        file[entry.unwrap() + 24..][..4].copy_from_slice(&size.to_le_bytes());
        file
    };
    for (name, file) in [
        ("a.yml", yaml.into()),
        ("a.docx", stating(129 << 20)),
        ("a.xls", repeating_xls()),
    ] {
        assert_refuses(name, file, &[name, "expands to more than 128 MiB"]);
    }
    assert_refuses("a.docx", stating(9), &["cannot be read as a Word document"]);
}

/// Many cells share one long text. calamine could not open it, so it must be refused before that.
fn repeating_xls() -> Vec<u8> {
    let record = |kind: u16, body: &[u8]| {
        [
            &kind.to_le_bytes(),
            &(body.len() as u16).to_le_bytes(),
            body,
        ]
        .concat()
    };
    let text = [&[0; 8][..], &8000_u16.to_le_bytes(), &[0], &[b'a'; 8000]].concat();
    let (start, text) = (record(0x809, &[0, 6]), record(0xfc, &text));
    let sheet = record(
        0x85,
        &(start.len() as u32 + 12 + text.len() as u32).to_le_bytes(),
    );
    let cells = record(0xfd, &[0; 10]).repeat(20_000);
    let stream = [start.clone(), sheet, text, record(0x0a, &[]), start, cells].concat();
    let mut file = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
    std::io::Write::write_all(&mut file.create_stream("Workbook").unwrap(), &stream).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn messages_carry_no_control_sequences() {
    let error = try_read("\x1b[2J.csv", "\x1b[31m,b\n").unwrap_err();
    assert!(!error.to_string().contains('\x1b'));
}

#[test]
fn an_unknown_encoding_or_delimiter_is_refused() {
    for (option, cause) in [
        ("--encoding=ansi", "\"ansi\" is not known"),
        ("--delimiter=;;", "one ASCII character"),
    ] {
        let error = Typed::try_parse_from([option]).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
