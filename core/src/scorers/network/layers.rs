//! A network's sections: whether they hold together, and what running them takes.

use crate::format::{
    Arithmetic, Dense, Network, Numbers, Precision, Reranking, SentenceConvolution, Vocabulary,
    WordConvolution, all_in_range,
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
    pub(crate) wide_filters: Option<Dense<'a>>,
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
        (usize::from(words.dimensions) * usize::from(words.filters)).saturating_add(self.wide().0)
    }

    /// The wide filters, and the numbers in their window.
    pub(super) fn wide(&self) -> (usize, usize) {
        (self.wide_filters.as_ref()).map_or((0, 0), |own| (own.rows.into(), own.columns.into()))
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
                    || self.wide_filters.as_ref().is_some_and(is_of)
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
            && self.wide_filters.as_ref().is_none_or(|layer| {
                let columns = usize::from(words.window) * usize::from(words.dimensions);
                // A ReLU has no bound, so the sentence convolution's tanh must follow it.
                is_valid(layer, layer.rows.into(), columns)
                    && words.dimensions.is_multiple_of(8)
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

    /// A word's stored weights. Padding has none.
    pub(super) fn row(&self, row: u32) -> &[u8] {
        let start = (row as usize).saturating_mul(self.row_bytes());
        let own = (self.vectors.get(start..)).and_then(|rest| rest.get(..self.row_bytes()));
        own.unwrap_or_default()
    }

    /// Weight `column` of a quantised word, in the unit of the scales.
    #[inline(always)]
    pub(super) fn level(&self, weights: &[u8], scale: i32, column: usize) -> i32 {
        let bit = column.wrapping_mul(self.precision.bits());
        let byte = weights.get(bit / 8).copied().unwrap_or_default();
        let largest = self.precision.max_code();
        (2 * (i32::from(byte) >> (bit % 8) & largest) - largest) * scale
    }

    /// A quantised word's scale. That of padding is zero.
    pub(super) fn scale(&self, row: u32) -> i32 {
        self.scales
            .get(row as usize)
            .map_or(0, |&scale| scale.into())
    }
}
