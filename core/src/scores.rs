//! What a scorer of any kind hands to the decision.

use crate::kernels::{Arithmetic, unroll};

/// How well the answers suit the text so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scores<'a> {
    /// Before the softmax.
    pub(crate) values: &'a [f32],
    /// The answer that each value is for; empty when every answer has one.
    pub(crate) shortlist: &'a [u32],
    /// How much of the question the model knows, from 0 to 1.
    pub(crate) known_share: f32,
    /// The exponential that suits the values' precision.
    pub(crate) math: Arithmetic,
    /// How the best answer matches the question's key words, in a model that has them.
    pub(crate) matched: Option<Match<'a>>,
}

/// What one answer has of a question's key words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Match<'a> {
    /// [`KeyWords::weights`](crate::format::KeyWords::weights).
    pub(crate) weights: &'a [u8],
    /// The network's part of the answer's score.
    pub(crate) network: f32,
    /// The information in the question's keys, where 255² is that of one unknown word.
    pub(crate) asked: u32,
    /// The same, times the answer's strength for each.
    pub(crate) held: u32,
    /// The distinct keys.
    pub(crate) keys: u8,
    /// The answer has them all.
    pub(crate) is_whole: bool,
    /// One that it lacks stands where its own question has a strong one.
    pub(crate) is_swapped: bool,
    /// The question is about another thing or another number, or says the opposite.
    pub(crate) is_contradicted: bool,
}

impl Scores<'_> {
    /// The answer that the value at `position` is for.
    pub(crate) fn answer(&self, position: usize) -> usize {
        (self.shortlist.get(position)).map_or(position, |&answer| answer as usize)
    }

    /// Where the value is for an `answer` that has one.
    pub(crate) fn position(&self, answer: usize) -> usize {
        let mut listed = self.shortlist.iter();
        (listed.position(|&listed| listed as usize == answer)).unwrap_or(answer)
    }
}

/// The first of the highest scores.
#[inline(never)]
pub(crate) fn best(scores: &[f32]) -> usize {
    let bits: &[i32] = bytemuck::must_cast_slice(scores);
    let (blocks, rest) = bits.as_chunks::<8>();
    let mut highest = rest
        .iter()
        .fold(i32::MIN, |highest, &bits| highest.max(bits));
    for block in blocks {
        unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
            highest = highest.max(block[I]);
        });
    }
    // Positive scores sort as their bits do, and negative ones the other way round.
    if highest < 0 {
        highest = bits.iter().fold(highest, |lowest, &bits| lowest.min(bits));
    }
    (bits.iter().position(|&bits| bits == highest)).unwrap_or_default()
}
