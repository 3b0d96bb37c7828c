//! Fits word vectors whose sum points where the teacher does, and an answer layer on top.

use fastrand::Rng;
use hcnn::text::Rules;
use nalgebra::{DMatrix, DVector};

use super::corpus::Corpus;
use super::projection::{Projection, SHARPNESS};
use super::target::{NEAREST_ANSWERS, Role, Target};
use super::word_list::WordList;
use crate::learn::Architecture;
use crate::learn::network::{Entry, Lexicon, Network, Shape, Tensor};
use crate::maths::similarity::{nearest, unit_columns};
use crate::{Progress, Result};

/// Large enough for the steps of core's tanh table, and short of where tanh flattens.
const LARGEST_ACTIVATION: f32 = 0.9;
pub(super) const EPOCHS: usize = 5;
const RATE: f32 = 0.2;
/// The length that a word's vector starts with, in the direction that the word has alone.
const FIRST_LENGTH: f32 = 0.5;
/// One word in this many is left out of a target.
const DROP_ONE_IN: usize = 14;
/// Real questions are repeated until they are about this many, to hold their own.
const REAL_TARGETS: usize = 12_000;
const REPEATS: (usize, usize) = (2, 12);
/// The projection sees one synthetic text in this many.
const SAMPLE_ONE_IN: usize = 16;

/// Scores a text by the product of each answer's weights with the unit-length sum of its words.
pub struct Student {
    words: WordList,
    /// A column for each word.
    vectors: DMatrix<f32>,
    /// A column for each answer.
    answers: DMatrix<f32>,
}

impl Student {
    /// `roles` covers the corpus's labelled questions, at least one of which has an answer.
    pub fn learn(
        corpus: &Corpus,
        roles: &[Role],
        (answer_count, dimensions): (usize, usize),
        (rules, seed): (Rules, u64),
        progress: &Progress<'_>,
    ) -> Result<Self> {
        let mut random = Rng::with_seed(seed);
        let usable = FoldCorpus::new(corpus, roles, rules);
        let (questions, answers): (Vec<usize>, Vec<_>) = (0..roles.len())
            .filter_map(|question| match roles[question] {
                Role::Answer(answer, weight) => Some((question, (answer, weight))),
                _ => None,
            })
            .unzip();
        let sample = usable
            .synthetic()
            .step_by(SAMPLE_ONE_IN)
            .collect::<Vec<_>>();
        let projection = Projection::fit(
            &corpus.question_embeddings.select_columns(&questions),
            &answers,
            answer_count,
            &corpus.synthetic_embeddings.select_columns(&sample),
            dimensions,
            &mut random,
        );

        let mut vectors = DMatrix::zeros(dimensions, usable.words.words.len());
        let mut targets = usable.words_alone(&projection);
        for target in &targets {
            if let [row] = target.rows[..] {
                vectors.set_column(row, &(&target.direction * FIRST_LENGTH));
            }
        }
        targets.extend(usable.texts(&projection));
        descend(
            &mut vectors,
            &targets,
            &projection.answers,
            &mut random,
            progress,
        )?;

        Ok(Self {
            words: usable.words,
            vectors,
            answers: projection.answers * SHARPNESS,
        })
    }

    /// Scales each word's vector, so that a subject which all the answers share does not drown the rest.
    pub fn weigh_words(&mut self, weight: impl Fn(&[char]) -> f32) {
        for (word, mut vector) in self.words.words.iter().zip(self.vectors.column_iter_mut()) {
            vector *= weight(&Vec::from_iter(word.chars()));
        }
    }

    /// The mean cosine between two answers, where an answer and itself count as zero.
    pub fn crowding(&self) -> f32 {
        let count = self.answers.ncols() as f32;
        (unit_columns(self.answers.clone())
            .column_sum()
            .norm_squared()
            - count)
            / (count * count)
    }

    /// The same function as a network.
    pub fn into_network(self) -> Network {
        let counted = self.words.words.into_iter().zip(self.words.expected_counts);
        let entries = counted.map(|(text, frequency)| Entry { text, frequency });
        let lexicon = Lexicon {
            entries: entries.collect(),
            pieces: true,
        };
        bag_network(
            (Architecture::Flat, 1),
            lexicon,
            &self.vectors,
            &self.answers,
        )
        .0
    }
}

/// A network with a window of one word, whose tanh the stored vectors undo. Also gives the factor
/// by which it has scaled `vectors`.
pub(super) fn bag_network(
    (architecture, sentence_window): (Architecture, usize),
    lexicon: Lexicon,
    vectors: &DMatrix<f32>,
    answers: &DMatrix<f32>,
) -> (Network, f32) {
    let shape = Shape {
        architecture,
        dimensions: vectors.nrows(),
        filters: 1,
        word_window: 1,
        padding: 0,
        sentence_window,
        unit_length: true,
        side_losses: false,
        answers: answers.ncols(),
    };
    let mut network = Network::new(shape, lexicon, 0.0, &vec![0; shape.answers], 0);
    let scale = LARGEST_ACTIVATION / vectors.amax().max(f32::EPSILON);
    let stored = network.vectors_mut().iter_mut().zip(vectors);
    stored.for_each(|(stored, x)| *stored = (x * scale).atanh());
    (network.tensor_mut(Tensor::W5)).copy_from_slice(answers.as_slice());
    (network, scale)
}

/// The part of a corpus that one student may see.
struct FoldCorpus<'a> {
    corpus: &'a Corpus,
    roles: &'a [Role],
    words: WordList,
}

impl<'a> FoldCorpus<'a> {
    fn new(corpus: &'a Corpus, roles: &'a [Role], rules: Rules) -> Self {
        let words = WordList::choose(corpus, rules, |question| may_use(roles, question));
        Self {
            corpus,
            roles,
            words,
        }
    }

    fn synthetic(&self) -> impl Iterator<Item = usize> {
        let texts = &self.corpus.synthetic;
        let usable = |question: &usize| may_use(self.roles, *question);
        (0..texts.len()).filter(move |&text| texts[text].sources.iter().all(usable))
    }

    fn words_alone(&self, projection: &Projection) -> Vec<Target> {
        let words = self.corpus.words.iter().enumerate();
        let words = words.map(|(column, word)| (column, word.as_str(), Role::Text));
        self.targets(projection, &self.corpus.word_embeddings, words)
    }

    fn texts(&self, projection: &Projection) -> Vec<Target> {
        let corpus = self.corpus;
        let synthetic = self
            .synthetic()
            .map(|text| (text, corpus.synthetic[text].text.as_str(), Role::Text));
        let mut targets = self.targets(projection, &corpus.synthetic_embeddings, synthetic);

        let real = (0..corpus.questions.len()).filter(|&question| may_use(self.roles, question));
        let real = real.map(|index| {
            (
                index,
                corpus.questions[index].as_str(),
                role(self.roles, index),
            )
        });
        let real = self.targets(projection, &corpus.question_embeddings, real);
        let repeats = REAL_TARGETS
            .div_ceil(real.len().max(1))
            .clamp(REPEATS.0, REPEATS.1);
        (0..repeats).for_each(|_| targets.extend_from_slice(&real));
        targets
    }

    /// Each of `texts` is a column of `embeddings`, its text, and its role.
    fn targets(
        &self,
        projection: &Projection,
        embeddings: &DMatrix<f32>,
        texts: impl Iterator<Item = (usize, &'a str, Role)>,
    ) -> Vec<Target> {
        let directions = projection.project(embeddings);
        let nearest_answers = nearest(&directions, &projection.answers, NEAREST_ANSWERS);
        let target = |(column, text, role)| {
            // Word vectors have no opinion of a text whose words they lack.
            if role == Role::Text && embeddings.column(column).amax() == 0.0 {
                return None;
            }
            let (rows, direction) = (self.words.rows(text)?, directions.column(column).into());
            Some(Target::new(rows, direction, &nearest_answers[column], role))
        };
        texts.filter_map(target).collect()
    }
}

/// Questions past the end of `roles` are the unlabelled ones.
fn role(roles: &[Role], question: usize) -> Role {
    roles.get(question).copied().unwrap_or(Role::Text)
}

fn may_use(roles: &[Role], question: usize) -> bool {
    role(roles, question) != Role::HeldOut
}

/// AdaGrad with one step size for each word, falling to zero.
fn descend(
    vectors: &mut DMatrix<f32>,
    targets: &[Target],
    answers: &DMatrix<f32>,
    random: &mut Rng,
    progress: &Progress<'_>,
) -> Result<()> {
    let mut squares = vec![1e-8_f32; vectors.ncols()];
    let mut order: Vec<&Target> = targets.iter().collect();
    for epoch in 0..EPOCHS {
        random.shuffle(&mut order);
        for (step, target) in order.iter().enumerate() {
            let done = (epoch as f32 + step as f32 / targets.len() as f32) / EPOCHS as f32;
            let mut rows = target.rows.clone();
            rows.retain(|_| random.usize(..DROP_ONE_IN) > 0);
            let gradient = target.gradient(sum(vectors, &rows), answers);
            let square = gradient.norm_squared() / gradient.len() as f32;
            for row in rows {
                squares[row] += square;
                let rate = RATE * (1.0 - done) / squares[row].sqrt();
                vectors.column_mut(row).axpy(-rate, &gradient, 1.0);
            }
        }
        progress.advance(1)?;
    }
    Ok(())
}

fn sum(vectors: &DMatrix<f32>, rows: &[usize]) -> DVector<f32> {
    rows.iter()
        .fold(DVector::zeros(vectors.nrows()), |sum, &row| {
            sum + vectors.column(row)
        })
}
