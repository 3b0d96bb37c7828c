//! The forward pass in integers, for chips with no FPU.

mod paragraph;
mod pending;
mod sentence;
mod window;

use bytemuck::must_cast_slice_mut as cast;

use super::{Layers, SENTENCE_END};
use crate::format::{Dense, WideFilters};
use crate::kernels::dense_fixed::Input;
use crate::kernels::fixed::Fixed;
use crate::memory::Memory;
use crate::scorers::scores::TopScore;
use paragraph::Paragraph;
use pending::Pending;
use sentence::Sentence;

pub(super) struct Pass<'e> {
    /// In a network that may be skipped.
    pending: Option<Pending<'e>>,
    convolutions: Convolutions<'e>,
}

struct Convolutions<'e> {
    /// Whether the sums have been cleared for this question, which is put off like the other work.
    has_begun: bool,
    layers: &'e Layers<'e>,
    sentence: Sentence<'e>,
    /// A copy of `sentence` that can be finished without disturbing the original.
    draft: Sentence<'e>,
    paragraph: Paragraph<'e>,
}

/// For the sums of one window of either convolution, or z. They are zero between uses.
fn sum_words(layers: &Layers<'_>) -> usize {
    let network = &layers.network;
    (layers.width().max(network.words.padded_dimensions())).max(network.output.columns.into())
}

/// For a dense layer's input.
fn level_words(layers: &Layers<'_>) -> usize {
    let pairwise = layers.pairwise().map_or(0, Dense::scratch_words);
    pairwise.max(layers.network.output.scratch_words())
}

impl<'e> Pass<'e> {
    /// The scratch holds the sums, the levels, and the paragraph's vector or the scores, in that
    /// order. Between their uses, the wide filters have it.
    pub(super) fn scratch_words(layers: &Layers<'_>) -> usize {
        let wide = layers.wide_filters.as_ref();
        let wide = wide.map_or(0, |_| {
            layers.network.words.window_words() + WideFilters::BATCH
        });
        let last = layers.width().max(layers.scores());
        (sum_words(layers) + level_words(layers) + last).max(wide)
    }

    pub(super) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        Self {
            pending: (layers.reranking).map(|rule| Pending::new(rule.waiting, memory)),
            convolutions: Convolutions {
                has_begun: false,
                layers,
                sentence: Sentence::new(layers, memory),
                draft: Sentence::new(layers, memory),
                paragraph: Paragraph::new(layers, memory),
            },
        }
    }

    pub(super) fn reset(&mut self) {
        self.convolutions.has_begun = false;
        match &mut self.pending {
            Some(pending) => pending.clear(),
            None => self.convolutions.read(&[], &mut []),
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, row: u16, is_last: bool, scratch: &mut [u32]) {
        let convolutions = &mut self.convolutions;
        match &mut self.pending {
            Some(pending) => {
                if pending.push(row, is_last) {
                    convolutions.read(pending.take().0, scratch);
                }
            }
            None if is_last => convolutions.draft.push(row.into(), scratch),
            None => convolutions.read(&[row], scratch),
        }
    }

    pub(super) fn start_ending(&mut self) {
        match &mut self.pending {
            Some(pending) => pending.forget_last(),
            None => self.convolutions.start_draft(),
        }
    }

    pub(super) fn score(&mut self, scratch: &mut [u32], chosen: &[TopScore]) {
        let convolutions = &mut self.convolutions;
        if let Some((rows, last)) = self.pending.as_mut().map(Pending::take) {
            convolutions.read(rows, scratch);
            convolutions.start_draft();
            (last.iter()).for_each(|&row| convolutions.draft.push(row.into(), scratch));
        }
        convolutions.score(scratch, chosen);
    }
}

impl Convolutions<'_> {
    #[inline(never)]
    fn read(&mut self, rows: &[u16], scratch: &mut [u32]) {
        if !core::mem::replace(&mut self.has_begun, true) {
            self.sentence.reset();
            self.paragraph.reset();
        }
        for &row in rows {
            if row != SENTENCE_END {
                self.sentence.push(row.into(), scratch);
            }
            if (row == SENTENCE_END || self.sentence.is_full())
                && let Some(vector) = self.sentence.finish(scratch)
            {
                self.paragraph.push(vector, cast(scratch));
                self.sentence.reset();
            }
        }
    }

    #[inline(never)]
    fn start_draft(&mut self) {
        self.draft.copy_from(&self.sentence);
    }

    /// Scores a question that ends with the draft.
    #[inline(never)]
    fn score(&mut self, scratch: &mut [u32], chosen: &[TopScore]) {
        let (layers, last) = (self.layers, self.draft.finish(scratch));
        let mut memory = Memory::new(scratch);
        let sums: &mut [Fixed] = memory.take(sum_words(layers));
        let levels = memory.take(level_words(layers));
        let rest: &mut [Fixed] = memory.rest();
        let mut z = rest.get_mut(..layers.width()).unwrap_or_default();
        self.paragraph.vector(last, sums, z);
        if let Some(pairwise) = layers.pairwise() {
            let t = core::mem::replace(
                &mut z,
                sums.get_mut(..pairwise.rows.into()).unwrap_or_default(),
            );
            Input::new(pairwise, layers.numbers, t, levels).rows(z);
        }
        if layers.network.unit_length {
            Fixed::normalise(z);
        }
        let input = Input::new(&layers.network.output, layers.numbers, z, levels);
        let scores = layers.scores_in(rest);
        if chosen.is_empty() {
            input.rows(scores);
        }
        for (answer, score) in chosen.iter().zip(scores) {
            *score = input.row(answer.position);
        }
        sums.fill(Fixed(0));
    }
}
