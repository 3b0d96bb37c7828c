//! Scores a passage with the recursive network.

use super::manual::Manual;
use super::pooling::pool;
use super::question::{Question, STEM};
use super::tree::Builder;
use super::{Comparison, MAX_BEST_SENTENCES, MAX_WORDS, Trace};
use crate::format::{Field, Numbers, Recursive, all_in_range};
use crate::kernels::floats;
use crate::memory::Memory;

impl Recursive<'_> {
    pub(super) fn is_valid(&self) -> bool {
        let d = self.leaves.dimensions();
        self.leaves.is_valid()
            && self.compose.is_valid(Numbers::Floats, d, 2 * d)
            && self.grid.cells() != 0
            && self.logistic.len() == 8 * self.grid.cells()
            && all_in_range(self.logistic)
            && (self.sentences).is_none_or(|count| (1..=MAX_BEST_SENTENCES).contains(&count.into()))
    }
}

/// The network's memory.
pub(super) struct Comparer<'e> {
    network: &'e Recursive<'e>,
    builder: Builder<'e>,
    /// The trees of all the question's sentences, end to end.
    question: &'e mut [f32],
    sentence: &'e mut [f32],
    averages: &'e mut [f32],
    minima: &'e mut [f32],
    /// The best score so far of each of the question's sentences.
    best: &'e mut [f32],
}

impl<'e> Comparer<'e> {
    pub(super) fn new(network: &'e Recursive<'e>, memory: &mut Memory<'e>) -> Self {
        Self {
            network,
            builder: Builder::new(network, memory),
            question: memory.take(Builder::capacity(network)),
            sentence: memory.take(Builder::capacity(network)),
            averages: memory.take(network.grid.cells()),
            minima: memory.take(network.grid.cells()),
            best: memory.take(MAX_WORDS),
        }
    }

    /// Builds the question's trees, once for all the candidates.
    pub(super) fn read(&mut self, question: &Question<'_>) {
        let mut start = 0;
        for words in question.sentences() {
            let nodes = self.question.get_mut(start..).unwrap_or_default();
            self.builder
                .build(&mut words.iter().map(|word| word.hashes[STEM]), nodes);
            start += self.builder.length(words.len());
        }
    }

    /// The mean, over the question's sentences, of each one's best score with a sentence of the
    /// passage. It is zero if either has no words.
    #[inline(never)]
    pub(super) fn score(
        &mut self,
        question: &Question<'_>,
        (manual, passage): (&Manual<'_>, usize),
        best_sentences: &[u32],
        observe: &mut dyn FnMut(Trace<'_>),
    ) -> f32 {
        let asked = question.sentences().count();
        if asked == 0 || best_sentences.is_empty() {
            return 0.0;
        }
        self.best.fill(f32::MIN);
        let (limit, mut number) = (self.network.sentences, 0);
        manual.read(passage, &mut |field, stems| {
            if matches!(field, Field::Title | Field::Text) {
                let is_among = |count: u8| {
                    best_sentences
                        .iter()
                        .take(count.into())
                        .any(|&n| n == number)
                };
                if limit.is_none_or(is_among) {
                    self.compare(question, stems, (passage, number as usize), observe);
                }
                number += 1;
            }
        });
        self.best
            .iter()
            .take(asked)
            .fold(0.0, |sum, best| sum + best)
            / asked as f32
    }

    fn compare(
        &mut self,
        question: &Question<'_>,
        stems: &[u32],
        (passage, passage_sentence): (usize, usize),
        observe: &mut dyn FnMut(Trace<'_>),
    ) {
        let Recursive {
            leaves,
            grid,
            logistic,
            ..
        } = self.network;
        self.builder
            .build(&mut stems.iter().copied(), self.sentence);
        let told = self
            .sentence
            .get(..self.builder.length(stems.len()))
            .unwrap_or_default();
        let mut trees = &*self.question;
        for (question_sentence, (words, best)) in
            question.sentences().zip(&mut *self.best).enumerate()
        {
            let (asked, later) = trees
                .split_at_checked(self.builder.length(words.len()))
                .unwrap_or_default();
            trees = later;
            pool(
                *grid,
                leaves.dimensions(),
                [asked, told],
                [self.averages, self.minima],
            );
            let cells = self.averages.iter().chain(&*self.minima);
            let score = cells
                .zip(floats(logistic))
                .fold(0.0, |sum, (x, w)| sum + x * w);
            if score > *best {
                *best = score;
            }
            observe(Trace::Comparison(Comparison {
                passage,
                question_sentence,
                passage_sentence,
                grid: *grid,
                averages: self.averages,
                minima: self.minima,
                score,
            }));
        }
    }
}
