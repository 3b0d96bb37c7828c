//! Adds questions to an answer, in the sheet's own manner.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use ts_rs::TS;

use super::{Sheet, as_text, csv, from_stranger};
use crate::read::script::{ASKED_BY, VISITOR};
use crate::read::{Answer, DECLINE_LABEL, Dataset, Question, Roles, SAME_AS, tidy};
use crate::words::words;
use crate::{Error, Result, require};

/// An id is made of this many of its question's words.
const ID_WORDS: usize = 4;

/// The column in which a test names a table's row.
pub(super) const ROW: &str = "row";

/// What some questions should get.
#[derive(Clone, Debug)]
pub enum Target {
    /// An answer that this sheet or another has.
    Answer(Answer),
    /// The same in a sheet of tests, with the table's row that it should be about.
    Expected(Answer, Option<String>),
    /// A new answer: the keeper's own question and its text, by the codes of their languages.
    New(BTreeMap<String, [String; 2]>),
    /// No answer.
    Decline,
}

/// A question as a visitor typed it.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Asked {
    /// Its words.
    pub question: String,
    /// The code of its language, which may be empty.
    pub language: String,
}

/// Questions to add to a sheet.
#[derive(Clone, Debug)]
pub struct Addition {
    /// They are marked as a visitor's, unless they are tests.
    pub questions: Vec<Asked>,
    /// What they should get.
    pub target: Target,
    /// Whether they are tests.
    pub are_tests: bool,
}

/// An empty sheet, to hold what cannot be written into the keeper's own.
pub fn side_sheet(of_tests: bool) -> Vec<u8> {
    let header = ["label", "question", if of_tests { ROW } else { "answer" }];
    csv([header.map(String::from).into()], b',')
}

impl Sheet {
    /// `None` if it cannot hold questions for `target`; otherwise whether it has that answer's rows.
    pub fn suits(&self, target: &Target) -> Option<bool> {
        self.grid.roles.as_ref().and(self.grid.header_line)?;
        Some(matches!(target, Target::Answer(answer) if self.last_row_of(&answer.label).is_some()))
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
        let (label, text) = self.naming(&addition.target, &roles, data)?;
        // Each row is its cells, by their columns.
        let mut rows = Vec::new();
        if let Target::New(all) = &addition.target {
            let mut row = Vec::new();
            for (language, [question, text]) in all {
                for (is_text, cell) in [(false, tidy::line(question)), (true, tidy::block(text))] {
                    if !cell.is_empty() {
                        row.push((self.column_in(language, is_text, &roles, data)?, cell));
                    }
                }
            }
            rows.push(row);
        }
        for Asked { question, language } in &addition.questions {
            let is_translated = !addition.are_tests && !label.starts_with(SAME_AS);
            let column = self.column_in(
                if is_translated { language } else { "" },
                false,
                &roles,
                data,
            )?;
            let mut row = vec![(column, as_text(&from_stranger(&tidy::line(question))))];
            row.extend(
                roles
                    .text
                    .filter(|_| rows.is_empty() || label.is_empty())
                    .zip(Some(text.clone())),
            );
            if !addition.are_tests {
                row.push((self.column(ASKED_BY)?, VISITOR.into()));
            }
            if let Target::Expected(_, Some(name)) = &addition.target {
                row.push((self.column(ROW)?, name.clone()));
            }
            rows.push(row);
        }
        let below = match &addition.target {
            Target::Answer(answer) => self.last_row_of(&answer.label),
            _ => None,
        };
        // Without these, the options would leave the new rows out.
        let shared = [
            Some((roles.label, label)),
            roles.fold.zip(self.options.fold.clone()),
            roles.category.zip(self.options.category.clone()),
        ];
        for row in rows {
            let mut cells = vec![String::new(); self.grid.columns.len()];
            for (column, cell) in row.into_iter().chain(shared.clone().into_iter().flatten()) {
                cells[column] = cell;
            }
            self.add(below, &cells);
        }
        self.to_bytes()
    }

    /// The column for a question or a text in `language`, which is added if need be.
    fn column_in(
        &mut self,
        language: &str,
        is_text: bool,
        roles: &Roles,
        data: &Dataset,
    ) -> Result<usize> {
        if !data
            .script
            .languages
            .iter()
            .skip(1)
            .any(|own| own == language)
        {
            return Ok(if is_text {
                roles.text.unwrap_or(roles.label)
            } else {
                roles.question
            });
        }
        let own = roles
            .translations
            .iter()
            .find(|own| own.language == language);
        let (found, stem) = match is_text {
            true => (own.and_then(|own| own.text), "answer"),
            false => (own.and_then(|own| own.question), "question"),
        };
        found.map_or_else(|| self.column(&format!("{stem}_{language}")), Ok)
    }

    /// What a new row says under the labels and the texts, to get `target`.
    fn naming(&self, target: &Target, roles: &Roles, data: &Dataset) -> Result<(String, String)> {
        let named = |label: &str| (label.to_owned(), String::new());
        Ok(match target {
            Target::Decline => named(DECLINE_LABEL),
            Target::Answer(answer) if self.has_label(roles, &answer.label) => named(&answer.label),
            Target::Answer(answer) => {
                match (self.same_as(answer, data), roles.text, &answer.text) {
                    (Some(label), None, _) => named(&label),
                    (Some(label), Some(_), _) => (String::new(), label),
                    (_, Some(_), None) => (String::new(), answer.label.clone()),
                    (_, Some(_), Some(text)) if data.is_default(answer) => {
                        (answer.label.clone(), text.clone())
                    }
                    (_, Some(_), Some(_)) => named(&answer.label),
                    (_, None, _) => named(answer.shown()),
                }
            }
            Target::Expected(answer, _) if self.has_label(roles, &answer.label) => {
                named(&answer.label)
            }
            Target::Expected(answer, _) => (answer.label.clone(), answer.shown().into()),
            Target::New(all) => {
                let own = all.get(data.script.own_language());
                let [question, text] = own
                    .cloned()
                    .unwrap_or_default()
                    .map(|own| tidy::block(&own));
                require!(
                    !question.is_empty() && !text.is_empty(),
                    Usage,
                    "write the question and the answer first"
                );
                named(&roles.text.map_or(text, |_| new_label(&question, data)))
            }
        })
    }

    /// Names another file's answer that has no id by one of its questions. A copy of its text would
    /// stay on as an answer of its own once that file was changed.
    fn same_as(&self, answer: &Answer, data: &Dataset) -> Option<String> {
        let is_own = |own: &&Question| own.answer.is_some_and(|at| data.answers[at] == *answer);
        let first = data.questions.iter().find(is_own)?;
        let is_plain = !first.text.contains('{') && !answer.label.contains('{');
        (answer.text.is_none() && is_plain && self.last_row_of(&answer.label).is_none())
            .then(|| format!("{SAME_AS} {}", first.text))
    }

    /// The file of a directory, with another name for the row whose id or name is `row`.
    pub fn with_alias(mut self, row: &str, alias: &str) -> Result<Vec<u8>> {
        require!(
            !words(alias).is_empty(),
            Usage,
            "write the other name first"
        );
        let position = self.grid.row_called(row);
        let position = position.ok_or_else(|| Error::Input("that row is gone".into()))?;
        let column = self.column("aliases")?;
        self.append(position, column, &tidy::line(alias));
        self.to_bytes()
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
