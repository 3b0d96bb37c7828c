//! The whole reply to a question: an answer, choices or neither.

use hcnn::{Guess, Outcome};

use crate::engine::{hcnn_engine, hcnn_guess, hcnn_text, model_of, running};
use crate::pointers::{fill, output};
use crate::status::{Failure, HCNN_COMPRESSED, hcnn_status, status_of};

/// The most choices that are offered in place of an answer.
pub const HCNN_MAX_CHOICES: usize = 3;
const _: () = assert!(HCNN_MAX_CHOICES == hcnn::MAX_CHOICES);

/// What a question gets.
pub type hcnn_outcome = i32;
/// The model says that it does not know.
pub const HCNN_DECLINED: hcnn_outcome = 0;
/// The best guess is given as the answer.
pub const HCNN_ANSWERED: hcnn_outcome = 1;
/// No guess is sure enough to give, but some are worth offering.
pub const HCNN_CHOICES: hcnn_outcome = 2;

pub(crate) const fn outcome_of(outcome: Outcome) -> hcnn_outcome {
    match outcome {
        Outcome::Answer => HCNN_ANSWERED,
        Outcome::Choices => HCNN_CHOICES,
        _ => HCNN_DECLINED,
    }
}

/// An answer that the visitor may pick.
#[repr(C)]
pub struct hcnn_choice {
    /// What to show on its button: the answer's first question, or else its label.
    pub question: hcnn_text,
    /// The answer's name as the training file spells it.
    pub label: hcnn_text,
    /// What to show the visitor who picks it.
    pub text: hcnn_text,
}

/// The reply to a question, for a program that shows choices.
#[repr(C)]
pub struct hcnn_reply {
    /// `HCNN_ANSWERED`, `HCNN_CHOICES` or `HCNN_DECLINED`.
    pub outcome: hcnn_outcome,
    /// The answer's label, or empty when there is no answer.
    pub label: hcnn_text,
    /// The answer's text, the words above the choices, or the model's words for declining.
    pub text: hcnn_text,
    /// From 0 to 1.
    pub confidence: f32,
    /// How many choices were written to `choices`.
    pub choice_count: usize,
    /// How many guesses were written to `top`.
    pub top_count: usize,
}

impl From<Guess<'_>> for hcnn_choice {
    fn from(guess: Guess<'_>) -> Self {
        Self {
            question: guess.question.into(),
            label: guess.label.into(),
            text: guess.text.into(),
        }
    }
}

/// Answers the text so far, offers choices, or declines. More may be pushed afterwards.
///
/// Up to `choice_capacity` choices go to `choices`, and up to `top_capacity` guesses to `top`
/// whatever the outcome, both best first. An array may be null if its capacity is 0. With
/// compressed text it declines, and gives `HCNN_COMPRESSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_decide(
    engine: *mut hcnn_engine,
    reply: *mut hcnn_reply,
    choices: *mut hcnn_choice,
    choice_capacity: usize,
    top: *mut hcnn_guess,
    top_capacity: usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (model, engine, reply) =
            unsafe { (model_of(engine)?, running(engine)?, output(reply)?) };
        if model.has_compressed_text() {
            reply.write(hcnn_reply {
                outcome: HCNN_DECLINED,
                label: "".into(),
                text: model.decline_text().into(),
                confidence: 0.0,
                choice_count: 0,
                top_count: 0,
            });
            return Err(Failure(HCNN_COMPRESSED));
        }
        let ranking = engine.rank();
        reply.write(hcnn_reply {
            outcome: outcome_of(ranking.outcome()),
            label: ranking.answer().map_or("", |guess| guess.label).into(),
            text: ranking.heading().into(),
            confidence: ranking.confidence(),
            // SAFETY: the crate's contract.
            choice_count: unsafe { fill(choices, choice_capacity, ranking.choices()) }?,
            // SAFETY: the crate's contract.
            top_count: unsafe { fill(top, top_capacity, ranking.top()) }?,
        });
        Ok(())
    })
}
