//! Measures plans on held-out questions, and weighs each plan's signals.

use hcnn::format::{Arithmetic, Precision, Reranking};
use rayon::prelude::*;

use super::packer::{Packer, Plan};
use super::reranking;
use crate::Result;
use crate::learn::scorer::{Need, ScorerInfo, Settings, Signal};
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

/// What core measured of one size variant of a scorer.
struct Run {
    /// The scorer, and the plan with only what it needs.
    key: (usize, Plan),
    size: usize,
    /// For each question, where its answer is among the options, and the scorer's columns.
    questions: Vec<(Option<usize>, Vec<Vec<f32>>)>,
}

/// Scores add, so each size variant of each scorer is run only once, by itself.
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
        let picks = |own: &ScorerInfo| {
            own.need == Need::FirstStage || own.signals.iter().any(|s| s.retrieves)
        };
        let is_needed = |i: usize| i == scorer || picks(&self.packer.infos[i]);
        (0..plan.len())
            .map(|i| plan[i].filter(|_| is_needed(i)))
            .collect()
    }

    fn run(&self, (scorer, alone): (usize, Plan)) -> Result<Run> {
        let signals = &self.packer.infos[scorer].signals;
        let settings = Settings::new(signals, std::iter::repeat(1.0));
        let (questions, size) = self.packer.run(&alone, &settings, |question, engine| {
            let mut list = Shortlist::new(engine);
            let place = question.answer.and_then(|answer| list.place(answer));
            let columns = signals
                .iter()
                .map(|s| std::mem::take(&mut list.columns[s.source.column()]));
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
        let scoring = (0..plan.len()).filter(|&i| !self.packer.infos[i].signals.is_empty());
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
                Some(narrowed(Case::new(columns.collect(), right), &usual))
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
    Case::new(columns.collect(), MOST_OPTIONS)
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
        let joined = |case: &Case| {
            Case::new(
                vec![regression::scores(&case.columns, &weights)],
                case.right,
            )
        };
        let factor = regression::fit(
            &cases.iter().map(joined).collect::<Vec<_>>(),
            &[Prior::new(1.0, 16.0)],
        );
        weights.iter_mut().for_each(|weight| *weight *= factor[0]);
    }
    weights
}

/// How a plan did.
struct Measured<'p> {
    plan: &'p Plan,
    settings: Settings,
    /// Its mean loss, raised by its time.
    cost: f32,
    size: usize,
    hits: f32,
    /// Whether more than one of its scorers gives signals.
    is_joined: bool,
}

impl Search<'_> {
    fn measure<'p>(&mut self, plan: &'p Plan) -> Result<Measured<'p>> {
        let packer = self.packer;
        let ((cases, size), signals) = (self.cases(plan)?, packer.signals(plan));
        let mut weights = weigh(&cases, &signals);
        if packer.infos[0].need == Need::FirstStage && signals[0].prior.mean > 0.0 {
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
        let instructions: usize = packer.kept(plan).map(|own| own.instructions).sum();
        Ok(Measured {
            plan,
            settings: Settings {
                sharpness: Some(sharpness),
                ..Settings::new(&signals, weights)
            },
            cost: loss * libm::powf(1.0 + instructions as f32 / 100.0, PRICE_OF_TIME),
            size,
            hits,
            is_joined: packer
                .kept(plan)
                .filter(|own| !own.signals.is_empty())
                .count()
                > 1,
        })
    }

    /// When the network may score only the index's best answers, or none.
    fn reranking(&mut self, plan: &Plan, settings: &Settings) -> Result<Option<Reranking>> {
        let Packer {
            checkpoint,
            options,
            ..
        } = *self.packer;
        let is_fixed_point = options.arithmetic() == Arithmetic::Fixed
            && plan
                .iter()
                .flatten()
                .all(|variant| variant.precision != Precision::F32);
        // A student finds answers that share no word with the question, so it must score them all.
        let may_rerank = is_fixed_point && !checkpoint.is_distilled();
        let (Some(network), Some(index), true) = (settings.network, settings.index, may_rerank)
        else {
            return Ok(None);
        };
        let found = reranking::choose(&self.cases(plan)?.0, [network, index]);
        Ok(found.map(|[lead, stretch, base]| Reranking {
            lead,
            stretch,
            base,
            // Room for the words of nearly any question.
            waiting: (2 * checkpoint.content.mean_words() + 8).min(u8::MAX.into()) as u8,
        }))
    }
}

/// The plan with the least loss for its time, and its settings. With no budget, it is the smallest
/// that is as good, as far as the held-out questions can tell.
pub(super) fn choose(
    packer: &Packer<'_>,
    plans: &[Plan],
    has_budget: bool,
) -> Result<(Plan, Settings)> {
    let (mut search, mut measured) = (Search::new(packer), Vec::new());
    for (done, plan) in plans.iter().enumerate() {
        let is_wanted =
            |(i, alone): &(usize, Plan)| plans[done..].iter().any(|plan| plan[*i] == alone[*i]);
        search.runs.retain(|run| is_wanted(&run.key));
        measured.push(search.measure(plan)?);
    }
    // Loss can favour a pair that is right less often than one of its parts with the whole budget.
    let single = measured.iter().filter(|own| !own.is_joined);
    let to_beat = single.map(|own| own.hits).fold(0.0, f32::max);
    measured.retain(|own| own.hits >= to_beat || !own.is_joined);
    measured.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    if !has_budget {
        // Accuracy would not do here: one question more or less would tip the choice.
        let least = measured[0].cost;
        measured.retain(|other| other.cost <= 1.01 * least + 0.002);
        measured.sort_by_key(|other| other.size);
    }
    let mut best = measured.into_iter().next().ok_or(crate::Error::Diverged)?;
    best.settings.reranking = search.reranking(best.plan, &best.settings)?;
    Ok((best.plan.clone(), best.settings))
}
