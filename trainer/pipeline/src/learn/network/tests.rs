//! Checks every gradient against finite differences.

use super::loss::{Objective, add_loss};
use super::*;
use crate::learn::Architecture;
use crate::learn::optimiser::Gradient;

/// A small network with no symmetry left to hide a mistake behind.
fn scrambled(shape: Shape) -> Network {
    let mut random = fastrand::Rng::with_seed(3);
    let mut network = Network::new(
        shape,
        Lexicon::of_words(hcnn::text::Rules::V2, ["a b c d e f"], 1),
        1.0,
        &[1, 2, 3, 4],
        3,
    );
    network
        .parameters
        .iter_mut()
        .for_each(|x| *x += 0.6 * (random.f32() - 0.5));
    network
}

fn check(shape: Shape, objective: Objective, paragraph: &Paragraph, answer: Option<usize>) {
    let network = scrambled(shape);
    let loss = |network: &Network, gradient: &mut Gradient| {
        add_loss(network, &objective, (paragraph, answer), [5, 6], gradient)
    };
    let zeros = || Gradient::new(network.parameters.len());
    let mut gradient = zeros();
    loss(&network, &mut gradient);
    if answer.is_some() {
        for tensor in Tensor::ALL
            .into_iter()
            .filter(|&tensor| !shape.range(tensor).is_empty())
        {
            assert!(
                gradient.values[shape.range(tensor)]
                    .iter()
                    .any(|g| g.abs() > 1e-3),
                "{tensor:?} is idle"
            );
        }
    }

    for (i, analytic) in gradient.values.into_iter().enumerate() {
        // α learns nothing from a question with no pairwise loss.
        if answer.is_none() && shape.range(Tensor::Alpha).contains(&i) {
            continue;
        }
        let nudged = |by: f32| {
            let mut network = network.clone();
            network.parameters[i] += by;
            loss(&network, &mut zeros())
        };
        let numeric = (nudged(2e-3) - nudged(-2e-3)) / 4e-3;
        assert!(
            (numeric - analytic).abs() < 1e-3 + 0.01 * analytic.abs(),
            "{shape:?}: parameter {i} has slope {numeric}, not {analytic}"
        );
    }
}

#[test]
fn gradients_match_finite_differences() {
    let long: Paragraph = vec![vec![0, 1, 2, 3, 1], vec![4], vec![5, 0, 2], vec![3, 3]];
    let short: Paragraph = vec![vec![2, 5]];
    for architecture in [Architecture::HcnnE, Architecture::Hcnn, Architecture::Cnn2] {
        for is_paper in [true, false] {
            let shape = Shape {
                architecture,
                dimensions: 5,
                filters: 2,
                word_window: 3,
                padding: usize::from(!is_paper),
                sentence_window: 2,
                unit_length: !is_paper,
                side_losses: is_paper,
                answers: 4,
            };
            let objective = Objective {
                dropout: 0.3,
                word_dropout: if is_paper { 0.0 } else { 0.5 },
                smoothing: if is_paper { 0.0 } else { 0.1 },
                learn_alpha: true,
            };
            check(shape, objective, &long, Some(2));
            check(shape, objective, &short, Some(0));
            check(shape, objective, &long, None);
        }
    }
}
