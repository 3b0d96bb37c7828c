//! Reads the answers' labels, texts and questions.

use super::{Answers, Choices, in_range};

impl<'a> Answers<'a> {
    pub(crate) const fn count(&self) -> usize {
        self.ends.len() / 8
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.ends.len().is_multiple_of(8)
            && (1..=usize::from(u16::MAX)).contains(&self.count())
            && (0..2 * self.count()).all(|string| self.string(string).is_some())
    }

    pub(crate) fn label(&self, answer: usize) -> Option<&'a str> {
        self.string(answer.checked_mul(2)?)
    }

    pub(crate) fn text(&self, answer: usize) -> Option<&'a str> {
        match self.string(answer.checked_mul(2)? | 1)? {
            "" => self.label(answer),
            text => Some(text),
        }
    }

    pub(crate) fn string(&self, number: usize) -> Option<&'a str> {
        string(self.strings, self.ends, number)
    }
}

impl<'a> Choices<'a> {
    pub(crate) fn is_valid(&self, answers: usize) -> bool {
        let has_each = || (0..answers).all(|answer| self.question(answer).is_some());
        in_range(self.least_choice)
            && in_range(self.offer)
            && (self.ends.is_empty() || self.ends.len() == 4 * answers && has_each())
    }

    pub(crate) fn question(&self, answer: usize) -> Option<&'a str> {
        string(self.questions, self.ends, answer)
    }
}

/// One of the `strings` that lie end to end.
#[inline(never)]
pub(crate) fn string<'a>(strings: &'a str, ends: &[u8], number: usize) -> Option<&'a str> {
    let end = |n| (ends.as_chunks().0.get(n)).map(|end| u32::from_le_bytes(*end) as usize);
    let start = number.checked_sub(1).map_or(Some(0), end)?;
    strings.get(start..end(number)?)
}
