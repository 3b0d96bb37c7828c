//! Core adds exactly the postings that the trainer wrote, whichever of its loops reads them.

use hcnn::format::{Body, Index};
use hcnn::text::{FeatureStream, Features, Rules, Token, word_hash};
use hcnn::{Engine, Error, Model, Ranking};
use hcnn_pipeline::blob::index::{self, Posting};

use crate::models::sections;

fn index_alone(answers: usize, postings: &[Posting], features: Features) -> Vec<u8> {
    let mut sections = sections(answers);
    index::encode(&mut sections, postings, (answers, features), 1.0);
    sections.finish()
}

fn scores(ranking: Ranking<'_>) -> Vec<f32> {
    ranking.guesses().map(|guess| guess.score).collect()
}

#[test]
fn lists_of_every_length_add_up_at_every_width() {
    let words_only = Features {
        pairs: false,
        gram_lengths: 0,
    };
    let mut random = fastrand::Rng::with_seed(3);
    for answers in [50, 127, 128, 256, 257, 1024, 1025] {
        // Word `n` speaks of the last `n` answers. Weights of ±1 are stored exactly.
        let mut expected = vec![vec![0.0; answers]; 51];
        let mut postings = Vec::new();
        for (word, weights) in expected.iter_mut().enumerate() {
            let hash = word_hash(&word.to_string().chars().collect::<Vec<_>>());
            for (answer, weight) in weights.iter_mut().enumerate().skip(answers - word) {
                *weight = if random.bool() { 1.0 } else { -1.0 };
                postings.push(Posting {
                    hash,
                    answer: answer as u16,
                    weight: *weight,
                });
            }
        }
        let blob = index_alone(answers, &postings, words_only);
        let model = Model::from_bytes(&blob).unwrap();
        let mut workspace = vec![u32::MAX; model.workspace_words()];
        let mut engine = Engine::new(&model, &mut workspace).unwrap();
        for (word, expected) in expected.iter().enumerate() {
            engine.reset();
            // A look at the first digit must leave no trace.
            for digit in word.to_string().bytes() {
                engine.push(&[digit]);
                engine.rank();
            }
            let found = scores(engine.rank()).into_iter().map(f32::round);
            assert!(found.eq(expected.iter().copied()), "{word} of {answers}");
        }
    }
}

#[test]
fn more_weight_than_a_sum_can_hold_keeps_its_sign() {
    let features = Features {
        pairs: true,
        gram_lengths: 0b1111_1101,
    };
    let mut postings = Vec::new();
    FeatureStream::new(features, Rules::V2).token(
        Token::Word(&['a'; 12], Default::default(), 0),
        |_, hash| {
            postings.extend([(0, -1.0), (1, 1.0)].map(|(answer, weight)| Posting {
                hash,
                answer,
                weight,
            }));
        },
    );
    postings.sort_by_key(|posting| (posting.hash, posting.answer));
    postings.dedup();
    let blob = index_alone(2, &postings, features);
    let model = Model::from_bytes(&blob).unwrap();
    let mut workspace = vec![0; model.workspace_words()];
    let mut engine = Engine::new(&model, &mut workspace).unwrap();
    // Each megabyte adds about 5 million weights of 127.
    let megabyte = "aaaaaaaaaaaa ".repeat(80_000);
    for _ in 0..5 {
        engine.push(megabyte.as_bytes());
        let scores = scores(engine.rank());
        assert!(scores[0] < -100.0 && scores[1] > 100.0, "{scores:?}");
    }
}

#[test]
fn only_the_widths_that_the_format_names_are_accepted() {
    let refusal = |answer_bits| {
        let mut sections = sections(2);
        sections.add(&Index {
            features: Features {
                pairs: true,
                gram_lengths: u8::MAX,
            },
            scale: 1.0,
            answer_bits,
            buckets: &[0; 8],
            entries: &[],
        });
        Model::from_bytes(&sections.finish()).err()
    };
    let accepted = (0..=255).filter(|&bits| refusal(bits).is_none());
    assert!(accepted.eq([8, 9, 10, 16]));
    assert_eq!(refusal(7), Some(Error::InvalidSection(Index::TAG)));
}
