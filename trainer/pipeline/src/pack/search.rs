//! Measures plans on held-out questions, and weighs each plan's signals.

use hcnn::format::Precision;
use rayon::prelude::*;

use super::packer::{Packer, Plan};
use super::reranking;
use crate::Result;
use crate::learn::scorer::{Need, Outline, RERANKING, SHARPNESS, Signal, Weights};
use crate::maths::linear::{rank_of, softmax};
use crate::maths::regression::{self, Case, Prior};
use crate::maths::similarity::largest;
use crate::run::Shortlist;

/// Answers beyond the best this many of a question hardly move a weight, and are left out.
const MOST_OPTIONS: usize = 512;

/// A plan that takes twice the instructions must have 7% less loss.
const PRICE_OF_TIME: f32 = 0.1;

/// The loss of a question whose passage was not retrieved: a little over that of the last candidate.
const MISSED: f32 = 6.0;

/// What core measured of one cut of a scorer.
struct Run {
    /// The scorer, and the plan with only what it needs.
    key: (usize, Plan),
    size: usize,
    /// For each question, where its answer is among the options, and the scorer's columns.
    questions: Vec<(Option<usize>, Vec<Vec<f32>>)>,
}

/// Scores add, so each cut of each scorer is run only once, by itself.
pub(super) struct Search<'a> {
    packer: &'a Packer<'a>,
    runs: Vec<Run>,
}

impl<'a> Search<'a> {
    pub(super) fn new(packer: &'a Packer<'a>) -> Self {
        Self {
            packer,
            runs: Vec::new(),
        }
    }

    /// `plan` with only `scorer` and those that pick its candidates.
    fn alone(&self, plan: &Plan, scorer: usize) -> Plan {
        let picks =
            |own: &Outline| own.need == Need::FirstStage || own.signals.iter().any(|s| s.retrieves);
        let is_needed = |i: usize| i == scorer || picks(&self.packer.outlines[i]);
        (0..plan.len())
            .map(|i| plan[i].filter(|_| is_needed(i)))
            .collect()
    }

    fn run(&self, (scorer, alone): (usize, Plan)) -> Result<Run> {
        let signals = &self.packer.outlines[scorer].signals;
        let weights = signals.iter().map(|signal| (signal.name, 1.0)).collect();
        let (questions, size) = self.packer.run(&alone, &weights, |question, engine| {
            let mut list = Shortlist::new(engine);
            let place = question.answer.and_then(|answer| list.place(answer));
            let columns = signals
                .iter()
                .map(|s| std::mem::take(&mut list.columns[s.column]));
            (place, columns.collect())
        })?;
        Ok(Run {
            key: (scorer, alone),
            size,
            questions,
        })
    }

    /// A case for each held-out question whose answer `plan` considers, with a column for each of
    /// its signals; and a number that grows with its size.
    pub(super) fn cases(&mut self, plan: &Plan) -> Result<(Vec<Case>, usize)> {
        let mut places = Vec::new();
        let scoring = (0..plan.len()).filter(|&i| !self.packer.outlines[i].signals.is_empty());
        for scorer in scoring.filter(|&i| plan[i].is_some()) {
            let key = (scorer, self.alone(plan, scorer));
            let place = self.runs.iter().position(|run| run.key == key);
            places.push(place.unwrap_or(self.runs.len()));
            if place.is_none() {
                self.runs.push(self.run(key)?);
            }
        }
        let runs: Vec<&Run> = places.into_iter().map(|place| &self.runs[place]).collect();
        let usual: Vec<f32> = self
            .packer
            .signals(plan)
            .iter()
            .map(|s| s.prior.mean)
            .collect();
        let cases = (0..runs[0].questions.len())
            .into_par_iter()
            .filter_map(|i| {
                let right = runs[0].questions[i].0?;
                let columns = runs.iter().flat_map(|run| run.questions[i].1.clone());
                Some(narrowed(
                    Case {
                        columns: columns.collect(),
                        right,
                        count: 1.0,
                    },
                    &usual,
                ))
            });
        Ok((cases.collect(), runs.iter().map(|run| run.size).sum()))
    }
}

fn narrowed(case: Case, weights: &[f32]) -> Case {
    if case.columns[0].len() <= MOST_OPTIONS {
        return case;
    }
    let scores = regression::scores(&case.columns, weights);
    let mut kept: Vec<usize> = (0..scores.len()).filter(|&i| i != case.right).collect();
    kept.select_nth_unstable_by(MOST_OPTIONS - 1, |&a, &b| scores[b].total_cmp(&scores[a]));
    kept.truncate(MOST_OPTIONS);
    kept.push(case.right);
    let columns = case
        .columns
        .iter()
        .map(|column| kept.iter().map(|&i| column[i]).collect());
    Case {
        columns: columns.collect(),
        right: MOST_OPTIONS,
        ..case
    }
}

/// How many cases these weights get right, and their summed log loss, which is steadier.
pub(super) fn hits_and_loss(cases: &[Case], weights: &[f32]) -> (f32, f32) {
    cases.iter().fold((0.0, 0.0), |(hits, loss), case| {
        let mut scores = regression::scores(&case.columns, weights);
        let (is_hit, own) = (rank_of(&scores, case.right) == 0, scores[case.right]);
        (hits + f32::from(is_hit), loss + softmax(&mut scores) - own)
    })
}

/// The sum of the best score's leads over the next, and never zero.
fn margins(cases: &[Case], weights: &[f32]) -> f32 {
    let margin = |case: &Case| match largest(&regression::scores(&case.columns, weights), 2)[..] {
        [best, next] => best.1 - next.1,
        _ => 0.0,
    };
    1e-6 + cases.iter().map(margin).sum::<f32>()
}

/// The weights with the least loss, less the distrust of some signals.
pub(super) fn weigh(cases: &[Case], signals: &[Signal]) -> Vec<f32> {
    let priors: Vec<Prior> = signals.iter().map(|signal| signal.prior).collect();
    let mut weights = regression::fit(cases, &priors);
    if signals.len() > 1 && signals.iter().any(|signal| signal.trust < 1.0) {
        (weights.iter_mut().zip(signals)).for_each(|(weight, signal)| *weight *= signal.trust);
        // That moved the softmax's temperature, which is fitted again.
        let joined = |case: &Case| Case {
            columns: vec![regression::scores(&case.columns, &weights)],
            ..*case
        };
        let factor = regression::fit(
            &cases.iter().map(joined).collect::<Vec<_>>(),
            &[Prior::new(1.0, 16.0)],
        );
        weights.iter_mut().for_each(|weight| *weight *= factor[0]);
    }
    weights
}

/// The plan with the least loss for its time, and its weights. With no budget, it is the smallest that is as
/// good, as far as the held-out questions can tell.
pub(super) fn choose(
    packer: &Packer<'_>,
    plans: &[Plan],
    has_budget: bool,
) -> Result<(Plan, Weights)> {
    let (mut search, mut measured) = (Search::new(packer), Vec::new());
    for (done, plan) in plans.iter().enumerate() {
        let is_wanted =
            |(i, alone): &(usize, Plan)| plans[done..].iter().any(|plan| plan[*i] == alone[*i]);
        search.runs.retain(|run| is_wanted(&run.key));
        let ((cases, size), signals) = (search.cases(plan)?, packer.signals(plan));
        let mut weights = weigh(&cases, &signals);
        if packer.outlines[0].need == Need::FirstStage && signals[0].prior.mean > 0.0 {
            // Where joining does not beat the first stage, that ranks alone.
            let others_off =
                (signals.iter().zip(0..)).map(|(&s, i)| if i == 0 { s } else { s.fixed(0.0) });
            let alone = weigh(&cases, &others_off.collect::<Vec<_>>());
            if hits_and_loss(&cases, &weights).0 < hits_and_loss(&cases, &alone).0 {
                weights = alone;
            }
        }
        let (hits, loss) = hits_and_loss(&cases, &weights);
        let missed = packer.answerable().saturating_sub(cases.len());
        let loss = (loss + MISSED * missed as f32) / (cases.len() + missed).max(1) as f32;
        let reference: Vec<f32> = signals.iter().map(|signal| signal.reference).collect();
        let sharpness = (margins(&cases, &weights) / margins(&cases, &reference)).clamp(0.1, 10.0);
        let named = signals.iter().map(|signal| signal.name).zip(weights);
        let weights: Weights = named.chain([(SHARPNESS, sharpness)]).collect();

        let kept = (packer.outlines.iter().zip(plan)).filter(|(_, cut)| cut.is_some());
        let instructions = kept.map(|(outline, _)| outline.instructions).sum::<usize>();
        let cost = loss * libm::powf(1.0 + instructions as f32 / 100.0, PRICE_OF_TIME);
        measured.push((cost, size, hits, (plan.clone(), weights)));
    }
    // Loss can favour a pair that is right less often than one of its parts with the whole budget.
    let is_joined = |plan: &Plan| {
        let kept = packer.outlines.iter().zip(plan);
        kept.filter(|(own, cut)| cut.is_some() && !own.signals.is_empty())
            .count()
            > 1
    };
    let single = measured.iter().filter(|own| !is_joined(&own.3.0));
    let to_beat = single.map(|own| own.2).fold(0.0, f32::max);
    measured.retain(|own| own.2 >= to_beat || !is_joined(&own.3.0));
    measured.sort_by(|a, b| a.0.total_cmp(&b.0));
    if !has_budget {
        // Accuracy would not do here: one question more or less would tip the choice.
        let least = measured[0].0;
        measured.retain(|other| other.0 <= 1.01 * least + 0.002);
        measured.sort_by_key(|other| other.1);
    }
    let (.., (plan, mut weights)) = measured.into_iter().next().ok_or(crate::Error::Diverged)?;
    let is_quantised = plan
        .iter()
        .flatten()
        .all(|cut| cut.precision != Precision::F32);
    if let (Some(&network), Some(&index)) = (weights.get("network"), weights.get("index"))
        && is_quantised
        && packer.may_rerank
    {
        let found = reranking::choose(&search.cases(&plan)?.0, [network, index]);
        weights.extend(RERANKING.into_iter().zip(found.into_iter().flatten()));
    }
    Ok((plan, weights))
}
