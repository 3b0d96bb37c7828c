//! Compares a question with a passage by their pretrained vectors.

use super::question::Question;
use crate::format::Meaning;
use crate::kernels::convolve::add_floats;

impl Meaning<'_> {
    pub(super) fn is_valid(&self, passages: usize) -> bool {
        self.words.is_valid() && self.passages.is_valid(passages, self.words.dimensions())
    }

    /// Sets `vector` to the question's, of length one, or to zero if no word has a vector.
    #[inline(never)]
    pub(super) fn embed(&self, question: &Question<'_>, vector: &mut [f32]) {
        vector.fill(0.0);
        let distinct = question.words().iter().filter(|word| word.whole.idf > 0.0);
        for row in distinct.filter_map(|word| self.words.get(word.whole.hash)) {
            add_floats(row, 1.0, vector);
        }
        let inverse = 1.0 / libm::sqrtf(vector.iter().fold(1e-12, |sum, x| sum + x * x));
        vector.iter_mut().for_each(|x| *x *= inverse);
    }

    pub(super) fn cosine(&self, question: &[f32], passage: usize) -> f32 {
        self.passages
            .row(passage)
            .zip(question)
            .fold(0.0, |sum, (p, q)| sum + p * q)
    }
}
