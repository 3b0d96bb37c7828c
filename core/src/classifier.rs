//! Scores every answer with the network and the index together.

use crate::format::{Index, Network, Vocabulary};
use crate::kernels::Arithmetic;
use crate::memory::{Memory, copy};
use crate::network;
use crate::text::{FeatureKind, FeatureStream, Token};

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

/// The index's progress through a question, apart from its sums.
#[derive(Clone, Copy)]
struct Lookup<'e> {
    index: &'e Index<'e>,
    stream: FeatureStream,
    features: u32,
}

impl<'e> Lookup<'e> {
    fn new(index: &'e Index<'e>) -> Self {
        Self {
            index,
            stream: FeatureStream::new(index.features),
            features: 0,
        }
    }

    /// Returns whether the token is a word that the index has.
    #[inline(never)]
    fn read(&mut self, token: Token<'_>, sums: &mut [i32]) -> bool {
        let (index, mut features, mut known) = (self.index, 0, false);
        let add = |kind, hash| {
            features += 1;
            known |= index.add(hash, sums) && kind == FeatureKind::Word;
        };
        match token {
            Token::Word(word) => self.stream.word(word, add),
            Token::SentenceEnd => self.stream.end_sentence(add),
        }
        self.features = self.features.saturating_add(features);
        known
    }
}

/// The classifier's state while it reads one question.
pub(crate) struct Reading<'e> {
    network: Option<network::Reading<'e>>,
    lookup: Option<Lookup<'e>>,
    sums: &'e mut [i32],
    /// A copy of `sums` that can be finished without disturbing the original.
    draft_sums: &'e mut [i32],
    scores: &'e mut [f32],
    words: Words,
}

impl<'e> Reading<'e> {
    pub(crate) fn new(model: &'e Classifier<'e>, answers: usize, memory: &mut Memory<'e>) -> Self {
        let indexed = if model.index.is_some() { answers } else { 0 };
        Self {
            network: (model.network.as_ref())
                .map(|(network, vocabulary)| network::Reading::new(network, vocabulary, memory)),
            lookup: model.index.as_ref().map(Lookup::new),
            sums: memory.take(indexed),
            draft_sums: memory.take(indexed),
            scores: memory.take(answers),
            words: Words::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        if let Some(network) = &mut self.network {
            network.reset();
        }
        self.lookup = self.lookup.map(|lookup| Lookup::new(lookup.index));
        self.sums.fill(0);
        self.words = Words::default();
    }

    pub(crate) fn read(&mut self, token: Token<'_>) {
        let indexed = self
            .lookup
            .as_mut()
            .is_some_and(|lookup| lookup.read(token, self.sums));
        match (token, &mut self.network) {
            (Token::Word(word), Some(network)) => self.words.count(network.word(word) | indexed),
            (Token::Word(_), None) => self.words.count(indexed),
            (Token::SentenceEnd, Some(network)) => network.end_sentence(),
            (Token::SentenceEnd, None) => {}
        }
    }

    /// Each answer's score if the question ended with `last_word`.
    pub(crate) fn score(&mut self, last_word: Option<&[char]>) -> (&[f32], Words) {
        let mut known = false;
        match &mut self.network {
            Some(network) => known = network.score(last_word.unwrap_or_default(), self.scores),
            None => self.scores.fill(0.0),
        }
        if let Some(mut lookup) = self.lookup {
            copy(self.draft_sums, self.sums);
            if let Some(word) = last_word {
                known |= lookup.read(Token::Word(word), self.draft_sums);
            }
            lookup.read(Token::SentenceEnd, self.draft_sums);
            let unit = lookup.index.scale / libm::sqrtf(lookup.features.max(1) as f32);
            for (score, &sum) in self.scores.iter_mut().zip(&*self.draft_sums) {
                *score += sum as f32 * unit;
            }
        }
        let mut words = self.words;
        if last_word.is_some() {
            words.count(known);
        }
        (self.scores, words)
    }
}
