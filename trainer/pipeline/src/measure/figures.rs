//! Sums outcomes up. Every share is from 0 to 1.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Outcome, PassageFigures};

/// What `eval` reports. Unless a field says otherwise, it counts the questions that have an
/// answer, by the best guess, whether or not the model declined. With no such question, their
/// figures are NaN, which JSON writes as `null`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The questions that have an answer.
    pub questions: usize,
    /// Those whose answer the model does not offer, which count as wrong.
    pub unknown_answers: usize,
    /// The best guess is right.
    pub accuracy: f64,
    /// One of the best three is right.
    pub top_3: f64,
    /// One of the best five is right.
    pub top_5: f64,
    /// The mean reciprocal rank of the right answer.
    pub mrr: f64,
    /// The mean gap between confidence and accuracy, over ten bands of confidence.
    pub calibration_error: f64,
    /// Answered, and rightly.
    pub answered_correctly: f64,
    /// Answered, and wrongly.
    pub answered_wrongly: f64,
    /// Not answered, whether or not choices were offered.
    pub declined: f64,
    /// Not answered, but offered choices.
    pub offered: f64,
    /// Answered rightly, or offered the right answer among the choices.
    pub served: f64,
    /// Accuracy after one sentence, after two, and so on. A shorter question counts as at its end.
    pub accuracy_after_sentence: Vec<f64>,
    /// `None` when there is no question to decline.
    pub out_of_scope: Option<OutOfScope>,
    /// For a passage model, both stages beside BM25 alone and chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passages: Option<PassageFigures>,
    /// In the order of their labels.
    pub answers: Vec<AnswerFigures>,
}

/// The questions that should be declined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OutOfScope {
    /// How many there are.
    pub questions: usize,
    /// The share that was not answered, whether or not choices were offered.
    pub declined: f64,
    /// The chance that a question with an answer gets more confidence than one without.
    pub auroc: Option<f64>,
    /// The share that was answered.
    pub answered: f64,
    /// The share that was offered choices.
    pub offered: f64,
    /// Those of the `kind` `near`, which are on the model's subject; `None` if there are none.
    pub near: Option<KindFigures>,
    /// The same of those that are `far` from it.
    pub far: Option<KindFigures>,
}

/// One kind of the questions that should be declined. The fields are those of [`OutOfScope`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KindFigures {
    /// How many there are.
    pub questions: usize,
    /// The share that was answered.
    pub answered: f64,
    /// The share that was offered choices.
    pub offered: f64,
    /// How well confidence tells them from questions with an answer.
    pub auroc: Option<f64>,
}

impl OutOfScope {
    fn new(inside: &[&Outcome<'_>], outside: &[&Outcome<'_>]) -> Option<Self> {
        let of_kind = |kind: Option<&str>| {
            let mut own = outside.to_vec();
            own.retain(|o| kind.is_none() || o.question.kind.as_deref() == kind);
            (!own.is_empty()).then(|| KindFigures {
                questions: own.len(),
                answered: share(&own, |o| !o.declined),
                offered: share(&own, |o| !o.choices.is_empty()),
                auroc: auroc(inside, &own),
            })
        };
        let all = of_kind(None)?;
        Some(Self {
            questions: all.questions,
            declined: share(outside, |o| o.declined),
            auroc: all.auroc,
            answered: all.answered,
            offered: all.offered,
            near: of_kind(Some("near")),
            far: of_kind(Some("far")),
        })
    }

    /// The kinds that the test file has, by name.
    pub(crate) fn kinds(&self) -> Vec<(&'static str, KindFigures)> {
        let kinds = [("near", self.near), ("far", self.far)].into_iter();
        kinds
            .filter_map(|(name, kind)| Some((name, kind?)))
            .collect()
    }
}

/// One answer's figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnswerFigures {
    /// Its label.
    pub answer: String,
    /// The questions that have it.
    pub questions: usize,
    /// The share of its best guesses that were right; `None` if there were none.
    pub precision: Option<f64>,
    /// The share of its questions that got it; `None` if there were none.
    pub recall: Option<f64>,
}

const MOST_SENTENCES: usize = 12;

fn ratio(part: f64, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part / whole as f64)
}

fn share(outcomes: &[&Outcome<'_>], counts: impl Fn(&Outcome<'_>) -> bool) -> f64 {
    let part = outcomes.iter().filter(|outcome| counts(outcome)).count();
    ratio(part as f64, outcomes.len()).unwrap_or(f64::NAN)
}

impl Figures {
    /// The figures of these outcomes.
    #[doc(hidden)]
    pub fn new(outcomes: &[Outcome<'_>]) -> Self {
        let (inside, outside): (Vec<_>, Vec<_>) =
            outcomes.iter().partition(|o| o.expected.is_some());
        let within = |places| share(&inside, |o| o.rank.is_some_and(|rank| rank < places));
        let ranks = inside.iter().filter_map(|o| o.rank);
        let reciprocals = ranks.map(|rank| 1.0 / (rank + 1) as f64);
        let sentences = inside.iter().map(|o| o.right_after_sentence.len());
        let sentences = sentences.max().unwrap_or(0);
        let after = |i: usize| {
            share(&inside, |o| {
                *o.right_after_sentence.get(i).unwrap_or(&o.is_right())
            })
        };
        Self {
            questions: inside.len(),
            unknown_answers: inside
                .iter()
                .filter(|o| o.retrieval.map_or(o.rank.is_none(), |r| !r.is_offered))
                .count(),
            accuracy: within(1),
            top_3: within(3),
            top_5: within(5),
            mrr: ratio(reciprocals.sum(), inside.len()).unwrap_or(f64::NAN),
            calibration_error: calibration_error(&inside),
            answered_correctly: share(&inside, |o| !o.declined && o.is_right()),
            answered_wrongly: share(&inside, |o| !o.declined && !o.is_right()),
            declined: share(&inside, |o| o.declined),
            offered: share(&inside, |o| !o.choices.is_empty()),
            served: share(&inside, |o| o.is_served()),
            accuracy_after_sentence: (0..sentences.min(MOST_SENTENCES)).map(after).collect(),
            out_of_scope: OutOfScope::new(&inside, &outside),
            passages: PassageFigures::new(&inside),
            answers: by_answer(&inside),
        }
    }
}

fn calibration_error(outcomes: &[&Outcome<'_>]) -> f64 {
    let mut gaps = [0.0; 10];
    for outcome in outcomes {
        let confidence = f64::from(outcome.confidence);
        gaps[((confidence * 10.0) as usize).min(9)] += confidence - f64::from(outcome.is_right());
    }
    ratio(gaps.into_iter().map(f64::abs).sum(), outcomes.len()).unwrap_or(f64::NAN)
}

fn auroc(inside: &[&Outcome<'_>], outside: &[&Outcome<'_>]) -> Option<f64> {
    let mut lower: Vec<f32> = outside.iter().map(|outcome| outcome.confidence).collect();
    lower.sort_by(f32::total_cmp);
    // A tie counts half.
    let twice = inside.iter().map(|outcome| {
        lower.partition_point(|&other| other < outcome.confidence)
            + lower.partition_point(|&other| other <= outcome.confidence)
    });
    let pairs = inside.len() * outside.len();
    ratio(twice.sum::<usize>() as f64 / 2.0, pairs)
}

fn by_answer(outcomes: &[&Outcome<'_>]) -> Vec<AnswerFigures> {
    // Questions, best guesses, and right ones.
    let mut counts = BTreeMap::<&str, [usize; 3]>::new();
    for outcome in outcomes {
        counts.entry(outcome.expected.unwrap_or("")).or_default()[0] += 1;
        let guessed = counts.entry(&outcome.guess).or_default();
        guessed[1] += 1;
        guessed[2] += usize::from(outcome.is_right());
    }
    let figures = |(answer, [questions, guesses, right]): (&str, [usize; 3])| AnswerFigures {
        answer: answer.into(),
        questions,
        precision: ratio(right as f64, guesses),
        recall: ratio(right as f64, questions),
    };
    counts.into_iter().map(figures).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::{Place, Question};

    #[test]
    fn figures_match_a_worked_example() {
        let place = Place::new("", 1);
        let question = Question {
            text: String::new(),
            answer: None,
            split: None,
            kind: None,
            place,
        };
        let outcome = |expected, guess: &str, rank, confidence: f32, early: &[bool]| Outcome {
            question: &question,
            expected,
            guess: guess.into(),
            rank,
            confidence,
            declined: confidence < 0.5,
            choices: Vec::from_iter((confidence < 0.5).then(|| guess.into())),
            right_after_sentence: early.into(),
            retrieval: None,
            met: Default::default(),
        };
        let figures = Figures::new(&[
            outcome(Some("a"), "a", Some(0), 1.0, &[false, true]),
            outcome(Some("a"), "a", Some(0), 0.25, &[true]),
            outcome(Some("b"), "a", Some(3), 0.75, &[false]),
            outcome(Some("c"), "b", None, 0.25, &[false]),
            outcome(None, "a", None, 0.25, &[false]),
            outcome(None, "a", None, 0.875, &[false]),
        ]);
        assert_eq!((figures.questions, figures.unknown_answers), (4, 1));
        assert_eq!(
            [figures.accuracy, figures.top_3, figures.top_5],
            [0.5, 0.5, 0.75]
        );
        assert_eq!(figures.mrr, 2.25 / 4.0);
        assert_eq!(figures.calibration_error, (0.75 + 0.5) / 4.0);
        assert_eq!(
            [figures.answered_correctly, figures.answered_wrongly],
            [0.25, 0.25]
        );
        assert_eq!(figures.accuracy_after_sentence, [0.25, 0.5]);
        let out_of_scope = OutOfScope {
            questions: 2,
            declined: 0.5,
            auroc: Some(4.0 / 8.0),
            answered: 0.5,
            offered: 0.5,
            near: None,
            far: None,
        };
        assert_eq!(
            [figures.declined, figures.offered, figures.served],
            [0.5, 0.5, 0.5]
        );
        assert_eq!(figures.out_of_scope, Some(out_of_scope));
        let a = &figures.answers[0];
        assert_eq!((a.precision, a.recall), (Some(2.0 / 3.0), Some(1.0)));
    }
}
