//! Checks the gradients by finite differences, and the forward pass against core's.

use hcnn::format::Precision;
use hcnn::passages::Signal;

use super::pass::{Gradient, add_loss, score};
use super::*;
use crate::blob::network::Cut;
use crate::fit::Example;
use crate::passages::assemble::{Assembler, Vectors};
use crate::passages::shortlist::shortlists;
use crate::passages::{Passage, stems};

fn passages() -> Vec<Passage> {
    let passage = |title: &str, text: &str| Passage {
        id: text.into(),
        title: title.into(),
        text: text.into(),
    };
    vec![
        passage(
            "Charging",
            "Plug the battery in. A full charge of the battery takes four hours.",
        ),
        passage(
            "",
            "The light is red while the battery charges, and green when it is full.",
        ),
        passage(
            "Cleaning the light",
            "Wipe it. Never use a hose. Dry the bike and oil the chain.",
        ),
    ]
}

const QUESTION: &str = "Why is the battery light red? It takes many hours";

/// A network with no two parameters alike, whose rarest words have no row.
fn network(dimensions: usize, sentences: Option<u8>) -> Network {
    let census = Census::new(&passages());
    let mut network = Network::new(
        (dimensions, sentences),
        &leaf_words(&census, 2),
        &census,
        None,
    );
    let mut random = fastrand::Rng::with_seed(3);
    for x in network.leaves.iter_mut().chain(&mut network.layers) {
        *x += 0.4 * (random.f32() - 0.5);
    }
    network
}

fn loss(network: &Network, gradient: &mut Gradient) -> f32 {
    let read = network.reader();
    let sentences: Vec<_> = passages()
        .iter()
        .map(|passage| read(&passage.sentences()))
        .collect();
    let rivals: Vec<_> = sentences
        .iter()
        .zip([0.3, 0.0, -0.2])
        .map(|(all, offset)| (all.iter().collect(), offset))
        .collect();
    add_loss(network, &read(&stems(QUESTION)), (&rivals, 1), gradient)
}

#[test]
fn every_gradient_matches_finite_differences() {
    const NUDGE: f32 = 5e-4;
    let (network, d) = (network(5, None), 5);
    let mut gradient = Gradient::new(&network);
    loss(&network, &mut gradient);
    let mut by_leaves = vec![0.0; network.leaves.len()];
    for (&row, vector) in gradient.rows.iter().zip(gradient.leaves.chunks(d)) {
        crate::network::linear::add_scaled(&mut by_leaves[row as usize * d..], 1.0, vector);
    }
    let (matrix, rest) = gradient.layers.split_at(2 * d * d);
    for part in [matrix, &rest[..d], &rest[d..], &by_leaves] {
        assert!(
            part.iter().any(|slope| slope.abs() > 0.02),
            "too flat to check"
        );
    }

    for (parameter, &exact) in gradient.layers.iter().chain(&by_leaves).enumerate() {
        let nudged = |by| {
            let mut network = network.clone();
            *network
                .layers
                .iter_mut()
                .chain(&mut network.leaves)
                .nth(parameter)
                .unwrap() += by;
            loss(&network, &mut Gradient::new(&network))
        };
        let slope = (nudged(NUDGE) - nudged(-NUDGE)) / (2.0 * NUDGE);
        assert!(
            (slope - exact).abs() < 0.003 + 0.01 * exact.abs(),
            "parameter {parameter}: {exact} for {slope}"
        );
    }
}

#[test]
fn core_scores_as_the_trainer_does() {
    let passages = passages();
    let assembler = Assembler::new(&passages, &[]);
    let question = Example {
        text: QUESTION.into(),
        answer: None,
    };
    for (dimensions, sentences) in [(16, None), (10, Some(1)), (3, Some(2))] {
        let network = network(dimensions, sentences);
        let read = network.reader();
        for (precision, tolerance) in [(Precision::F32, 0.002), (Precision::Int8, 0.03)] {
            let vectors = Vectors {
                network: Some((
                    &network,
                    Cut {
                        precision,
                        rows: usize::MAX,
                    },
                )),
                meaning: None,
            };
            let blob = assembler.probe(vectors);
            let candidates = shortlists(&blob, &[&question])
                .unwrap()
                .remove(0)
                .candidates;
            assert_eq!(candidates.len(), passages.len());
            for candidate in candidates {
                let all = read(&passages[candidate.passage].sentences());
                let best = candidate
                    .best_sentences
                    .iter()
                    .map(|&number| &all[number as usize]);
                let compared: Vec<_> = sentences.map_or(all.iter().collect(), |count| {
                    best.take(count.into()).collect()
                });
                let own = score(&network, &read(&stems(QUESTION)), &compared);
                let cores = candidate.signals[Signal::Recursive as usize];
                assert!(
                    (own - cores).abs() < tolerance,
                    "d {dimensions} at {precision:?}: {cores} for {own}"
                );
            }
        }
    }
}
