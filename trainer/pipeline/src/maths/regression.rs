//! Softmax regression on a few columns, which weighs signals and calibrates confidence.

use nalgebra::{DMatrix, DVector};

use super::linear::{add_scaled, dot, softmax};

/// What a weight is expected to be before any case is seen.
#[derive(Clone, Copy, Debug)]
pub struct Prior {
    /// Its likeliest value.
    pub mean: f32,
    /// How hard it is drawn to that: one over the variance.
    pub l2_strength: f32,
    /// The least that it may be.
    pub least: f32,
}

impl Prior {
    /// A weight that may take any value.
    pub const fn new(mean: f32, l2_strength: f32) -> Self {
        Self {
            mean,
            l2_strength,
            least: f32::MIN,
        }
    }
}

/// A choice among some options, and the right one.
#[derive(Clone, Debug)]
pub struct Case {
    /// For each weight, a value for each option.
    pub columns: Vec<Vec<f32>>,
    /// The right option.
    pub right: usize,
    /// How many cases it counts as.
    pub count: f32,
}

impl Case {
    /// One that counts once.
    pub const fn new(columns: Vec<Vec<f32>>, right: usize) -> Self {
        Self {
            columns,
            right,
            count: 1.0,
        }
    }

    /// A case of logistic regression.
    pub fn yes_or_no(values: &[f32], is_yes: bool, count: f32) -> Self {
        let columns = values.iter().map(|&value| vec![0.0, value]).collect();
        Self {
            columns,
            right: is_yes.into(),
            count,
        }
    }
}

/// Each option's score: the sum of the columns times their weights.
pub fn scores(columns: &[Vec<f32>], weights: &[f32]) -> Vec<f32> {
    let mut scores = vec![0.0; columns.first().map_or(0, Vec::len)];
    for (column, &weight) in columns.iter().zip(weights) {
        add_scaled(&mut scores, weight, column);
    }
    scores
}

/// The negative log-posterior, its gradient and its Hessian.
fn objective(
    cases: &[Case],
    priors: &[Prior],
    weights: &[f32],
) -> (f64, DVector<f64>, DMatrix<f64>) {
    let each =
        |value: &dyn Fn(usize) -> f32| DVector::from_fn(priors.len(), |i, _| f64::from(value(i)));
    let l2_strengths = each(&|i| priors[i].l2_strength);
    let offsets = each(&|i| weights[i] - priors[i].mean);
    let mut gradient = l2_strengths.component_mul(&offsets);
    let mut hessian = DMatrix::from_diagonal(&l2_strengths);
    let mut loss = gradient.dot(&offsets) / 2.0;
    for Case {
        columns,
        right,
        count,
    } in cases
    {
        let mut chances = scores(columns, weights);
        loss += f64::from(count * (-chances[*right] + softmax(&mut chances)));
        let centred = columns.iter().map(|column| {
            let mean = dot(&chances, column);
            column.iter().map(|value| value - mean).collect()
        });
        let centred: Vec<Vec<f32>> = centred.collect();
        for (i, column) in centred.iter().enumerate() {
            gradient[i] -= f64::from(count * column[*right]);
            let weighted: Vec<f32> = column.iter().zip(&chances).map(|(x, p)| x * p).collect();
            for (j, other) in centred.iter().enumerate() {
                hessian[(i, j)] += f64::from(count * dot(&weighted, other));
            }
        }
    }
    (loss, gradient, hessian)
}

/// The likeliest weights, by Newton's method. A step that gains nothing is halved.
pub fn fit(cases: &[Case], priors: &[Prior]) -> Vec<f32> {
    let mut weights: Vec<f32> = priors.iter().map(|prior| prior.mean).collect();
    let (mut reached, mut length) = (objective(cases, priors, &weights), 1.0);
    for _ in 0..60 {
        let (loss, mut gradient, mut hessian) = reached.clone();
        // A weight that presses against its floor stays there.
        for i in 0..priors.len() {
            if weights[i] <= priors[i].least && gradient[i] > 0.0 {
                (gradient[i], hessian[(i, i)]) = (0.0, 1e30);
            }
        }
        let step = hessian
            .cholesky()
            .map(|factors| factors.solve(&gradient) * length);
        let Some(step) = step.filter(|step| step.dot(&gradient) > 1e-3) else {
            break;
        };
        let moved = (0..priors.len()).map(|i| (weights[i] - step[i] as f32).max(priors[i].least));
        let moved: Vec<f32> = moved.collect();
        match objective(cases, priors, &moved) {
            next if next.0 < loss => (weights, reached, length) = (moved, next, 1.0),
            _ => length /= 2.0,
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_odds_ignores_noise_and_keeps_to_a_floor() {
        // The first column is right three times in four, the second half the time, and the third
        // once in four.
        let favours = |is_right: bool| vec![f32::from(is_right), f32::from(!is_right)];
        let case = |i: usize| Case {
            columns: [i % 4 < 3, i / 4 % 2 < 1, i / 8 % 4 < 1]
                .map(favours)
                .into(),
            right: 0,
            count: 1.0,
        };
        let floored = Prior {
            least: 0.0,
            ..Prior::new(5.0, 0.1)
        };
        let weights = fit(&(0..8000).map(case).collect::<Vec<_>>(), &[floored; 3]);
        assert!(
            (weights[0] - 3_f32.ln()).abs() < 0.01 && weights[1] < 0.01,
            "{weights:?}"
        );
        assert_eq!(weights[2], 0.0);
    }

    #[test]
    fn with_nothing_to_learn_from_the_prior_stays() {
        assert_eq!(fit(&[], &[Prior::new(1.7, 0.2)]), [1.7]);
    }
}
