//! Reads passages from a table, JSON, plain text or a document, or from a folder of those.

mod document;
mod outline;
mod plain_text;
mod rows;

use std::collections::HashMap;

use anyhow::bail;

use super::document::Document;
use super::limits::{MAX_ANSWERS, MAX_ROW_BYTES};
use super::{InputFormat, Place, ReadOptions, Source};
use crate::message::{counted, listed, quoted};
use crate::words::count_words;
use crate::{Result, require};

/// The most characters of a line that is only taken for a heading.
const LONGEST_HEADING: usize = 80;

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

/// The passages of a file or a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manual {
    /// In file order, with distinct ids.
    pub passages: Vec<Passage>,
    /// What was left out or assumed, to tell the user. Each is one line, safe to print.
    pub notes: Vec<String>,
    /// What it was taken for, with a count and an example. It is one line, safe to print.
    pub summary: String,
}

/// A passage and its line.
type Found = (usize, Passage);

/// Reads `source` as the kind of file that its extension names. Of `options`, only the encoding,
/// the delimiter, the sheet and its filter apply, as the rest describe the questions' files.
pub fn read(source: &Source, options: &ReadOptions) -> Result<Manual> {
    let mut manual = Manual::default();
    let kind;
    let options = &options.of_questions(source.name());
    (manual.passages, kind) = read_file(source, options, false, &mut manual.notes)?;
    manual.finish(source.name(), &kind)
}

/// Reads the `files` of the folder called `name`, each with its path in that. The path starts the
/// ids of its passages.
pub fn read_folder(
    name: &str,
    files: impl IntoIterator<Item = (String, Result<Source>)>,
    options: &ReadOptions,
) -> Result<Manual> {
    let (mut manual, mut count, mut empty) = (Manual::default(), 0, Vec::new());
    for (path, source) in files {
        let (passages, _) = read_file(&source?, options, true, &mut manual.notes)?;
        count += usize::from(!passages.is_empty());
        empty.extend(passages.is_empty().then(|| quoted(&path)));
        let stem = path.rsplit_once('.').map_or(&*path, |own| own.0);
        manual.passages.extend(passages.into_iter().map(|mut own| {
            if own.title.is_empty() {
                own.title = stem.replace(['/', '-', '_'], " ");
            }
            own.id = format!("{path}#{}", own.id);
            own
        }));
        check_count(name, manual.passages.len())?;
    }
    if !empty.is_empty() {
        let empty = listed(empty);
        (manual.notes).push(format!("{name}: found no passage in {empty}"));
    }
    manual.finish(name, &format!("a folder of {}", counted(count, "document")))
}

/// Whether a file called `name` is one that a folder's manual is made of. Others, such as pictures
/// and sheets of questions, lie beside those.
pub fn is_document(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |own| own.1);
    InputFormat::of_extension(extension).is_some_and(InputFormat::is_document)
        || super::format::unread(&extension.to_lowercase()) == Some(".docx")
}

impl Manual {
    fn finish(mut self, name: &str, kind: &str) -> Result<Self> {
        let mut worded = self
            .passages
            .iter()
            .filter(|own| count_words(&own.text) > 0);
        // The first is often a cover's, which shows little of how the rest was cut.
        let example = worded
            .clone()
            .nth(self.passages.len() / 2)
            .or(worded.next());
        let Some(Passage { id, text, .. }) = example else {
            return Err(crate::Error::Input(format!(
                "{name} holds no passage with a word in it"
            )));
        };
        let (count, id, text) = (
            counted(self.passages.len(), "passage"),
            quoted(id),
            quoted(text),
        );
        self.summary = format!("took {name} for {kind}: {count}. For example, {id} is {text}");
        Ok(self)
    }
}

fn check_count(name: &str, passages: usize) -> Result<()> {
    require!(
        passages <= MAX_ANSWERS,
        Input,
        "{name} holds {passages} passages, and a model at most {MAX_ANSWERS}: split it into several"
    );
    Ok(())
}

/// The passages, and the words for what it took the file for.
fn read_file(
    source: &Source,
    options: &ReadOptions,
    is_one_of_several: bool,
    notes: &mut Vec<String>,
) -> Result<(Vec<Passage>, String)> {
    let options = &ReadOptions {
        encoding: options.encoding.clone(),
        delimiter: options.delimiter.clone(),
        sheet: options.sheet.clone(),
        filtered_rows: options.filtered_rows,
        ..ReadOptions::default()
    };
    let name = source.name();
    let format = match InputFormat::of_extension(&source.extension()) {
        Some(format) => format,
        None => Some(source.format(options)?)
            .filter(|&own| own != InputFormat::Csv)
            .unwrap_or(InputFormat::Text),
    };
    require!(
        format != InputFormat::Dialogflow,
        Input,
        "{name} is an archive. Unpack it, and name the folder"
    );
    let (found, kind) = match format {
        InputFormat::Csv | InputFormat::Json | InputFormat::Xlsx => (
            rows::read(source, options, notes)?,
            "a sheet of passages".into(),
        ),
        _ => {
            let document = Document::read(source, format, options, notes)?;
            let found = match document.format {
                InputFormat::Text => plain_text::read(source, &document, notes),
                _ => document::read(&document, is_one_of_several),
            };
            (found, format!("a manual in {}", document.medium()))
        }
    };
    check_count(name, found.len())?;
    refuse(faults(source, &found))?;
    Ok((found.into_iter().map(|own| own.1).collect(), kind))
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
pub fn refuse(faults: Vec<(Place, String)>) -> anyhow::Result<()> {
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
