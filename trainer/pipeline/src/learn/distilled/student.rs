//! Turns a corpus into targets for one student, and has it learn them.

use fastrand::Rng;
use hcnn::text::Spelling;
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::distiller::{NEAREST_ANSWERS, Pace, Role, Target, distil};
use super::projection::{Projection, SHARPNESS};
use crate::content::typos::misspelt;
use crate::learn::Architecture;
use crate::learn::network::{Lexicon, Network, Reader, Shape};
use crate::maths::draws::{key, mix};
use crate::maths::linear::add_scaled;
use crate::maths::similarity::{nearest, unit_columns};
use crate::{Progress, Result};

/// Questions with answers are repeated until they are about this share of the targets.
const LABELLED_SHARE: f32 = 0.2;
const REPEATS: (usize, usize) = (2, 12);
/// What a base's own opinion counts for, where its teacher's counts 1.
const BASE_WEIGHT: f32 = 0.1;
/// The projection sees one synthetic text in this many.
const SAMPLE_ONE_IN: usize = 16;
/// One text in this many is learnt with a typo too, if the network reads typos.
const MISSPELT_ONE_IN: u64 = 8;

/// The shape of a student with no base. With so little text, a wider window measures no better.
pub(in crate::learn) fn bag(
    architecture: Architecture,
    dimensions: usize,
    answers: usize,
) -> Shape {
    Shape {
        architecture,
        dimensions,
        filters: 1,
        wide_filters: 0,
        entity_dimensions: dimensions,
        word_window: 1,
        padding: 0,
        sentence_window: 1,
        unit_length: true,
        side_losses: false,
        answers,
    }
}

/// A student with no words yet, whose answers lie along the columns of `entities`.
pub(in crate::learn) fn wordless(shape: Shape, entities: &DMatrix<f32>) -> Network {
    let lexicon = Lexicon::of_counts([], 0, Spelling::Whole);
    let mut network = Network::new(shape, lexicon, 0.0, &vec![0; shape.answers], 0);
    network.set_entities(&(entities * SHARPNESS));
    network
}

/// Where a student starts.
pub(super) enum Start {
    /// From the teacher's vectors of these words.
    Anew(Shape, Lexicon),
    /// From a base that has been given the answers.
    Base(Network),
}

/// `roles` covers the corpus's labelled questions, at least one of which has an answer.
pub(super) fn teach(
    corpus: &Corpus,
    roles: &[Role],
    (start, pace): (Start, Pace),
    seed: u64,
    progress: &Progress<'_>,
) -> Result<Network> {
    let (mut network, is_new) = match start {
        Start::Anew(shape, lexicon) => (
            Network::new(shape, lexicon, 0.02, &vec![0; shape.answers], seed),
            true,
        ),
        Start::Base(network) => (network, false),
    };
    let (shape, reader) = (network.shape, network.lexicon.reader());
    let role = |question| roles.get(question).copied().unwrap_or(Role::Text);
    let mut synthetic = Vec::from_iter(0..corpus.synthetic.len());
    synthetic.retain(|&text| {
        corpus.synthetic[text]
            .sources
            .map(role)
            .iter()
            .all(|&own| own != Role::HeldOut)
    });
    let (questions, answers): (Vec<usize>, Vec<_>) = (0..roles.len())
        .filter_map(|question| match roles[question] {
            Role::Answer(answer, weight) => Some((question, (answer, weight))),
            _ => None,
        })
        .unzip();
    let sample = Vec::from_iter(synthetic.iter().copied().step_by(SAMPLE_ONE_IN));
    let mut projection = Projection::fit(
        &corpus.question_embeddings.select_columns(&questions),
        &answers,
        shape.answers,
        &corpus.synthetic_embeddings.select_columns(&sample),
        shape.z_length(),
        &mut Rng::with_seed(seed),
    );
    if !is_new {
        let texts = sample.iter().map(|&text| &*corpus.synthetic[text].text);
        let own = network.directions(&reader, &Vec::from_iter(texts));
        projection.turn_to(&corpus.synthetic_embeddings.select_columns(&sample), &own);
        projection.answers = unit_columns(
            unit_columns(projection.answers) + unit_columns(network.entities()) * BASE_WEIGHT,
        );
    }

    let writer = Writer {
        network: &network,
        reader: &reader,
        projection: &projection,
        is_new,
    };
    let words = corpus
        .words
        .iter()
        .enumerate()
        .map(|(i, word)| (i, &**word, Role::Text));
    let mut targets = writer.targets(&corpus.word_embeddings, words.collect());
    let texts = synthetic
        .iter()
        .map(|&i| (i, &*corpus.synthetic[i].text, Role::Text));
    targets.extend(writer.targets(&corpus.synthetic_embeddings, texts.collect()));
    let real = corpus
        .questions
        .iter()
        .enumerate()
        .map(|(i, text)| (i, &**text, role(i)));
    let (unlabelled, labelled) =
        (real.filter(|own| own.2 != Role::HeldOut)).partition(|own| own.2 == Role::Text);
    targets.extend(writer.targets(&corpus.question_embeddings, unlabelled));
    let labelled = writer.targets(&corpus.question_embeddings, labelled);
    let repeats = LABELLED_SHARE * targets.len() as f32 / labelled.len().max(1) as f32;
    for copy in 0..(repeats as usize).clamp(REPEATS.0, REPEATS.1) as u64 {
        targets.extend(
            labelled
                .iter()
                .map(|(key, own)| (mix(key ^ copy), own.clone())),
        );
    }

    for (_, target) in targets.iter().rev().filter(|_| is_new) {
        if let [row] = target.paragraph.concat()[..] {
            let vector = network.vector_mut(row as usize).iter_mut();
            vector.zip(&target.direction).for_each(|(x, own)| *x = *own);
        }
    }
    network.set_entities(&(projection.answers * SHARPNESS));
    distil(network, &targets, pace, seed, progress)
}

struct Writer<'a> {
    network: &'a Network,
    reader: &'a Reader,
    projection: &'a Projection,
    is_new: bool,
}

impl Writer<'_> {
    /// Each of `texts` is a column of `embeddings`, its text, and its role.
    fn targets(
        &self,
        embeddings: &DMatrix<f32>,
        mut texts: Vec<(usize, &str, Role)>,
    ) -> Vec<(u64, Target)> {
        // Word vectors have no opinion of a text whose words they lack, and the student can have
        // none of one whose words it lacks.
        texts.retain(|&(column, text, role)| {
            role != Role::Text
                || embeddings.column(column).amax() > 0.0 && self.reader.known_share(text) > 0.9
        });
        let columns = Vec::from_iter(texts.iter().map(|own| own.0));
        let mut directions = self.projection.project(embeddings).select_columns(&columns);
        if !self.is_new {
            // The base knows things that its teacher does not.
            let own = self
                .network
                .directions(self.reader, &Vec::from_iter(texts.iter().map(|own| own.1)));
            directions += own * BASE_WEIGHT;
        }
        for (mut direction, own) in directions.column_iter_mut().zip(&texts) {
            if let Role::Answer(answer, weight) = own.2 {
                add_scaled(
                    direction.as_mut_slice(),
                    weight,
                    self.projection.answers.column(answer).as_slice(),
                );
            }
        }
        let directions = unit_columns(directions);
        let nearest = nearest(&directions, &self.projection.answers, NEAREST_ANSWERS);
        let has_typos = self.network.lexicon.spelling == Spelling::Typos;
        let targets = texts
            .par_iter()
            .enumerate()
            .flat_map_iter(|(i, &(_, text, role))| {
                let is_misspelt =
                    has_typos && key(text).is_multiple_of(MISSPELT_ONE_IN) && text.contains(' ');
                let (direction, nearest) = (directions.column(i), &nearest[i]);
                let typed = [text.to_owned()]
                    .into_iter()
                    .chain(is_misspelt.then(|| misspelt(text)));
                typed.filter_map(move |text| {
                    let paragraph = self.network.shape.arrange(self.reader.text(&text));
                    let direction = direction.as_slice().to_vec();
                    (!paragraph.is_empty())
                        .then(|| (key(&text), Target::new(paragraph, direction, nearest, role)))
                })
            });
        targets.collect()
    }
}
