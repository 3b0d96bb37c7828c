//! Core's tokeniser, with results that the trainer can keep.
//!
//! The trainer reads by the newest rules, which are those of every blob that it writes.

use hcnn::text::{Phrasing, Rules, Token};

/// The parts of each of a language's lists with this name. Each line of `lists` has a language, a
/// list's name, and its parts between bars.
pub fn listed_parts(
    lists: &'static str,
    code: &str,
    name: &str,
) -> impl Iterator<Item = Vec<&'static str>> + use<> {
    let start = format!("{} {name} ", code.split('-').next().unwrap_or(code));
    let lines = lists
        .lines()
        .filter_map(move |line| line.strip_prefix(&start));
    lines.map(|line| line.split('|').map(str::trim).collect())
}

/// A word as core reads it: in lower case and without accents.
pub type Word = Vec<char>;

const NEWEST: Rules = Rules::of_format(hcnn::FORMAT_VERSION);

/// The words of each sentence of `text`. No sentence is empty.
pub fn sentences(text: &str) -> Vec<Vec<Word>> {
    let mut sentences = vec![Vec::new()];
    NEWEST.tokenise(
        text.as_bytes(),
        &mut |token| match (token.word(), sentences.last_mut()) {
            (Some(word), Some(sentence)) => sentence.push(word.to_vec()),
            _ => sentences.push(Vec::new()),
        },
    );
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// Each word of `text`, and where it was typed.
pub fn placed_words(text: &str) -> Vec<(Word, std::ops::Range<usize>)> {
    let mut words = Vec::new();
    NEWEST.tokenise(text.as_bytes(), &mut |token| {
        if let Token::Word(word, span, _) = token {
            words.push((word.to_vec(), span.range()));
        }
    });
    words
}

/// The words of `text`.
pub fn tokens(text: &str) -> Vec<Word> {
    sentences(text).concat()
}

/// The words of `text`, as strings.
pub fn words(text: &str) -> Vec<String> {
    tokens(text).iter().map(String::from_iter).collect()
}

/// The hash that a word shares with its inflections.
pub fn stem(word: &[char]) -> u32 {
    NEWEST.stem_hash(word)
}

/// What two texts share if a model cannot tell them apart.
pub fn phrasing(text: &str) -> u32 {
    Phrasing::of(text.as_bytes())
}

/// The stems of each sentence of `text`, as a passage model reads it.
pub fn stems(text: &str) -> Vec<Vec<u32>> {
    let mut sentences = Vec::new();
    NEWEST.sentences(text.as_bytes(), &mut |stems| sentences.push(stems.to_vec()));
    sentences
}

/// Whether this is a letter that makes a word by itself, as in scripts written without spaces.
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii() && c.is_alphabetic() && count_words(&String::from_iter([c, c])) > 1
}

/// How many words `text` has.
pub fn count_words(text: &str) -> usize {
    let mut words = 0;
    // Version 1 takes no sign for a word.
    Rules::V1.tokenise(text.as_bytes(), &mut |token| {
        words += usize::from(token.word().is_some())
    });
    words
}

/// `text` cut after each sentence. The pieces join up to the whole.
pub fn split_sentences(text: &[u8]) -> Vec<&[u8]> {
    let (mut ends, mut pending) = (Vec::new(), None);
    let mut has_words = false;
    NEWEST.tokenise(text, &mut |token| match token {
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

/// The sentences of `text`, without the spaces around them.
pub fn sentence_texts(text: &str) -> impl Iterator<Item = &str> {
    let pieces = split_sentences(text.as_bytes()).into_iter();
    pieces.filter_map(|piece| Some(str::from_utf8(piece).ok()?.trim()))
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
