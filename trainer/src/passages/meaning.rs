//! Turns what a teacher knows into short vectors for the words and the passages.

use std::collections::HashSet;

use anyhow::Result;
use hcnn::text::word_hash;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::Passage;
use super::bm25::Census;
use crate::network::Lexicon;
use crate::teacher::similarity::{centred, principal_axes, unit_columns};
use crate::teacher::{Teacher, everyday_words};
use crate::words::{Word, sentences};

const DIMENSIONS: usize = 64;

/// How many of the teacher's commonest words get a vector, besides the passages' own.
const EVERYDAY_WORDS: usize = 5_000;

/// A passage's words that are rarer than this many others get no vector. BM25 finds them anyway.
const OWN_WORDS: usize = 20_000;

/// Vectors whose dot products say how near a question is to a passage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Meaning {
    pub(super) dimensions: usize,
    /// The words that have a row of `words`, likeliest first.
    pub(super) hashes: Vec<u32>,
    /// Longer for a rarer word.
    pub(super) words: Vec<f32>,
    /// A row of length one for each passage.
    pub(super) passages: Vec<f32>,
}

impl Meaning {
    /// `texts` are those whose language the visitors will use.
    pub(super) fn learn(
        teacher: &Teacher,
        passages: &[Passage],
        census: &Census,
        texts: &[&str],
    ) -> Result<Self> {
        let everyday = everyday_words::choose(&teacher.vocabulary()?, texts);
        let everyday = everyday
            .iter()
            .take(EVERYDAY_WORDS)
            .filter_map(|word| sentences(word).pop()?.pop());
        let own = census.words.iter().take(OWN_WORDS).cloned();
        // Taken in turns, so that a cut loses the rarest of both lists.
        let mut ranked: Vec<(usize, Word)> = own.enumerate().chain(everyday.enumerate()).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut seen = HashSet::new();
        let words = ranked
            .iter()
            .map(|(_, word)| word)
            .filter(|word| seen.insert(*word));
        let words: Vec<&Word> = words.take(Lexicon::MAX_ROWS).collect();
        let mut word_vectors = directions(teacher, &words)?;
        for (mut vector, word) in word_vectors.column_iter_mut().zip(&words) {
            vector *= census.rareness(word);
        }

        let wholes: Vec<_> = passages
            .iter()
            .map(|p| format!("{} {}", p.title, p.text))
            .collect();
        let mut passage_vectors = teacher.embed(&wholes)?;
        let titled: Vec<_> = (0..passages.len())
            .filter(|&i| !passages[i].title.is_empty())
            .collect();
        let titles = teacher.embed(
            &titled
                .iter()
                .map(|&i| &passages[i].title)
                .collect::<Vec<_>>(),
        )?;
        for (&passage, title) in titled.iter().zip(titles.column_iter()) {
            passage_vectors.column_mut(passage).axpy(1.0, &title, 1.0);
        }
        let passage_vectors = centred(unit_columns(passage_vectors));

        // Only the directions in which the passages differ can tell them apart.
        let axes = principal_axes(&passage_vectors * passage_vectors.transpose(), DIMENSIONS);
        Ok(Self {
            dimensions: DIMENSIONS,
            hashes: words.iter().map(|word| word_hash(word)).collect(),
            words: (&axes * word_vectors).as_slice().to_vec(),
            passages: unit_columns(&axes * passage_vectors).as_slice().to_vec(),
        })
    }
}

/// A row for each of `words` on their principal axes, as the paper shortens its pretrained
/// vectors. It is zero for a word that the teacher does not know.
pub(super) fn pretrained_leaves(
    teacher: &Teacher,
    words: &[&Word],
    dimensions: usize,
) -> Result<Vec<f32>> {
    let vectors = directions(teacher, words)?;
    let axes = principal_axes(&vectors * vectors.transpose(), dimensions);
    Ok((axes * vectors).as_slice().to_vec())
}

/// A column for each word, less the part that says only "this is one word"; zero if unknown.
fn directions(teacher: &Teacher, words: &[&Word]) -> Result<DMatrix<f32>> {
    let embedded = teacher.embed(
        &words
            .iter()
            .map(|word| String::from_iter(*word))
            .collect::<Vec<_>>(),
    )?;
    let mut directions = unit_columns(centred(embedded.clone()));
    for (mut direction, embedding) in directions.column_iter_mut().zip(embedded.column_iter()) {
        direction *= f32::from(embedding.norm_squared() > 0.0);
    }
    Ok(directions)
}
