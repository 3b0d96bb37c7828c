//! A file's bytes, its format and its text.

use std::fmt;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::Encoding;
use serde::Serialize;
use ts_rs::TS;

use super::limits::MAX_FILE_BYTES;
use super::options::{ReadOptions, encoding_named};
use crate::message::{listed, plain};

/// A file of the user's, held in memory.
#[derive(Debug)]
pub struct Source {
    name: String,
    bytes: Vec<u8>,
}

impl Source {
    /// The file called `name`, which `file` gives. It may hold up to [`MAX_FILE_BYTES`].
    pub fn new(name: &str, file: impl Read) -> crate::Result<Self> {
        let (name, mut bytes) = (plain(name), Vec::new());
        let read = file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
        read.with_context(|| format!("cannot read {name}"))?;
        Self::check_size(&name, bytes.len() as u64)?;
        Ok(Self { name, bytes })
    }

    /// A file that is in memory already, and within the limit.
    pub(super) fn of(name: &str, bytes: Vec<u8>) -> Self {
        let name = plain(name);
        Self { name, bytes }
    }

    /// Refuses a file of more than [`MAX_FILE_BYTES`].
    pub fn check_size(name: &str, bytes: u64) -> crate::Result<()> {
        crate::require!(
            bytes <= MAX_FILE_BYTES as u64,
            Input,
            "{name} holds more than {} MiB, the limit for one file: split it into several",
            MAX_FILE_BYTES >> 20
        );
        Ok(())
    }

    /// The file's path, safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// One of its lines.
    pub fn place(&self, line: usize) -> Place {
        Place::new(&self.name, line)
    }

    /// One note that `what` was left out at each of `lines`, if there are any.
    pub fn left_out(&self, what: &str, lines: &[usize]) -> Option<String> {
        let (name, listed) = (&self.name, listed(lines));
        match lines {
            [] => None,
            [line] => Some(format!("{name}:{line}: left out {what}")),
            _ => Some(format!("{name}: left out {what} at lines {listed}")),
        }
    }

    /// The file's extension in lower case, empty if it has none.
    pub fn extension(&self) -> String {
        let extension = Path::new(&self.name).extension().unwrap_or_default();
        extension.to_string_lossy().to_lowercase()
    }

    /// The encoding that its byte order mark or `options` names, and the length of that mark.
    pub(crate) fn encoding(&self, options: &ReadOptions) -> Result<(&'static Encoding, usize)> {
        let named = encoding_named(options.encoding.as_deref().unwrap_or("utf-8"))?;
        Ok(Encoding::for_bom(&self.bytes).unwrap_or((named, 0)))
    }

    /// The file's text, with `\n` for every line end. It must be valid in the encoding that its byte
    /// order mark or `options` names.
    pub fn text(&self, options: &ReadOptions) -> Result<String> {
        let (text, encoding, malformed) = self.encoding(options)?.0.decode(&self.bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let place_of = |c| Some(self.place(Lines::new(&text).at(text.find(c)?)));
        if let Some(place) = place_of('\0') {
            bail!(
                "{place}: this is not text, as it holds a NUL character. Save the file as UTF-8, \
                 or if it is UTF-16 pass --encoding utf-16le or utf-16be"
            );
        }
        if malformed && let Some(place) = place_of(char::REPLACEMENT_CHARACTER) {
            bail!(
                "{place}: this line is not valid {}. Save the file as UTF-8, or name its \
                 encoding, as in --encoding windows-1252",
                encoding.name()
            );
        }
        Ok(text)
    }
}

/// Where a question was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Place {
    /// The file's path as the user gave it.
    pub file: String,
    /// The line, or a spreadsheet's row, counted from 1.
    pub line: usize,
    /// The row that a spreadsheet shows, where cells of several lines make that another number.
    #[serde(skip)]
    pub(crate) row: Option<usize>,
}

impl Place {
    /// A line of a file.
    pub fn new(file: &str, line: usize) -> Self {
        Self {
            file: file.into(),
            line,
            row: None,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.row.map_or(Ok(()), |row| write!(f, " (row {row})"))
    }
}

/// Finds the line of an offset in a text, from the offset of each line but the first.
#[derive(Default)]
pub struct Lines(pub(in crate::read) Vec<usize>);

impl Lines {
    /// For `text`.
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(end, _)| end + 1).collect())
    }

    /// The line, from 1.
    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) + 1
    }
}

/// A sentence to add to a syntax error at `line` of `text`, if a word processor has been there.
pub fn typing_advice(text: &str, line: usize) -> &'static str {
    let typed = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    if typed.contains(['“', '”']) {
        ". The line has curly quotation marks: type straight ones (\") around a text"
    } else if typed.contains('\u{a0}') {
        ". The line has a no-break space: type its spaces again"
    } else {
        ""
    }
}
