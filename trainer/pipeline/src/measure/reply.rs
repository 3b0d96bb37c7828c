//! What `ask` says about one question.

use std::fmt;

use hcnn::Ranking;
use serde::Serialize;

use super::{Influence, SignalParts};
use crate::message::{plain, plain_lines, shortened};

/// One line of `ask --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// The answer's label, or `None` when the model declines.
    pub answer: Option<String>,
    /// What to show the visitor.
    pub text: String,
    /// The chance that the best guess is right.
    pub confidence: f32,
    /// The best guesses, declined or not.
    pub top: Vec<Alternative>,
    /// The words that decided, when they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Vec<Influence>>,
    /// How the best passage was scored, when that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passage: Option<SignalParts>,
}

/// One of the best guesses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alternative {
    /// Its label.
    pub answer: String,
    /// Its share of the softmax.
    pub probability: f32,
}

impl Reply {
    /// The reply that has the best `top` guesses of `ranking`.
    pub fn new(ranking: Ranking<'_>, top: usize) -> Self {
        let guesses = ranking.top().take(top);
        Self {
            answer: ranking.answer().map(|guess| guess.label.into()),
            text: ranking.text().into(),
            confidence: ranking.confidence(),
            top: guesses
                .map(|guess| Alternative {
                    answer: guess.label.into(),
                    probability: guess.probability,
                })
                .collect(),
            explanation: None,
            passage: None,
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", plain_lines(&self.text))?;
        for guess in &self.top {
            let (share, label) = (100.0 * guess.probability, shortened(&guess.answer));
            writeln!(f, "  {share:5.1}%  {label}")?;
        }
        if let Some(influences) = &self.explanation {
            write!(f, "confidence {:.2}; ", self.confidence)?;
            writeln!(f, "each word's part in the best guess's lead:")?;
            for Influence { word, weight } in influences {
                writeln!(f, "  {weight:+6.2}  {}", plain(word))?;
            }
        }
        self.passage.as_ref().map_or(Ok(()), |parts| parts.fmt(f))
    }
}
