//! One text, what the student should make of it, and the gradient of its error.

use nalgebra::{DMatrix, DVector};

use crate::maths::linear::softmax;
use crate::maths::similarity::Neighbour;

/// The teacher's other answers have negligible probability, and leaving them out bounds the cost.
pub const NEAREST_ANSWERS: usize = 16;
/// Turns cosines into logits. It is low, so that a text near no answer is not pushed towards one.
const SHARPNESS: f32 = 8.0;

/// The weight of the answers' probabilities, where that of the teacher's direction is 1.
const LABEL_WEIGHT: f32 = 3.0;
/// Added to the squared length of a sum, so that a text of weightless words has a bounded gradient.
const SOFTENING: f32 = 0.01;

/// What a student may do with a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Learn that it asks for this answer, and count it this much in the answer's own vector.
    Answer(usize, f32),
    /// Learn that it favours no answer.
    Decline,
    /// Learn only what the teacher makes of it.
    Text,
    /// Nothing, not even through a synthetic text, so that it can measure the student fairly.
    HeldOut,
}

#[derive(Clone)]
pub struct Target {
    /// The row of each word.
    pub rows: Vec<usize>,
    /// Where the sum of their vectors should point.
    pub direction: DVector<f32>,
    /// Answers, and the probability that each should get.
    labels: Vec<(usize, f32)>,
}

impl Target {
    /// `nearest_answers` are the teacher's best answers. What the user said overrules their probabilities.
    pub fn new(
        rows: Vec<usize>,
        direction: DVector<f32>,
        nearest_answers: &[Neighbour],
        role: Role,
    ) -> Self {
        let labels = if let Role::Answer(answer, _) = role {
            let wrong = nearest_answers.iter().filter(|near| near.0 != answer);
            wrong
                .map(|near| (near.0, 0.0))
                .chain([(answer, 1.0)])
                .collect()
        } else if role == Role::Decline {
            nearest_answers
                .iter()
                .map(|near| (near.0, 1.0 / nearest_answers.len() as f32))
                .collect()
        } else {
            let mut shares: Vec<f32> = nearest_answers
                .iter()
                .map(|near| SHARPNESS * near.1)
                .collect();
            softmax(&mut shares);
            nearest_answers
                .iter()
                .map(|near| near.0)
                .zip(shares)
                .collect()
        };
        Self {
            rows,
            direction,
            labels,
        }
    }

    /// The gradient, with respect to the `sum` of the words' vectors, of the labels' weighted
    /// cross-entropy less the cosine with the teacher's direction.
    pub fn gradient(&self, sum: DVector<f32>, answers: &DMatrix<f32>) -> DVector<f32> {
        let length = (sum.norm_squared() + SOFTENING).sqrt();
        let z = sum / length;
        let mut gradient = -&self.direction;
        for (&(answer, wanted), got) in self.labels.iter().zip(self.probabilities(&z, answers)) {
            gradient.axpy(LABEL_WEIGHT * (got - wanted), &answers.column(answer), 1.0);
        }
        let along = gradient.dot(&z);
        gradient.axpy(-along / length, &z, 1.0 / length);
        gradient
    }

    fn probabilities(&self, z: &DVector<f32>, answers: &DMatrix<f32>) -> Vec<f32> {
        let logit = |label: &(usize, f32)| SHARPNESS * answers.column(label.0).dot(z);
        let mut shares: Vec<f32> = self.labels.iter().map(logit).collect();
        softmax(&mut shares);
        shares
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let answers = DMatrix::from_vec(3, 3, vec![0.3, -0.2, 0.1, 0.1, 0.4, -0.3, -0.2, 0.1, 0.5]);
        let sum = DVector::from_vec(vec![0.5, -0.2, 0.4]);
        let direction = DVector::from_vec(vec![0.6, 0.0, -0.8]);
        for role in [
            Role::Text,
            Role::Decline,
            Role::Answer(1, 1.0),
            Role::Answer(2, 1.0),
        ] {
            let nearest_answers = [(0, 0.3), (2, 0.25)];
            let target = Target::new(vec![], direction.clone(), &nearest_answers, role);
            let loss = |sum: DVector<f32>| {
                let z = &sum / (sum.norm_squared() + SOFTENING).sqrt();
                let pairs = target.labels.iter().zip(target.probabilities(&z, &answers));
                let entropy: f32 = pairs.map(|(label, got)| -label.1 * got.ln()).sum();
                LABEL_WEIGHT / SHARPNESS * entropy - target.direction.dot(&z)
            };
            let gradient = target.gradient(sum.clone(), &answers);
            for axis in 0..3 {
                let step = DVector::from_fn(3, |row, _| if row == axis { 1e-3 } else { 0.0 });
                let slope = (loss(&sum + &step) - loss(&sum - &step)) / 2e-3;
                assert!((slope - gradient[axis]).abs() < 2e-3, "{slope} {gradient}");
            }
        }
    }
}
