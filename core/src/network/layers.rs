//! A network's sections: whether they hold together, and what running them takes.

use crate::format::{Dense, Network, Numbers, Reranking, SentenceConvolution, Vocabulary};
use crate::parts::Part;

/// A checked network.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layers<'a> {
    pub(crate) vocabulary: Vocabulary<'a>,
    pub(crate) numbers: Numbers,
    pub(crate) reranking: Option<Reranking>,
    pub(crate) network: Network<'a>,
}

impl Network<'_> {
    /// The length of a sentence's vector, d·k.
    pub(crate) const fn width(&self) -> usize {
        self.words.dimensions as usize * self.words.filters as usize
    }

    /// Whether it needs `part`.
    #[inline(always)]
    pub(crate) fn needs(&self, part: Part) -> bool {
        let pairwise = self.pairwise.as_ref().map(|layer| layer.precision.part());
        match part {
            Part::SentenceConvolution => self.sentences.convolution().is_some(),
            Part::Pairwise => pairwise.is_some(),
            _ => {
                [self.words.precision.part(), self.output.precision.part()].contains(&part)
                    || pairwise == Some(part)
            }
        }
    }

    pub(crate) fn is_valid(&self, version: u16, vocabulary_rows: usize, answers: usize) -> bool {
        let (width, numbers) = (self.width(), Numbers::of(self.words.precision, version));
        let is_valid = |layer: &Dense<'_>, rows, columns| {
            (layer.precision.max_code() == 0) == (self.words.precision.max_code() == 0)
                && layer.is_valid(numbers, rows, columns)
        };
        let pairwise = Part::Pairwise.keep(self.pairwise.as_ref());
        let z = pairwise.map_or(width, |pairwise| pairwise.rows.into());
        // The dense layers come first: their u16 columns bound the width.
        pairwise.is_none_or(|pairwise| is_valid(pairwise, z, width))
            && is_valid(&self.output, answers, z)
            && width != 0
            && self.words.is_valid(vocabulary_rows)
            && (Part::SentenceConvolution.keep(self.sentences.convolution())).is_none_or(|layer| {
                layer.taps.len().is_multiple_of(4)
                    && (1..=usize::from(u16::MAX)).contains(&(layer.taps.len() / 4))
                    && layer.bias.len() == 4 * width
                    && numbers.are_in_range(layer.taps)
                    && numbers.are_in_range(layer.bias)
            })
    }
}

impl<'a> Layers<'a> {
    #[inline(always)]
    pub(super) fn convolution(&self) -> Option<&SentenceConvolution<'a>> {
        Part::SentenceConvolution.keep(self.network.sentences.convolution())
    }

    #[inline(always)]
    pub(super) fn pairwise(&self) -> Option<&Dense<'a>> {
        Part::Pairwise.keep(self.network.pairwise.as_ref())
    }

    /// The scratch holds the sums, the paragraph's vector and the levels, in that order.
    pub(crate) fn scratch_words(&self) -> usize {
        (self.sum_words().saturating_add(self.network.width())).saturating_add(self.level_words())
    }

    /// For the sums of one window of either convolution, or z. They are zero between uses.
    pub(super) fn sum_words(&self) -> usize {
        let Network { words, output, .. } = &self.network;
        (self.network.width().max(words.padded_dimensions())).max(output.columns.into())
    }

    /// For a dense layer's input.
    pub(super) fn level_words(&self) -> usize {
        let pairwise = self.pairwise().map_or(0, Dense::scratch_words);
        pairwise.max(self.network.output.scratch_words())
    }
}
