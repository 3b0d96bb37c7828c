//! Questions and their answers, whatever file they came from.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that the model can say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The answer's name as the file spells it, or its whole text when it has no name.
    pub label: String,
    /// What to show the visitor, when that is not the label.
    pub text: Option<String>,
}

/// The part of a data set that its file assigns a question to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// For fitting.
    Train,
    /// For choosing settings.
    Dev,
    /// For reporting.
    Test,
}

/// Where a question was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The file's path as the user gave it.
    pub file: String,
    /// The line, or a spreadsheet's row, counted from 1.
    pub line: usize,
    /// The row that a spreadsheet shows, where cells of several lines make that another number.
    #[serde(skip)]
    pub(crate) row: Option<usize>,
}

impl Place {
    pub(crate) fn new(file: &str, line: usize) -> Self {
        Self {
            file: file.into(),
            line,
            row: None,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.row.map_or(Ok(()), |row| write!(f, " (row {row})"))
    }
}

/// One way to ask for an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The question's words.
    pub text: String,
    /// An index into [`Dataset::answers`], or `None` for a question to decline.
    pub answer: Option<usize>,
    /// `None` when the file has no splits.
    pub split: Option<Split>,
    /// Where it was read.
    pub place: Place,
}

impl Question {
    /// Whether `fit` learns from it.
    pub fn is_training(&self) -> bool {
        matches!(self.split, None | Some(Split::Train))
    }

    /// Whether `eval` asks it.
    pub fn is_test(&self) -> bool {
        matches!(self.split, None | Some(Split::Test))
    }
}

/// Everything read from one or more files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dataset {
    /// Distinct by label, in order of first appearance.
    #[doc(hidden)]
    pub answers: Vec<Answer>,
    /// In file order.
    #[doc(hidden)]
    pub questions: Vec<Question>,
    /// Logged questions that nobody answered, for a teacher to learn from.
    pub unlabelled: Vec<String>,
    /// What was left out or assumed, to tell the user. Each is one line, safe to print.
    pub notes: Vec<String>,
}

impl Dataset {
    /// Gives each answer that is named only by its text the label that `known` has for that text.
    ///
    /// A test file need not know the labels of the file that a model was fitted to.
    #[doc(hidden)]
    pub fn adopt_labels<'k>(&mut self, known: impl IntoIterator<Item = (&'k str, &'k str)>) {
        let (mut labels, mut by_text) = (HashSet::new(), HashMap::new());
        for (label, text) in known {
            labels.insert(label);
            by_text.entry(text).or_insert(label);
            // Beside row numbers, a file's answer column may hold the labels.
            by_text.insert(label, label);
        }
        for answer in self
            .answers
            .iter_mut()
            .filter(|answer| !labels.contains(answer.label.as_str()))
        {
            if let Some(label) = by_text.get(answer.text.as_ref().unwrap_or(&answer.label).as_str())
            {
                let old_label = std::mem::replace(&mut answer.label, (*label).to_owned());
                answer.text.get_or_insert(old_label);
            }
        }
    }

    /// Each answer's label, and what it shows.
    #[doc(hidden)]
    pub fn labelled_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.answers.iter().map(|answer| {
            (
                answer.label.as_str(),
                answer.text.as_deref().unwrap_or(&answer.label),
            )
        })
    }

    /// Makes an answer that is given only as text the same as the named answer with that text.
    pub(super) fn join_unnamed_answers(&mut self) {
        let answers = std::mem::take(&mut self.answers);
        let numbered = answers.iter().enumerate().rev();
        let named: HashMap<_, _> = numbered
            .filter_map(|(number, answer)| Some((answer.text.as_ref()?, number)))
            .collect();
        let mut renumbered = HashMap::new();
        for number in self
            .questions
            .iter_mut()
            .filter_map(|question| question.answer.as_mut())
        {
            let answer = &answers[*number];
            let same = named.get(&answer.label).filter(|_| answer.text.is_none());
            let old = *same.unwrap_or(number);
            *number = *renumbered.entry(old).or_insert_with(|| {
                self.answers.push(answers[old].clone());
                self.answers.len() - 1
            });
        }
    }

    /// Adds the questions of `other` that belong to `split` or to none, as that split.
    pub(crate) fn append(&mut self, mut other: Self, split: Split) {
        other.adopt_labels(self.labelled_texts());
        let mut numbers: HashMap<_, _> = self
            .answers
            .iter()
            .map(|answer| answer.label.clone())
            .zip(0..)
            .collect();
        for question in other
            .questions
            .into_iter()
            .filter(|q| q.split.is_none_or(|own| own == split))
        {
            let answer = question
                .answer
                .map(|answer| &other.answers[answer])
                .map(|answer| {
                    *numbers.entry(answer.label.clone()).or_insert_with(|| {
                        self.answers.push(answer.clone());
                        self.answers.len() - 1
                    })
                });
            self.questions.push(Question {
                answer,
                split: Some(split),
                ..question
            });
        }
    }
}
