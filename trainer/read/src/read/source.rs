//! A file's bytes, its format and its text.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::Encoding;

use super::limits::MAX_FILE_BYTES;
use super::{Place, ReadOptions};
use crate::message::{listed, plain, quoted};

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

pub(super) fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).with_context(|| {
        format!(
            "--encoding {} is not known: try windows-1252, macintosh, shift_jis, gbk or utf-16le",
            quoted(label)
        )
    })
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
