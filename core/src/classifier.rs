//! Scores every answer with the network and the index together.

use crate::format::{Index, KeyWords, Network, Vocabulary};
use crate::index::IndexState;
use crate::kernels::{Arithmetic, add_scaled};
use crate::key_words::{KeysState, Question};
use crate::memory::Memory;
use crate::network::NetworkState;
use crate::scores::{Scores, best};
use crate::text::{Rules, Token, Tokeniser};

/// The sections that choose among a fixed list of answers. Either part may be absent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Classifier<'a> {
    pub(crate) network: Option<(Network<'a>, Vocabulary<'a>)>,
    pub(crate) index: Option<Index<'a>>,
    pub(crate) key_words: Option<KeyWords<'a>>,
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
    keys: Option<KeysState<'e>>,
    question: Question,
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
        rules: Rules,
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
            index: classifier
                .index
                .as_ref()
                .map(|index| IndexState::new(index, rules)),
            keys: classifier
                .key_words
                .as_ref()
                .map(|tables| KeysState::new(tables, memory)),
            question: Question::default(),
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
        (self.words, self.question) = Default::default();
    }

    /// Must come between [`Self::score`] and more text, with the same `last`.
    pub(crate) fn resume(&mut self, last: &Tokeniser) {
        if let Some(index) = &mut self.index {
            index.resume(last, self.tallies);
        }
    }

    pub(crate) fn read(&mut self, token: Token<'_>) {
        let indexed = (self.index.as_mut()).is_some_and(|index| index.read(token, self.tallies));
        let Some(word) = token.word() else {
            return self.network.iter_mut().for_each(NetworkState::end_sentence);
        };
        let respelt = (self.keys.as_mut()).and_then(|keys| keys.read(&mut self.question, word));
        let has_row = (self.network.as_mut()).is_some_and(|network| network.word(word, respelt));
        self.words.count(has_row | indexed);
    }

    /// Each answer's score if the question ended with `last`.
    pub(crate) fn score(&mut self, last: &Tokeniser) -> Scores<'_> {
        let ending = (self.index.as_mut()).map(|index| index.end(last, self.tallies));
        let (mut words, mut question, mut known) = (
            self.words,
            self.question,
            ending.map_or(0, |ending| ending.known),
        );
        self.network.iter_mut().for_each(NetworkState::start_draft);
        last.finish(&mut |token| {
            let Some(word) = token.word() else { return };
            let respelt = (self.keys.as_mut()).and_then(|keys| keys.read(&mut question, word));
            let has_row =
                (self.network.as_mut()).is_some_and(|network| network.draft_word(word, respelt));
            words.count(has_row | (known & 1 != 0));
            known >>= 1;
        });
        let indexed = self.tallies.len().saturating_sub(self.answers);
        let (sums, scores) = self
            .tallies
            .split_at_mut_checked(indexed)
            .unwrap_or_default();
        let scores: &mut [f32] = bytemuck::must_cast_slice_mut(scores);
        match &mut self.network {
            Some(network) => network.score(scores),
            None => scores.fill(0.0),
        }
        let unit = ending.map_or(0.0, |ending| ending.unit);
        add_scaled(sums, unit, scores);
        let matched = self.keys.as_mut().map(|keys| {
            let best = best(scores);
            let of_index = sums.get(best).map_or(0.0, |&sum| sum as f32 * unit);
            keys.matching(
                &question,
                best,
                scores.get(best).map_or(0.0, |score| score - of_index),
            )
        });
        Scores {
            values: scores,
            matched,
            shortlist: &[],
            known_share: words.known_share(),
            math: (self.network.as_ref()).map_or(Arithmetic::Fixed, NetworkState::arithmetic),
        }
    }
}
