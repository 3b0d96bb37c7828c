//! One hash of a whole question, by which to know it when it is typed as in the sheet.

use super::hash::{PHRASING, finish, step};
use super::marks;
use super::rules::Rules;
use super::token::Token;

/// Hashes version 2's tokens. Case, spacing, hyphens, closing punctuation and normal form make no
/// difference; marks, signs, numbers and the order of words do.
///
/// ```
/// use hcnn::text::Phrasing;
///
/// assert_eq!(Phrasing::of(b"Is there Wi-Fi?"), Phrasing::of(b"is there wifi"));
/// assert_ne!(Phrasing::of(b"at -5"), Phrasing::of(b"at 5"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Phrasing {
    letters: u32,
    marks: u32,
    /// What moves a word's marks to its place in the question.
    shift: u32,
    last: char,
}

impl Phrasing {
    /// The hash of empty or blank text, and of no other.
    pub const BLANK: u32 = 0;

    /// Starts a question.
    pub const fn new() -> Self {
        Self {
            letters: PHRASING,
            marks: 0,
            shift: 1,
            last: ' ',
        }
    }

    /// The hash of a whole text.
    pub fn of(text: &[u8]) -> u32 {
        let mut phrasing = Self::new();
        Rules::V2.tokenise(text, &mut |token| phrasing.read(token));
        phrasing.hash()
    }

    /// Adds the next token.
    pub fn read(&mut self, token: Token<'_>) {
        let Token::Word(word, _, marks) = token else {
            return;
        };
        self.add_marks(marks);
        if self.last.is_ascii_digit() && matches!(word, ['0'..='9', ..]) {
            self.letters = step(self.letters, ' ' as u32);
        }
        for &letter in word {
            // Whether the tokeniser took this for an umlaut depends on spacing, so here all are.
            if letter == 'e' && matches!(self.last, 'a' | 'o' | 'u') {
                self.add_marks(marks::of_letter(self.last, marks::DIAERESIS));
            } else {
                self.letters = step(self.letters, letter as u32);
                (self.shift, self.last) = (marks::shift(self.shift, letter), letter);
            }
        }
    }

    /// The hash of the tokens so far.
    pub fn hash(self) -> u32 {
        match self.last {
            ' ' => Self::BLANK,
            _ => finish(step(finish(self.letters), self.marks)).max(1),
        }
    }

    fn add_marks(&mut self, marks: u32) {
        self.marks = self.marks.wrapping_add(marks.wrapping_mul(self.shift));
    }
}

impl Default for Phrasing {
    fn default() -> Self {
        Self::new()
    }
}
