//! Reads text as sentences of stems, which is all that the second stage sees of it.

use super::MAX_WORDS;
use crate::text::{Token, Tokeniser, continuation_hash};

const STEM_LENGTH: usize = 5;

/// The hash of a word's first five characters, less a plural's `s`. It needs no tables, and suits
/// any language that inflects the ends of its words.
pub fn stem_hash(word: &[char]) -> u32 {
    let singular = match word {
        [rest @ .., 's'] if rest.len() >= 3 => rest,
        _ => word,
    };
    // Not `word_hash`, because the index holds a short word and its stem apart.
    continuation_hash(singular.get(..STEM_LENGTH).unwrap_or(singular))
}

/// Gives the stems of each sentence. None is empty, and one of over [`MAX_WORDS`] is cut up.
#[inline(never)]
pub fn sentences(text: &str, emit: &mut dyn FnMut(&[u32])) {
    let mut stems = heapless::Vec::<u32, MAX_WORDS>::new();
    Tokeniser::tokenise(text.as_bytes(), &mut |token| {
        if let Token::Word(word, _) = token {
            // A full sentence was emptied by the word before.
            let _ = stems.push(stem_hash(word));
        }
        if stems.is_full() || (matches!(token, Token::SentenceEnd(_)) && !stems.is_empty()) {
            emit(&stems);
            stems.clear();
        }
    });
    if !stems.is_empty() {
        emit(&stems);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stem(word: &str) -> u32 {
        stem_hash(&word.chars().collect::<heapless::Vec<char, 24>>())
    }

    #[test]
    fn endings_do_not_change_a_stem() {
        assert_eq!(stem("mask"), stem("masks"));
        assert_eq!(stem("charging"), stem("charger"));
        assert_ne!(stem("its"), stem("it"));
        assert_ne!(stem("charge"), stem("chart"));
    }

    #[test]
    fn a_long_sentence_is_cut_and_an_empty_one_is_skipped() {
        let mut text = heapless::String::<400>::new();
        (0..MAX_WORDS + 2).for_each(|_| text.push_str("on ").unwrap());
        text.push_str("? ! Two words").unwrap();
        let mut lengths = heapless::Vec::<usize, 4>::new();
        sentences(&text, &mut |stems| lengths.push(stems.len()).unwrap());
        assert_eq!(lengths, [MAX_WORDS, 2, 2]);
    }
}
