//! What `eval` reports of a passage model, beside BM25 alone and chance.

use std::fmt;

use serde::Serialize;

use super::Outcome;
use crate::message::percent;

/// What the first stage did with one question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retrieval {
    pub(crate) candidates: usize,
    /// Whether the model has the right passage at all.
    pub(crate) is_offered: bool,
    /// How many candidates BM25 put above the right passage; `None` if it was not retrieved.
    pub(crate) rank: Option<usize>,
}

/// How one way of ranking did. A passage that was not retrieved has a reciprocal rank of zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranks {
    /// The right passage is first, over all questions.
    pub p_at_1: f64,
    /// Its mean reciprocal rank, over all questions.
    pub mrr: f64,
    /// The right passage is first, over the questions whose passage was retrieved; NaN if none was.
    pub p_at_1_found: f64,
    /// Its mean reciprocal rank, over those.
    pub mrr_found: f64,
}

/// The figures of both stages. Every share is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PassageFigures {
    /// The paper's N.
    pub candidates: usize,
    /// The questions whose passage is among the candidates.
    pub found: usize,
    /// Their share: recall@N.
    pub recall: f64,
    /// Both stages.
    pub model: Ranks,
    /// The candidates in the order of their BM25 scores.
    pub bm25: Ranks,
    /// The candidates in a random order.
    pub chance: Ranks,
}

impl PassageFigures {
    /// The figures of the questions that have an answer; `None` unless a passage model answered.
    pub(crate) fn new(outcomes: &[&Outcome<'_>]) -> Option<Self> {
        let ranks = outcomes.iter().map(|o| Some((o.rank, o.retrieval?.rank)));
        let (model, bm25): (Vec<_>, Vec<_>) = ranks.collect::<Option<_>>()?;
        let candidates = outcomes.first()?.retrieval?.candidates;
        Some(Self::of_ranks(candidates, &model, &bm25))
    }

    fn of_ranks(candidates: usize, model: &[Option<usize>], bm25: &[Option<usize>]) -> Self {
        let found = bm25.iter().flatten().count();
        let recall = found as f64 / bm25.len() as f64;
        let among_found = |ranks: Vec<usize>| {
            let mean = |worth: fn(usize) -> f64| {
                ranks.iter().fold(0.0, |sum, &rank| sum + worth(rank)) / ranks.len() as f64
            };
            let p_at_1_found = mean(|rank| (rank == 0).into());
            let mrr_found = mean(|rank| 1.0 / (rank + 1) as f64);
            let overall = |mean: f64| if found == 0 { 0.0 } else { mean * recall };
            Ranks {
                p_at_1: overall(p_at_1_found),
                mrr: overall(mrr_found),
                p_at_1_found,
                mrr_found,
            }
        };
        let [model, bm25] =
            [model, bm25].map(|ranks| among_found(ranks.iter().flatten().copied().collect()));
        Self {
            candidates,
            found,
            recall,
            model,
            bm25,
            chance: among_found((0..candidates).collect()),
        }
    }
}

impl fmt::Display for PassageFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (candidates, recall) = (self.candidates, percent(self.recall));
        writeln!(f, "recall@{candidates:<15}{recall} ({} found)", self.found)?;
        writeln!(f, "{:<22}all questions    those found", "")?;
        writeln!(f, "{:<22}   P@1    MRR     P@1    MRR", "")?;
        for (name, ranks) in [
            ("this model", self.model),
            ("BM25 alone", self.bm25),
            ("chance", self.chance),
        ] {
            let (all, found) = (percent(ranks.p_at_1), percent(ranks.p_at_1_found));
            let [mrr, mrr_found] =
                [ranks.mrr, ranks.mrr_found].map(|mrr| format!("{mrr:.3}").replace("NaN", "-"));
            writeln!(f, "{name:<22}{all:>6}  {mrr}  {found:>6}  {mrr_found:>5}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_nothing_retrieved_there_is_no_figure_among_those_found() {
        let shown = PassageFigures::of_ranks(15, &[None], &[None]).to_string();
        assert!(shown.contains("0.0%  0.000       -      -\n"), "{shown}");
    }

    #[test]
    fn figures_match_a_worked_example() {
        let figures = PassageFigures::of_ranks(
            15,
            &[Some(0), Some(1), None, None],
            &[Some(3), Some(1), None, None],
        );
        assert_eq!((figures.found, figures.recall), (2, 0.5));
        assert_eq!(
            figures.model,
            Ranks {
                p_at_1: 0.25,
                mrr: 0.375,
                p_at_1_found: 0.5,
                mrr_found: 0.75
            }
        );
        assert_eq!(
            figures.bm25,
            Ranks {
                p_at_1: 0.0,
                mrr: 0.1875,
                p_at_1_found: 0.0,
                mrr_found: 0.375
            }
        );
        assert!(figures.to_string().ends_with("6.7%  0.221\n"), "{figures}");
    }
}
