//! Fits word vectors whose sum points where the teacher does, and an answer layer on top.

use fastrand::Rng;
use nalgebra::{DMatrix, DVector};

use super::exercise::{Exercise, RIVALS, Role};
use super::judge::{Judge, SHARPNESS, refine};
use super::lesson::Lesson;
use super::similarity::{nearest, unit_columns};
use super::word_list::WordList;
use crate::network::{Architecture, Entry, Lexicon, Network, Shape, Tensor};

/// Large enough for the steps of core's tanh table, and short of where tanh flattens.
const LARGEST_ACTIVATION: f32 = 0.9;
const EPOCHS: usize = 5;
const RATE: f32 = 0.2;
/// The length that a word's vector starts with, in the direction that the word has alone.
const FIRST_LENGTH: f32 = 0.5;
/// One word in this many is left out of an exercise.
const DROP_ONE_IN: usize = 14;
/// Real questions are repeated until they are about this many, to hold their own.
const REAL_EXERCISES: usize = 12_000;
const REPEATS: (usize, usize) = (2, 12);
/// The judge sees one made-up text in this many.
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
    /// `roles` covers the lesson's labelled questions, at least one of which has an answer.
    pub fn learn(
        lesson: &Lesson,
        roles: &[Role],
        answer_count: usize,
        dimensions: usize,
        seed: u64,
    ) -> Self {
        let mut random = Rng::with_seed(seed);
        let syllabus = Syllabus::new(lesson, roles);
        let (questions, answers): (Vec<usize>, Vec<usize>) = (0..roles.len())
            .filter_map(|question| match roles[question] {
                Role::Answer(answer) => Some((question, answer)),
                _ => None,
            })
            .unzip();
        let sample = syllabus
            .made_up()
            .step_by(SAMPLE_ONE_IN)
            .collect::<Vec<_>>();
        let judge = Judge::fit(
            &lesson.question_embeddings.select_columns(&questions),
            &answers,
            answer_count,
            &lesson.made_up_embeddings.select_columns(&sample),
            dimensions,
            &mut random,
        );

        let mut vectors = DMatrix::zeros(dimensions, syllabus.words.words.len());
        let mut exercises = syllabus.words_alone(&judge);
        for exercise in &exercises {
            if let [row] = exercise.rows[..] {
                vectors.set_column(row, &(&exercise.direction * FIRST_LENGTH));
            }
        }
        exercises.extend(syllabus.texts(&judge));
        practise(&mut vectors, &exercises, &judge.answers, &mut random);

        // The student's vectors are not quite the teacher's, so the answers adapt to them.
        let mut sums = DMatrix::zeros(dimensions, questions.len());
        for (column, &question) in questions.iter().enumerate() {
            let rows = syllabus
                .words
                .rows(&lesson.questions[question])
                .unwrap_or_default();
            sums.set_column(column, &sum(&vectors, &rows));
        }
        let mut weights = judge.answers;
        refine(&mut weights, &unit_columns(sums), &answers, &mut random);
        Self {
            words: syllabus.words,
            vectors,
            answers: weights * SHARPNESS,
        }
    }

    /// The same function as a network with a window of one word, whose tanh the vectors undo.
    pub fn into_network(self) -> Network {
        let shape = Shape {
            architecture: Architecture::Flat,
            dimensions: self.vectors.nrows(),
            filters: 1,
            word_window: 1,
            padding: 0,
            sentence_window: 1,

            unit_length: true,
            side_losses: false,
            answers: self.answers.ncols(),
        };
        let counted = self.words.words.into_iter().zip(self.words.expected_counts);
        let entries = counted.map(|(text, frequency)| Entry {
            text,
            continues: false,
            frequency,
        });
        // With pieces and no continuations, an unknown word is read as its longest known stem.
        let lexicon = Lexicon {
            entries: entries.collect(),
            pieces: true,
        };
        let mut network = Network::new(shape, lexicon, 0.0, &mut Rng::with_seed(0));
        let scale = LARGEST_ACTIVATION / self.vectors.amax().max(f32::EPSILON);
        network.vectors = self.vectors.iter().map(|x| (x * scale).atanh()).collect();
        network
            .tensor_mut(Tensor::W5)
            .copy_from_slice(self.answers.as_slice());
        network
    }
}

/// The part of a lesson that one student may see.
struct Syllabus<'a> {
    lesson: &'a Lesson,
    roles: &'a [Role],
    words: WordList,
}

impl<'a> Syllabus<'a> {
    fn new(lesson: &'a Lesson, roles: &'a [Role]) -> Self {
        let words = WordList::choose(lesson, |question| may_use(roles, question));
        Self {
            lesson,
            roles,
            words,
        }
    }

    fn made_up(&self) -> impl Iterator<Item = usize> {
        let texts = &self.lesson.made_up;
        let usable = |question: &usize| may_use(self.roles, *question);
        (0..texts.len()).filter(move |&text| texts[text].sources.iter().all(usable))
    }

    fn words_alone(&self, judge: &Judge) -> Vec<Exercise> {
        let words = self.lesson.words.iter().enumerate();
        let words = words.map(|(column, word)| (column, word.as_str(), Role::Text));
        self.exercises(judge, &self.lesson.word_embeddings, words)
    }

    fn texts(&self, judge: &Judge) -> Vec<Exercise> {
        let lesson = self.lesson;
        let made_up = self
            .made_up()
            .map(|text| (text, lesson.made_up[text].text.as_str(), Role::Text));
        let mut exercises = self.exercises(judge, &lesson.made_up_embeddings, made_up);

        let real = (0..lesson.questions.len()).filter(|&question| may_use(self.roles, question));
        let real = real.map(|index| {
            (
                index,
                lesson.questions[index].as_str(),
                role(self.roles, index),
            )
        });
        let real = self.exercises(judge, &lesson.question_embeddings, real);
        let repeats = REAL_EXERCISES
            .div_ceil(real.len().max(1))
            .clamp(REPEATS.0, REPEATS.1);
        (0..repeats).for_each(|_| exercises.extend_from_slice(&real));
        exercises
    }

    /// Each of `texts` is a column of `embeddings`, its text, and its role.
    fn exercises(
        &self,
        judge: &Judge,
        embeddings: &DMatrix<f32>,
        texts: impl Iterator<Item = (usize, &'a str, Role)>,
    ) -> Vec<Exercise> {
        let directions = judge.project(embeddings);
        let rivals = nearest(&directions, &judge.answers, RIVALS);
        let exercise = |(column, text, role)| {
            // Word vectors have no opinion of a text whose words they lack.
            if role == Role::Text && embeddings.column(column).amax() == 0.0 {
                return None;
            }
            let (rows, direction) = (self.words.rows(text)?, directions.column(column).into());
            Some(Exercise::new(rows, direction, &rivals[column], role))
        };
        texts.filter_map(exercise).collect()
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
fn practise(
    vectors: &mut DMatrix<f32>,
    exercises: &[Exercise],
    answers: &DMatrix<f32>,
    random: &mut Rng,
) {
    let mut squares = vec![1e-8_f32; vectors.ncols()];
    let mut order: Vec<&Exercise> = exercises.iter().collect();
    for epoch in 0..EPOCHS {
        random.shuffle(&mut order);
        for (step, exercise) in order.iter().enumerate() {
            let done = (epoch as f32 + step as f32 / exercises.len() as f32) / EPOCHS as f32;
            let mut rows = exercise.rows.clone();
            rows.retain(|_| random.usize(..DROP_ONE_IN) > 0);
            let gradient = exercise.gradient(sum(vectors, &rows), answers);
            let square = gradient.norm_squared() / gradient.len() as f32;
            for row in rows {
                squares[row] += square;
                let rate = RATE * (1.0 - done) / squares[row].sqrt();
                vectors.column_mut(row).axpy(-rate, &gradient, 1.0);
            }
        }
    }
}

fn sum(vectors: &DMatrix<f32>, rows: &[usize]) -> DVector<f32> {
    rows.iter()
        .fold(DVector::zeros(vectors.nrows()), |sum, &row| {
            sum + vectors.column(row)
        })
}
