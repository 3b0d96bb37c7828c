//! Reads passages from a table, JSON, Markdown or plain text.

mod markdown;
mod outline;
mod plain_text;
mod rows;

use std::collections::HashMap;

use anyhow::bail;

use super::limits::{MAX_ANSWERS, MAX_ROW_BYTES};
use super::source::{UNREAD_DOCUMENTS, UNREAD_SHEETS};
use super::{InputFormat, Place, ReadOptions, Source};
use crate::message::quoted;
use crate::words::count_words;
use crate::{Result, require};

/// A piece of text that can be the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// What questions call it by, and the model's label for it.
    pub id: String,
    /// It is searched but not shown, and may be empty.
    pub title: String,
    /// What to show the visitor.
    pub text: String,
}

/// The passages of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manual {
    /// In file order, with distinct ids.
    pub passages: Vec<Passage>,
    /// What was left out or assumed, to tell the user. Each is one line, safe to print.
    pub notes: Vec<String>,
}

/// A passage and its line.
type Found = (usize, Passage);

/// Reads `source` as the kind of file that its extension names. Of `options`, only the encoding,
/// the delimiter and the sheet apply, as the rest describe the questions' files.
pub fn read(source: &Source, options: &ReadOptions) -> Result<Manual> {
    let options = &ReadOptions {
        encoding: options.encoding.clone(),
        delimiter: options.delimiter.clone(),
        sheet: options.sheet.clone(),
        ..ReadOptions::default()
    };
    let (name, extension) = (source.name(), source.extension());
    for (unread, remedy) in [
        (UNREAD_DOCUMENTS, ".md or .txt"),
        (UNREAD_SHEETS, ".xlsx or .csv"),
    ] {
        require!(
            !unread.contains(&extension.as_str()),
            Input,
            "{name}: .{extension} files are not read; save the manual as {remedy}"
        );
    }
    let mut notes = Vec::new();
    let found = match (source.format(options)?, extension.as_str()) {
        (InputFormat::Markdown, _) => markdown::read(source, options)?,
        (_, "txt" | "text") => plain_text::read(source, options, &mut notes)?,
        (InputFormat::Json | InputFormat::Xlsx, _) | (_, "csv" | "tsv" | "tab") => {
            rows::read(source, options, &mut notes)?
        }
        _ => plain_text::read(source, options, &mut notes)?,
    };
    require!(
        found.len() <= MAX_ANSWERS,
        Input,
        "{name} holds {} passages, and a model at most {MAX_ANSWERS}: split it into several",
        found.len()
    );
    refuse(faults(source, &found))?;
    require!(
        found.iter().any(|(_, p)| count_words(&p.text) > 0),
        Input,
        "{name} holds no passage with a word in it"
    );
    Ok(Manual {
        passages: found.into_iter().map(|(_, passage)| passage).collect(),
        notes,
    })
}

fn faults(source: &Source, found: &[Found]) -> Vec<(Place, String)> {
    let mut first_lines = HashMap::new();
    let faults = found.iter().filter_map(|(line, Passage { id, text, .. })| {
        let (name, limit) = (quoted(id), MAX_ROW_BYTES >> 20);
        let fault = if id.is_empty() {
            "this passage has no id: give it one".into()
        } else if let Some(first) = first_lines.get(id) {
            format!("the id {name} is also at line {first}: give each passage its own")
        } else {
            first_lines.insert(id, line);
            match text.len() {
                0 => format!("the passage {name} is empty: write its text, or remove it"),
                1..=MAX_ROW_BYTES => return None,
                _ => format!("this passage is over {limit} MiB, the limit: cut it up"),
            }
        };
        Some((source.place(*line), fault))
    });
    faults.collect()
}

/// Fails with the first few of `faults`, if there are any.
pub(crate) fn refuse(faults: Vec<(Place, String)>) -> anyhow::Result<()> {
    const SHOWN: usize = 10;
    let line = |(place, fault): &(Place, String)| format!("{place}: {fault}");
    let mut lines: Vec<_> = faults.iter().take(SHOWN).map(line).collect();
    match faults.len() {
        0 => return Ok(()),
        1..=SHOWN => {}
        count => lines.push(format!("and {} more", count - SHOWN)),
    }
    bail!(lines.join("\n"))
}
