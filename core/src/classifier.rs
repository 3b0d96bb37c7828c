//! Scores every answer with the network and the index together.

use crate::format::{Index, Network, Vocabulary};
use crate::index::IndexState;
use crate::kernels::{Arithmetic, add_scaled};
use crate::memory::Memory;
use crate::network::NetworkState;
use crate::scores::Scores;
use crate::text::Token;

/// The sections that choose among a fixed list of answers. Either part may be absent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Classifier<'a> {
    pub(crate) network: Option<(Network<'a>, Vocabulary<'a>)>,
    pub(crate) index: Option<Index<'a>>,
}

/// How many of a question's words the model has seen.
#[derive(Clone, Copy, Default)]
struct WordCount {
    all: u32,
    known: u32,
}

impl WordCount {
    fn count(&mut self, known: bool) {
        self.all = self.all.saturating_add(1);
        self.known = self.known.saturating_add(known.into());
    }

    fn known_share(self) -> f32 {
        self.known as f32 / self.all.max(1) as f32
    }
}

/// The classifier's state while it reads one question.
pub(crate) struct ClassifierState<'e> {
    network: Option<NetworkState<'e>>,
    index: Option<IndexState<'e>>,
    answers: usize,
    /// The index's sum for each answer, if there is an index, and then the scores. The index is
    /// lent both, as it is quicker with 256 sums and the scores are written after it.
    tallies: &'e mut [i32],
    words: WordCount,
}

impl<'e> ClassifierState<'e> {
    pub(crate) fn new(
        classifier: &'e Classifier<'e>,
        answers: usize,
        memory: &mut Memory<'e>,
    ) -> Self {
        let indexed = if classifier.index.is_some() {
            answers
        } else {
            0
        };
        Self {
            network: (classifier.network.as_ref())
                .map(|(network, vocabulary)| NetworkState::new(network, vocabulary, memory)),
            index: classifier.index.as_ref().map(IndexState::new),
            answers,
            tallies: memory.take(indexed.saturating_add(answers)),
            words: WordCount::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        if let Some(network) = &mut self.network {
            network.reset();
        }
        if let Some(index) = &mut self.index {
            index.reset(self.tallies.get_mut(..self.answers).unwrap_or_default());
        }
        self.words = WordCount::default();
    }

    /// Must come between [`Self::score`] and more text, with the same `last_word`.
    pub(crate) fn resume(&mut self, last_word: Option<&[char]>) {
        if let Some(index) = &mut self.index {
            index.resume(last_word, self.tallies);
        }
    }

    pub(crate) fn read(&mut self, token: Token<'_>) {
        let word = token.word();
        let indexed = self
            .index
            .as_mut()
            .is_some_and(|index| index.read(word, self.tallies));
        match (word, &mut self.network) {
            (Some(word), Some(network)) => self.words.count(network.word(word) | indexed),
            (Some(_), None) => self.words.count(indexed),
            (None, Some(network)) => network.end_sentence(),
            (None, None) => {}
        }
    }

    /// Each answer's score if the question ended with `last_word`.
    pub(crate) fn score(&mut self, last_word: Option<&[char]>) -> Scores<'_> {
        let ending = (self.index.as_mut()).map(|index| index.end(last_word, self.tallies));
        let indexed = self.tallies.len().saturating_sub(self.answers);
        let (sums, scores) = self
            .tallies
            .split_at_mut_checked(indexed)
            .unwrap_or_default();
        let scores: &mut [f32] = bytemuck::must_cast_slice_mut(scores);
        let mut known = false;
        match &mut self.network {
            Some(network) => known = network.score(last_word.unwrap_or_default(), scores),
            None => scores.fill(0.0),
        }
        if let Some(ending) = ending {
            known |= ending.knows_last_word;
            add_scaled(sums, ending.unit, scores);
        }
        let mut words = self.words;
        if last_word.is_some() {
            words.count(known);
        }
        Scores {
            values: scores,
            shortlist: &[],
            known_share: words.known_share(),
            math: (self.network.as_ref()).map_or(Arithmetic::Fixed, NetworkState::arithmetic),
        }
    }
}
