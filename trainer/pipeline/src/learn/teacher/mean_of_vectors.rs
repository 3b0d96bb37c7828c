//! Word vectors as a teacher.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use nalgebra::DVector;

use super::everyday_words::MOST_WORDS;
use super::{Piece, Teacher};
use crate::read::WordVectors;
use crate::words::words;
use crate::{Observer, Result, require};

/// A word of this rank counts half as much as a rare one: the smooth inverse frequency of Arora,
/// Liang and Ma (2017), with Zipf's law standing in for counts.
const HALF_WEIGHT_RANK: f32 = 100.0;

/// Embeds a text as the mean of its words' vectors, in which the commonest words count least.
pub struct MeanOfVectors {
    dimensions: usize,
    vocabulary: Vec<Piece>,
    weighted: HashMap<String, DVector<f32>>,
}

impl MeanOfVectors {
    /// Reads the commonest words of the `file` called `name`, and the rarer ones that occur in `texts`.
    pub fn read(name: &str, file: impl Read, texts: &[&str]) -> Result<Self> {
        let typed: HashSet<String> = texts.iter().flat_map(|text| words(text)).collect();
        let one_word = |entry: &str| {
            <[String; 1]>::try_from(words(entry))
                .ok()
                .map(|[word]| word)
        };
        let file = WordVectors::parse(name, file, |rank, entry| {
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
        require!(
            typed.iter().any(|word| weighted.contains_key(word)),
            Teacher,
            "{name} has none of the questions' words; are the vectors for another language?"
        );
        vocabulary.truncate(MOST_WORDS);
        Ok(Self {
            dimensions: file.dimensions,
            vocabulary,
            weighted,
        })
    }
}

impl Teacher for MeanOfVectors {
    fn dimensions(&self) -> usize {
        self.dimensions
    }

    fn vocabulary(&self) -> Result<Vec<Piece>> {
        Ok(self.vocabulary.clone())
    }

    fn embed(&self, texts: &[&str], _: &dyn Observer) -> Result<Vec<Vec<f32>>> {
        let mean = |text: &&str| {
            let known = words(text)
                .into_iter()
                .filter_map(|word| self.weighted.get(&word));
            let mut sum = known.fold(DVector::zeros(self.dimensions), |sum, word| sum + word);
            sum.try_normalize_mut(1e-12);
            sum.data.into()
        };
        Ok(texts.iter().map(mean).collect())
    }
}
