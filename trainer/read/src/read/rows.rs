//! Reads a question from each row of a table or each record of a JSON file.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use super::collector::{Collector, DECLINE_LABEL, Found, Remark};
use super::columns::{self, Columns, Layout};
use super::script::{DialogueColumns, DialogueRow};
use super::table::{Cell, Row, Table, Wanted};
use super::{ReadOptions, SAME_AS, Source, stand_in, tidy};
use crate::message::{listed, quoted};

/// Between the sentences of a question in the paper's data release.
const SENTENCE_SEPARATOR: &str = " ||| ";

/// Gives the words for what it took the file for.
pub(super) fn read(
    source: &Source,
    options: &ReadOptions,
    out: &mut Collector<'_>,
) -> Result<String> {
    let is_header = &|header: &_| columns::is_header(header, options);
    let columns = &columns::wanted(options);
    let table = Table::read(source, options, &Wanted { is_header, columns })?;
    let header = source.place(table.header.line);
    let columns = Columns::choose(&table, options).context(header)?;
    out.data.notes.extend_from_slice(&table.notes);
    let script = DialogueColumns::choose(&table.header, &|column| columns.uses(column));
    note_columns(source, &table, &columns, &script, out);

    let has_text = |row: &&Row| columns.text.is_some_and(|text| !row.cell(text).is_empty());
    let described = table.rows.iter().filter(has_text);
    let mut reader = Reader {
        source,
        table: &table,
        columns: &columns,
        script: &script,
        fill_down: options.fill_down,
        described: described
            .filter_map(|row| row.cell(columns.label).as_text())
            .collect(),
        above: None,
        text_above: None,
    };
    let (mut unrelated, mut unmatched, mut empty) = (Vec::new(), Vec::new(), Vec::new());
    for row in &table.rows {
        let mut used = [columns.question, columns.label]
            .into_iter()
            .chain(columns.text)
            .chain(columns.always)
            .chain(script.translations.iter().filter_map(|own| own.question));
        if let Err(problem) = row.check(source) {
            out.data.problems.of_row(source.name(), Err(problem))?;
        } else if table.has_cells() && used.all(|column| row.cell(column).is_empty()) {
            unrelated.push(row.line);
        } else if columns.layout == Layout::Qanta && row.cell(columns.label).as_text().is_none() {
            unmatched.push(row.line);
        } else if *row.cell(columns.question) == Cell::List(Vec::new()) {
            empty.push(row.line);
        } else {
            let read = reader.read_row(row, out);
            out.data.problems.of_row(source.name(), read)?;
        }
    }
    out.left_out(source, "a row with neither question nor answer", &unrelated);
    out.left_out(source, "an intent with no examples", &empty);
    if let Some(&first) = unmatched.first() {
        let (place, count) = (source.place(first), unmatched.len());
        out.note(format!(
            "{place}: left out every question with no page, {count} in all"
        ));
    }
    let used = [Some(columns.question), columns.text, Some(columns.label)];
    let used = used
        .into_iter()
        .flatten()
        .map(|own| quoted(&table.header.names[own]));
    let kind = if table.has_cells() {
        "a sheet"
    } else {
        "records"
    };
    Ok(format!("{kind} of {}", listed(used)))
}

fn note_columns(
    source: &Source,
    table: &Table,
    columns: &Columns,
    script: &DialogueColumns,
    out: &mut Collector<'_>,
) {
    let (file, names) = (source.name(), &table.header.names);
    if let Some(name) = columns.row_numbers.map(|column| quoted(&names[column])) {
        out.note(format!(
            "{file}: {name} numbers the rows, so it does not label the answers. If it should, \
             pass --label-column {name}"
        ));
    }
    let is_used =
        |column| columns.uses(column) || script.uses(column) || columns.kind == Some(column);
    let unused = (0..names.len()).filter(|&i| !names[i].is_empty() && !is_used(i));
    let unused = listed(unused.map(|column| quoted(&names[column])));
    if columns.layout == Layout::Plain && !unused.is_empty() {
        out.note(format!("{file}: not using {unused}"));
    }
}

/// What a row says to answer: a label, and its text if the row has both. `None` is "decline".
type RowAnswer<'a> = Option<(&'a str, Option<&'a str>)>;

struct Reader<'a> {
    source: &'a Source,
    table: &'a Table,
    columns: &'a Columns,
    script: &'a DialogueColumns,
    fill_down: bool,
    /// The labels that need no text from further rows.
    described: HashSet<&'a str>,
    above: Option<RowAnswer<'a>>,
    /// The nearest text above, however many rows up.
    text_above: Option<&'a str>,
}

impl<'a> Reader<'a> {
    fn read_row(&mut self, row: &'a Row, out: &mut Collector<'_>) -> Result<()> {
        let place = row.place(self.source);
        let mut script = DialogueRow {
            out,
            source: self.source,
            table: self.table,
            columns: self.script,
            row,
            label: row.cell(self.columns.label).as_text().map(tidy::block),
            has_question: !row.cell(self.columns.question).is_empty(),
        };
        let mut translated = Vec::new();
        for own in &self.script.translations {
            let question = self.table.text(self.source, row, own.question)?;
            translated.extend(
                question
                    .zip(own.question)
                    .map(|found| (found, &own.language)),
            );
        }
        let questions = match row.cell(self.columns.question) {
            Cell::List(questions) if !questions.is_empty() => {
                questions.iter().map(String::as_str).collect()
            }
            _ => match self.text(row, self.columns.question)? {
                Some(question) => vec![question],
                None if script.is_phrase() || !translated.is_empty() => Vec::new(),
                None if self.describes_an_answer(row) => Vec::new(),
                None => bail!(
                    "{place}: there is no question in {}. Write one, or remove the row",
                    self.table.name_cell(row, self.columns.question)
                ),
            },
        };
        let answer = self.answer(row)?;
        self.above = Some(answer);
        let label = answer.map(|(label, _)| self.unescaped(label));
        script.label = label.as_deref().map(tidy::block);
        let language = script.language();
        let responses = self.responses(row);
        if let Some((responses, label)) = responses.zip(label.as_deref()) {
            script.out.remark(Remark::Intent, label);
            if responses.len() > 1 {
                script.out.remark(Remark::SeveralResponses, label);
            }
        }
        if let Some(((name, text), label)) = answer.zip(label.as_deref()) {
            if let Some(text) = text {
                let column = self.columns.text.unwrap_or(self.columns.label);
                script.add_text((&self.unescaped(text), column), &language)?;
            } else if let Some(column) = self.columns.text
                && responses.is_none()
                && !row.cell(self.columns.label).is_empty()
                && self.described.insert(name)
            {
                script.out.expect_text(label, self.no_answer(row, column));
            }
        }
        let optional = |column: Option<usize>| Some(row.cell(column?).as_text().unwrap_or(""));
        let mut always = self.table.list(self.source, row, self.columns.always)?;
        for own in &self.script.translations {
            if let Some(text) = self.table.text(self.source, row, own.text)?.zip(own.text) {
                script.add_text(text, &own.language)?;
            }
        }
        if script.is_phrase() {
            return Ok(());
        }
        script.note_label(self.columns.label);
        let (fold, category) = (optional(self.columns.fold), optional(self.columns.category));
        if let Some(((_, text), label)) = answer.zip(label.as_deref())
            && questions.is_empty()
            && translated.is_empty()
        {
            let text = text.map(|text| self.unescaped(text));
            let question = stand_in::question(label, text.as_deref());
            let always = std::mem::take(&mut always);
            script.out.add_synthetic(Found {
                fold,
                category,
                always,
                ..Found::new(place.clone(), question, label)
            })?;
        }
        let questions = questions
            .into_iter()
            .map(|own| ((own, self.columns.question), &language));
        for ((question, column), language) in questions.chain(translated) {
            let found = Found {
                place: place.clone(),
                question: &self.unescaped(question).replace(SENTENCE_SEPARATOR, " "),
                label: label.as_deref(),
                fold,
                category,
                kind: optional(self.columns.kind).filter(|kind| !kind.is_empty()),
                always: std::mem::take(&mut always),
            };
            script.add_question(found, column, language)?;
        }
        script.add_times()?;
        script.add_links()
    }

    /// Whether a row says enough of an answer to do without a question. A follow-up cannot.
    fn describes_an_answer(&self, row: &Row) -> bool {
        let text = |column: usize| row.cell(column).as_text();
        let own = text(self.columns.label).or(self.columns.text.and_then(text));
        own.is_some_and(|own| !own.eq_ignore_ascii_case(DECLINE_LABEL) && !own.starts_with(SAME_AS))
            && self.script.after.and_then(text).is_none()
    }

    fn answer(&mut self, row: &'a Row) -> Result<RowAnswer<'a>> {
        let answer_column = self.columns.text.unwrap_or(self.columns.label);
        if *row.cell(answer_column) == Cell::Null {
            return Ok(None);
        }
        let cell = |column| match self.responses(row) {
            Some(all) if Some(column) == self.columns.answer => {
                Ok(all.first().map(|own| tidy::trimmed(own)))
            }
            _ => self.text(row, column),
        };
        let label = cell(self.columns.label)?;
        let text = self.columns.text.map(cell).transpose()?.flatten();
        self.text_above = text.or(self.text_above);
        let above = self.above.filter(|_| self.fill_down);
        Ok(match (label, text, above) {
            (Some(label), None, Some(_))
                if self.text_above.is_some() && self.described.insert(label) =>
            {
                Some((label, self.text_above))
            }
            (Some(label), text, _) => Some((label, text)),
            (None, Some(text), _) => Some((text, None)),
            (None, None, Some(above)) => above,
            (None, None, None) => bail!(self.no_answer(row, answer_column)),
        })
    }

    /// The variations that a record lists. One question's `answer` in pieces is likelier its paragraphs.
    fn responses(&self, row: &'a Row) -> Option<&'a [String]> {
        let column = self.columns.answer?;
        let is_one_answer = self.table.header.names[column] == "answer"
            && row.cell(self.columns.question).as_text().is_some();
        match row.cell(column) {
            Cell::List(texts) if !is_one_answer => Some(texts),
            _ => None,
        }
    }

    fn text(&self, row: &'a Row, column: usize) -> Result<Option<&'a str>> {
        self.table.text(self.source, row, column)
    }

    fn no_answer(&self, row: &Row, column: usize) -> String {
        let remedy = if !self.table.has_cells() {
            "Write one, or null for a question to decline"
        } else if self.fill_down {
            "Write one: --fill-down finds none above it"
        } else {
            "Write one, or pass --fill-down if an empty cell means the answer above it"
        };
        let place = self.source.place(row.line);
        let cell = self.table.name_cell(row, column);
        format!("{place}: there is no answer in {cell}. {remedy}")
    }

    fn unescaped(&self, text: &str) -> String {
        if self.columns.layout == Layout::QnaMaker && self.table.has_cells() {
            text.replace("\\r\\n", "\n").replace("\\n", "\n")
        } else {
            text.to_owned()
        }
    }
}
