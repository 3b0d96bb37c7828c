//! What a sheet says beyond questions and answers: its tables, follow-ups and languages.

mod check;
mod columns;
mod defaults;
mod directory;
mod placeholders;
mod prompts;
mod row;
mod times;

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use hcnn::conversation::LocalTime;
use serde::{Deserialize, Serialize};

pub(super) use columns::{DialogueColumns, Translated};
pub use directory::Directory;
pub use placeholders::{Piece, pieces};
pub(super) use prompts::{Prompt, Prompts};
pub(super) use row::DialogueRow;
pub use times::Times;

use super::Place;

/// The ids of the rows that hold the words for declining, above choices, and for an empty cell.
pub const PHRASE_LABELS: [&str; 3] = ["(sorry)", "(did you mean)", "(not listed)"];

/// The column that tells a visitor's words from the keeper's.
pub const ASKED_BY: &str = "asked by";

/// What that column says of a visitor's.
pub const VISITOR: &str = "visitor";

/// A question, or an answer's text, in one language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    /// The answer's label.
    pub label: String,
    /// The language's code.
    pub language: String,
    /// Its words.
    pub text: String,
}

/// A question that counts only straight after some answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FollowUp {
    /// The question, and the label of its answer.
    pub question: Wording,
    /// The labels of the answers that it may follow.
    pub after: Vec<String>,
}

/// What a test file says of a question besides its answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expectation {
    /// The visitor's earlier questions.
    pub before: Vec<String>,
    /// The row that the answer is about.
    pub row: Option<String>,
    /// The rows that should all be offered.
    pub rows: Vec<String>,
    /// The code of the visitor's language.
    pub language: Option<String>,
}

/// Answers are known by their labels. A plain sheet leaves it all empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    /// The codes of the languages, the sheet's own first.
    pub languages: Vec<String>,
    /// The questions that are not in the first language. They are among the data set's too.
    pub questions: Vec<Wording>,
    /// The texts that the data set's answers do not hold: translations, the texts of answers that
    /// are only follow-ups, and those of [`PHRASE_LABELS`].
    pub texts: Vec<Wording>,
    /// What to show for an answer as a choice, in place of its first question.
    pub buttons: Vec<Wording>,
    /// In the sheet's order. They are not among the data set's questions.
    pub follow_ups: Vec<FollowUp>,
    /// An answer, and one that is offered after it.
    pub choices: Vec<(String, String)>,
    /// The tables.
    pub tables: Vec<Directory>,
    /// An answer and the position of the table that it uses, in the sheet's order.
    pub uses: Vec<(String, usize)>,
    /// The questions that are in a visitor's words. A model learns from them, and never shows them.
    pub visitors: BTreeSet<String>,
    /// The hours and the dates of the answers that have any.
    pub times: BTreeMap<String, Times>,
    /// The day on which it was read, which a front end fills in. A model's hours start from it.
    pub today: Option<NaiveDate>,
    /// The keeper's own replies to small talk.
    pub small_talk: Vec<Wording>,
}

/// Where the parts of a script were read, for messages, and what only a test file has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marginalia {
    /// Each id in a `choices` or `after` cell: the row's own label, the id, and the cell.
    pub(super) references: Vec<(String, String, String)>,
    /// Each question or text with a brace: the label, whether it is a question, the text, the cell.
    pub(super) braces: Vec<(String, bool, String, String)>,
    /// The label and the place of each question with an `after` cell.
    pub follow_ups: Vec<(String, Place)>,
    /// The labels that have a text only in another language than the first.
    pub borrowed: Vec<String>,
    /// Each `hours` cell that is no schedule, and its text.
    pub unread_hours: Vec<(Place, String)>,
    /// The time at which to ask a test file's questions.
    pub now: Option<LocalTime>,
    /// By a question's place and words.
    pub expectations: Vec<(Place, String, Expectation)>,
}

impl Script {
    /// The language of columns with no suffix, unless the sheet names another.
    pub const USUAL_LANGUAGE: &str = "en";

    /// Whether a model needs none of it.
    pub fn is_plain(&self) -> bool {
        self.languages.iter().all(|own| own == Self::USUAL_LANGUAGE)
            && self.texts.is_empty()
            && self.follow_ups.is_empty()
            && self.choices.is_empty()
            && self.uses.is_empty()
    }

    /// The code of the first language.
    pub fn own_language(&self) -> &str {
        (self.languages.first()).map_or(Self::USUAL_LANGUAGE, String::as_str)
    }

    /// The position of the table that an answer uses.
    pub fn table_of(&self, label: &str) -> Option<usize> {
        let found = self.uses.iter().find(|(own, _)| own == label);
        found.map(|&(_, table)| table)
    }

    /// One of [`Self::texts`].
    pub fn text(&self, label: &str, language: &str) -> Option<&str> {
        let mut texts = self.texts.iter();
        let found = texts.find(|own| own.label == label && own.language == language);
        found.map(|own| own.text.as_str())
    }
}
