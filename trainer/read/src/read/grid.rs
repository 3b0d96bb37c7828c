//! A file's rows as a spreadsheet would show them, faults and all.

use serde::Serialize;
use ts_rs::TS;

use super::columns::{self, Columns};
use super::intents::layouts;
use super::json::JsonFile;
use super::passages::Passage;
use super::script::{DialogueColumns, Translated};
use super::table::{Cell, Header, Table, Wanted, letters};
use super::{DECLINE_LABEL, Dataset, InputFormat, ReadOptions, Source, name_column, tidy};
use crate::Result;

/// What a sheet holds, which tells how to find its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Questions and their answers.
    Questions,
    /// A directory.
    Table,
    /// Groups of words, under no header.
    Synonyms,
    /// Anything: the header is the first row of two cells or more.
    Unknown,
}

impl Holds {
    /// Those of `options` that apply to such a sheet, called `name`.
    pub fn options(self, options: &ReadOptions, name: &str) -> ReadOptions {
        match self {
            Self::Questions | Self::Unknown => options.of_questions(name),
            Self::Table | Self::Synonyms => options.of_sheet(name),
        }
    }
}

/// One row below the header.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct GridRow {
    /// What it is known by however it moves or changes, once an editor has given it one.
    pub key: String,
    /// The line that messages name.
    pub line: usize,
    /// The number that a spreadsheet shows.
    pub number: usize,
    /// A text for each column.
    pub cells: Vec<String>,
    /// The position of the first row that has the same answer.
    pub first: Option<usize>,
}

/// What the columns of a sheet of questions mean.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Roles {
    /// The questions.
    pub question: usize,
    /// The answers' names, or their texts when no column names them.
    pub label: usize,
    /// The answers' texts, when `label` is their names.
    pub text: Option<usize>,
    /// The phrases that always give the answer.
    pub always: Option<usize>,
    /// The ids to offer after it.
    pub choices: Option<usize>,
    /// The ids that the question must follow.
    pub after: Option<usize>,
    /// The hours, and the first and the last day.
    pub times: [Option<usize>; 3],
    /// Whether a visitor wrote the question.
    pub asked_by: Option<usize>,
    /// The part of the data set.
    pub fold: Option<usize>,
    /// The subject.
    pub category: Option<usize>,
    /// The other languages.
    pub translations: Vec<Translated>,
}

impl Roles {
    fn choose(table: &Table, options: &ReadOptions) -> Option<Self> {
        let columns = Columns::choose(table, options).ok()?;
        let script = DialogueColumns::choose(&table.header, &|column| columns.uses(column));
        // The reader passes over a column of ids that is still empty.
        let id = table.header.first_of(&["id", "label"], &[]).ok().flatten();
        let id = id.filter(|_| table.rows.is_empty() && columns.text.is_none());
        let id = id.filter(|&id| id != columns.label);
        Some(Self {
            question: columns.question,
            label: id.unwrap_or(columns.label),
            text: id.map(|_| columns.label).or(columns.text),
            always: columns.always,
            choices: script.choices,
            after: script.after,
            times: script.times,
            asked_by: script.asked_by,
            fold: columns.fold,
            category: columns.category,
            translations: script.translations,
        })
    }

    /// The columns of the answer's text in each language, and of its times.
    pub(crate) fn texts(&self) -> impl Iterator<Item = usize> {
        let translated = self.translations.iter().filter_map(|own| own.text);
        self.text
            .into_iter()
            .chain(translated)
            .chain(self.times.into_iter().flatten())
    }

    /// The label that `cells` give their question, unless they leave it to the row above.
    pub(crate) fn label_in(&self, cells: &[String]) -> Option<String> {
        let own = [Some(self.label), self.text].into_iter().flatten();
        let mut filled = own.filter_map(|column| cells.get(column).filter(|c| !c.is_empty()));
        filled.next().map(|cell| tidy::block(cell))
    }
}

/// Every cell of a sheet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Grid {
    /// The columns' names, of which some may be empty.
    pub columns: Vec<String>,
    /// The rows that are not blank.
    pub rows: Vec<GridRow>,
    /// `None` unless it holds questions.
    pub roles: Option<Roles>,
    /// The columns that make up a directory's names.
    #[serde(skip)]
    pub(crate) name_columns: Vec<usize>,
    /// The header's line, if it has one.
    #[serde(skip)]
    pub(crate) header_line: Option<usize>,
    /// What separates the cells of delimited text.
    #[serde(skip)]
    pub(crate) delimiter: Option<u8>,
}

impl Grid {
    /// `None` for a file that is no table, or that has several questions in one cell.
    pub fn read(source: &Source, options: &ReadOptions, holds: Holds) -> Result<Option<Self>> {
        let options = &holds.options(options, source.name());
        let is_header = &|header: &Header| match holds {
            Holds::Questions => columns::is_header(header, options),
            _ => header.names.iter().filter(|name| !name.is_empty()).count() > 1,
        };
        let columns = &columns::wanted(options);
        let wanted = (holds != Holds::Synonyms).then_some(Wanted { is_header, columns });
        let table = match (source.format(options)?, &wanted) {
            (InputFormat::Json, _)
                if layouts::kind(source, &JsonFile::read(source, options)?).is_some() =>
            {
                return Ok(None);
            }
            (InputFormat::Csv | InputFormat::Xlsx | InputFormat::Json, Some(wanted)) => match holds
            {
                Holds::Table => name_column::table(source, options)?,
                _ => Table::read(source, options, wanted)?,
            },
            (_, None) => Table::read_ragged(source, options, "Synonyms")?,
            _ => return Ok(None),
        };
        let roles = Roles::choose(&table, options).filter(|_| holds == Holds::Questions);
        let is_list = |cell: &Cell| matches!(cell, Cell::List(_));
        if (roles.as_ref()).is_some_and(|roles| table.column(roles.question).any(is_list)) {
            return Ok(None);
        }
        let used = table.rows.iter().filter_map(|row| row.columns().last());
        let width = used.max().map_or(0, |last| last + 1);
        let mut columns = table.header.names.clone();
        // With no header, there is always room for one more word.
        let width = columns.len().max(width + usize::from(wanted.is_none()));
        columns.resize(width, String::new());
        let answer = roles.as_ref().map(|own| own.text.unwrap_or(own.label));
        let rows = table.rows.iter().map(|row| GridRow {
            line: row.line,
            number: row.number,
            cells: Vec::from_iter((0..width).map(|column| match row.cell(column) {
                Cell::Text(text) => text.to_string(),
                Cell::List(texts) => texts.join("; "),
                Cell::Null if Some(column) == answer => DECLINE_LABEL.into(),
                Cell::Empty | Cell::Null | Cell::Unreadable(_) => String::new(),
            })),
            ..GridRow::default()
        });
        let names = (holds == Holds::Table).then(|| name_column::choose(source, &table, options));
        let mut grid = Self {
            name_columns: names.and_then(Result::ok).unwrap_or_default(),
            columns,
            rows: rows.collect(),
            roles,
            header_line: (!table.header.is_lettered).then_some(table.header.line),
            delimiter: table.delimiter,
        };
        grid.link_answers(options.fill_down);
        Ok(Some(grid))
    }

    /// A row for each question that `data` has from `file`, whatever its format.
    pub fn of_questions(data: &Dataset, file: &str) -> Self {
        let mut is_described = vec![false; data.answers.len()];
        let own = data.questions.iter().filter(|q| q.place.file == file);
        let rows = own.map(|question| {
            let (label, text) = match question.answer.map(|at| (at, &data.answers[at])) {
                None => (DECLINE_LABEL, ""),
                Some((at, answer)) => match &answer.text {
                    None => ("", &*answer.label),
                    Some(_) if std::mem::replace(&mut is_described[at], true) => {
                        (&*answer.label, "")
                    }
                    Some(text) => (&*answer.label, &**text),
                },
            };
            GridRow {
                line: question.place.line,
                number: question.place.line,
                cells: [label, &question.text, text].map(String::from).into(),
                ..GridRow::default()
            }
        });
        let mut grid = Self {
            columns: ["label", "question", "answer"].map(String::from).into(),
            rows: rows.collect(),
            roles: Some(Roles {
                question: 1,
                text: Some(2),
                ..Roles::default()
            }),
            ..Self::default()
        };
        grid.link_answers(false);
        grid
    }

    /// A row for each passage of a manual.
    pub fn of_passages(passages: &[Passage]) -> Self {
        let rows = passages.iter().zip(1..).map(|(own, number)| GridRow {
            number,
            cells: vec![own.id.clone(), own.title.clone(), own.text.clone()],
            ..GridRow::default()
        });
        Self {
            columns: ["id", "title", "text"].map(String::from).into(),
            rows: rows.collect(),
            ..Self::default()
        }
    }

    /// A name for each column that no other has.
    pub fn names(&self) -> Vec<String> {
        let mut taken = std::collections::HashSet::new();
        let name =
            |(column, own): (usize, &String)| match !own.is_empty() && taken.insert(own.clone()) {
                true => own.clone(),
                false => format!("{own} Column {}", letters(column)).trim().into(),
            };
        self.columns.iter().enumerate().map(name).collect()
    }

    /// The position of a column, whatever its case, spacing or punctuation.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|own| own == name).or_else(|| {
            let key = tidy::column_key(name);
            (self.columns.iter()).position(|own| tidy::column_key(own) == key)
        })
    }

    /// The column that says what a row is about: its question or its name.
    pub(crate) fn subject(&self) -> Option<usize> {
        let name = self.name_columns.last().copied().or(self.column("name"));
        self.roles.as_ref().map(|own| own.question).or(name)
    }

    /// The position of the directory's row that has this `id` or, failing that, this name.
    pub(crate) fn row_called(&self, id: &str) -> Option<usize> {
        [self.column("id").as_slice(), &self.name_columns]
            .into_iter()
            .find_map(|columns| {
                self.rows
                    .iter()
                    .position(|row| tidy::block(&name_column::joined(columns, &row.cells)) == id)
            })
    }

    fn link_answers(&mut self, fills_down: bool) {
        let Some(roles) = &self.roles else { return };
        let (mut firsts, mut above) = (std::collections::HashMap::new(), None);
        for (position, row) in self.rows.iter_mut().enumerate() {
            let label = roles.label_in(&row.cells);
            let own = label.map(|label| *firsts.entry(label).or_insert(position));
            row.first = own.or(above.filter(|_| fills_down));
            above = row.first;
        }
    }
}
