//! A network that scores only the index's best answers, or is skipped.

use hcnn::format::{Arithmetic, Network, Precision, Reranking};
use hcnn::{Engine, Error, Model};
use hcnn_pipeline::blob::section;
use hcnn_pipeline::learn::network::{self, Shape};
use hcnn_pipeline::learn::scorer::SizeVariant;

use crate::models::*;

const ANSWERS: usize = 21;

fn reranked(shape: Shape, precision: Precision, lead: f32, waiting: u8) -> Vec<u8> {
    let network = network(Shape {
        answers: ANSWERS,
        ..shape
    });
    let mut sections = sections(ANSWERS);
    let variant = SizeVariant::of_rows(precision, usize::MAX);
    network::sections::add(&mut sections, Arithmetic::Fixed, &network, variant, 1.0);
    add_index(&mut sections, ANSWERS);
    sections.add(&Reranking {
        lead,
        stretch: 1.5,
        base: -2.0,
        waiting,
    });
    sections.finish()
}

fn without_pieces() -> impl Iterator<Item = Shape> {
    shapes()
        .into_iter()
        .filter(|shape| shape.filters != 2 && shape.wide_filters == 0)
}

#[test]
fn it_gives_the_whole_networks_scores_to_the_best_answers_or_is_skipped() {
    for shape in without_pieces() {
        let [skipped, run] = [0.5, 1000.0].map(|lead| reranked(shape, Precision::Int8, lead, 9));
        assert_ne!(ask(&skipped, "tickets"), ask(&run, "tickets"));
        let whole = blob(
            &network(Shape {
                answers: ANSWERS,
                ..shape
            }),
            (Precision::Int8, Arithmetic::Fixed),
            true,
        );
        for question in &QUESTIONS[..6] {
            let scores = |blob: &[u8]| {
                ranked(blob, question, |own| {
                    Vec::from_iter(own.top().map(|guess| (guess.index, guess.score)))
                })
            };
            assert!(
                scores(&whole).contains(&scores(&run)[0]),
                "{shape:?}: {question}"
            );
        }
    }
}

#[test]
fn neither_the_waiting_room_nor_a_peek_changes_a_bit() {
    for (shape, waiting) in without_pieces().zip([0, 1, 4].into_iter().cycle()) {
        let [tight, roomy] = [waiting, 200].map(|own| reranked(shape, Precision::Int4, 1.0, own));
        let model = Model::from_bytes(&tight).unwrap();
        let mut dirty = vec![0xFFC0_0000; model.workspace_words()];
        let mut engine = Engine::new(&model, &mut dirty).unwrap();
        for question in QUESTIONS.into_iter().chain(["I don't open. Do you sell"]) {
            engine.reset();
            for end in 1..=question.len() {
                engine.push(&question.as_bytes()[end - 1..end]);
                let expected = ask(&roomy, &question.as_bytes()[..end]);
                assert_eq!([(); 2].map(|()| numbers(engine.rank())), [&*expected; 2]);
            }
            let scores = Vec::from_iter(engine.rank().top().map(|guess| guess.score));
            assert!(scores.len() == ANSWERS && scores.is_sorted_by(|a, b| a >= b));
        }
    }
}

#[test]
fn it_is_refused_with_f32_weights_or_word_pieces() {
    for (shape, precision) in [(0, Precision::F32), (1, Precision::Int8)] {
        let blob = reranked(shapes()[shape], precision, 1.0, 9);
        let refusal = Model::from_bytes(&blob).unwrap_err();
        assert_eq!(refusal, Error::InvalidSection(hcnn::Tag(*b"RANK")));
    }
}

#[test]
fn the_output_layer_starts_at_a_multiple_of_four_bytes() {
    for shape in shapes() {
        let blob = blob(&network(shape), (Precision::Int8, Arithmetic::Fixed), false);
        let weights = section::<Network<'_>>(&blob).unwrap().output.weights;
        assert_eq!((weights.as_ptr().addr() - blob.as_ptr().addr()) % 4, 0);
    }
}
