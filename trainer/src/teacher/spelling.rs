//! Texts as core's tokeniser reads them.

use crate::words::sentences;

/// The folded words of a text.
pub fn words(text: &str) -> Vec<String> {
    sentences(text)
        .iter()
        .flatten()
        .map(String::from_iter)
        .collect()
}

/// Whether this is a letter that makes a word by itself, as in scripts written without spaces.
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii() && c.is_alphabetic() && words(&String::from_iter([c, c])).len() > 1
}
