//! The reply to a question: the guesses, and what was decided.

use super::evidence::{Evidence, evidence, is_ruled_out};
use super::outcome::{Decision, Outcome};
use super::softmax::Softmax;
use crate::kernels::Real;
use crate::kernels::fixed::Fixed;
use crate::model::Model;
use crate::scorers::overrides::FixedReply;
use crate::scorers::scores::{Cursor, Scores, TopScore};

/// One answer and how likely it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guess<'a> {
    /// The answer's position in the model. It can change when the content does; `label` does not.
    pub index: usize,
    /// The answer's label as the training file spells it.
    pub label: &'a str,
    /// What to show the visitor; but the label if that is [compressed](Model::has_compressed_text).
    pub text: &'a str,
    /// What to show for it as a choice: its first question, or else its label.
    pub question: &'a str,
    /// Its probability, supposing that one of the model's answers is right. Where an exact
    /// question or a trigger gives the answer, that has 1 and the others 0.
    pub probability: f32,
    /// Its score before the softmax.
    pub score: f32,
}

/// The answers to a question, best first.
#[derive(Clone, Copy, Debug)]
pub struct Ranking<'a> {
    model: &'a Model<'a>,
    softmax: Softmax<'a>,
    /// The position of the answer that the keeper has fixed.
    fixed: Option<usize>,
    /// Whether the keeper has fixed the reply, even if that is to decline.
    pub(crate) is_fixed: bool,
    /// Among the answers alone, for a program that holds no conversation.
    decision: Decision,
    /// Among the answers and the rows of tables.
    pub(crate) with_rows: Decision,
    known_share: f32,
}

impl<'a> Ranking<'a> {
    /// `scores` must include the `fixed` answer.
    pub(crate) fn new(
        model: &'a Model<'a>,
        scores: Scores<'a>,
        fixed: Option<FixedReply>,
        threshold: f32,
    ) -> Self {
        let softmax = Softmax::new(scores);
        let with_rows = Decision::new(model, &softmax, fixed, threshold);
        let is_answer = |own: &&TopScore| scores.answer(own.position) < model.answer_count();
        let mut decision = with_rows;
        if fixed.is_none() {
            let offered = scores.top_k.iter().take(with_rows.choices.into());
            decision.choices = offered.filter(is_answer).count() as u8;
            let is_row = scores.top_k.first().filter(is_answer).is_none();
            decision.confidence = if is_row { 0.0 } else { with_rows.confidence };
            if decision.choices == 0 && (is_row || with_rows.outcome == Outcome::Choices) {
                decision.outcome = Outcome::Declined;
            }
        }
        Self {
            model,
            softmax,
            fixed: fixed
                .and_then(FixedReply::answer)
                .map(|answer| scores.position(answer)),
            is_fixed: fixed.is_some(),
            decision,
            with_rows,
            known_share: scores.float(scores.known_share),
        }
    }

    /// Whether the question gets an answer, choices or neither.
    pub const fn outcome(&self) -> Outcome {
        self.decision.outcome
    }

    /// The best guess, or `None` when the model offers choices or declines.
    pub fn answer(&self) -> Option<Guess<'a>> {
        match self.outcome() {
            Outcome::Answer => self.guess(self.next(&mut Place::default())?),
            Outcome::Choices | Outcome::Declined => None,
        }
    }

    /// The guesses to offer in place of an answer, best first: at most
    /// [`MAX_CHOICES`](crate::MAX_CHOICES), and none unless the outcome is [`Outcome::Choices`].
    /// Show each one's [`Guess::question`].
    pub fn choices(&self) -> impl Iterator<Item = Guess<'a>> + use<'a> {
        self.top().take(self.decision.choices.into())
    }

    /// What to show the visitor: the answer's [text](Guess::text), or the model's words for declining.
    /// A program that shows choices wants [`Self::heading`].
    pub fn text(&self) -> &'a str {
        (self.answer()).map_or(self.model.decline_text(), |guess| guess.text)
    }

    /// [`Self::text`], or where there are choices the words to show above them.
    pub fn heading(&self) -> &'a str {
        match (self.outcome(), &self.model.choices) {
            (Outcome::Choices, Some(choices)) => choices.text,
            _ => self.text(),
        }
    }

    /// What the calibrator weighed, and whether a detail of the question conflicts with the best guess.
    #[doc(hidden)]
    pub fn evidence(&self) -> Option<(Evidence<f32>, bool)> {
        let (softmax, support) = (&self.softmax, self.softmax.scores.support?);
        let weights = self.model.calibrator?.weights;
        let evidence = match softmax.scores.are_floats() {
            true => evidence(softmax, support, weights, softmax.best_probability())?,
            false => {
                evidence(softmax, support, weights, softmax.best_probability())?.map(Fixed::to_f32)
            }
        };
        Some((evidence, is_ruled_out(support, evidence[2])))
    }

    /// The positions of the best few, where those past the answers are rows of tables.
    #[doc(hidden)]
    pub fn top_k(&self) -> impl Iterator<Item = usize> {
        let scores = &self.softmax.scores;
        scores.top_k.iter().map(|own| scores.answer(own.position))
    }

    /// The chance that the best guess is right, allowing that the question may have no answer
    /// here. It is zero when no word of the question is known. An exact question or a trigger
    /// makes it one, or zero if that is to be declined.
    pub const fn confidence(&self) -> f32 {
        self.decision.confidence
    }

    /// The share of the question's words that the model knows. For passages it is weighted by
    /// rarity, and counts the words in the one candidate that has most; or it is the best cosine with a
    /// candidate's embedding, if that is greater.
    pub const fn known_share(&self) -> f32 {
        self.known_share
    }

    /// Every guess, best first, even when the model declines. After the first three, each may cost a
    /// pass over the scores.
    pub fn top(&self) -> impl Iterator<Item = Guess<'a>> + use<'a> {
        let (ranking, mut place) = (*self, Place::default());
        core::iter::from_fn(move || ranking.guess(ranking.next(&mut place)?))
    }

    /// [`Self::top`] for a caller that needs only each [`Guess::index`].
    pub(crate) fn best_answers(&self) -> impl Iterator<Item = usize> {
        let mut place = Place::default();
        core::iter::from_fn(move || Some(self.softmax.scores.answer(self.next(&mut place)?)))
    }

    /// The [`Self::top_k`] that are worth offering.
    pub(crate) fn offered(&self) -> impl Iterator<Item = usize> {
        self.top_k().take(self.with_rows.choices.into())
    }

    /// Every guess in the model's own order, which is quicker than [`Self::top`] for all of them.
    /// A passage model's guesses are its candidates, and their order here is the first stage's.
    pub fn guesses(&self) -> impl Iterator<Item = Guess<'a>> + use<'a> {
        let ranking = *self;
        (0..self.softmax.scores.values.len()).filter_map(move |position| ranking.guess(position))
    }

    /// The position that ranks next. A fixed answer comes first, and then the scorers' best.
    #[inline(never)]
    fn next(&self, place: &mut Place) -> Option<usize> {
        if !core::mem::replace(&mut place.has_begun, true) && self.fixed.is_some() {
            return self.fixed;
        }
        let (scores, answers) = (&self.softmax.scores, self.model.answer_count());
        core::iter::from_fn(|| scores.next(&mut place.cursor))
            .find(|&position| Some(position) != self.fixed && scores.answer(position) < answers)
    }

    #[inline(never)]
    fn guess(&self, position: usize) -> Option<Guess<'a>> {
        let score = self.softmax.scores.score(position)?;
        let index = self.softmax.scores.answer(position);
        let label = self.model.label(index)?;
        Some(Guess {
            index,
            label,
            text: self.model.text(index)?,
            question: self.model.own_question(index).unwrap_or(label),
            probability: match self.fixed {
                None => self.softmax.probability(score),
                Some(fixed) if fixed == position => 1.0,
                Some(_) => 0.0,
            },
            score: self.softmax.scores.float(score),
        })
    }
}

/// How far a ranking has been gone through.
#[derive(Default)]
struct Place {
    has_begun: bool,
    cursor: Cursor,
}
