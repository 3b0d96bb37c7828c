//! Decides which of a table's columns hold the questions, the answers and their labels.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::names::{
    ANSWER, CATEGORY, FOLD, ID, LABEL, PAIRS, PASSAGE_ID, QUESTION, REMARKS, is_in,
};
use super::script::DialogueColumns;
use super::table::{Cell, Header, Table};
use super::{ReadOptions, tidy};
use crate::message::{listed, quoted};
use crate::words::count_words;

/// Completes "no header names …".
const WANTED: &str = "a question column (question, text, sentence or utterance) and \
    an answer column (answer, label, intent or category). Name them with --question-column and \
    --answer-column";

/// A layout that needs more than its columns' names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Plain,
    /// Writes a line break as `\n`.
    QnaMaker,
    /// `page` is the answer, and is null where nobody matched the question to one.
    Qanta,
}

pub(super) struct Columns {
    pub layout: Layout,
    pub question: usize,
    /// The answer's name, or its text when no column names it.
    pub label: usize,
    /// The answer's text, when `label` is its name.
    pub text: Option<usize>,
    /// The column of the answers' texts, whether that is `text` or `label`.
    pub answer: Option<usize>,
    pub fold: Option<usize>,
    pub category: Option<usize>,
    pub always: Option<usize>,
    pub kind: Option<usize>,
    /// An `id` column that was passed over because it numbers the rows.
    pub row_numbers: Option<usize>,
}

/// Whether `header` names enough columns to read questions from.
pub(super) fn is_header(header: &Header, options: &ReadOptions) -> bool {
    let has = |named: Option<&String>, usual: &[&str]| match named {
        Some(name) => header.has(name),
        None => header.has_any(usual),
    };
    let answer = named_answer(options);
    has(options.question_column.as_ref(), &QUESTION)
        && ([&ANSWER, LABEL, ID, CATEGORY]
            .iter()
            .any(|names| has(answer, names))
            || answer.is_none() && is_qanta(header))
        || answer.is_none() && options.question_column.is_none() && pairs(header).next().is_some()
}

fn pairs(header: &Header) -> impl Iterator<Item = &'static [&'static str; 2]> {
    PAIRS
        .iter()
        .filter(|pair| pair.iter().all(|name| header.has(name)))
}

fn named_answer(options: &ReadOptions) -> Option<&String> {
    (options.answer_column.as_ref()).or(options.label_column.as_ref())
}

/// Completes "no header names …", with the columns that `options` names if there are any.
pub(super) fn wanted(options: &ReadOptions) -> String {
    let name = |given: Option<&String>, usual: &str| given.map_or(usual.into(), quoted);
    match (options.question_column.as_ref(), named_answer(options)) {
        (None, None) => WANTED.into(),
        (question, answer) => format!(
            "both {} and {}. Check --question-column and --answer-column",
            name(question, "a question column"),
            name(answer, "an answer column")
        ),
    }
}

fn is_qanta(header: &Header) -> bool {
    header.has("text") && header.has("page") && !header.has("question")
}

impl Columns {
    pub(super) fn choose(table: &Table, options: &ReadOptions) -> Result<Self> {
        let header = &table.header;
        let named =
            |name: &Option<String>| name.as_deref().map(|name| header.require(name)).transpose();
        let question = named(&options.question_column)?;
        let answer = named(&options.answer_column)?;
        let label = named(&options.label_column)?;
        let taken = [question, answer, label];
        let or_usual = |chosen: Option<usize>, names: &[&str]| match chosen {
            Some(_) => Ok(chosen),
            None => header.first_of(names, &taken),
        };
        let layout = if is_qanta(header) && answer.or(label).is_none() {
            Layout::Qanta
        } else if header.has("qnaid") || header.has("source") && header.has("metadata") {
            Layout::QnaMaker
        } else {
            Layout::Plain
        };
        // Beside an `input`, an `instruction` may be the question, or the same in every record.
        let variety =
            |pair: &&[&str; 2]| header.require(pair[0]).map_or(0, |own| table.distinct(own));
        let [paired_question, paired_answer] = pairs(header)
            .max_by_key(variety)
            .map_or([&[][..]; 2], |own| [&own[..1], &own[1..]]);
        let (questions, answers) = match layout {
            _ if header.is_lettered => (vec!["A"], vec!["B"]),
            Layout::Qanta => (QUESTION.to_vec(), vec!["page"]),
            _ => (
                [&QUESTION, paired_question].concat(),
                [&ANSWER, paired_answer].concat(),
            ),
        };
        let missing = || format!("the header must name {WANTED}");
        let question = or_usual(question, &questions)?.with_context(missing)?;
        let answer = or_usual(answer, &answers)?;
        let category = header.first_of(CATEGORY, &[])?;

        let mut label =
            or_usual(label, LABEL)?.filter(|&label| is_used(table, label) || answer.is_none());
        let mut row_numbers = None;
        if label.is_none() && layout != Layout::Qanta {
            let id = or_usual(None, ID)?.filter(|&id| is_used(table, id));
            let has_better = match answer {
                Some(answer) => often_repeats(table, answer),
                None => category.is_some(),
            };
            row_numbers = id.filter(|&id| has_better && numbers_rows(table, id));
            label = id.filter(|_| row_numbers.is_none());
        }
        let label = label.or(answer).or(category).with_context(missing)?;
        ensure!(
            label != question,
            "the questions and the answers must be in different columns"
        );
        let columns = Self {
            layout,
            question,
            label,
            text: answer.filter(|&answer| answer != label),
            answer,
            fold: or_usual(None, FOLD)?,
            always: or_usual(None, &["always"])?,
            kind: or_usual(None, &["kind"]).unwrap_or(None),
            category,
            row_numbers,
        };
        if answer.is_none() && options.label_column.is_none() {
            columns.refuse_numbers_as_answers(table)?;
            columns.refuse_labels_beside_texts(table)?;
        }
        Ok(columns)
    }

    /// An `id` that numbers the rows is no answer, if another column might be.
    fn refuse_numbers_as_answers(&self, table: &Table) -> Result<()> {
        let names = &table.header.names;
        if tidy::column_key(&names[self.label]) != "id" || !numbers_rows(table, self.label) {
            return Ok(());
        }
        let unused = (0..names.len()).filter(|&column| {
            !self.uses(column) && !names[column].is_empty() && is_used(table, column)
        });
        let unused: Vec<_> = unused.map(|column| quoted(&names[column])).collect();
        let id = quoted(&names[self.label]);
        ensure!(
            unused.is_empty(),
            "{id} only numbers the rows. Name the answers' column with --answer-column ({}), \
             or pass --label-column {id} to answer with the numbers",
            listed(&unused)
        );
        Ok(())
    }

    /// A column of sentences may be the answers, under a name that is not known.
    fn refuse_labels_beside_texts(&self, table: &Table) -> Result<()> {
        let names = &table.header.names;
        if PASSAGE_ID.contains(&&*tidy::column_key(&names[self.label])) {
            return Ok(());
        }
        let script = DialogueColumns::choose(&table.header, &|column| self.uses(column));
        let is_remark = |column: usize| is_in(REMARKS, &tidy::column_key(&names[column]));
        // For each column, its cells that are sentences, less those that are not.
        let mut sentences = vec![0_isize; names.len()];
        for row in &table.rows {
            for column in row.columns().filter(|&own| own < names.len()) {
                let text = match row.cell(column) {
                    Cell::List(texts) => texts.first().map(String::as_str),
                    cell => cell.as_text(),
                };
                if let Some(text) = text.filter(|_| !self.uses(column)) {
                    sentences[column] += if is_long(text) { 1 } else { -1 };
                }
            }
        }
        let texts = (0..names.len()).filter(|&column| {
            sentences[column] > 0
                && !self.uses(column)
                && !script.uses(column)
                && !is_remark(column)
        });
        let name = |column: usize| match &*names[column] {
            "" => "a column that needs a name".into(),
            name => quoted(name),
        };
        let (texts, label) = (listed(texts.map(name)), quoted(&names[self.label]));
        ensure!(
            texts.is_empty(),
            "no column has a usual name for answers. If the longer texts are those, name them with \
             --answer-column ({texts}). Or pass --label-column {label} to answer with the labels"
        );
        Ok(())
    }

    pub(super) fn uses(&self, column: usize) -> bool {
        [self.question, self.label].contains(&column)
            || self.always == Some(column)
            || [self.text, self.fold, self.category, self.row_numbers].contains(&Some(column))
    }
}

/// Whether `text` reads as a sentence, and not as a name or a date.
fn is_long(text: &str) -> bool {
    let words =
        count_words(&text.replace(|c: char| c.is_ascii_punctuation() || c.is_ascii_digit(), ""));
    words > 3 || words > 1 && tidy::is_sentence(text)
}

fn is_used(table: &Table, column: usize) -> bool {
    table.column(column).any(|cell| !cell.is_empty())
}

/// Whether a quarter of the rows repeat an answer. A few alike, such as "Yes", happen by chance.
fn often_repeats(table: &Table, column: usize) -> bool {
    table.distinct(column) * 4 <= table.rows.len() * 3
}

/// Whether `column` holds a serial number for each row, such as 17 or Q17.
fn numbers_rows(table: &Table, column: usize) -> bool {
    let mut seen = HashSet::new();
    let mut ids = table.column(column).filter_map(Cell::as_text);
    ids.all(|id| id.contains(|c: char| c.is_ascii_digit()) && seen.insert(id)) && seen.len() > 1
}
