//! The report: one page of HTML that loads nothing and runs nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use hcnn::Model;

use super::Evaluation;
use super::chart::{Chart, Mark};
use super::misses::{Miss, misses};
use super::sizes::SizePoint;
use crate::measure::{Changes, Figures, Outcome};
use crate::message::{plain, shortened};
use crate::{Result, Size};

/// How a report starts, which tells it from a page of the user's own.
pub const MARK: &str = "<!doctype html><!-- Written by `trainer eval`. -->";

const MOST_PAIRS: usize = 15;
const THRESHOLD_STEPS: u8 = 50;

impl Evaluation<'_> {
    /// The page, with the model exported at `budgets` too. Every text of the user's is escaped.
    /// `threshold` overrides the models' own.
    pub fn html(
        &self,
        title: &str,
        threshold: Option<f32>,
        budgets: &[Size],
        changes: Option<&Changes>,
    ) -> Result<String> {
        let (sizes, outcomes) = (self.sizes(budgets)?, self.outcomes(threshold)?);
        let (pooled, mut missed, mut own_threshold) = (outcomes.concat(), Vec::new(), 0.0);
        for (test, outcomes) in self.tests.iter().zip(&outcomes) {
            let model = Model::from_bytes(&test.blob)?;
            missed.extend(misses(&model, outcomes, self.observer)?);
            own_threshold += model.threshold() / self.tests.len() as f32;
        }
        // A confident wrong answer does the most harm.
        missed.sort_by(|a, b| b.outcome.confidence.total_cmp(&a.outcome.confidence));
        let threshold = threshold.unwrap_or(own_threshold);
        let trade_off = |step| TradeOff::at(&pooled, f32::from(step) / f32::from(THRESHOLD_STEPS));
        let curve: Vec<_> = (0..THRESHOLD_STEPS).map(trade_off).collect();
        let view = View {
            title,
            method: &self.method,
            sizes: &sizes,
            changes,
            figures: Figures::new(&pooled),
            size_chart: size_chart(&sizes),
            threshold_chart: threshold_chart(&curve, threshold),
            trade_offs: curve.into_iter().step_by(5).collect(),
            confusions: confusions(&pooled),
            misses: missed,
        };
        Ok(view.to_string())
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct View<'a> {
    title: &'a str,
    method: &'a str,
    sizes: &'a [SizePoint],
    changes: Option<&'a Changes>,
    figures: Figures,
    size_chart: Chart,
    threshold_chart: Chart,
    trade_offs: Vec<TradeOff>,
    confusions: Vec<Confusion<'a>>,
    misses: Vec<Miss<'a>>,
}

/// The template passes its values by reference.
fn percent(share: &f64) -> String {
    crate::message::percent(*share)
}

/// What visitors would get at one threshold.
struct TradeOff {
    threshold: f32,
    right: f64,
    wrong: f64,
    declined: f64,
    out_of_scope_declined: Option<f64>,
}

impl TradeOff {
    fn at(outcomes: &[Outcome<'_>], threshold: f32) -> Self {
        let mut outcomes = outcomes.to_vec();
        for outcome in &mut outcomes {
            // Core gives no confidence to a question with no known word, and always declines it.
            outcome.declined = outcome.confidence < threshold || outcome.confidence == 0.0;
        }
        let figures = Figures::new(&outcomes);
        Self {
            threshold,
            right: figures.answered_correctly,
            wrong: figures.answered_wrongly,
            declined: figures.declined,
            out_of_scope_declined: figures.out_of_scope.map(|figures| figures.declined),
        }
    }
}

fn threshold_chart(curve: &[TradeOff], threshold: f32) -> Chart {
    let line = |share: fn(&TradeOff) -> Option<f64>| {
        curve
            .iter()
            .filter_map(|point| Some((point.threshold.into(), share(point)?)))
            .collect()
    };
    let series = [
        ("answered rightly", line(|point| Some(point.right))),
        ("answered wrongly", line(|point| Some(point.wrong))),
        (
            "out of scope declined",
            line(|point| point.out_of_scope_declined),
        ),
    ];
    let tick = |step| {
        Mark::along(
            f64::from(step) / 5.0,
            format!("{:.1}", f64::from(step) / 5.0),
        )
    };
    Chart {
        ticks: (0..=5).map(tick).collect(),
        marker: Some(Mark::along(threshold.into(), format!("now {threshold:.2}"))),
        ..Chart::new("threshold", &series)
    }
}

fn size_chart(points: &[SizePoint]) -> Chart {
    // Ticks closer than this share of the axis would print over each other.
    const TICK_GAP: f64 = 0.14;
    let log = |point: &SizePoint| (point.size.0 as f64).ln();
    let (least, most) = (
        points.first().map_or(0.0, log),
        points.last().map_or(0.0, log),
    );
    let position = |point: &SizePoint| (log(point) - least) / (most - least).max(f64::EPSILON);
    let mut ticks: Vec<_> = points.iter().collect();
    ticks.dedup_by(|next, kept| position(next) - position(kept) < TICK_GAP);
    let current = points.iter().find(|point| point.is_current);
    let accuracy = points
        .iter()
        .map(|point| (position(point), point.accuracy))
        .collect();
    Chart {
        ticks: ticks
            .into_iter()
            .map(|point| Mark::along(position(point), point.size.to_string()))
            .collect(),
        marker: current.map(|point| Mark::along(position(point), "now".to_owned())),
        has_dots: true,
        ..Chart::new("size, on a logarithmic scale", &[("accuracy", accuracy)])
    }
}

/// Questions of one answer whose best guess was another.
struct Confusion<'a> {
    expected: &'a str,
    guess: &'a str,
    count: usize,
    example: &'a str,
}

fn confusions<'a>(outcomes: &'a [Outcome<'_>]) -> Vec<Confusion<'a>> {
    let mut pairs = BTreeMap::new();
    // With no known word, the best guess is mere chance.
    for outcome in outcomes
        .iter()
        .filter(|outcome| !outcome.is_right() && outcome.confidence > 0.0)
    {
        if let Some(expected) = outcome.expected {
            let (guess, example) = (outcome.guess.as_str(), outcome.question.text.as_str());
            pairs
                .entry((expected, guess))
                .or_insert(Confusion {
                    expected,
                    guess,
                    count: 0,
                    example,
                })
                .count += 1;
        }
    }
    let mut pairs: Vec<_> = pairs.into_values().collect();
    pairs.sort_by_key(|pair| Reverse(pair.count));
    pairs.truncate(MOST_PAIRS);
    pairs
}
