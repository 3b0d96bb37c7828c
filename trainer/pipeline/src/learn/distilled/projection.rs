//! The teacher as a classifier of the user's answers, in a space small enough for the student.

use fastrand::Rng;
use nalgebra::DMatrix;

use crate::maths::linear::softmax;
use crate::maths::similarity::{principal_axes, unit_columns};

/// Turns cosines into logits.
pub const SHARPNESS: f32 = 20.0;
/// Added to the spread within answers, as a multiple of its mean, since few questions measure it.
const SHRINKAGE: f32 = 6.0;
/// Small, so that other texts decide only the axes that the answers leave free.
const OTHER_TEXTS_WEIGHT: f32 = 0.01;
const EPOCHS: usize = 5;
const BATCH: usize = 32;
const RATE: f32 = 0.05;

/// Maps the teacher's embeddings to the student's space, and scores answers there. It subtracts no
/// mean, so a text that is far from every answer stays far.
pub struct Projection {
    axes: DMatrix<f32>,

    /// A column for each answer. Its product with a projection, times [`SHARPNESS`], is a logit.
    pub answers: DMatrix<f32>,
}

impl Projection {
    /// Column `i` of `questions` asks for `answers[i]`, with its weight.
    ///  `other_texts` show what else may be typed.
    pub fn fit(
        questions: &DMatrix<f32>,
        answers: &[(usize, f32)],
        answer_count: usize,
        other_texts: &DMatrix<f32>,
        dimensions: usize,
        random: &mut Rng,
    ) -> Self {
        let whiten = whitening(questions, answers, answer_count);
        let whitened = |texts| unit_columns(&whiten * texts);
        let (questions, other_texts) = (whitened(questions), whitened(other_texts));
        let mut weights = unit_columns(means(&questions, answers, answer_count));
        refine(&mut weights, &questions, answers, random);

        let spread = second_moment(&weights) + second_moment(&other_texts) * OTHER_TEXTS_WEIGHT;
        let principal = principal_axes(spread, dimensions);
        // Projections are stretched back to unit length; the weights shrink to match.
        let kept = (&principal * &questions).norm() / questions.norm().max(f32::EPSILON);
        Self {
            axes: &principal * whiten,
            answers: principal * weights * kept,
        }
    }

    /// Rotates its space, so that texts with these `embeddings` lie as near as they can to `wanted`.
    pub fn turn_to(&mut self, embeddings: &DMatrix<f32>, wanted: &DMatrix<f32>) {
        // Procrustes: the rotation nearest to M is M (MᵀM)^-½.
        let products = (wanted * self.project(embeddings).transpose()).cast::<f64>();
        let mut squares = (products.transpose() * &products).symmetric_eigen();
        let floor = 1e-9 * squares.eigenvalues.amax() + 1e-20;
        squares
            .eigenvalues
            .apply(|x| *x = (x.abs() + floor).sqrt().recip());
        let rotation = (products * squares.recompose()).cast::<f32>();
        (self.axes, self.answers) = (&rotation * &self.axes, &rotation * &self.answers);
    }

    /// The unit vectors that the student should give for texts with these embeddings.
    pub fn project(&self, embeddings: &DMatrix<f32>) -> DMatrix<f32> {
        unit_columns(&self.axes * embeddings)
    }
}

/// A few passes of logistic regression, from the given `weights`.
fn refine(
    weights: &mut DMatrix<f32>,
    questions: &DMatrix<f32>,
    answers: &[(usize, f32)],
    random: &mut Rng,
) {
    let mut order: Vec<usize> = (0..answers.len()).collect();
    for _ in 0..EPOCHS {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let inputs = questions.select_columns(batch);
            let mut errors = (inputs.transpose() * &*weights).transpose() * SHARPNESS;
            for (mut error, &question) in errors.column_iter_mut().zip(batch) {
                softmax(error.as_mut_slice());
                let (answer, weight) = answers[question];
                error[answer] -= 1.0;
                error *= weight;
            }
            weights.gemm(-RATE, &inputs, &errors.transpose(), 1.0);
        }
    }
}

/// Damps the directions in which questions for one answer differ, as linear discriminants do.
fn whitening(
    questions: &DMatrix<f32>,
    answers: &[(usize, f32)],
    answer_count: usize,
) -> DMatrix<f32> {
    let own: Vec<usize> = answers.iter().map(|answer| answer.0).collect();
    let residuals = questions - means(questions, answers, answer_count).select_columns(&own);
    let spread = second_moment(&residuals).cast::<f64>().symmetric_eigen();
    let floor = f64::from(SHRINKAGE) * spread.eigenvalues.mean() + 1e-9;
    let scales = spread
        .eigenvalues
        .map(|variance| (variance + floor).sqrt().recip());
    (DMatrix::from_diagonal(&scales) * spread.eigenvectors.transpose()).cast()
}

fn means(questions: &DMatrix<f32>, answers: &[(usize, f32)], answer_count: usize) -> DMatrix<f32> {
    let mut counts = vec![0.0; answer_count];
    answers
        .iter()
        .for_each(|&(answer, weight)| counts[answer] += weight);
    let mut means = DMatrix::zeros(questions.nrows(), answer_count);
    for (question, &(answer, weight)) in questions.column_iter().zip(answers) {
        means
            .column_mut(answer)
            .axpy(weight / counts[answer], &question, 1.0);
    }
    means
}

fn second_moment(columns: &DMatrix<f32>) -> DMatrix<f32> {
    columns * columns.transpose() / columns.ncols().max(1) as f32
}
