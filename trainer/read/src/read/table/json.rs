//! JSON, JSON Lines and YAML: each record is a row, and each field's name a column.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::row::{Cell, Row, check_row_size};
use super::{HEADER_SEARCH_ROWS, Header, Table, Wanted};
use crate::message::{listed, quoted};
use crate::read::filter::split_named;
use crate::read::json::{Json, JsonFile};
use crate::read::names::ANSWER;
use crate::read::{InputFormat, ReadOptions, Source, tidy};

/// CLINC150's label for a question that is out of scope, and the prefix of their lists' names.
const OUT_OF_SCOPE: &str = "oos";

/// How far down records are looked for.
const MAX_DEPTH: usize = 12;

type Record = Vec<(String, Cell)>;

pub(super) fn read(source: &Source, options: &ReadOptions, wanted: &Wanted<'_>) -> Result<Table> {
    let file = JsonFile::read(source, options)?;
    let roots: Vec<_> = file.roots(source).collect::<Result<_>>()?;
    let records = || Records {
        source,
        wanted,
        columns: HashMap::new(),
        has_record: false,
        rows: Vec::new(),
        incomplete: Vec::new(),
    };
    let mut listed = records();
    let added = roots.iter().try_for_each(|&root| listed.add_root(root));
    let is_flat = listed.has_record;
    let flat = added.and_then(|()| listed.into_table());
    let [only] = roots[..] else { return flat };
    if is_flat || has_split(only) {
        return flat;
    }
    let mut nested = records();
    nested.search(only, None, 0)?;
    if nested.rows.is_empty() {
        nested.add_map(only)?;
    }
    // One that lacks its answer is reported like any other.
    for (line, record) in std::mem::take(&mut nested.incomplete) {
        let is_question = |(name, cell): &(String, Cell)| {
            let is_known = nested.columns.contains_key(&name.to_lowercase());
            cell.as_text().is_some() && is_known && nested.is_header([name, "answer"])
        };
        if record.iter().any(is_question) {
            nested.add_row(line, record)?;
        }
    }
    nested.into_table().or(flat)
}

/// Lists beside `train` or `test` are folds, which must not be merged.
fn has_split(root: Json<'_>) -> bool {
    let mut fields = root.fields().into_iter().flatten();
    fields.any(|(name, value)| is_list_of_records(value) && split_named(fold_of(&name)).is_some())
}

struct Records<'a> {
    source: &'a Source,
    wanted: &'a Wanted<'a>,
    columns: HashMap<String, usize>,
    /// Whether one of the first rows is a record. Groups of those have such fields too, but no text.
    has_record: bool,
    rows: Vec<Row>,
    /// The objects that a search has found to be no records, with their lines.
    incomplete: Vec<(usize, Record)>,
}

impl Records<'_> {
    fn is_header(&self, names: impl IntoIterator<Item: AsRef<str>>) -> bool {
        let names = names.into_iter().map(|own| own.as_ref().into());
        (self.wanted.is_header)(&Header::new(1, names.collect()))
    }

    /// Whether the fields that can be read are enough for a row.
    fn is_whole(&self, record: &Record) -> bool {
        let readable = record
            .iter()
            .filter(|own| !matches!(own.1, Cell::Unreadable(_)));
        self.is_header(readable.map(|own| &own.0))
    }

    fn into_table(self) -> Result<Table> {
        let Some(line) = self.rows.first().map(|row| row.line) else {
            bail!("{} is empty", self.source.name());
        };
        let mut names = vec![String::new(); self.columns.len()];
        for (name, column) in self.columns {
            names[column] = name;
        }
        let header = Header::new(line, names);
        ensure!(
            (self.wanted.is_header)(&header),
            "{}: the records need {}. Their fields are {}",
            self.source.place(line),
            self.wanted.columns,
            header.listed()
        );
        Ok(Table::new(header, self.rows, InputFormat::Json))
    }

    /// Adds a record, a list of them, or an object that holds such lists.
    fn add_root(&mut self, value: Json<'_>) -> Result<()> {
        if is_list_of_records(value) {
            return self.add_list(value, None);
        }
        let (mut lists, others): (Vec<_>, Vec<_>) = (value.fields().into_iter().flatten())
            .partition(|(_, value)| is_list_of_records(*value));
        if lists.is_empty() || self.is_header(others.iter().map(|own| &own.0)) {
            return self.add_record(value, None);
        }
        let split = |name: &str| split_named(fold_of(name)).map(|split| split as u8);
        if lists.iter().all(|(name, _)| split(name).is_some()) {
            // An object's keys have no order, so theirs must not change the model.
            lists.sort_by_key(|(name, _)| (split(name), name.len()));
            return lists
                .iter()
                .try_for_each(|(name, list)| self.add_list(*list, Some(fold_of(name))));
        }
        let mut filled = lists.iter().filter(|(_, list)| !is_empty_list(*list));
        match (filled.next(), filled.next()) {
            (None, _) => self.add_record(value, None),
            (Some((_, list)), None) => self.add_list(*list, None),
            _ => bail!(
                "{}: this object has several lists: {}. Keep one, or call them train, val and test",
                self.source.place(value.line()),
                listed(lists.iter().map(|(name, _)| quoted(name)))
            ),
        }
    }

    fn add_list(&mut self, list: Json<'_>, fold: Option<&str>) -> Result<()> {
        let mut records = list.items().into_iter().flatten();
        records.try_for_each(|record| self.add_record(record, fold))
    }

    fn add_record(&mut self, record: Json<'_>, fold: Option<&str>) -> Result<()> {
        check_row_size(self.source, record.line(), record.raw().len(), 0)?;
        let mut fields = if let Some(fields) = record.fields() {
            self.cells(&fields)
        } else if let Some(&[question, label]) = record.items().as_deref() {
            let label = Some(self.cell(label))
                .filter(|label| fold.is_none() || label.as_text() != Some(OUT_OF_SCOPE));
            vec![
                ("question".to_owned(), self.cell(question)),
                ("label".to_owned(), label.unwrap_or(Cell::Null)),
            ]
        } else {
            bail!(
                r#"{}: expected {{"question": …, "answer": …}} or a pair [question, answer]"#,
                self.source.place(record.line())
            );
        };
        if let Some(fold) = fold {
            fields.retain(|(name, _)| name != "fold");
            fields.push(("fold".to_owned(), Cell::new(fold)));
        }
        self.add_row(record.line(), fields)
    }

    /// Adds the records anywhere in `value`. One that is the field `name` of an object may take
    /// that for its question, or for its id.
    fn search(&mut self, value: Json<'_>, name: Option<&str>, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Ok(());
        }
        if let (Some(name), Some(answer)) = (name, value.text())
            && depth > 1
            && tidy::ends_asking(name)
        {
            return self.add_row(value.line(), pair(name, "answer", Cell::new(&answer)));
        }
        let Some(fields) = value.fields() else {
            let mut items = value.items().into_iter().flatten();
            return items.try_for_each(|item| self.search(item, None, depth + 1));
        };
        let mut record = self.cells(&fields);
        let (was_whole, before) = (self.is_whole(&record), self.rows.len());
        for (name, own) in fields
            .iter()
            .filter(|own| !was_whole || own.1.text().is_none())
        {
            self.search(*own, Some(name), depth + 1)?;
        }
        if self.rows.len() > before {
            return Ok(());
        }
        let names = Header::new(1, fields.into_iter().map(|own| own.0).collect());
        // Only near the top: further down, names such as `q1` recur in every group.
        if let Some(name) =
            name.filter(|own| depth == 1 || depth == 2 && !was_whole || tidy::ends_asking(own))
        {
            let is_question = !was_whole && names.has_any(&ANSWER);
            let field = if is_question { "question" } else { "id" };
            record.extend((!names.has(field)).then(|| (field.into(), Cell::new(name))));
        }
        match self.is_whole(&record) {
            true => self.add_row(value.line(), record)?,
            false => self.incomplete.push((value.line(), record)),
        }
        Ok(())
    }

    /// Adds an object whose every field is a question and its answer.
    fn add_map(&mut self, map: Json<'_>) -> Result<()> {
        let fields = map.fields().unwrap_or_default();
        // Short names beside lists are likelier intents with their examples, or one record's fields.
        let asking = fields
            .iter()
            .filter(|own| tidy::ends_asking(&own.0))
            .count();
        let is_sentence = |value: Json<'_>| value.text().is_some_and(|own| own.len() > 12);
        let sentences = fields.iter().filter(|own| is_sentence(own.1)).count();
        if 2 * asking <= fields.len() && (fields.len() < 3 || 2 * sentences <= fields.len()) {
            return Ok(());
        }
        (fields.iter()).try_for_each(|(name, own)| {
            self.add_row(own.line(), pair(name, "response", self.cell(*own)))
        })
    }

    fn add_row(&mut self, line: usize, fields: Record) -> Result<()> {
        let mut row = Row::new(line);
        self.has_record |= self.rows.len() < HEADER_SEARCH_ROWS && self.is_whole(&fields);
        for (name, mut cell) in fields {
            let next = self.columns.len();
            let column = *self.columns.entry(name.to_lowercase()).or_insert(next);
            check_row_size(self.source, line, 0, self.columns.len())?;
            if !row.cell(column).is_empty() {
                cell = Cell::Unreadable("is given twice".to_owned());
            }
            row.set(column, cell);
        }
        self.rows.push(row);
        Ok(())
    }

    fn cells(&self, fields: &[(String, Json<'_>)]) -> Record {
        let cell = |(name, value): &(String, _)| (name.clone(), self.cell(*value));
        fields.iter().map(cell).collect()
    }

    fn cell(&self, value: Json<'_>) -> Cell {
        let unreadable = |problem: &str| Cell::Unreadable(problem.to_owned());
        if let Some(text) = value.text() {
            return Cell::new(&text);
        }
        let texts = value.items().and_then(|items| {
            let texts = items.into_iter().map(|item| self.listed_text(item));
            texts.collect::<Option<Vec<_>>>()
        });
        match (value.raw().as_bytes().first(), texts) {
            (_, Some(mut texts)) => {
                texts.retain(|text| !tidy::trimmed(text).is_empty());
                Cell::List(texts)
            }
            (Some(b'n'), _) => Cell::Null,
            (Some(b'"'), _) => unreadable("has half of a \\u surrogate pair"),
            _ => unreadable("is not a text, a number or a list of texts"),
        }
    }

    /// An item of a list: a text, or an object that wraps one and is no record itself.
    fn listed_text(&self, item: Json<'_>) -> Option<String> {
        let Some(fields) = item.fields() else {
            return item.text();
        };
        let is_record = self.is_header(fields.iter().map(|own| &own.0));
        item.text_at("text").filter(|_| !is_record)
    }
}

fn pair(question: &str, field: &str, answer: Cell) -> Record {
    vec![
        ("question".into(), Cell::new(question)),
        (field.into(), answer),
    ]
}

fn fold_of(list_name: &str) -> &str {
    match list_name.split_once('_') {
        Some((OUT_OF_SCOPE, fold)) => fold,
        _ => list_name,
    }
}

fn is_list_of_records(value: Json<'_>) -> bool {
    let inside = value.raw().strip_prefix('[');
    inside.is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']))
}

fn is_empty_list(list: Json<'_>) -> bool {
    list.raw()[1..].trim_start().starts_with(']')
}
