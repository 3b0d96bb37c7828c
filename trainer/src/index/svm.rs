//! One answer against the rest: a squared-hinge support vector machine, solved in the dual.
//!
//! An answer's own texts should score 1 and all others at most a low ceiling. With no bias, texts
//! that share no feature with the answer cost nothing, so the weights stay sparse and only a
//! small working set of texts needs solving.

use super::matrix::Matrix;
use super::tuning::Tuning;

/// Columns and their weights.
pub(super) type Weights = Vec<(u32, f32)>;

const ROUNDS: usize = 8;
const SWEEPS: usize = 12;
const TOLERANCE: f32 = 0.02;

/// A text of the working set.
struct Member {
    row: u32,
    is_own: bool,
    values: Vec<(u32, f32)>,
    curvature: f32,
    alpha: f32,
    /// Draws its turn in each sweep. With one for each text, a newcomer reorders no others.
    random: fastrand::Rng,
}

/// Dense scratch, reused from answer to answer.
pub(super) struct Solver<'m> {
    matrix: &'m Matrix,
    /// Each column's place in the answer's own short list of weights.
    places: Vec<u32>,
    scores: Vec<f32>,
}

const NO_PLACE: u32 = u32::MAX;

impl<'m> Solver<'m> {
    pub(super) fn new(matrix: &'m Matrix) -> Self {
        let places = vec![NO_PLACE; matrix.features.len()];
        Self {
            matrix,
            places,
            scores: vec![0.0; matrix.rows.len()],
        }
    }

    /// Solves for one answer, with only the columns of `allowed` if that is given.
    pub(super) fn solve(&mut self, answer: usize, allowed: Option<&Weights>) -> Weights {
        let mut weights: Weights = allowed.cloned().unwrap_or_default();
        for (place, (column, weight)) in (0..).zip(&mut weights) {
            (self.places[*column as usize], *weight) = (place, 0.0);
        }
        let Tuning { ridge, ceiling, .. } = self.matrix.tuning;
        let mut members = Vec::new();
        let mut joining = self.matrix.answers[answer].clone();
        for round in 0..ROUNDS {
            for row in joining {
                let values = self.values(row, allowed.is_none(), &mut weights);
                let curvature = values.iter().map(|(_, x)| x * x).sum::<f32>() + ridge;
                members.push(Member {
                    row,
                    is_own: round == 0,
                    values,
                    curvature,
                    alpha: 0.0,
                    random: fastrand::Rng::with_seed(self.matrix.hashes[row as usize]),
                });
            }
            for _ in 0..SWEEPS {
                if sweep(&mut members, &mut weights, ridge, ceiling) < TOLERANCE {
                    break;
                }
            }
            members.retain(|member| member.is_own || member.alpha > 0.0);
            joining = self.violators(&members, &weights, ceiling);
            if joining.is_empty() {
                break;
            }
        }
        weights
            .iter()
            .for_each(|&(column, _)| self.places[column as usize] = NO_PLACE);
        weights.retain(|(_, weight)| weight.abs() > 1e-4);
        weights
    }

    /// A row's values by their places in `weights`, which gains new columns if it `may_grow`.
    fn values(&mut self, row: u32, may_grow: bool, weights: &mut Weights) -> Vec<(u32, f32)> {
        let values = self.matrix.rows[row as usize]
            .iter()
            .filter_map(|&(column, value)| {
                let place = &mut self.places[column as usize];
                if *place == NO_PLACE && may_grow {
                    *place = weights.len() as u32;
                    weights.push((column, 0.0));
                }
                (*place != NO_PLACE).then_some((*place, value))
            });
        values.collect()
    }

    /// The texts outside the working set that score highest, and too high.
    fn violators(&mut self, members: &[Member], weights: &Weights, ceiling: f32) -> Vec<u32> {
        self.scores.fill(0.0);
        for &(column, weight) in weights.iter().filter(|(_, weight)| weight.abs() > 1e-3) {
            for &(row, value) in &self.matrix.features[column as usize].rows {
                self.scores[row as usize] += weight * value;
            }
        }
        members
            .iter()
            .for_each(|member| self.scores[member.row as usize] = f32::MIN);
        let rows = 0..self.scores.len() as u32;
        let mut rows: Vec<u32> = rows
            .filter(|&row| self.scores[row as usize] > ceiling + TOLERANCE)
            .collect();
        rows.sort_by(|&a, &b| self.scores[b as usize].total_cmp(&self.scores[a as usize]));
        rows.truncate(members.len().max(40));
        rows
    }
}

/// One pass of coordinate descent. Returns the largest gradient that it could act on.
fn sweep(members: &mut [Member], weights: &mut Weights, ridge: f32, ceiling: f32) -> f32 {
    let mut largest = 0.0_f32;
    let turns = members.iter_mut().map(|member| member.random.u32(..));
    let mut turns: Vec<_> = turns.zip(0_u32..).collect();
    turns.sort_unstable();
    for (_, position) in turns {
        let member = &mut members[position as usize];
        let score: f32 = member
            .values
            .iter()
            .map(|&(place, x)| weights[place as usize].1 * x)
            .sum();
        let (sign, slack) = if member.is_own {
            (1.0, score - 1.0)
        } else {
            (-1.0, ceiling - score)
        };
        let step = (-(slack + ridge * member.alpha) / member.curvature).max(-member.alpha);
        if step != 0.0 {
            member.alpha += step;
            member
                .values
                .iter()
                .for_each(|&(place, x)| weights[place as usize].1 += sign * step * x);
            largest = largest.max((step * member.curvature).abs());
        }
    }
    largest
}
