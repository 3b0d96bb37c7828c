//! Notices a document whose answers were paired with the wrong questions.
//!
//! Which text answers which question is a guess from a document's layout. When the guess slips, it
//! slips for a run of pairs, and each answer in the run fits a neighbour's question better than its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use nalgebra::DMatrix;

use super::Base;
use crate::maths::similarity::{centred, unit_columns};
use crate::message::{counted, quoted};
use crate::read::Place;
use crate::words::words;

/// How far from its question an answer is looked for, in pairs.
const OFFSETS: [isize; 4] = [1, -1, 2, -2];

/// Shared rare words tell more of a pairing than the base's cosine does.
const WORDS_WEIGHT: f32 = 2.0;

/// A difference in fit of this much is as telling as any larger one.
const CLEAR: f32 = 0.3;

/// What a pair costs a run, as a share of a clear difference. Chance alone should end a run.
const TOLL: f32 = 0.2;

/// A run that adds up to this is refused. It takes at least three pairs.
const SHIFTED: f32 = 2.1;

/// The start of an answer says most about its question, and costs least to read.
const LEADING_CHARS: usize = 400;

/// The problem with a document's questions and answers, if some look shifted against each other.
pub fn shifted_pairs(pairs: &[(Place, [String; 2])]) -> Option<String> {
    let (strength, offset, run) = strongest_shift(pairs)?;
    let (place, [question, answer]) = &pairs[run.start];
    let better = &pairs[run.start.checked_add_signed(offset)?].1[1];
    (strength >= SHIFTED).then(|| {
        format!(
            "{place}: {} from here on seem to have a neighbour's answer, so the file's layout was \
             probably misread. For example, {} gets {}, where {} fits better. Use the document that \
             it was made from, or turn it into a sheet with `trainer convert` and check the rows",
            counted(run.len(), "question"),
            quoted(question),
            quoted(answer),
            quoted(better)
        )
    })
}

/// The run of questions that most prefer the answers at one offset: by how much, and the offset.
fn strongest_shift(pairs: &[(Place, [String; 2])]) -> Option<(f32, isize, Range<usize>)> {
    let sides = [0, 1].map(|side| {
        let texts = pairs.iter().map(|own| &*own.1[side]);
        Vec::from_iter(texts.map(|own| &own[..own.floor_char_boundary(LEADING_CHARS)]))
    });
    let meanings = sides.each_ref().map(|own| meanings(own));
    let keywords = sides.each_ref().map(|own| keywords(own));
    let fit = |question: usize, answer: usize| {
        let shared = keywords[0][question]
            .iter()
            .filter_map(|(word, weight)| Some(weight * keywords[1][answer].get(word)?));
        meanings[0]
            .column(question)
            .dot(&meanings[1].column(answer))
            + WORDS_WEIGHT * shared.sum::<f32>()
    };
    let mut runs = Vec::new();
    for offset in OFFSETS {
        // Kadane's algorithm for the run with the largest sum.
        let (mut sum, mut start) = (0.0, 0);
        for own in 0..pairs.len() {
            let other = own
                .checked_add_signed(offset)
                .filter(|&other| other < pairs.len());
            // Against both pairs, as some answers resemble every question.
            let gain =
                other.map(|other| fit(own, other) - (fit(own, own) + fit(other, other)) / 2.0);
            sum += gain.map_or(-1.0, |own| (own / CLEAR).clamp(-1.0, 1.0)) - TOLL;
            if sum > 0.0 {
                runs.push((sum, offset, start..own + 1));
            } else {
                (sum, start) = (0.0, own + 1);
            }
        }
    }
    runs.into_iter()
        .max_by(|one, other| one.0.total_cmp(&other.0))
}

/// A unit column for each text, without what all of them have in common.
fn meanings(texts: &[&str]) -> DMatrix<f32> {
    let network = &Base::english().0;
    unit_columns(centred(
        network.directions(&network.lexicon.reader(), texts),
    ))
}

/// Each text's words, weighted by their rarity to a length of one. These serve in any language.
fn keywords(texts: &[&str]) -> Vec<BTreeMap<String, f32>> {
    const STEM_CHARS: usize = 5;
    let stems = |text: &&str| {
        BTreeSet::from_iter(
            words(text)
                .iter()
                .map(|own| String::from_iter(own.chars().take(STEM_CHARS))),
        )
    };
    let texts = Vec::from_iter(texts.iter().map(stems));
    let mut frequencies = BTreeMap::<_, f32>::new();
    texts
        .iter()
        .flatten()
        .for_each(|own| *frequencies.entry(own).or_default() += 1.0);
    let weight = |stem| libm::logf((texts.len() as f32 + 1.0) / frequencies[stem]);
    let weights = texts.iter().map(|own| {
        let length = own
            .iter()
            .map(|stem| weight(stem).powi(2))
            .sum::<f32>()
            .sqrt();
        own.iter()
            .map(|stem| (stem.clone(), weight(stem) / length))
            .collect()
    });
    weights.collect()
}
