//! What a scorer of any kind hands to the decision.

use crate::kernels::Arithmetic;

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
