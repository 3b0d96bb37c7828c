//! Questions and their answers, whatever file they came from.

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file's path as the user gave it.
    pub file: String,
    /// The line, or a spreadsheet's row, counted from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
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

/// Everything read from one or more files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dataset {
    /// Distinct by label, in order of first appearance.
    pub answers: Vec<Answer>,
    /// In file order.
    pub questions: Vec<Question>,
    /// What was left out or assumed, to tell the user. Each is one line, safe to print.
    pub notes: Vec<String>,
}
