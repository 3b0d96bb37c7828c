//! A question as the paper has it: sentences of words, each word a row of X.

use crate::format::{Sentences, Vocabulary};
use crate::text::{MAX_WORD, Rules, Token, Tokeniser, spell};

/// A byte completes at most six tokens, and each letter of a word may be a piece.
const MAX_PENDING: usize = 6 * MAX_WORD;

pub(super) struct Rows<'a> {
    vocabulary: &'a Vocabulary<'a>,
    is_one_sentence: bool,
    tokeniser: Tokeniser,
    /// `None` once the last word has been read.
    unread: Option<&'a [u8]>,
    /// Rows, and `None` for a sentence's end.
    pending: heapless::Deque<Option<usize>, MAX_PENDING>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        (text, rules): (&'a [u8], Rules),
        vocabulary: &'a Vocabulary<'a>,
        sentences: Sentences<'_>,
    ) -> Self {
        Self {
            vocabulary,
            is_one_sentence: matches!(sentences, Sentences::Joined),
            tokeniser: Tokeniser::new(rules),
            unread: Some(text),
            pending: heapless::Deque::new(),
        }
    }

    /// Moves to the next sentence that has a row, if there is one.
    pub(super) fn next_sentence(&mut self) -> Option<()> {
        while self.peek()?.is_none() {
            self.pending.pop_front();
        }
        Some(())
    }

    /// The sentence's next row.
    pub(super) fn next_word(&mut self) -> Option<usize> {
        self.peek()?;
        self.pending.pop_front()?
    }

    fn peek(&mut self) -> Option<Option<usize>> {
        while self.pending.is_empty() {
            let next = self.unread?.split_at_checked(1);
            self.unread = next.map(|(_, rest)| rest);
            let vocabulary = self.vocabulary;
            let mut add = |item| self.pending.push_back(item).expect("a byte adds few rows");
            let mut read = |token: Token<'_>| match token.word() {
                Some(word) => {
                    let row_of = |hash| vocabulary.row(hash);
                    spell(word, vocabulary.pieces, row_of, |row| add(Some(row)));
                }
                None if self.is_one_sentence => {}
                None => add(None),
            };
            match next {
                Some((byte, _)) => self.tokeniser.push(byte, &mut read),
                None => self.tokeniser.finish(&mut read),
            }
        }
        self.pending.front().copied()
    }
}
