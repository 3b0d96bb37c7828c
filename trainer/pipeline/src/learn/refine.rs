//! A few steps on the answers themselves, after the teacher's lessons.

use nalgebra::{DMatrix, DVector};

use super::Method;
use super::distilled::SHARPNESS;
use super::optimiser::{Gradient, Optimiser};
use crate::maths::linear::{add_scaled, softmax};

/// One step, as a share of a typical weight.
const RATE: f32 = 0.02;

/// A text as a student reads it: each word's column, and what it counts for at its place.
pub(super) type Weighted = Vec<(usize, f32)>;

pub(super) fn sum(words: &DMatrix<f32>, text: &Weighted) -> DVector<f32> {
    let mut sum = DVector::zeros(words.nrows());
    for &(word, weight) in text {
        sum.axpy(weight, &words.column(word), 1.0);
    }
    sum
}

/// Lowers the log loss of `examples`. An answer that has none takes no part, or it would only ever
/// be pushed away.
pub(super) fn refine(
    words: &mut DMatrix<f32>,
    entities: &mut DMatrix<f32>,
    examples: &[(usize, Weighted)],
    steps: usize,
) {
    let mut is_asked = vec![false; entities.ncols()];
    examples
        .iter()
        .for_each(|(answer, _)| is_asked[*answer] = true);
    let mut learners = [&*words, &*entities].map(|own| {
        let rate = RATE * own.norm() / (own.len() as f32).sqrt();
        (
            Optimiser::new(Method::Adam, vec![rate; own.len()]),
            [Gradient::new(own.len())],
        )
    });
    let d = words.nrows();
    for _ in 0..steps {
        let [(_, [of_words]), (_, [of_entities])] = &mut learners;
        for (answer, text) in examples {
            let mut z = sum(words, text);
            let Some(length) = z.try_normalize_mut(1e-9) else {
                continue;
            };
            let mut errors = entities.tr_mul(&z) * SHARPNESS;
            (errors.iter_mut().zip(&is_asked))
                .filter(|own| !own.1)
                .for_each(|(score, _)| *score = f32::MIN);
            softmax(errors.as_mut_slice());
            errors[*answer] -= 1.0;
            // With thousands of answers, all but a few are this far off.
            let mut back = DVector::zeros(d);
            for (entity, &error) in errors.iter().enumerate().filter(|own| own.1.abs() > 1e-5) {
                add_scaled(
                    of_entities.at(entity * d..(entity + 1) * d),
                    error,
                    z.as_slice(),
                );
                back.axpy(error, &entities.column(entity), 1.0);
            }
            back.axpy(-back.dot(&z) / length, &z, 1.0 / length);
            for &(word, weight) in text {
                add_scaled(
                    of_words.at(word * d..(word + 1) * d),
                    weight,
                    back.as_slice(),
                );
            }
        }
        for (own, (optimiser, gradient)) in
            [&mut *words, &mut *entities].into_iter().zip(&mut learners)
        {
            optimiser.step(
                own.as_mut_slice(),
                gradient,
                1.0 / examples.len().max(1) as f32,
                1.0,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_mended_and_an_answer_with_no_example_stays_where_it_is() {
        let mut words = DMatrix::from_vec(2, 2, vec![0.68, 0.72, 0.0, 1.0]);
        let mut entities = DMatrix::from_vec(2, 3, vec![1.0, 0.0, 0.0, 1.0, 0.6, 0.8]);
        let examples = [(0, vec![(0, 1.0)]), (1, vec![(1, 1.0)])];
        refine(&mut words, &mut entities, &examples, 10);
        let scores = entities.tr_mul(&words);
        assert!(
            scores[(0, 0)] > scores[(1, 0)] && scores[(1, 1)] > scores[(0, 1)],
            "{scores}"
        );
        assert_eq!(entities.column(2).as_slice(), [0.6, 0.8]);
    }
}
