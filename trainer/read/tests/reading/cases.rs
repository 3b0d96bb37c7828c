//! Runs the tables in `tests/cases`, whose inputs and expectations are model-written.
//!
//! A case is one or more inputs, and then indented lines that must hold for each of them.
//!
//! ```text
//! read a.csv --fill-down < question,answer\nq,a\nr,
//!   gives q > a && r > a
//! ```
//!
//! An input names its reader, the names to give the file, any options, and the file's content. With
//! no content it is one of `tests/files`. Besides the readers in [`outcome`], `saved` reads the file
//! in each form that it may be saved in, `cut` tries its every start and end too, and `with` adds a
//! file to the input above. `let NAME <` defines a text for the lines below it. A line that is
//! indented by four spaces is a further line of a content, or more of an expectation.

use std::collections::BTreeMap;

use hcnn_read::read::script::Directory;
use hcnn_read::read::{passages, synonyms, unlabelled};

use crate::*;

/// Lists of what a reader gave, by the words that name them in a case.
type Outcome = BTreeMap<&'static str, Vec<String>>;

#[derive(Clone)]
struct Input {
    reader: String,
    options: ReadOptions,
    files: Vec<(String, Vec<u8>)>,
}

fn outcome(
    Input {
        reader,
        options,
        files,
    }: &Input,
) -> hcnn_read::Result<Outcome> {
    let mut sources = files
        .iter()
        .map(|(name, file)| Source::new(name, &file[..]));
    if matches!(&**reader, "read" | "saved" | "cut") {
        return data::read(sources, options).map(|data| described(&data));
    }
    let (source, mut data) = (sources.next().unwrap()?, Dataset::default());
    let given = match &**reader {
        "log" => unlabelled::read(&source, options)?,
        "synonyms" => each(&synonyms::read(&source, options)?, |own| own.join("+")),
        "table" => {
            let table = Directory::read(&source, options)?;
            let names = table.ids().map(String::from).collect();
            data.set_tables(vec![table]).map(|()| names)?
        }
        _ => {
            let manual = passages::read(&source, options)?;
            data.notes = manual.notes;
            each(&manual.passages, |own| {
                [&*own.id, &own.title, &own.text].join("|")
            })
        }
    };
    Ok([("gives", given), ("noted", data.notes)].into())
}

fn described(data: &Dataset) -> Outcome {
    let is_shown = |own: &String| {
        !data
            .script
            .visitors
            .contains(own.split(" > ").next().unwrap())
    };
    let kind = |own: &String| {
        own.split_once(" for ")
            .unwrap()
            .1
            .split([':', ','])
            .next()
            .unwrap()
            .into()
    };
    Outcome::from([
        ("gives", pairs(data)),
        ("said", pairs(data)),
        ("shown", pairs(data).into_iter().filter(is_shown).collect()),
        ("unshown", data.script.visitors.iter().cloned().collect()),
        ("labels", each(&data.answers, |own| own.label.clone())),
        (
            "lines",
            each(&data.questions, |own| own.place.line.to_string()),
        ),
        (
            "splits",
            each(&data.questions, |own| format!("{:?}", own.split)),
        ),
        (
            "kinds",
            each(&data.questions, |own| format!("{:?}", own.kind)),
        ),
        ("triggers", triggers(data)),
        ("groups", each(&data.synonyms, |own| own.join("+"))),
        ("notes", data.notes.clone()),
        ("noted", data.notes.clone()),
        ("took", each(&data.summaries, kind)),
    ])
}

fn unescaped(text: &str) -> String {
    let piece = |text: &str| {
        let mut parts = text.split("\\u{");
        let first = parts.next().unwrap().to_owned();
        let whole =
            parts
                .map(|own| own.split_once('}').unwrap())
                .fold(first, |whole, (code, rest)| {
                    let letter = char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap();
                    format!("{whole}{letter}{rest}")
                });
        whole
            .replace("\\n", "\n")
            .replace("\\r", "\r")
            .replace("\\t", "\t")
    };
    Vec::from_iter(text.split("\\\\").map(piece)).join("\\")
}

/// The file that a case's `content` stands for.
fn packed(content: &str) -> Vec<u8> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    match content.split_once(':') {
        Some(("word", body)) => files::word(body),
        Some(("ods", rows)) => files::ods(rows),
        Some(("pdf", pages)) => files::pdf(pages),
        Some(("utf-16le", text)) => utf16(text, u16::to_le_bytes),
        Some(("utf-16be", text)) => utf16(text, u16::to_be_bytes),
        Some(("latin-1", text)) => text.chars().map(|own| own as u8).collect(),
        _ => content.into(),
    }
}

fn inputs(reader: &str, line: &str) -> Vec<Input> {
    let (typed, content) = line.split_once(" < ").unwrap_or((line, ""));
    let (content, typed) = (unescaped(content), Typed::parse_from(typed.split(' ')));
    let mut files = Vec::new();
    for name in typed.names {
        let file = if content.is_empty() {
            files::stored(&name)
        } else {
            packed(&content)
        };
        if reader == "saved" {
            let windows = format!("utf-16le:\u{feff}{}", content.replace('\n', "\r\n"));
            files.push((name.to_uppercase(), content.replace('é', "e\u{301}").into()));
            files.push((name.clone(), packed(&windows)));
        }
        let halves = (0..=file.len())
            .filter(|_| reader == "cut")
            .map(|at| file.split_at(at));
        for error in halves
            .flat_map(<[_; 2]>::from)
            .filter_map(|own| try_read(&name, own).err())
        {
            let error = error.to_string();
            assert!(
                error.starts_with(&name) || error.starts_with("no questions"),
                "{error}"
            );
        }
        files.push((name, file));
    }
    let input = |file| Input {
        reader: reader.into(),
        options: typed.options.clone(),
        files: vec![file],
    };
    files.into_iter().map(input).collect()
}

/// What is wrong, if `input` does not meet an expectation. Some kinds list parts, and the rest all.
fn fault(input: &Input, kind: &str, expected: &str) -> Option<String> {
    let expected = unescaped(&expected.replace("\u{1}", " "));
    let expected = Vec::from_iter(expected.split(" && ").filter(|own| !own.is_empty()));
    let outcome = outcome(input).unwrap_or_else(|own| [("error", vec![own.to_string()])].into());
    let holds = outcome.get(kind).is_some_and(|found| match kind {
        "error" | "noted" | "said" => expected.iter().all(|part| found.concat().contains(part)),
        _ => *found == expected,
    });
    let (name, file) = &input.files[0];
    let file = shortened(&String::from_utf8_lossy(file));
    let found = [kind, "error", "gives"]
        .into_iter()
        .find_map(|own| outcome.get(own));
    (!holds).then(|| format!("{name} < {file}\n  {kind} {expected:?}\n  found {found:?}"))
}

fn run(table: &str) {
    let (mut all, mut is_new, mut faults) = (Vec::<Input>::new(), true, Vec::new());
    let mut texts = Vec::<(String, String)>::new();
    // A line that goes on is marked, as an input and an expectation join their lines differently.
    for line in table.replace("\n    ", "\u{1}").lines() {
        let line = texts.iter().fold(line.to_owned(), |line, (name, text)| {
            line.replace(name, text)
        });
        let (word, rest) = line
            .trim_start()
            .split_once(' ')
            .unwrap_or((line.trim(), ""));
        let content = rest.replace('\u{1}', "\n");
        match word {
            "" | "#" => {}
            "let" => texts.extend(
                rest.split_once(" < ")
                    .map(|own| (own.0.into(), own.1.into())),
            ),
            "with" => all[0].files.extend(inputs(word, &content).remove(0).files),
            _ if line.starts_with(' ') => {
                faults.extend(all.iter().filter_map(|own| fault(own, word, rest)));
                is_new = true;
            }
            _ => {
                all.retain(|_| !is_new);
                all.extend(inputs(word, &content));
                is_new = false;
            }
        }
    }
    assert!(is_new && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn tables() {
    run(include_str!("../cases/tables.txt"));
}

#[test]
fn workbooks_directories_and_other_sheets() {
    run(include_str!("../cases/sheets.txt"));
}

#[test]
fn records_and_exports() {
    run(include_str!("../cases/records.txt"));
}

#[test]
fn documents() {
    run(include_str!("../cases/documents.txt"));
}
