//! The two kinds of teacher behind one face.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use nalgebra::{DMatrix, DVector};

use super::everyday_words::MOST_WORDS;
use super::similarity::unit_columns;
use super::spelling::words;
use super::{Encoder, Piece, WordVectors};

/// A word of this rank counts half as much as a rare one: the smooth inverse frequency of Arora,
/// Liang and Ma (2017), with Zipf's law standing in for counts.
const HALF_WEIGHT_RANK: f32 = 100.0;

/// Something that knows words beyond the user's data, and embeds texts.
pub enum Teacher {
    /// A sentence-embedding model.
    Encoder(Box<Encoder>),
    /// Word vectors, averaged over a text.
    Vectors(MeanOfVectors),
}

impl Teacher {
    /// Words and word pieces, commonest first.
    pub fn vocabulary(&self) -> Result<Vec<Piece>> {
        match self {
            Self::Encoder(encoder) => encoder.vocabulary(),
            Self::Vectors(vectors) => Ok(vectors.vocabulary.clone()),
        }
    }

    /// A column for each text: of unit length, or zero when none of its words is known.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<DMatrix<f32>> {
        Ok(match self {
            Self::Encoder(encoder) => {
                let numbers = encoder.embed(texts)?.into_iter().flatten();
                DMatrix::from_iterator(encoder.dimensions(), texts.len(), numbers)
            }
            Self::Vectors(vectors) => vectors.embed(texts),
        })
    }
}

/// Embeds a text as the mean of its words' vectors, in which the commonest words count least.
pub struct MeanOfVectors {
    dimensions: usize,
    vocabulary: Vec<Piece>,
    weighted: HashMap<String, DVector<f32>>,
}

impl MeanOfVectors {
    /// Reads the file's commonest words, and the rarer ones that occur in `texts`.
    pub fn read(path: &Path, texts: &[&str]) -> Result<Self> {
        let typed: HashSet<String> = texts.iter().flat_map(|text| words(text)).collect();
        let one_word = |entry: &str| {
            <[String; 1]>::try_from(words(entry))
                .ok()
                .map(|[word]| word)
        };
        let file = WordVectors::read(path, |rank, entry| {
            one_word(entry).is_some_and(|word| rank < MOST_WORDS || typed.contains(&word))
        })?;
        let mut vocabulary = Vec::new();
        let mut weighted = HashMap::new();
        for (entry, vector) in file.rows {
            let rank = weighted.len() as f32 + 1.0;
            let Some(text) = one_word(&entry).filter(|word| !weighted.contains_key(word)) else {
                continue;
            };
            let vector = DVector::from_vec(vector);
            let direction = vector.try_normalize(0.0).unwrap_or(vector);
            weighted.insert(text.clone(), direction * rank / (rank + HALF_WEIGHT_RANK));
            vocabulary.push(Piece {
                text,
                continues: false,
            });
        }
        ensure!(
            typed.iter().any(|word| weighted.contains_key(word)),
            "{} has none of the questions' words; are the vectors for another language?",
            path.display()
        );
        vocabulary.truncate(MOST_WORDS);
        Ok(Self {
            dimensions: file.dimensions,
            vocabulary,
            weighted,
        })
    }

    fn embed(&self, texts: &[impl AsRef<str>]) -> DMatrix<f32> {
        let mut sums = DMatrix::zeros(self.dimensions, texts.len());
        for (text, mut sum) in texts.iter().zip(sums.column_iter_mut()) {
            let words = words(text.as_ref());
            words
                .iter()
                .filter_map(|word| self.weighted.get(word))
                .for_each(|word| sum += word);
        }
        unit_columns(sums)
    }
}
