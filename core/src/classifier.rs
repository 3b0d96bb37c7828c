//! Scores every answer with the network and the index together.

use crate::details::Noted;
use crate::format::{Details, Index, KeyWords};
use crate::index::{FeatureCount, Unit, negate};
use crate::join::{by_index, join, rerank};
use crate::kernels::Real;
use crate::kernels::fixed::Fixed;
use crate::key_words::{KeysState, Question};
use crate::memory::Memory;
use crate::network::{Layers, NetworkState};
use crate::parts::{HAS_NETWORK, Part};
use crate::scores::{Leader, MAX_LEADERS, Parts, Scale, Scores, Support};
use crate::text::{Hashed, Rules, Token, Tokeniser};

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
    /// How many of `tallies` are the index's.
    sums: usize,
    answers: usize,

    /// The index's sum for each answer, if there is an index; the network's scratch; and its scores,
    /// if it gives every answer one. The index is lent them all, as it is quicker with 256 or 512.
    tallies: &'e mut [i32],
    index: Option<&'e Index<'e>>,
    details: Option<&'e Details<'e>>,
    keys: Option<KeysState<'e>>,
    network: Option<NetworkState<'e>>,
    support: Support,
    leaders: [Leader; MAX_LEADERS],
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

        let sums = index.map_or(0, |_| answers);
        let tallies = network.map_or(sums, |network| {
            let scores = network.reranking.map_or(answers, |_| 0);
            let least = match sums {
                128..=256 => 256,
                257..=512 => 512,
                _ => 0,
            };
            (sums + scores)
                .saturating_add(NetworkState::scratch_words(network))
                .max(least)
        });
        Self {
            progress: Progress {
                words: WordCount::default(),
                features: FeatureCount::new(index, rules),
                question: Question::default(),
                noted: Noted::default(),
            },
            before_ending: None,
            sums,
            answers,

            tallies: memory.take(tallies),
            index,
            details: classifier.details.as_ref(),
            keys: (Part::KeyWords.keep(classifier.key_words.as_ref()))
                .map(|tables| KeysState::new(tables, memory)),
            network: network.map(|layers| NetworkState::new(layers, memory)),
            support: Support::default(),
            leaders: Default::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        self.tallies.fill(0);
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
            let sums = self.tallies.get_mut(..self.sums).unwrap_or_default();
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
            progress.features.make_room(self.tallies, self.sums);
        }
        let is_indexed = (Part::Index.keep(self.index))
            .is_some_and(|index| progress.features.read(index, word.as_ref(), self.tallies));
        let network = self.network.as_mut().filter(|_| HAS_NETWORK);
        let scratch = self.tallies.get_mut(self.sums..).unwrap_or_default();
        let scratch = bytemuck::must_cast_slice_mut(scratch);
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
            .map(|index| features.end(index, self.tallies));

        let network = self.network.as_mut().filter(|_| HAS_NETWORK);
        let are_floats = network
            .as_ref()
            .is_some_and(|network| network.layers.is_float());
        let (sums, scratch) = (self.tallies.split_at_mut_checked(self.sums)).unwrap_or_default();
        let known_share = match are_floats {
            true => words.known_share::<f32>(),
            false => words.known_share::<Fixed>(),
        };
        let (mut values, mut scale) = (
            &*sums,
            Scale {
                unit: unit.map_or(0, Unit::fixed),
                base: 0,
            },
        );
        let (leaders, parts) = match network {
            None => (&*by_index(sums, scale, &mut self.leaders), Parts::default()),
            Some(network) => match &network.layers.reranking {
                Some(rule) => {
                    let score = |chosen: &[Leader], scores: &mut [i32]| {
                        network.score(bytemuck::must_cast_slice_mut(scratch), chosen, scores);
                    };
                    (
                        rerank(rule, sums, &mut scale, &mut self.leaders, score),
                        Parts::default(),
                    )
                }
                None => {
                    let start = scratch.len().saturating_sub(self.answers);
                    let (scratch, scores) = scratch.split_at_mut(start);
                    network.score(bytemuck::must_cast_slice_mut(scratch), &[], scores);
                    let room = &mut self.leaders;
                    let joined = match are_floats {
                        true => join(sums, unit.map_or(0.0, Unit::float), scores, room),
                        false => join(sums, Fixed(scale.unit), scores, room),
                    };
                    (values, scale) = (scores, Scale::PLAIN);
                    joined
                }
            },
        };
        let best = leaders.first().map_or(0, |best| best.position);
        let mut matching = |place: usize| {
            let keys = Part::KeyWords.keep(self.keys.as_mut())?;
            Some(keys.matching(question, leaders.get(place)?.position))
        };
        let (matched, rival) = (matching(0), matching(1));
        let has_conflict = matched.is_some_and(|own| own.has_conflict)
            || self
                .details
                .is_some_and(|tables| noted.rules_out(tables, best));
        self.support = Support {
            matched,
            rival_held: rival.map_or(0, |own| own.held),
            parts,
            words: words.all,
            has_conflict,
        };
        Scores {
            values,
            scale,
            leaders,
            shortlist: &[],
            known_share,
            are_floats,
            support: Some(&self.support),
        }
    }
}
