//! Each kind of file, in each form that people save it in.

mod converting;
mod damaged_workbooks;
mod documents;
mod intents;
mod json;
mod limits;
mod markdown;
mod plain_formats;
mod rasa;
mod synonyms;
mod tables;
mod triggers;
mod workbooks;

use std::io::{Cursor, Write};

use clap::Parser;
use hcnn_read::read::{self as data, Dataset, ReadOptions};

/// A file's name and the options to read it with, as typed on a command line.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct Typed {
    name: String,
    #[command(flatten)]
    options: ReadOptions,
}

fn try_read(typed: &str, file: impl AsRef<[u8]>) -> hcnn_read::Result<Dataset> {
    let Typed { name, options } =
        Typed::try_parse_from(typed.split(' ')).map_err(anyhow::Error::from)?;
    data::read_bytes(&name, file.as_ref(), &options)
}

#[track_caller]
fn read(typed: &str, file: impl AsRef<[u8]>) -> Dataset {
    try_read(typed, file).unwrap()
}

/// Each question as `question > label`, with ` = text` if there is one.
fn pairs(data: &Dataset) -> Vec<String> {
    let pair = |question: &data::Question| match question.answer.map(|index| &data.answers[index]) {
        None => format!("{} > DECLINE", question.text),
        Some(data::Answer { label, text: None }) => format!("{} > {label}", question.text),
        Some(data::Answer {
            label,
            text: Some(text),
        }) => format!("{} > {label} = {text}", question.text),
    };
    data.questions.iter().map(pair).collect()
}

fn lines(data: &Dataset) -> Vec<usize> {
    data.questions
        .iter()
        .map(|question| question.place.line)
        .collect()
}

#[track_caller]
fn assert_reads(typed: &str, file: impl AsRef<[u8]>, expected: &[&str]) {
    let shown = String::from_utf8_lossy(file.as_ref()).into_owned();
    assert_eq!(pairs(&read(typed, file)), expected, "from {shown:?}");
}

/// Also with Windows' line ends, in UTF-16, with decomposed accents, and under a name in capitals.
#[track_caller]
fn assert_reads_however_saved(name: &str, file: &str, expected: &[&str]) {
    assert_reads(name, file, expected);
    assert_reads(
        &name.to_uppercase(),
        file.replace('é', "e\u{301}"),
        expected,
    );
    let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes);
    assert_reads(name, Vec::from_iter(utf16), expected);
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(*name, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_refuses(typed: &str, file: impl AsRef<[u8]>, expected: &[&str]) {
    let message = format!(
        "{:#}",
        try_read(typed, file).map(|data| pairs(&data)).unwrap_err()
    );
    for part in expected {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

fn read_together(files: &[(&str, &str)]) -> hcnn_read::Result<Dataset> {
    let sources = files
        .iter()
        .map(|(name, text)| data::Source::new(name, text.as_bytes()));
    data::read(sources, &ReadOptions::default())
}
