//! Keeps the rows of one answer in step, and adds questions to an answer in the sheet's own manner.

use std::collections::HashSet;

use super::{Sheet, as_text, csv, from_stranger};
use crate::read::{Answer, DECLINE_LABEL, Dataset, Question, ReadOptions, Roles, SAME_AS, tidy};
use crate::words::words;
use crate::{Error, Result, require};

/// An id is made of this many of its question's words.
const ID_WORDS: usize = 4;

/// The column in which a test names a table's row.
const ROW: &str = "row";

/// What some questions should get.
#[derive(Clone, Debug)]
pub enum Target {
    /// An answer that this sheet or another has.
    Answer(Answer),
    /// The same in a sheet of tests, with the table's row that it should be about.
    Expected(Answer, Option<String>),
    /// A new answer, with this text.
    New(String),
    /// No answer.
    Decline,
}

/// Questions that a visitor typed, to be added to a sheet.
#[derive(Clone, Debug)]
pub struct Addition {
    /// Each question, and the code of its language if that is known.
    pub questions: Vec<(String, Option<String>)>,
    /// What they should get.
    pub target: Target,
}

/// An empty sheet that `options` can read, to hold what cannot be written into the keeper's own.
/// One `of_tests` needs no texts, and may name rows.
pub fn side_sheet(options: &ReadOptions, of_tests: bool) -> Result<Vec<u8>> {
    require!(
        options.input_format.is_none() && !options.no_header,
        Usage,
        "a second sheet cannot be read with the input-format or no-header of trainer.toml; make a \
         CSV copy of the first"
    );
    let named = |given: &Option<String>, usual: &str| given.clone().unwrap_or(usual.into());
    let mut header = vec![
        named(&options.label_column, "label"),
        named(&options.question_column, "question"),
    ];
    let text = Some(named(&options.answer_column, "answer")).filter(|own| *own != header[0]);
    header.extend(text.filter(|_| !of_tests || options.answer_column.is_some()));
    header.extend(of_tests.then(|| ROW.into()));
    let delimiter = options.delimiter.as_deref().unwrap_or(",");
    Ok(csv(
        [header],
        crate::read::table::delimiter_named(delimiter)?,
    ))
}

impl Sheet {
    /// The positions of the other rows that have the same answer as this one.
    fn siblings(&self, position: usize) -> Vec<usize> {
        let rows = &self.grid.rows;
        let is_sibling =
            |&other: &usize| other != position && rows[other].first == rows[position].first;
        let others = (0..rows.len()).filter(|_| rows[position].first.is_some());
        others.filter(is_sibling).collect()
    }

    /// Passes on to other rows what it means for them that the one at `position` gets `cells`.
    pub(super) fn share(&mut self, position: usize, cells: &mut [String]) {
        let Some(roles) = self.grid.roles.clone() else {
            return;
        };
        let (old, siblings) = (
            self.grid.rows[position].cells.clone(),
            self.siblings(position),
        );
        let (old_label, new_label) = (&old[roles.label], &cells[roles.label].clone());
        let is_known = !new_label.is_empty() && self.has_label(&roles, new_label);
        let holds_text = !old[roles.text.unwrap_or(roles.label)].is_empty();
        // Another answer's label moves this one question there. A new label renames the answer.
        let is_moved = old_label != new_label
            && (!holds_text
                || [old_label, new_label]
                    .iter()
                    .any(|own| own.eq_ignore_ascii_case(DECLINE_LABEL))
                || is_known);
        if is_moved {
            // That answer has a text of its own.
            for column in roles.texts().filter(|_| is_known) {
                if cells[column] == old[column] {
                    cells[column].clear();
                }
            }
            return self.hand_over(position);
        }
        for column in roles.texts().chain([roles.label]) {
            if old[column].is_empty() || cells[column].is_empty() {
                continue;
            }
            for &other in &siblings {
                if tidy::line(&self.grid.rows[other].cells[column]) == tidy::line(&old[column]) {
                    self.set(other, column, &cells[column]);
                }
            }
        }
        if old_label != new_label && !new_label.is_empty() {
            self.rename_references(&roles, old_label, new_label);
        }
    }

    fn rename_references(&mut self, roles: &Roles, old: &str, new: &str) {
        for column in [roles.choices, roles.after].into_iter().flatten() {
            for position in 0..self.grid.rows.len() {
                let cell = self.grid.rows[position].cells[column].clone();
                let ids: Vec<_> = crate::read::table::items(&cell).collect();
                if ids.contains(&old) {
                    let renamed = ids.into_iter().map(|id| if id == old { new } else { id });
                    self.set(position, column, &Vec::from_iter(renamed).join("; "));
                }
            }
        }
    }

    /// Gives the next row of the same answer whatever only the row at `position` says of it.
    pub(super) fn hand_over(&mut self, position: usize) {
        let (Some(roles), siblings) = (self.grid.roles.clone(), self.siblings(position)) else {
            return;
        };
        let Some(&heir) = siblings.first() else {
            return;
        };
        let columns = roles.texts().chain([roles.label]);
        for column in columns.chain(roles.choices).chain(roles.always) {
            let is_empty = |&other: &usize| self.grid.rows[other].cells[column].is_empty();
            if siblings.iter().all(is_empty) {
                let text = self.grid.rows[position].cells[column].clone();
                self.set(heir, column, &text);
            }
        }
    }

    /// `None` if it cannot hold questions for `target`; otherwise whether it has that answer's rows.
    pub fn suits(&self, target: &Target) -> Option<bool> {
        self.grid.roles.as_ref()?;
        match target {
            Target::Answer(answer) => Some(self.last_row_of(&answer.label).is_some()),
            Target::Expected(_, Some(_)) => self.row_column().map(|_| false),
            _ => Some(false),
        }
    }

    fn row_column(&self) -> Option<usize> {
        (self.grid.columns.iter()).position(|name| tidy::column_key(name) == ROW)
    }

    fn last_row_of(&self, label: &str) -> Option<usize> {
        let (roles, rows) = (self.grid.roles.as_ref()?, &self.grid.rows);
        let is_own = |cells| roles.label_in(cells).is_some_and(|own| own == label);
        let first = rows.iter().position(|row| is_own(&row.cells))?;
        rows.iter().rposition(|row| row.first == Some(first))
    }

    /// The file with the questions of `addition`. `data` is all that the project's files hold.
    pub fn with(mut self, addition: &Addition, data: &Dataset) -> Result<Vec<u8>> {
        let unread =
            || Error::Input("the sheet's questions and answers cannot be told apart".into());
        let roles = self.grid.roles.clone().ok_or_else(unread)?;
        let first = addition.questions.first().map_or("", |own| &own.0);
        let same_as = self.same_as(&addition.target, data);
        let (label, text) = match same_as.as_ref().unwrap_or(&addition.target) {
            Target::Decline => (DECLINE_LABEL.into(), String::new()),
            Target::Answer(Answer { label, text }) => match (roles.text, text) {
                (Some(_), Some(_)) => (label.clone(), String::new()),
                (Some(_), None) if !self.has_label(&roles, label) => (String::new(), label.clone()),
                (Some(_), None) => (label.clone(), String::new()),
                (None, _) if self.has_label(&roles, label) => (label.clone(), String::new()),
                (None, text) => (text.clone().unwrap_or(label.clone()), String::new()),
            },
            // A label outlasts any rewording of its answer.
            Target::Expected(answer, _) => {
                let text = roles
                    .text
                    .filter(|_| !self.has_label(&roles, &answer.label));
                let text = text.map(|_| answer.shown().into());
                (answer.label.clone(), text.unwrap_or_default())
            }
            Target::New(text) => {
                let text = tidy::trimmed(text).to_owned();
                require!(!text.is_empty(), Usage, "write the answer first");
                match roles.text {
                    Some(_) => (new_label(first, data), text),
                    None => (text, String::new()),
                }
            }
        };
        let below = match &addition.target {
            Target::Answer(answer) => self.last_row_of(&answer.label),
            _ => None,
        };
        let mut rows = Vec::new();
        for (question, language) in &addition.questions {
            let mut cells = vec![String::new(); self.grid.columns.len()];
            let translated = roles.translations.iter();
            let mut translated = translated.filter(|own| Some(&own.language) == language.as_ref());
            let column = translated
                .find_map(|own| own.question)
                .filter(|_| same_as.is_none());
            cells[column.unwrap_or(roles.question)] =
                as_text(&from_stranger(&tidy::line(question)));
            cells[roles.label].clone_from(&label);
            if let Some(column) = roles.text.filter(|_| rows.is_empty() || label.is_empty()) {
                cells[column].clone_from(&text);
            }
            if let (Target::Expected(_, Some(row)), Some(column)) =
                (&addition.target, self.row_column())
            {
                cells[column].clone_from(row);
            }
            // Or else the options would leave the new row out.
            let chosen = [
                (roles.fold, &self.options.fold),
                (roles.category, &self.options.category),
            ];
            for (column, name) in chosen {
                if let Some((column, name)) = column.zip(name.as_ref()) {
                    cells[column].clone_from(name);
                }
            }
            rows.push(cells);
        }
        self.add(below, &rows);
        self.text.to_bytes()
    }

    /// Names another file's answer that has no id by one of its questions. A copy of its text would
    /// stay on as an answer of its own once that file was changed.
    fn same_as(&self, target: &Target, data: &Dataset) -> Option<Target> {
        let Target::Answer(answer @ Answer { label, text: None }) = target else {
            return None;
        };
        let is_own = |question: &&Question| {
            question
                .answer
                .is_some_and(|at| data.answers[at] == *answer)
        };
        let first = data.questions.iter().find(is_own)?;
        let is_plain = !first.text.contains('{') && !label.contains('{');
        (is_plain && self.last_row_of(label).is_none()).then(|| {
            Target::Answer(Answer {
                label: format!("{SAME_AS} {}", first.text),
                text: None,
            })
        })
    }

    fn has_label(&self, roles: &Roles, label: &str) -> bool {
        let mut rows = self.grid.rows.iter();
        rows.any(|row| tidy::block(&row.cells[roles.label]) == label)
    }
}

/// The next number where answers are numbered, and otherwise the first words of `question`.
fn new_label(question: &str, data: &Dataset) -> String {
    let labels: HashSet<_> = data
        .answers
        .iter()
        .map(|own| tidy::answer_key(&own.label))
        .collect();
    let numbers: Option<Vec<u32>> = labels.iter().map(|label| label.parse().ok()).collect();
    if let Some(last) = numbers.and_then(|numbers| numbers.into_iter().max()) {
        return (u64::from(last) + 1).to_string();
    }
    let mut words = words(question);
    words.retain(|word| word.chars().all(char::is_alphanumeric));
    words.truncate(ID_WORDS);
    let stem = if words.is_empty() {
        "answer".into()
    } else {
        words.join("-")
    };
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut names = std::iter::once(stem.clone()).chain(numbered);
    names
        .find(|name| !labels.contains(name))
        .unwrap_or_default()
}
