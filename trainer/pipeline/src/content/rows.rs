//! The texts by which the scorers find a table's rows, when a question has no name in it.

use std::collections::{BTreeSet, HashMap};

use super::conversation_words::{self as lists, SUBJECTS};
use super::english::{SURNAMES, is_person};
use super::{Content, Example, Origin};
use crate::read::script::{Directory, Piece, pieces};
use crate::words::{placed_words, stem, stems, tokens};

/// With more rows than this, they would outnumber the answers in the blob, and are found by name alone.
const MOST_ROWS: usize = 300;

/// Columns that say what a row is, even if an answer shows them.
const DESCRIBING: &str = "name alias aliases description about role title jobtitle position services \
    keywords fonction descripción cargo beschreibung funktion";

/// A placeholder for the name of any table's row.
const NAME: &str = "{table}";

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

    /// Where the sheet answers a table's question about one row by itself, as "Where are the toilets?"
    /// does: the row, the table's answer and the sheet's.
    pub(crate) fn own_answers(&self) -> Vec<[usize; 3]> {
        let code = self.script.own_language();
        let common = lists::common(code);
        let subjects = SUBJECTS.map(|subject| lists::words(code, subject));
        // What a text asks for, and the stems of its other words.
        let split = |text: &str| {
            let mut words = tokens(text);
            let asks = |part: usize| {
                let mut lists = subjects.iter().map(|own| own.get(part));
                lists.position(|own| own.is_some_and(|own| words.iter().any(|w| own.contains(w))))
            };
            let subject = asks(0).or(asks(1));
            let asking = subject.map_or(Vec::new(), |own| subjects[own][..2].concat());
            words.retain(|word| !common.contains(word) && !asking.contains(word));
            (subject, BTreeSet::from_iter(words.iter().map(|w| stem(w))))
        };
        let plain = self.questions.iter().filter_map(|own| {
            let answer = own.answer.filter(|_| self.table_of(own.answer).is_none())?;
            // The row must still be there on the days when a dated answer is not.
            let times = self.script.times.get(&self.answers[answer].label);
            let is_lasting = times.is_none_or(|own| own.from.or(own.until).is_none());
            is_lasting.then(|| (split(&own.text), (answer, &own.text)))
        });
        let plain = HashMap::<_, _>::from_iter(plain.filter(|own| !own.0.1.is_empty()));
        let (mut found, mut first) = (Vec::new(), 0);
        for (place, table) in self.used_tables() {
            let kinds = self.users_of(place);
            let kinds = kinds.filter_map(|kind| Some((kind, &**self.first_questions.get(kind)?)));
            // "Is there a sauna?" answers the name alone.
            for (kind, question) in kinds.chain([(u16::MAX.into(), NAME)]) {
                for (row, cells) in (first..).zip(&table.rows) {
                    let own = plain.get(&split(&filled(question, table, cells)));
                    // "Room" asks for a place, and yet Room 2 is not Building 2.
                    let own = own.filter(|(_, text)| {
                        let asked = stems(text).concat();
                        let name = stems(&filled(NAME, table, cells)).concat();
                        name.iter().all(|word| asked.contains(word))
                    });
                    found.extend(own.map(|own| [row, kind, own.0]));
                }
            }
            first += table.rows.len();
        }
        found
    }

    /// The answers that use the table at `place`.
    fn users_of(&self, place: usize) -> impl Iterator<Item = usize> {
        (0..self.answers.len()).filter(move |&own| self.table_of(Some(own)) == Some(place))
    }

    /// Each row's names and descriptions, and each answer's first question about it.
    pub(crate) fn row_examples(&self) -> Vec<Example> {
        let (mut examples, mut position) = (Vec::new(), self.answers.len());
        for (place, table) in self.used_tables() {
            let users = Vec::from_iter(self.users_of(place));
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
                    .split(' ')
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
                for cell in cells.filter(is_words) {
                    add(cell.trim().into(), Origin::Label);
                    for question in asking_for_head(cell) {
                        add(question.into(), Origin::Suggested);
                    }
                }
                for question in users
                    .iter()
                    .filter_map(|&own| self.first_questions.get(own))
                {
                    add(filled(question, table, row), Origin::Suggested);
                }
                position += 1;
            }
        }
        examples
    }
}

/// `question` with the cells of `row` for its placeholders.
fn filled(question: &str, table: &Directory, row: &[String]) -> String {
    let filled = pieces(question).into_iter().map(|piece| match piece {
        Piece::Text(text) => text,
        Piece::Hole(_, column) => (table.column(column.unwrap_or("name")))
            .and_then(|own| row.get(own))
            .map_or("", |cell| cell),
    });
    filled.collect()
}

/// The ways to ask who is in charge, if `role` is the head of the whole place and not of a part.
fn asking_for_head(role: &str) -> Vec<&'static str> {
    let (words, heads) = (tokens(role), lists::words("en", "heads"));
    let is_head = words.iter().any(|word| heads[0].contains(word))
        && (words.iter()).all(|word| heads[0].contains(word) || heads[1].contains(word));
    match is_head {
        true => lists::parts("en", "heads").split_off(2),
        false => Vec::new(),
    }
}
