//! How the chosen plan does on questions that its blobs were not fitted to.

use std::fmt;

use hcnn::format::Precision;

use super::packer::{Packer, Plan};
use super::search::{Search, hits_and_loss, weigh};
use crate::learn::scorer::{ScorerInfo, Settings, SizeVariant};
use crate::maths::linear::rank_of;
use crate::maths::regression::Case;
use crate::message::{counted, percent};
use crate::{Level, Observer, Result};

/// What core made of one held-out question.
pub(super) struct Ranked {
    pub(super) has_answer: bool,
    /// Where its answer is among the scores, if that was considered.
    pub(super) right: Option<usize>,
    pub(super) scores: Vec<f32>,
    pub(super) known_share: f32,
}

pub(super) fn rank(packer: &Packer<'_>, plan: &Plan, settings: &Settings) -> Result<Vec<Ranked>> {
    let ranked = packer.run(plan, settings, |question, engine| {
        let ranking = engine.rank();
        Ranked {
            has_answer: question.answer.is_some(),
            right: (ranking.guesses()).position(|guess| Some(guess.index) == question.answer),
            scores: ranking.guesses().map(|guess| guess.score).collect(),
            known_share: ranking.known_share(),
        }
    });
    Ok(ranked?.0)
}

/// The accuracy of blobs built like the exported one, beside their unquantised form and their parts.
/// The signals' weights were fitted to the same questions.
#[derive(Clone, Debug)]
pub struct HeldOut {
    questions: usize,
    /// What was measured, and the questions that it got right. The first is the blob as exported.
    rows: Vec<(String, f32)>,
}

impl HeldOut {
    pub(super) fn new(
        packer: &Packer<'_>,
        plan: &Plan,
        settings: &Settings,
        ranked: &[Ranked],
    ) -> Result<Self> {
        let hits = ranked
            .iter()
            .filter(|q| q.right.is_some_and(|right| rank_of(&q.scores, right) == 0));
        let mut rows = vec![("as exported".to_owned(), hits.count() as f32)];
        let (mut search, signals) = (Search::new(packer), packer.signals(plan));
        let unquantised = |(variant, info): (&Option<SizeVariant>, &ScorerInfo)| match variant {
            Some(variant) if variant.rows > 0 && !info.signals.is_empty() => {
                Some(SizeVariant::of_rows(Precision::F32, variant.rows))
            }
            _ => *variant,
        };
        let exact: Plan = plan.iter().zip(&packer.infos).map(unquantised).collect();
        let mut add = |name: String, cases: &[Case], weights: &[f32]| {
            rows.push((name, hits_and_loss(cases, weights).0))
        };
        if exact != *plan {
            let weights = Vec::from_iter(signals.iter().map(|own| settings.weight(own.source)));
            add(
                "before quantising".into(),
                &search.cases(&exact)?.0,
                &weights,
            );
        }
        let (cases, _) = search.cases(plan)?;
        for signal in &signals {
            if signal.stands_alone && signals.len() > 1 {
                let alone =
                    Vec::from_iter(signals.iter().map(|s| f32::from(s.name == signal.name)));
                add(format!("{} alone", signal.name), &cases, &alone);
            }
        }
        for (i, info) in packer.infos.iter().enumerate() {
            let only_adds = info.signals.first().is_some_and(|own| !own.stands_alone);
            if plan[i].is_some() && only_adds && signals.len() > 2 {
                let mut rest = plan.clone();
                rest[i] = None;
                let (cases, _) = search.cases(&rest)?;
                let weights = weigh(&cases, &packer.signals(&rest));
                add(format!("without {}", info.name), &cases, &weights);
            }
        }
        let questions = ranked.iter().filter(|question| question.has_answer).count();
        Ok(Self { questions, rows })
    }

    /// Warns if the network is far behind the index.
    pub(super) fn check_network(&self, observer: &dyn Observer) {
        let hits = |name| self.rows.iter().find(|row| row.0 == name).map(|row| row.1);
        if let Some((network, index)) = hits("network alone").zip(hits("index alone"))
            && 3.0 * network < index
        {
            observer.tell(Level::Warning, "the network has learnt almost nothing; fit it with the default options, or add --only index");
        }
    }
}

impl fmt::Display for HeldOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let questions = counted(self.questions, "held-out question");
        writeln!(f, "accuracy on {questions}")?;
        self.rows.iter().try_for_each(|(name, hits)| {
            let accuracy = percent(f64::from(*hits) / self.questions as f64);
            writeln!(f, "  {name:<19}{accuracy}")
        })
    }
}
