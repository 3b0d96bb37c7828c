//! A delimited file's own spelling: its encoding, delimiter, line breaks and quotation marks.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::cells::{AS_TEXT, no_formula, spelt};
use crate::message::quoted;
use crate::read::table::records::{self, Record, is_quoted};
use crate::read::{ReadOptions, Source};
use crate::{Error, Result};

/// Rows are numbered from 1, as in a spreadsheet, and keep their numbers through any edits.
#[derive(Clone)]
pub(super) struct Text {
    name: String,
    records: Vec<Record<'static>>,
    /// By the number of the row above them.
    added: BTreeMap<usize, Vec<Record<'static>>>,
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
        let (decoded, delimiter) = (
            encoding.decode_without_bom_handling(bytes).0,
            delimiter.into(),
        );
        let text = Self {
            name: source.name().into(),
            records: records::split(&decoded, delimiter)
                .map(Record::into_owned)
                .collect(),
            added: BTreeMap::new(),
            delimiter,
            encoding,
            byte_order_mark: mark.into(),
        };
        let is_faithful = text.to_bytes().is_ok_and(|own| own == source.bytes());
        Ok(is_faithful.then_some(text))
    }

    /// The number of the row that starts at `line`.
    pub(super) fn number_at(&self, line: usize) -> usize {
        let ends = self.records.iter().scan(0, |end, record| {
            *end += record.lines();
            Some(*end)
        });
        1 + ends.take_while(|&end| end < line).count()
    }

    pub(super) fn set(&mut self, number: usize, column: usize, text: &str) {
        let record = &self.records[number - 1];
        let is_quoted = record
            .cells
            .get(column)
            .is_some_and(|cell| is_quoted(cell.trim()));
        let cell = self.spelt(text, is_quoted || quotes_all(record));
        let cells = &mut self.records[number - 1].cells;
        cells.resize(cells.len().max(column + 1), "".into());
        cells[column] = cell.into();
    }

    /// Adds a `row` below the row `above`, or else at the end, spelt like that one.
    pub(super) fn insert(&mut self, above: Option<usize>, row: &[String]) {
        let above = above.unwrap_or(self.records.len());
        let usual_end = self.records.first().map(|first| first.end);
        let end = usual_end.filter(|end| !end.is_empty()).unwrap_or("\r\n");
        let model = &self.records[above - 1];
        let mut cells = Vec::from_iter(
            row.iter()
                .map(|own| self.spelt(own, quotes_all(model)).into()),
        );
        // The reader takes a delimiter at the end of a line only if every line has it.
        cells.resize(cells.len().max(model.cells.len()), "".into());
        if model.end.is_empty() {
            self.records[above - 1].end = end;
        }
        self.added
            .entry(above)
            .or_default()
            .push(Record { cells, end });
    }

    pub(super) fn remove(&mut self, number: usize) {
        let record = &mut self.records[number - 1];
        (record.cells, record.end) = (Vec::new(), "");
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
        let records = self.records.iter().zip(1..).flat_map(|(record, number)| {
            std::iter::once(record).chain(self.added.get(&number).into_iter().flatten())
        });
        let text = String::from_iter(records.map(|record| record.spelt(self.delimiter)));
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

fn quotes_all(Record { cells, .. }: &Record<'_>) -> bool {
    cells.len() > 1 && cells.iter().all(|cell| is_quoted(cell.trim()))
}
