//! Compares a question with a passage by their pretrained vectors.

use super::question::{Question, WHOLE};
use crate::format::{Meaning, Numbers, Precision};
use crate::kernels::sqrt;
use crate::memory::Memory;

/// The bits of a word's scale beside the largest. A question's rows of 8-bit codes then fit an `i32`.
const SCALE_BITS: u32 = 16;

/// The bits that the question's numbers keep. A product with 1,024 codes then fits an `i32`.
const LEVEL_BITS: u32 = 13;

impl Meaning<'_> {
    pub(super) fn is_valid(&self, passages: usize) -> bool {
        self.words.is_valid()
            && self
                .passages
                .is_valid(Numbers::Floats, passages, self.words.dimensions())
    }

    fn has_floats(&self) -> bool {
        self.words.vectors.precision == Precision::F32 || self.passages.precision == Precision::F32
    }

    /// The rows of the question's distinct words.
    fn rows(&self, question: &Question<'_>) -> impl Iterator<Item = usize> {
        let distinct = question.words().iter().filter(|word| word.idfs[WHOLE] != 0);
        distinct.filter_map(|word| self.words.vocabulary.row(word.hashes[WHOLE]))
    }
}

/// The question's vector.
pub(super) struct Embedding<'e> {
    meaning: &'e Meaning<'e>,
    /// Integers, or the bits of f32 in a model that has those.
    vector: &'e mut [i32],
    /// Scales `vector` to length one.
    inverse: f32,
}

impl<'e> Embedding<'e> {
    pub(super) fn new(meaning: &'e Meaning<'e>, memory: &mut Memory<'e>) -> Self {
        Self {
            meaning,
            vector: memory.take(meaning.words.dimensions()),
            inverse: 0.0,
        }
    }

    /// Sums the vectors of the question's words.
    #[inline(never)]
    pub(super) fn read(&mut self, question: &Question<'_>) {
        self.vector.fill(0);
        let (square, unit) = if self.meaning.has_floats() {
            (self.add_floats(question), 1.0)
        } else {
            self.add_levels(question)
        };
        // A zero row is quantised to a tiny one, which this keeps tiny.
        self.inverse = unit / sqrt(square * unit * unit + 1e-12);
    }

    /// Returns the square of the length.
    fn add_floats(&mut self, question: &Question<'_>) -> f32 {
        let vector: &mut [f32] = bytemuck::must_cast_slice_mut(self.vector);
        for row in self.meaning.rows(question) {
            let row = self.meaning.words.vectors.row(row);
            vector.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
        }
        vector.iter().fold(0.0, |sum, x| sum + x * x)
    }

    /// [`Self::add_floats`] in integers. Also returns their unit.
    fn add_levels(&mut self, question: &Question<'_>) -> (f32, f32) {
        let (words, rows) = (&self.meaning.words.vectors, || self.meaning.rows(question));
        // Magnitudes order as their bits do, which spares a chip with no FPU the comparisons.
        let scales = rows().map(|row| words.scale_of(row).abs().to_bits());
        let largest = f32::from_bits(scales.fold(1e-20_f32.to_bits(), u32::max));
        let per_unit = (1 << SCALE_BITS) as f32 / largest;
        for row in rows() {
            let scale = (words.scale_of(row) * per_unit) as i32;
            for (sum, level) in self.vector.iter_mut().zip(words.levels(row)) {
                *sum += level * scale;
            }
        }
        let bits = self
            .vector
            .iter()
            .fold(0, |bits, x| bits | x.unsigned_abs());
        let shift = (bits >> LEVEL_BITS)
            .checked_ilog2()
            .map_or(0, |log| log + 1);
        // The squares are summed in halves, which spares a small chip 64-bit arithmetic.
        let (mut high, mut low) = (0, 0);
        for x in &mut *self.vector {
            *x >>= shift;
            let square = *x * *x;
            (high, low) = (high + (square >> 16), low + (square & 0xFFFF));
        }
        (
            high as f32 * 65_536.0 + low as f32,
            (1 << shift) as f32 / per_unit,
        )
    }

    /// Zero if no word of the question has a vector.
    #[inline(never)]
    pub(super) fn cosine(&self, passage: usize) -> f32 {
        let passages = &self.meaning.passages;
        let product = if self.meaning.has_floats() {
            let pairs = passages
                .row(passage)
                .zip(bytemuck::must_cast_slice::<_, f32>(self.vector));
            pairs.fold(0.0, |sum, (p, q)| sum + p * q)
        } else {
            let pairs = passages.levels(passage).zip(&*self.vector);
            pairs.fold(0, |sum, (p, q)| sum + p * q) as f32 * passages.scale_of(passage)
        };
        product * self.inverse
    }
}
