//! Lays out the cells that are used, and writes the placeholders that stand for them.

use std::collections::{HashMap, HashSet};

use hcnn::format::Dialogue;

use super::AnswerTexts;
use super::names::aliases;
use crate::content::Respeller;
use crate::read::script::{Directory, Piece, Script, pieces};
use crate::read::tidy;
use crate::words::words;
use crate::{Result, require};

/// A placeholder's bytes are ASCII.
const MOST_CELLS: usize = 95;

/// The most characters of a cell that a button has room for beside a name.
const MOST_SHOWN: usize = 40;

/// For each table, the column that each stored cell comes from: the id, the name in each language,
/// the other cells that find a row, their respellings, and then those that only answers show. Where
/// two rows have one name, what their buttons show in each language comes last.
pub(super) struct Layout<'c> {
    tables: &'c [Directory],
    languages: &'c [&'c str],
    columns: Vec<Vec<Option<usize>>>,
    pub(super) name_cells: usize,
    /// For each table, what tells apart the rows that share a name, by their positions.
    distinctions: Vec<HashMap<usize, String>>,
}

fn placeholder(cells: [usize; 2]) -> String {
    let cells = cells.map(|cell| Dialogue::FIRST_CELL + cell as u8);
    [Dialogue::PLACEHOLDER]
        .into_iter()
        .chain(cells)
        .map(char::from)
        .collect()
}

/// The placeholder for a row's name.
pub(super) fn name_placeholder(language: usize) -> String {
    placeholder([1 + language, 1])
}

/// Adds the columns that `texts` name, and their translations.
fn add_named<'t>(
    columns: &mut Vec<Option<usize>>,
    table: &Directory,
    languages: &[&str],
    names: impl Iterator<Item = &'t str>,
) {
    for name in names {
        let translated = languages.iter().map(|code| format!("{name}_{code}"));
        for column in [name.to_owned()]
            .into_iter()
            .chain(translated)
            .map(|own| table.column(&own))
        {
            if column.is_some() && !columns.contains(&column) {
                columns.push(column);
            }
        }
    }
}

fn named_in<'t>(texts: impl Iterator<Item = &'t str>) -> impl Iterator<Item = &'t str> {
    texts.flat_map(pieces).filter_map(|piece| match piece {
        Piece::Hole(_, column) => column,
        Piece::Text(_) => None,
    })
}

/// For each row that shares its name, its cell in the column that best tells them apart, or else its number.
fn distinctions(table: &Directory) -> HashMap<usize, String> {
    let (mut namesakes, mut found) = (HashMap::<_, Vec<usize>>::new(), HashMap::new());
    let cell = |row: usize, column: usize| table.rows[row].get(column).map_or("", |own| own);
    let (name, id) = (table.column("name").unwrap_or(0), table.column("id"));
    (0..table.rows.len()).for_each(|row| {
        namesakes
            .entry(words(cell(row, name)))
            .or_default()
            .push(row)
    });
    for rows in namesakes.values().filter(|rows| rows.len() > 1) {
        let differs = |&column: &usize| {
            let cells = HashSet::<_>::from_iter(rows.iter().map(|&row| cell(row, column)));
            cells.len() == rows.len()
                && cells
                    .iter()
                    .all(|own| (1..=MOST_SHOWN).contains(&own.chars().count()))
        };
        // A department says more than a number or an address does.
        let is_code = |&column: &usize| {
            Some(column) == id
                || rows.iter().any(|&row| {
                    cell(row, column).contains(|c: char| c == '@' || c.is_ascii_digit())
                })
        };
        let column = (0..table.columns.len())
            .filter(|&own| own != name)
            .filter(differs)
            .min_by_key(is_code);
        found.extend(rows.iter().zip(1..).map(|(&row, number)| {
            (
                row,
                column.map_or(format!("{number}"), |own| tidy::line(cell(row, own))),
            )
        }));
    }
    found
}

impl<'c> Layout<'c> {
    pub(super) fn new(
        script: &'c Script,
        parts: &[AnswerTexts<'_>],
        languages: &'c [&str],
    ) -> Result<Self> {
        let users = |table| parts.iter().filter(move |part| part.table == Some(table));
        let mut all = Vec::new();
        for (place, table) in script.tables.iter().enumerate() {
            let mut columns = vec![table.column("id"), table.column("name")];
            columns.extend(
                languages[1..]
                    .iter()
                    .map(|code| table.column(&format!("name_{code}"))),
            );
            let questions = users(place).flat_map(|part| part.questions.iter().map(|own| own.1));
            let names = ["name", "aliases", "alias"]
                .into_iter()
                .chain(named_in(questions));
            // An id that finds a row is stored again, among the names.
            let mut finders = columns.split_off(1);
            add_named(&mut finders, table, languages, names);
            columns.extend(finders);
            all.push(columns);
        }
        let name_cells = all.iter().map(|own| own.len()).max().unwrap_or(0);
        for (place, (table, columns)) in script.tables.iter().zip(&mut all).enumerate() {
            columns.resize(1 + name_cells, None);
            let texts = users(place).flat_map(|part| part.texts.iter().chain(&part.buttons));
            add_named(columns, table, languages, named_in(texts.copied()));
            require!(
                columns.len() + languages.len() <= MOST_CELLS,
                TooLarge,
                "the answers use more than {MOST_CELLS} columns of one directory; split it in two"
            );
            if script.uses.iter().all(|own| own.1 != place) {
                columns.clear();
            }
        }
        Ok(Self {
            tables: &script.tables,
            languages,
            columns: all,
            name_cells,
            distinctions: script.tables.iter().map(distinctions).collect(),
        })
    }

    /// The stored cells of every table that is used.
    pub(super) fn rows(&self) -> Vec<Vec<String>> {
        let (mut rows, respeller) = (Vec::new(), Respeller::new(self.languages, 100));
        let tables = self
            .tables
            .iter()
            .zip(&self.columns)
            .zip(&self.distinctions);
        for ((table, columns), distinctions) in tables.filter(|own| !own.0.1.is_empty()) {
            for (place, row) in table.rows.iter().enumerate() {
                let cell = |column: &Option<usize>| column.and_then(|own| row.get(own).cloned());
                let mut cells: Vec<_> = columns
                    .iter()
                    .map(|own| cell(own).unwrap_or_default())
                    .collect();
                for name in &mut cells[1..=self.name_cells] {
                    *name = name.replace(['\n', '；', '؛'], ";");
                }
                for language in 1..self.languages.len() {
                    if cells[1 + language] == cells[1] {
                        cells[1 + language].clear();
                    }
                }
                let names = cells[1..self.name_cells]
                    .iter()
                    .flat_map(|cell| cell.split(';'));
                let aliases = names.flat_map(|name| aliases(name.trim(), &respeller));
                cells[self.name_cells] = Vec::from_iter(aliases).join(";");
                for language in (0..self.languages.len()).filter(|_| !distinctions.is_empty()) {
                    let name = &cells[1 + language * usize::from(!cells[1 + language].is_empty())];
                    let shown = distinctions
                        .get(&place)
                        .map(|own| format!("{name} ({own})"));
                    // With no id, the name is what a program knows the row by.
                    if let Some(shown) = shown.as_ref().filter(|_| cells[0].is_empty()) {
                        cells[0] = shown.clone();
                    }
                    cells.push(shown.unwrap_or_else(|| {
                        if language > 0 {
                            cells[1 + language].clone()
                        } else {
                            String::new()
                        }
                    }));
                }
                rows.push(cells);
            }
        }
        rows
    }

    /// `text` with core's placeholders for the keeper's.
    pub(super) fn template(
        &self,
        text: &str,
        table: usize,
        language: usize,
        is_button: bool,
    ) -> String {
        let cell = |name: &str| {
            let column = self.tables.get(table)?.column(name)?;
            self.columns[table]
                .iter()
                .position(|&own| own == Some(column))
        };
        let piece = |piece| match piece {
            Piece::Text(text) => text.replace(char::from(Dialogue::PLACEHOLDER), " "),
            Piece::Hole(_, None) if is_button && !self.distinctions[table].is_empty() => {
                placeholder([self.columns[table].len() + language, 1])
            }
            Piece::Hole(_, None) => name_placeholder(language),
            Piece::Hole(_, Some(name)) => {
                let own = cell(name).unwrap_or(1);
                let translated = cell(&format!("{name}_{}", self.languages[language]));
                placeholder([translated.unwrap_or(own), own])
            }
        };
        pieces(text).into_iter().map(piece).collect()
    }
}
