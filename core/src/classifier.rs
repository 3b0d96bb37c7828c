//! Scores every answer with the network and the index together.

use crate::format::{Index, Network, Vocabulary};
use crate::kernels::{Arithmetic, add_scaled};
use crate::lookup::Lookup;
use crate::memory::Memory;
use crate::network;
use crate::text::Token;

/// The sections that choose among a fixed list of answers. Either part may be absent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Classifier<'a> {
    pub(crate) network: Option<(Network<'a>, Vocabulary<'a>)>,
    pub(crate) index: Option<Index<'a>>,
}

impl Classifier<'_> {
    pub(crate) fn arithmetic(&self) -> Arithmetic {
        self.network
            .as_ref()
            .map_or(Arithmetic::Fixed, |(network, _)| network.arithmetic())
    }
}

/// How many of a question's words the model has seen.
#[derive(Clone, Copy, Default)]
pub(crate) struct Words {
    all: u32,
    known: u32,
}

impl Words {
    pub(crate) fn count(&mut self, known: bool) {
        self.all = self.all.saturating_add(1);
        self.known = self.known.saturating_add(known.into());
    }

    pub(crate) fn known_share(self) -> f32 {
        self.known as f32 / self.all.max(1) as f32
    }
}

/// The classifier's state while it reads one question.
pub(crate) struct Reading<'e> {
    network: Option<network::Reading<'e>>,
    lookup: Option<Lookup<'e>>,
    answers: usize,
    /// The index's sum for each answer, if there is an index, and then the scores. The index is
    /// lent both, as it is quicker with 256 sums and the scores are written after it.
    tallies: &'e mut [i32],
    words: Words,
}

impl<'e> Reading<'e> {
    pub(crate) fn new(model: &'e Classifier<'e>, answers: usize, memory: &mut Memory<'e>) -> Self {
        let indexed = if model.index.is_some() { answers } else { 0 };
        Self {
            network: (model.network.as_ref())
                .map(|(network, vocabulary)| network::Reading::new(network, vocabulary, memory)),
            lookup: model.index.as_ref().map(Lookup::new),
            answers,
            tallies: memory.take(indexed.saturating_add(answers)),
            words: Words::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        if let Some(network) = &mut self.network {
            network.reset();
        }
        if let Some(lookup) = &mut self.lookup {
            lookup.reset(self.tallies.get_mut(..self.answers).unwrap_or_default());
        }
        self.words = Words::default();
    }

    /// Must come between [`Self::score`] and more text, with the same `last_word`.
    pub(crate) fn resume(&mut self, last_word: Option<&[char]>) {
        if let Some(lookup) = &mut self.lookup {
            lookup.resume(last_word, self.tallies);
        }
    }

    pub(crate) fn read(&mut self, token: Token<'_>) {
        let indexed = self
            .lookup
            .as_mut()
            .is_some_and(|lookup| lookup.read(token, self.tallies));
        match (token, &mut self.network) {
            (Token::Word(word), Some(network)) => self.words.count(network.word(word) | indexed),
            (Token::Word(_), None) => self.words.count(indexed),
            (Token::SentenceEnd, Some(network)) => network.end_sentence(),
            (Token::SentenceEnd, None) => {}
        }
    }

    /// Each answer's score if the question ended with `last_word`.
    pub(crate) fn score(&mut self, last_word: Option<&[char]>) -> (&[f32], Words) {
        let ending = (self.lookup.as_mut()).map(|lookup| lookup.end(last_word, self.tallies));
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
        (scores, words)
    }
}
