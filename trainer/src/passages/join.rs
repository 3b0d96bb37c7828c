//! Learns how much each signal counts.

use hcnn::passages::{Signal, Signals};

use super::shortlist::Shortlist;
use crate::network::linear::{add_scaled, dot, rank_of, softmax};

/// A signal, its weight when there are no questions to learn from, and the least that it may be.
/// Without a floor, a weight could learn that passages with questions of their own are wrong.
const SIGNALS: [(Signal, f32, f32); 10] = [
    (Signal::Bm25, 1.7, 0.0),
    (Signal::Coverage, 0.0, f32::MIN),
    (Signal::HeadingCoverage, 5.0, 0.0),
    (Signal::HeadingShare, 4.0, 0.0),
    (Signal::BestSentence, 3.0, 0.0),
    (Signal::FirstSentence, 2.0, f32::MIN),
    (Signal::Pairs, 0.5, f32::MIN),
    (Signal::Length, 0.0, f32::MIN),
    (Signal::Meaning, 8.0, 0.0),
    (Signal::Recursive, 0.5, 0.0),
];

/// How hard a weight is drawn to its usual value: one over the variance of a Gaussian prior.
const PULL: f32 = 0.2;
const SWEEPS: usize = 30;

/// The weights of a model that cannot be measured.
pub(super) fn usual() -> Signals {
    let mut weights = Signals::default();
    SIGNALS
        .iter()
        .for_each(|&(signal, weight, _)| weights[signal as usize] = weight);
    weights
}

/// The weights that rank by one signal. Its scale only sets how sure the model is.
pub(super) fn alone(signal: Signal, shortlists: &[Shortlist]) -> Signals {
    descend(shortlists, &[(signal, 1.0, 0.01)])
}

/// The weights under which the right passages are likeliest, with none for those `left_out`.
pub(super) fn fit(shortlists: &[Shortlist], left_out: &[Signal]) -> Signals {
    let free: Vec<_> = SIGNALS
        .into_iter()
        .filter(|(signal, ..)| !left_out.contains(signal))
        .collect();
    descend(shortlists, &free)
}

/// Softmax regression by Newton's method, a weight at a time.
fn descend(shortlists: &[Shortlist], free: &[(Signal, f32, f32)]) -> Signals {
    let mut weights = Signals::default();
    free.iter()
        .for_each(|&(signal, usual, _)| weights[signal as usize] = usual);
    let found = shortlists
        .iter()
        .filter_map(|list| Some((list, list.place()?, list.scores(&weights))));
    let mut found: Vec<_> = found.collect();
    let column = |list: &Shortlist, signal: Signal| -> Vec<f32> {
        list.candidates
            .iter()
            .map(|candidate| candidate.signals[signal as usize])
            .collect()
    };
    for &(signal, usual, least) in free.iter().cycle().take(SWEEPS * free.len()) {
        let weight = &mut weights[signal as usize];
        let (mut slope, mut curvature) = (PULL * (*weight - usual), PULL);
        for (list, right, scores) in &found {
            let (values, mut chances) = (column(list, signal), scores.clone());
            softmax(&mut chances);
            let mean = dot(&chances, &values);
            slope += mean - values[*right];
            curvature += chances
                .iter()
                .zip(&values)
                .map(|(p, x)| p * (x - mean) * (x - mean))
                .sum::<f32>();
        }
        let moved = (*weight - (slope / curvature).clamp(-1.0, 1.0)).max(least);
        for (list, _, scores) in &mut found {
            add_scaled(scores, moved - *weight, &column(list, signal));
        }
        *weight = moved;
    }
    weights
}

/// The share of the questions with an answer whose right passage ranks first.
pub(super) fn precision(shortlists: &[Shortlist], weights: &Signals) -> f32 {
    let is_first = |list: &&Shortlist| {
        list.place()
            .is_some_and(|right| rank_of(&list.scores(weights), right) == 0)
    };
    let answerable = shortlists
        .iter()
        .filter(|list| list.answer.is_some())
        .count();
    shortlists.iter().filter(is_first).count() as f32 / answerable.max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::super::shortlist::Candidate;
    use super::*;

    /// Questions whose right passage is second by BM25, has more pairs, and has no heading.
    fn shortlists() -> Vec<Shortlist> {
        let candidate = |passage, bm25, pairs, heading| {
            let mut signals = Signals::default();
            signals[Signal::Bm25 as usize] = bm25;
            signals[Signal::Pairs as usize] = pairs;
            signals[Signal::HeadingShare as usize] = heading;
            Candidate {
                passage,
                signals,
                best_sentences: Vec::new(),
            }
        };
        let candidates = vec![candidate(0, 2.0, 0.0, 1.0), candidate(1, 1.9, 0.5, 0.0)];
        vec![
            Shortlist {
                answer: Some(1),
                candidates
            };
            200
        ]
    }

    #[test]
    fn the_telling_signal_gains_and_a_heading_never_counts_against() {
        let lists = shortlists();
        let weights = fit(&lists, &[]);
        assert_eq!(
            [usual(), weights].map(|weights| precision(&lists, &weights)),
            [0.0, 1.0]
        );
        assert_eq!(weights[Signal::HeadingShare as usize], 0.0);
        assert_eq!(fit(&lists, &[Signal::Pairs])[Signal::Pairs as usize], 0.0);
    }

    #[test]
    fn with_nothing_to_learn_from_the_usual_weights_stay() {
        assert_eq!(fit(&[], &[]), usual());
    }
}
