//! Reads the answers' labels and texts.

use crate::format::Answers;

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
        let end = |n| {
            self.ends
                .as_chunks()
                .0
                .get(n)
                .map(|end| u32::from_le_bytes(*end) as usize)
        };
        let start = number.checked_sub(1).map_or(Some(0), end)?;
        self.strings.get(start..end(number)?)
    }
}
