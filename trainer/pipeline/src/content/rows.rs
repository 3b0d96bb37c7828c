//! The texts by which the scorers find a table's rows, when a question has no name in it.

use super::english::{SURNAMES, is_person};
use super::{Content, Example, Origin};
use crate::read::script::{Directory, Piece, pieces};
use crate::words::placed_words;

/// With more rows than this, they would outnumber the answers in the blob, and are found by name alone.
const MOST_ROWS: usize = 300;

/// Columns that say what a row is, even if an answer shows them.
const DESCRIBING: [&str; 8] = [
    "name",
    "alias",
    "aliases",
    "description",
    "role",
    "title",
    "services",
    "keywords",
];

impl Content {
    /// The tables that answers use, with their positions.
    pub(crate) fn used_tables(&self) -> impl Iterator<Item = (usize, &Directory)> {
        let tables = self.script.tables.iter().enumerate();
        tables.filter(|(place, _)| self.script.uses.iter().any(|own| own.1 == *place))
    }

    /// How many rows the scorers should score after the answers.
    pub(crate) fn rows_to_score(&self) -> usize {
        let rows = self.used_tables().map(|(_, table)| table.rows.len()).sum();
        if rows <= MOST_ROWS && rows + self.answers.len() < u16::MAX.into() {
            rows
        } else {
            0
        }
    }

    /// The position of the table that an answer uses.
    pub(crate) fn table_of(&self, answer: Option<usize>) -> Option<usize> {
        self.script.table_of(&self.answers.get(answer?)?.label)
    }

    /// Each row's names and descriptions, and each answer's first question about it.
    pub(crate) fn row_examples(&self) -> Vec<Example> {
        let (mut examples, mut position) = (Vec::new(), self.answers.len());
        for (place, table) in self.used_tables() {
            let users = Vec::from_iter(
                (0..self.answers.len()).filter(|&own| self.table_of(Some(own)) == Some(place)),
            );
            // What answers show is where a row is, or how to reach it, and not what it is.
            let holes = users
                .iter()
                .flat_map(|&own| pieces(self.answers[own].shown()));
            let shown = Vec::from_iter(holes.filter_map(|piece| match piece {
                Piece::Hole(_, column) => table.column(column?),
                Piece::Text(_) => None,
            }));
            let describes = |&column: &usize| {
                let name = &table.columns[column];
                let translated = self
                    .script
                    .languages
                    .iter()
                    .find_map(|code| name.strip_suffix(&format!("_{code}")));
                let own = table.column(translated.unwrap_or(name)).unwrap_or(column);
                DESCRIBING
                    .iter()
                    .any(|name| table.column(name) == Some(own))
                    || !shown.contains(&own) && table.column("id") != Some(own)
            };
            let columns = Vec::from_iter((0..table.columns.len()).filter(describes));
            for row in &table.rows {
                // A question about the price is not about Ben Price.
                let name = table
                    .column("name")
                    .and_then(|own| row.get(own))
                    .map_or("", |own| own);
                let (words, places): (Vec<_>, Vec<_>) = placed_words(name).into_iter().unzip();
                let kept = words
                    .iter()
                    .zip(places)
                    .filter(|own| !SURNAMES.contains(own.0));
                let kept = is_person(&words)
                    .then(|| Vec::from_iter(kept.map(|own| &name[own.1])).join(" "));
                let mut add = |text: String, origin| {
                    let text = kept
                        .as_ref()
                        .map_or(text.clone(), |kept| text.replace(name, kept));
                    examples.push(Example::new(Some(position), text, origin));
                };
                let cells = columns
                    .iter()
                    .filter_map(|&column| row.get(column))
                    .flat_map(|cell| cell.split(';'));
                let is_words =
                    |cell: &&str| cell.contains(char::is_alphabetic) && !cell.contains(['@', '/']);
                cells
                    .filter(is_words)
                    .for_each(|cell| add(cell.trim().into(), Origin::Label));
                for question in users
                    .iter()
                    .filter_map(|&own| self.first_questions.get(own))
                {
                    let filled = pieces(question).into_iter().map(|piece| match piece {
                        Piece::Text(text) => text,
                        Piece::Hole(_, column) => (table.column(column.unwrap_or("name")))
                            .and_then(|own| row.get(own))
                            .map_or("", |cell| cell),
                    });
                    add(filled.collect(), Origin::Suggested);
                }
                position += 1;
            }
        }
        examples
    }
}
