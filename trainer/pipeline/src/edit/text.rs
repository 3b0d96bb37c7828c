//! A delimited file's own spelling: its encoding, delimiter, line breaks and quotation marks.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::cells::{AS_TEXT, no_formula, spelt};
use crate::message::quoted;
use crate::read::table::records::{self, Record, is_quoted};
use crate::read::{ReadOptions, Source};
use crate::{Error, Result};

/// Rows are numbered from 1, as in a spreadsheet.
pub(super) struct Text {
    name: String,
    records: Vec<Record>,
    delimiter: char,
    encoding: &'static Encoding,
    byte_order_mark: Vec<u8>,
}

impl Text {
    /// `None` if writing it back would change any byte, as in an encoding with two codes for a letter.
    pub(super) fn open(
        source: &Source,
        options: &ReadOptions,
        delimiter: u8,
    ) -> Result<Option<Self>> {
        let (encoding, start) = source.encoding(options)?;
        let (mark, bytes) = source.bytes().split_at(start);
        let delimiter = char::from(delimiter);
        let text = Self {
            name: source.name().into(),
            records: records::split(&encoding.decode_without_bom_handling(bytes).0, delimiter),
            delimiter,
            encoding,
            byte_order_mark: mark.into(),
        };
        let is_faithful = text.to_bytes().is_ok_and(|own| own == source.bytes());
        Ok(is_faithful.then_some(text))
    }

    /// The number of the row that starts at `line`.
    pub(super) fn number_at(&self, line: usize) -> usize {
        let lines = records::lines(&self.records);
        lines.take_while(|&own| own <= line).count()
    }

    pub(super) fn set(&mut self, number: usize, column: usize, text: &str) {
        let cells = &self.records[number - 1].cells;
        let is_quoted = cells.get(column).is_some_and(|cell| is_quoted(cell.trim()));
        let cell = self.spelt(text, is_quoted || quotes_all(cells));
        let cells = &mut self.records[number - 1].cells;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = cell;
    }

    /// Adds `rows` below the row `above`, or else at the end, spelt like that one.
    pub(super) fn insert(&mut self, above: Option<usize>, rows: &[Vec<String>]) {
        let at = above.unwrap_or(self.records.len());
        let usual_end = self.records.first().map(|first| first.end);
        let usual_end = usual_end.filter(|end| !end.is_empty()).unwrap_or("\r\n");
        let model = &self.records[at - 1];
        let (is_quoted, width) = (quotes_all(&model.cells), model.cells.len());
        let record = |row: &Vec<String>| {
            let mut cells: Vec<_> = row.iter().map(|own| self.spelt(own, is_quoted)).collect();
            // The reader takes a delimiter at the end of a line only if every line has it.
            cells.resize(cells.len().max(width), String::new());
            let end = usual_end;
            Record { cells, end }
        };
        let added: Vec<_> = rows.iter().map(record).collect();
        if self.records[at - 1].end.is_empty() {
            self.records[at - 1].end = usual_end;
        }
        self.records.splice(at..at, added);
    }

    pub(super) fn remove(&mut self, number: usize) {
        self.records.remove(number - 1);
    }

    fn spelt(&self, text: &str, is_quoted: bool) -> String {
        // An older encoding has no zero-width space, but has another that the readers trim.
        let spaces = [AS_TEXT, '\u{a0}', '\u{3000}'].map(String::from);
        let space = spaces.iter().find(|space| self.encode(space).is_some());
        let text = no_formula(text).replace(AS_TEXT, space.map_or(" ", String::as_str));
        spelt(&text, self.delimiter, is_quoted)
    }

    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let units = text.encode_utf16();
        match self.encoding {
            own if own == UTF_8 => Some(text.into()),
            own if own == UTF_16LE => Some(units.flat_map(u16::to_le_bytes).collect()),
            own if own == UTF_16BE => Some(units.flat_map(u16::to_be_bytes).collect()),
            own => {
                let (bytes, _, is_lossy) = own.encode(text);
                (!is_lossy).then(|| bytes.into())
            }
        }
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        let text = records::join(&self.records, self.delimiter);
        let bytes = self.encode(&text).ok_or_else(|| {
            let mut letters = text.chars().map(String::from);
            let lacking = letters.find(|letter| self.encode(letter).is_none());
            Error::Input(format!(
                "{} is in {}, which has no {}. Leave that out, or save the file as CSV UTF-8",
                self.name,
                self.encoding.name(),
                quoted(lacking.unwrap_or_default())
            ))
        })?;
        Ok([&self.byte_order_mark[..], &bytes].concat())
    }
}

fn quotes_all(cells: &[String]) -> bool {
    cells.len() > 1 && cells.iter().all(|cell| is_quoted(cell.trim()))
}
