//! Core's tokeniser, with results that the trainer can keep.

use hcnn::text::{Token, Tokeniser};

/// A word as core reads it: in lower case and without accents.
pub type Word = Vec<char>;

/// The words of each sentence of `text`. No sentence is empty.
pub fn sentences(text: &str) -> Vec<Vec<Word>> {
    let mut sentences = vec![Vec::new()];
    Tokeniser::tokenise(
        text.as_bytes(),
        &mut |token| match (token, sentences.last_mut()) {
            (Token::Word(word, _), Some(sentence)) => sentence.push(word.to_vec()),
            _ => sentences.push(Vec::new()),
        },
    );
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// The words of `text`.
pub fn words(text: &str) -> Vec<String> {
    sentences(text)
        .iter()
        .flatten()
        .map(String::from_iter)
        .collect()
}

/// What two texts share if a model cannot tell them apart.
pub fn phrasing(text: &str) -> String {
    words(text).join(" ")
}

/// The stems of each sentence of `text`, as a passage model reads it.
pub fn stems(text: &str) -> Vec<Vec<u32>> {
    let mut sentences = Vec::new();
    hcnn::passages::sentences(text, &mut |stems| sentences.push(stems.to_vec()));
    sentences
}

/// Whether this is a letter that makes a word by itself, as in scripts written without spaces.
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii() && c.is_alphabetic() && count_words(&String::from_iter([c, c])) > 1
}

/// How many words `text` has.
pub fn count_words(text: &str) -> usize {
    let mut words = 0;
    Tokeniser::tokenise(text.as_bytes(), &mut |token| {
        words += usize::from(token.word().is_some())
    });
    words
}

/// `text` cut after each sentence. The pieces join up to the whole.
pub fn split_sentences(text: &[u8]) -> Vec<&[u8]> {
    let (mut ends, mut pending) = (Vec::new(), None);
    let mut has_words = false;
    Tokeniser::tokenise(text, &mut |token| match token {
        Token::Word(..) => {
            ends.extend(pending.take());
            has_words = true;
        }
        Token::SentenceEnd(end) => pending = pending.or(has_words.then_some(end)),
    });
    ends.push(text.len());
    let mut start = 0;
    ends.into_iter()
        .map(|end| &text[std::mem::replace(&mut start, end)..end])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trailing_punctuation_is_no_sentence() {
        assert_eq!(
            split_sentences(b"One. Two? !! "),
            [&b"One. "[..], b"Two? !! "]
        );
        assert_eq!(split_sentences(b"One. Two"), [&b"One. "[..], b"Two"]);
        assert_eq!(split_sentences(b""), [b""]);
        assert_eq!(
            sentences("One two. ! Three")
                .iter()
                .map(Vec::len)
                .collect::<Vec<_>>(),
            [2, 1]
        );
    }
}
