//! The forward pass, from the rows of words to the answers' scores.

use bytemuck::must_cast_slice_mut as cast;

use super::Layers;
use super::paragraph::Paragraph;
use super::sentence::Sentence;
use crate::format::Dense;
use crate::kernels::Real;
use crate::kernels::dense_fixed::Input;
use crate::kernels::fixed::Fixed;
use crate::memory::Memory;
use crate::parts::HAS_FIXED_NETWORK;
use crate::scores::Leader;

/// Stands among the rows for a sentence's end. No vocabulary has this many.
pub(super) const SENTENCE_END: u16 = u16::MAX;

pub(super) struct Pass<'e> {
    /// Whether the sums have been cleared for this question, which is put off like the other work.
    has_begun: bool,
    layers: &'e Layers<'e>,
    sentence: Sentence<'e>,
    /// A copy of `sentence` that can be finished without disturbing the original.
    draft: Sentence<'e>,
    paragraph: Paragraph<'e>,
}

impl<'e> Pass<'e> {
    pub(super) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        let words = &layers.network.words;
        Self {
            has_begun: false,
            layers,
            sentence: Sentence::new(words, memory),
            draft: Sentence::new(words, memory),
            paragraph: Paragraph::new(layers, memory),
        }
    }

    pub(super) fn reset(&mut self) {
        self.has_begun = false;
    }

    #[inline(always)]
    fn is_float(&self) -> bool {
        self.layers.network.words.is_float()
    }

    #[inline(never)]
    pub(super) fn begin(&mut self) {
        if !core::mem::replace(&mut self.has_begun, true) {
            self.sentence.reset();
            self.paragraph.reset();
        }
    }

    #[inline(never)]
    pub(super) fn read(&mut self, rows: &[u16], scratch: &mut [u32]) {
        self.begin();
        for &row in rows {
            if row != SENTENCE_END {
                self.sentence.push(row.into(), scratch);
            }
            if row == SENTENCE_END || self.sentence.is_full() {
                self.pool_sentence(scratch);
            }
        }
    }

    #[inline(never)]
    fn pool_sentence(&mut self, scratch: &mut [u32]) {
        let is_float = self.is_float();
        if let Some(vector) = self.sentence.finish(scratch) {
            match is_float {
                true => self.paragraph.push::<f32>(vector, scratch),
                false => self.paragraph.push::<Fixed>(vector, scratch),
            }
            self.sentence.reset();
        }
    }

    #[inline(never)]
    pub(super) fn start_draft(&mut self) {
        self.draft.copy_from(&self.sentence);
    }

    pub(super) fn read_last(&mut self, row: u16, scratch: &mut [u32]) {
        self.draft.push(row.into(), scratch);
    }

    /// As [`NetworkState::score`](super::NetworkState::score), for a question that ends with the draft.
    #[inline(never)]
    pub(super) fn score(&mut self, scratch: &mut [u32], chosen: &[Leader], scores: &mut [i32]) {
        let (layers, is_float) = (self.layers, self.is_float());
        let (sums, rest) = (scratch.split_at_mut_checked(layers.sum_words())).unwrap_or_default();
        let (t, levels) = (rest.split_at_mut_checked(layers.network.width())).unwrap_or_default();
        let levels = levels.get_mut(..layers.level_words()).unwrap_or_default();
        let output = &layers.network.output;
        if is_float {
            let apply = |layer: &Dense<'_>, t: &[f32], z: &mut [f32]| layer.apply(t, z);
            output.apply(self.z(sums, t, apply), cast(scores));
        } else if HAS_FIXED_NETWORK {
            let z = self.z(sums, t, |layer, t, z| {
                Input::new(layer, layers.numbers, t, levels).rows(z);
            });
            let input = Input::new(output, layers.numbers, z, levels);
            if chosen.is_empty() {
                input.rows(cast(scores));
            }
            for (answer, score) in chosen.iter().zip(scores) {
                *score = input.row(answer.position).0;
            }
        }
        sums.fill(0);
    }

    /// The vector that the output layer takes, in `sums` or in `t`.
    #[inline(always)]
    fn z<'z, R: Real>(
        &mut self,
        sums: &'z mut [u32],
        t: &'z mut [u32],
        apply: impl FnOnce(&Dense<'_>, &[R], &mut [R]),
    ) -> &'z [R] {
        let last_sentence = self.draft.finish(sums);
        let mut z: &mut [R] = cast(t);
        self.paragraph.vector(last_sentence, sums, z);
        if let Some(pairwise) = self.layers.pairwise() {
            let t = core::mem::replace(&mut z, cast(sums));
            z = z.get_mut(..pairwise.rows.into()).unwrap_or_default();
            apply(pairwise, t, z);
        }
        if self.layers.network.unit_length {
            R::normalise(z);
        }
        z
    }
}
