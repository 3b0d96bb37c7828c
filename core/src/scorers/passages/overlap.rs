//! Measures which of a question's words a candidate has, and where. All its sums are integers.

use super::idf::{ONE, ln_ratio, real};
use super::question::{STEM, Word};
use super::retrieve::keep_best;
use super::{MAX_BEST_SENTENCES, MAX_WORDS, Signal, Signals};
use crate::format::Field;

/// What the heading that is being read shares with the question.
#[derive(Default)]
struct Heading {
    /// The sentences before it.
    start: u32,
    idf: u32,
    words: u32,
    /// Those of its words that the question has.
    shared: u32,
}

/// What one candidate shares with the question. Each sum is of the IDFs of distinct stems.
pub(super) struct Overlap<'q> {
    question: &'q [Word],
    /// The sentences that have been read, the questions' too.
    sentences: u32,
    heading: Heading,
    anywhere: u32,
    pairs: u32,
    best_heading: u32,
    /// Times [`ONE`].
    best_share: u32,
    first_sentence: u32,
    best_sentence: u32,
    text_words: u32,
    /// The sentences of the title and the text, which are those that have numbers.
    numbered: u32,
    best_sums: [i32; MAX_BEST_SENTENCES],
    best_numbers: [u32; MAX_BEST_SENTENCES],
    /// For each word of the question, whether it was found straight after the word before it.
    is_paired: [bool; MAX_WORDS],
    /// For each word of the question, the last sentence that had it, counted from one.
    last_seen: [u32; MAX_WORDS],
}

impl<'q> Overlap<'q> {
    pub(super) fn new(question: &'q [Word]) -> Self {
        Self {
            question,
            sentences: 0,
            heading: Heading::default(),
            anywhere: 0,
            pairs: 0,
            best_heading: 0,
            best_share: 0,
            first_sentence: 0,
            best_sentence: 0,
            text_words: 0,
            numbered: 0,
            best_sums: [i32::MIN; MAX_BEST_SENTENCES],
            best_numbers: [0; MAX_BEST_SENTENCES],
            is_paired: [false; MAX_WORDS],
            last_seen: [0; MAX_WORDS],
        }
    }

    /// Reads the next sentence. `find` gives the first word of the question that has a stem.
    #[inline(always)]
    pub(super) fn read<S>(
        &mut self,
        field: Field,
        stems: &[S],
        find: impl Fn(&S) -> Option<usize>,
    ) {
        self.start_sentence(field);
        let (mut sum, mut expected) = (0, usize::MAX);
        for stem in stems {
            expected = match find(stem) {
                Some(word) => {
                    sum += self.add_word(word, word == expected).unwrap_or(0);
                    word + 1
                }
                None => usize::MAX,
            };
        }
        self.end_sentence(field, sum, stems.len() as u32);
    }

    fn start_sentence(&mut self, field: Field) {
        if matches!(field, Field::Question | Field::Text) {
            self.end_heading();
        }
        self.sentences += 1;
    }

    /// Returns the word's IDF if it is new to the sentence.
    #[inline(always)]
    fn add_word(&mut self, word: usize, follows: bool) -> Option<u32> {
        let idf_of = |word: usize| Some(u32::from(self.question.get(word)?.idfs[STEM]));
        let idf = idf_of(word)?;
        if follows && !core::mem::replace(self.is_paired.get_mut(word)?, true) {
            // A pair is worth its commoner word, so that "the museum" adds little to "museum".
            self.pairs += idf.min(idf_of(word - 1)?);
        }
        self.heading.shared += 1;
        let last = core::mem::replace(self.last_seen.get_mut(word)?, self.sentences);
        if last <= self.heading.start {
            self.heading.idf += idf;
            if last == 0 {
                self.anywhere += idf;
            }
        }
        (last != self.sentences).then_some(idf)
    }

    #[inline(never)]
    fn end_sentence(&mut self, field: Field, sum: u32, words: u32) {
        if field == Field::Text {
            if self.text_words == 0 {
                self.first_sentence = sum;
            }
            self.best_sentence = self.best_sentence.max(sum);
            self.text_words += words;
        } else {
            self.heading.words += words;
        }
        if matches!(field, Field::Title | Field::Text) {
            keep_best(
                &mut self.best_sums,
                &mut self.best_numbers,
                sum as i32,
                self.numbered,
            );
            self.numbered += 1;
        }
    }

    #[inline(never)]
    fn end_heading(&mut self) {
        let next = Heading {
            start: self.sentences,
            ..Heading::default()
        };
        let Heading {
            idf, words, shared, ..
        } = core::mem::replace(&mut self.heading, next);
        // The text's sentences pass through here as headings of no words.
        if let Some(share) = shared.wrapping_mul(ONE).checked_div(words) {
            self.best_heading = self.best_heading.max(idf);
            self.best_share = self.best_share.max(share);
        }
    }

    /// Ends the passage. `total_idf` is the question's, in the unit of its words' IDFs.
    pub(super) fn signals(&mut self, total_idf: f32) -> Signals {
        self.end_heading();
        let mut signals = Signals::default();
        for (signal, sum) in [
            (Signal::Coverage, self.anywhere),
            (Signal::HeadingCoverage, self.best_heading),
            (Signal::BestSentence, self.best_sentence),
            (Signal::FirstSentence, self.first_sentence),
            (Signal::Pairs, self.pairs),
        ] {
            signals[signal as usize] = sum as f32 / total_idf;
        }
        signals[Signal::HeadingShare as usize] = real(self.best_share);
        signals[Signal::Length as usize] = real(ln_ratio(self.text_words + 1, 1));
        signals
    }

    /// The numbers of the sentences that cover most of the question, best first.
    pub(super) fn best_sentences<'b>(&self, room: &'b mut [u32; MAX_BEST_SENTENCES]) -> &'b [u32] {
        *room = self.best_numbers;
        room.get(..self.numbered as usize).unwrap_or(room)
    }
}
