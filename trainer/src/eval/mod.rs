//! Measures a blob on labelled questions, with core.

mod explain;
mod figures;
mod printed;
mod retrieval;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use hcnn::Model;
use rayon::prelude::*;

pub(crate) use explain::explain_against;
pub use explain::{Influence, explain};
pub use figures::{AnswerFigures, Figures, OutOfScope};
pub use retrieval::{PassageFigures, Ranks, Retrieval};

use crate::data::{Dataset, Question};
use crate::run::Runner;
use crate::words::split_sentences;

/// What a model made of one question.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<'d> {
    /// The question.
    pub question: &'d Question,
    /// The label of its answer, or `None` if it should be declined.
    pub expected: Option<&'d str>,
    /// The label of the best guess, declined or not.
    pub guess: String,
    /// How many guesses rank above the right answer; `None` if the model does not offer it, or
    /// did not retrieve it.
    pub rank: Option<usize>,
    /// Core's confidence in the best guess.
    pub confidence: f32,
    /// Whether the model declined.
    pub declined: bool,
    /// Whether the best guess was right after each sentence.
    pub right_after_sentence: Vec<bool>,
    /// What a passage model's first stage did.
    pub retrieval: Option<Retrieval>,
}

impl Outcome<'_> {
    /// Whether the best guess was right, declined or not.
    pub fn is_right(&self) -> bool {
        self.rank == Some(0)
    }
}

/// What `trainer eval` reports of `blob`, on the test questions of `data`. Those are all of them
/// unless its file has splits.
///
/// # Errors
///
/// When the blob is not a valid model, or there is no test question.
pub fn evaluate(blob: &[u8], data: &Dataset) -> Result<Figures> {
    let (model, mut data) = (Model::from_bytes(blob)?, data.clone());
    data.adopt_labels(offered(&model));
    Ok(Figures::new(&outcomes(&model, &data, None)?))
}

/// Asks the model each test question of `data`, which is all of them unless the file has splits.
pub fn outcomes<'d>(
    model: &Model<'_>,
    data: &'d Dataset,
    threshold: Option<f32>,
) -> Result<Vec<Outcome<'d>>> {
    let questions: Vec<&Question> = data.questions.iter().filter(|q| q.is_test()).collect();
    ensure!(
        !questions.is_empty(),
        "there is no test question; choose others with --fold"
    );
    let positions: HashMap<_, _> = (0..model.answer_count())
        .map(|i| (model.label(i), i))
        .collect();

    let outcome = |runner: &mut Runner<'_>, question: &'d Question| {
        let expected = question
            .answer
            .map(|answer| data.answers[answer].label.as_str());
        let position = positions.get(&expected).copied();
        let mut engine = runner.engine()?;
        let mut right_after_sentence = Vec::new();
        for sentence in split_sentences(question.text.as_bytes()) {
            engine.push(sentence);
            let best = engine.rank().top().next();
            right_after_sentence.push(best.is_some_and(|best| Some(best.index) == position));
        }
        let ranking = engine.rank();
        let own = ranking
            .guesses()
            .zip(0..)
            .find(|(guess, _)| Some(guess.index) == position);
        Ok(Outcome {
            question,
            expected,
            guess: ranking
                .top()
                .next()
                .map_or_else(String::new, |best| best.label.into()),
            rank: own.map(|own| {
                let key = |(guess, order): &(hcnn::Guess<'_>, usize)| {
                    (guess.score, std::cmp::Reverse(*order))
                };
                ranking
                    .guesses()
                    .zip(0..)
                    .filter(|guess| key(guess) > key(&own))
                    .count()
            }),
            confidence: ranking.confidence(),
            declined: ranking.answer().is_none(),
            right_after_sentence,
            retrieval: model.signal_weights().map(|_| Retrieval {
                candidates: ranking.guesses().count(),
                is_offered: position.is_some(),
                rank: own.map(|(_, order)| order),
            }),
        })
    };
    questions
        .into_par_iter()
        .map_init(|| Runner::new(model, threshold), outcome)
        .collect()
}

/// The label and the text of each of a model's answers.
pub fn offered<'m>(model: &Model<'m>) -> impl Iterator<Item = (&'m str, &'m str)> {
    (0..model.answer_count()).filter_map(|answer| model.label(answer).zip(model.text(answer)))
}
