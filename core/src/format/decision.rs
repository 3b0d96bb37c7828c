//! The sections that format 2 adds for the decision. `docs/format.md` gives its rules.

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
    /// [`Override`]s, by [`Phrase::hash`](super::keys::Phrase::hash).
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

/// How sure the model is of its best guess, and that one of its choices is right.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Calibrator<'a> {
    /// As f32: the [`Self::UNITS`]; then the weights of the [`Self::EVIDENCE`] for confidence, and
    /// for offering choices.
    pub weights: &'a [u8],
}

impl Calibrator<'_> {
    /// u and v, which bring a score, and the network's part of it, to the scale of a cosine.
    pub const UNITS: usize = 2;

    /// What is weighed, for the best guess. Each is defined beside its name. *Held* is the sum of
    /// information × strength, both from 0 to 1, over the question's distinct [keys](super::KeyWords).
    /// The network's part of a score is zero unless it scored every answer.
    pub const EVIDENCE: [&'static str; 18] = [
        "bias",              // 1
        "margin",            // √(u × its lead over the second score)
        "probability",       // its probability
        "coverage",          // held, over the keys' summed information; an unknown key has 1
        "information",       // ln(1 + held)
        "swapped_word",      // 1 / the keys, if one that it lacks stands in one of its frames
        "all_key_words",     // 1 if it has every key
        "capped_cosine",     // cosine, up to 0.6
        "score",             // u × its score
        "known_share",       // the share of known words
        "cosine",            // v × the network's part of its score
        "network_margin",    // how far that is above any other answer's; negative if it is not
        "top_3_probability", // the best three's summed probability
        "length",            // the number of words over 16, up to 1
        "brevity",           // 1 over the number of words
        "no_key_word",       // 1 if it has none of the keys
        "unknown_keys",      // the share of the keys that no answer has
        "rival_coverage",    // coverage by the second-best answer
    ];

    /// The length of `weights`.
    pub const BYTES: usize = 4 * (Self::UNITS + 2 * Self::EVIDENCE.len());

    pub(crate) fn is_valid(&self) -> bool {
        self.weights.len() == Self::BYTES && super::all_in_range(self.weights)
    }
}

impl<'a> Body<'a> for Calibrator<'a> {
    const TAG: Tag = Tag(*b"CONF");
    const REQUIRED: bool = true;
}

/// Says that after the answers, the scorers score this many rows of the conversation's tables.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScoredRows(pub u16);

impl Body<'_> for ScoredRows {
    const TAG: Tag = Tag(*b"ROWS");
    const REQUIRED: bool = true;
}

/// The details of a question that rule an answer out. Nothing is checked on loading: a row that is out
/// of order is not found.
///
/// Of a question's last eight details, a word conflicts with an answer that lists its code. A number
/// conflicts with one that lists [`Self::NUMBER`] but not [that number's code](super::keys::number_code).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Details<'a> {
    /// Rows like an [`Override`]'s: the hash of a word or of a [pair](crate::text::pair_hash), and its code.
    /// [`DetailReader`](super::keys::DetailReader) gives a text's pairs.
    pub words: &'a [u8],
    /// Rising u32, with an answer in the high half and a code in the low.
    pub answers: &'a [u8],
}

impl Details<'_> {
    /// The code of a word that pairs reach over, such as "the".
    pub const FILLER: u16 = 0;
    /// The code of a word that negates the next.
    pub const NEGATION: u16 = 1;
    /// The first code of a word that may rule an answer out.
    pub const FIRST: u16 = 2;
    /// Added to the value of a number that is spelt in letters. An answer that lists it alone is ruled
    /// out by any number that it does not list.
    pub const NUMBER: u16 = 0x8000;
    /// Stands for a number's hash in a pair.
    pub const ANY_NUMBER: u32 = 1;
}

impl<'a> Body<'a> for Details<'a> {
    const TAG: Tag = Tag(*b"DETL");
    const REQUIRED: bool = true;
}
