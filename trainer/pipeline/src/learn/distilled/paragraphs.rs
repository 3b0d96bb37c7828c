//! The student for paragraphs: a hierarchical network that is taught sentence by sentence, and
//! whose answer layer is the answers' entity vectors.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::distiller::{Pace, Role, distil, targets};
use super::student::{bag, wordless};
use crate::content::{Example, Origin};
use crate::learn::network::{Entry, Network, Paragraph, Shape, Tensor};
use crate::learn::teacher::{Teacher, directions, embed, everyday_words};
use crate::learn::{Architecture, Checkpoint};
use crate::maths::idf::{Smoothing, document_frequencies, idf};
use crate::maths::similarity::{centred, principal_axes, unit_columns};
use crate::words::{placed_words, sentence_texts, words};
use crate::{Observer, Result};

const DIMENSIONS: usize = 32;

/// The most sentences in the sentence convolution's window.
const WINDOW: usize = 8;

/// How many of the teacher's commonest words get a vector, whether or not a text has them.
const EVERYDAY_WORDS: usize = 4_000;

/// The most of the texts' own words that do.
const OWN_WORDS: usize = 20_000;

/// What an answer's paragraphs count for in its entity vector, where its name and text count 1.
const PARAGRAPHS_WEIGHT: f32 = 0.6;

/// The length of the entity vector of an answer with no paragraph, which gets no help from the index.
const ALONE: f32 = 2.0;

/// A tap is the mean over its sentences and this many more of average worth.
const TAP_PRIOR: f32 = 20.0;

/// The length that the rarest words' vectors start with, at which each tanh is nearly straight.
const FIRST_LENGTH: f32 = 1.0;

/// How often an epoch teaches a paragraph with its answer. It teaches each sentence once.
const PARAGRAPH_COPIES: usize = 3;

/// More would have the student learn what the index knows already.
pub(super) const PACE: Pace = Pace::of_words(4, 0.01);

/// A text that is read sentence by sentence.
struct Text {
    /// The training question that it is or rewords.
    position: Option<usize>,
    /// The answer that it asks for. A description has none, as it is part of an entity.
    answer: Option<usize>,
    sentences: Range<usize>,
}

/// All that the teacher is asked. No answer is learnt from it yet, so it serves every fold.
pub(super) struct Reading<'c> {
    checkpoint: &'c Checkpoint,
    texts: Vec<Text>,
    /// Each sentence's words, by their places in `words`.
    bags: Vec<Vec<usize>>,
    sentences: DMatrix<f32>,
    /// Everyday words, commonest first, and then the texts' own.
    words: Vec<String>,
    everyday: usize,
    word_directions: DMatrix<f32>,
    /// What each answer's name and text mean; zero if it has neither.
    descriptions: DMatrix<f32>,
}

impl<'c> Reading<'c> {
    pub(super) fn new(
        checkpoint: &'c Checkpoint,
        teacher: &dyn Teacher,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let content = &checkpoint.content;
        let mut examples = checkpoint.all_examples();
        examples.retain(|(_, own)| !matches!(own.origin, Origin::Label | Origin::Text));
        let described = content.descriptions();
        let others = (described.iter().map(|own| &own.text)).chain(&content.unlabelled);
        examples.extend(others.map(|text| (None, Example::question(None, text.replace('_', " ")))));
        let (mut texts, mut sentences) = (Vec::new(), Vec::new());
        for (position, example) in &examples {
            let first = sentences.len();
            sentences.extend(sentence_texts(&example.text));
            texts.push(Text {
                position: *position,
                answer: example.answer,
                sentences: first..sentences.len(),
            });
        }

        let known = everyday_words::choose(&teacher.vocabulary()?, &sentences);
        let everyday = known.len().min(EVERYDAY_WORDS);
        let (chosen, spellings): (Vec<_>, Vec<_>) =
            choose_words(&known, &sentences).into_iter().unzip();
        let rows: HashMap<&String, usize> = chosen.iter().zip(0..).collect();
        let embedded = embed(teacher, &sentences, observer)?;
        let bags = sentences
            .iter()
            .zip(embedded.column_iter())
            .map(|(sentence, embedding)| {
                let words = words(sentence)
                    .into_iter()
                    .filter(|_| embedding.amax() > 0.0);
                words.filter_map(|word| rows.get(&word).copied()).collect()
            });
        let bags = bags.collect();

        let spaced = Vec::from_iter(described.iter().map(|own| own.text.replace('_', " ")));
        let meanings = directions(teacher, &spaced, observer)?;
        let mut descriptions = DMatrix::zeros(teacher.dimensions(), content.answers.len());
        for (own, meaning) in described.iter().zip(meanings.column_iter()) {
            own.answer
                .inspect(|&answer| descriptions.column_mut(answer).axpy(1.0, &meaning, 1.0));
        }
        Ok(Self {
            checkpoint,
            texts,
            bags,
            sentences: centred(embedded),
            word_directions: directions(teacher, &spellings, observer)?,
            words: chosen,
            everyday,
            descriptions: unit_columns(descriptions),
        })
    }

    /// The network that is learnt without a fold's held-out questions.
    pub(super) fn student(&self, fold: usize, progress: &crate::Progress<'_>) -> Result<Network> {
        let is_held_out = |position| self.checkpoint.holds_out(fold, position);
        let texts = Vec::from_iter(
            self.texts
                .iter()
                .filter(|text| !text.position.is_some_and(is_held_out)),
        );
        let mut sums = DMatrix::zeros(self.descriptions.nrows(), self.descriptions.ncols());
        for text in &texts {
            text.answer.inspect(|&answer| {
                sums.column_mut(answer)
                    .axpy(1.0, &self.direction(text), 1.0)
            });
        }
        let mut entities =
            unit_columns(&self.descriptions + unit_columns(sums.clone()) * PARAGRAPHS_WEIGHT);
        for (mut entity, sum) in entities.column_iter_mut().zip(sums.column_iter()) {
            if sum.amax() == 0.0 {
                entity *= ALONE;
            }
        }
        let dimensions = self.checkpoint.options.dimensions.unwrap_or(DIMENSIONS);
        let axes = principal_axes(&entities * entities.transpose(), dimensions);

        let (counts, idfs) = self.counts(&texts);
        let taps = self.taps(&texts, &sums);
        let shape = Shape {
            sentence_window: taps.len(),
            ..bag(Architecture::Hcnn, dimensions, entities.ncols())
        };
        let mut network = wordless(shape, &(&axes * entities));
        network.tensor_mut(Tensor::W3).copy_from_slice(&taps);
        let start = &axes * &self.word_directions * FIRST_LENGTH;
        let mut rows = vec![0; counts.len()];
        for word in (0..counts.len()).filter(|&word| counts[word] > 0.0) {
            rows[word] = network.lexicon.entries.len() as u32;
            let entry = Entry {
                text: self.words[word].clone(),
                frequency: counts[word],
            };
            network.push(entry, (start.column(word) * idfs[word]).as_slice());
        }

        // Each sentence is taught alone, and then each paragraph with its answer.
        let read = |own: &[Vec<usize>]| -> Paragraph {
            own.iter()
                .map(|bag| bag.iter().map(|&word| rows[word]).collect())
                .collect()
        };
        let (mut taught, mut directions) = (Vec::new(), Vec::new());
        for text in texts {
            for own in text.sentences.clone() {
                taught.push((read(&self.bags[own..=own]), Role::Text));
                directions.push(&axes * self.sentences.column(own));
            }
            for answer in [text.answer; PARAGRAPH_COPIES].into_iter().flatten() {
                taught.push((
                    read(&self.bags[text.sentences.clone()]),
                    Role::Answer(answer, 1.0),
                ));
                directions.push(&axes * self.direction(text));
            }
        }
        let targets = targets(&network, taught, DMatrix::from_columns(&directions));
        distil(
            network,
            &targets,
            PACE,
            self.checkpoint.options.seed(),
            progress,
        )
    }

    /// Where a text's sentences point together.
    fn direction(&self, text: &Text) -> DVector<f32> {
        let sum = self
            .sentences
            .columns_range(text.sentences.clone())
            .column_sum();
        sum.try_normalize(1e-12).unwrap_or(sum)
    }

    /// How often each word is expected, and its inverse document frequency from 0 to 1.
    fn counts(&self, texts: &[&Text]) -> (Vec<f32>, Vec<f32>) {
        let words = |text: &&Text| self.bags[text.sentences.clone()].concat();
        let mut counts = vec![0.0_f32; self.words.len()];
        texts
            .iter()
            .flat_map(words)
            .for_each(|word| counts[word] += 1.0);
        counts[..self.everyday]
            .iter_mut()
            .for_each(|count| *count += 0.5);
        let frequencies = document_frequencies(texts.iter().map(words));
        let rarity = |frequency| idf(frequency, texts.len(), Smoothing::Bm25);
        let idfs =
            (0..counts.len()).map(|word| rarity(*frequencies.get(&word).unwrap_or(&0)) / rarity(0));
        (counts, idfs.collect())
    }

    /// The worth of the sentence at each place: how near it lies to its answer's entity vector, as
    /// that would be without the sentence's own paragraph. A quiz's last clues are its plainest.
    fn taps(&self, texts: &[&Text], sums: &DMatrix<f32>) -> Vec<f32> {
        let mut places: Vec<(f32, f32)> = Vec::new();
        for text in texts {
            let Some(answer) = text.answer else { continue };
            let others = (sums.column(answer) - self.direction(text)).try_normalize(1e-3);
            let mut entity = self.descriptions.column(answer).into_owned();
            others.inspect(|others| entity.axpy(PARAGRAPHS_WEIGHT, others, 1.0));
            places.resize(
                places.len().max(text.sentences.len().min(WINDOW)),
                (0.0, 0.0),
            );
            for (place, own) in places.iter_mut().zip(text.sentences.clone()) {
                *place = (
                    place.0 + self.sentences.column(own).dot(&entity),
                    place.1 + 1.0,
                );
            }
        }
        let (sum, count) = places
            .iter()
            .fold((0.0, 0.0), |all, own| (all.0 + own.0, all.1 + own.1));
        if sum <= 0.0 {
            return vec![1.0];
        }
        let tap =
            |own: &(f32, f32)| ((own.0 * count / sum + TAP_PRIOR) / (own.1 + TAP_PRIOR)).max(0.1);
        places.iter().map(tap).collect()
    }
}

/// Words as core folds them and as they are spelt: the commonest of those that the teacher has
/// `known`, and then the sentences' own that it knows or that recur.
fn choose_words(known: &[String], sentences: &[&str]) -> Vec<(String, String)> {
    let folded = |typed: &String| (words(typed).concat(), typed.clone());
    let mut words = Vec::from_iter(known.iter().map(folded));
    let mut own = BTreeMap::<String, (usize, String)>::new();
    for sentence in sentences {
        for (word, place) in placed_words(sentence) {
            let first = || (0, sentence[place].to_lowercase());
            own.entry(String::from_iter(word)).or_insert_with(first).0 += 1;
        }
    }
    for (word, _) in words.drain(words.len().min(EVERYDAY_WORDS)..) {
        own.entry(word).and_modify(|own| own.0 += 1);
    }
    words.iter().for_each(|(word, _)| _ = own.remove(word));
    let mut own = Vec::from_iter(own.into_iter().filter(|(_, own)| own.0 > 1));
    own.sort_by_key(|(_, own)| std::cmp::Reverse(own.0));
    words.extend(
        own.into_iter()
            .take(OWN_WORDS)
            .map(|(word, own)| (word, own.1)),
    );
    words
}
