//! The entries of a teacher's vocabulary.

/// A word or a part of one, without the marks that the teacher's tokeniser puts on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The letters.
    pub text: String,
    /// Whether it continues a word, as the `ing` of `parking` does.
    pub continues: bool,
}
