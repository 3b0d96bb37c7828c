//! Finds the sentence of a passage that answers a question best.

use super::question::{Question, STEM};
use crate::text::{Rules, Token};

/// The sentences that have been read, and the one that is being read.
#[derive(Default)]
struct Reading<'t> {
    /// A bit for each word of the question that this sentence has.
    found: u64,
    has_words: bool,
    /// The sum of those words' IDFs.
    sum: u32,
    sentences: usize,
    best: (u32, Option<&'t str>),
}

impl<'t> Reading<'t> {
    fn end_sentence(&mut self, text: Option<&'t str>) {
        if self.sum > self.best.0 {
            self.best = (self.sum, text);
        }
        self.sentences += usize::from(self.has_words);
        (self.found, self.has_words, self.sum) = (0, false, 0);
    }
}

/// A shorter line, in bytes, was not broken for want of room.
const FULL_LINE: usize = 50;

/// The first of the sentences of `text` that cover most of the question.
#[inline(never)]
pub(super) fn best<'t>(text: &'t str, question: &Question<'_>, rules: Rules) -> Option<&'t str> {
    let (mut reading, mut line_start) = (Reading::default(), 0_usize);
    for line in unwrapped_lines(text.as_bytes()) {
        let mut start = line_start;
        let mut up_to = |end: usize| {
            let end = line_start.wrapping_add(end);
            text.get(core::mem::replace(&mut start, end)..end)
        };
        rules.tokenise(line, &mut |token| match token {
            Token::SentenceEnd(end) => reading.end_sentence(up_to(end)),
            Token::Word(word, ..) => {
                let (stem, mut bit) = (rules.stem_hash(word), 1);
                for asked in question.words() {
                    if asked.hashes[STEM] == stem && reading.found & bit == 0 {
                        reading.found |= bit;
                        reading.sum += u32::from(asked.idfs[STEM]);
                    }
                    bit <<= 1;
                }
                reading.has_words = true;
            }
        });
        reading.end_sentence(up_to(line.len()));
        line_start = line_start.wrapping_add(line.len());
    }
    let best = reading.best.1.filter(|_| reading.sentences > 1);
    best.map(str::trim_ascii)
}

/// Cuts `text` after each line break that is meant, since the items of a list have no stops.
fn unwrapped_lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    core::iter::from_fn(move || {
        let mut column = 0;
        let is_meant = |(&byte, &next): (&u8, &u8)| {
            let is_full = column >= FULL_LINE;
            column = if byte == b'\n' { 0 } else { column + 1 };
            // The bullets start with the bytes that this leaves out.
            let is_letter = next.is_ascii_alphabetic() || matches!(next, 0xC3..=0xE1 | 0xE3..);
            byte == b'\n' && !(is_full && is_letter)
        };
        let end = text.iter().zip(text.get(1..)?).position(is_meant);
        let (line, rest) = text.split_at_checked(end.map_or(text.len(), |end| end + 1))?;
        text = rest;
        Some(line)
    })
}
