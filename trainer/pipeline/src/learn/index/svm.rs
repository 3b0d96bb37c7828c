//! One answer against the rest: a squared-hinge support vector machine, solved in the dual.
//!
//! An answer's own texts should score 1 and all others at most a low ceiling. With no bias, texts
//! that share no feature with the answer cost nothing, so the weights stay sparse and only a
//! small working set of texts needs solving. The search for texts that should join it reads a
//! bounded part of the matrix, which keeps the work linear in the number of answers.

use super::matrix::Matrix;

/// Columns and their weights.
type Weights = Vec<(u32, f32)>;

/// The most searches for more texts: at first, and after each cut.
const SEARCHES: usize = 4;
const SEARCHES_AFTER_CUT: usize = 1;
const SWEEPS: usize = 12;
const TOLERANCE: f32 = 0.02;

/// A search may read this many of the matrix's values for each one in the answer's own texts.
const READS_PER_VALUE: usize = 30;
/// It may always read its share of this many, so that a small matrix is searched whole.
const SHARED_READS: usize = 100_000_000;

/// One answer's classifier.
pub(super) struct Solution {
    pub(super) weights: Weights,
    /// Its own texts, and the others that hold its weights down.
    support: Vec<Dual>,
    /// Where in a long column the next search reads, from 0 to 1.
    window: f32,
}

/// A text's dual variable.
#[derive(Clone, Copy)]
struct Dual {
    row: u32,
    is_own: bool,
    alpha: f32,
}

impl Dual {
    fn new(row: u32, is_own: bool) -> Self {
        Self {
            row,
            is_own,
            alpha: 0.0,
        }
    }
}

/// A text of the working set.
struct Member {
    dual: Dual,
    /// By their places in the answer's weights.
    values: Vec<(u32, f32)>,
    curvature: f32,
    ridge: f32,
    /// Draws its turn in each sweep. With one for each text, a newcomer reorders no others.
    random: fastrand::Rng,
}

impl Member {
    /// Moves `weights` as its dual variable rises by `step`.
    fn add(&self, step: f32, weights: &mut Weights) {
        let step = if self.dual.is_own { step } else { -step };
        for &(place, x) in &self.values {
            weights[place as usize].1 += step * x;
        }
    }
}

/// Dense scratch, reused from answer to answer.
pub(super) struct Solver<'m> {
    matrix: &'m Matrix,
    /// Each column's place in the answer's own short list of weights.
    places: Vec<u32>,
    /// Weights by column, and scores by row. Both are zero between searches.
    spread: Vec<f32>,
    scores: Vec<f32>,
}

const NO_PLACE: u32 = u32::MAX;

impl<'m> Solver<'m> {
    pub(super) fn new(matrix: &'m Matrix) -> Self {
        let places = vec![NO_PLACE; matrix.features.len()];
        Self {
            matrix,
            places,
            spread: vec![0.0; matrix.features.len()],
            scores: vec![0.0; matrix.rows.len()],
        }
    }

    /// Solves for one answer, with any columns.
    pub(super) fn solve(&mut self, answer: usize) -> Solution {
        let own = self.matrix.answers[answer].iter();
        let mut solution = Solution {
            weights: Vec::new(),
            support: own.map(|&row| Dual::new(row, true)).collect(),
            window: 0.0,
        };
        self.improve(&mut solution, true, SEARCHES);
        solution
    }

    /// Solves with only the columns that `solution` still has, starting from its support.
    pub(super) fn solve_after_cut(&mut self, solution: &mut Solution) {
        self.improve(solution, false, SEARCHES_AFTER_CUT);
    }

    fn improve(&mut self, solution: &mut Solution, may_grow: bool, searches: usize) {
        let Solution {
            weights,
            support,
            window,
        } = solution;
        for (place, (column, weight)) in (0..).zip(&mut *weights) {
            (self.places[*column as usize], *weight) = (place, 0.0);
        }
        let own = support.iter().filter(|dual| dual.is_own);
        let own = own.map(|dual| self.matrix.rows[dual.row as usize].len());
        let reads = READS_PER_VALUE * own.sum::<usize>();
        let reads = reads.max(SHARED_READS / self.matrix.answers.len());

        let member = |&dual| self.member(dual, may_grow, weights);
        let mut members = support.iter().map(member).collect();
        self.descend(&mut members, weights);
        for _ in 0..searches {
            let joining = self.violators(&members, weights, reads, *window);
            // Steps of the golden ratio spread evenly, however many there are.
            *window = (*window + 0.618).fract();
            if joining.is_empty() {
                break;
            }
            for (_, row) in joining {
                members.push(self.member(Dual::new(row, false), may_grow, weights));
            }
            self.descend(&mut members, weights);
        }

        for &(column, _) in &*weights {
            self.places[column as usize] = NO_PLACE;
        }
        weights.retain(|(_, weight)| weight.abs() > 1e-4);
        weights.shrink_to_fit();
        *support = members.iter().map(|member| member.dual).collect();
    }

    /// Adds a text's part to `weights`, which gains new columns if it `may_grow`.
    fn member(&mut self, dual: Dual, may_grow: bool, weights: &mut Weights) -> Member {
        let row = &self.matrix.rows[dual.row as usize];
        let mut values = Vec::with_capacity(row.len());
        for &(column, value) in row {
            let place = &mut self.places[column as usize];
            if may_grow && *place == NO_PLACE {
                *place = weights.len() as u32;
                weights.push((column, 0.0));
            }
            if *place != NO_PLACE {
                values.push((*place, value));
            }
        }
        let ridge = self.matrix.ridges[dual.row as usize];
        let member = Member {
            dual,
            ridge,
            curvature: values.iter().map(|(_, x)| x * x).sum::<f32>() + ridge,
            values,
            random: fastrand::Rng::with_seed(self.matrix.hashes[dual.row as usize]),
        };
        member.add(dual.alpha, weights);
        member
    }

    /// Solves for the working set, and drops the texts that it turns out not to need.
    fn descend(&self, members: &mut Vec<Member>, weights: &mut Weights) {
        for _ in 0..SWEEPS {
            if sweep(members, weights, self.matrix.tuning.ceiling) < TOLERANCE {
                break;
            }
        }
        members.retain(|member| member.dual.is_own || member.dual.alpha > 0.0);
    }

    /// The scores and rows of texts outside the working set that score highest, and too high.
    ///
    /// If the columns hold more than `reads` values, each is read only in part, the weightier the
    /// further. The likeliest texts are then scored in full.
    fn violators(
        &mut self,
        members: &[Member],
        weights: &Weights,
        reads: usize,
        window: f32,
    ) -> Vec<(f32, u32)> {
        let columns = weights.iter().filter(|(_, weight)| weight.abs() > 1e-3);
        let columns = columns.map(|&(column, weight)| {
            let feature = &self.matrix.features[column as usize];
            let effect = weight * feature.gain;
            (&feature.rows[..], weight, effect * effect)
        });
        let mut columns: Vec<_> = columns.collect();
        let is_partial = columns.iter().map(|(rows, ..)| rows.len()).sum::<usize>() > reads;
        if is_partial {
            let scale = reads as f32 / columns.iter().map(|(.., share)| share).sum::<f32>();
            for (rows, _, share) in &mut columns {
                let length = rows.len().min((*share * scale) as usize);
                let start = ((rows.len() - length) as f32 * window) as usize;
                *rows = &rows[start..][..length];
            }
        }
        for &(rows, weight, _) in &columns {
            for &(row, value) in rows {
                self.scores[row as usize] += weight * value;
            }
        }
        for member in members {
            self.scores[member.dual.row as usize] = 0.0;
        }

        let limit = self.matrix.tuning.ceiling + TOLERANCE;
        let floor = if is_partial { limit / 4.0 } else { limit };
        let mut found = Vec::new();
        for (rows, ..) in columns {
            for &(row, _) in rows {
                let score = std::mem::take(&mut self.scores[row as usize]);
                if score > floor {
                    found.push((score, row));
                }
            }
        }
        let most = members.len().max(40);
        if is_partial {
            keep_highest(&mut found, 2 * most);
            self.score_in_full(&mut found, weights);
            found.retain(|&(score, _)| score > limit);
        }
        keep_highest(&mut found, most);
        found
    }

    fn score_in_full(&mut self, scored: &mut [(f32, u32)], weights: &Weights) {
        for &(column, weight) in weights {
            self.spread[column as usize] = weight;
        }
        for (score, row) in scored {
            let values = self.matrix.rows[*row as usize].iter();
            *score = values
                .map(|&(column, x)| self.spread[column as usize] * x)
                .sum();
        }
        for &(column, _) in weights {
            self.spread[column as usize] = 0.0;
        }
    }
}

fn keep_highest(scored: &mut Vec<(f32, u32)>, count: usize) {
    if scored.len() > count {
        scored.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        scored.truncate(count);
    }
}

/// One pass of coordinate descent. Returns the largest gradient that it could act on.
fn sweep(members: &mut [Member], weights: &mut Weights, ceiling: f32) -> f32 {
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
        let Dual { is_own, alpha, .. } = member.dual;
        let slack = if is_own { score - 1.0 } else { ceiling - score };
        let step = (-(slack + member.ridge * alpha) / member.curvature).max(-alpha);
        if step != 0.0 {
            member.dual.alpha += step;
            member.add(step, weights);
            largest = largest.max((step * member.curvature).abs());
        }
    }
    largest
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use hcnn::text::Features;

    use super::*;
    use crate::content::Example;

    #[test]
    fn a_partial_search_reads_only_its_window_and_scores_in_full() {
        let example = |answer| Example::question(Some(answer), format!("where is room r{answer}"));
        let examples: Vec<_> = (0..200).map(example).collect();
        let features = Features::WORDS;
        let matrix = Matrix::new(&examples, 200, features);
        // Every text has this word.
        let column = matrix
            .features
            .iter()
            .position(|f| f.rows.len() == 200)
            .unwrap();
        let weights = vec![(column as u32, 1.0 / matrix.features[column].rows[0].1)];

        let mut solver = Solver::new(&matrix);
        let mut search = |reads, window| -> BTreeSet<u32> {
            let found = solver.violators(&[], &weights, reads, window);
            assert!(found.iter().all(|(score, _)| (score - 1.0).abs() < 1e-4));
            found.into_iter().map(|(_, row)| row).collect()
        };
        let (first, last) = (search(20, 0.0), search(20, 1.0));
        assert!((19..=20).contains(&first.len()) && first.len() == last.len());
        assert!(first.is_disjoint(&last));
        assert_eq!(search(200, 0.0).len(), 40);
    }
}
