//! Small models of every kind, with random weights so that no layer is trivial.

use hcnn::format::{Arithmetic, Calibration, Info, Precision};
use hcnn::text::{Features, Spelling};
use hcnn::{Model, Ranking};
use hcnn_pipeline::blob::{Sections, index};
use hcnn_pipeline::content::Example;
use hcnn_pipeline::learn::Architecture::{Cnn2, Flat, Hcnn, HcnnE};
use hcnn_pipeline::learn::index::LearntIndex;
use hcnn_pipeline::learn::network::{self, Lexicon, Network, Shape};
use hcnn_pipeline::learn::scorer::SizeVariant;
use hcnn_pipeline::read::Answer;
use hcnn_pipeline::run::Runner;
use hcnn_pipeline::{Progress, Silent};

/// Each way to store and to run a network.
pub const PRECISIONS: [(Precision, Arithmetic); 5] = [
    (Precision::F32, Arithmetic::F32),
    (Precision::Int4, Arithmetic::F32),
    (Precision::Int8, Arithmetic::Fixed),
    (Precision::Int4, Arithmetic::Fixed),
    (Precision::Int2, Arithmetic::Fixed),
];

pub const QUESTIONS: [&str; 7] = [
    "When do you open on Sunday?",
    "Where is the café? I am hungry. Is it open? Tell me now. Do you sell cake",
    "tickets",
    "几点开门？ Where",
    "Opens cakes on Sundays, xyzzy!",
    "Is the shop open. Xyzzy. Do you sell tickets. ",
    "",
];

pub fn shapes() -> Vec<Shape> {
    let mut shapes = Vec::new();
    for architecture in [HcnnE, Hcnn, Cnn2, Flat] {
        for (dimensions, filters, word_window, padding, sentence_window) in [
            (16, 1, 3, 1, 1),
            (13, 2, 3, 0, 3),
            (5, 3, 8, 0, 8),
            (33, 1, 1, 0, 2),
            (32, 1, 2, 1, 5),
        ] {
            shapes.push(Shape {
                architecture,
                dimensions,
                filters,
                wide_filters: if (architecture, padding) == (HcnnE, 1) {
                    dimensions + 4
                } else {
                    0
                },
                entity_dimensions: dimensions + 2 * padding,
                word_window,
                padding,
                sentence_window,
                unit_length: padding == 1,
                side_losses: false,
                answers: QUESTIONS.len(),
            });
        }
    }
    shapes
}

pub fn network(shape: Shape) -> Network {
    let mut lexicon = Lexicon::of_words(QUESTIONS[..4].iter().copied(), 1);
    lexicon.spelling = match (shape.filters, shape.wide_filters) {
        (2, _) => Spelling::Pieces,
        (_, 1..) => Spelling::Typos,
        _ => Spelling::Whole,
    };

    let mut random = fastrand::Rng::with_seed(11);
    let mut network = Network::new(
        shape,
        lexicon,
        0.8,
        &Vec::from_iter(0..shape.answers as u64),
        11,
    );
    network
        .parameters
        .iter_mut()
        .for_each(|x| *x += 0.6 * (random.f32() - 0.5));
    network
}

/// The sections of a model whose answers are named by their numbers.
pub fn sections(answers: usize) -> Sections {
    let answer = |number| Answer {
        label: format!("é{number}"),
        text: Some("text".into()),
    };
    let mut sections = Sections::default();
    sections.add(&Info {
        content_version: "1",
        decline_text: "no",
    });
    sections.add_answers(&(0..answers).map(answer).collect::<Vec<_>>(), true);
    sections.add(&Calibration {
        threshold: 0.2,
        in_scope: [-1.0, 0.5, 3.0],
    });
    sections
}

/// Adds an index in which the last answers belong to [`QUESTIONS`].
pub fn add_index(sections: &mut Sections, answers: usize) {
    let numbered = QUESTIONS.iter().zip(answers - QUESTIONS.len()..);
    let examples: Vec<_> = numbered
        .map(|(&text, answer)| Example::question(Some(answer), text))
        .collect();
    let features = Features {
        pairs: true,
        gram_lengths: 0b1_0000,
    };
    let learnt = LearntIndex::new(
        &examples,
        (answers, features),
        &Progress::new(&Silent, "", 0),
    )
    .unwrap();
    index::encode(sections, &learnt.postings(), (answers, features), 3.0);
}

pub fn blob(
    network: &Network,
    (precision, arithmetic): (Precision, Arithmetic),
    with_index: bool,
) -> Vec<u8> {
    let mut sections = sections(network.shape.answers);
    network::sections::add(
        &mut sections,
        arithmetic,
        network,
        SizeVariant::of_rows(precision, usize::MAX),
        1.0,
    );
    if with_index {
        add_index(&mut sections, network.shape.answers);
    }
    sections.finish()
}

/// Each answer's probability, then the confidence.
pub fn numbers(ranking: Ranking<'_>) -> Vec<f32> {
    ranking
        .guesses()
        .map(|guess| guess.probability)
        .chain([ranking.confidence()])
        .collect()
}

/// What `read` makes of the ranking for a question.
pub fn ranked<R>(
    blob: &[u8],
    question: impl AsRef<[u8]>,
    read: impl FnOnce(Ranking<'_>) -> R,
) -> R {
    let model = Model::from_bytes(blob).unwrap();
    let mut runner = Runner::new(&model, None);
    runner.ask(question.as_ref(), read).unwrap()
}

pub fn ask(blob: &[u8], question: impl AsRef<[u8]>) -> Vec<f32> {
    ranked(blob, question, numbers)
}
