//! Checks every gradient against finite differences.

use super::loss::{Objective, add_loss};
use super::*;
use crate::learn::Architecture;
use crate::learn::optimiser::Gradient;

/// A small shape like a base's.
pub(in crate::learn) const WIDE: Shape = Shape {
    architecture: Architecture::HcnnE,
    dimensions: 5,
    filters: 1,
    wide_filters: 3,
    entity_dimensions: 6,
    word_window: 3,
    padding: 1,
    sentence_window: 1,
    unit_length: true,
    side_losses: false,
    answers: 4,
};

/// A small network with no symmetry left to hide a mistake behind.
pub(in crate::learn) fn scrambled(shape: Shape) -> Network {
    let mut random = fastrand::Rng::with_seed(3);
    let mut network = Network::new(
        shape,
        Lexicon::of_words(["a b c d e f"], 1),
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

/// Returns the gradient of `loss`, which is right for all but the `fixed` tensors.
pub(in crate::learn) fn check_slopes(
    network: &Network,
    fixed: &[Tensor],
    loss: impl Fn(&Network, &mut Gradient) -> f32,
) -> Vec<f32> {
    let (shape, zeros) = (network.shape, || Gradient::new(network.parameters.len()));
    let mut gradient = zeros();
    loss(network, &mut gradient);
    let is_learnt = |i: &usize| !fixed.iter().any(|&own| shape.range(own).contains(i));
    for i in (0..network.parameters.len()).filter(is_learnt) {
        let nudged = |by: f32| {
            let mut network = network.clone();
            network.parameters[i] += by;
            loss(&network, &mut zeros())
        };
        let (numeric, analytic) = ((nudged(2e-3) - nudged(-2e-3)) / 4e-3, gradient.values[i]);
        assert!(
            (numeric - analytic).abs() < 1e-3 + 0.01 * analytic.abs(),
            "{shape:?}: parameter {i} has slope {numeric}, not {analytic}"
        );
    }
    gradient.values
}

fn check(shape: Shape, objective: Objective, paragraph: &Paragraph, answer: Option<usize>) {
    // α learns nothing from a question with no pairwise loss.
    let fixed = Vec::from_iter(answer.is_none().then_some(Tensor::Alpha));
    let slopes = check_slopes(&scrambled(shape), &fixed, |network, gradient| {
        add_loss(network, &objective, (paragraph, answer), [5, 6], gradient)
    });
    for range in Tensor::ALL.map(|tensor| shape.range(tensor)) {
        let is_idle = !range.is_empty() && slopes[range.clone()].iter().all(|g| g.abs() <= 1e-3);
        assert!(
            answer.is_none() || !is_idle,
            "{range:?} of {shape:?} is idle"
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
                wide_filters: if is_paper { 0 } else { 3 },
                entity_dimensions: 5,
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
                tied_pairwise: [0.2, 1.0],
            };
            check(shape, objective, &long, Some(2));
            check(shape, objective, &short, Some(0));
            check(shape, objective, &long, None);
        }
    }
}
