//! Knowledge of words from outside the user's data: a sentence-embedding model or word vectors.

pub(super) mod everyday_words;
mod mean_of_vectors;

use nalgebra::DMatrix;

pub use mean_of_vectors::MeanOfVectors;

use crate::maths::similarity::{centred, unit_columns};

use crate::{Observer, Result};

/// Something that knows words beyond the user's data, and embeds texts.
pub trait Teacher: Sync {
    /// The length of an embedding.
    fn dimensions(&self) -> usize;

    /// Its words and word pieces, commonest first.
    fn vocabulary(&self) -> Result<Vec<Piece>>;

    /// A vector for each text: of unit length, or zero when none of its words is known.
    fn embed(&self, texts: &[&str], observer: &dyn Observer) -> Result<Vec<Vec<f32>>>;
}

/// A word or a part of one, without the marks that the teacher's tokeniser puts on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The letters.
    pub text: String,
    /// Whether it continues a word, as the `ing` of `parking` does.
    pub continues: bool,
}

/// A column for each text.
pub(super) fn embed(
    teacher: &dyn Teacher,
    texts: &[impl AsRef<str>],
    observer: &dyn Observer,
) -> Result<DMatrix<f32>> {
    let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
    let numbers = teacher.embed(&texts, observer)?.into_iter().flatten();
    Ok(DMatrix::from_iterator(
        teacher.dimensions(),
        texts.len(),
        numbers,
    ))
}

/// A column for each word, less the part that says only "this is one word"; zero if unknown.
pub(super) fn directions(
    teacher: &dyn Teacher,
    words: &[impl AsRef<str>],
    observer: &dyn Observer,
) -> Result<DMatrix<f32>> {
    let embedded = embed(teacher, words, observer)?;
    let mut directions = unit_columns(centred(embedded.clone()));
    for (mut direction, embedding) in directions.column_iter_mut().zip(embedded.column_iter()) {
        direction *= f32::from(embedding.norm_squared() > 0.0);
    }
    Ok(directions)
}

/// A teacher's failure, unless the pipeline itself stopped it.
pub fn failed(error: anyhow::Error) -> crate::Error {
    let own = error.downcast_ref::<crate::Error>().cloned();
    own.unwrap_or_else(|| crate::Error::Teacher(format!("{error:#}")))
}
