//! Asks a test question as the last of a conversation, and sums up its rows and languages.

use std::fmt;

use hcnn::Engine;
use hcnn::conversation::{Context, Conversation};
use serde::Serialize;

use super::Outcome;
use crate::message::percent;
use crate::read::script::Expectation;

/// Whether a reply had what the test file expects besides its answer; `None` where that is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Met {
    row: Option<bool>,
    pub(super) rows: Option<bool>,
    follow_up: Option<bool>,
    pub(super) language: Option<bool>,
}

/// Replaces the scorers' `outcome` by the conversation's. The right answer for the wrong row is wrong.
pub(super) fn converse(
    conversation: &Conversation<'_>,
    engine: &mut Engine<'_>,
    expected: &Expectation,
    outcome: &mut Outcome<'_>,
) {
    let mut context = Context::new();
    for question in &expected.before {
        conversation.ask(engine, &mut context, question.as_bytes());
    }
    let reply = conversation.ask(engine, &mut context, outcome.question.text.as_bytes());
    let is_row = |row: Option<&str>| expected.row.as_deref().is_none_or(|own| row == Some(own));
    let name = |label: &str, row| match row {
        Some(row) if !is_row(Some(row)) => format!("{label} ({row})"),
        _ => label.to_owned(),
    };
    let guesses = Vec::from_iter(reply.choices().filter(|_| reply.label().is_none()));
    outcome.choices = guesses.iter().map(|own| name(own.label, own.row)).collect();
    (outcome.declined, outcome.confidence) = (reply.label().is_none(), reply.confidence());
    let best = reply.label().map(|label| name(label, reply.row()));
    if let Some(best) = best.or(outcome.choices.first().cloned()) {
        outcome.rank = match outcome.expected == Some(&best) {
            true => Some(0),
            false => outcome.rank.map(|rank| rank.max(1)),
        };
        outcome.guess = best;
    } else if expected.row.is_some() {
        outcome.rank = outcome.rank.map(|rank| rank.max(1));
    }
    let is_right = !outcome.declined && outcome.is_right();
    if let Some(last) = outcome.right_after_sentence.last_mut() {
        *last = outcome.rank == Some(0);
    }
    let is_offered = |row: &String| guesses.iter().any(|own| own.row == Some(row));
    let is_follow_up = !expected.before.is_empty() && outcome.expected.is_some();
    outcome.met = Met {
        row: expected.row.as_ref().map(|_| is_right),
        rows: (!expected.rows.is_empty()).then(|| expected.rows.iter().all(is_offered)),
        follow_up: is_follow_up.then_some(is_right),
        language: (expected.language.as_ref().filter(|_| is_right))
            .map(|own| own == reply.language()),
    };
}

/// Shares from 0 to 1, each `None` if no test question bears on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConversationFigures {
    /// Of the questions with a `row`, those given the right answer and row.
    pub right_row: Option<f64>,
    /// Of those with `rows`, those offered them all.
    pub rows_offered: Option<f64>,
    /// Of those with `before`, those given the right answer.
    pub right_follow_up: Option<f64>,
    /// Of the right answers, those in the question's `language`.
    pub right_language: Option<f64>,
}

impl ConversationFigures {
    /// `None` if the test files expect nothing of a conversation.
    pub fn new(outcomes: &[Outcome<'_>]) -> Option<Self> {
        let share = |of: fn(&Met) -> Option<bool>| {
            let all = Vec::from_iter(outcomes.iter().filter_map(|own| of(&own.met)));
            let met = all.iter().filter(|&&met| met).count();
            (!all.is_empty()).then(|| met as f64 / all.len() as f64)
        };
        let figures = Self {
            right_row: share(|met| met.row),
            rows_offered: share(|met| met.rows),
            right_follow_up: share(|met| met.follow_up),
            right_language: share(|met| met.language),
        };
        figures
            .named()
            .iter()
            .any(|own| own.1.is_some())
            .then_some(figures)
    }

    fn named(&self) -> [(&str, Option<f64>); 4] {
        [
            ("right answer and row", self.right_row),
            ("all rows offered", self.rows_offered),
            ("right after others", self.right_follow_up),
            ("in the right language", self.right_language),
        ]
    }
}

impl fmt::Display for ConversationFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nconversations")?;
        let mut known = self.named().into_iter().filter(|own| own.1.is_some());
        known.try_for_each(|(name, share)| writeln!(f, "  {name:<22} {}", percent(share)))
    }
}
