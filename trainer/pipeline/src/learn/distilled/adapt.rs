//! Gives a base a sheet's words and answers.

use std::borrow::Cow;
use std::sync::LazyLock;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::base::Base;
use super::projection::SHARPNESS;
use super::word_list::unseen_count;
use crate::content::{Example, Origin};
use crate::learn::Checkpoint;
use crate::learn::key_words::KeyCounts;
use crate::learn::network::{Entry, Lexicon, Network, Tensor};
use crate::maths::draws::{key, noise};
use crate::maths::linear::{add_scaled, dot, softmax};
use crate::maths::similarity::{nearest, unit_columns};
use crate::words::Word;

/// The most of a base's words that a model gets. At 8 bits they take 1.3 MB.
const EVERYDAY_WORDS: usize = 20_000;

/// How many of the phrasebook's topics an answer moves towards, and how far.
const NEAREST_TOPICS: usize = 8;
const TOPIC_SHIFT: f32 = 0.6;

/// A few texts say little of their spread, so they count as part of this many more.
const UNSEEN_TEXTS: f32 = 30.0;

/// A direction with less of the texts' spread than this is hardly damped.
const SPREAD_FLOOR: f64 = 0.04;

/// A new word's noise, in usual weights, and the share that it takes of the words that it resembles.
const NEW_WORD: [f32; 2] = [1.2, 0.7];

/// How much the log odds of an everyday word rise with its cosine to an answer.
const CLOSENESS: f32 = 10.0;

/// What a text counts for in its answer's entity vector.
pub(super) fn weight(example: &Example) -> f32 {
    match example.origin {
        Origin::Text | Origin::Reworded => 0.5,
        Origin::Suggested => 0.3,
        Origin::Label | Origin::Question => 1.0,
    }
}

/// Shortens a key word's vector the more answers have it, so that the sheet's subject does not drown the rest.
pub(super) fn shorten_shared_words(network: &mut Network, counts: &KeyCounts) {
    for row in 0..network.lexicon.entries.len() {
        let word = Word::from_iter(network.lexicon.entries[row].text.chars());
        let worth = (counts.information_of(&word)).map_or(1.0, |x| libm::powf(x, 0.65));
        network.vector_mut(row).iter_mut().for_each(|x| *x *= worth);
    }
}

/// A symmetric matrix that shrinks each direction by how far the `texts` spread along it.
fn whitening(texts: &DMatrix<f32>) -> DMatrix<f32> {
    let spread = texts * texts.transpose() / (texts.ncols() as f32 + UNSEEN_TEXTS);
    let mut axes = spread.cast::<f64>().symmetric_eigen();
    axes.eigenvalues
        .apply(|x| *x = (SPREAD_FLOOR / (x.abs() + SPREAD_FLOOR)).sqrt());
    axes.recompose().cast()
}

impl Base {
    /// Its layers, with a vector for each word of a fold's texts and an entity vector for each answer.
    pub(super) fn for_sheet(&self, checkpoint: &Checkpoint, fold: usize) -> Network {
        let (base, examples) = (&self.0, checkpoint.examples(fold));
        let known = base.lexicon.reader();
        let mut network = base.emptied(checkpoint.outputs());
        let d = base.shape.dimensions;
        let usual = (dot(base.vectors(), base.vectors()) / base.vectors().len() as f32).sqrt();
        let texts = examples
            .iter()
            .map(|own| &*own.text)
            .chain(checkpoint.content.unlabelled.iter().map(String::as_str));
        let mut entries = Lexicon::of_words(texts, 1).entries;
        entries.truncate(Lexicon::MAX_ROWS - EVERYDAY_WORDS);
        let [new, near] = NEW_WORD;
        for entry in entries {
            let (word, mut vector) = (Word::from_iter(entry.text.chars()), vec![0.0; d]);
            if let Some(row) = known.row(&word) {
                vector.copy_from_slice(base.vector(row));
            } else {
                // A new word starts near those that it resembles, and apart from all others.
                vector = Vec::from_iter((0..d).map(|i| new * usual * noise(key(&entry.text), i)));
                (known.word(&word).iter())
                    .for_each(|&row| add_scaled(&mut vector, near, base.vector(row as usize)));
            }
            network.push(entry, &vector);
        }
        // A teacher would undo it, so its student's words are shortened afterwards.
        if !checkpoint.options.is_taught() {
            shorten_shared_words(&mut network, &KeyCounts::new(checkpoint, fold));
        }

        let texts = Vec::from_iter(examples.iter().map(|own| &*own.text));
        let mut directions = network.directions(&network.lexicon.reader(), &texts);
        // What most of the sheet's texts share is damped in the pairwise layer.
        let whiten = whitening(&directions);
        let w4 =
            DMatrix::from_column_slice(base.shape.width(), whiten.nrows(), base.tensor(Tensor::W4));
        (network.tensor_mut(Tensor::W4)).copy_from_slice((w4 * &whiten).as_slice());
        directions = unit_columns(&whiten * directions);

        let mut entities = DMatrix::zeros(directions.nrows(), network.shape.answers);
        for (example, direction) in examples.iter().zip(directions.column_iter()) {
            // A text in another language says little until its words have been learnt.
            let share = known.known_share(&example.text).max(0.1);
            let weight = weight(example) * share * share;
            (example.answer)
                .inspect(|&answer| entities.column_mut(answer).axpy(weight, &direction, 1.0));
        }
        let mut entities = unit_columns(entities);
        // An answer moves towards the phrasebook's topics that it is about, and so towards their wordings.
        let topics = unit_columns(&whiten * base.entities());
        let near = nearest(&entities, &topics, NEAREST_TOPICS);
        for (mut entity, near) in entities.column_iter_mut().zip(near) {
            let mut shares = Vec::from_iter(near.iter().map(|topic| SHARPNESS * topic.1));
            softmax(&mut shares);
            for ((topic, cosine), share) in near.into_iter().zip(shares) {
                entity.axpy(
                    TOPIC_SHIFT * share * cosine.max(0.0),
                    &topics.column(topic),
                    1.0,
                );
            }
        }
        network.set_entities(&(unit_columns(entities) * SHARPNESS));
        network
    }

    /// Adds the words that the sheet lacks. Each is expected as often as it is common, and near
    /// in meaning to an answer.
    pub(super) fn add_words(&self, network: &mut Network, alone: &DMatrix<f32>) {
        let (base, own) = (&self.0, network.lexicon.reader());
        let closest = nearest(alone, &unit_columns(network.entities()), 1);
        let odds = base
            .lexicon
            .entries
            .iter()
            .zip(closest)
            .map(|(entry, closest)| {
                let is_new = own.row(&Word::from_iter(entry.text.chars())).is_none();
                f32::from(is_new) * entry.frequency * libm::expf(CLOSENESS * closest[0].1)
            });
        let mut odds = Vec::from_iter(odds.enumerate().filter(|word| word.1 > 0.0));
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f32 = odds.iter().map(|word| word.1).sum();
        let counts = network.lexicon.entries.iter().map(|own| own.frequency);
        let unit = unseen_count(counts) / total.max(f32::MIN_POSITIVE);
        for (row, odds) in odds.into_iter().take(EVERYDAY_WORDS) {
            let entry = Entry {
                text: base.lexicon.entries[row].text.clone(),
                frequency: odds * unit,
            };
            network.push(entry, base.vector(row));
        }
    }

    /// A column for each of its words: the z of that word alone.
    pub(super) fn words_alone(&self) -> Cow<'static, DMatrix<f32>> {
        // The workbench fits again after every edit.
        static ENGLISH: LazyLock<DMatrix<f32>> = LazyLock::new(|| Base::english().run_words());
        match std::ptr::eq(self, Self::english()) {
            true => Cow::Borrowed(&ENGLISH),
            false => Cow::Owned(self.run_words()),
        }
    }

    fn run_words(&self) -> DMatrix<f32> {
        let rows = (0..self.0.lexicon.entries.len() as u32).into_par_iter();
        let each = rows.flat_map_iter(|row| self.0.forward(&vec![vec![row]]).z);
        DMatrix::from_vec(
            self.0.shape.z_length(),
            self.0.lexicon.entries.len(),
            each.collect(),
        )
    }
}
