//! The kinds of model. Nothing else tells them apart, so a new kind is a variant here.

use super::classifier::{Classifier, ClassifierState};
use super::network::Layers;
#[cfg(feature = "passages")]
use super::passages::{Ranker, RankerSections, RankerState, Signals, Trace};
use super::scores::Scores;
use crate::format::{
    Answers, Arithmetic, Body, Details, Error, FloatArithmetic, Index, KeyWords, Malformed,
    Network, Numbers, Reranking, ScoredRows, Section, Vocabulary, WideFilters, checked, in_range,
};
use crate::memory::Memory;
use crate::parts::{HAS_NETWORK, Part};
use crate::text::{Rules, Spelling, Token, Tokeniser};

/// What scores a model's answers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind<'a> {
    Answers(Classifier<'a>),
    #[cfg(feature = "passages")]
    Passages(Ranker<'a>),
}

/// The scorers' sections that have been found in a blob.
#[derive(Default)]
pub(crate) struct KindSections<'a> {
    vocabulary: Option<Vocabulary<'a>>,
    network: Option<Network<'a>>,
    wide_filters: Option<WideFilters<'a>>,
    is_float: bool,
    rows: Option<ScoredRows>,
    index: Option<Index<'a>>,
    key_words: Option<KeyWords<'a>>,
    details: Option<Details<'a>>,
    reranking: Option<Reranking>,
    #[cfg(feature = "passages")]
    ranker: RankerSections<'a>,
}

impl<'a> KindSections<'a> {
    /// Decodes `section` if it is a scorer's, and returns whether it is.
    pub(crate) fn take(&mut self, section: &Section<'a>, version: u16) -> Result<bool, Malformed> {
        match section.tag {
            tag if tag == Vocabulary::TAG && HAS_NETWORK => {
                section.decode_into(&mut self.vocabulary)?
            }
            tag if tag == Network::TAG && HAS_NETWORK => section.decode_into(&mut self.network)?,
            tag if tag == WideFilters::TAG && HAS_NETWORK && version >= 2 => {
                section.decode_into(&mut self.wide_filters)?
            }
            tag if tag == FloatArithmetic::TAG && Part::F32.is_built() => self.is_float = true,
            tag if tag == ScoredRows::TAG => section.decode_into(&mut self.rows)?,
            tag if tag == Details::TAG => section.decode_into(&mut self.details)?,
            tag if tag == Index::TAG && Part::Index.is_built() => {
                section.decode_into(&mut self.index)?
            }
            tag if tag == KeyWords::TAG && Part::KeyWords.is_built() && version >= 2 => {
                section.decode_into(&mut self.key_words)?;
            }
            tag if tag == Reranking::TAG && HAS_NETWORK && version >= 2 => {
                section.decode_into(&mut self.reranking)?;
            }
            #[cfg(feature = "passages")]
            _ if self.ranker.take(section)? => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Validates them for a blob with this many answers.
    pub(crate) fn check(&self, version: u16, answers: usize) -> Result<(), Error> {
        let scored = answers + self.rows.map_or(0, |rows| usize::from(rows.0));
        if scored > usize::from(u16::MAX) {
            return Err(Error::InvalidSection(ScoredRows::TAG));
        }
        if Part::Index.is_built() && self.index.is_some() {
            let index = checked(&self.index, Index::is_valid)?;

            if index.answer_bits != 8 && !Part::ManyAnswers.is_built() {
                return Err(Error::MissingPart(Part::ManyAnswers));
            }
        }
        if Part::KeyWords.is_built() && self.key_words.is_some() {
            checked(&self.key_words, |tables: &KeyWords<'_>| {
                tables.is_valid(scored)
            })?;
        }
        if HAS_NETWORK && (self.network.is_some() || self.reranking.is_some()) {
            checked(&self.vocabulary, Vocabulary::is_valid)?;
            let layers = (self.layers(version)).ok_or(Error::MissingSection(Network::TAG))?;
            Part::require(|part| layers.needs(part)).map_err(Error::MissingPart)?;
            checked(&self.network, |_| layers.is_valid(scored))?;
            if self.reranking.is_some() {
                checked(&self.reranking, |reranking| {
                    [reranking.lead, reranking.stretch, reranking.base]
                        .into_iter()
                        .all(in_range)
                        && reranking.stretch.is_sign_positive()
                        && layers.vocabulary.spelling == Spelling::Whole
                        && layers.arithmetic == Arithmetic::Fixed
                        && self.index.is_some()
                })?;
            }
        } else if self.index.is_none() {
            let tag = self.vocabulary.map_or(Vocabulary::TAG, |_| Network::TAG);
            return Err(Error::MissingSection(tag));
        }
        #[cfg(feature = "passages")]
        self.ranker.check(&self.index, answers)?;
        Ok(())
    }

    #[inline(never)]
    fn layers(&self, version: u16) -> Option<Layers<'a>> {
        let network = self.network.filter(|_| HAS_NETWORK)?;
        let arithmetic = Arithmetic::of(network.words.precision, self.is_float);
        Some(Layers {
            vocabulary: self.vocabulary?,
            arithmetic,
            numbers: Numbers::of(arithmetic, version),
            reranking: self.reranking,
            network,
            wide_filters: self.wide_filters,
        })
    }

    /// The kind that the checked sections make up.
    pub(crate) fn kind(&self, version: u16) -> Kind<'a> {
        #[cfg(feature = "passages")]
        if let Some(ranker) = self.ranker.ranker(&self.index) {
            return Kind::Passages(ranker);
        }
        Kind::Answers(Classifier {
            network: self.layers(version),
            index: self.index,
            key_words: self.key_words,
            details: self.details,
            rows: self.rows.map_or(0, |rows| rows.0),
        })
    }
}

impl<'a> Kind<'a> {
    /// Lays out in `memory` the state that reads a question. It must be reset before use.
    #[inline(never)]
    pub(crate) fn state(
        &'a self,
        answers: &'a Answers<'a>,
        rules: Rules,
        memory: &mut Memory<'a>,
    ) -> KindState<'a> {
        match self {
            Self::Answers(classifier) => KindState::Answers(ClassifierState::new(
                classifier,
                answers.count(),
                rules,
                memory,
            )),
            #[cfg(feature = "passages")]
            Self::Passages(ranker) => {
                KindState::Passages(RankerState::new(ranker, answers, rules, memory))
            }
        }
    }

    /// The weights of a blob that has key words and no calibrator.
    pub(crate) fn key_word_weights(&self) -> &'a [u8] {
        match self {
            Self::Answers(classifier) => classifier.key_words.map_or(&[], |own| own.weights),
            #[cfg(feature = "passages")]
            Self::Passages(_) => &[],
        }
    }

    /// Whether its scorers need `part`.
    pub(crate) fn needs(&self, part: Part) -> bool {
        match (self, part) {
            (Self::Answers(classifier), Part::Index) => classifier.index.is_some(),
            (Self::Answers(classifier), Part::ManyAnswers) => {
                classifier.index.is_some_and(|index| index.answer_bits != 8)
            }
            (Self::Answers(classifier), Part::KeyWords) => classifier.key_words.is_some(),
            (Self::Answers(classifier), _) => {
                (classifier.network).is_some_and(|layers| layers.needs(part))
            }
            #[cfg(feature = "passages")]
            (Self::Passages(_), _) => matches!(part, Part::Index | Part::ManyAnswers),
        }
    }

    #[cfg(feature = "passages")]
    pub(crate) const fn signal_weights(&self) -> Option<Signals> {
        match self {
            Self::Answers(_) => None,
            Self::Passages(ranker) => Some(ranker.weights()),
        }
    }
}

/// A kind's state while it reads one question. A question's last words are those that the
/// text so far ends in, which more text could still change.
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one in")]
pub(crate) enum KindState<'e> {
    Answers(ClassifierState<'e>),
    #[cfg(feature = "passages")]
    Passages(RankerState<'e>),
}

impl<'e> KindState<'e> {
    pub(crate) fn reset(&mut self) {
        match self {
            Self::Answers(state) => state.reset(),
            #[cfg(feature = "passages")]
            Self::Passages(state) => state.reset(),
        }
    }

    /// Takes back the `last` words, if they were read. It must come before any others are.
    pub(crate) fn resume(&mut self, last: &Tokeniser) {
        match self {
            Self::Answers(state) => state.resume(last),
            #[cfg(feature = "passages")]
            Self::Passages(_) => {}
        }
    }

    /// Comes before the last words, and scoring after them.
    pub(crate) fn start_ending(&mut self) {
        match self {
            Self::Answers(state) => state.start_ending(),
            #[cfg(feature = "passages")]
            Self::Passages(state) => state.start_ending(),
        }
    }

    pub(crate) fn read(&mut self, token: Token<'_>, is_last: bool) {
        match self {
            Self::Answers(state) => state.read(token, is_last),
            #[cfg(feature = "passages")]
            Self::Passages(state) => state.read(token, is_last),
        }
    }

    /// Scores some or all of the answers, and `wanted` is among them.
    #[cfg_attr(
        not(feature = "passages"),
        expect(unused_variables, reason = "all are scored")
    )]
    pub(crate) fn score(&mut self, wanted: Option<usize>) -> Scores<'_> {
        match self {
            Self::Answers(state) => state.score(),
            #[cfg(feature = "passages")]
            Self::Passages(state) => state.score(wanted, &mut |_| {}),
        }
    }

    pub(crate) fn score_of(&mut self, answer: usize) -> Option<f32> {
        match self {
            Self::Answers(state) => {
                let scores = state.score();
                Some(scores.float(scores.score(answer)?))
            }
            #[cfg(feature = "passages")]
            Self::Passages(state) => state.score_of(answer),
        }
    }

    #[cfg_attr(
        not(feature = "passages"),
        expect(unused_variables, reason = "only a passage has one")
    )]
    pub(crate) fn best_sentence(&self, answer: usize) -> Option<&'e str> {
        match self {
            Self::Answers(_) => None,
            #[cfg(feature = "passages")]
            Self::Passages(state) => state.best_sentence(answer),
        }
    }

    #[cfg(feature = "passages")]
    pub(crate) fn trace(&mut self, wanted: Option<usize>, observe: &mut dyn FnMut(Trace<'_>)) {
        match self {
            Self::Answers(_) => {}
            Self::Passages(state) => _ = state.score(wanted, observe),
        }
    }
}
