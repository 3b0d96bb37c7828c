//! The training texts as a sparse matrix of features.

use std::collections::{HashMap, HashSet};

use hcnn::text::{FeatureKind, FeatureStream, Features, Rules};

use super::tuning::Tuning;
use crate::content::{Example, Origin};
use crate::maths::idf::{Smoothing, document_frequencies, idf};
use crate::words::count_words;

/// How much less closely a suggestion is fitted than one of the keeper's rows.
const SUGGESTED_RIDGE: f32 = 4.0;

/// One column of the matrix.
pub(super) struct Feature {
    pub(super) hash: u32,
    kind: FeatureKind,
    /// What an occurrence counts for in training. It ends up inside the stored weights, so the
    /// device only adds.
    pub(super) gain: f32,
    /// The rows that have it, and their values.
    pub(super) rows: Vec<(u32, f32)>,
}

/// A row for each text, with values scaled as core scales them. The rows are in the order of their
/// hashes, so the start of a column is a sample of it that does not depend on the texts' order.
pub(super) struct Matrix {
    pub(super) tuning: Tuning,
    pub(super) features: Vec<Feature>,
    pub(super) rows: Vec<Vec<(u32, f32)>>,
    /// A hash of each row's features, which seeds whatever is drawn for it.
    pub(super) hashes: Vec<u64>,
    /// The ridge of each row.
    pub(super) ridges: Vec<f32>,
    /// The rows of each answer.
    pub(super) answers: Vec<Vec<u32>>,
}

/// One occurrence of a feature in a text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Occurrence {
    pub(super) hash: u32,
    kind: FeatureKind,
    /// The occurrences before it.
    place: u32,
}

/// In the order of their hashes.
pub(super) fn features_of(text: &str, wanted: Features) -> Vec<Occurrence> {
    let (mut stream, mut found) = (FeatureStream::new(wanted, Rules::V2), Vec::new());
    let mut add = |kind, hash| {
        let place = found.len() as u32;
        found.push(Occurrence { hash, kind, place });
    };
    Rules::V2.tokenise(text.as_bytes(), &mut |token| stream.token(token, &mut add));
    stream.end_sentence(add);
    found.sort_unstable();
    found
}

fn hash_of(features: &[Occurrence]) -> u64 {
    features.iter().fold(0, |state, own| {
        fastrand::Rng::with_seed(state ^ u64::from(own.hash)).u64(..)
    })
}

/// How much more an occurrence counts at a paragraph's end than at its start, where the middle
/// counts 1. It follows how often the rare features of each half recur in the answer's other texts:
/// a quiz ends on its best-known clues, and a letter may start with its subject.
fn slope(texts: &[(Option<usize>, &[Occurrence])]) -> f32 {
    let frequencies =
        document_frequencies(texts.iter().map(|text| text.1.iter().map(|own| own.hash)));
    let by_answer = document_frequencies(
        texts
            .iter()
            .map(|(answer, found)| found.iter().map(move |own| (own.hash, answer))),
    );
    // Each half starts with as much as a few recurring words give it.
    let mut halves = [200.0; 2];
    for (answer, found) in texts.iter().filter(|text| text.0.is_some()) {
        for own in found
            .iter()
            .filter(|own| by_answer[&(own.hash, answer)] > 1)
        {
            let idf = idf(frequencies[&own.hash], texts.len(), Smoothing::None);
            halves[2 * own.place as usize / found.len()] += idf * idf;
        }
    }
    let slope = 4.0 * (halves[1] - halves[0]) / (halves[1] + halves[0]);
    slope.clamp(-1.5, 1.5)
}

impl Matrix {
    pub(super) fn new(examples: &[Example], answers: usize, wanted: Features) -> Self {
        let words: usize = examples
            .iter()
            .map(|example| count_words(&example.text))
            .sum();
        let mut matrix = Self {
            tuning: Tuning::new(
                words as f32 / examples.len() as f32,
                examples
                    .iter()
                    .filter(|e| e.origin != Origin::Suggested)
                    .count(),
                answers,
            ),
            features: Vec::new(),
            rows: Vec::new(),
            hashes: Vec::new(),
            ridges: Vec::new(),
            answers: vec![Vec::new(); answers],
        };
        let are_short = wanted.gram_lengths != 0;
        let texts = examples.iter().map(|example| {
            // The pairs of an answer's prose are seldom a visitor's.
            let pairs = wanted.pairs && !(are_short && example.origin == Origin::Text);
            let found = features_of(&example.text, Features { pairs, ..wanted });
            (hash_of(&found), example.answer, found, example.origin)
        });
        let mut texts: Vec<_> = texts.collect();
        texts.sort_unstable();
        let row_answers: Vec<_> = texts.iter().map(|&(_, answer, ..)| answer).collect();
        let slope = match are_short {
            true => 0.0,
            false => slope(&Vec::from_iter(texts.iter().map(|own| (own.1, &*own.2)))),
        };
        let mut columns = HashMap::new();
        for (row, (hash, answer, found, origin)) in (0..).zip(texts) {
            matrix.hashes.push(hash);
            let slack = if origin == Origin::Suggested {
                SUGGESTED_RIDGE
            } else {
                1.0
            };
            matrix.ridges.push(slack * matrix.tuning.ridge);
            let unit = 1.0 / (found.len() as f32).sqrt();
            let worth =
                |own: &Occurrence| 1.0 + slope * (own.place as f32 / found.len() as f32 - 0.5);
            for same in found.chunk_by(|a, b| a.hash == b.hash) {
                let Occurrence { hash, kind, .. } = same[0];
                let column = *columns.entry(hash).or_insert_with(|| {
                    matrix.features.push(Feature {
                        hash,
                        kind,
                        gain: 0.0,
                        rows: Vec::new(),
                    });
                    matrix.features.len() - 1
                });
                matrix.features[column]
                    .rows
                    .push((row, same.iter().map(worth).sum::<f32>() * unit));
            }
            if let Some(answer) = answer {
                matrix.answers[answer].push(row);
            }
        }
        matrix.weigh(&row_answers, are_short);
        matrix
    }

    /// Sets the gains so that a row's mean length is one, and fills in the rows. If `is_even`, each
    /// row's own length is one, so that an answer with a long text does not win on that.
    fn weigh(&mut self, row_answers: &[Option<usize>], is_even: bool) {
        let (rows, all_answers) = (row_answers.len(), self.answers.len());
        let Tuning {
            pair,
            gram,
            by_answers,
            ..
        } = self.tuning;
        let mut squares = vec![0.0; rows];
        for feature in &mut self.features {
            let answers = (feature.rows.iter()).map(|&(row, _)| row_answers[row as usize]);
            let answers = answers.collect::<HashSet<_>>().len().min(all_answers);
            let idf = by_answers * idf(answers, all_answers, Smoothing::AddOne)
                + (1.0 - by_answers) * idf(feature.rows.len(), rows, Smoothing::AddOne);
            feature.gain = libm::powf(idf, self.tuning.idf_power)
                * match feature.kind {
                    FeatureKind::Word | FeatureKind::Marked | FeatureKind::Prefix => 1.0,
                    // As much as it and its parts would have together.
                    FeatureKind::ShortWord => 1.9,
                    FeatureKind::Pair => pair,
                    FeatureKind::Gram => gram,
                };
            for &(row, value) in &feature.rows {
                squares[row as usize] += f64::from(value * feature.gain).powi(2);
            }
        }
        let unit = (rows as f64 / squares.iter().sum::<f64>()).sqrt() as f32;
        let length = |row: u32| {
            if is_even {
                (unit * squares[row as usize].sqrt() as f32).max(0.2)
            } else {
                1.0
            }
        };
        self.rows = vec![Vec::new(); rows];
        for (column, feature) in (0..).zip(&mut self.features) {
            feature.gain *= unit;
            for (row, value) in &mut feature.rows {
                *value *= feature.gain / length(*row);
                self.rows[*row as usize].push((column, *value));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_half_of_a_paragraph_that_recurs_counts_more() {
        let slope_of = |order: fn([String; 2]) -> String| {
            let features = Features::WORDS;
            let text = |n: usize| order([format!("once{n}"), format!("clue{}", n / 2)]);
            let found = Vec::from_iter((0..60).map(|n| features_of(&text(n), features)));
            slope(&Vec::from_iter(
                found
                    .iter()
                    .zip(0..)
                    .map(|(own, n)| (Some(n / 2), &own[..])),
            ))
        };
        assert!(slope_of(|[once, clue]| format!("{once} {clue}")) > 1.0);
        assert!(slope_of(|[once, clue]| format!("{clue} {once}")) < -1.0);
        assert_eq!(slope_of(|[once, _]| format!("{once} {once}x")), 0.0);
    }
}
