//! Compares a question with a passage by their pretrained vectors.

use super::question::{Question, WHOLE};
use crate::format::{Embeddings, Numbers, Precision};
use crate::kernels::dot::multiply;
use crate::kernels::sqrt;
use crate::memory::Memory;

/// The bits of a word's scale beside the largest. A question's rows of 8-bit codes then fit an `i32`.
const SCALE_BITS: u32 = 16;

/// The bits that the question's numbers keep. A product with 1,024 codes then fits an `i32`.
const LEVEL_BITS: u32 = 13;

impl Embeddings<'_> {
    pub(super) fn is_valid(&self, passages: usize) -> bool {
        self.words.is_valid()
            && self
                .passages
                .is_valid(Numbers::Floats, passages, self.words.dimensions())
    }

    fn has_floats(&self) -> bool {
        self.words.vectors.precision == Precision::F32 || self.passages.precision == Precision::F32
    }

    /// The part of `room` in which the words' vectors are summed.
    fn sums<'r, T: bytemuck::Pod>(&self, room: &'r mut [u32]) -> &'r mut [T] {
        bytemuck::must_cast_slice_mut(room.get_mut(..self.words.dimensions()).unwrap_or_default())
    }

    /// The rows of the question's distinct words.
    fn rows(&self, question: &Question<'_>) -> impl Iterator<Item = usize> {
        let distinct = question.words().iter().filter(|word| word.idfs[WHOLE] != 0);
        distinct.filter_map(|word| self.words.vocabulary.row(word.hashes[WHOLE]))
    }
}

/// The question's vector.
pub(super) struct Embedding<'e> {
    embeddings: &'e Embeddings<'e>,
    /// Two 16-bit integers a word, or the bits of f32 in a model that has those.
    vector: &'e mut [u32],
    /// What the codes' distance from their values adds to each passage's doubled sum.
    offset: i32,
    /// Scales `vector` to length one.
    inverse: f32,
}

impl<'e> Embedding<'e> {
    pub(super) fn new(embeddings: &'e Embeddings<'e>, memory: &mut Memory<'e>) -> Self {
        Self {
            embeddings,
            vector: memory.take(
                embeddings
                    .words
                    .dimensions()
                    .max(embeddings.passages.scratch_words()),
            ),
            offset: 0,
            inverse: 0.0,
        }
    }

    /// Sums the vectors of the question's words.
    #[inline(never)]
    pub(super) fn read(&mut self, question: &Question<'_>) {
        self.vector.fill(0);
        let (square, unit) = if self.embeddings.has_floats() {
            (self.add_floats(question), 1.0)
        } else {
            self.add_levels(question)
        };
        // A zero row is quantised to a tiny one, which this keeps tiny.
        self.inverse = unit / sqrt(square * unit * unit + 1e-12);
    }

    /// Returns the square of the length.
    fn add_floats(&mut self, question: &Question<'_>) -> f32 {
        let vector = self.embeddings.sums::<f32>(self.vector);
        for row in self.embeddings.rows(question) {
            let row = self.embeddings.words.vectors.row(row);
            vector.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
        }
        vector.iter().fold(0.0, |sum, x| sum + x * x)
    }

    /// [`Self::add_floats`] in integers. Also returns their unit.
    fn add_levels(&mut self, question: &Question<'_>) -> (f32, f32) {
        let (words, rows) = (&self.embeddings.words.vectors, || {
            self.embeddings.rows(question)
        });
        // Magnitudes order as their bits do, which spares a chip with no FPU the comparisons.
        let scales = rows().map(|row| words.scale_of(row).abs().to_bits());
        let largest = f32::from_bits(scales.fold(1e-20_f32.to_bits(), u32::max));
        let per_unit = (1 << SCALE_BITS) as f32 / largest;
        let vector = self.embeddings.sums::<i32>(self.vector);
        for row in rows() {
            let scale = (words.scale_of(row) * per_unit) as i32;
            for (sum, level) in vector.iter_mut().zip(words.levels(row)) {
                *sum += level * scale;
            }
        }
        let bits = vector.iter().fold(0, |bits, x| bits | x.unsigned_abs());
        let shift = (bits >> LEVEL_BITS)
            .checked_ilog2()
            .map_or(0, |log| log + 1);
        // The squares are summed in halves, which spares a small chip 64-bit arithmetic.
        let (mut high, mut low, mut total) = (0, 0, 0);
        for x in vector {
            *x >>= shift;
            total += *x;
            let square = *x * *x;
            (high, low) = (high + (square >> 16), low + (square & 0xFFFF));
        }
        self.offset = total.wrapping_mul(self.embeddings.passages.precision.max_code());
        for pair in 0..self.vector.len() {
            let level = |i| self.vector.get(i).map_or(0, |&level| level as i16);
            let levels = [level(2 * pair), level(2 * pair + 1)];
            if let Some(word) = self.vector.get_mut(pair) {
                *word = bytemuck::must_cast(levels);
            }
        }
        (
            high as f32 * 65_536.0 + low as f32,
            (1 << shift) as f32 / per_unit,
        )
    }

    /// Zero if no word of the question has a vector.
    pub(super) fn cosine(&self, passage: usize) -> f32 {
        self.cosines(passage & !3)[passage % 4]
    }

    /// Those of four passages from the `first`, which is a multiple of four.
    #[inline(never)]
    pub(super) fn cosines(&self, first: usize) -> [f32; 4] {
        let (passages, mut sums) = (&self.embeddings.passages, [0; 4]);
        let (dimensions, has_floats) = (
            self.embeddings.words.dimensions(),
            self.embeddings.has_floats(),
        );
        if !has_floats {
            let words = passages.precision.words(dimensions);
            let weights = passages.weights.as_chunks().0;
            let group = weights.get((first / 4).wrapping_mul(words)..);
            multiply(
                passages.precision,
                group.unwrap_or_default(),
                words,
                self.vector,
                &mut sums,
            );
        }
        let mut cosines = [0.0; 4];
        for ((cosine, sum), passage) in cosines.iter_mut().zip(sums).zip(first..) {
            let product = if has_floats {
                let vector = bytemuck::must_cast_slice::<_, f32>(self.vector);
                let pairs = passages.row(passage).take(dimensions).zip(vector);
                pairs.fold(0.0, |sum, (p, q)| sum + p * q)
            } else {
                sum.wrapping_mul(2).wrapping_sub(self.offset) as f32 * passages.scale_of(passage)
            };
            *cosine = product * self.inverse;
        }
        cosines
    }
}

/// What a cosine of one counts for in the first stage, in units of the `bm25` signal.
const NEARNESS: f32 = 12.0;

/// What the embedding score adds to the first stage's sums.
#[derive(Clone, Copy)]
pub(super) struct Nearness<'n> {
    embedding: &'n Embedding<'n>,
    factor: f32,
}

impl<'n> Nearness<'n> {
    /// `bm25_unit` is the signal that a sum of one stands for.
    pub(super) fn new(embedding: &'n Embedding<'n>, bm25_unit: f32) -> Self {
        let factor = NEARNESS / bm25_unit;
        Self { embedding, factor }
    }

    /// That of four passages from the `first`, which is a multiple of four.
    #[inline(never)]
    pub(super) fn of_four(self, first: usize) -> [i32; 4] {
        // The bound leaves room for the sum, whatever the blob's scales.
        let bonus = |cosine: f32| ((cosine * self.factor) as i32).clamp(-(1 << 29), 1 << 29);
        self.embedding.cosines(first).map(bonus)
    }
}
