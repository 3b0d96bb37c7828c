//! The sections that format 2 adds for the decision. `docs/format.md` specifies their bytes.

use serde::{Deserialize, Serialize};

use super::{Body, Tag};

/// When to offer choices, and their words. A model without it offers none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Choices<'a> {
    /// The least probability of a guess that is offered, as a share of the best one's.
    pub least_choice: f32,
    /// The least chance that one of the offered guesses is right.
    pub offer: f32,
    /// What to show above the choices.
    pub text: &'a str,
    /// Each answer's first question, end to end. An empty one stands for its label.
    pub questions: &'a str,
    /// Where each of those ends, as u32; or empty, if all are.
    pub ends: &'a [u8],
}

/// One row of [`ExactQuestions`] or [`Triggers`], whose rows are in strictly rising order of hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Override {
    /// Of the question or the phrase.
    pub hash: u32,
    /// The answer's position, or [`Self::DECLINE`].
    pub answer: u16,
}

impl Override {
    /// A row's length in bytes.
    pub const SIZE: usize = 6;
    /// Stands for declining. No answer has this position.
    pub const DECLINE: u16 = u16::MAX;

    /// The row as it is stored.
    pub const fn to_bytes(self) -> [u8; Self::SIZE] {
        let ([a, b, c, d], [e, f]) = (self.hash.to_le_bytes(), self.answer.to_le_bytes());
        [a, b, c, d, e, f]
    }

    pub(crate) const fn from_bytes(&[a, b, c, d, e, f]: &[u8; Self::SIZE]) -> Self {
        Self {
            hash: u32::from_le_bytes([a, b, c, d]),
            answer: u16::from_le_bytes([e, f]),
        }
    }
}

/// Whole questions whose reply the keeper has fixed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ExactQuestions<'a> {
    /// [`Override`]s, by [`Phrasing`](crate::text::Phrasing).
    pub rows: &'a [u8],
}

/// Phrases that fix the reply wherever they occur in a question.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Triggers<'a> {
    /// Bit `n - 1` is set if a phrase has `n` words.
    #[serde(with = "postcard::fixint::le")]
    pub lengths: u32,
    /// [`Override`]s, by [`Phrase::hash`](crate::overrides::Phrase::hash).
    pub rows: &'a [u8],
}

impl Triggers<'_> {
    /// The most words in a phrase.
    pub const MAX_WORDS: usize = u32::BITS as usize;
}

impl<'a> Body<'a> for Choices<'a> {
    const TAG: Tag = Tag(*b"CHOI");
    const REQUIRED: bool = false;
}

impl<'a> Body<'a> for ExactQuestions<'a> {
    const TAG: Tag = Tag(*b"EXCT");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Triggers<'a> {
    const TAG: Tag = Tag(*b"TRIG");
    const REQUIRED: bool = true;
}
