//! Scores every answer with the network and the index together.

mod accumulators;
mod details;
mod join;

use crate::format::{Details, Index, KeyWords};
use crate::kernels::Real;
use crate::kernels::fixed::Fixed;
use crate::memory::Memory;
use crate::parts::{HAS_NETWORK, Part};
use crate::scorers::index::{FeatureCount, Unit, negate};
use crate::scorers::key_words::{KeysState, Question};
use crate::scorers::network::{Layers, NetworkState};
use crate::scorers::scores::{MAX_TOP_K, NetworkScore, Scale, Scores, Support, TopScore};
use crate::text::{Hashed, Rules, Token, Tokeniser};
use accumulators::{Accumulators, Regions};
use details::Noted;
use join::{by_index, join, rerank};

/// The sections that choose among a fixed list of answers. The network or the index may be absent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Classifier<'a> {
    pub(crate) network: Option<Layers<'a>>,
    pub(crate) index: Option<Index<'a>>,
    pub(crate) key_words: Option<KeyWords<'a>>,
    pub(crate) details: Option<Details<'a>>,
    /// The rows of tables that are scored after the answers.
    pub(crate) rows: u16,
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

    fn known_share<R: Real>(self) -> i32 {
        R::share(self.known, self.all.max(1)).rank()
    }
}

/// How far a question has been read.
#[derive(Clone, Copy)]
struct Progress {
    words: WordCount,
    features: FeatureCount,
    question: Question,
    noted: Noted,
}

/// The classifier's state while it reads one question.
pub(crate) struct ClassifierState<'e> {
    progress: Progress,
    /// The progress before the last words, once those have been read.
    before_ending: Option<Progress>,
    accumulators: Accumulators<'e>,
    index: Option<&'e Index<'e>>,
    details: Option<&'e Details<'e>>,
    keys: Option<KeysState<'e>>,
    network: Option<NetworkState<'e>>,
    support: Support,
    top_k: [TopScore; MAX_TOP_K],
}

impl<'e> ClassifierState<'e> {
    pub(crate) fn new(
        classifier: &'e Classifier<'e>,
        answers: usize,
        rules: Rules,
        memory: &mut Memory<'e>,
    ) -> Self {
        let answers = answers + usize::from(classifier.rows);
        let network = classifier.network.as_ref().filter(|_| HAS_NETWORK);
        let index = Part::Index.keep(classifier.index.as_ref());

        Self {
            progress: Progress {
                words: WordCount::default(),
                features: FeatureCount::new(index, rules),
                question: Question::default(),
                noted: Noted::default(),
            },
            before_ending: None,
            accumulators: Accumulators::new(answers, index.is_some(), network, memory),
            index,
            details: classifier.details.as_ref(),
            keys: (Part::KeyWords.keep(classifier.key_words.as_ref()))
                .map(|tables| KeysState::new(tables, memory)),
            network: network.map(|layers| NetworkState::new(layers, memory)),
            support: Support::default(),
            top_k: Default::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        self.accumulators.clear();
        if let Some(network) = self.network.as_mut().filter(|_| HAS_NETWORK) {
            network.reset();
        }
        self.progress.features.reset();
        (
            self.progress.words,
            self.progress.question,
            self.progress.noted,
        ) = Default::default();
        self.before_ending = None;
    }

    #[inline(always)]
    pub(crate) fn resume(&mut self, last: &Tokeniser) {
        if self.before_ending.is_some() {
            self.undo_ending(last);
        }
    }

    /// Taking the last words out again, in the rare case that more text comes, saves keeping a copy
    /// of the index's sums. Wrapping sums make that exact.
    #[inline(never)]
    fn undo_ending(&mut self, last: &Tokeniser) {
        let before = self.before_ending.take().unwrap_or(self.progress);
        if let Some(index) = Part::Index.keep(self.index) {
            let sums = self.accumulators.regions().sums;
            let mut features = before.features;
            negate(sums);
            last.finish(&mut |token| _ = features.read(index, Hashed::of(token).as_ref(), sums));
            features.read(index, None, sums);
            negate(sums);
        }
        self.progress = before;
    }

    pub(crate) fn start_ending(&mut self) {
        self.before_ending = Some(self.progress);
        if let Some(network) = self.network.as_mut().filter(|_| HAS_NETWORK) {
            network.start_ending();
        }
    }

    #[inline(never)]
    pub(crate) fn read(&mut self, token: Token<'_>, is_last: bool) {
        let (word, progress) = (Hashed::of(token), &mut self.progress);
        if !is_last {
            progress
                .features
                .make_room(self.accumulators.regions().sums);
        }
        let sums = self.accumulators.padded_sums();
        let is_indexed = (Part::Index.keep(self.index))
            .is_some_and(|index| progress.features.read(index, word.as_ref(), sums));
        let network = self.network.as_mut().filter(|_| HAS_NETWORK);
        let scratch = self.accumulators.regions().scratch;
        let Some(word) = &word else {
            return network.map_or((), |network| network.end_sentence(scratch));
        };
        let respelt = (Part::KeyWords.keep(self.keys.as_mut()))
            .and_then(|keys| keys.read(&mut progress.question, word));
        progress.question.is_negated |= self
            .details
            .is_some_and(|tables| progress.noted.read(tables, word));
        let has_row = network.is_some_and(|network| network.word(word, respelt, is_last, scratch));
        progress.words.count(has_row | is_indexed);
    }

    /// Each answer's score, once the last words have been read.
    #[inline(never)]
    pub(crate) fn score(&mut self) -> Scores<'_> {
        let Progress {
            words,
            features,
            question,
            noted,
        } = &mut self.progress;
        let unit = Part::Index
            .keep(self.index)
            .map(|index| features.end(index, self.accumulators.padded_sums()));

        let network = self.network.as_mut().filter(|_| HAS_NETWORK);
        let are_floats = network
            .as_ref()
            .is_some_and(|network| network.layers.is_float());
        let Regions { sums, scratch } = self.accumulators.regions();
        let known_share = match are_floats {
            true => words.known_share::<f32>(),
            false => words.known_share::<Fixed>(),
        };
        let (mut values, room) = (&*sums, &mut self.top_k);
        let mut scale = Scale {
            unit: unit.map_or(0, Unit::fixed),
            base: 0,
        };
        let mut of_network = NetworkScore::default();
        let top_k = match network {
            None => by_index(sums, scale, room),
            Some(network) => match &network.layers.reranking {
                Some(rule) => rerank(rule, sums, &mut scale, room, |chosen| {
                    network.score(scratch, chosen)
                }),
                None => {
                    let scores = network.score(scratch, &[]);
                    let top_k;
                    (top_k, of_network) = match are_floats {
                        true => join(sums, unit.map_or(0.0, Unit::float), scores, room),
                        false => join(sums, Fixed(scale.unit), scores, room),
                    };
                    (values, scale) = (scores, Scale::PLAIN);
                    top_k
                }
            },
        };
        let best = top_k.first().map_or(0, |best| best.position);
        let mut matching = |place: usize| {
            let keys = Part::KeyWords.keep(self.keys.as_mut())?;
            // Only a calibrator weighs the second-best answer's match.
            let keys = (place == 0 || keys.is_for_calibrator()).then_some(keys)?;
            Some(keys.matching(question, top_k.get(place)?.position))
        };
        let (matched, rival) = (matching(0), matching(1));
        let has_conflict = matched.is_some_and(|own| own.has_conflict)
            || self
                .details
                .is_some_and(|tables| noted.rules_out(tables, best));
        self.support = Support {
            matched,
            rival_held: rival.map_or(0, |own| own.held),
            network: of_network,
            words: words.all,
            has_conflict,
        };
        Scores {
            values,
            scale,
            top_k,
            shortlist: &[],
            known_share,
            are_floats,
            support: Some(&self.support),
        }
    }
}
