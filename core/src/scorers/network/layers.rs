//! A network's sections: whether they hold together, and what running them takes.

use crate::format::{
    Arithmetic, Dense, Network, Numbers, Precision, Reranking, SentenceConvolution, Vocabulary,
    WideFilters, WordConvolution, all_in_range,
};
use crate::parts::{HAS_FIXED_NETWORK, Part};

/// A network's sections.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layers<'a> {
    pub(crate) vocabulary: Vocabulary<'a>,
    pub(crate) arithmetic: Arithmetic,
    pub(crate) numbers: Numbers,
    pub(crate) reranking: Option<Reranking>,
    pub(crate) network: Network<'a>,
    pub(crate) wide_filters: Option<WideFilters<'a>>,
}

impl<'a> Layers<'a> {
    /// Whether it runs in f32, as the compiler can see in a build with only one arithmetic.
    #[inline(always)]
    pub(crate) fn is_float(&self) -> bool {
        Part::F32.is_built() && (!HAS_FIXED_NETWORK || self.arithmetic == Arithmetic::F32)
    }

    /// The length of a sentence's vector: d·k, and one more for each wide filter.
    pub(super) fn width(&self) -> usize {
        let words = &self.network.words;
        (usize::from(words.dimensions) * usize::from(words.filters)).saturating_add(self.wide())
    }

    /// The number of wide filters.
    pub(super) fn wide(&self) -> usize {
        (self.wide_filters.as_ref()).map_or(0, |own| own.layer.rows.into())
    }

    /// How many answers it scores.
    pub(super) fn scores(&self) -> usize {
        (self.reranking).map_or(self.network.output.rows.into(), |_| Reranking::ANSWERS)
    }

    /// Where it leaves those scores: at the end of its `scratch`.
    pub(crate) fn scores_in<'s, T>(&self, scratch: &'s mut [T]) -> &'s mut [T] {
        let start = scratch.len().saturating_sub(self.scores());
        scratch.get_mut(start..).unwrap_or_default()
    }

    /// The paper's ht.
    pub(super) fn sentence_window(&self) -> usize {
        self.convolution().map_or(1, |layer| layer.taps.len() / 4)
    }

    #[inline(always)]
    pub(super) fn convolution(&self) -> Option<&SentenceConvolution<'a>> {
        Part::SentenceConvolution.keep(self.network.sentences.convolution())
    }

    #[inline(always)]
    pub(super) fn pairwise(&self) -> Option<&Dense<'a>> {
        Part::Pairwise.keep(self.network.pairwise.as_ref())
    }

    /// Whether it needs `part`.
    #[inline(always)]
    pub(crate) fn needs(&self, part: Part) -> bool {
        let network = &self.network;
        let is_of = |layer: &Dense<'_>| layer.precision.part() == part;
        match (part, self.arithmetic) {
            (Part::SentenceConvolution, _) => network.sentences.convolution().is_some(),
            (Part::Pairwise, _) => network.pairwise.is_some(),
            (_, Arithmetic::F32) => part == Part::F32,
            (_, Arithmetic::Fixed) => {
                network.words.precision.part() == part
                    || is_of(&network.output)
                    || network.pairwise.as_ref().is_some_and(is_of)
                    || self
                        .wide_filters
                        .as_ref()
                        .is_some_and(|own| is_of(&own.layer))
            }
        }
    }

    pub(crate) fn is_valid(&self, answers: usize) -> bool {
        let (words, numbers, width) = (&self.network.words, self.numbers, self.width());
        let is_valid = |layer: &Dense<'_>, rows, columns| {
            (self.is_float() || layer.precision != Precision::F32)
                && layer.is_valid(numbers, rows, columns)
        };
        let z = self.pairwise().map_or(width, |layer| layer.rows.into());
        // The dense layers come first: their u16 columns bound the width.
        (self.pairwise()).is_none_or(|pairwise| is_valid(pairwise, z, width))
            && is_valid(&self.network.output, answers, z)
            && width != 0
            && words.is_valid(self.vocabulary.rows(), self.is_float())
            && self.convolution().is_none_or(|layer| {
                layer.taps.len().is_multiple_of(4)
                    && (1..=usize::from(u16::MAX)).contains(&(layer.taps.len() / 4))
                    && layer.bias.len() == 4 * width
                    && numbers.are_in_range(layer.taps)
                    && numbers.are_in_range(layer.bias)
            })
            && self.wide_filters.as_ref().is_none_or(|filters| {
                let (layer, rows) = (&filters.layer, self.wide());
                let columns = usize::from(words.window) * usize::from(words.dimensions);
                is_valid(layer, rows & !3, columns)
                    && words.dimensions.is_multiple_of(16)
                    && !layer.bias.is_empty()
                    && (layer.precision == Precision::F32) == (words.precision == Precision::F32)
                    && layer.precision != Precision::Int2
                    && filters.has_its_products()
                    // A ReLU has no bound, so the sentence convolution's tanh must follow it.
                    && self.convolution().is_some()
            })
    }
}

impl WordConvolution<'_> {
    fn is_valid(&self, rows: usize, is_float: bool) -> bool {
        let filters = usize::from(self.filters);
        let is_quantised = !is_float || self.precision != Precision::F32;
        self.padding < self.window
            && self.vectors.len() == rows.saturating_mul(self.row_bytes())
            && self.scales.len() == if is_quantised { rows } else { 0 }
            && self.taps.len() == filters.saturating_mul(4 * usize::from(self.window))
            && self.bias.len() == filters.saturating_mul(4 * self.padded_dimensions())
            && (is_quantised || all_in_range(self.vectors))
            && (!is_float || all_in_range(self.taps) && all_in_range(self.bias))
    }
}
