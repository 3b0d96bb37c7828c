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
            (Token::Word(word), Some(sentence)) => sentence.push(word.to_vec()),
            _ => sentences.push(Vec::new()),
        },
    );
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// How many words `text` has.
pub fn count_words(text: &str) -> usize {
    let mut words = 0;
    Tokeniser::tokenise(text.as_bytes(), &mut |token| {
        words += usize::from(token != Token::SentenceEnd)
    });
    words
}

/// `text` cut after each sentence. The pieces join up to the whole.
pub fn split_sentences(text: &[u8]) -> Vec<&[u8]> {
    let mut tokeniser = Tokeniser::default();
    let (mut ends, mut has_words) = (Vec::new(), false);
    for (position, byte) in text.iter().enumerate() {
        tokeniser.push(&[*byte], &mut |token| match token {
            Token::Word(_) => has_words = true,
            Token::SentenceEnd if std::mem::take(&mut has_words) => ends.push(position + 1),
            Token::SentenceEnd => {}
        });
    }
    if !has_words && tokeniser.unfinished_word().is_none() {
        ends.pop();
    }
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
