//! What `ask` says about one question.

use std::fmt;

use hcnn::Engine;
use hcnn::conversation::{Context, Conversation};
use serde::Serialize;
use ts_rs::TS;

use super::{Influence, SignalParts};
use crate::message::{plain, plain_lines, shortened};

/// One line of `ask --json`.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Reply {
    /// The answer's label, or `None` when the model offers choices or declines.
    pub answer: Option<String>,
    /// What to show the visitor, above any choices.
    pub text: String,
    /// The chance that the best guess is right.
    pub confidence: f32,
    /// The best guesses, declined or not.
    pub top: Vec<Alternative>,
    /// The table's row that the answer is about.
    pub row: Option<String>,
    /// The code of the conversation's language.
    pub language: String,
    /// The answer's own question, which shows how the visitor's was understood.
    pub understood: Option<String>,
    /// Whether the place is open at the time that was asked about, if that can be told.
    pub open: Option<bool>,
    /// What is offered in place of an answer, best first, or the answer's own follow-ups.
    pub choices: Vec<Choice>,
    /// The part of a passage's text that answers best, if one stands out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sentence: Option<String>,
    /// The words that decided, when they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Vec<Influence>>,
    /// How the best passage was scored, when that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub passage: Option<SignalParts>,
}

/// One of the best guesses.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Alternative {
    /// Its label.
    pub answer: String,
    /// Its share of the softmax.
    pub probability: f32,
}

/// An answer that the visitor may pick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Choice {
    /// Its label.
    pub answer: String,
    /// As [`Reply::row`].
    pub row: Option<String>,
    /// What to show for it.
    pub question: String,
}

impl Reply {
    /// What a conversation makes of `question`, with its best `top` guesses.
    pub fn new(
        conversation: &Conversation<'_>,
        engine: &mut Engine<'_>,
        context: &mut Context,
        question: &[u8],
        top: usize,
    ) -> Self {
        engine.reset();
        engine.push(question);
        // A device gets no carriage return, so it must not count towards the length.
        let line = question.strip_suffix(b"\r").unwrap_or(question);
        let (said, ranking) = conversation.answer(engine, context, line);
        let guesses = said.top(&ranking).take(top).map(|guess| Alternative {
            answer: guess.label.into(),
            probability: guess.probability,
        });
        let choices = said.choices().map(|choice| Choice {
            answer: choice.label.into(),
            row: choice.row.map(String::from),
            question: choice.question.collect(),
        });
        Self {
            answer: said.label().map(String::from),
            text: said.text().collect(),
            confidence: said.confidence(),
            top: guesses.collect(),
            row: said.row().map(String::from),
            language: said.language().into(),
            understood: said.understood().map(String::from_iter),
            open: said.open(),
            choices: choices.collect(),
            sentence: (conversation.best_sentence(engine, context)).map(String::from),
            explanation: None,
            passage: None,
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", plain_lines(&self.text))?;
        if let Some(question) = self.understood.as_ref().filter(|&own| *own != self.text) {
            writeln!(f, "  answering: {}", plain(question))?;
        }
        for (number, choice) in (1..).zip(&self.choices) {
            writeln!(f, "  {number}. {}", plain(&choice.question))?;
        }
        if let Some(sentence) = self.sentence.as_ref().filter(|_| !self.top.is_empty()) {
            writeln!(f, "  best sentence: {}", plain(sentence))?;
        }
        for guess in &self.top {
            let (share, label) = (100.0 * guess.probability, shortened(&guess.answer));
            writeln!(f, "  {share:5.1}%  {label}")?;
        }
        if let Some(influences) = &self.explanation {
            write!(f, "confidence {:.2}; ", self.confidence)?;
            writeln!(f, "each word's part in the best guess's lead:")?;
            for Influence { word, weight, .. } in influences {
                writeln!(f, "  {weight:+6.2}  {}", plain(word))?;
            }
        }
        self.passage.as_ref().map_or(Ok(()), |parts| parts.fmt(f))
    }
}
