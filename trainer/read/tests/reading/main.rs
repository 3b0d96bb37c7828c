//! Each kind of file, in each form that people save it in.

mod cases;
mod converting;
mod dialogflow;
mod files;
mod hours;
mod joining;
mod limits;
mod workbooks;

use clap::Parser;
use hcnn_read::message::shortened;
use hcnn_read::read::{self as data, Dataset, ReadOptions, Source};

/// Names for a file and the options to read it with, as typed on a command line.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct Typed {
    names: Vec<String>,
    #[command(flatten)]
    options: ReadOptions,
}

fn try_read(typed: &str, file: impl AsRef<[u8]>) -> hcnn_read::Result<Dataset> {
    let Typed { names, options } = Typed::parse_from(typed.split(' '));
    data::read_bytes(&names[0], file.as_ref(), &options)
}

#[track_caller]
fn read(typed: &str, file: impl AsRef<[u8]>) -> Dataset {
    try_read(typed, file).unwrap()
}

fn each<T>(items: &[T], shown: impl Fn(&T) -> String) -> Vec<String> {
    items.iter().map(shown).collect()
}

/// Each question as `question > label`, with ` = text` if there is one.
fn pairs(data: &Dataset) -> Vec<String> {
    each(&data.questions, |own| {
        let answer = own.answer.map(|index| &data.answers[index]);
        let text = answer.and_then(|own| Some(format!(" = {}", own.text.as_ref()?)));
        let label = answer.map_or("DECLINE", |own| &own.label);
        format!("{} > {label}{}", own.text, text.unwrap_or_default())
    })
}

/// Each trigger as `line: phrase > label`.
fn triggers(data: &Dataset) -> Vec<String> {
    each(&data.triggers, |own| {
        let label = own.answer.map_or("DECLINE", |i| &data.answers[i].label);
        format!("{}: {} > {label}", own.place.line, own.phrase)
    })
}

#[track_caller]
fn assert_refuses(typed: &str, file: impl AsRef<[u8]>, expected: &[&str]) {
    let message = try_read(typed, file).unwrap_err().to_string();
    for part in expected {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}
