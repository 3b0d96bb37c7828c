//! `baselines SET_DIR SEED`: the paper's BoW-LR and Average-Embedding-LR, as a JSON pair of test
//! accuracies. Both read core's words, and choose their learning rate and epoch on dev.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Result, bail};
use hcnn_pipeline::learn::Architecture;
use hcnn_pipeline::learn::network::{Labelled, Lexicon, Network, Shape, start_from_skip_gram};
use hcnn_pipeline::maths::linear::{add_scaled, dot, rank_of, softmax};
use hcnn_pipeline::read::{ReadOptions, read_bytes};
use hcnn_pipeline::{Progress, Silent};

/// Table III's d, and the skip-gram window and epochs of `--recipe paper`.
const DIMENSIONS: usize = 100;
const SKIP_GRAM: (usize, usize) = (5, 10);
const RATES: [f32; 3] = [0.5, 4.0, 32.0];
const EPOCHS: usize = 10;

/// A vector of unit length, as positions and values, and its answer.
type Point = (Vec<(usize, f32)>, Option<usize>);

fn main() -> Result<()> {
    let [_, folder, seed] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: baselines SET_DIR SEED");
    };
    let mut random = fastrand::Rng::with_seed(seed.parse()?);
    let [train, dev, test] = ["train", "dev", "test"].map(|split| {
        let file = Path::new(folder).join(format!("{split}.jsonl"));
        anyhow::Ok(read_bytes(
            "set.jsonl",
            &std::fs::read(file)?,
            &ReadOptions::default(),
        )?)
    });
    let (train, dev, test) = (train?, dev?, test?);
    let lexicon = Lexicon::of_words(train.questions.iter().map(|q| &*q.text), 1);
    let rows = lexicon.reader();
    let splits = [&train, &dev, &test].map(|data| {
        let labelled = data.questions.iter().filter_map(|question| {
            let label = &data.answers[question.answer?].label;
            let answer = train.answers.iter().position(|known| known.label == *label);
            Some((rows.text(&question.text), answer))
        });
        labelled.collect::<Vec<Labelled>>()
    });

    let answers = train.answers.len();
    let bag = logistic_regression(&tf_idf(&splits, 2).0, answers, &mut random);
    let averages = average_embeddings(&splits, lexicon, &mut random);
    let average = logistic_regression(&averages, answers, &mut random);
    println!("[{bag}, {average}]");
    Ok(())
}

/// Weights for the runs of up to `longest` words, and each position's run.
fn tf_idf(splits: &[Vec<Labelled>; 3], longest: usize) -> ([Vec<Point>; 3], Vec<&[u32]>) {
    fn count((paragraph, _): &Labelled, longest: usize) -> BTreeMap<&[u32], f32> {
        let mut counts = BTreeMap::new();
        for length in 1..=longest {
            for run in paragraph.iter().flat_map(|words| words.windows(length)) {
                *counts.entry(run).or_default() += 1.0;
            }
        }
        counts
    }
    let (mut runs, mut known) = (Vec::new(), HashMap::new());
    for run in splits[0].iter().flat_map(|q| count(q, longest).into_keys()) {
        let (_, questions) = known.entry(run).or_insert_with(|| {
            runs.push(run);
            (runs.len() - 1, 0.0)
        });
        *questions += 1.0;
    }
    let point = |question: &Labelled| {
        let weights = count(question, longest).into_iter().filter_map(|(run, n)| {
            let &(position, questions) = known.get(run)?;
            Some((position, n * (splits[0].len() as f32 / questions).ln()))
        });
        (unit_length(weights.collect()), question.1)
    };
    let points = splits
        .each_ref()
        .map(|split| split.iter().map(point).collect());
    (points, runs)
}

/// The mean of skip-gram vectors weighted by TF-IDF, centred on the training questions' mean.
fn average_embeddings(
    splits: &[Vec<Labelled>; 3],
    lexicon: Lexicon,
    random: &mut fastrand::Rng,
) -> [Vec<Point>; 3] {
    let vectors_only = Shape {
        architecture: Architecture::Cnn2,
        dimensions: DIMENSIONS,
        filters: 1,
        wide_filters: 0,
        entity_dimensions: DIMENSIONS,
        word_window: 1,
        padding: 0,
        sentence_window: 1,
        unit_length: false,
        side_losses: false,
        answers: 1,
    };
    let mut network = Network::new(vectors_only, lexicon, 0.0, &[0], 0);
    let progress = Progress::new(&Silent, "", 0);
    start_from_skip_gram(
        &mut network,
        &splits[0],
        SKIP_GRAM,
        random.u64(..),
        &progress,
    )
    .expect("nothing cancels it");
    let (weighted, words) = tf_idf(splits, 1);
    let average = |(weights, _): &Point| {
        let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
        let mut sum = vec![0.0; DIMENSIONS];
        for &(position, weight) in weights {
            let vector = network.vector(words[position][0] as usize);
            add_scaled(&mut sum, weight / total, vector);
        }
        sum
    };
    let mut centre = vec![0.0; DIMENSIONS];
    for point in &weighted[0] {
        add_scaled(&mut centre, 1.0 / weighted[0].len() as f32, &average(point));
    }
    let centred = |point: &Point| {
        let mut vector = average(point);
        add_scaled(&mut vector, -1.0, &centre);
        (
            unit_length(vector.into_iter().enumerate().collect()),
            point.1,
        )
    };
    (weighted.each_ref()).map(|split| split.iter().map(centred).collect())
}

fn unit_length(vector: Vec<(usize, f32)>) -> Vec<(usize, f32)> {
    let values: Vec<f32> = vector.iter().map(|&(_, value)| value).collect();
    let length = dot(&values, &values).sqrt().max(f32::MIN_POSITIVE);
    vector.into_iter().map(|(at, x)| (at, x / length)).collect()
}

/// Fits by SGD, and returns the test accuracy of the rate and epoch that did best on dev.
fn logistic_regression(
    [train, dev, test]: &[Vec<Point>; 3],
    answers: usize,
    random: &mut fastrand::Rng,
) -> f64 {
    let scores = |weights: &[f32], vector: &[(usize, f32)]| {
        let mut scores = vec![0.0; answers];
        for &(position, value) in vector {
            add_scaled(&mut scores, value, &weights[position * answers..]);
        }
        scores
    };
    let accuracy = |weights: &[f32], points: &[Point]| {
        let right = points.iter().filter(|(vector, answer)| {
            answer.is_some_and(|answer| rank_of(&scores(weights, vector), answer) == 0)
        });
        right.count() as f64 / points.len() as f64
    };
    let positions = train.iter().flat_map(|(vector, _)| vector);
    let features = positions.map(|(at, _)| at + 1).max().unwrap_or(0);
    let mut order: Vec<&Point> = train.iter().collect();
    let (mut best_on_dev, mut on_test) = (0.0, 0.0);
    for first_rate in RATES {
        let mut weights = vec![0.0; features * answers];
        for epoch in 0..EPOCHS {
            let rate = first_rate * (1.0 - epoch as f32 / EPOCHS as f32);
            random.shuffle(&mut order);
            for (vector, answer) in &order {
                let Some(answer) = *answer else { continue };
                let mut errors = scores(&weights, vector);
                softmax(&mut errors);
                errors[answer] -= 1.0;
                for &(position, value) in vector {
                    add_scaled(&mut weights[position * answers..], -rate * value, &errors);
                }
            }
            let on_dev = accuracy(&weights, dev);
            if on_dev > best_on_dev {
                (best_on_dev, on_test) = (on_dev, accuracy(&weights, test));
            }
        }
    }
    on_test
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_word_pairs_tell_the_order_of_words() {
        let questions = vec![(vec![vec![0, 1]], Some(0)), (vec![vec![1, 0]], Some(1))];
        let splits = [(); 3].map(|()| questions.clone());
        let mut random = fastrand::Rng::with_seed(1);
        let accuracies = [1, 2].map(|n| logistic_regression(&tf_idf(&splits, n).0, 2, &mut random));
        assert_eq!(accuracies, [0.5, 1.0]);
    }
}
