//! Checks the gradients by finite differences, and the forward pass against core's.

use hcnn::passages::Signal;

use super::pass::{add_loss, score};
use super::weights::leaf_words;
use super::*;
use crate::content::Content;
use crate::learn::optimiser::Gradient;
use crate::learn::retrieval::{FirstStage, TermCounts};
use crate::read::Answer;
use crate::run::{self, Shortlist};
use crate::words::stems;
use crate::{Progress, Silent};

fn content() -> Content {
    let passage = |title: &str, text: &str| {
        (
            title.to_owned(),
            Answer {
                label: text.into(),
                text: None,
            },
        )
    };
    let (titles, answers) = [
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
    .into_iter()
    .unzip();
    Content {
        titles,
        answers,
        ..Content::default()
    }
}

/// The stems of each sentence of each passage.
fn passages() -> Vec<Vec<Vec<u32>>> {
    content()
        .passages()
        .map(|passage| passage.map(stems).concat())
        .collect()
}

const QUESTION: &str = "Why is the battery light red? It takes many hours";

/// A network with no two parameters alike, whose rarest words have no row.
fn network(dimensions: usize, sentences: Option<u8>) -> RecursiveNetwork {
    let counts = TermCounts::new(&content());
    let mut network = RecursiveNetwork::new(
        (dimensions, sentences),
        &leaf_words(&counts, 2),
        &counts,
        None,
    );
    let mut random = fastrand::Rng::with_seed(3);
    for x in &mut network.parameters {
        *x += 0.4 * (random.f32() - 0.5);
    }
    network
}

fn loss(network: &RecursiveNetwork, gradient: &mut Gradient) -> f32 {
    let read = network.reader();
    let sentences: Vec<_> = passages().iter().map(|passage| read(passage)).collect();
    let candidates: Vec<_> = sentences
        .iter()
        .zip([0.3, 0.0, -0.2])
        .map(|(all, offset)| (all.iter().collect(), offset))
        .collect();
    add_loss(network, &read(&stems(QUESTION)), (&candidates, 1), gradient)
}

#[test]
fn every_gradient_matches_finite_differences() {
    const NUDGE: f32 = 5e-4;
    let (network, d) = (network(5, None), 5);
    let zeros = || Gradient::new(network.parameters.len());
    let mut gradient = zeros();
    loss(&network, &mut gradient);
    let (layers, leaves) = gradient.values.split_at(network.leaf(0).start);
    let (matrix, rest) = layers.split_at(2 * d * d);
    for part in [matrix, &rest[..d], &rest[d..], leaves] {
        assert!(
            part.iter().any(|slope| slope.abs() > 0.02),
            "too flat to check"
        );
    }

    for (parameter, &exact) in gradient.values.iter().enumerate() {
        let nudged = |by| {
            let mut network = network.clone();
            network.parameters[parameter] += by;
            loss(&network, &mut zeros())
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
    let progress = Progress::new(&Silent, "", 0);
    for (dimensions, sentences) in [(16, None), (10, Some(1)), (3, Some(2))] {
        let network = network(dimensions, sentences);
        let read = network.reader();
        for (precision, tolerance) in [(Precision::F32, 0.002), (Precision::Int8, 0.03)] {
            let mut sections = Sections::bare(&content().answers);
            FirstStage::new(&content())
                .unwrap()
                .write(&Settings::default(), &mut sections);
            network.write(SizeVariant::of_rows(precision, usize::MAX), &mut sections);
            let lists = run::each(&sections.finish(), &[QUESTION], &progress, |_, engine| {
                Shortlist::new(engine)
            });
            let list = lists.unwrap().remove(0);
            assert_eq!(list.candidates.len(), passages.len());
            for (place, &passage) in list.candidates.iter().enumerate() {
                let all = read(&passages[passage]);
                let best = list.best_sentences[place]
                    .iter()
                    .map(|&number| &all[number as usize]);
                let compared: Vec<_> = sentences.map_or(all.iter().collect(), |count| {
                    best.take(count.into()).collect()
                });
                let own = score(&network, &read(&stems(QUESTION)), &compared);
                let cores = list.columns[Signal::Recursive as usize][place];
                assert!(
                    (own - cores).abs() < tolerance,
                    "d {dimensions} at {precision:?}: {cores} for {own}"
                );
            }
        }
    }
}
