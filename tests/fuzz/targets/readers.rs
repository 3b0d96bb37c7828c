//! Any file of questions or passages, `trainer.toml` or checkpoint is read, or refused in words that
//! are safe to print.
//!
//! The input's first line holds the file's extension and, after a space, a letter for each option.
#![no_main]

use std::io::{Cursor, Write};

use hcnn_pipeline::edit::converted;
use hcnn_pipeline::learn::Checkpoint;
use hcnn_pipeline::read::script::Directory;
use hcnn_pipeline::read::{ReadOptions, Source, passages, read_bytes, unlabelled};
use hcnn_project::project::Project;

use zip::write::{SimpleFileOptions, ZipWriter};

const DIALOGFLOW: [&str; 5] = [
    "agent.json",
    "intents/a.json",
    "intents/a_usersays_en.json",
    "intents/b.json",
    "intents/b_usersays_en.json",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (first_line, file) = cut(input, b'\n');
    let (extension, letters) = cut(first_line, b' ');
    let name = format!("file.{}", String::from_utf8_lossy(extension));
    // An archive's parts have a `~` between them.
    let pieces = file.split(|&byte| byte == b'~');
    let file = match extension {
        b"xlsx" => workbook(file),
        b"docx" => archive(
            ["word/document.xml", "word/styles.xml", "word/numbering.xml"]
                .into_iter()
                .zip(pieces),
        ),
        b"ods" => archive(["content.xml"].into_iter().zip(pieces)),
        b"zip" => archive(DIALOGFLOW.into_iter().zip(pieces)),
        _ => file.to_vec(),
    };
    let has = |letter| letters.contains(&letter);
    let mut options = ReadOptions::default();
    options.no_header = has(b'h');
    options.fill_down = has(b'f');
    options.encoding = has(b'e').then(|| "windows-1252".into());
    options.question_column = has(b'q').then(|| "B".into());
    options.fold = has(b't').then(|| "train".into());
    options.decline.extend(has(b'd').then(|| "o*".into()));

    let result = if extension == b"toml" {
        Source::new(&name, &file[..]).and_then(|source| Ok(Project::parse(&source).map(drop)?))
    } else if extension == b"ckpt" {
        let checksum = hcnn::format::CRC.checksum(&file).to_le_bytes();
        let header = [b'H', b'C', b'K', b'P', 1 + u8::from(has(b'2')), 0, 0, 0];
        Checkpoint::from_bytes(&[&header, &checksum[..], &file].concat()).map(drop)
    } else if has(b'p') {
        Source::new(&name, &file[..]).and_then(|source| passages::read(&source, &options).map(drop))
    } else if has(b'r') {
        Source::new(&name, &file[..])
            .and_then(|source| Directory::read(&source, &options).map(drop))
    } else if has(b'u') {
        Source::new(&name, &file[..])
            .and_then(|source| unlabelled::read(&source, &options).map(drop))
    } else {
        read_bytes(&name, &file, &options).map(|data| {
            let mut answers = data.questions.iter().filter_map(|question| question.answer);
            assert!(answers.all(|answer| answer < data.answers.len()));
            (data.notes.iter().chain(&data.summaries)).for_each(|note| check_printable(note));
            drop(converted(&data));
        })
    };
    if let Err(error) = result {
        check_printable(&format!("{error:#}"));
    }
});

fn check_printable(message: &str) {
    let is_control = |character: char| character.is_control() && character != '\n';
    assert!(!message.contains(is_control), "{message:?}");
}

fn cut(bytes: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == separator);
    (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    )
}

/// Packs a line that holds a number format, and then a sheet's XML. After a `~` each, the shared
/// texts, the styles and the list of sheets may follow. A mutated archive would never get past its
/// checksums; the extension `xlsm` tries that.
fn workbook(input: &[u8]) -> Vec<u8> {
    let (format, rest) = cut(input, b'\n');
    let mut given = rest.split(|&byte| byte == b'~');
    let styles = [
        br#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode=""#,
        format,
        br#""/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>"#,
    ]
    .concat();
    let parts: [(&str, &[u8]); 6] = [
        ("_rels/.rels", br#"<Relationships><Relationship Id="w" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#),
        ("xl/_rels/workbook.xml.rels", br#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>"#),
        ("xl/worksheets/sheet1.xml", given.next().unwrap_or_default()),
        ("xl/sharedStrings.xml", given.next().unwrap_or(b"<sst/>")),
        ("xl/styles.xml", given.next().unwrap_or(&styles)),
        ("xl/workbook.xml", given.next().unwrap_or(br#"<workbook><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>"#)),
    ];
    archive(parts)
}

fn archive<'a>(parts: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, stored).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
