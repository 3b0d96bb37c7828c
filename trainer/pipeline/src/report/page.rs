//! The report: one page of HTML that loads nothing and runs nothing.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use askama::Template;
use hcnn::Model;

use super::Evaluation;
use super::chart::{Chart, x};
use super::misses::{Miss, misses};
use super::sizes::SizePoint;
use super::weak_answers::{LoneAnswer, WeakAnswer, lone_answers, weak_answers};
use crate::content::check::Finding;
use crate::measure::{Changes, Figures, Outcome, Sweep, offered};
use crate::message::{plain, shortened};
use crate::{Result, Size};

/// How a report starts, which tells it from a page of the user's own.
pub const MARK: &str = "<!doctype html><!-- Written by `trainer eval`. -->";

const MOST_PAIRS: usize = 15;
const MOST_TO_MEND: usize = 10;
const MOST_EXAMPLES: usize = 3;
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
        let steps = (0..THRESHOLD_STEPS).map(|step| f32::from(step) / f32::from(THRESHOLD_STEPS));
        let mut sweep = Sweep::new(steps.collect());
        for (test, outcomes) in self.tests.iter().zip(&outcomes) {
            let model = Model::from_bytes(&test.blob)?;
            missed.extend(misses(&model, outcomes, self.observer)?);
            sweep.add(&test.blob, outcomes, self.observer)?;
            own_threshold += model.threshold() / self.tests.len() as f32;
        }
        // A confident wrong answer does the most harm.
        missed.sort_by(|a, b| b.outcome.confidence.total_cmp(&a.outcome.confidence));
        let threshold = threshold.unwrap_or(own_threshold);
        let curve = sweep.figures();
        let first = &self.tests[0];
        let model = Model::from_bytes(&first.blob)?;
        let measured: HashSet<_> = pooled.iter().filter_map(|own| own.expected).collect();
        let lone = match (&self.cross_validation, &first.checkpoint) {
            (Some(_), Some(own)) => lone_answers(&model, &own.content, |l| measured.contains(l))?,
            _ => Vec::new(),
        };
        let texts = first
            .data
            .labelled_texts()
            .map(|(label, text)| (label, text.into()));
        let view = View {
            texts: texts.chain(offered(&model)).collect(),
            faults: &self.faults,
            weak: weak_answers(&missed),
            rivalled: lone.partition_point(|own| own.rival.is_some()),
            lone,
            title,
            method: &self.method,
            sizes: &sizes,
            changes,
            figures: self.is_measured().then(|| Figures::new(&pooled)),
            size_chart: size_chart(&sizes),
            threshold_chart: threshold_chart(&curve, threshold),
            trade_offs: curve.into_iter().step_by(5).collect(),
            confusions: confusions(&pooled),
            misses: &missed,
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
    /// Each answer's text, by its label.
    texts: HashMap<&'a str, Cow<'a, str>>,
    faults: &'a [Finding],
    weak: Vec<WeakAnswer<'a>>,
    lone: Vec<LoneAnswer>,
    /// How many of those have a rival.
    rivalled: usize,
    figures: Option<Figures>,
    size_chart: Chart,
    threshold_chart: Chart,
    trade_offs: Vec<TradeOff>,
    confusions: Vec<Confusion<'a>>,
    misses: &'a [Miss<'a>],
}

impl View<'_> {
    /// The answer with this label, for the template to show.
    fn answer(&self, label: &str) -> AnswerView {
        const SHOWN_CHARS: usize = 110;
        let text = self.texts.get(label).map_or(label, |own| own);
        let mut shown: String = text.chars().take(SHOWN_CHARS).collect();
        if shown.len() < text.len() {
            shown.truncate(
                shown
                    .rfind(' ')
                    .filter(|&end| 2 * end > shown.len())
                    .unwrap_or(shown.len()),
            );
            shown.push('…');
        }
        AnswerView {
            text: plain(&shown),
            label: (text != label).then(|| shortened(label)),
        }
    }
}

#[derive(Template)]
#[template(path = "answer.html")]
struct AnswerView {
    text: String,
    label: Option<String>,
}

/// The template passes its values by reference.
fn percent(share: &f64) -> String {
    crate::message::percent(*share)
}

/// A threshold, and what visitors would get at it.
type TradeOff = (f32, Figures);

fn threshold_chart(curve: &[TradeOff], threshold: f32) -> Chart {
    let line = |share: fn(&Figures) -> Option<f64>| {
        let point = |(at, figures): &TradeOff| Some((f64::from(*at), share(figures)?));
        curve.iter().filter_map(point).collect()
    };
    let series = [
        ("answered rightly", line(|f| Some(f.answered_correctly))),
        ("answered wrongly", line(|f| Some(f.answered_wrongly))),
        (
            "out of scope declined",
            line(|f| Some(f.out_of_scope?.declined)),
        ),
        ("served", line(|f| Some(f.served))),
        ("offered choices", line(|f| Some(f.offered))),
    ];
    let ticks = (0..=5).map(|step| f64::from(step) / 5.0);
    Chart {
        ticks: ticks.map(|at| (x(at), format!("{at:.1}"))).collect(),
        marker: Some((x(threshold.into()), format!("now {threshold:.2}"))),
        ..Chart::new("threshold", &series)
    }
}

fn size_chart(points: &[SizePoint]) -> Chart {
    // Ticks closer than this share of the axis would print over each other.
    const TICK_GAP: f64 = 0.14;
    let log = |point: &SizePoint| (point.size.0 as f64).ln();
    let [least, most] = [points.first(), points.last()].map(|end| end.map_or(0.0, log));
    let position = |point: &SizePoint| (log(point) - least) / (most - least).max(f64::EPSILON);
    let mut ticks: Vec<_> = points.iter().collect();
    ticks.dedup_by(|next, kept| position(next) - position(kept) < TICK_GAP);
    let current = points.iter().find(|point| point.is_current);
    let accuracy = points.iter().map(|p| (position(p), p.accuracy)).collect();
    let tick = |point: &SizePoint| (x(position(point)), point.size.to_string());
    Chart {
        ticks: ticks.into_iter().map(tick).collect(),
        marker: current.map(|point| (x(position(point)), "now".to_owned())),
        has_dots: true,
        ..Chart::new("size, on a logarithmic scale", &[("accuracy", accuracy)])
    }
}

/// An answer and another that was guessed for it, with the questions for which it was.
type Confusion<'a> = ((&'a str, &'a str), Vec<&'a str>);

fn confusions<'a>(outcomes: &'a [Outcome<'_>]) -> Vec<Confusion<'a>> {
    let mut pairs = BTreeMap::<_, Vec<_>>::new();
    // With no known word, the best guess is mere chance.
    for outcome in outcomes.iter().filter(|outcome| outcome.confidence > 0.0) {
        if let Some(expected) = outcome.expected.filter(|_| !outcome.is_right()) {
            let questions = pairs.entry((expected, &*outcome.guess)).or_default();
            questions.push(&*outcome.question.text);
        }
    }
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_by_key(|(_, questions)| Reverse(questions.len()));
    pairs.truncate(MOST_PAIRS);
    pairs
}
