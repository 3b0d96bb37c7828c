//! The trainer's forward pass, core's in f32 and core's in fixed point give the same probabilities.

use hcnn::format::{Arithmetic, Precision};
use hcnn_pipeline::maths::linear::softmax;

use crate::models::*;

fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, case: impl std::fmt::Debug) {
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance,
            "{found} is not {expected} for {case:?}"
        );
    }
}

#[test]
fn core_matches_the_trainers_forward_pass() {
    for network in shapes().into_iter().map(network) {
        for (precision, tolerance) in [(Precision::F32, 1e-4), (Precision::Int8, 0.01)] {
            let blob = blob(&network, (precision, Arithmetic::F32), false);
            for question in QUESTIONS {
                let mut expected = network.scores(
                    &network
                        .shape
                        .arrange(network.lexicon.reader().text(question)),
                );
                softmax(&mut expected);
                assert_close(
                    &ask(&blob, question),
                    &expected,
                    tolerance,
                    (network.shape, question),
                );
            }
        }
    }
}

#[test]
fn fixed_point_matches_f32() {
    for network in shapes().into_iter().map(network) {
        for precision in [Precision::Int8, Precision::Int4, Precision::Int2] {
            let [exact, fixed] = [Arithmetic::F32, Arithmetic::Fixed]
                .map(|own| blob(&network, (precision, own), true));
            for question in QUESTIONS {
                let case = (network.shape, precision, question);
                assert_close(&ask(&fixed, question), &ask(&exact, question), 0.005, case);
            }
        }
    }
}

#[test]
fn narrow_and_wide_postings_name_the_right_answers() {
    for answers in [7, 256, 257, 1024, 1025, 65_535] {
        let mut sections = sections(answers);
        add_index(&mut sections, answers);
        let blob = sections.finish();
        for (question, answer) in QUESTIONS[..6].iter().zip(answers - QUESTIONS.len()..) {
            let best = |ranking: hcnn::Ranking<'_>| ranking.top().next().unwrap().label.to_owned();
            assert_eq!(ranked(&blob, question, best), format!("é{answer}"));
        }
    }
}

#[test]
fn top_lists_every_answer_once_and_breaks_ties_by_position() {
    let mut sections = sections(9);
    add_index(&mut sections, 9);
    let blob = sections.finish();
    let order =
        |ranking: hcnn::Ranking<'_>| ranking.top().map(|g| (g.index, g.probability)).collect();
    let tied: Vec<_> = ranked(&blob, b"", order);
    let is_even =
        |(place, own): (usize, &(usize, f32))| own.0 == place && (9.0 * own.1 - 1.0).abs() < 1e-4;
    assert!(
        tied.len() == 9 && tied.iter().enumerate().all(is_even),
        "{tied:?}"
    );
    let ranked: Vec<_> = ranked(&blob, b"sell tickets", order);
    assert!(ranked.len() == 9 && ranked.is_sorted_by(|a, b| a.1 >= b.1));
    assert!((ranked.iter().map(|guess| guess.1).sum::<f32>() - 1.0).abs() < 1e-3);
}
