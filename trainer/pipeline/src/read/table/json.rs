//! JSON and JSON Lines: each record is a row, and each field's name a column.

use std::collections::HashMap;
use std::fmt;

use anyhow::{Result, anyhow, bail, ensure};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Cell, Header, Row, Table, Wanted, check_row_size};
use crate::message::{listed, plain, quoted};
use crate::read::filter::split_named;
use crate::read::source::{Lines, typing_advice};
use crate::read::{InputFormat, ReadOptions, Source};

/// CLINC150's label for a question that is out of scope, and the prefix of their lists' names.
const OUT_OF_SCOPE: &str = "oos";

pub(super) fn read(source: &Source, options: &ReadOptions, wanted: &Wanted<'_>) -> Result<Table> {
    // Files that were joined end to end keep their byte order marks.
    let text = source.text(options)?.replace("\n\u{feff}", "\n");
    let mut records = Records {
        source,
        text: &text,
        lines: Lines::new(&text),
        columns: HashMap::new(),
        rows: Vec::new(),
    };
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
    while let Some(value) = values.next() {
        let value = value.map_err(|error| {
            let place = source.place(records.lines.at(values.byte_offset()));
            anyhow!(
                "{place}: the JSON that starts here is not valid: {}{}",
                plain(&error.to_string()),
                typing_advice(&text, error.line())
            )
        })?;
        records.add_top_level(value, wanted)?;
    }
    let Records { columns, rows, .. } = records;
    let Some(line) = rows.first().map(|row| row.line) else {
        bail!("{} is empty", source.name());
    };
    let mut names = vec![String::new(); columns.len()];
    for (name, column) in columns {
        names[column] = name;
    }
    let header = Header::new(line, names);
    ensure!(
        (wanted.is_header)(&header),
        "{}: the records need {}. Their fields are {}",
        source.place(line),
        wanted.columns,
        header.listed()
    );
    Ok(Table::new(header, rows, InputFormat::Json))
}

struct Records<'a> {
    source: &'a Source,
    text: &'a str,
    lines: Lines,
    columns: HashMap<String, usize>,
    rows: Vec<Row>,
}

impl<'a> Records<'a> {
    /// Adds a record, a list of them, or an object that holds such lists.
    fn add_top_level(&mut self, value: &'a RawValue, wanted: &Wanted<'_>) -> Result<()> {
        if is_list_of_records(value) {
            return self.add_list(value, None);
        }
        let Ok(Fields(fields)) = serde_json::from_str(value.get()) else {
            return self.add_record(value, None);
        };
        let (mut lists, others): (Vec<_>, Vec<_>) = fields
            .into_iter()
            .partition(|(_, value)| is_list_of_records(value));
        let names = || others.iter().map(|(name, _)| name.clone()).collect();
        if lists.is_empty() || (wanted.is_header)(&Header::new(1, names())) {
            return self.add_record(value, None);
        }
        let split = |name: &str| split_named(fold_of(name)).map(|split| split as u8);
        if lists.iter().all(|(name, _)| split(name).is_some()) {
            // An object's keys have no order, so theirs must not change the model.
            lists.sort_by_key(|(name, _)| (split(name), name.len()));
            return lists
                .iter()
                .try_for_each(|(name, list)| self.add_list(list, Some(fold_of(name))));
        }
        let mut filled = lists
            .iter()
            .filter(|(_, list)| !list.get()[1..].trim_start().starts_with(']'));
        match (filled.next(), filled.next()) {
            (None, _) => self.add_record(value, None),
            (Some((_, list)), None) => self.add_list(list, None),
            _ => bail!(
                "{}: this object has several lists: {}. Keep one, or call them train, val and test",
                self.source.place(self.line(value)),
                listed(lists.iter().map(|(name, _)| quoted(name)))
            ),
        }
    }

    fn add_list(&mut self, list: &'a RawValue, fold: Option<&str>) -> Result<()> {
        let mut records = serde_json::from_str::<Vec<_>>(list.get())?.into_iter();
        records.try_for_each(|record| self.add_record(record, fold))
    }

    fn add_record(&mut self, record: &'a RawValue, fold: Option<&str>) -> Result<()> {
        let mut row = Row::new(self.line(record));
        let place = self.source.place(row.line);
        check_row_size(self.source, row.line, record.get().len(), 0)?;
        let mut fields = if let Ok(Fields(fields)) = serde_json::from_str(record.get()) {
            Vec::from_iter(fields.into_iter().map(|(name, value)| (name, cell(value))))
        } else if let Ok((question, label)) = serde_json::from_str(record.get()) {
            let label = Some(cell(label))
                .filter(|label| fold.is_none() || label.as_text() != Some(OUT_OF_SCOPE));
            vec![
                ("question".to_owned(), cell(question)),
                ("label".to_owned(), label.unwrap_or(Cell::Null)),
            ]
        } else {
            bail!(
                r#"{place}: expected {{"question": …, "answer": …}} or a pair [question, answer]"#
            );
        };
        if let Some(fold) = fold {
            fields.retain(|(name, _)| name != "fold");
            fields.push(("fold".to_owned(), Cell::new(fold)));
        }
        for (name, mut cell) in fields {
            let next = self.columns.len();
            let column = *self.columns.entry(name.to_lowercase()).or_insert(next);
            check_row_size(self.source, row.line, 0, self.columns.len())?;
            if !row.cell(column).is_empty() {
                cell = Cell::Unreadable("is given twice".to_owned());
            }
            row.set(column, cell);
        }
        self.rows.push(row);
        Ok(())
    }

    /// Every raw value is a slice of the file's text, so its address gives its line.
    fn line(&self, value: &RawValue) -> usize {
        let [own, start] = [value.get(), self.text].map(|text| text.as_ptr().addr());
        self.lines.at(own.saturating_sub(start))
    }
}

fn fold_of(list_name: &str) -> &str {
    match list_name.split_once('_') {
        Some((OUT_OF_SCOPE, fold)) => fold,
        _ => list_name,
    }
}

fn is_list_of_records(value: &RawValue) -> bool {
    let inside = value.get().strip_prefix('[');
    inside.is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']))
}

fn cell(value: &RawValue) -> Cell {
    let raw = value.get();
    let unreadable = || Cell::Unreadable("is not a text, a number or a list of texts".to_owned());
    match raw.as_bytes().first() {
        Some(b'n') => Cell::Null,
        Some(b'"') => serde_json::from_str::<String>(raw).map_or_else(
            |_| Cell::Unreadable("has half of a \\u surrogate pair".to_owned()),
            |text| Cell::new(&text),
        ),
        Some(b'[') => serde_json::from_str(raw).map_or_else(|_| unreadable(), Cell::List),
        Some(b'{') => unreadable(),
        // As written, so that 12.50 keeps its last digit.
        _ => Cell::new(raw),
    }
}

/// An object's fields in file order, repeated names too, with their values unparsed.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
