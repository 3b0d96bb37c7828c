//! Shows why a passage won: each signal's part, and the pooled matrix of distances.

use std::fmt;

use hcnn::passages::Trace;
use serde::Serialize;

use crate::Result;
use crate::learn::retrieval::SIGNALS;
use crate::run::{Runner, Shortlist};

/// From near to far.
const SHADES: [char; 5] = ['█', '▓', '▒', '░', '·'];

/// What the second stage saw in the best guess.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SignalParts {
    /// Where BM25 alone puts it among the candidates, from 1.
    pub bm25_rank: usize,
    /// Every signal.
    pub signals: Vec<SignalPart>,
    /// Its best pair of sentences; `None` for a model with no recursive network.
    pub pooled: Option<Pooled>,
}

/// One signal's part in the score, which is the sum of each value times its weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SignalPart {
    /// Its name.
    pub signal: &'static str,
    /// What was measured.
    pub value: f32,
    /// What the model multiplies that by.
    pub weight: f32,
}

/// The pooled distances between two sentences' trees. A row is a band of the question's nodes, and
/// a column one of the passage's. In both, the words come first and the whole sentence last.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pooled {
    /// The question's sentence, from 1.
    pub question_sentence: usize,
    /// The passage's sentence, from 1, counting its title's first.
    pub passage_sentence: usize,
    /// The logistic layer's score, before its sigmoid.
    pub score: f32,
    /// The average distances, by row.
    pub averages: Vec<Vec<f32>>,
    /// The least distances, by row.
    pub minima: Vec<Vec<f32>>,
}

impl SignalParts {
    /// Those for a question; `None` unless the runner's model is of passages.
    pub fn new(runner: &mut Runner<'_>, question: &[u8]) -> Result<Option<Self>> {
        let Some(weights) = runner.model().signal_weights() else {
            return Ok(None);
        };
        let mut engine = runner.engine()?;
        engine.push(question);
        let best = engine.rank().top().next().map(|guess| guess.index);
        let bm25_rank = best.and_then(|best| Shortlist::new(&mut engine).bm25_rank(best));
        let (mut parts, mut pooled) = (None, None::<Pooled>);
        engine.trace(&mut |step| match step {
            Trace::Comparison(pair) if Some(pair.passage) == best => {
                let columns = pair.grid.columns.into();
                let rows = |cells: &[f32]| cells.chunks(columns).map(<[_]>::to_vec).collect();
                if pooled.as_ref().is_none_or(|best| pair.score > best.score) {
                    pooled = Some(Pooled {
                        question_sentence: pair.question_sentence + 1,
                        passage_sentence: pair.passage_sentence + 1,
                        score: pair.score,
                        averages: rows(pair.averages),
                        minima: rows(pair.minima),
                    });
                }
            }
            Trace::Candidate(candidate) if Some(candidate.passage) == best => {
                let signals = SIGNALS.map(|signal| SignalPart {
                    signal: signal.name,
                    value: candidate.signals[signal.source.column()],
                    weight: weights[signal.source.column()],
                });
                parts = bm25_rank.map(|above| Self {
                    bm25_rank: above + 1,
                    signals: signals.into(),
                    pooled: pooled.take(),
                });
            }
            _ => {}
        });
        Ok(parts)
    }
}

impl fmt::Display for SignalParts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = self.bm25_rank;
        writeln!(f, "BM25 put it at {rank}; each signal's part in its score:")?;
        for part in &self.signals {
            let (signal, value, weight) = (part.signal, part.value, part.weight);
            let product = value * weight;
            if product != 0.0 {
                writeln!(f, "  {product:+6.2}  {signal} ({value:.2} × {weight:.2})")?;
            }
        }
        match &self.pooled {
            Some(pooled) => pooled.fmt(f),
            None => f.write_str("no pooled matrix: the recursive network compared no sentences\n"),
        }
    }
}

impl fmt::Display for Pooled {
    /// Draws the matrices on their side, as they are taller than a terminal.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "pooled distances, question's sentence {} across and passage's sentence {} down, words first:",
            self.question_sentence, self.passage_sentence
        )?;
        for (name, rows) in [("average", &self.averages), ("minimum", &self.minima)] {
            let cells = || rows.iter().flatten().copied();
            let near = cells().fold(f32::MAX, f32::min);
            let far = cells().fold(0.0, f32::max);
            let shade = |distance: f32| {
                let level = (distance - near) / (far - near).max(1e-6) * SHADES.len() as f32;
                SHADES[(level as usize).min(SHADES.len() - 1)]
            };
            let (dark, light) = (shade(near), shade(far));
            writeln!(f, "  {name}, from {dark} {near:.2} to {light} {far:.2}")?;
            for column in 0..rows.first().map_or(0, Vec::len) {
                let line = rows.iter().flat_map(|row| [shade(row[column]); 2]);
                writeln!(f, "    {}", String::from_iter(line))?;
            }
        }
        Ok(())
    }
}
