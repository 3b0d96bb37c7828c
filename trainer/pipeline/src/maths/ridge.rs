//! Ridge regression from bags of words to vectors.

use nalgebra::{DMatrix, DVector};

/// How strongly a word is held to where it starts. One text of five words pulls as hard.
const RIDGE: f32 = 0.2;

/// Conjugate gradients are within a hundredth of the least loss by then.
const STEPS: usize = 8;

/// A text's vector: the sum of its words' columns, over the root of their number.
pub fn bag_vector(vectors: &DMatrix<f32>, bag: &[usize]) -> DVector<f32> {
    let mut sum = DVector::zeros(vectors.nrows());
    bag.iter().for_each(|&word| sum += vectors.column(word));
    sum * weight(bag)
}

fn weight(bag: &[usize]) -> f32 {
    (bag.len().max(1) as f32).sqrt().recip()
}

/// The words' vectors, near `start`, that bring each bag's vector nearest its column of `targets`.
pub fn fit(start: DMatrix<f32>, bags: &[Vec<usize>], targets: &DMatrix<f32>) -> DMatrix<f32> {
    let spread = |into: &mut DMatrix<f32>, bag: &[usize], vector: DVector<f32>| {
        let vector = vector * weight(bag);
        for &word in bag {
            let mut column = into.column_mut(word);
            column += &vector;
        }
    };
    let mut residual = DMatrix::zeros(start.nrows(), start.ncols());
    let mut diagonal = vec![RIDGE; start.ncols()];
    for (bag, target) in bags.iter().zip(targets.column_iter()) {
        spread(&mut residual, bag, target - bag_vector(&start, bag));
        bag.iter()
            .for_each(|&word| diagonal[word] += 1.0 / bag.len() as f32);
    }
    // Without this, the commonest words would take every step.
    let conditioned = |residual: &DMatrix<f32>| {
        let mut conditioned = residual.clone();
        (conditioned.column_iter_mut().zip(&diagonal)).for_each(|(mut word, own)| word /= *own);
        conditioned
    };
    let (mut vectors, mut direction) = (start, conditioned(&residual));
    let mut remaining = residual.dot(&direction);
    for _ in 0..STEPS {
        if remaining <= f32::EPSILON {
            break;
        }
        let mut effect = &direction * RIDGE;
        for bag in bags {
            spread(&mut effect, bag, bag_vector(&direction, bag));
        }
        let step = remaining / direction.dot(&effect);
        vectors += &direction * step;
        residual -= effect * step;
        let next = conditioned(&residual);
        let before = std::mem::replace(&mut remaining, residual.dot(&next));
        direction = next + direction * (remaining / before);
    }
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solution_is_that_of_the_normal_equations() {
        let bags = [vec![0, 1], vec![1, 2, 2], vec![0], vec![]];
        let start = DMatrix::from_vec(1, 4, vec![0.5, -1.0, 0.0, 2.0]);
        let targets = DMatrix::from_vec(1, 4, vec![1.0, -2.0, 0.3, 9.0]);
        let counts = DMatrix::from_fn(4, 4, |word, bag| {
            bags[bag].iter().filter(|&&own| own == word).count() as f32 * weight(&bags[bag])
        });
        let normal = &counts * counts.transpose() + DMatrix::identity(4, 4) * RIDGE;
        let exact =
            (&targets * counts.transpose() + &start * RIDGE) * normal.try_inverse().unwrap();
        let found = fit(start, &bags, &targets);
        assert!((&found - exact).amax() < 1e-3, "{found}");
        assert_eq!(
            found[3], 2.0,
            "a word that no text has stays where it starts"
        );
    }
}
