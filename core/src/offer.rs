//! Remembers the choices that were shown, so that the visitor's next line can pick one.

use crate::decision::MAX_CHOICES;
use crate::ranking::Ranking;

/// The choices of one reply, in a few bytes that outlive its [`Ranking`]. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offer([Option<u16>; MAX_CHOICES]);

impl Offer {
    /// What [`Ranking::choices`] gives, numbered from 1.
    pub fn new(ranking: &Ranking<'_>) -> Self {
        let mut offer = Self::default();
        for (answer, choice) in offer
            .0
            .iter_mut()
            .zip(ranking.best_answers().take(ranking.choice_count()))
        {
            *answer = choice.try_into().ok();
        }
        offer
    }

    /// The answer whose number `line` is, or `None` if the line is a new question.
    pub fn pick(&self, line: &[u8]) -> Option<usize> {
        let &[digit] = line.trim_ascii() else {
            return None;
        };
        (*self.0.get(usize::from(digit.checked_sub(b'1')?))?).map(usize::from)
    }
}
